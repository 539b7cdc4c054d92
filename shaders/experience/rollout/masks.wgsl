// The choices that were allowed at each sample: before its step, or with `is_next` after it.

fn allowed_at(sample: u32, is_next: bool) -> u32 {
    return select(rollout[sample].allowed, rollout[sample].next_allowed, is_next);
}

fn keep_allowed(sample: u32, before: u32, after: u32) {
    rollout[sample].allowed = before;
    rollout[sample].next_allowed = after;
}
