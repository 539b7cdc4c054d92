//! The ways between the structs that `env.toml` declares and the engine's arrays.

use rollick_core::environment::{Control, Quantity};
use rollick_core::{Environment, Plan};

use crate::runtime::wgsl::{emit, float, packed, unpacked};

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// They are padded to the widest network's inputs.
pub(super) fn inputs(width: usize, values: impl Iterator<Item = String>) -> String {
    packed(values.chain(std::iter::repeat("0.0".into())).take(width))
}

pub(super) fn glue(plan: &Plan, input_width: usize) -> String {
    let environment = &plan.environment;
    let mut code = String::new();
    let params = (0..environment.params.len())
        .map(|index| format!("draw_param(run, {index}u, spread, rng)"));
    emit!(code, "fn draw_params(run: u32, spread: f32, rng: ptr<function, Rng>) -> Params {{");
    emit!(code, "    return Params({});\n}}", listed(params));

    let checks: Vec<_> =
        environment.state.values().map(|value| format!("is_finite(s.{})", value.access)).collect();
    emit!(code, "fn state_is_finite(s: State) -> bool {{\n    return {};\n}}", checks.join(" & "));

    let seen = plan.visible().map(|(_, value)| format!("seen.{}", value.access));
    let told = plan.experiment.env.observe.iter().map(|name| format!("lane.params.{name}"));
    let memory = plan.program.observed.iter().map(|memory| format!("lane.memory[{}]", memory.slot));
    emit!(code, "fn exact_observation(lane: Lane) -> Inputs {{");
    emit!(code, "    let seen = observe_in_seat(lane.state, seat_of(lane), lane.params);");
    emit!(code, "    return {};\n}}", inputs(input_width, seen.chain(told).chain(memory)));

    code + &privileged(plan) + &in_seats(environment) + &actions(plan) + &omitted(environment)
}

/// Defines `with_privileged`, which puts what only a critic sees after what the policy does.
fn privileged(plan: &Plan) -> String {
    let mut code = String::from(
        "fn with_privileged(lane: Lane, given: Inputs) -> Inputs {\n    var seen = given;\n",
    );
    let state = plan.environment.state.values().map(|value| format!("lane.state.{}", value.access));
    let seats = (0..).map(|seat: u32| format!("f32(seat_of(lane) == {seat}u)"));
    for (at, value) in
        (plan.observations()..).zip(state.chain(seats).take(plan.privileged_inputs()))
    {
        emit!(code, "    {} = {value};", unpacked("seen", at));
    }
    code + "    return seen;\n}\n"
}

/// The environment's functions as the engine calls them, which is with a seat even if there is only one.
fn in_seats(environment: &Environment) -> String {
    let seat = if environment.agents.is_some() { "seat, " } else { "" };
    let called = |name, call: String, otherwise: &str| {
        if environment.defines(name) { call } else { otherwise.into() }
    };
    let allowed = called("allowed", format!("allowed(s, {seat}choice, p)"), "true");
    let advice = called("advise", "advise(s, seat, p, rng)".into(), "Advice()");
    format!(
        "fn observe_in_seat(s: State, seat: u32, p: Params) -> Observation {{ return observe(s, {seat}p); }}
fn measure_in_seat(s: State, seat: u32, p: Params) -> Signals {{ return measure(s, {seat}p); }}
fn draw_in_seat(s: State, seat: u32, p: Params, focus: bool) {{ draw_agent(s, {seat}p, focus); }}
fn allowed_in_seat(s: State, seat: u32, choice: u32, p: Params) -> bool {{ return {allowed}; }}
fn advise_in_seat(s: State, seat: u32, p: Params, rng: ptr<function, Rng>) -> Advice {{ return {advice}; }}\n"
    )
}

/// Stands in for the functions that an environment may leave out. In a plain view, an agent's shapes only carry
/// its observations to the host, which plots them.
fn omitted(environment: &Environment) -> String {
    let copied = |value: &Quantity| format!("    seen.{0} = s.{0};\n", value.access);
    let copies = String::from_iter(environment.observation.values().map(copied));
    let agent = if environment.agents.is_some() { "agent, " } else { "" };
    let carried = |(_, value): (_, &Quantity)| {
        format!("    circle(vec2f(observe(s, {agent}p).{}), 0.0, LIMB);\n", value.access)
    };
    let body = |name| match name {
        "observe" => Some(format!("    var seen = Observation();\n{copies}    return seen;\n")),
        "measure" => Some("    return Signals();\n".into()),
        "reset" => Some("    return State();\n".into()),
        "step" => Some("    return Outcome();\n".into()),
        "draw_world" => Some(String::new()),
        "draw_agent" => Some(environment.plotted().map(carried).collect()),
        _ => None,
    };
    let omitted =
        environment.functions().into_iter().filter(|(name, ..)| !environment.defines(name));
    let function =
        |(name, signature, _)| Some(format!("fn {name}{signature} {{\n{}}}\n", body(name)?));
    omitted.filter_map(function).collect()
}

fn actions(plan: &Plan) -> String {
    let controls = &plan.environment.controls;
    let each = |value: &dyn Fn(String, [f32; 2]) -> String| {
        let ranges = controls.values().map(|control| control.range).enumerate();
        ranges.map(|(index, range)| value(unpacked("a", index), range)).collect::<Vec<_>>()
    };
    let scaled = |a, [low, high]: [f32; 2]| {
        format!("{} + {} * {a}", float((high + low) / 2.0), float((high - low) / 2.0))
    };
    let clamped = |a, [low, high]: [f32; 2]| format!("clamp({a}, {}, {})", float(low), float(high));
    let (action, in_env_units, within_bounds) = match controls.is_empty() {
        true => ("u32(a[0].x)".into(), "a".into(), "a".into()),
        false => (
            format!("Action({})", each(&|a, _| a).join(", ")),
            packed(each(&scaled)),
            packed(each(&clamped)),
        ),
    };
    let mut code = String::new();
    emit!(code, "fn to_action(a: Controls) -> Action {{\n    return {action};\n}}");
    emit!(code, "fn to_env_units(a: Controls) -> Controls {{\n    return {in_env_units};\n}}");
    emit!(code, "fn clamp_controls(a: Controls) -> Controls {{\n    return {within_bounds};\n}}");
    code
}

/// Defines `to_policy_units`, which undoes `to_env_units` and keeps controls within their bounds.
pub(super) fn policy_units(plan: &Plan) -> String {
    let scaled = |(index, control): (usize, &Control)| {
        let [low, high] = control.range;
        let (middle, scale) = (float((high + low) / 2.0), float(2.0 / (high - low)));
        format!("clamp(({} - {middle}) * {scale}, -1.0, 1.0)", unpacked("a", index))
    };
    let controls = plan.environment.controls.values().enumerate().map(scaled);
    let action = if plan.environment.is_discrete() { "a".into() } else { packed(controls) };
    format!("fn to_policy_units(a: Controls) -> Controls {{\n    return {action};\n}}\n")
}

/// Defines `with_goal` and `achieved_goal`. They do nothing in an environment that has no goal.
pub(super) fn goal(environment: &Environment) -> String {
    let mut desired = String::new();
    let mut achieved = String::new();
    let pairs = environment.goal.iter().flat_map(|goal| goal.desired.iter().zip(&goal.achieved));
    for (at, (wanted, name)) in pairs.enumerate() {
        emit!(desired, "    s.{} = goal[{at}];", environment.state[wanted].access);
        let (holder, quantity) = match environment.state.get(name) {
            Some(quantity) => ("s", quantity),
            None => ("measure_in_seat(s, 0u, p)", &environment.signals[name]),
        };
        emit!(achieved, "    goal[{at}] = {holder}.{};", quantity.access);
    }
    format!(
        "fn with_goal(state: State, goal: vec4f) -> State {{\n    var s = state;\n{desired}    return s;\n}}
fn achieved_goal(s: State, p: Params) -> vec4f {{\n    var goal = vec4f();\n{achieved}    return goal;\n}}\n"
    )
}

pub(super) fn scripted_state(plan: &Plan) -> String {
    let mut code = String::from("fn scripted_state(at: u32) -> State {\n    var s = State();\n");
    for (index, value) in plan.environment.state.values().enumerate() {
        emit!(code, "    s.{} = scripted(at + {index}u);", value.access);
    }
    code + "    return s;\n}\n"
}

/// It counts from 1, and is 0 if all are finite.
pub(super) fn first_bad_signal(plan: &Plan) -> String {
    let mut code = String::from("fn first_bad_signal(s: Signals) -> f32 {\n");
    for (number, signal) in (1..).zip(plan.environment.signals.values()) {
        emit!(code, "    if !is_finite(s.{}) {{ return {number}.0; }}", signal.access);
    }
    code + "    return 0.0;\n}\n"
}

/// The first value counts fastest.
pub(super) fn numbering(plan: &Plan) -> String {
    let mut to_state =
        String::from("fn numbered_state(number: u32) -> State {\n    var s = State();\n");
    let mut to_number = String::from("fn number_of(s: State) -> f32 {\n    var number = 0.0;\n");
    let mut stride = 1;
    for (_, value) in plan.environment.lasting_state() {
        let (field, [low, high], levels) = (&value.access, value.range.map(float), value.levels());
        emit!(to_state, "    s.{field} = f32(number / {stride}u % {levels}u) + {low};");
        let nearest = format!("clamp(floor(s.{field}), {low}, {high})");
        emit!(to_number, "    if s.{field} != {nearest} {{ return OFF_THE_TABLE; }}");
        emit!(to_number, "    number += (s.{field} - {low}) * {stride}.0;");
        stride *= levels;
    }
    format!("{to_state}    return s;\n}}\n{to_number}    return number;\n}}\n")
}

/// Defines `observed`, and `reward_inputs`, which takes an action in the environment's units. Each number
/// is scaled so that its declared range runs from -1 to 1, which no training changes.
pub(crate) fn reward_inputs(plan: &Plan, input_width: usize) -> String {
    let environment = &plan.environment;
    let scaled = |array, at, [low, high]: [f32; 2]| {
        let (middle, scale) = (float((high + low) / 2.0), float(2.0 / (high - low).max(1e-18)));
        format!("({} - {middle}) * {scale}", unpacked(array, at))
    };
    let (observation, controls) = (&environment.observation, &environment.controls);
    let seen = observation.values().map(|value| format!("seen.{}", value.access));
    let numbers = (0..).zip(observation.values()).map(|(at, one)| scaled("seen", at, one.range));
    let controls = (0..).zip(controls.values()).map(|(at, one)| scaled("action", at, one.range));
    let choices =
        (0..environment.choices.len()).map(|choice| format!("f32(action[0].x == {choice}.0)"));
    let mut code = String::from("fn observed(state: State, params: Params) -> Inputs {\n");
    emit!(code, "    let seen = observe_in_seat(state, 0u, params);");
    emit!(code, "    return {};\n}}", inputs(input_width, seen));
    emit!(code, "fn reward_inputs(seen: Inputs, action: Controls) -> Inputs {{");
    emit!(code, "    return {};\n}}", inputs(input_width, numbers.chain(controls).chain(choices)));
    code
}
