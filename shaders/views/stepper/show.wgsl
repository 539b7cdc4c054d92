// Records where each of `args.count` episodes stands, as its first seat has it. One invocation owns one episode.
#import views/frame
#reads lanes
#writes frames

fn invoke(run: u32, group: vec2u, local: u32) {
    let episode = group.x * GROUP + local;
    if episode >= args.count {
        return;
    }
    let lane = lanes[episode * args.seats];
    frames[episode].played = 1u;
    frames[episode].is_training = u32(args.is_held_out == 0u);
    frames[episode].t = lane.t;
    frames[episode].state = lane.state;
    frames[episode].params = lane.params;
}
