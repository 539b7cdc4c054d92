// A baseline's rule plays a log.
#import views/rule

fn intended(run: u32, index: u32, lane: ptr<function, Lane>, observation: Inputs) -> Controls {
    var memory = rule_memories[index];
    let action = follow_rule(lane, observation, &memory);
    rule_memories[index] = memory;
    return action;
}
