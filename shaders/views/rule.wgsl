// A baseline's rule, as a source of actions.
#import environment/transition generated/rule
#reads rule_constants
#writes rule_memories

alias RuleMemory = array<f32, RULE_SLOTS>;

var<storage> rule_constants: array<f32>;
var<storage> rule_memories: array<RuleMemory>;

// The action is in the environment's units. One that is undefined faults the lane.
fn follow_rule(lane: ptr<function, Lane>, observation: Inputs, memory: ptr<function, RuleMemory>) -> Controls {
    let ruling = apply_rule(sight_of(*lane, observation), memory);
    if (*lane).phase == PLAYING && ruling.fault != 0u {
        (*lane).phase = FAULTED;
        (*lane).fault = ruling.fault;
    }
    return ruled_action(*lane, ruling);
}
