// The sizes of the minibatch `args.index`, where only the run's `kept` samples have places. Those are dealt
// out over the minibatches in turn.
#import experience/rollout/minibatches

fn minibatch_size(run: u32) -> u32 {
    return dealt_to(args.index, runs[run].kept);
}

fn chunk_size(run: u32) -> u32 {
    let before = args.first - args.start;
    return min(max(minibatch_size(run), before) - before, args.count);
}
