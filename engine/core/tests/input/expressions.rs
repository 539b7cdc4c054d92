//! How the text of an expression is read. Its values on the GPU are the engine's to test.

use rollick_core::expr::{Binary, FUNCTIONS, Input, Op, Program, Unary, names};
use rollick_core::{Environment, Experiment, Plan, Value};

use crate::{accepted, assert_says, cartpole, refused, underlined};

fn scoring(text: &str) -> String {
    cartpole(&format!("score.expr = {}", Value::from(text)))
}

fn program(text: &str) -> Program {
    Plan::new(accepted(&scoring(text), &[])).unwrap().program
}

/// The arithmetic of `text`, where every state value is 2.
fn value(text: &str) -> f32 {
    let program = program(text);
    let mut values: Vec<f32> = Vec::new();
    for op in program.ops {
        values.push(match op {
            Op::Number(number) => number,
            Op::Input(Input::State(_)) => 2.0,
            Op::Unary(Unary::Negate, x) => -values[x],
            Op::Unary(Unary::Sqrt, x) => values[x].sqrt(),
            Op::Binary(op, a, b) => binary(op, values[a], values[b]),
            Op::If(condition, a, b) => values[if values[condition] == 1.0 { a } else { b }],
            other => panic!("{other:?} is not arithmetic"),
        });
    }
    values[program.outputs[Program::SCORE].value]
}

fn binary(op: Binary, a: f32, b: f32) -> f32 {
    match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        Binary::Mod => a - b * (a / b).floor(),
        Binary::Pow => a.powf(b),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Atan2 => a.atan2(b),
        Binary::Less => f32::from(a < b),
        Binary::AtMost => f32::from(a <= b),
        Binary::Equal => f32::from(a == b),
    }
}

#[track_caller]
fn assert_values(cases: &[(&str, f32)]) {
    for (text, wanted) in cases {
        assert_eq!(value(text), *wanted, "{text}");
    }
}

#[test]
fn arithmetic_binds_as_in_mathematics() {
    assert_values(&[
        ("1 + 2 * 3", 7.0),
        ("(1 + 2) * 3", 9.0),
        ("8 - 4 - 2", 2.0),
        ("8 / 4 / 2", 1.0),
        ("8 / 4 * 2", 4.0),
        ("1 + 7 % 4 * 2", 7.0),
        ("-1 % 3", 2.0),
        ("-x^2", -4.0),
        ("-x²", -4.0),
        ("(-x)^3", -8.0),
        ("2^3^2", 512.0),
        ("2^-1 * 4", 2.0),
        ("3 * x^2", 12.0),
        ("1 - -x", 3.0),
    ]);
}

#[test]
fn comparisons_bind_before_not_then_and_then_or() {
    assert_values(&[
        ("1 + 2 > 2", 1.0),
        ("not x > 3", 1.0),
        ("not true and false", 0.0),
        ("true or true and false", 1.0),
        ("x >= 2 and x <= 2 and x == 2 and x != 3", 1.0),
        ("10 * (x > 1) + true", 11.0),
    ]);
}

#[test]
fn a_chain_of_comparisons_means_all_of_them() {
    assert_values(&[("1 < x < 3", 1.0), ("3 < x < 4", 0.0), ("4 > 3 > x > 1", 1.0)]);
    assert_values(&[("(3 < x) < 4", 1.0)]);
}

#[test]
fn functions_and_vectors_lower_to_arithmetic() {
    assert_values(&[
        ("clamp(x, -1, 1) + clamp(-x, -0.5, 1)", 0.5),
        ("if(x > 1, 10, 20)", 10.0),
        ("distance(vec(4, 6), vec(1, 2))", 5.0),
        ("dot(vec(1, 2), 2 * vec(3, 4))", 22.0),
        ("(-vec(1, 3) / x).y", -1.5),
    ]);
}

#[test]
fn spellings_from_other_languages_and_typeset_text_mean_the_same() {
    let pairs = [
        ("x ** 3", "x^3"),
        ("x % 2", "mod(x, 2)"),
        (".5 + 5. + 1E3 + 1e−3", "0.5 + 5 + 1000 + 0.001"),
        ("−x × 2 · 3 ÷ 4 – 1", "-x * 2 * 3 / 4 - 1"),
        ("x ≤ 1 or x ≥ 2 or x ≠ 3", "x <= 1 or x >= 2 or x != 3"),
        ("!(x > 0) && True || False", "not x > 0 and true or false"),
        ("NOT x > 0 AND true OR false", "not x > 0 and true or false"),
        ("π + PI", "pi + pi"),
        ("\tx\u{a0}+\r\n\u{200b}1 ", "x+1"),
        ("min(x, 1,)", "min(x, 1)"),
    ];
    for (typed, plain) in pairs {
        assert_eq!(program(typed), program(plain), "{typed}");
    }
}

#[test]
fn a_mistake_is_underlined_with_the_way_out() {
    let cases = [
        ("X", "X", "did you mean `x`?"),
        ("sqr(x)", "sqr", "did you mean `sqrt`?"),
        ("ln(x)", "ln", "`log`"),
        ("tan(x)", "tan", "`sin(x) / cos(x)`"),
        ("clamp(x, 1)", "clamp", "`clamp(x, low, high)`"),
        ("1 + cos", "cos", "`cos(x)`"),
        ("np.cos(x)", "cos", "without a prefix"),
        ("2x", "x", "multiply with `*`"),
        ("theta(1 + x)", "theta", "multiply with `*`"),
        ("x mod 2", "mod", "`mod(x, y)`"),
        ("0,5 * x", ",", "`0.5`"),
        ("x = 1", "=", "`==`"),
        ("|x|", "|", "`abs(x)`"),
        ("x > 0 ? 1 : 0", "?", "`if(condition, a, b)`"),
        ("1 if x > 0 else 0", "if", "`if(condition, a, b)`"),
        ("if x > 0 then 1 else 0", "if", "`if(condition, a, b)`"),
        ("abs(x", "", "`)` is missing"),
        ("abs(x))", ")", "no `(`"),
        ("x +", "", "a value is missing"),
        ("", "\"\"", "empty"),
        ("1e39", "1e39", "too large"),
        ("x + 1 and true", "x + 1", "expected a condition"),
        ("abs(tip)", "tip", "`length(...)`"),
        ("theta.x", "theta", "expected a vector"),
    ];
    for (text, culprit, phrase) in cases {
        let error = refused(&scoring(text), &[]);
        assert_eq!(underlined(&error), culprit, "{error}");
        assert_says(&error, &["in the score", phrase]);
    }
}

#[test]
fn an_ending_is_a_condition_that_cannot_depend_on_the_endings() {
    let ending = |text| refused(&cartpole(&format!("end.terminate = '{text}'")), &[]);
    assert_says(&ending("x"), &["`end.terminate`", "expected a condition"]);
    assert_says(&ending("truncated"), &["`truncated` is not known yet"]);
}

#[test]
fn every_listed_function_can_be_called_as_its_signature_says() {
    for function in FUNCTIONS {
        let argument = |name: &&str| match (function.name, *name) {
            (_, "condition") => "x > 0",
            ("dot", _) => "tip",
            _ => "x",
        };
        let arguments: Vec<_> = function.arguments.iter().map(argument).collect();
        let call = format!("length({}({}))", function.name, arguments.join(", "));
        assert!(!program(&call).ops_of(Program::SCORE).is_empty(), "{call}");
    }
}

#[test]
fn every_listed_name_is_usable_and_hides_no_other() {
    for environment in Environment::all() {
        let preset = Experiment::preset(&environment.id, &[]).unwrap();
        let names = names(environment);
        for name in names.iter().map(|name| &name.name) {
            assert!(preset.with("score.expr", format!("length({name})")).is_ok(), "{name}");
            assert_eq!(names.iter().filter(|other| other.name == *name).count(), 1, "{name}");
        }
    }
}
