// Where the shapes of `shapes.wgsl` go.

var<storage> shapes: array<DrawnShape>;

// The next free slot, and the end of this drawing's slots. Shapes past the end are left out.
var<private> pen: vec2u;

fn add_shape(corners: array<vec2f, 4>, corner_count: u32, radius: f32, role: u32) {
    if pen.x < pen.y {
        shapes[pen.x] = DrawnShape(corners, corner_count, radius, role, 0u);
        pen.x += 1u;
    } else {
        shapes[pen.y - 1u].is_cut = 1u;
    }
}
