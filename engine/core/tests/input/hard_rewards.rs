//! Novelty terms, goals, the worst share of episodes and values by term, as they are written and edited.

use rollick_core::experiment::Effect;
use rollick_core::{Environment, Plan, advice};

use crate::{accepted, assert_says, cartpole, refused, underlined};

#[test]
fn a_novelty_term_takes_numbers_conditions_and_vectors_and_reads_back_the_same() {
    let text = cartpole("reward.alive.expr = '1'\nreward.new.novelty = 'tip * 10, x > 0,theta'");
    let experiment = accepted(&text, &[]);
    assert_eq!(accepted(&experiment.to_toml(), &[]), experiment);
    assert_eq!(advice::hints(&Plan::new(experiment).unwrap()), []);
}

#[test]
fn a_wrong_novelty_term_is_refused_at_its_fault() {
    for (term, culprit, phrase) in [
        ("novelty = 'x, thetta'", "thetta", "did you mean `theta`?"),
        ("novelty = 'x / 0,5'", ",", "decimals take a point"),
        ("novelty = 'x theta'", "theta", "expected an operator"),
        ("novelty = 'x', expr = '1'", "new", "both `expr` and `novelty`"),
    ] {
        let error = refused(&cartpole(&format!("reward.new = {{ {term} }}")), &[]);
        assert_says(&error, &[phrase]);
        assert_eq!(underlined(&error), culprit, "{term}");
    }
    assert_says(&refused("env = 'kuhn'\nreward.new.novelty = 'hand'", &[]), &["in a game"]);
    let logged = cartpole("reward.new.novelty = 'x'\nlearner.kind = 'iql'");
    assert_says(&refused(&logged, &[]), &["beside a log"]);
}

#[test]
fn every_world_for_one_agent_has_cells_to_start_from() {
    for world in Environment::all().iter().filter(|world| world.agents.is_none()) {
        let term = format!("reward.new.novelty={}", world.usual_cells());
        accepted(&format!("env = '{}'", world.id), &[&term]);
    }
    assert_eq!(
        Environment::find("pendulum").unwrap().usual_cells(),
        "theta / 0.3, theta_dot / 0.8"
    );
}

#[test]
fn hindsight_needs_a_goal_that_names_the_state() {
    let error = refused("env = 'pendulum'\nlearner = { kind = 'sac', hindsight = 4 }", &[]);
    assert_says(&error, &["needs a goal, and Pendulum declares none"]);
    let source = &Environment::find("point-maze").unwrap().source;
    for (sound, wrong, key) in [
        (r#"desired = ["goal_x", "goal_y"]"#, r#"desired = ["goal_x", "reached"]"#, "goal.desired"),
        (r#"desired = ["goal_x", "goal_y"]"#, "desired = []", "goal.desired"),
        (r#"achieved = ["x", "y"]"#, r#"achieved = ["x"]"#, "goal.achieved"),
        (r#"achieved = ["x", "y"]"#, r#"achieved = ["x", "goal_y"]"#, "goal.achieved"),
    ] {
        let error =
            Environment::new("", &source.toml.replace(sound, wrong), &source.wgsl).unwrap_err();
        assert_says(&error, &[key]);
    }
}

#[test]
fn a_point_of_the_picture_is_a_goal_within_its_range() {
    let goal_at = |id| Environment::find(id).unwrap().goal_at([9.0, -1.0]);
    assert_eq!(["point-maze", "cartpole"].map(goal_at), [Some([5.7, -1.0]), None]);
}

#[test]
fn a_replay_buffer_that_holds_no_whole_episodes_gets_a_hint_with_the_size_that_would() {
    let hints = |size: &str| {
        let sets = ["learner.kind=sac", "env.count=100", size];
        advice::hints(&Plan::new(accepted("env = 'point-maze'", &sets)).unwrap())
    };
    assert_eq!(hints("learner.replay_size=24000"), []);
    assert!(hints("learner.replay_size=23999")[0].message.contains("24,000"));
}

#[test]
fn the_worst_episodes_cannot_be_judged_step_by_step() {
    let learner = "learner = { kind = 'grpo', reward_to_go = true, worst_share = 0.5 }";
    assert_says(&refused(&cartpole(learner), &[]), &["judges whole episodes"]);
}

#[test]
fn with_values_by_term_only_a_change_of_the_number_of_terms_restarts() {
    let plan =
        |set| Plan::new(accepted(&cartpole("learner.values_by_term = true"), &[set])).unwrap();
    let effect = |set| plan("seed=0").change_to(&plan(set)).0;
    let sets = ["reward.alive.weight=2", "reward.alive.expr=x", "reward.more.expr=x"];
    assert_eq!(sets.map(effect), [Effect::Live, Effect::Compile, Effect::Restart]);
}
