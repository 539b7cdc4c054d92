//! The ways from a log's columns to an environment's structs and the engine's arrays.

use rollick_core::Plan;
use rollick_core::dataset::Binding;

use super::expressions::apply_unscored;
use super::glue::inputs;
use crate::runtime::wgsl::{emit, packed};

fn value([before, after]: [usize; 2]) -> String {
    format!("logged_value(entry, vec2u({before}u, {after}u), is_after)")
}

/// It is for a column that has no next value.
fn own_value(place: usize) -> String {
    format!("logged_value(entry, vec2u({place}u), false)")
}

/// Defines `logged_observation`, and `logged_action`, which is in the environment's units.
pub(crate) fn columns(plan: &Plan, binding: &Binding, input_width: usize) -> String {
    let seen = inputs(input_width, binding.observations.iter().copied().map(value));
    let action = (0..plan.environment.action_width())
        .map(|at| own_value(binding.actions.get(at).copied().unwrap_or(0)));
    let mut code = String::new();
    emit!(
        code,
        "fn logged_observation(entry: u32, is_after: bool) -> Inputs {{\n    return {seen};\n}}"
    );
    emit!(code, "fn logged_action(entry: u32) -> Controls {{\n    return {};\n}}", packed(action));
    code
}

/// Defines `logged_state`, `logged_signals`, and `label_step`, which is `apply_expressions` for a log.
pub(crate) fn expressions(plan: &Plan, binding: &Binding) -> String {
    let environment = &plan.environment;
    let mut code = String::from(
        "fn logged_state(entry: u32, is_after: bool) -> State {\n    var s = State();\n",
    );
    for (quantity, places) in environment.state.values().zip(&binding.state) {
        places
            .iter()
            .for_each(|places| emit!(code, "    s.{} = {};", quantity.access, value(*places)));
    }
    code += "    return s;\n}\nfn logged_signals(entry: u32, s: State, p: Params) -> Signals {\n";
    emit!(code, "    var signals = measure_in_seat(s, 0u, p);");
    for (quantity, place) in environment.signals.values().zip(&binding.signals) {
        place.iter().for_each(|place| {
            emit!(code, "    signals.{} = {};", quantity.access, own_value(*place))
        });
    }
    code += "    return signals;\n}\n";

    let signature = "fn label_step(m: Moment, memory: ptr<function, Memory>) -> Feedback";
    code + &match binding.paid_column {
        Some(_) => format!(
            "{signature} {{\n    return Feedback(Terms(), 0.0, 0.0, m.terminated, m.truncated, 0u, m.action);\n}}\n"
        ),
        None => apply_unscored(plan, signature),
    }
}
