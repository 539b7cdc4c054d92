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
