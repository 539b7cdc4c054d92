// An actor whose controls all lie near their bounds gets almost no gradient through tanh.

const SATURATED = 0.9;

fn has_collapsed(run: u32) -> bool {
    return runs[run].losses[ACTOR].y > SATURATED * runs[run].losses[ACTOR].z;
}
