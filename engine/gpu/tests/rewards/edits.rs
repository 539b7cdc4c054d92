//! Live edits: what each costs, when it applies, and that the experiment repeats them.

use rollick_core::Experiment;
use rollick_core::message::{Command, Event, Goal};
use rollick_core::metrics::{HintKind, Outcome, Progress};
use rollick_core::run_file::{RunFile, SweepFile};
use rollick_engine::host::Options;

use crate::support::{parse, talk};

/// 32,768 steps an update.
fn cartpole(updates: u32, rest: &str) -> Experiment {
    parse(&format!("env = 'cartpole'\nsteps = {}\n{rest}", updates * 32_768))
}

/// The events of training to the end. Each change is sent once that many updates are reported.
fn train(experiment: &Experiment, changes: &[(u32, &Experiment)]) -> Vec<Event> {
    // Pacing keeps a fast GPU from finishing before the changes are sent.
    let pace = (!changes.is_empty()).then_some(5.0 * 32_768.0);
    let first = vec![
        Command::Load(experiment.clone().into()),
        Command::Train(Goal { pace, ..Goal::default() }),
    ];
    let mut events = Vec::new();
    talk(Options::default(), first, |event| {
        events.push(event.clone());
        match event {
            Event::Finished(_) => None,
            Event::Progress(progress) => {
                let due = changes.iter().filter(|(updates, _)| *updates == progress.updates);
                Some(due.map(|(_, wanted)| Command::Edit((*wanted).clone().into())).collect())
            }
            _ => Some(Vec::new()),
        }
    });
    events
}

fn outcome(events: &[Event]) -> &Outcome {
    let Some(Event::Finished(outcomes)) = events.last() else { panic!("training did not finish") };
    &outcomes[0]
}

fn updates(events: &[Event]) -> Vec<&Progress> {
    events
        .iter()
        .filter_map(
            |event| if let Event::Progress(progress) = event { Some(progress) } else { None },
        )
        .collect()
}

fn compiles(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event, Event::Compiling { done: 0, .. })).count()
}

#[test]
fn a_run_with_three_live_edits_repeats_from_its_file_to_the_bit() {
    let start = cartpole(24, "");
    let weighted =
        start.with("reward.alive.weight", 2).unwrap().with("learner.learning_rate", 0.002).unwrap();
    let heavier = weighted.with("env.params.gravity", 15).unwrap();
    let centred = heavier.with("reward.centred.expr", "-abs(x)").unwrap();
    let live = train(&start, &[(1, &weighted), (7, &heavier), (13, &centred)]);

    let recorded = live.iter().rev().find_map(|event| match event {
        Event::Edited { experiment, .. } => Some(experiment),
        _ => None,
    });
    let recorded = parse(&recorded.unwrap().to_toml());
    assert_eq!(recorded.edit.len(), 3);
    assert_eq!(recorded.folded().unwrap(), centred);
    assert_eq!(compiles(&live), 2, "only the new expression needs a compile");

    let hash = |events: &[Event]| outcome(events).weights_sha256.clone();
    assert_eq!(hash(&train(&recorded, &[])), hash(&live));
    for left_out in 0..3 {
        let mut fewer = recorded.clone();
        fewer.edit.remove(left_out);
        assert_ne!(hash(&train(&fewer, &[])), hash(&live), "edit {left_out} changed nothing");
    }
}

#[test]
fn an_edit_applies_from_its_update_and_a_new_expression_keeps_the_policy() {
    let edit = "edit = [{ update = 8, set = { 'reward.centred.expr' = '-abs(x)' } }]";
    let events = train(&cartpole(9, edit), &[]);
    let terms: Vec<_> = updates(&events).iter().map(|update| update.prices.len()).collect();
    assert_eq!(terms, [1, 1, 1, 1, 1, 1, 1, 1, 2]);
    let ended = |update: usize| updates(&events)[update].runs[0].as_ref().unwrap().episode_count;
    assert!(ended(7) > 0);
    assert_eq!(ended(8), 0, "only the shortest of the new episodes can have ended");
    assert!(outcome(&events).evaluation.as_ref().unwrap().0.mean.score > 300.0);
}

#[test]
fn a_run_whose_term_is_renamed_is_the_run_that_had_that_name_all_along() {
    let named = |name: &str| {
        parse(&format!(
            "env = {{ id = 'cartpole', count = 64 }}\nsteps = 8192\nlearner.hidden = [8]
             evaluation = {{ every = 1, episodes = 100 }}\nreward.{name}.expr = '1'
             edit = [{{ update = 1, set.reward.{name}.weight = 2 }}, {{ update = 99, set.reward.{name}.weight = 3 }}]"
        ))
    };
    let file = |name: &str, renamed: Option<Experiment>| {
        let first = vec![Command::Load(named(name).into()), Command::Train(Goal::default())];
        let (mut file, mut compiles, mut renamed) = (None, 0, renamed);
        talk(Options::default(), first, |event| match event {
            Event::Compiling { done: 0, .. } => {
                compiles += 1;
                Some(Vec::new())
            }
            Event::Edited { .. } => {
                Some(Vec::from_iter(renamed.take().map(|wanted| Command::Edit(wanted.into()))))
            }
            Event::Finished(_) => Some(vec![Command::Save { id: 1 }]),
            Event::Saved(saved) => {
                file = SweepFile::read(&saved.file).unwrap().into_plain().ok();
                None
            }
            _ => Some(Vec::new()),
        });
        assert_eq!(compiles, 1, "a name needs no compile");
        let RunFile { experiment, manifest, metrics, .. } = file.unwrap();
        let rows = Vec::from_iter(metrics.into_iter().map(|entry| (entry.prices, entry.rows)));
        (experiment, rows, manifest.runs[0].weights_sha256.clone())
    };
    assert_eq!(
        file("alive", Some(named("up").after_edits(1).unwrap().experiment)),
        file("up", None)
    );
}

#[test]
fn only_a_wider_observation_restarts() {
    let start = cartpole(12, "");
    let observed = start.with("reward.alive.expr", "1 + 0 * count(x > 0)").unwrap();
    let observed = observed.with("reward.alive.observe", true).unwrap();
    let mut loads = Vec::new();
    let first = vec![Command::Load(start.into()), Command::SingleUpdate];
    talk(Options { only_views: true, ..Options::default() }, first, |event| match event {
        Event::Paused => Some(vec![Command::Edit(observed.clone().into())]),
        Event::Edited { .. } => panic!("the policy cannot be kept"),
        Event::Loaded { experiment, .. } => {
            loads.push(*experiment);
            (loads.len() < 2).then(Vec::new)
        }
        _ => Some(Vec::new()),
    });
    assert_eq!(loads[1], observed);
}

#[test]
fn a_weight_of_100_reaches_the_learner_and_an_unpaid_term_is_still_measured() {
    let first_update = |weight: u32| {
        let settings = "learner = { reward_scale = 1, gae_lambda = 1, learning_rate = 0, value_head_gain = 0, normalize_returns = false }";
        let events = train(
            &cartpole(
                1,
                &format!("{settings}\nreward.alive = {{ expr = '1', weight = {weight} }}"),
            ),
            &[],
        );
        updates(&events)[0].runs[0].clone().unwrap()
    };
    let (unpaid, plain, heavy) = (first_update(0), first_update(1), first_update(100));
    // With a critic that says 0, the value loss is the mean squared return.
    assert!((heavy.value_loss.unwrap() / plain.value_loss.unwrap() / 1e4 - 1.0).abs() < 1e-3);
    assert_eq!(unpaid.value_loss, Some(0.0));
    let episodes = unpaid.episodes.unwrap();
    assert_eq!((episodes.terms[0], unpaid.term_sizes[0]), (episodes.length, 1.0));
}

#[test]
fn training_gives_hints_that_the_text_alone_cannot() {
    let terms = "[reward]\nfar.expr = 'abs(x) > 2.39 and t < 5'\njolt = { expr = '-abs(delta(x_dot))', weight = 1e4 }\nalive.expr = '1'";
    let events = train(&cartpole(5, terms), &[]);
    let last = events.iter().rev().find_map(|event| match event {
        Event::Hints(hints) => Some(hints),
        _ => None,
    });
    let hints = Vec::from_iter(last.unwrap().iter().map(|hint| (hint.kind, hint.term.as_deref())));
    assert_eq!(
        hints,
        [
            (HintKind::MostlyNegative, None),
            (HintKind::AlwaysZero, Some("far")),
            (HintKind::Dominant, Some("jolt")),
        ]
    );
}

#[test]
fn a_run_edited_in_a_paced_wait_and_rewound_is_still_repeated_by_its_record() {
    let start = cartpole(1, "evaluation.every = 100");
    let edited = start.with("reward.alive.weight", 3).unwrap();
    // So slow that the second update never comes due.
    let paced = Command::Train(Goal { pace: Some(1.0), endless: true, until: None });
    let (mut record, mut kept) = (None, Vec::new());
    let options = Options { checkpoints: true, ..Options::default() };
    talk(options, vec![Command::Load(start.into()), paced], |event| {
        match event {
            Event::Progress(_) => return Some(vec![Command::Edit(edited.clone().into())]),
            Event::Edited { experiment, .. } => {
                record = Some(experiment);
                return Some(vec![Command::Pause]);
            }
            Event::Checkpoints(updates) => kept = updates,
            Event::Paused => return Some(vec![Command::Rewind { updates: kept[kept.len() - 1] }]),
            Event::Rewound { experiment, current, .. } => {
                assert_eq!(experiment.folded().unwrap().reward, current.reward);
                return None;
            }
            _ => {}
        }
        Some(Vec::new())
    });
    let record = record.unwrap();
    assert_eq!((record.edit[0].update, record.updates()), (1, 2), "a repeat reaches the edit");
}
