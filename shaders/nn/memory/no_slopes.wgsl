// Without a hidden state, there are no derivatives by it.

fn slopes_at(run: u32, place: u32, network: u32) -> u32 {
    return 0u;
}

fn keep_slopes(at: u32, slopes: vec4f) {}
