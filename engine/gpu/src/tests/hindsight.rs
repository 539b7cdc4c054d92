//! Episodes that are stored again with goals that they reached, beside a novelty term that the replay buffer pays anew.

use rollick_core::message::{Command, Event, Goal};
use rollick_core::metrics::VISITED_CELLS;
use rollick_core::{Experiment, Plan};

use super::repeats::{again_from, resume, saves};
use super::support::assert_close;
use super::support::host::load;
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::preset;

const LANES: usize = 8;
const COPIES: usize = 2;
const RADIUS: f32 = 0.05;

/// No real episode reaches its goal. The ring holds 16 steps of a lane, so it loses the starts of some episodes of 12.
fn experiment(set: &[&str]) -> Experiment {
    let own = [
        "learner.kind=td3",
        "learner={ hidden = [4], horizon = 4, minibatches = 2, minibatch_size = 16 }",
        "learner={ hindsight = 2, replay_size = 384, gamma = 0.5 }",
        "env={ count = 8, max_steps = 12, params.goal_radius = 0.05 }",
        "steps=384",
        "evaluation={ every = 2, episodes = 100 }",
        "reward.closer.potential=-goal_distance",
        "reward.closer.weight=0",
        "reward.logged={ expr = 'log(goal_distance + (t > 1))', weight = 0 }",
        "reward.new={ novelty = 'position', weight = 0 }",
    ];
    preset("point-maze", &[&own, set].concat())
}

struct Stored {
    key: Vec<u32>,
    t: u32,
    /// Each is the position, the velocity and the goal.
    seen: [Vec<f32>; 2],
    action: Vec<f32>,
    terms: Vec<f32>,
    goes_on: f32,
}

fn stored(rig: &Rig) -> Vec<Stored> {
    let (layout, words) =
        (rig.shape().array("replay").record, rig.read(&rig.batch.buffers["replay"]));
    let read = |record: &[u32]| Stored {
        key: record[layout.range("key")].into(),
        t: layout.whole(record, "t"),
        seen: ["observation", "next_observation"]
            .map(|name| layout.floats(record, name)[..6].into()),
        action: layout.floats(record, "action").into(),
        terms: layout.floats(record, "terms").into(),
        goes_on: layout.floats(record, "goes_on")[0],
    };
    words.chunks(layout.words()).map(read).collect()
}

fn gap(seen: &[f32]) -> f32 {
    (seen[0] - seen[4]).hypot(seen[1] - seen[5])
}

#[test]
fn a_copy_is_a_real_step_with_a_goal_from_later_in_its_episode_and_the_reward_for_that() {
    let gpu = open_gpu();
    let rig = Rig::new(&gpu, Plan::new(experiment(&[])).unwrap());
    let (mut real, mut copies) = (Vec::new(), Vec::new());
    for update in 0..12 {
        rig.run_only(update, &["Collect", "ReplayEpisodes", "SumRewards", "SumTallies"]);
        let rollout = 4 * LANES * (1 + COPIES);
        let latest = stored(&rig).into_iter().skip(update as usize % 4 * rollout).take(rollout);
        for (place, one) in latest.enumerate() {
            if place % (LANES * (1 + COPIES)) < LANES { &mut real } else { &mut copies }.push(one);
        }
    }

    let (mut relabelled, mut reached) = (0, 0);
    for copy in &copies {
        let episode = || real.iter().filter(|one| one.key == copy.key);
        let original = episode().find(|one| one.t == copy.t).expect("the step was played");
        assert_eq!(copy.action, original.action);
        // What follows a termination is not kept, so the real step says where the ball went.
        let (before, after) =
            (&copy.seen[0], &[&original.seen[1][..4], &copy.seen[0][4..]].concat());
        let widened = |numbers: &[f32]| Vec::from_iter(numbers.iter().map(|x| f64::from(*x)));
        assert_close("the ball", &before[..4], &widened(&original.seen[0][..4]));
        if copy.goes_on == 1.0 {
            assert_close("the next observation", &copy.seen[1], &widened(after));
        }
        let has_reached = gap(after) < RADIUS;
        let shaping = gap(before) - if has_reached { 0.0 } else { 0.5 * gap(after) };
        let want = [has_reached.into(), shaping.into(), (!has_reached).into()];
        assert_close("terms and ending", &[copy.terms[0], copy.terms[1], copy.goes_on], &want);
        assert!(copy.terms[2].is_finite(), "an undefined step is left out");
        assert_eq!(copy.terms[3], original.terms[3], "novelty is kept as its cell");
        if after[4..] != original.seen[1][4..] {
            assert!(episode().any(|later| later.t >= copy.t && later.seen[1][..2] == after[4..]));
            (relabelled, reached) = (relabelled + 1, reached + usize::from(has_reached));
        }
    }
    assert!(real.iter().all(|one| one.terms[0] == 0.0));
    assert!(
        10 * relabelled > 7 * copies.len() && 10 * reached > relabelled,
        "{relabelled}, {reached}"
    );
    let record = rig.record();
    assert!(record.return_variance == 0.0 && record.hindsight_square > 0.05, "{record:?}");
}

#[test]
fn a_run_with_hindsight_and_novelty_resumes_and_rewinds_and_counts_anew_after_other_cells() {
    let edited = || {
        let edit = "edit=[{ update = 8, set.reward.new.novelty = 'x > 0' }]";
        experiment(&["reward.new.weight=0.1", edit])
    };
    let host = load(edited());
    let whole = host.train(Goal::default());
    let cells = Vec::from_iter(whole.metrics.iter().map(|metrics| metrics.measures[VISITED_CELLS]));
    assert!(cells[7] > cells[0] && cells[8..] == [2.0; 4], "{cells:?}");
    assert_eq!(again_from(&host, 10), whole.hash());

    host.obey(Command::Load(edited().into()), |event| matches!(event, Event::Loaded { .. }));
    for (updates, file) in saves(&host, &[5, 8]) {
        assert_eq!(resume(&host, file).hash(), whole.hash(), "from update {updates}");
    }
}
