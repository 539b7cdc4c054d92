// A population has stopped exploring once its members all do the same.

fn has_collapsed(run: u32) -> bool {
    return runs[run].measures.x == 0.0;
}
