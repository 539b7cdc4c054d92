//! Seeded random input. Whatever it is, it is accepted and reads back the same, or refused with a
//! report.

use fastrand::Rng;
use rollick_core::experiment::{SECTIONS, Term};
use rollick_core::expr::FUNCTIONS;
use rollick_core::{Value, link};

use crate::{EXAMPLE, accepted, cartpole, read};

const VALUES: &[&str] = &[
    "0",
    "1",
    "-1",
    "2",
    "0.5",
    "100",
    "1e30",
    "nan",
    "-inf",
    "true",
    "false",
    "''",
    "'x'",
    "'1k'",
    "'x > 0'",
    "'é'",
    "'relu'",
    "'pendulum'",
    "[]",
    "[1]",
    "[1, 2]",
    "[[1]]",
    "[{}]",
    "{}",
    "{ expr = 't' }",
    "{ id = 1 }",
    "1979-05-27",
    "07:32:00",
];

const SYMBOLS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", ",", ".", "=", "+", "-", "*", "/", "^", "%", "<", ">=", "!", "²",
    "−", "π", "é", "🙂", "\"", "'", "\"\"\"", "\\", "#", " ", "\t", "\n", "\r", "\0", "\u{a0}",
    "\u{200b}", "\u{feff}", "0", "1e", "x", "tip", "and", "if", "prev(",
];

/// Whether the input was accepted.
fn check(text: &str, sets: &[&str]) -> bool {
    let result = read(text, sets);
    match &result {
        Ok(experiment) => {
            assert_eq!(&accepted(&experiment.to_toml(), &[]), experiment, "{text}");
            assert_eq!(
                &link::read(&link::fragment(experiment), &[]).unwrap(),
                experiment,
                "{text}"
            );
        }
        Err(error) => {
            let report = error.to_string();
            assert!(report.starts_with("error: "), "{report}");
            assert!(report.contains("test.toml") || report.contains("--set"), "{report}");
        }
    }
    result.is_ok()
}

/// A generator that gave only good input, or only bad, would test little.
fn assert_mixed(cases: u64, mut is_accepted: impl FnMut(&mut Rng) -> bool) {
    let good = (0..cases).filter(|seed| is_accepted(&mut Rng::with_seed(*seed))).count() as u64;
    assert!((cases / 50..cases * 49 / 50).contains(&good), "{good} of {cases} were accepted");
}

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

pub(crate) fn mutated(rng: &mut Rng, text: &str) -> String {
    let mut chars: Vec<_> = text.chars().collect();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=chars.len());
        let end = chars.len().min(start + rng.usize(..4));
        let inserted = if rng.bool() { pick(rng, SYMBOLS) } else { "" };
        chars.splice(start..end, inserted.chars());
    }
    chars.into_iter().collect()
}

fn key(rng: &mut Rng) -> String {
    let (section, fields) = match rng.u8(..4) {
        0 => (pick(rng, &["reward.alive", "reward.new"]), Term::FIELDS),
        _ => SECTIONS[rng.usize(..SECTIONS.len())],
    };
    let key = match rng.u8(..8) {
        0 => section.into(),
        1 => pick(rng, &["reward", "edit", "env.params", "env.params.force", "seed.a"]).into(),
        _ => format!("{section}.{}", fields[rng.usize(..fields.len())].key),
    };
    key.trim_start_matches('.').into()
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    let choice = if depth == 0 { 0 } else { rng.u8(..5) };
    let operand = |rng: &mut Rng| expression(rng, depth - 1);
    match choice {
        0 => pick(rng, &["x", "theta", "tip", "t", "terminated", "push_left", "0", "2.5"]).into(),
        1 => format!("{}({})", pick(rng, &["-", "not ", ""]), operand(rng)),
        2 => {
            let operator = pick(rng, &["+", "-", "*", "/", "^", "%", "<", "==", "and", "or"]);
            format!("{} {operator} {}", operand(rng), operand(rng))
        }
        3 => operand(rng) + pick(rng, &["²", ".x"]),
        _ => {
            let function = &FUNCTIONS[rng.usize(..FUNCTIONS.len())];
            let arguments: Vec<_> = function.arguments.iter().map(|_| operand(rng)).collect();
            format!("{}({})", function.name, arguments.join(", "))
        }
    }
}

#[test]
fn a_mutated_file_never_panics() {
    assert_mixed(3000, |rng| check(&mutated(rng, EXAMPLE), &[]));
}

#[test]
fn a_file_cut_anywhere_never_panics() {
    let good = EXAMPLE.char_indices().filter(|(end, _)| check(&EXAMPLE[..*end], &[])).count();
    assert!(good > 0);
}

#[test]
fn random_symbols_never_panic() {
    assert_mixed(2000, |rng| {
        let text: String = (0..rng.usize(..8)).map(|_| pick(rng, SYMBOLS)).collect();
        check(&text, &[&text]) | check(&text, &[]) | check(&cartpole(&text), &[])
    });
}

#[test]
fn any_value_at_any_key_never_panics_in_a_file_an_edit_or_an_override() {
    assert_mixed(2000, |rng| {
        let pairs: Vec<_> =
            (0..rng.usize(1..3)).map(|_| format!("{} = {}", key(rng), pick(rng, VALUES))).collect();
        let edit = format!("[[edit]]\nupdate = 1\nset = {{ {} }}", pairs.join(", "));
        let sets: Vec<_> = pairs.iter().map(String::as_str).collect();
        check(&cartpole(&pairs.join("\n")), &[])
            | check(&cartpole(&edit), &[])
            | check(&cartpole(""), &sets)
    });
}

#[test]
fn random_expressions_never_panic() {
    assert_mixed(3000, |rng| {
        let text = expression(rng, 4);
        let text = if rng.bool() { mutated(rng, &text) } else { text };
        let key = pick(rng, &["reward.a.expr", "reward.a.potential", "end.terminate"]);
        check(&cartpole(&format!("{key} = {}", Value::from(text.as_str()))), &[])
            | check(&cartpole(""), &[&format!("{key}={text}")])
    });
}
