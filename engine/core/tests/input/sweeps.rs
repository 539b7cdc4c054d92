//! `[sweep]`, shards, and the search that is made of sweeps.

use rollick_core::run_file::Shard;
use rollick_core::search::{Effort, Knob, Search};
use rollick_core::{Experiment, Plan, Value, link};

use crate::statistics::results;
use crate::{accepted, assert_says, cartpole, refused, underlined};

fn swept(table: &str, sets: &[&str]) -> Experiment {
    accepted(&cartpole(&format!("[sweep]\n{table}")), sets)
}

fn numbers(experiment: &Experiment, key: &str) -> Vec<f64> {
    let number = |value: Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    experiment
        .variants()
        .unwrap()
        .iter()
        .map(|variant| variant.get(key).and_then(number).unwrap())
        .collect()
}

#[test]
fn variants_are_every_combination_with_the_first_key_slowest() {
    let experiment = swept(
        "'reward.alive.weight' = [0, 2]\nlearner.learning_rate = { from = 1e-4, to = 1e-2, count = 3, log = true }",
        &[],
    );
    assert_eq!(numbers(&experiment, "reward.alive.weight"), [0.0, 0.0, 0.0, 2.0, 2.0, 2.0]);
    assert_eq!(numbers(&experiment, "learner.learning_rate"), [1e-4, 1e-3, 1e-2].repeat(2));
    assert_eq!(accepted(&experiment.to_toml(), &[]), experiment);
    assert_eq!(link::read(&link::fragment(&experiment), &[]).unwrap(), experiment);

    assert_eq!(
        numbers(&swept("learner.epochs = { from = 1, to = 3, count = 9 }", &[]), "learner.epochs"),
        [1.0, 2.0, 3.0]
    );
    assert_eq!(
        numbers(&swept("steps = { from = '1M', to = '2M', count = 2 }", &[]), "steps"),
        [1e6, 2e6]
    );
    assert_eq!(numbers(&swept("env.params.force = [5, 15]", &[]), "env.params.force"), [5.0, 15.0]);
}

#[test]
fn samples_go_together_cover_their_ranges_and_are_kept_as_lists() {
    let experiment = swept(
        "learner.gamma = { from = 0, to = 1, samples = 10 }\nlearner.clip = { from = 0.01, to = 1, samples = 10, log = true }",
        &[],
    );
    let tenths = |shares: Vec<f64>| {
        shares.into_iter().map(|share| (10.0 * share) as u32).collect::<Vec<_>>()
    };
    let mut gammas = tenths(numbers(&experiment, "learner.gamma"));
    let mut clips = tenths(
        numbers(&experiment, "learner.clip")
            .into_iter()
            .map(|clip| 1.0 + clip.log10() / 2.0)
            .collect(),
    );
    assert_ne!(gammas, clips);
    gammas.sort();
    clips.sort();
    assert_eq!([gammas, clips], [(); 2].map(|()| Vec::from_iter(0..10)));
    assert_eq!(swept("learner.epochs = { from = 1, to = 2, samples = 9 }", &[]).variant_count(), 2);
    assert_eq!(accepted(&experiment.to_toml(), &["seed=5"]).sweep, experiment.sweep);
}

#[test]
fn an_ablation_leaves_each_paid_term_out_in_turn() {
    let variants = accepted("env = 'racer'\nsweep.without = true", &[]).variants().unwrap();
    let weights: Vec<_> = variants.iter().map(Experiment::weights).collect();
    assert_eq!(weights, [[10.0, 0.0, 0.2], [0.0, 0.0, 0.2], [10.0, 0.0, 0.0]]);
}

#[test]
fn set_adds_an_axis_pins_one_or_removes_them_all() {
    let two = "'learner.gamma' = [0.5, 0.9]\n'learner.clip' = [0.1, 0.2]";
    assert_eq!(swept(two, &["sweep.\"learner.epochs\"=[1, 2, 3]"]).variant_count(), 12);
    assert_eq!(numbers(&swept(two, &["sweep.learner.gamma=[0.1]"]), "learner.gamma"), [0.1; 2]);
    assert_eq!(numbers(&swept(two, &["learner.gamma=0.7"]), "learner.gamma"), [0.7; 2]);
    assert!(swept(two, &["sweep=false"]).sweep.is_empty());
}

#[test]
fn a_wrong_sweep_is_refused_at_its_place() {
    for (table, blamed, phrase) in [
        ("'learner.gama' = [0.5]", "'learner.gama'", "did you mean `gamma`?"),
        ("learner.gamma = [0.5, 7]", "7", "from 0 to 1"),
        ("learner.gamma = 0.5", "0.5", "needs values"),
        ("learner.gamma = [1, 1.0]", "1.0", "twice"),
        ("learner.gamma = { from = 0, to = 1 }", "gamma", "`count` or `samples`"),
        ("learner.gamma = { from = 0, to = 1, count = 2, log = true }", "gamma", "not 0"),
        ("learner.gamma = { from = 0, to = 1, count = 1e9 }", "1e9", "4,096"),
        ("'reward.alive.expr' = ['1', 'thetta']", "thetta", "did you mean `theta`?"),
        ("'learner.gamma' = [1]\nlearner.gamma = [0]", "'learner.gamma'", "twice"),
        ("'env.id' = ['pendulum']", "'env.id'", "compare"),
        ("without = ['alvie']", "'alvie'", "did you mean `alive`?"),
        ("seed = [1, 2]\nsteps = [3]\ntogether = true", "[3]", "go together"),
        (
            "seed = { from = 1, to = 99, count = 99 }\nsteps = { from = 1, to = 99, count = 99 }",
            "sweep",
            "9,801 runs",
        ),
    ] {
        let error = refused(&cartpole(&format!("[sweep]\n{table}")), &[]);
        assert_eq!(underlined(&error), blamed, "{error}");
        assert_says(&error, &[phrase]);
    }
    let error = refused(&cartpole(""), &["sweep.learner.gamma=[7]"]);
    assert_eq!(error.place.as_ref().unwrap().name, "--set");
}

#[test]
fn only_data_for_each_run_differs_within_a_batch() {
    let key = |set: &str| accepted(&cartpole(""), &[set]).batch_key();
    for set in [
        "seed=4",
        "reward.alive.weight=3",
        "reward.alive.enabled=false",
        "learner.gamma=0.5",
        "env.params.force=[1, 2]",
    ] {
        assert_eq!(key(set), key("seed=0"), "{set}");
    }
    for set in [
        "learner.hidden=[8]",
        "reward.alive.expr=2",
        "steps=9",
        "env.max_steps=9",
        "env.action_delay=1",
        "evaluation.every=9",
    ] {
        assert_ne!(key(set), key("seed=0"), "{set}");
    }
}

#[test]
fn shards_cover_every_run_once_whether_counted_from_0_or_1() {
    for (runs, of) in [(1, 1), (7, 3), (10, 10), (4096, 100)] {
        for first in [0, 1] {
            let shards = (first..first + of)
                .map(|number| format!("{number}/{of}").parse::<Shard>().unwrap());
            let mut covered: Vec<_> = shards.flat_map(|shard| shard.runs(runs)).collect();
            covered.sort();
            assert!(covered.into_iter().eq(0..runs));
        }
    }
    assert!(["3/2", "1/0", "1", "-1/2"].iter().all(|text| text.parse::<Shard>().is_err()));
}

#[test]
fn a_search_climbs_to_a_peak_and_tests_it_on_seeds_that_it_never_saw() {
    let start = accepted("env = 'pendulum'\nseed = 7", &[]);
    let knobs = ["calm", "learner.learning_rate"].map(|key| Knob::new(&start, key, None).unwrap());
    let mut search = Search::new(
        &start,
        knobs.into(),
        Effort { population: 12, generations: 6, ..Effort::USUAL },
    )
    .unwrap();
    let score = |variant: &Experiment| {
        let (weight, rate) = (variant.reward["calm"].weight, variant.learner.learning_rate);
        if rate > 0.05 {
            f32::NAN
        } else {
            -((weight / 0.01).ln().abs() + (rate / 0.003).ln().abs()) as f32
        }
    };
    let mut seeds = Vec::new();
    let verdict = loop {
        let sweep = search.sweep().unwrap();
        seeds.extend(sweep.seed..sweep.seed + sweep.seeds);
        let scores: Vec<_> = sweep
            .variants()
            .unwrap()
            .iter()
            .flat_map(|variant| vec![score(variant); sweep.seeds as usize])
            .collect();
        if search.is_at_final() {
            break search.verdict(&results(&scores, 1)).unwrap();
        }
        let stored = serde_json::to_string(&search.state()).unwrap();
        let mut restored = Search::restore(&sweep, serde_json::from_str(&stored).unwrap()).unwrap();
        search.advance(&results(&scores, 1)).unwrap();
        restored.advance(&results(&scores, 1)).unwrap();
        assert_eq!(restored.sweep(), search.sweep(), "one that was kept goes on alike");
    };
    assert!(seeds.into_iter().eq(7..7 + 6 + 5));
    assert!(score(&search.adopted().unwrap()) > -0.3, "{}", search.winner());
    assert_eq!(verdict.variants[0].iqm.value, f64::from(score(&start)));
    assert!(verdict.verdict.starts_with("“winner” is better than “start”"));
}

#[test]
fn a_term_is_compiled_once_for_all_variants() {
    let long = ["x"; 900].join("+");
    let bytes_allocated = |count: usize| {
        let sweep = format!("sweep.'learner.gamma' = {{ from = 0.5, to = 1, count = {count} }}");
        let experiment = accepted(&cartpole(&format!("reward.long.expr = '{long}'\n{sweep}")), &[]);
        let mut variants = Vec::new();
        let memory = allocation_counter::measure(|| variants = experiment.variants().unwrap());
        assert!(variants.iter().all(|variant| variant.reward["long"].source().1 == long));
        memory.bytes_total
    };
    let compile = |text: &str| {
        let experiment = accepted(&cartpole(&format!("reward.long.expr = '{text}'")), &[]);
        allocation_counter::measure(|| drop(Plan::new(experiment))).bytes_total
    };
    let each_further = (bytes_allocated(12) - bytes_allocated(2)) / 10;
    assert!(each_further < compile(&long) - compile("x"), "{each_further}");
}

#[test]
fn a_term_that_has_compiled_still_counts_where_a_variant_observes_it() {
    let term = format!("reward.a.expr = '{}0'", "prev(x)+".repeat(125));
    let error =
        refused(&cartpole(&format!("{term}\nsweep.'reward.a.observe' = [false, true]")), &[]);
    assert_says(&error, &["at most 128 observations"]);
}
