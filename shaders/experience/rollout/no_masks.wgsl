// Without an action mask, a sample keeps nothing of what was allowed.
#import environment/choices

fn allowed_at(sample: u32, is_next: bool) -> u32 {
    return EVERY_CHOICE;
}

fn keep_allowed(sample: u32, before: u32, after: u32) {}
