// The pairs that a reward network looks at in one dispatch: those of the minibatch `args.index`, or the
// held-out ones. `leads` is [run][network][place].
#import experience/preferences/pairs

// A prime above the most answers, so that a minibatch repeats no pair unless it must.
const STRIDE = 7919u;

fn is_held_out() -> bool {
    return args.is_held_out != 0u;
}

// How many pairs there are to draw from.
fn on_hand(run: u32) -> u32 {
    let held = runs[run].answers / HOLD_OUT;
    return select(runs[run].answers - held, held, is_held_out());
}

fn drawn_pair(run: u32, member: u32, place: u32) -> u32 {
    if is_held_out() {
        return run * ANSWERS + place * HOLD_OUT + HOLD_OUT - 1u;
    }
    let key = key_for(settings[run].seed, FOR_TEACHING, ENSEMBLE * args.index + member, args.update + 1u);
    let number = ((key.x >> 1u) + place * STRIDE) % max(on_hand(run), 1u);
    return run * ANSWERS + number + number / (HOLD_OUT - 1u);
}

fn lead_at(run: u32, member: u32, place: u32) -> u32 {
    return (run * ENSEMBLE + member) * LEAD_PLACES + place;
}
