// What `draw_world` and `draw_agent` draw with. Lengths are in world units, and y points up.
// Every shape is a convex polygon of one to four corners, grown by a radius.

// Colour roles, in the order of `Role` in `scene/mod.rs`.
const GROUND = 0u;
const SURFACE = 1u;
const MARKING = 2u;
const STRUCTURE = 3u;
const GOAL = 4u;
const HAZARD = 5u;
const PICKUP = 6u;
const BODY = 7u;
const LIMB = 8u;
const DETAIL = 9u;

struct Shape {
    corners: array<vec2f, 4>,
    // 0 marks an unused slot.
    corner_count: u32,
    radius: f32,
    role: u32,
    // 1 in a drawing's last slot, if it had more shapes than slots.
    is_cut: u32,
}

@group(0) @binding(7) var<storage, read_write> shapes: array<Shape>;

// The next free slot, and the end of this drawing's slots. Shapes past the end are left out.
var<private> pen: vec2u;

fn add_shape(corners: array<vec2f, 4>, corner_count: u32, radius: f32, role: u32) {
    if pen.x < pen.y {
        shapes[pen.x] = Shape(corners, corner_count, radius, role, 0u);
        pen.x += 1u;
    } else {
        shapes[pen.y - 1u].is_cut = 1u;
    }
}

fn circle(centre: vec2f, radius: f32, role: u32) {
    add_shape(array(centre, centre, centre, centre), 1u, radius, role);
}

fn capsule(a: vec2f, b: vec2f, radius: f32, role: u32) {
    add_shape(array(a, b, b, b), 2u, radius, role);
}

// Repeat a corner for a triangle.
fn polygon(a: vec2f, b: vec2f, c: vec2f, d: vec2f, radius: f32, role: u32) {
    add_shape(array(a, b, c, d), 4u, radius, role);
}

// With slightly rounded corners.
fn box(centre: vec2f, half_size: vec2f, angle: f32, role: u32) {
    let radius = min(0.3 * min(half_size.x, half_size.y), 0.1);
    let along = rotate(vec2f(half_size.x - radius, 0.0), angle);
    let across = rotate(vec2f(0.0, half_size.y - radius), angle);
    let front = centre + along;
    let back = centre - along;
    polygon(back - across, front - across, front + across, back + across, radius, role);
}
