// Counts an update in which no lane plays. One invocation owns one run.
#writes runs

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status == TRAINING {
        runs[run].updates = args.update + 1u;
    }
}
