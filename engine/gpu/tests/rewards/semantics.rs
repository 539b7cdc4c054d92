//! What potentials, endings, observed memory and undefined values do.

use rollick_core::metrics::Stop;

use crate::support::{at, drive, is_close, parse, pendulum_with};

#[test]
fn discounted_shaping_over_a_terminated_episode_sums_to_minus_the_first_potential() {
    let experiment = parse(
        "env = 'cartpole'\nlearner.gamma = 0.9\nreward.shaping.potential = '3 + x + cos(theta)'",
    );
    let steps = &drive(&experiment, &[at(&[0.5, 0.0, 0.1, 0.0])], &vec![vec![0.0]; 40])[0];
    let length = steps.iter().position(|step| step.terminated).expect("the pole falls") + 1;
    assert!(length > 3);
    let discounted =
        steps[..length].iter().rev().fold(0.0, |later, step| step.reward + 0.9 * later);
    assert!(is_close(discounted, -(3.5 + 0.1f64.cos()), 1e-5), "{discounted}");
}

#[test]
fn a_truncated_episode_keeps_its_last_potential() {
    let experiment = parse(
        "env = { id = 'cartpole', max_steps = 2 }\nlearner.gamma = 0.9\nreward.shaping.potential = '3 + x + cos(theta)'",
    );
    let last = &drive(&experiment, &[at(&[0.0; 4])], &[vec![0.0], vec![1.0]])[0][1];
    assert!(last.truncated && !last.terminated);
    assert!(is_close(last.reward, 0.9 * 4.0 - 4.0, 0.01), "{}", last.reward);
}

#[test]
fn a_weight_of_100_is_paid_in_full_and_the_terms_sum_to_the_reward() {
    let experiment = parse(
        "env = 'pendulum'\n[reward]\nbig = { expr = '50 + theta', weight = 100 }\n\
         unpaid = { expr = 'theta_dot', weight = 0 }\noff = { expr = '7', enabled = false }\nsmall = { expr = '-t', weight = 0.5 }",
    );
    for (t, step) in (1..).zip(&drive(&experiment, &[at(&[1.0, 2.0])], &vec![vec![1.0]; 3])[0]) {
        let [theta, theta_dot] = step.next_state[..] else { panic!() };
        assert_eq!(step.terms, [50.0 + theta, theta_dot, 7.0, -t as f32]);
        assert!(is_close(
            step.reward,
            100.0 * (50.0 + f64::from(theta)) - 0.5 * f64::from(t),
            1e-6
        ));
    }
}

#[test]
fn endings_join_the_environments_own_and_observed_memory_joins_the_observation() {
    let experiment = parse(
        "env = 'cartpole'\nend = { terminate = 'held(x > 1, 2)', truncate = 't == 3' }\n[reward]\n\
         ended.expr = 'terminated'\ncut.expr = 'truncated'\n\
         seen = { expr = 'count(push_right) + ever(t == 2)', observe = true }",
    );
    let starts =
        [[0.0, 0.0, 0.0, 0.0], [1.5, 0.0, 0.0, 0.0], [0.0, 0.0, 0.3, 0.0]].map(|state| at(&state));
    let episodes = drive(&experiment, &starts, &[vec![1.0], vec![0.0], vec![1.0]]);
    let terminated = |episode: usize| episodes[episode].iter().position(|step| step.terminated);
    assert_eq!([0, 1, 2].map(terminated), [None, Some(1), Some(0)]);
    assert_eq!(
        episodes[0].iter().map(|step| step.truncated).collect::<Vec<_>>(),
        [false, false, true]
    );
    for step in episodes.concat() {
        assert_eq!(step.terms[..2], [step.terminated, step.truncated].map(f32::from));
    }
    for episode in &episodes {
        assert_eq!(episode[0].observation[4..], [0.0, 0.0], "memory is cleared at a reset");
        let memory: Vec<_> = episode.iter().map(|step| &step.next_observation[4..]).collect();
        assert_eq!(memory, [[1.0, 0.0], [1.0, 1.0], [2.0, 1.0]]);
    }
}

#[test]
fn an_undefined_value_names_its_term_and_cause_unless_its_branch_is_not_taken() {
    let cases = [
        ("log(t - 1)", "log"),
        ("log(-t)", "log"),
        ("sqrt(-t)", "square root"),
        ("1 / (t - 1)", "divided by zero"),
        ("mod(1, t - 1)", "divided by zero"),
        ("(t - 1) ^ -1", "divided by zero"),
        ("(-t) ^ 0.5", "fractional power"),
        ("min(log(-t), 0)", "log"),
        ("3e38 * (t + 9)", "too large"),
    ];
    // Each start picks out one case, by its number of whole turns.
    let gated =
        |(case, (text, _))| format!("if(floor(prev(theta) / (2 * pi)) == {case}, {text}, 0)");
    let expressions: Vec<_> = cases.into_iter().enumerate().map(gated).collect();
    let starts: Vec<_> =
        (0..=cases.len()).map(|turns| at(&[1.0 + 6.3 * turns as f32, 0.0])).collect();
    let episodes = drive(&pendulum_with(&expressions, ""), &starts, &[vec![0.0], vec![0.0]]);

    for (case, ((text, wanted), steps)) in cases.iter().zip(&episodes).enumerate() {
        let Some(Stop::BadStep { culprit, cause, t, state }) = &steps[0].fault else {
            panic!("{text} passed")
        };
        assert_eq!((culprit, *t, steps.len()), (&format!("reward term `t{case}`"), 1, 1));
        assert!(cause.contains(wanted), "{text} {cause}");
        assert_eq!(state["theta"], steps[0].next_state[0]);
    }
    assert!(episodes[cases.len()].iter().all(|step| step.fault.is_none() && step.reward == 0.0));
}

#[test]
fn whole_powers_quotients_and_roots_are_exact() {
    let texts = ["2^(t + 120)", "10^t", "(-3)^(t + 8)", "2^(-t)", "(49 * t) / 49", "(t * t)^0.5"];
    let experiment = pendulum_with(&texts.map(String::from), "reward.t0.weight = 0");
    for (t, step) in (1..).zip(&drive(&experiment, &[at(&[0.0; 2])], &vec![vec![0.0]; 6])[0]) {
        let powers = [2f64.powi(t + 120), 10f64.powi(t), (-3f64).powi(t + 8), 0.5f64.powi(t)];
        assert_eq!(step.terms[..4], powers.map(|power| power as f32));
        assert_eq!(step.terms[4..], [t as f32; 2]);
    }
}

#[test]
fn no_function_makes_a_number_of_a_nan() {
    // Each is tried at the step of its own number, and is 0 at the others.
    let nan = "(3e38 * (t + 1) - 3e38 * (t + 2))";
    let forms = "clamp(N,0,1) min(N,1) max(1,N) sign(N) floor(N)>0 sqrt(N) exp(N) log(N) sin(N) cos(N) \
                 tanh(N) wrap(N) atan2(N,1) mod(N,2) 2^N N^0 N==1 1<-abs(N) near(N,0,1) min(if(t>0,N,0),1)";
    let guarded = |(number, form): (u32, &str)| {
        format!("if(prev(theta) == {number}, {}, 0)", form.replace('N', nan))
    };
    let texts: Vec<_> = (0..).zip(forms.split(' ')).map(guarded).collect();
    let starts: Vec<_> = (0..texts.len()).map(|number| at(&[number as f32, 0.0])).collect();
    for (number, steps) in
        drive(&pendulum_with(&texts, ""), &starts, &[vec![0.0]]).iter().enumerate()
    {
        let fault = steps[0].fault.as_ref().map(ToString::to_string).unwrap_or_default();
        assert!(
            fault.starts_with(&format!("reward term `t{number}`")),
            "{}: {fault}",
            texts[number]
        );
    }
}

#[test]
fn observed_memory_of_the_world_is_as_noisy_as_an_observation() {
    let experiment = parse(
        "env = { id = 'cartpole', observation_noise = 0.1 }
        reward.seen = { expr = 'prev(x) + prev(action)', observe = true }",
    );
    let actions: Vec<_> = (0..400).map(|step| vec![(step % 2) as f32]).collect();
    let steps = &drive(&experiment, &[at(&[0.0; 4])], &actions)[0];
    let error = |place: usize| {
        let squares =
            steps.iter().map(|step| (step.next_observation[place] - step.next_state[0]).powi(2));
        (squares.sum::<f32>() / 400.0).sqrt()
    };
    assert!(error(0) > 0.1 && (0.8..1.25).contains(&(error(4) / error(0))), "{}", error(4));
    assert!(steps.iter().all(|step| step.next_observation[5] == step.action[0]), "its own action");
}
