//! A value for each term of the reward.

use super::support::assert_close;
use super::support::rig::{Rig, open_gpu};
use super::support::slopes::not_held;
use super::support::tasks::{Actions, add_constraint, add_term, probe};

/// Each has its expression and its weight. With the cost, they fill more than one block of the critic's outputs.
const TERMS: [(&str, f64); 5] =
    [("1", 1.0), ("origin", -2.0), ("1 - origin", 0.5), ("1", 0.0), ("2 * origin - 1", 1.0)];

#[test]
fn each_term_comes_to_have_its_own_value_and_they_sum_to_the_whole() {
    let plan = probe(Actions::Controls(1), |experiment| {
        for (index, (expr, weight)) in TERMS.into_iter().enumerate() {
            add_term(experiment, &index.to_string(), expr);
            experiment.reward[index].weight = weight;
        }
        experiment.env.hide = ["clock", "wander", "drawn", "wave"].map(String::from).into();
        add_constraint(experiment, "cost", "1");
        (experiment.env.count, experiment.env.max_steps) = (128, 3);
        let learner = &mut experiment.learner;
        (learner.values_by_term, learner.hidden, learner.horizon) = (true, vec![8], 4);
        (learner.gamma, learner.gae_lambda, learner.reward_scale) = (0.5, 0.8, 0.5);
        (learner.learning_rate, learner.minibatches, learner.anneal_steps) = (0.05, 16, 40 * 512);
    });
    let gpu = open_gpu();
    let rig = Rig::tuned(&gpu, plan, not_held(gpu.tuning));
    rig.run(0, |pass| {
        for update in 0..40 {
            pass.update = update;
            rig.shape().learner.update(pass);
        }
    });

    let (layout, words) =
        (rig.shape().array("rollout").record, rig.read(&rig.batch.buffers["rollout"]));
    for (record, sample) in words.chunks(layout.words()).zip(rig.samples()) {
        let returns: f32 = layout.floats(record, "terms").iter().sum();
        assert_close("returns", &[returns], &[(sample.value + sample.advantage).into()]);
    }
    let origins = [0.2, 0.5, 0.8];
    let steps = rig.probe(origins.map(|origin| vec![origin, 1.0, 0.0, 1.0, 1f32.sin()]).into());
    for (step, origin) in steps.iter().zip(origins) {
        assert_close("sum", &[step.term_values.iter().sum::<f32>()], &[step.value.into()]);
        // Each step pays the same, and the discount of a half doubles that.
        let paid = [1.0, -2.0 * origin, 0.5 * (1.0 - origin), 0.0, 2.0 * origin - 1.0];
        let is_near = |(got, paid): (&f32, f32)| (got - 2.0 * paid).abs() < 0.1;
        assert!(step.term_values.iter().zip(paid).all(is_near), "{origin}: {:?}", step.term_values);
    }
}
