//! The structs that `env.toml` declares for `env.wgsl`, and the ways between them and the engine's
//! arrays.

use super::{emit, float, packed, unpacked};
use crate::shape::Shape;

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn record<'a>(name: &str, fields: impl Iterator<Item = &'a String>) -> String {
    format!("struct {name} {{ {} }}\n", listed(fields.map(|field| format!("{field}: f32"))))
}

pub(super) fn glue(shape: &Shape) -> String {
    let environment = &shape.plan.environment;
    let mut code = record("State", environment.state.keys())
        + &record("Params", environment.params.keys())
        + &record("Signals", environment.signals.keys())
        + &record("Observation", environment.observation.keys());

    let params = (0..environment.params.len())
        .map(|index| format!("draw_param(run, {index}u, spread, rng)"));
    emit!(code, "fn draw_params(run: u32, spread: f32, rng: ptr<function, Rng>) -> Params {{");
    emit!(code, "    return Params({});\n}}", listed(params));

    let checks: Vec<_> =
        environment.state.keys().map(|name| format!("is_finite(s.{name})")).collect();
    emit!(code, "fn state_is_finite(s: State) -> bool {{\n    return {};\n}}", checks.join(" & "));

    let seen = environment.observation.keys().map(|name| format!("seen.{name}"));
    let memory =
        shape.plan.program.observed.iter().map(|memory| format!("lane.memory[{}]", memory.slot));
    emit!(code, "fn observation_of(lane: Lane) -> Inputs {{");
    emit!(code, "    let seen = observe(lane.state, lane.params);");
    emit!(code, "    return {};\n}}", packed(seen.chain(memory)));

    code + &actions(shape)
}

fn actions(shape: &Shape) -> String {
    let controls = &shape.plan.environment.controls;
    let each = |value: &dyn Fn(String, [f32; 2]) -> String| {
        let ranges = controls.values().map(|control| control.range).enumerate();
        ranges.map(|(index, range)| value(unpacked("a", index), range)).collect::<Vec<_>>()
    };
    let scaled = |a, [low, high]: [f32; 2]| {
        format!("{} + {} * {a}", float((high + low) / 2.0), float((high - low) / 2.0))
    };
    let clamped = |a, [low, high]: [f32; 2]| format!("clamp({a}, {}, {})", float(low), float(high));
    let (mut code, action, in_env_units, within_bounds) = match controls.is_empty() {
        true => ("alias Action = u32;\n".into(), "u32(a[0].x)".into(), "a".into(), "a".into()),
        false => (
            record("Action", controls.keys()),
            format!("Action({})", each(&|a, _| a).join(", ")),
            packed(each(&scaled)),
            packed(each(&clamped)),
        ),
    };
    emit!(code, "fn to_action(a: Controls) -> Action {{\n    return {action};\n}}");
    emit!(code, "fn to_env_units(a: Controls) -> Controls {{\n    return {in_env_units};\n}}");
    emit!(code, "fn clamp_controls(a: Controls) -> Controls {{\n    return {within_bounds};\n}}");
    code
}

pub(super) fn scripted_state(shape: &Shape) -> String {
    let values =
        (0..shape.plan.environment.state.len()).map(|index| format!("scripted(at + {index}u)"));
    format!("fn scripted_state(at: u32) -> State {{\n    return State({});\n}}\n", listed(values))
}
