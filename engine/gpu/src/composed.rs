//! Every kernel as it is composed, for compilers other than the adapter's to check.

use std::collections::{BTreeMap, HashSet};

use rollick_core::experiment::Beginning;
use rollick_core::expr::FUNCTIONS;
use rollick_core::{Environment, Experiment, Plan, Result};

use crate::kernel::Kernel;
use crate::known_answers;
use crate::shape::Shape;
use crate::train::learner;
use crate::tuning::Tuning;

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

/// Every environment's preset, and experiments that take the generators' other paths.
pub(crate) fn plans() -> Result<Vec<(String, Plan)>> {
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
    let plan = |(name, toml): (&str, String)| {
        Ok((name.into(), Plan::new(Experiment::parse(name, &toml, &[])?)?))
    };
    presets.chain(others).map(plan).collect()
}

/// All that training and viewing may compile for a shape.
pub(crate) fn kernels(shape: &Shape) -> Vec<Kernel> {
    let experiment = &shape.plan.experiment;
    (learner::kernels(shape).into_iter())
        .chain(Kernel::VIEWING)
        .chain(Kernel::PLANNING)
        .chain([Kernel::Audit, Kernel::Peak])
        .chain(experiment.learns_reward().then_some(Kernel::FilmClips))
        .chain((experiment.start.from == Beginning::Demonstrations).then_some(Kernel::Cloning))
        .chain(shape.plan.environment.finite.map(|_| Kernel::Tabulate))
        .collect()
}

/// The WGSL of each kernel of these shapes, as `SHAPE/KERNEL`. One that another shape shares is left out.
pub(crate) fn sources(shapes: impl Iterator<Item = (String, Shape)>) -> BTreeMap<String, String> {
    let mut sources = BTreeMap::from([("start/KnownAnswers".into(), known_answers::source())]);
    let mut seen = HashSet::new();
    for (name, shape) in shapes {
        let each = kernels(&shape).into_iter().map(|kernel| (kernel, kernel.source(&shape)));
        let new = each.filter(|(_, source)| seen.insert(source.clone()));
        sources.extend(new.map(|(kernel, source)| (format!("{name}/{kernel:?}"), source)));
    }
    sources
}

/// Those of `plans`, for each kind of adapter that a browser may have.
pub(crate) fn browser_shapes() -> Result<Vec<(String, Shape)>> {
    let tunings = [
        ("software", Tuning::SOFTWARE),
        ("swiftshader", Tuning::SWIFTSHADER),
        ("gpu", Tuning::GPU),
    ];
    let shapes = plans()?.into_iter().flat_map(|(name, plan)| {
        tunings.map(|(kind, tuning)| (format!("{name}/{kind}"), Shape::new(plan.clone(), tuning)))
    });
    Ok(shapes.collect())
}
