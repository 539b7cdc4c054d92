// A log's rows. `logged` holds their values, then an entry for each row that training draws from, and then the
// pieces that `label.wgsl` goes through. `generated/log` says which column is what.
#import environment/lane nn/weights
#reads logged

var<storage> logged: array<u32>;

// An entry is a row's number, with a bit for whether its next observation is known, and one for its next action.
const ROW_BITS = 0x0fffffffu;
const IS_FOLLOWED = 0x10000000u;
const HAS_NEXT_ACTION = 0x20000000u;

// `places` are those of the value before the step and after it.
fn logged_value(entry: u32, places: vec2u, is_after: bool) -> f32 {
    let place = select(places.x, places.y, is_after && (entry & IS_FOLLOWED) != 0u);
    return bitcast<f32>(logged[(entry & ROW_BITS) * LOG_WIDTH + place]);
}
