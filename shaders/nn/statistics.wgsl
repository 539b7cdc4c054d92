// The figures that a learner reports of its loss. Networks count from `args.first_network`.
#writes runs

// Adds a loss's statistics to those of the update, whose `step` this is, and returns the sums.
fn add_statistics(run: u32, network: u32, step: u32, statistics: vec4f) -> vec4f {
    var sums = statistics;
    if step > 0u {
        sums += runs[run].losses[args.first_network + network];
    }
    runs[run].losses[args.first_network + network] = sums;
    return sums;
}
