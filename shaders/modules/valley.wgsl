// The valley that both mountain cars drive in. An environment asks for it with `uses = ["valley"]`.

const LEFT_WALL = -1.2;
const RIGHT_WALL = 0.6;

fn valley_floor(position: f32) -> vec2f {
    return vec2f(position, 0.45 * sine(3.0 * position) + 0.55);
}

// The position and velocity one step later. Only the left wall stops the car dead.
fn roll(position: f32, velocity: f32, push: f32, gravity: f32, max_speed: f32) -> vec2f {
    let speed = clamp(velocity + push - gravity * cosine(3.0 * position), -max_speed, max_speed);
    let place = clamp(position + speed, LEFT_WALL, RIGHT_WALL);
    return vec2f(place, select(speed, 0.0, place <= LEFT_WALL && speed < 0.0));
}

fn draw_valley(goal: f32) {
    for (var slice = 0.0; slice < 90.0; slice += 1.0) {
        let left = valley_floor(LEFT_WALL - 0.09 + 0.022 * slice);
        let right = valley_floor(left.x + 0.022);
        polygon(left, vec2f(left.x, -2.0), vec2f(right.x, -2.0), right, 0.002, GROUND);
    }
    let foot = valley_floor(goal);
    let top = foot + vec2f(0.0, 0.16);
    capsule(foot, top, 0.004, STRUCTURE);
    polygon(top, top - vec2f(0.0, 0.06), top + vec2f(0.08, -0.03), top, 0.002, GOAL);
}

fn draw_valley_car(position: f32, focus: bool) {
    let angle = atan(1.35 * cosine(3.0 * position));
    let ground = valley_floor(position);
    box(ground + rotate(vec2f(0.0, 0.04), angle), vec2f(0.055, 0.018), angle, BODY);
    if focus {
        box(ground + rotate(vec2f(-0.008, 0.068), angle), vec2f(0.028, 0.012), angle, LIMB);
        circle(ground + rotate(vec2f(-0.032, 0.017), angle), 0.016, DETAIL);
        circle(ground + rotate(vec2f(0.032, 0.017), angle), 0.016, DETAIL);
    }
}
