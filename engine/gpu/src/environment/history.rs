//! Generates the WGSL that keeps a lane's earlier steps and shows them to the policy.

use rollick_core::Plan;

use super::glue::inputs;
use crate::runtime::wgsl::{emit, float, unpacked};

/// Defines `with_history`, which puts the history after the latest observation, and `remember`, which adds a
/// step to it. A lane's `history` means nothing until its episode's first step has been taken.
pub(super) fn history(plan: &Plan, input_width: usize) -> String {
    const SHOWING: &str = "fn with_history(lane: Lane, seen: Inputs) -> Inputs {\n";
    const REMEMBERING: &str =
        "fn remember(run: u32, lane: ptr<function, Lane>, chosen: Controls) {\n";
    let (latest, width) = (plan.latest_width(), plan.history_width());
    if width == 0 {
        return format!("{SHOWING}    return seen;\n}}\n{REMEMBERING}}}\n");
    }
    let seen = |places: std::ops::Range<usize>| places.map(|at| unpacked("seen", at));
    let before_start = seen(0..latest).chain(plan.idle_action().into_iter().map(float)).cycle();
    let earlier = (0..width)
        .zip(before_start)
        .map(|(at, first)| format!("select(lane.history[{at}], {first}, lane.t == 0u)"));
    let mut code = String::from(SHOWING);
    emit!(code, "    return {};\n}}", inputs(input_width, seen(0..latest).chain(earlier)));

    let environment = &plan.environment;
    let choices = (0..environment.choices.len()).map(|at| format!("f32(action[0].x == {at}.0)"));
    let controls = (0..environment.controls.len()).map(|at| unpacked("action", at));
    let kept = seen(0..latest).chain(choices).chain(controls).chain(seen(latest..latest + width));
    emit!(code, "{REMEMBERING}    let seen = observation_of(run, *lane);");
    emit!(code, "    let action = clamp_controls(chosen);");
    for (at, value) in kept.take(width).enumerate() {
        emit!(code, "    (*lane).history[{at}] = {value};");
    }
    code + "}\n"
}
