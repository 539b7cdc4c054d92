// The poker of Kuhn (1950). Each player has put in one chip, and may add one more.

const CARD = vec2f(0.95, 1.3);

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    let first = choose(rng, vec4f(1.0, 1.0, 1.0, 0.0) / 3.0);
    let second = (first + 1u + choose(rng, vec4f(0.5, 0.5, 0.0, 0.0))) % 3u;
    return State(array(f32(first), f32(second)), array(0.0, 0.0, 0.0), 0.0);
}

fn turn(s: State, p: Params) -> u32 {
    return u32(s.moves) % 2u;
}

// Only a bet after a check asks for a third move.
fn is_over(s: State) -> bool {
    return s.moves >= 3.0 || (s.moves == 2.0 && s.bets[1] <= s.bets[0]);
}

fn stakes(s: State) -> vec2f {
    return 1.0 + vec2f(s.bets[0] + s.bets[2], s.bets[1]);
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    var next = s;
    for (var made = 0u; made < 3u; made++) {
        next.bets[made] += f32(a == 1u && s.moves == f32(made));
    }
    next.moves += 1.0;
    return Outcome(next, is_over(next));
}

fn card_of(s: State, agent: u32) -> f32 {
    return select(s.card[0], s.card[1], agent == 1u);
}

fn observe(s: State, agent: u32, p: Params) -> Observation {
    var seen = Observation();
    seen.seat = array(f32(agent == 0u), f32(agent == 1u));
    var bets = s.bets;
    for (var at = 0u; at < 3u; at++) {
        seen.holds[at] = f32(card_of(s, agent) == f32(at));
        seen.played[2u * at] = f32(s.moves > f32(at)) - bets[at];
        seen.played[2u * at + 1u] = bets[at];
    }
    return seen;
}

fn measure(s: State, agent: u32, p: Params) -> Signals {
    let put = stakes(s);
    // Whoever put in less has folded.
    let lead = select(put.x - put.y, s.card[0] - s.card[1], put.x == put.y);
    let firsts = sign(lead) * min(put.x, put.y);
    return Signals(select(0.0, select(firsts, -firsts, agent == 1u), is_over(s)), card_of(s, agent));
}

fn advise(s: State, agent: u32, p: Params, rng: ptr<function, Rng>) -> Advice {
    return Advice(random(rng));
}

fn draw_world(p: Params) {
    capsule(vec2f(-3.0, 0.0), vec2f(3.0, 0.0), 4.8, STRUCTURE);
    capsule(vec2f(-3.0, 0.0), vec2f(3.0, 0.0), 4.55, GROUND);
}

fn draw_plate(centre: vec2f, half_size: vec2f, role: u32) {
    let other = vec2f(half_size.x, -half_size.y);
    polygon(centre - half_size, centre + other, centre + half_size, centre - other, 0.15, role);
}

fn draw_stroke(centre: vec2f, a: vec2f, b: vec2f) {
    capsule(centre + a, centre + b, 0.11, MARKING);
}

// A negative card lies face down.
fn draw_card(centre: vec2f, card: f32) {
    draw_plate(centre, CARD + 0.06, STRUCTURE);
    draw_plate(centre, CARD, SURFACE);
    if card < 0.0 {
        draw_plate(centre, CARD - 0.25, HAZARD);
    } else if card == 0.0 {
        draw_stroke(centre, vec2f(0.3, 0.65), vec2f(0.3, -0.35));
        draw_stroke(centre, vec2f(0.3, -0.35), vec2f(0.0, -0.65));
        draw_stroke(centre, vec2f(0.0, -0.65), vec2f(-0.35, -0.4));
    } else if card == 1.0 {
        circle(centre, 0.68, MARKING);
        circle(centre, 0.46, SURFACE);
        draw_stroke(centre, vec2f(0.15, -0.2), vec2f(0.6, -0.7));
    } else {
        draw_stroke(centre, vec2f(-0.4, 0.65), vec2f(-0.4, -0.65));
        draw_stroke(centre, vec2f(-0.4, -0.15), vec2f(0.4, 0.65));
        draw_stroke(centre, vec2f(-0.1, 0.1), vec2f(0.45, -0.65));
    }
}

fn draw_chips(centre: vec2f, count: f32) {
    for (var chip = 0u; chip < rolled(2u); chip++) {
        if f32(chip) < count {
            let place = centre + vec2f(1.0 * f32(chip), 0.0);
            circle(place, 0.42, PICKUP);
            circle(place, 0.28, SURFACE);
            circle(place, 0.2, PICKUP);
        }
    }
}

fn draw_agent(s: State, agent: u32, p: Params, focus: bool) {
    if !focus {
        return;
    }
    let put = select(stakes(s), stakes(s).yx, agent == 1u);
    let won = measure(s, agent, p).winnings;
    if won != 0.0 {
        draw_plate(vec2f(0.0, -2.3 * sign(won)), CARD + 0.3, GOAL);
    }
    draw_card(vec2f(0.0, -2.3), card_of(s, agent));
    draw_card(vec2f(0.0, 2.3), select(-1.0, card_of(s, 1u - agent), is_over(s)));
    // The winner's side gets the whole pot.
    let side = -1.9 * sign(won);
    draw_chips(vec2f(2.4, side - 0.55), put.x);
    draw_chips(vec2f(2.4, side + 0.55), put.y);
}
