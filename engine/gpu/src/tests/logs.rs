//! A log's terms, its share of a minibatch, and the estimate that it gives.

use std::sync::MutexGuard;

use rollick_core::dataset::{Dataset, Estimate, Role};
use rollick_core::experiment::LearnerKind::{Iql, Sac};
use rollick_core::experiment::Outside;
use rollick_core::message::{Command, Estimating, Event, Fit, Goal, LoggedEpisode, View, Viewed};
use rollick_core::metrics::{REPLAY_STORED, Stop};
use rollick_core::{Experiment, Plan};

use super::repeats::{resume, saves};
use super::support::host::{Host, load, train};
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::{Actions, probe, small};
use super::support::{assert_close, log};
use crate::experience::update;

/// Loads an experiment on this log alone.
fn load_alone(log: &Dataset, settings: &str) -> MutexGuard<'static, Host> {
    let text = format!("data.file = 'log.csv'\nenv.count = 8\nlearner.hidden = [16]\n{settings}");
    let columns = |_: Outside| Ok(log.environment("log.csv"));
    load(
        Experiment::parse_among("test", &text, &[], Some(&columns)).unwrap().with_log(log).unwrap(),
    )
}

fn episode(host: &Host, episode: u32) -> LoggedEpisode {
    match host.view(View::Logged { episode }) {
        Viewed::Logged(episode) => episode,
        other => panic!("{other:?}"),
    }
}

fn rewards(episode: &LoggedEpisode) -> Vec<f64> {
    episode.steps.iter().map(|step| step.reward.into()).collect()
}

/// Its episodes take three pieces each, so what terms remember must carry over.
#[test]
fn a_recorded_logs_terms_are_those_that_its_steps_were_paid() {
    let set = [
        "env={ max_steps = 300, action_delay = 2 }",
        "end.terminate=",
        "data={ episodes = 3, player = 'swing', noise = 0.3 }",
        "reward.counted.expr=0.01 * count(tip_y > 0) + truncated",
        "reward.shaped.potential=cos(theta)",
    ];
    let experiment = small(Iql, &set);
    let (recipe, rule) = (experiment.data.recipe(), experiment.log_player().unwrap().unwrap());
    let host = load(experiment);
    let Viewed::Record(played) =
        host.view(View::Baseline(rule, View::Record { recipe, first: 0 }.into()))
    else {
        panic!()
    };
    let paid = Vec::from_iter(played.column(played.places(Role::Reward).start));
    assert_eq!(paid.len(), 900);
    assert_close("rewards", &paid[600..], &rewards(&episode(&host, 2)));
}

/// `target` is a word of WGSL, and `t` is one of expressions.
const PLANT: &str = "episode,observation:Target,observation:t,action,Power (kW),reward,terminated
    a,1,5,0,10,0.5,0
    a,2,6,1,20,0.25,0
    a,4,7,0,30,1,1
    b,8,5,1,40,2,0
    b,-1,6,1,50,3,0";

#[test]
fn terms_read_a_logs_columns_and_an_edit_pays_it_anew() {
    let log = log::read(PLANT).hold();
    let host = load_alone(
        &log,
        "steps = 64\nreward.own.expr = 'reward + target - 0.1 * power_kw * choice_1 + t_2 * terminated'",
    );
    assert_close("rewards", &rewards(&episode(&host, 0)), &[2.5, 2.25, 12.0]);
    let trained = host.train(Goal::default());
    assert!(trained.outcomes[0].evaluation.is_none() && trained.metrics.len() == 2);
    assert!(matches!(host.view(View::Visits), Viewed::Refused(_)));

    let file = rollick_core::run_file::RunFile::read(&host.save()).unwrap();
    let edited =
        file.experiment.with("steps", 128).unwrap().with("reward.own.expr", "log(target)").unwrap();
    host.obey(Command::Edit(edited.into()), |event| matches!(event, Event::Edited { .. }));
    let Some(Stop::BadStep { cause, t, state, .. }) =
        host.train(Goal::default()).outcomes.remove(0).stop
    else {
        panic!("the run went on")
    };
    assert_eq!((t, state["target"]), (1, -1.0));
    assert!(cause.ends_with("not positive in the log's episode 2"), "{cause}");
}

#[test]
fn sac_draws_its_share_of_each_minibatch_from_the_log() {
    let (gpu, names) =
        (open_gpu(), "observation:a,observation:b,observation:c,observation:d,observation:e");
    let log = log::read(&format!("{names},action:push,reward\n{}", "7,7,7,7,7,0.5,1\n".repeat(3)));
    let plan = probe(Actions::Controls(1), |experiment| {
        (experiment.env.count, experiment.data.file) = (4, "log.csv".into());
        let learner = &mut experiment.learner;
        (learner.kind, learner.minibatch_size, learner.log_share) = (Sac, 16, 0.25);
    });
    let rig = Rig::new(&gpu, plan).with_log(log);
    rig.run(0, |pass| {
        *pass = update::pass(&rig.batch.shape, 0, 0, false);
        pass.dispatches.retain(|one| {
            !["QValues", "Sac", "SumGradients", "Adam"].contains(&&*one.kernel.name())
        });
    });
    let (words, layout) =
        (rig.read(&rig.batch.buffers["minibatch"]), rig.shape().array("minibatch").record);
    let is_logged =
        words.chunks(layout.words()).map(|sample| layout.floats(sample, "taken")[0] == 7.0);
    assert_eq!(Vec::from_iter(is_logged), Vec::from_iter((0..16).map(|place| place < 4)));
}

#[test]
fn an_offline_run_goes_on_online_and_resumes_to_the_same_weights() {
    let experiment = small(Iql, &["edit=[{ update = 8, set.learner.log_share = 0.5 }]"]);
    let whole = train(experiment.clone());
    let stored =
        Vec::from_iter(whole.metrics.iter().map(|one| one.measures.get(REPLAY_STORED).copied()));
    assert_eq!(stored[7..10], [None, Some(16.0), Some(32.0)]);
    let host = load(experiment);
    for (updates, file) in saves(&host, &[4, 12]) {
        assert_eq!(resume(&host, file).hash(), whole.hash(), "from update {updates}");
    }
}

fn estimate(host: &Host, log: &Dataset) -> Estimate {
    let mut restart = Some(Fit { log: Some(log.sha256.clone()), steps: Some(256) });
    loop {
        match host.view(View::Estimate { restart: restart.take() }) {
            Viewed::Estimate(Estimating::Done(estimate)) => return estimate,
            Viewed::Estimate(Estimating::Fitting { .. }) => {}
            other => panic!("{other:?}"),
        }
    }
}

/// Each step pays its choice's number. `choose` is given the episode and the step.
fn corridor(choose: impl Fn(u32, u32) -> u32) -> std::sync::Arc<Dataset> {
    let row = |at: u32| {
        let (episode, step, choice) = (at / 3, at % 3, choose(at / 3, at % 3));
        format!("{episode},{step},{choice},{choice},{}\n", step == 2)
    };
    log::read(&format!(
        "episode,observation:x,action,reward,terminated\n{}",
        String::from_iter((0..192).map(row))
    ))
    .hold()
}

#[test]
fn the_estimate_is_of_the_policy_and_not_of_the_log_and_is_doubted_where_the_log_never_tried_it() {
    let (random, idle) = (corridor(|episode, step| episode >> step & 1), corridor(|_, _| 0));
    let host =
        load_alone(&random, "steps = 256\nlearner.gamma = 0.5\nlearner.learning_rate = 0.02");
    host.train(Goal::default());
    assert!(episode(&host, 0).steps.iter().all(|step| step.policy_action == [1.0]));

    let found = estimate(&host, &random);
    assert!(
        (found.value - 1.75).abs() < 0.05 && found.low < found.value && found.value < found.high,
        "{found:?}"
    );
    assert!(found.is_supported() && found.episodes == 13 && found.stray_share == 0.0, "{found:?}");
    assert!((0.5..1.25).contains(&found.logged_return), "{found:?}");

    let doubted = estimate(&host, &idle);
    assert!(doubted.doubts[0].contains("At 100% of the log's states"), "{doubted:?}");
    assert_eq!((doubted.episodes, doubted.action_gap), (64, 1.0));
}

#[test]
fn a_log_that_is_not_held_or_whose_terms_it_cannot_pay_is_refused() {
    let names = "observation:cos_theta,observation:sin_theta,observation:theta_dot";
    let log = log::read(&format!("{names},action:torque,reward\n{}", "1,0,0,0.5,-1\n".repeat(3)));
    let text = "env = 'pendulum'\ndata = 'log.csv'\nlearner.hidden = [16]";
    let experiment = Experiment::parse("test", text, &[]).unwrap().with_log(&log).unwrap();
    let host = load(small(Iql, &[]));
    let refusal = |command| host.ask(command, |_| None::<()>).unwrap_err().to_string();
    assert!(
        refusal(Command::Load(experiment.clone().into())).contains("`log.csv` has not been read")
    );

    let _held = log.hold();
    host.obey(Command::Load(experiment.clone().into()), |event| {
        matches!(event, Event::Loaded { .. })
    });
    let edited = Plan::new(experiment.with("reward.calm.weight", 5).unwrap()).unwrap().experiment;
    assert!(refusal(Command::Edit(edited.into())).contains("terms need `theta`"));
}
