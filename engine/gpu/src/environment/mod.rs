//! An environment and an experiment's expressions, as the WGSL that plays one lane.

mod admission;
mod delay;
mod expressions;
pub(crate) mod glue;
mod history;
pub(crate) mod lane;
pub(crate) mod logged;
pub(crate) mod tables;

use rollick_core::experiment::Term;
use rollick_core::{Plan, limits};

pub(crate) use self::admission::admit;
pub(crate) use self::expressions::{apply_rule, describe_fault};
use crate::runtime::record;
use crate::runtime::wgsl::{blocks, constants};

record! {
    /// A convex polygon, grown by a radius.
    struct DrawnShape {
        corners: [[f32; 2]; 4],
        /// It is 0 in an unused slot.
        corner_count: u32,
        radius: f32,
        role: u32,
        /// It is 1 in a drawing's last slot, if the drawing had more shapes than slots.
        is_cut: u32,
    }
}

/// The constraints' costs are summed as further terms, with no weight.
pub(crate) fn term_blocks(plan: &Plan) -> u32 {
    blocks(plan.program.terms().len()).max(1)
}

pub(crate) fn action_blocks(plan: &Plan) -> u32 {
    blocks(plan.environment.action_width())
}

pub(crate) fn state_blocks(plan: &Plan) -> u32 {
    blocks(plan.environment.state.len())
}

pub(crate) fn constants(plan: &Plan) -> String {
    let (experiment, environment) = (&plan.experiment, &plan.environment);
    let terms_with = |has: fn(&Term) -> bool| -> u32 {
        (0..).zip(experiment.reward.values()).map(|(bit, term)| u32::from(has(term)) << bit).sum()
    };
    let sizes = constants! {
        OBSERVATIONS = plan.observations(),
        PRIVILEGED = plan.privileged_inputs() > 0,
        MIXED = plan.is_mixed(),
        OUTPUTS = environment.policy_outputs(),
        DISCRETE = environment.is_discrete(),
        MASKED = environment.action_mask,
        ACTION_BLOCKS = action_blocks(plan),
        STATE_BLOCKS = state_blocks(plan),
        TERM_BLOCKS = term_blocks(plan),
        MEMORY_SLOTS = lane::memory_slots(plan),
        CONSTRAINTS = experiment.constraint.len(),
        // Only costs need it, and without them a change of terms finds more kernels compiled.
        REWARD_TERMS = if experiment.constraint.is_empty() { 0 } else { experiment.reward.len() },
        LEARNED_TERMS = terms_with(|term| term.learned.is_some()),
        POTENTIAL_TERMS = terms_with(|term| term.potential.is_some()),
        NOVELTY_TERMS = terms_with(|term| term.novelty.is_some()),
        NOVELTY_CELLS = limits::NOVELTY_CELLS,
        VALUED_TERMS = plan.valued_terms(),
        NOISY_BLOCKS = blocks(plan.observation_noise().len()),
        DRAWS_NOISE = experiment.env.observation_noise.is_drawn(),
        CURRICULUM = !experiment.curriculum.is_empty(),
        SCENERY = environment.scenery,
        CROWD_SHAPES = environment.shapes.crowd,
        FOCUS_SHAPES = environment.shapes.focus,
    };
    format!("#import generated/interface\n{sizes}{}{}", lane::phases(), expressions::causes())
}

/// Observations are padded to `input_width`.
pub(crate) fn generated(plan: &Plan, input_width: usize, name: &str) -> Option<String> {
    let environment = &plan.environment;
    Some(match name {
        "interface" => environment.interface(),
        "environment" => {
            let (shape, glue) = (DrawnShape::layout().wgsl(), glue::glue(plan, input_width));
            let expressions = expressions::apply(plan);
            let past = delay::delay(plan) + &history::history(plan, input_width);
            format!("#import generated/world environment/pen\n{shape}{glue}{past}{expressions}")
        }
        "world" => {
            let is_trusted = !environment.is_own() || environment.inspected.get().is_some();
            assert!(is_trusted, "an environment is admitted before it is linked");
            let text = environment.shader().expect("environments are inspected or tested").text;
            let imports = "#import runtime/math runtime/random generated/interface\n";
            format!("{imports}{}#verbatim\n{text}", tables::declaration(environment))
        }
        "action_mask" if environment.action_mask => "#import environment/action_mask\n".into(),
        "action_mask" => "#import environment/no_action_mask\n".into(),
        "novelty" if plan.experiment.counts_visits() => "#import environment/novelty\n".into(),
        "novelty" => "#import environment/no_novelty\n".into(),
        "goal" => glue::goal(environment),
        "policy_units" => glue::policy_units(plan),
        "rivals" => expressions::rivals(plan),
        "scripted_state" => glue::scripted_state(plan),
        "signal_check" => glue::first_bad_signal(plan),
        "numbering" => glue::numbering(plan),
        _ => return None,
    })
}
