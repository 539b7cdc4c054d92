// The deterministic policy plays a log.
#import generated/features generated/infer generated/policy

fn intended(run: u32, index: u32, lane: ptr<function, Lane>, observation: Inputs) -> Controls {
    let seen = features_of(network_at(run, ACTOR), normalize_observation(run, observation), lane);
    return to_env_units(best_action(masked(infer(network_at(run, ACTOR), seen), allowed_in(*lane))));
}
