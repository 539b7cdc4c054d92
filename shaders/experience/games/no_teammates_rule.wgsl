// Only the view of a baseline has a rule for its teammates.

fn teammates_ruling(sight: Sight) -> Ruling {
    return Ruling();
}
