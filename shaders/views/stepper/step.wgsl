// Takes one step for a host that chooses the actions. One invocation owns one seat of one episode, and `commands`,
// `lanes` and `replies` are [episode][seat]. A game's seats each play the whole of it, with the same key, and so agree.
#import environment/transition generated/command
#reads settings runs commands
#writes lanes replies

// The place of the episode's first seat.
var<private> first_seat: u32;

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= args.count || commands[index].verb == WAIT {
        return;
    }
    let command = commands[index];
    is_training = args.is_held_out == 0u;
    first_seat = index - index % args.seats;
    cast_against_policy(index);
    var lane = lanes[index];
    var feedback = Feedback();
    if command.verb == BEGIN {
        lane = begin_episode(run, key_for(command.seed.x, FOR_STEPPING, command.seed.y, command.episode));
    } else if lane.phase != FAULTED {
        feedback = transition(run, &lane, command.action);
    }
    // Each seat has noise of its own on what it observes.
    var seated = lane;
    seated.key.x += seat_of(lane);
    let seen = observation_of(run, seated);
    if !feedback.terminated {
        require_finite(&lane, seen);
    }
    let ending = u32(feedback.terminated) * HAS_TERMINATED + u32(feedback.truncated) * IS_TRUNCATED;
    let flags = ending + u32(lane.phase == FAULTED) * HAS_FAULTED;
    let allowed = select(0u, allowed_in(lane), is_to_move(lane));
    replies[index] = Reply(feedback.reward, feedback.score, flags, allowed, seen, feedback.terms);
    lanes[index] = lane;
}
