// Who sits in a game's seats. A lane has one seat. Its teammates are one player, and all its opponents another.
#reads settings runs

// Stands for the rule of the baseline that is being looked at, in the place of a player's number.
const BY_RULE = 0xfffffffeu;

// All zeros is training, where each episode draws its seat and its opponent, and every policy explores.
struct Casting {
    is_fixed: bool,
    seat: u32,
    teammate: u32,
    rival: u32,
    // Added to the lane's run, this is the one whose policies play.
    policy_offset: u32,
}

var<private> casting: Casting;

// Neighbouring runs play together, each in the seats of its role. A policy that is shared has the only role.
const ROLE_SEATS = AGENTS / ROLES;

fn own_seat(run: u32, number: u32) -> u32 {
    return run % ROLES * ROLE_SEATS + number % ROLE_SEATS;
}

fn run_in_seat(run: u32, seat: u32) -> u32 {
    return run - run % ROLES + seat / ROLE_SEATS;
}

// Episodes go through the seats, and then through the opponents.
fn cast_evaluation(run: u32, policy: u32, episode: u32) {
    let baselines = FIRST_PAST - FIRST_BASELINE;
    let each = select(RANDOM_PLAYER, FIRST_BASELINE + episode / AGENTS % max(baselines, 1u), baselines > 0u);
    let rival = select(settings[run].evaluate_against, each, settings[run].evaluate_against == EACH_BASELINE);
    casting = Casting(true, own_seat(policy, episode), PRESENT_PLAYER, rival, policy - run);
}

fn cast_against_policy(episode: u32) {
    casting = Casting(true, episode % AGENTS, PRESENT_PLAYER, PRESENT_PLAYER, 0u);
}

fn cast_rival(player: u32) {
    casting.rival = player;
}

fn cast_teammates_by_rule() {
    casting.teammate = BY_RULE;
}

fn seat_of(lane: Lane) -> u32 {
    return lane.seat;
}

// The seat that lies at `offset` from `seat`: so many teams on, and so many places on within the team.
fn seat_beside(seat: u32, offset: u32) -> u32 {
    return (seat / TEAM_SIZE + offset / TEAM_SIZE) % TEAMS * TEAM_SIZE + (seat + offset) % TEAM_SIZE;
}

fn draw_seats(run: u32, lane: ptr<function, Lane>) {
    var rng = stream_of((*lane).key, SEATING_STREAM, 0u);
    let draws = random4(&rng);
    var rival = settings[run].train_against;
    if rival == PRESENT_PLAYER && draws.y < settings[run].past_share && runs[run].pooled != 0u {
        var slots = runs[run].pooled;
        for (var passed = u32(draws.z * f32(countOneBits(slots))); passed > 0u; passed--) {
            slots &= slots - 1u;
        }
        rival = FIRST_PAST + firstTrailingBit(slots);
    }
    (*lane).seat = select(own_seat(run, u32(draws.x * f32(AGENTS))), casting.seat, casting.is_fixed);
    (*lane).rival = select(rival, casting.rival, casting.is_fixed);
}

fn player_in(lane: Lane, seat: u32) -> u32 {
    return select(lane.rival, casting.teammate, seat / TEAM_SIZE == lane.seat / TEAM_SIZE);
}
