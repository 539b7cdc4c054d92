// Finds the responder's best choice at the move `args.number`, given its best ones at all later moves, and leaves the
// paths that take another. One invocation owns one path, and the y axis picks the responder's seat.
#reads runs
#writes paths

fn invoke(run: u32, group: vec2u, local: u32) {
    let first = (2u * run + group.y) * PATHS;
    let own = first + group.x * GROUP + local;
    if own >= first + PATHS || runs[run].status != TRAINING {
        return;
    }
    let known = paths[own].knowledge[args.number];
    if known == 0u || paths[own].left_at != 0u {
        return;
    }
    var worths = array<f32, OUTPUTS>();
    var possible = 0u;
    for (var other = first; other < first + rolled(PATHS); other++) {
        if paths[other].is_possible != 0u && paths[other].knowledge[args.number] == known {
            let choice = paths[other].choices[args.number];
            // A path that another invocation leaves at this very move still counts.
            worths[choice] += select(paths[other].worth, 0.0, paths[other].left_at > args.number + 1u);
            possible |= 1u << choice;
        }
    }
    var best = min(firstTrailingBit(possible), OUTPUTS - 1u);
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        best = select(best, choice, ((possible >> choice) & 1u) != 0u && worths[choice] > worths[best]);
    }
    if paths[own].choices[args.number] != best {
        paths[own].left_at = args.number + 1u;
    }
}
