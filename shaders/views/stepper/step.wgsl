// Takes one step for a host that chooses the actions. One invocation owns one seat of one episode, and `commands`,
// `lanes` and `frames` are [episode][seat]. A game's seats each play the whole of it, with the same key, and so agree.
#import views/frame generated/command
#reads settings runs commands
#writes lanes frames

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
    if command.verb == BEGIN {
        lane = begin_episode(run, key_for(command.seed.x, FOR_STEPPING, command.seed.y, command.episode));
    }
    var frame = Frame();
    frame.action = command.action;
    frame = played(run, &lane, frame, command.verb == STEP);
    // Each seat has noise of its own on what it observes.
    var seated = lane;
    seated.key.x += seat_of(lane);
    frame.next_observation = observation_of(run, seated);
    if frame.terminated == 0u {
        require_finite(&lane, frame.next_observation);
    }
    frame.fault = lane.fault;
    frame.next_allowed = select(0u, frame.next_allowed, is_to_move(lane));
    frames[index] = frame;
    lanes[index] = lane;
}
