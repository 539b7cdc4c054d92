//! Logs as people save them, and the experiments that learn from them.

use rollick_core::dataset::{Dataset, Ending, Preview, Role, Transitions};
use rollick_core::experiment::{Data, LearnerKind, Outside};
use rollick_core::spreadsheet::Spreadsheet;
use rollick_core::{Experiment, Plan, Result, link};

use crate::{accepted, assert_says, refused};

const CLEAN: &str =
    "episode,observation:x,observation:speed,action:push,reward,terminated,truncated
0,0.5,-1,0.25,1,0,0
0,1.5,-2,-0.75,2,1,0
1,2.5,-3,0.125,3,0,0
1,3.5,-4,1,4,0,0
1,4.5,-5,0,5,0,1
";

fn read_with(csv: impl AsRef<[u8]>, sets: &[&str]) -> Result<Dataset> {
    let overrides = Vec::from_iter(sets.iter().map(|set| set.parse().unwrap()));
    Dataset::read(
        &Data { file: "log.csv".into(), ..Data::default() }.changed(&overrides)?,
        csv.as_ref(),
    )
}

#[track_caller]
fn read(csv: &str) -> Dataset {
    read_with(csv, &[]).unwrap_or_else(|error| panic!("{error}"))
}

fn alone(log: &Dataset, rest: &str) -> Result<Experiment> {
    let columns = |_: Outside| Ok(log.environment("log.csv"));
    Experiment::parse_among("test", &format!("data = 'log.csv'\n{rest}"), &[], Some(&columns))?
        .with_log(log)
}

fn endings(log: &Dataset) -> Vec<(u32, Ending)> {
    log.episodes.iter().map(|episode| (episode.steps, episode.ending)).collect()
}

#[test]
fn a_time_limit_is_no_termination_and_its_last_row_is_no_transition() {
    let log = read(CLEAN);
    assert_eq!(endings(&log), [(2, Ending::Terminated), (3, Ending::Truncated)]);
    assert_eq!(Vec::from_iter(log.episodes.iter().map(|one| log.transitions(*one))), [0..2, 2..4]);
    assert_eq!(log.row(1), [1.5, -2.0, -0.75, 2.0]);

    let cut = read_with(CLEAN, &["data.cut_every=2"]).unwrap();
    assert_eq!(endings(&cut), [(2, Ending::Terminated), (2, Ending::Cut), (1, Ending::Truncated)]);
    assert_eq!(cut.transitions(cut.episodes[1]), 2..4);
}

#[test]
fn a_log_has_one_hash_however_it_was_saved() {
    let flags = CLEAN.replace(",0,0\n", ",False,no\n").replace(",1,0\n", ",TRUE,0.0\n");
    let wide = Vec::from_iter(format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes));
    let saved = [
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.replace(',', ";").replace('.', ",").into_bytes(),
        CLEAN.replace(',', "\t").into_bytes(),
        format!("Plant 3\n\n{}\n,,,,,,\n", CLEAN.replace("\n1,2.5", "\n\n1,2.5")).into_bytes(),
        CLEAN
            .replace("episode,observation:", "Episode, Observation: ")
            .replace("\n0,", "\nfirst,")
            .into_bytes(),
        flags.into_bytes(),
        wide,
        read(CLEAN).to_csv(),
    ];
    for (at, bytes) in saved.iter().enumerate() {
        assert_eq!(read_with(bytes, &[]).map(|log| log.sha256), Ok(read(CLEAN).sha256), "{at}");
    }
    assert_ne!(read(&CLEAN.replace("4.5", "4.6")).sha256, read(CLEAN).sha256);
}

#[test]
fn a_fault_is_named_with_its_row() {
    let stepped = |steps: [u32; 3]| {
        format!(
            "step,observation:x,action\n{}",
            String::from_iter(steps.map(|step| format!("{step},1,0\n")))
        )
    };
    let cases = [
        (CLEAN.replace("3.5", ""), "row 5 of `log.csv` has no value in column `observation:x`"),
        (
            CLEAN.replace("-4", "NaN"),
            "`NaN` in row 5 of `log.csv`, column `observation:speed`, is not a number",
        ),
        (
            CLEAN.replace("4,0,0", "4,2,0"),
            "`2` in row 5 of `log.csv`, column `terminated`, is neither",
        ),
        (
            CLEAN.replace("1,4.5", "0,4.5"),
            "row 6 of `log.csv`, column `episode`, is an episode that ended in row 3",
        ),
        (
            CLEAN.replace("3,0,0", "3,1,0"),
            "row 5 of `log.csv`, column `episode`, is an episode that ended in row 4",
        ),
        (
            stepped([0, 2, 1]),
            "`1` in row 4 of `log.csv`, column `step`, follows 2, so the steps are out of order",
        ),
        (
            stepped([0, 1, 3]),
            "`3` in row 4 of `log.csv`, column `step`, follows 1, so a step is missing",
        ),
        (
            CLEAN.replace("terminated", "done"),
            "`done` in `log.csv` may mark a termination, or only a time limit",
        ),
        ("observation:x;action;cost\n1;0;1,250\n2;0;3\n".into(), "`data.decimal`"),
        (CLEAN.replace("action:", ""), "set `data.actions`"),
        (CLEAN.replace("reward", "next_observation:x"), "none for `speed`"),
        (
            "episode,observation:x,action\n0,1,0\n1,1,0".into(),
            "no step of `log.csv` is followed by another",
        ),
    ];
    for (csv, phrase) in cases {
        assert_says(&read_with(&csv, &[]).expect_err(phrase), &[phrase]);
    }
}

/// It is read in several blocks, and its notes have line ends within their quotes.
#[test]
fn a_long_file_loses_no_row_and_keeps_count_of_them() {
    let note = format!("\"{}\r\n\"", "a, ".repeat(300));
    let rows = String::from_iter((0..2_500).map(|at| format!("{at},0,{note}\r\n")));
    let csv = format!("observation:x,action,note\r\n{rows}");
    assert!(read(&csv).column(0).eq((0..2_500).map(|at| at as f32)));
    assert_says(&read_with(csv + "?,0,", &[]).unwrap_err(), &["`?` in row 5002"]);
}

#[test]
fn other_names_are_mapped_and_further_columns_become_signals() {
    let csv = "Run,Temp °C,Valve,Gas,Odd,Stop\nA,20,1,3,1,0\nA,21,2,4,,1\n";
    let sets = [
        "data={ episode = 'run', observations = 'Temp °C', actions = 'Valve', terminated = 'stop' }",
    ];
    let log = read_with(csv, &sets).unwrap();
    let columns =
        Vec::from_iter(log.columns.iter().map(|column| (column.role, column.name.as_str())));
    assert_eq!(
        columns,
        [(Role::Observation, "Temp °C"), (Role::Choice, "Valve"), (Role::Signal, "Gas")]
    );
    assert_eq!(log.remarks, ["`Odd` is left out, since it has no number in row 3."]);
    let environment =
        alone(&log, "reward.comfort.expr = '-abs(temp_c - 21) - gas'").unwrap().environment();
    assert_eq!((environment.choices.len(), environment.state["temp_c"].range), (3, [20.0, 21.0]));

    let controls = read_with(csv, &[sets[0], "data.action_kind=controls"]).unwrap();
    assert_eq!(alone(&controls, "").unwrap().environment().controls["valve"].range, [1.0, 2.0]);
    let preview = Preview::of(&Spreadsheet::read("log.csv", CLEAN.as_bytes()).unwrap());
    assert_eq!((preview.rows.len(), preview.keys[2].as_str()), (5, "observations"));
}

#[test]
fn an_experiment_on_a_log_alone_travels_without_it_and_knows_it_again() {
    let (log, other) = (read(CLEAN), read(&CLEAN.replace("4.5", "4.6")));
    let experiment = alone(&log, "").unwrap().with("data.file", "/home/someone/log.csv").unwrap();
    assert_eq!(experiment.learner.kind, LearnerKind::Iql);
    assert_eq!(accepted(&experiment.to_toml(), &[]), experiment);
    let shared = link::read(&link::fragment(&experiment), &[]).unwrap();
    assert_eq!((shared.data.file.as_str(), &shared.data.sha256), ("log.csv", &log.sha256));
    assert_says(&shared.with_log(&other).unwrap_err(), &["the log `log.csv` has changed"]);

    for (rest, phrase) in [
        ("learner.kind = 'sac'", "`sac` needs an environment"),
        ("learner.log_share = 0.5", "`learner.log_share` needs an environment"),
        ("env.action_delay = 1", "`env.action_delay` needs an environment"),
        ("env.observation_noise = 0.1", "`env.observation_noise` needs an environment"),
        ("sweep.data.reward = ['a', 'b']", "`data.reward` cannot be swept"),
    ] {
        assert_says(&alone(&log, rest).unwrap_err(), &[phrase]);
    }
    assert_says(&refused("data = 'log.csv'", &[]), &["`log.csv` has not been read"]);
    let ppo = refused("env = 'pendulum'\ndata = 'log.csv'", &["learner.kind=ppo"]);
    assert_says(&ppo, &["not from a log", "sac, td3, iql, rebrac, bc"]);
}

#[test]
fn a_world_finds_its_columns_by_name_or_by_order_and_pays_its_terms_if_it_can() {
    let log = |names: [&str; 3]| {
        let names = names.map(|name| format!("observation:{name}")).join(",");
        read(&format!("{names},action:torque,reward\n1,2,3,0.5,-1\n1,2,3,0.5,-1\n"))
    };
    let plan = |rest: &str| {
        Plan::new(accepted(&format!("env = 'pendulum'\ndata = 'log.csv'\n{rest}"), &[])).unwrap()
    };
    let named = log(["theta_dot", "cos_theta", "sin_theta"]);
    let binding = named.bind_for_training(&plan("")).unwrap();
    assert_eq!(binding.observations, [[1, 6], [2, 7], [0, 5]]);
    assert_eq!(binding.paid_column, Some((4, "`theta`".into())));
    assert_eq!(
        named.bind_for_training(&plan("reward.calm.expr = '-theta_dot^2'")).unwrap().paid_column,
        None
    );
    assert_says(
        &named.bind_for_training(&plan("reward.up.expr = 'tip_y'")).unwrap_err(),
        &["need `theta`"],
    );

    assert!(log(["0", "1", "2"]).bind(&plan("")).unwrap().is_by_order);
    let shuffled = log(["theta_dot", "cos", "sin"]).bind(&plan("")).unwrap_err();
    assert_says(&shuffled, &["no column `observation:cos_theta`"]);
}

#[test]
fn a_summary_suspects_terminations_that_all_come_at_one_step() {
    let rows = String::from_iter((0..40).map(|at| format!("{},{at},0,1,{}\n", at / 2, at % 2)));
    let log = read(&format!("episode,observation:x,action,reward,terminated\n{rows}"));
    let plan = Plan::new(alone(&log, "").unwrap()).unwrap();
    assert_eq!(
        log.summary(&plan, &log.bind(&plan).unwrap()).sentences,
        [
            "The log has 40 steps in 20 episodes, of length 2.",
            "Their endings: 20 terminated.",
            "Every episode terminates at the same step. If that is a time limit, name its column as `data.truncated`.",
            "An episode's `reward` sums to 2.",
            "Training leaves 4 episodes for the estimate.",
        ]
    );
}

#[test]
fn a_time_limit_beside_done_is_a_truncation() {
    let csv = "step,observation:x,action,done,timeouts\n1700000000.5,1,0,0,0\n1700000001.5,1,0,1,1\n0,1,0,1,0\n";
    let log = read_with(csv, &["data.terminated=done"]).unwrap();
    assert_eq!(endings(&log), [(2, Ending::Truncated), (1, Ending::Terminated)]);
}

#[test]
fn a_column_headed_reward_keeps_its_values_when_another_is_paid() {
    let csv = "observation:x,action,profit,reward\n1,0,100,1\n2,0,200,0\n";
    let log = read_with(csv, &["data.reward=profit"]).unwrap();
    let binding = log.bind(&Plan::new(alone(&log, "").unwrap()).unwrap()).unwrap();
    assert_eq!(binding.signals, [Some(2), Some(3)]);
}

#[test]
fn terms_are_not_paid_in_silence_on_a_termination_that_leads_nowhere() {
    let log = read(CLEAN);
    let moved = Plan::new(alone(&log, "reward.moved.expr = 'x - prev(x)'").unwrap()).unwrap();
    let said = log.summary(&moved, &log.bind(&moved).unwrap()).sentences.concat();
    assert!(said.contains("no change in a step that terminates"), "{said}");

    let names = "observation:a,observation:b,observation:c,action:torque,reward,terminated";
    let log = read(&format!("{names}\n1,2,3,0.5,-1,0\n1,2,3,90,-1,1\n"));
    let calm = "env = 'pendulum'\ndata = 'log.csv'\nreward.calm.expr = '-theta_dot^2'";
    let calm = Plan::new(accepted(calm, &[])).unwrap();
    assert_says(&log.bind_for_training(&calm).unwrap_err(), &["that a termination led to"]);
    let said = log.summary(&calm, &log.bind(&calm).unwrap()).sentences.concat();
    assert!(said.contains("In 50% of the steps, `torque` is outside -2 to 2"), "{said}");
}

#[test]
fn stitched_episodes_visit_steps_as_the_policy_would_however_rare_they_are_in_the_log() {
    // From 0 the policy goes to 1, and stays. Nearly all of the log is at 2, or takes the other action.
    let mut all = Transitions { widths: [1, 1], fitted: 20_000, ..Transitions::default() };
    for row in 0..=all.fitted {
        let (place, action) = ([0.0, 1.0].get(row % 100).unwrap_or(&2.0), (row / 100 % 2) as f32);
        all.taken.extend([*place, action]);
        all.chosen.extend([*place, 1.0]);
        all.next.extend([1.0, 1.0]);
        all.rewards.push(*place);
        all.terminated.push(false);
    }
    let counts = |all: &mut Transitions| {
        all.stitch(0.9, true);
        [100, 101].map(|kind| all.visits.iter().filter(|row| *row % 200 == kind).count())
    };
    let [at_start, staying] = counts(&mut all);
    assert!((1_850..2_150).contains(&at_start) && at_start + staying == 20_000, "{at_start}");
    assert!((all.stitched_return - 9.0).abs() < 0.05, "{}", all.stitched_return);
    // Steps that are the same all take part, so that none of a random outcome's samples is lost.
    assert_eq!(std::collections::BTreeSet::from_iter(&all.visits).len(), 200);

    all.terminated.fill(true);
    assert_eq!((counts(&mut all), all.stitched_return), ([20_000, 0], 0.0));
}
