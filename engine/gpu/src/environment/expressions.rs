//! Generates `apply_expressions`, which evaluates an experiment's expressions for one step.
//!
//! Operation `n` gives the value `vn` and, if it can be undefined, the cause `cn`.

use rollick_core::expr::{Binary, Id, Input, Memory, Op, Own, Program, Unary};
use rollick_core::{Plan, limits};

use crate::runtime::wgsl::{constants, emit, float, packed, unpacked};

const NOT_FINITE: u32 = 1;
const BAD_DIVISION: u32 = 2;
const BAD_LOG: u32 = 3;
const BAD_ROOT: u32 = 4;
const BAD_POWER: u32 = 5;
const BAD_SIGNAL: u32 = 6;
const BAD_STATE: u32 = 7;
const BAD_OBSERVATION: u32 = 8;
const BAD_TOTAL: u32 = 9;
const BAD_CHOICE: u32 = 10;
const NO_CHOICE: u32 = 11;
const NO_TURN: u32 = 12;

/// A baseline's faults blame this output, which no experiment's program has.
const RULE: usize = 63;

pub(super) fn causes() -> String {
    constants!(NOT_FINITE, BAD_DIVISION, BAD_LOG, BAD_ROOT, BAD_POWER)
        + &constants!(
            BAD_SIGNAL,
            BAD_STATE,
            BAD_OBSERVATION,
            BAD_TOTAL,
            BAD_CHOICE,
            NO_CHOICE,
            NO_TURN
        )
}

/// What a lane's fault blames, and for what. `state` is the lane's, where that is known.
pub(crate) fn describe_fault(plan: &Plan, fault: u32, state: &[f32]) -> (String, String) {
    let (cause, output, named) = (fault % 16, fault as usize / 16 % 64, fault as usize >> 10);
    let (environment, not_finite) = (&plan.environment, "is not finite".into());
    let label = || match output {
        RULE => "the baseline's action".into(),
        _ => plan.program.outputs[output].label.clone(),
    };
    let too_large = "is too large for a 32-bit number";
    match cause {
        NOT_FINITE => (label(), too_large.into()),
        BAD_DIVISION => (label(), "divided by zero".into()),
        BAD_LOG => (label(), "took the log of a number that is not positive".into()),
        BAD_ROOT => (label(), "took the square root of a negative number".into()),
        BAD_POWER => (label(), "raised a negative number to a fractional power".into()),
        BAD_SIGNAL => {
            let signal = &environment.signals.keys()[named];
            (label(), format!("read the signal `{signal}`, which is not a number"))
        }
        BAD_STATE => {
            match state.iter().zip(environment.state.keys()).find(|(x, _)| !x.is_finite()) {
                Some((_, name)) => (format!("the state value `{name}`"), not_finite),
                None => ("the environment's state".into(), not_finite),
            }
        }
        BAD_OBSERVATION => {
            (format!("the observation `{}`", plan.observation_names()[named]), not_finite)
        }
        BAD_CHOICE => {
            (format!("the choice `{}`", environment.choices.keys()[named]), "is not allowed".into())
        }
        NO_CHOICE => ("the action mask".into(), "allows no choice".into()),
        NO_TURN => (
            "the function `turn`".into(),
            format!("gave an agent no turn in {} moves", limits::WAITED_MOVES),
        ),
        _ => ("the sum of the reward or the score".into(), too_large.into()),
    }
}

pub(super) fn apply(plan: &Plan) -> String {
    expressions(
        plan,
        "fn apply_expressions(m: Moment, memory: ptr<function, Memory>) -> Feedback",
        true,
    )
}

/// The score may read what a log lacks, so no fault of the score counts here.
pub(super) fn apply_unscored(plan: &Plan, signature: &str) -> String {
    expressions(plan, signature, false)
}

fn expressions(plan: &Plan, signature: &str, is_scored: bool) -> String {
    let (program, code) = (&plan.program, format!("{signature} {{\n"));
    let mut writer = Writer { plan, program, constants: None, code, can_fault: Vec::new() };
    emit!(writer.code, "    var fault = 0u;");
    for (number, output) in program.outputs.iter().enumerate() {
        let is_left_out = number == Program::SCORE && !is_scored;
        writer.code += if is_left_out { "    let unscored = fault;\n" } else { "" };
        for id in program.ops_of(number) {
            writer.operation(id, number);
        }
        writer.require(output.value, number, "!m.starting");
        writer.code += if is_left_out { "    fault = unscored;\n" } else { "" };
        let ending = match number {
            Program::TERMINATE => "terminated",
            Program::TRUNCATE => "truncated",
            _ => continue,
        };
        let value = output.value;
        emit!(writer.code, "    let {ending} = !m.starting && (m.{ending} || v{value} != 0.0);");
    }
    let terms = packed(program.terms().iter().map(|term| format!("v{}", term.value)));
    let score = program.outputs[Program::SCORE].value;
    let fields = format!("{terms}, v{score}, 0.0, terminated, truncated, fault, m.action");
    format!("{}    return Feedback({fields});\n}}\n", writer.code)
}

/// Generates `apply_rule`, which gives a baseline's action. `program` is that of its rule.
pub(crate) fn apply_rule(plan: &Plan, program: &Program) -> String {
    let signature = "apply_rule(m: Sight, memory: ptr<function, RuleMemory>)";
    constants!(RULE_SLOTS = program.slots.max(1)) + &rule(plan, program, signature, None)
}

/// Generates `rivals_ruling`, which gives the action of one of a game's own baselines.
pub(super) fn rivals(plan: &Plan) -> String {
    let (mut code, mut cases) = (String::new(), String::new());
    for (index, rival) in plan.rivals().expect("a plan's rivals are checked").iter().enumerate() {
        let constants = rival.rule.constants.values().map(|value| *value as f32).collect();
        code += &rule(plan, &rival.program, &format!("rival_{index}(m: Sight)"), Some(constants));
        emit!(cases, "    if index == {index}u {{ return rival_{index}(m); }}");
    }
    format!(
        "{code}fn rivals_ruling(index: u32, m: Sight) -> Ruling {{\n{cases}    return Ruling();\n}}\n"
    )
}

fn rule(plan: &Plan, program: &Program, signature: &str, constants: Option<Vec<f32>>) -> String {
    let code = format!("fn {signature} -> Ruling {{\n    var fault = 0u;\n");
    let mut writer = Writer { plan, program, constants, code, can_fault: Vec::new() };
    for (number, output) in program.outputs.iter().enumerate() {
        program.ops_of(number).for_each(|id| writer.operation(id, RULE));
        writer.require(output.value, RULE, "true");
    }
    let action = packed(program.outputs.iter().map(|output| format!("v{}", output.value)));
    format!("{}    return Ruling({action}, fault);\n}}\n", writer.code)
}

struct Writer<'a> {
    plan: &'a Plan,
    program: &'a Program,
    /// Those of a rule, where they are written out and not read from a buffer.
    constants: Option<Vec<f32>>,
    code: String,
    can_fault: Vec<bool>,
}

impl Writer<'_> {
    fn cause(&self, id: Id) -> Option<String> {
        self.can_fault[id].then(|| format!("c{id}"))
    }

    /// It is for an operand of what could make a number of a NaN, as a comparison or a clamp does.
    fn cause_or_nan(&self, id: Id) -> Option<String> {
        let can_be_nan = match self.program.ops[id] {
            Op::Unary(op, _) => passes_nan_on(op),
            Op::Binary(op, ..) => is_arithmetic(op),
            Op::If(..) => true,
            Op::Number(_) | Op::Input(_) | Op::Memory { .. } => false,
        };
        first_of([self.cause(id), can_be_nan.then(|| format!("fault_if_nan(v{id})"))])
    }

    /// Blames `output` if the value of `id` is undefined or not finite while `condition` holds.
    fn require(&mut self, id: Id, output: usize, condition: &str) {
        let cause = first_of([self.cause(id), Some(format!("fault_unless_finite(v{id})"))]);
        let cause = format!("select(0u, {}, {condition})", cause.unwrap_or_default());
        emit!(self.code, "    fault = first_fault(fault, blame({output}u, {cause}));");
    }

    fn operation(&mut self, id: Id, output: usize) {
        let (value, cause) = match self.program.ops[id] {
            Op::Number(number) => (format!("literal({})", float(number)), None),
            Op::Input(input @ (Input::Signal(signal) | Input::Of(_, Own::Signal(signal)))) => {
                (self.input(input), Some(format!("fault_signal(v{id}, {signal}u)")))
            }
            Op::Input(input) => (self.input(input), None),
            Op::Unary(op, x) => {
                let (function, fault) = unary(op);
                let own = fault.map(|fault| format!("{fault}(v{x})"));
                let given = if passes_nan_on(op) { self.cause(x) } else { self.cause_or_nan(x) };
                (format!("{function}(v{x})"), first_of([given, own]))
            }
            Op::Binary(op, a, b) => {
                let (value, own) = binary(op, &format!("v{a}"), &format!("v{b}"));
                let given =
                    |id| if is_arithmetic(op) { self.cause(id) } else { self.cause_or_nan(id) };
                (value, first_of([given(a), given(b), own]))
            }
            Op::If(c, a, b) => {
                let branch = |id| self.cause(id).unwrap_or("0u".into());
                let taken = (self.can_fault[a] || self.can_fault[b])
                    .then(|| format!("select({}, {}, v{c} != 0.0)", branch(b), branch(a)));
                (format!("select(v{b}, v{a}, v{c} != 0.0)"), first_of([self.cause(c), taken]))
            }
            Op::Memory { kind, slot, operand } => {
                // Only `prev` reads its operand at a reset. A rule's start is its first step, so all read that.
                let counts_start = output == RULE && kind != Memory::Prev;
                let when =
                    if kind == Memory::Prev || counts_start { "true" } else { "!m.starting" };
                self.require(operand, output, when);
                let (function, stored) =
                    (format!("op_{kind:?}").to_lowercase(), format!("(*memory)[{slot}]"));
                let call = match counts_start {
                    true => {
                        let fresh = format!("{function}(0.0, 0.0, true).y");
                        format!(
                            "{function}(select({stored}, {fresh}, m.starting), v{operand}, false)"
                        )
                    }
                    false => format!("{function}({stored}, v{operand}, m.starting)"),
                };
                emit!(self.code, "    let m{id} = {call};");
                emit!(self.code, "    (*memory)[{slot}] = m{id}.y;");
                (format!("m{id}.x"), None)
            }
        };
        emit!(self.code, "    let v{id} = {value};");
        if let Some(cause) = &cause {
            emit!(self.code, "    let c{id} = {cause};");
        }
        self.can_fault.push(cause.is_some());
    }

    fn input(&self, input: Input) -> String {
        let environment = &self.plan.environment;
        match input {
            Input::State(index) => format!("m.state.{}", environment.state[index].access),
            Input::Signal(index) => format!("m.signals.{}", environment.signals[index].access),
            Input::Param(index) => format!("m.params.{}", environment.params.keys()[index]),
            Input::Action(index) => unpacked("m.action", index),
            Input::RawAction(index) => unpacked("m.raw_action", index),
            Input::Chose(index) => format!("f32(!m.starting && m.action[0].x == {index}.0)"),
            Input::Time => "m.t".into(),
            Input::Learned => "m.learned".into(),
            Input::Observation(index) => unpacked("m.seen", index),
            Input::Constant(index) => match &self.constants {
                Some(constants) => format!("literal({})", float(constants[index])),
                None => format!("rule_constants[{index}]"),
            },
            Input::Advice(index) => format!("m.advice.{}", environment.advice[index].access),
            Input::Of(seat, own) => {
                let agent = format!("m.company.agents[{seat}]");
                match own {
                    Own::Signal(index) => {
                        format!("{agent}.signals.{}", environment.signals[index].access)
                    }
                    Own::Action(index) => unpacked(&format!("{agent}.action"), index),
                    Own::Chose(index) => {
                        format!("f32({agent}.moved && {agent}.action[0].x == {index}.0)")
                    }
                    Own::Moved => format!("f32({agent}.moved)"),
                    Own::Seat => format!("f32({agent}.seat)"),
                }
            }
            Input::Sharing => "m.company.sharing".into(),
            Input::Allowed(index) => format!("f32(has_choice(m.allowed, {index}u))"),
            Input::Gamma => "m.gamma".into(),
            Input::Terminated => "f32(terminated)".into(),
            Input::Truncated => "f32(truncated)".into(),
        }
    }
}

fn first_of<const N: usize>(causes: [Option<String>; N]) -> Option<String> {
    causes.into_iter().flatten().reduce(|first, next| format!("first_fault({first}, {next})"))
}

fn passes_nan_on(op: Unary) -> bool {
    matches!(op, Unary::Negate | Unary::Abs)
}

/// These pass a NaN on, and make one of two infinities.
fn is_arithmetic(op: Binary) -> bool {
    matches!(op, Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide)
}

/// The function, and the one that says when it is undefined.
fn unary(op: Unary) -> (&'static str, Option<&'static str>) {
    match op {
        Unary::Negate => ("-", None),
        Unary::Abs => ("abs", None),
        Unary::Sign => ("sign", None),
        Unary::Floor => ("floor", None),
        Unary::Sqrt => ("op_sqrt", Some("fault_sqrt")),
        Unary::Exp => ("op_exp", None),
        Unary::Log => ("op_log", Some("fault_log")),
        Unary::Sin => ("sine", Some("fault_unless_finite")),
        Unary::Cos => ("cosine", Some("fault_unless_finite")),
        Unary::Tanh => ("op_tanh", None),
        Unary::Wrap => ("wrap_angle", Some("fault_unless_finite")),
    }
}

/// The value, and the cause if it can be undefined.
fn binary(op: Binary, a: &str, b: &str) -> (String, Option<String>) {
    let partial = |name| (format!("op_{name}({a}, {b})"), Some(format!("fault_{name}({a}, {b})")));
    let value = match op {
        Binary::Divide => return partial("divide"),
        Binary::Mod => return partial("mod"),
        Binary::Pow => return partial("pow"),
        Binary::Add => format!("{a} + {b}"),
        Binary::Subtract => format!("{a} - {b}"),
        Binary::Multiply => format!("{a} * {b}"),
        Binary::Min => format!("min({a}, {b})"),
        Binary::Max => format!("max({a}, {b})"),
        Binary::Atan2 => return partial("atan2"),
        Binary::Less => format!("f32({a} < {b})"),
        Binary::AtMost => format!("f32({a} <= {b})"),
        Binary::Equal => format!("f32({a} == {b})"),
    };
    (value, None)
}
