//! The jointed bodies, against MuJoCo and against the laws of motion.
//!
//! A state is x, height, tilt and the joints' angles, then the rates of those, then `effort`.

use std::f64::consts::FRAC_PI_2;

use serde_json::{Value, json};

use crate::{number, numbers, steps};

/// Each with its number of legs, of three joints each.
const BODIES: [(&str, usize); 2] = [("hopper", 1), ("walker", 2)];
/// That of `reference/README.md`.
const TOLERANCE: f64 = 5e-5;
const STEP_SECONDS: f64 = 0.04;
const GRAVITY: f64 = 9.8;
/// In joules. Euler's method lets the energy of a fast spin waver, as it does in MuJoCo.
const ENERGY_SLACK: f64 = 0.5;

/// A first state, without its `effort`, and the action of each step.
struct Episode {
    start: Vec<f64>,
    actions: Vec<Vec<f64>>,
}

impl Episode {
    fn limp(start: Vec<f64>, length: usize) -> Self {
        let motors_off = vec![0.0; start.len() / 2 - 3];
        Self { start, actions: vec![motors_off; length] }
    }

    fn lines(&self) -> Vec<Value> {
        let mut lines: Vec<Value> =
            self.actions.iter().map(|action| json!({ "action": action })).collect();
        let state: Vec<f64> = self.start.iter().copied().chain([0.0]).collect();
        lines[0]["state"] = json!(state);
        lines
    }
}

/// Each episode's answers, all from one process. The terms `before` and `after` are the energy.
fn play(id: &str, params: &[&str], episodes: &[Episode]) -> Vec<Vec<Value>> {
    let mut sets = vec!["reward.before.expr=prev(energy)", "reward.after.expr=energy"];
    sets.extend_from_slice(params);
    let lines: Vec<Value> = episodes.iter().flat_map(Episode::lines).collect();
    let mut answers = steps(id, &sets, &lines).into_iter();
    episodes.iter().map(|episode| answers.by_ref().take(episode.actions.len()).collect()).collect()
}

fn state(answer: &Value) -> Vec<f64> {
    numbers(&answer["next_state"])
}

fn energy(answer: &Value) -> f64 {
    number(&answer["terms"]["after"])
}

fn recorded_steps(swing: &Value) -> &[Value] {
    swing["steps"].as_array().unwrap()
}

#[test]
fn swings_in_the_air_agree_with_mujoco() {
    for (id, _) in BODIES {
        let path = format!("{}/../../reference/bodies/{id}.json", env!("CARGO_MANIFEST_DIR"));
        let reference: Value = std::fs::read_to_string(path).unwrap().parse().unwrap();
        let swings = reference["swings"].as_array().unwrap();
        assert_eq!(swings.len(), 3);
        let episode = |swing: &Value| Episode {
            start: numbers(&swing["state"]),
            actions: recorded_steps(swing).iter().map(|step| numbers(&step["action"])).collect(),
        };
        let played = play(id, &[], &swings.iter().map(episode).collect::<Vec<_>>());
        let mut worst = 0.0_f64;
        for (step, answer) in swings.iter().flat_map(recorded_steps).zip(played.iter().flatten()) {
            let motion = state(answer).into_iter().zip(numbers(&step["next_state"]));
            for (got, want) in motion.chain([(energy(answer), number(&step["energy"]))]) {
                let error = (got - want).abs() / (1.0 + want.abs());
                assert!(error <= TOLERANCE, "{id}: off by {error:e}\n{step}\n{answer}");
                worst = worst.max(error);
            }
        }
        println!("{id}: the worst error is {worst:.1e}");
    }
}

/// Crouched, and turning at `spin` as one piece.
fn tumbling(legs: usize, height: f64, tilt: f64, spin: f64) -> Vec<f64> {
    let (angles, rates) = ([0.6, -1.2, 0.3].repeat(legs), vec![0.0; 3 * legs]);
    [vec![0.0, height, tilt], angles, vec![1.0, 0.0, spin], rates].concat()
}

#[test]
fn with_motors_off_energy_does_not_grow_and_a_dropped_body_comes_to_rest() {
    for (id, legs) in BODIES {
        let turns = [(0.0, 0.0), (0.5, -3.0), (2.0, 6.0), (-2.5, -9.0)];
        let flights = turns.map(|(tilt, spin)| Episode::limp(tumbling(legs, 25.0, tilt, spin), 50));
        let drops = turns.map(|(tilt, spin)| Episode::limp(tumbling(legs, 1.5, tilt, spin), 150));
        let played = play(id, &[], &flights.into_iter().chain(drops).collect::<Vec<_>>());
        for answers in &played {
            let start = number(&answers[0]["terms"]["before"]);
            for answer in answers {
                assert!(
                    energy(answer) <= start + ENERGY_SLACK,
                    "{id}: it began with {start} J\n{answer}"
                );
            }
        }
        for answers in &played[turns.len()..] {
            let last = state(answers.last().unwrap());
            let (height, rates) = (last[1], &last[3 + 3 * legs..]);
            assert!((0.0..0.9).contains(&height), "{id}: {last:?}");
            assert!(rates.iter().all(|rate| rate.abs() < 0.1), "{id}: {last:?}");
        }
    }
}

#[test]
fn full_torque_takes_a_joint_to_its_limit_and_little_further() {
    let limits: [(f64, f64); 3] = [(-0.6, 1.6), (-2.2, 0.0), (-0.8, 0.8)];
    let pushes = [[1.0, 1.0, 1.0], [-1.0, -1.0, -1.0], [1.0, -1.0, 1.0], [-1.0, 1.0, -1.0]];
    let hold = 20;
    let actions: Vec<Vec<f64>> = pushes.iter().flat_map(|push| vec![push.to_vec(); hold]).collect();
    let episodes = [100.0, 1.0]
        .map(|height| Episode { start: tumbling(1, height, 0.0, 0.0), actions: actions.clone() });
    let played = play("hopper", &[], &episodes);
    for answer in played.iter().flatten() {
        for (angle, (low, high)) in state(answer)[3..].iter().zip(limits) {
            assert!((low - 0.1..high + 0.1).contains(angle), "{answer}");
        }
    }
    for (push, answers) in pushes.iter().zip(played[0].chunks(hold)) {
        let held = state(&answers[hold - 1]);
        for (joint, (low, high)) in limits.into_iter().enumerate() {
            let limit = if push[joint] > 0.0 { high } else { low };
            assert!((held[3 + joint] - limit).abs() < 0.02, "joint {joint} of {held:?}");
        }
    }
}

/// The speed after each step of a hopper that lies on its back, and is sent sliding at each of
/// `speeds` in a wind of 3 m/s².
fn slides(friction: f64, speeds: &[f64]) -> Vec<Vec<f64>> {
    let lying = |&speed: &f64| {
        let start = vec![0.0, 0.138, FRAC_PI_2, 0.0, 0.0, -0.8, speed, 0.0, 0.0, 0.0, 0.0, 0.0];
        Episode::limp(start, 75)
    };
    let friction = format!("env.params.friction={friction}");
    let episodes: Vec<Episode> = speeds.iter().map(lying).collect();
    let played = play("hopper", &["env.params.wind=3", friction.as_str()], &episodes);
    played.iter().map(|answers| answers.iter().map(|answer| state(answer)[6]).collect()).collect()
}

/// From the 10th step to the 20th, by when the body has settled on the ground.
#[track_caller]
fn assert_accelerates(speeds: &[f64], want: f64) {
    let got = (speeds[19] - speeds[9]) / (10.0 * STEP_SECONDS);
    assert!((got - want).abs() < 0.15, "{got} m/s², not {want}");
}

#[test]
fn friction_stronger_than_the_wind_stops_a_slide_and_then_holds() {
    let played = slides(0.5, &[4.0, -8.0]);
    assert_accelerates(&played[0], 3.0 - 0.5 * GRAVITY);
    assert_accelerates(&played[1], 3.0 + 0.5 * GRAVITY);
    for speeds in played {
        assert!(speeds[65..].iter().all(|speed| speed.abs() < 0.005), "{speeds:?}");
    }
}

#[test]
fn friction_weaker_than_the_wind_lets_a_resting_body_slip() {
    assert_accelerates(&slides(0.2, &[0.0])[0], 3.0 - 0.2 * GRAVITY);
}
