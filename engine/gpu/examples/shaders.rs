//! Prints composed shaders as a JSON object of name to WGSL, for other compilers to check: every
//! kernel of every environment, and of experiments that take the generators' other paths.

use std::collections::{BTreeMap, HashSet};

use rollick_core::expr::FUNCTIONS;
use rollick_core::{Environment, Experiment, Plan, Result};

/// A term for each function of the reward language.
fn every_function() -> String {
    let mut toml = String::from("env = 'pendulum'\n");
    for function in FUNCTIONS {
        let argument = |name: &&str| match (function.name, *name) {
            (_, "condition") => "theta > 0",
            ("dot", _) => "tip",
            _ => "theta",
        };
        let arguments: Vec<_> = function.arguments.iter().map(argument).collect();
        let (name, arguments) = (function.name, arguments.join(", "));
        toml += &format!(
            "reward.{name} = {{ expr = 'length({name}({arguments}))', observe = true }}\n"
        );
    }
    toml + "reward.huge.potential = '3.4028235e38 * 3e38 / 0'\nend.terminate = 't > 9'\n"
}

fn main() -> Result<()> {
    let presets =
        Environment::all().iter().map(|known| (known.id.as_str(), format!("env = '{}'", known.id)));
    let others = [
        (
            "wide",
            "env = 'acrobot'\nlearner = { hidden = [13, 256, 77, 5], activation = 'relu' }".into(),
        ),
        ("expressions", every_function()),
        (
            "randomised",
            "env = { id = 'racer', action_delay = 3, observation_noise = 0.1, observe = true }
            curriculum = { from.grip = 100, threshold = 1 }"
                .into(),
        ),
        ("grpo", "env = 'cartpole'\nlearner = { kind = 'grpo', hidden = [4] }".into()),
        ("pqn", "env = 'cartpole'\nlearner = { kind = 'pqn', hidden = [6] }".into()),
        ("es", "env = 'pendulum'\nlearner = { kind = 'es', hidden = [4] }".into()),
        (
            "sac",
            "env = 'pendulum'\nlearner = { kind = 'sac', hidden = [4] }
            reward.liked.learned = 'preferences'\npreferences.teacher = 'theta'"
                .into(),
        ),
        (
            "constrained",
            "env = 'pendulum'\nlearner.hidden = [4]\nstart.from = 'demonstrations'
            constraint.effort = { expr = 'abs(torque)', limit = 1 }"
                .into(),
        ),
    ];
    let (mut shaders, mut seen) = (BTreeMap::new(), HashSet::new());
    for (name, toml) in presets.chain(others) {
        let plan = Plan::new(Experiment::parse(name, &toml, &[])?)?;
        for (kernel, source) in rollick_engine::host::shaders(&plan) {
            if seen.insert(source.clone()) {
                shaders.insert(format!("{name}/{kernel}"), source);
            }
        }
    }
    println!("{}", serde_json::json!(shaders));
    Ok(())
}
