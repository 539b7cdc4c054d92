// A car on a closed track, seen from above. The centre line is a radius at each polar angle, so a
// place on the track is that angle and an offset along the radius.

const STEP_SECONDS = 0.1;
const HALF_WIDTH = 2.0;
// The offset at which a barrier stops the car.
const BARRIER = 3.0;
const CRAWL = 1.5;
// Kerbs are striped where the centre line lies further out than this, at the bends.
const KERB_RADIUS = 10.6;

// Eight coins in a ring, and three by themselves.
const COINS = 11u;
const RING_ANGLE = 4.2;
const RING_RADIUS = 0.8;
const REACH = 0.8;

// The weights of a track's own bends: a cosine and a sine for each of 2 to 5 waves a lap.
const BENDS = 8u;

struct Track {
    variety: f32,
    bends: array<f32, BENDS>,
}

fn track_of(s: State, p: Params) -> Track {
    return Track(p.variety, s.bend);
}

// An oval, and bends that are squashed so that no weights can take the verge out of the view.
fn own_radius(track: Track, angle: f32) -> f32 {
    let once = direction(angle);
    var wave = once;
    var sum = 0.0;
    for (var bend = 0u; bend < BENDS; bend += 2u) {
        wave = vec2f(wave.x * once.x - wave.y * once.y, wave.x * once.y + wave.y * once.x);
        sum += dot(vec2f(track.bends[bend], track.bends[bend + 1u]), wave);
    }
    let sideways = once.x * once.x;
    let oval = 6.9 + 3.2 * sideways - 0.85 * once.y;
    return oval + (2.0 + 1.2 * sideways) * sum * inverseSqrt(1.0 + sum * sum);
}

fn centre_radius(track: Track, angle: f32) -> f32 {
    let usual = 10.0 + 2.0 * cosine(2.0 * angle) + 1.2 * sine(3.0 * angle);
    return select(usual, mix(usual, own_radius(track, angle), track.variety), track.variety > 0.0);
}

fn track_point(track: Track, angle: f32, offset: f32) -> vec2f {
    return (centre_radius(track, angle) + offset) * direction(angle);
}

fn track_offset(track: Track, place: vec2f) -> f32 {
    return length(place) - centre_radius(track, polar_angle(place));
}

fn coin_place(track: Track, coin: u32) -> vec2f {
    if coin < 8u {
        return track_point(track, RING_ANGLE, 0.0) + RING_RADIUS * direction(f32(coin) * TAU / 8.0);
    }
    return track_point(track, select(select(2.9, 1.9, coin == 9u), 0.6, coin == 8u), 0.0);
}

fn waits(s: State) -> array<f32, COINS> {
    return array(s.wait0, s.wait1, s.wait2, s.wait3, s.wait4, s.wait5, s.wait6, s.wait7, s.wait8, s.wait9, s.wait10);
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    var s = State();
    var layout_rng = scenery(rng);
    for (var bend = 0u; bend < BENDS; bend++) {
        // Shorter waves are lower, which keeps their bends drivable.
        s.bend[bend] = random_between(&layout_rng, -1.0, 1.0) * (0.8 - 0.15 * f32(bend / 2u));
    }
    let track = track_of(s, p);
    let angle = random_between(rng, -PI, PI);
    let place = track_point(track, angle, random_between(rng, -1.0, 1.0));
    let along = track_point(track, angle + 0.01, 0.0) - track_point(track, angle - 0.01, 0.0);
    s.x = place.x;
    s.y = place.y;
    s.heading = wrap_angle(polar_angle(along) + random_between(rng, -0.3, 0.3));
    return s;
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    var speed = mix(s.speed, mix(CRAWL, p.top_speed, 0.5 * a.throttle + 0.5), 0.3);
    // The wheels limit a slow turn, and the tyres a fast one.
    let turn_rate = min(3.0 * speed, p.grip / max(speed, 0.01));
    let heading = wrap_angle(s.heading + a.steer * turn_rate * STEP_SECONDS);

    let track = track_of(s, p);
    let before = vec2f(s.x, s.y);
    let moved = before + speed * STEP_SECONDS * direction(heading);
    let angle = polar_angle(moved);
    let offset = length(moved) - centre_radius(track, angle);
    let place = track_point(track, angle, clamp(offset, -BARRIER, BARRIER));
    speed *= select(1.0, 1.0 - p.grass_drag, abs(offset) > HALF_WIDTH);
    let progress = s.progress + wrap_angle(angle - polar_angle(before)) / TAU;

    var w = waits(s);
    var coins = 0.0;
    for (var coin = 0u; coin < COINS; coin++) {
        let wait = max(w[coin] - 1.0, 0.0);
        let taken = wait == 0.0 && distance(place, coin_place(track, coin)) < REACH;
        w[coin] = select(wait, p.respawn, taken);
        coins += f32(taken);
    }
    return Outcome(
        State(place.x, place.y, heading, speed, progress, a.steer, coins, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], s.bend),
        false,
    );
}

fn observe(s: State, p: Params) -> Observation {
    let track = track_of(s, p);
    let place = vec2f(s.x, s.y);
    let angle = polar_angle(place);
    let near = rotate(track_point(track, angle + 0.25, 0.0) - place, -s.heading) / 2.5;
    let far = rotate(track_point(track, angle + 0.6, 0.0) - place, -s.heading) / 6.0;
    let to_ring = rotate(track_point(track, RING_ANGLE, 0.0) - place, -s.heading);
    let nearness = 2.0 * exp(-dot(to_ring, to_ring) / 32.0);
    let ring = nearness * to_ring / max(length(to_ring), 2.0);
    return Observation(s.speed / 6.0, track_offset(track, place) / HALF_WIDTH, near.x, near.y, far.x, far.y, ring.x, ring.y, nearness);
}

fn measure(s: State, p: Params) -> Signals {
    let track = track_of(s, p);
    let offset = track_offset(track, vec2f(s.x, s.y));
    let ring = track_point(track, RING_ANGLE, 0.0);
    return Signals(f32(abs(offset) > HALF_WIDTH), offset, ring.x, ring.y);
}

// The piece of track between two angles and two offsets.
fn draw_patch(track: Track, angles: vec2f, offsets: vec2f, role: u32) {
    polygon(
        track_point(track, angles.x, offsets.x),
        track_point(track, angles.x, offsets.y),
        track_point(track, angles.y, offsets.y),
        track_point(track, angles.y, offsets.x),
        0.01,
        role,
    );
}

fn draw_line_and_coins(track: Track) {
    for (var square = 0u; square < rolled(10u); square++) {
        let angles = 0.5 * PI + 0.055 * (f32(square % 2u) - vec2f(1.0, 0.0));
        draw_patch(track, angles, 0.4 * (f32(square) + vec2f(0.0, 1.0)) - HALF_WIDTH, MARKING);
    }
    for (var coin = 0u; coin < rolled(COINS); coin++) {
        circle(coin_place(track, coin), 0.24, PICKUP);
    }
}

fn draw_world(p: Params) {
    if p.variety > 0.0 {
        return;
    }
    let track = Track();
    const PIECES = 144u;
    // In layers, from the ground up: verge, edge lines, road, then the two kerbs' stripes.
    for (var layer = 0u; layer < rolled(5u); layer++) {
        let side = select(-1.0, 1.0, layer == 4u);
        let half_width = select(select(HALF_WIDTH, HALF_WIDTH + 0.28, layer == 1u), BARRIER + 0.45, layer == 0u);
        let offsets = select(vec2f(-half_width, half_width), side * (HALF_WIDTH + vec2f(0.02, 0.28)), layer > 2u);
        let role = select(select(select(HAZARD, SURFACE, layer == 2u), MARKING, layer == 1u), GROUND, layer == 0u);
        for (var piece = 0u; piece < rolled(PIECES); piece++) {
            let angles = (f32(piece) + vec2f(0.0, 1.0)) * TAU / f32(PIECES);
            let is_striped = piece % 2u == 0u && centre_radius(track, angles.x) > KERB_RADIUS;
            if layer < 3u || is_striped {
                draw_patch(track, angles, offsets, role);
            }
        }
    }
    draw_line_and_coins(track);
}

// In at most 237 shapes, which leaves the car its 18.
fn draw_own_track(track: Track) {
    const PIECES = 72u;
    const PIECE_ANGLE = TAU / f32(PIECES);
    for (var piece = 0u; piece < rolled(PIECES); piece += 2u) {
        let angles = (f32(piece) + vec2f(0.0, 2.0)) * PIECE_ANGLE;
        capsule(track_point(track, angles.x, 0.0), track_point(track, angles.y, 0.0), BARRIER + 0.45, GROUND);
    }
    // Edge lines, then kerbs as stripes right across, and the road over both.
    for (var layer = 0u; layer < rolled(3u); layer++) {
        let half_width = HALF_WIDTH + select(0.28, 0.0, layer == 2u);
        let role = select(select(SURFACE, HAZARD, layer == 1u), MARKING, layer == 0u);
        for (var piece = 0u; piece < rolled(PIECES); piece++) {
            let angles = (f32(piece) + vec2f(0.0, 1.0)) * PIECE_ANGLE;
            let is_striped = piece % 2u == 0u && centre_radius(track, angles.x) > KERB_RADIUS;
            if layer != 1u || is_striped {
                draw_patch(track, angles, vec2f(-half_width, half_width), role);
            }
        }
    }
    draw_line_and_coins(track);
}

fn draw_agent(s: State, p: Params, focus: bool) {
    let place = vec2f(s.x, s.y);
    if focus {
        let track = track_of(s, p);
        if p.variety > 0.0 {
            draw_own_track(track);
        }
        // A coin that this car has taken is left as a ring.
        var w = waits(s);
        for (var coin = 0u; coin < rolled(COINS); coin++) {
            if w[coin] > 0.0 {
                circle(coin_place(track, coin), 0.18, SURFACE);
            }
        }
        for (var wheel = 0u; wheel < rolled(4u); wheel++) {
            let is_front = wheel < 2u;
            let hub = vec2f(select(-0.34, 0.34, is_front), select(-0.3, 0.3, wheel % 2u == 0u));
            let turn = select(0.0, 0.5 * s.steering, is_front);
            box(place + rotate(hub, s.heading), vec2f(0.15, 0.08), s.heading + turn, DETAIL);
        }
    }
    let nose = rotate(vec2f(0.52, 0.0), s.heading);
    let across = rotate(vec2f(0.0, 0.23), s.heading);
    polygon(place - nose - across, place + nose - 0.6 * across, place + nose + 0.6 * across, place - nose + across, 0.04, BODY);
    if focus {
        capsule(place - 0.3 * nose, place + 0.15 * nose, 0.13, LIMB);
        capsule(place - nose - 1.3 * across, place - nose + 1.3 * across, 0.06, LIMB);
    }
}
