// The learning rate's schedule.

// The share of `learning_rate` that this update takes.
fn annealed(run: u32) -> f32 {
    let since = min(max(settings[run].restarted_at, args.rescheduled_at), args.update);
    let remaining = 1.0 - f32(args.update - since) * settings[run].anneal_rate;
    // Rounding must not leave a trace of the rate at the schedule's end.
    return select(remaining, 0.0, remaining < 1e-6);
}
