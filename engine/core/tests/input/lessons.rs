//! Lessons, as lecturers write them and as their goals are judged.

use rollick_core::experiment::lesson::Results;
use rollick_core::metrics::{Episode, Evaluation, Totals};
use rollick_core::returns::Returns;
use rollick_core::{Experiment, gallery, link};

use crate::{accepted, assert_says, cartpole, read, refused, underlined};

fn step(keys: &str) -> String {
    cartpole(&format!("[[lesson.step]]\ntext = 'Look.'\n{keys}"))
}

#[test]
fn a_built_in_lesson_has_a_short_link_and_a_changed_one_travels_whole() {
    let ids: Vec<_> = gallery::lessons().iter().map(|(id, _)| *id).collect();
    assert_eq!(
        ids,
        [
            "rewards",
            "shaping",
            "potentials",
            "hacking",
            "endings",
            "seeds",
            "constraints",
            "groups",
            "preferences",
            "cooperation",
            "logs",
            "novelty",
            "hindsight",
            "tails",
            "values"
        ]
    );
    for (id, lesson) in gallery::lessons() {
        assert_eq!(link::fragment(lesson), format!("lesson={id}"));
        assert_eq!(
            &link::read(&format!("See <https://example.org/#lesson={id}>. Or not"), &[]).unwrap(),
            lesson
        );
        let changed = accepted(&lesson.to_toml(), &["seed=7"]);
        assert_eq!(changed.lesson, lesson.lesson);
        assert_eq!(link::read(&link::fragment(&changed), &[]).unwrap(), changed);
    }
    assert_says(&link::read("#lesson=hackng", &[]).unwrap_err(), &["no lesson", "`hacking`"]);
}

#[test]
fn a_lesson_on_a_map_of_its_own_is_shown_by_the_example_with_that_map() {
    let film = |id| gallery::film_of(&gallery::named(id, &[]).unwrap());
    assert_eq!(
        ["novelty", "tails", "hindsight"].map(film),
        ["six-rooms", "cliff-cautious", "point-maze"]
    );
}

#[test]
fn steps_build_on_each_other_until_one_starts_over() {
    let experiment = accepted(
        &step(
            "solution = { 'reward.mid.expr' = '-abs(x)' }\ngoal = 'terms.mid > -5'\npanels = 'Stage'
            [[lesson.step]]\ntext = 'On.'\nsolution.learner.gamma = 0.5\ngoal = 'score > 1'
            [[lesson.step]]\ntext = 'Anew.'\nstart = { seed = 3 }\npanels = ['curves']",
        ),
        &[],
    );
    let lesson = experiment.lesson.as_ref().unwrap();
    let outline =
        |settings: &Experiment| (settings.reward.len(), settings.learner.gamma, settings.seed);
    let all: Vec<_> = lesson
        .settings(&experiment)
        .unwrap()
        .iter()
        .map(|one| [&one.begun, &one.solved].map(outline))
        .collect();
    assert_eq!(all, [[(1, 0.99, 0), (2, 0.99, 0)], [(2, 0.99, 0), (2, 0.5, 0)], [(1, 0.99, 3); 2]]);
    assert_eq!([0, 1, 2].map(|step| lesson.shows(step, "stage")), [true, true, false]);
}

#[test]
fn a_goal_is_judged_on_the_mean_of_trained_runs() {
    let runs = [10.0, 30.0].map(|score| {
        let mean = Totals { score, length: 8.0, terms: vec![4.0], ..Totals::default() };
        let [best, typical, worst] =
            [(); 3].map(|()| Episode { id: Default::default(), totals: mean.clone() });
        let returns = Some(Returns::new(vec![-f64::from(score), 0.0], 0.5));
        Evaluation { mean, score_error: 0.0, returns, best, typical, worst }
    });
    let meets = |condition: &str, steps| {
        let experiment = accepted(
            &step(&format!("goal = '{condition}'")),
            &["reward.alive.expr=1", "reward.alive.weight=-2"],
        );
        let results = Results::new(steps, &runs.each_ref(), &experiment.prices(), 1);
        results.is_some_and(|results| {
            results.meet(&experiment.lesson.as_ref().unwrap().step[0].goal, &experiment)
        })
    };
    for holds in [
        "score = 20",
        "score≥20",
        "tail = -20",
        "return <= −8",
        "terms.alive == -8",
        "length < 9",
        "steps >= 1.5k",
        "alerts > 0",
        "reward.alive.weight < 0",
        "learner.horizon = 32",
    ] {
        assert!(meets(holds, 1500), "{holds}");
        assert!(!meets(holds, 0), "{holds}, with no training");
    }
    for fails in ["score > 20", "return >= 0", "steps >= 2k", "alerts = 0", "learner.gamma < 0.9"] {
        assert!(!meets(fails, 1500), "{fails}");
    }
}

#[test]
fn a_mistake_is_pointed_at() {
    for (keys, place, phrase) in [
        ("gaol = 'score > 1'", "gaol", "`goal`"),
        ("goal = ['score > 1', 'scor > 1']", "'scor > 1'", "`score`"),
        ("goal = 'terms.alve > 1'", "'terms.alve > 1'", "`terms.alive`"),
        ("goal = 'score > 1 and steps > 2'", "'score > 1 and steps > 2'", "one to an item"),
        ("goal = 'score != 1'", "'score != 1'", "a number"),
        ("goal = 'score > nan'", "'score > nan'", "a number"),
        ("panels = ['curvs']", "'curvs'", "`curves`"),
        ("choices = ['a', 'b']\nanswer = 3", "3", "2 choices"),
        ("choices = ['a', 'b']\nanswer = 0", "0", "from 1"),
        ("choices = 'a'", "'a'", "two choices"),
        ("choices = ['a', 'b']\nanswer = 'b'", "'b'", "choice's number"),
        ("goal = 'reward > 1'", "'reward > 1'", "`return`"),
        ("solution = { seed = 2 }", "solution", "needs a `goal`"),
        ("solution = { seed = 2 }\ngoal = 'seed > 2'", "'seed > 2'", "does not meet"),
        ("[[lesson.steps]]", "steps", "`[[lesson.step]]`"),
        ("start = true", "true", "`start = {}`"),
        ("start = { env = 'racer' }", "env", "cannot change"),
        ("goal = 'score > 1'\nsolution = { learner.gamma = 2 }", "2", "from 0 to 1"),
        ("start = { reward.a.expr = '1 + thta' }", "thta", "`theta`"),
        ("seeds = 2", "seeds", "at the top of the file"),
        ("[[edit]]\nupdate = 1\nset = {}", "edit", "cannot have edits"),
    ] {
        let error = refused(&step(keys), &[]);
        assert_eq!(underlined(&error), place, "{error}");
        assert_says(&error, &[phrase]);
    }
    assert_says(&refused(&cartpole("[lesson.step]\ntext = 'a'"), &[]), &["`[[lesson.step]]`"]);
    assert_says(&refused(&cartpole("[[lesson.step]]\ntask = 'a'"), &[]), &["needs a `text`"]);
    assert_says(&refused(&step(""), &["lesson.step=[]"]), &["in its file"]);
}

#[test]
fn a_lesson_has_at_most_fifty_steps() {
    let of = |steps| read(&cartpole(&"[[lesson.step]]\ntext = 'a'\n".repeat(steps)), &[]);
    assert!(of(50).is_ok());
    assert_says(&of(51).unwrap_err(), &["1 to 50 steps"]);
}
