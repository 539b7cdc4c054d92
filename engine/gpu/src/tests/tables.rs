//! Which rows of a table each kind of lane reads, and the inventory's dynamics.

use rollick_core::environment::Source;
use rollick_core::experiment::Rule;
use rollick_core::experiment::tables::TableData;
use rollick_core::message::{Command, Event, Goal, Start, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::spreadsheet::Spreadsheet;
use rollick_core::{Environment, Experiment, Plan};

use super::support::host::load;
use super::support::slopes::not_held;
use super::support::tasks::preset;
use super::support::variance;
use crate::catalogue;
use crate::learners::shape_of;
use crate::runtime::{PAIRED_BINDINGS, Tuning};

const SMALL: [&str; 5] = [
    "learner.hidden=[4]",
    "env.count=64",
    "learner.horizon=8",
    "learner.minibatches=1",
    "steps=1024",
];

/// Each step reads the next row of the second table, and draws what it reads as a circle's radius.
fn reader() -> Experiment {
    let toml = "interface = 1\nversion = 1\nname = 'Reader'\nsummary = ''\nstep_seconds = 1
        view = { low = [0, 0], high = [1, 1] }
        state = { row.doc = '', read.doc = '' }\nobservation.read.doc = ''
        choices = { a.doc = '', b.doc = '' }
        tables.unfilled = { doc = '', columns.nothing.doc = '' }
        tables.pairs = { doc = '', columns = { first.doc = '', second.doc = '' } }
        defaults = { env.max_steps = 6, reward.read.expr = 'read', score.expr = 'read' }";
    let wgsl = "fn reset(p: Params, rng: ptr<function, Rng>) -> State { return State(); }
        fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
            let counts = 1000u * (table_rows(TABLE_PAIRS) + table_rows(TABLE_UNFILLED));
            let read = table_value(COLUMN_SECOND, u32(s.row)) + table_value(COLUMN_NOTHING, 7u);
            return Outcome(State(s.row + 1.0, read + f32(counts)), false);
        }
        fn observe(s: State, p: Params) -> Observation { return Observation(s.read); }
        fn measure(s: State, p: Params) -> Signals { return Signals(); }
        fn draw_world(p: Params) {}
        fn draw_agent(s: State, p: Params, focus: bool) {
            circle(vec2f(), table_value(COLUMN_FIRST, 0u), BODY);
        }";
    let text = Experiment::of_source(&Source::new(toml, wgsl).unwrap()).unwrap().to_toml();
    let sets = SMALL.into_iter().chain(["env.tables.pairs={ file = 'p.csv', hold_out = 0.4 }"]);
    let sets = Vec::from_iter(sets.map(|set| set.parse().unwrap()));
    let mut experiment = Experiment::parse("reader", &text, &sets).unwrap();
    let sheet = Spreadsheet::read("p.csv", b"1;10\n2;20\n3;30\n4;40\n5;50").unwrap();
    experiment.table_data =
        TableData::read(&experiment.unread(), &experiment.environment(), &sheet).unwrap();
    experiment
}

#[test]
fn training_reads_the_first_rows_and_evaluation_those_held_out() {
    let host = load(reader());
    let whole = host.train(Goal::default());
    let training = whole.metrics[1].episodes.as_ref().unwrap();
    let evaluation = &whole.outcomes[0].evaluation.as_ref().unwrap().0.mean;
    assert_eq!((training.score, evaluation.score), (6.0 * 3020.0, 6.0 * 2045.0));

    let replay = View::Replay { checkpoint: None, start: EpisodeId::default() };
    let Viewed::Replay(replay) = host.view(replay) else { panic!() };
    let read = Vec::from_iter(replay.steps.iter().map(|step| (step.score, step.drawing[0].radius)));
    assert_eq!(read, [(2040.0, 4.0), (2050.0, 4.0)].repeat(3));
    let Viewed::Swarm(frames) = host.view(View::Swarm { agents: 1, frames: 1 }) else { panic!() };
    assert_eq!(frames[0][0].drawing[0].radius, 1.0);

    host.obey(Command::Load(reader().into()), |event| matches!(event, Event::Loaded { .. }));
    host.obey(Command::SingleUpdate, |event| matches!(event, Event::Paused));
    host.obey(Command::Open(host.save()), |event| matches!(event, Event::Restored { .. }));
    assert_eq!(host.train(Goal::default()).hash(), whole.hash());

    let unread = Experiment { table_data: TableData::default(), ..reader() };
    let refusal = host.ask(Command::Load(unread.into()), |event| {
        matches!(event, Event::Loaded { .. }).then_some(())
    });
    assert!(refusal.unwrap_err().message.contains("`p.csv`, which has not been read"));
}

#[test]
fn no_demonstration_shows_the_rows_that_are_held_out() {
    let (host, start) = (load(reader()), EpisodeId::demonstrated(3));
    let replay = View::Replay { checkpoint: None, start };
    let rule = Rule { action: vec!["a".into()], ..Rule::default() };
    let drive = View::Drive { restart: Some(Start::Episode(start)), actions: vec![vec![0.0]; 6] };
    for view in [View::Baseline(rule, replay.clone().into()), replay, drive] {
        let steps = match host.view(view) {
            Viewed::Replay(replay) => replay.steps,
            Viewed::Drive { user, .. } => user,
            other => panic!("{other:?}"),
        };
        let read = Vec::from_iter(steps.iter().map(|step| step.score));
        assert_eq!(read, [3010.0, 3020.0, 3030.0].repeat(2));
    }
}

#[test]
fn an_order_is_on_sale_four_periods_later_and_demand_is_poisson() {
    let orders = Vec::from_iter((0..1024).map(|t| vec![(t * 7 % 10) as f32]));
    let restart = Some(Start::Episode(EpisodeId::default()));
    let host = load(preset("inventory", &SMALL));
    let Viewed::Drive { user, .. } = host.view(View::Drive { restart, actions: orders.clone() })
    else {
        panic!()
    };
    let mut demands = Vec::new();
    for (t, step) in user.iter().enumerate().skip(3) {
        let [stock, _, _, _, sold, lost, unsold, _] = step.next_state[..] else { panic!() };
        assert_eq!((sold + unsold, lost.min(unsold)), (step.observation[0], 0.0));
        assert_eq!(stock, (unsold + orders[t - 3][0]).min(60.0));
        assert_eq!(step.reward, -unsold - 4.0 * lost);
        demands.push(f64::from(sold + lost));
    }
    let (mean, variance) = (demands.iter().sum::<f64>() / demands.len() as f64, variance(&demands));
    assert!((mean - 5.0).abs() < 0.25 && (variance - 5.0).abs() < 0.8, "{mean} {variance}");
}

#[test]
fn a_table_takes_one_binding_that_every_kernel_can_spare() {
    let with_table = |plan: &Plan| {
        let (id, Source { toml, wgsl }) = (&plan.environment.id, &plan.environment.source);
        let toml = format!("{toml}\n[tables.t]\ndoc = ''\ncolumns.c.doc = ''");
        let wgsl = format!("{wgsl}\nfn rows() -> u32 {{ return table_rows(TABLE_T); }}");
        let environment = Environment::new(id, &toml, &wgsl).unwrap();
        Plan::with_environment(plan.experiment.clone(), environment.into()).unwrap()
    };
    let most_bound = |plan: Plan, tuning| {
        let sources = catalogue::sources(vec![(String::new(), shape_of([plan], tuning))]);
        let with_tables =
            sources.values().filter(|source| source.buffers.contains(&("tables".into(), false)));
        with_tables.map(|source| source.buffers.len()).max()
    };
    let mut plans = catalogue::plans().unwrap();
    plans.retain(|(name, _)| name == "large" || name.ends_with("-on-controls"));
    assert_eq!(most_bound(plans[0].1.clone(), Tuning::LEAST_GPU), None);
    for (name, plan) in plans {
        for (tuning, paired) in [
            (Tuning::LEAST_GPU, 0),
            (Tuning::SOFTWARE, 0),
            (Tuning::RESIDENT, PAIRED_BINDINGS),
            (not_held(Tuning::RESIDENT_512), PAIRED_BINDINGS),
        ] {
            let most = most_bound(with_table(&plan), tuning).unwrap();
            assert!(most as u32 <= 8 + paired, "{name}: {most}");
        }
    }
}
