//! Random expressions give on the GPU what a plain interpreter says.

use std::collections::HashMap;

use fastrand::Rng;
use rollick_core::expr::FUNCTIONS;
use rollick_core::limits::TERMS;
use rollick_core::message::Step;

use crate::interpreter::{Episode, Expr, Interpreter};
use crate::support::{at, drive, is_close, pendulum_with};

const STARTS: [[f32; 2]; 2] = [[2.5, -1.0], [-0.25, 3.0]];
const STEPS: usize = 8;
const LIMIT: &str = "env.max_steps = 8";
const PROGRAMS: usize = 5;

/// The forms that give each type, by the types of their arguments: number, condition or vector.
const NUMBER_FORMS: &[(&str, &str)] = &[
    ("-", "n"),
    ("+", "nn"),
    ("-", "nn"),
    ("*", "nn"),
    ("/", "nn"),
    ("^", "nn"),
    ("%", "nn"),
    ("+", "cc"),
    ("abs", "n"),
    ("min", "nn"),
    ("max", "nn"),
    ("clamp", "nnn"),
    ("sign", "n"),
    ("floor", "n"),
    ("sqrt", "n"),
    ("exp", "n"),
    ("log", "n"),
    ("pow", "nn"),
    ("mod", "nn"),
    ("sin", "n"),
    ("cos", "n"),
    ("tanh", "n"),
    ("atan2", "nn"),
    ("wrap", "n"),
    ("length", "v"),
    ("distance", "vv"),
    ("distance", "nn"),
    ("dot", "vv"),
    ("near", "nnn"),
    ("near", "vvn"),
    ("if", "cnn"),
    ("prev", "n"),
    ("delta", "n"),
    ("count", "c"),
    ("*", "cn"),
    (".x", "v"),
    (".y", "v"),
];
const CONDITION_FORMS: &[(&str, &str)] = &[
    ("<", "nn"),
    ("<=", "nn"),
    (">", "nn"),
    (">=", "nn"),
    ("==", "cc"),
    ("!=", "cc"),
    ("not", "c"),
    ("and", "cc"),
    ("or", "cc"),
    ("if", "ccc"),
    ("prev", "c"),
    ("once", "c"),
    ("ever", "c"),
    ("always", "c"),
    ("held", "cn"),
];
const VECTOR_FORMS: &[(&str, &str)] = &[
    ("vec", "nn"),
    ("+", "vv"),
    ("-", "vv"),
    ("-", "v"),
    ("*", "vn"),
    ("/", "vn"),
    ("if", "cvv"),
    ("prev", "v"),
    ("delta", "v"),
];

fn random(kind: char, depth: u32, rng: &mut Rng) -> Expr {
    let names = ["theta", "theta_dot", "torque", "raw_action", "gravity", "t", "tip_y", "pi"];
    let forms = match (kind, depth) {
        ('n', 0) if rng.u32(..3) == 0 => return Expr::Number(f64::from(rng.i32(-8..=12)) / 4.0),
        ('n', 0) => return Expr::Name(names[rng.usize(..names.len())]),
        ('c', 0) if rng.u32(..6) == 0 => return Expr::Name("truncated"),
        ('v', 0) => return Expr::Name("tip"),
        ('c', 0) => &CONDITION_FORMS[..4],
        ('c', _) => CONDITION_FORMS,
        ('v', _) => VECTOR_FORMS,
        _ => NUMBER_FORMS,
    };
    let (name, kinds) = forms[rng.usize(..forms.len())];
    let argument = |kind| random(kind, depth.saturating_sub(rng.u32(1..=2)), rng);
    Expr::Apply(name, kinds.chars().map(argument).collect())
}

fn names(start: [f32; 2], steps: &[Step]) -> Vec<HashMap<&'static str, Vec<f64>>> {
    let moments = steps.iter().map(|step| (&step.next_state[..], step.action[0]));
    let describe = |(t, (state, raw_action)): (usize, (&[f32], f32))| {
        let (theta, raw_action) = (f64::from(state[0]), f64::from(raw_action));
        HashMap::from([
            ("theta", vec![theta]),
            ("theta_dot", vec![state[1].into()]),
            ("torque", vec![raw_action.clamp(-2.0, 2.0)]),
            ("raw_action", vec![raw_action]),
            ("gravity", vec![10.0]),
            ("t", vec![t as f64]),
            ("tip_y", vec![theta.cos()]),
            ("tip", vec![-theta.sin(), theta.cos()]),
            ("pi", vec![std::f64::consts::PI]),
            ("truncated", vec![f64::from(t == STEPS)]),
        ])
    };
    [(&start[..], 0.0)].into_iter().chain(moments).enumerate().map(describe).collect()
}

/// The values at every step, unless one is undefined or hangs on rounding.
fn expected(expr: &Expr, episodes: &[&Episode], rng: &mut Rng) -> Option<Vec<f64>> {
    let values = |disturb: &mut dyn FnMut(f64) -> f64| -> Option<Vec<f64>> {
        let steps = episodes.iter().flat_map(|episode| (1..=STEPS).map(move |t| (*episode, t)));
        steps.map(|(episode, t)| Interpreter { episode, disturb }.term(expr, t)).collect()
    };
    let exact = values(&mut |number| number)?;
    // Zeros and ones are left alone, since conditions are made of them.
    let mut rounded = |number: f64| match number {
        0.0 | 1.0 => number,
        _ => number + (rng.f64() - 0.5) * 4e-6 * (1.0 + number.abs()),
    };
    let agrees =
        |other: Vec<f64>| other.iter().zip(&exact).all(|(a, b)| is_close(*a as f32, *b, 1e-4));
    (0..8).all(|_| values(&mut rounded).is_some_and(agrees)).then_some(exact)
}

#[test]
fn random_expressions_match_a_plain_interpreter() {
    let mut rng = Rng::with_seed(7);
    let starts = STARTS.map(|start| at(&start));
    let actions: Vec<_> = (0..STEPS).map(|_| vec![6.0 * rng.f32() - 3.0]).collect();
    let plain = drive(&pendulum_with(&[], LIMIT), &starts, &actions);
    let episodes = [0, 1].map(|index| names(STARTS[index], &plain[index]));

    let mut tested = String::new();
    for _ in 0..PROGRAMS {
        let (mut texts, mut wanted) = (Vec::new(), Vec::new());
        while texts.len() < TERMS {
            let expr = random(if rng.bool() { 'n' } else { 'c' }, 4, &mut rng);
            let values = expected(&expr, &[&episodes[0], &episodes[1]], &mut rng);
            if let Some(values) =
                values.filter(|values| values.iter().any(|value| *value != values[0]))
            {
                texts.push(expr.to_string());
                wanted.push(values);
            }
        }
        let steps = drive(&pendulum_with(&texts, LIMIT), &starts, &actions).concat();
        assert_eq!(steps.iter().find_map(|step| step.fault.as_ref()), None, "in {texts:#?}");
        assert_eq!(steps.len(), STARTS.len() * STEPS);
        for (term, (text, wanted)) in texts.iter().zip(&wanted).enumerate() {
            let got: Vec<_> = steps.iter().map(|step| step.terms[term]).collect();
            let agree = got.iter().zip(wanted).all(|(got, want)| is_close(*got, *want, 2e-4));
            assert!(agree, "{text}\n gave {got:?}\n not {wanted:?}");
        }
        tested += &texts.join(" ");
    }
    for function in FUNCTIONS {
        assert!(
            tested.contains(&format!("{}(", function.name)),
            "`{}` was never drawn",
            function.name
        );
    }
}
