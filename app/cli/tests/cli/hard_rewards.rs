//! Run files with novelty and hindsight, looked at under other rewards.

use crate::{Folder, assert_says, number, stderr};

const CURIOUS: &[u8] = b"env = { id = 'point-maze', count = 8, max_steps = 10 }\nsteps = 128
    learner = { kind = 'sac', hidden = [4], minibatches = 1, minibatch_size = 8, replay_size = 240 }
    reward.goal.expr = 'reached and t > 20'\nreward.new.novelty = 'x > 99'";

#[test]
fn a_run_file_keeps_its_counts_only_for_the_same_novelty_terms_and_takes_any_other_term() {
    let folder = Folder::new();
    folder.write("a.toml", CURIOUS);
    let trained = folder.rollick("train a.toml --out a.rollick").assert().success();
    assert!(!stderr(&trained).contains("taught nothing"), "copies may have been paid");

    let paid = |set: &str| {
        let runs = folder
            .run_list(&format!("eval a.rollick --set env.params.goal_radius=0.05 --set {set}"));
        number(&runs[0]["terms"]["new"])
    };
    // All 128 steps were in one cell, and an episode has 10.
    assert!((paid("reward.time.expr=delta(x)") - 10.0 / 129f64.sqrt()).abs() < 0.02);
    assert!((paid("reward.more.novelty=t") - 10.0).abs() < 0.2);
}

#[test]
fn a_run_file_with_values_by_term_says_why_it_cannot_take_another_term() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        b"env = { id = 'cartpole', count = 8 }\nsteps = 1
        learner = { hidden = [4], minibatches = 1, values_by_term = true }",
    );
    folder.run_list("train a.toml --out a.rollick");
    let refused = folder.rollick("eval a.rollick --set reward.more.expr=x").assert().code(2);
    assert_says(stderr(&refused), &["cannot change the number of terms"]);
}
