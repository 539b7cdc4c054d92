// Where a baseline plays a game, its whole team follows its rule. No rule of a game remembers anything.

fn teammates_ruling(sight: Sight) -> Ruling {
    var memory = RuleMemory();
    return apply_rule(sight, &memory);
}
