// Sequences in the order of their lanes.

fn sample_in_order(run: u32, place: u32) -> u32 {
    return run * SAMPLES + place % HORIZON * LANES + place / HORIZON;
}
