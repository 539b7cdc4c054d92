//! Group relative policy optimisation (Shao and others, 2024).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::experiment::{Average, Baseline};
use rollick_core::metrics::{EQUAL_GROUPS, Metrics, PASS_AT_1, PASS_AT_K};

use super::policy_gradient;
use crate::experience::{Learner, Pass, Run, Shape, Spec, play, rollout};
use crate::nn::REDUCE_GROUP;
use crate::runtime::{Array, Kernel, LOAD, Layout, Record, Type};

pub(super) struct Grpo;

impl Learner for Grpo {
    fn spec(&self, plan: &Plan) -> Spec {
        policy_gradient::spec(plan, "learners/grpo/policy")
    }

    fn settings(&self, plan: &Plan, common: Record) -> Record {
        let own = &plan.experiment.learner.own.grpo;
        policy_gradient::settings(plan, [own.clip_low, own.clip_high], common)
            .with("leaves_one_out", own.baseline == Baseline::LeaveOneOut)
            .with("uses_reward_to_go", own.reward_to_go)
            .with("divides_by_std", own.divide_by_std)
            .with("averages_by_episode", own.average_by == Average::Episode)
            .with("drops_equal_groups", own.drop_equal_groups)
            .with("pass_score", own.pass_score)
    }

    fn arrays(&self, shape: &Shape) -> Vec<Array> {
        // An episode has an advantage, some steps that are kept, and the number of its first among all those.
        let episode =
            Layout::new("Compared").field("advantage", Type::F32).field("steps", Type::U32);
        vec![Array::of("compared", shape.lanes(), episode.field("first", Type::U32))]
    }

    fn update(&self, pass: &mut Pass) {
        play::collect(pass);
        compare_within_groups(pass);
        sum_rewards_to_go(pass);
        policy_gradient::score_by_reference(pass);
        for epoch in 0..pass.shape.plan.experiment.learner.epochs {
            deal_samples(pass, epoch);
            rollout::descend(pass, "learners/grpo/loss", epoch);
        }
        policy_gradient::measure_reference_kl(pass);
        policy_gradient::explore_again(pass);
    }

    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics) {
        // With every group dropped, there was no loss.
        if run.kept > 0 {
            policy_gradient::report(shape, run, metrics);
        }
        let [equal, passed, groups_passed, _] = run.measures;
        let lanes = shape.lanes() as f32;
        let groups = lanes / shape.plan.experiment.learner.group_size as f32;
        let shares = [
            (EQUAL_GROUPS, equal / groups),
            (PASS_AT_1, passed / lanes),
            (PASS_AT_K, groups_passed / groups),
        ];
        metrics.measures.extend(shares.map(|(name, share)| (name.into(), share)));
    }
}

fn compare_within_groups(pass: &mut Pass) {
    let cost = 8.0 * LOAD * f64::from(pass.shape.lanes().div_ceil(REDUCE_GROUP));
    pass.dispatch(Kernel::new("learners/grpo/groups").group(REDUCE_GROUP).cost(cost), 1);
}

fn uses_reward_to_go(pass: &Pass) -> bool {
    pass.shape.plans().any(|plan| plan.experiment.learner.own.grpo.reward_to_go)
}

fn sum_rewards_to_go(pass: &mut Pass) {
    if uses_reward_to_go(pass) {
        let kernel = Kernel::new("learners/grpo/reward_to_go").cost(3.0 * LOAD);
        pass.dispatch_steps(kernel, pass.shape.lanes(), pass.shape.horizon());
    }
}

fn deal_samples(pass: &mut Pass, epoch: u32) {
    let group_size = pass.shape.plan.experiment.learner.group_size;
    let loads = 6 + if uses_reward_to_go(pass) { 2 * group_size } else { 0 };
    let kernel =
        Kernel::new("learners/grpo/deal").arg("epoch", epoch).cost(f64::from(loads) * LOAD);
    pass.dispatch_steps(kernel, pass.shape.lanes(), pass.shape.horizon());
}
