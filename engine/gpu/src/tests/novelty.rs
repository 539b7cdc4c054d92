//! Counts of visits, and what novelty terms pay by them.

use rollick_core::experiment::Term;
use rollick_core::limits::NOVELTY_CELLS;

use super::support::assert_close;
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::{Actions, add_term, probe};

const LANES: u32 = 70;
const STEPS: u32 = 6;

#[test]
fn a_step_is_paid_by_the_visits_of_earlier_rollouts_to_its_cell() {
    let plan = probe(Actions::Choices(2), |experiment| {
        (experiment.env.count, experiment.learner.horizon) = (LANES, STEPS);
        (experiment.env.max_steps, experiment.seeds) = (4, 2);
        let novelty =
            |text: &str, weight| Term { novelty: Some(text.into()), weight, ..Term::default() };
        experiment.reward.insert("timely".into(), novelty("clock", 3.0));
        add_term(experiment, "alive", "1");
        experiment.reward.insert("unpaid".into(), novelty("vec(-2 * origin, 0), clock > 2", 0.0));
    });
    let gpu = open_gpu();
    let rig = Rig::new(&gpu, plan);
    let mut counts = [0_u32; 5];
    for update in 0..2 {
        rig.run_only(update, &["Collect", "AddVisits"]);
        let samples = &rig.samples()[..(LANES * STEPS) as usize];
        let cells = Vec::from_iter(samples.iter().map(|sample| sample.observation[1] as usize + 1));
        let want = cells.iter().map(|&cell| 1.0 + 3.0 / f64::from(1 + counts[cell]).sqrt());
        let got = Vec::from_iter(samples.iter().map(|sample| sample.reward));
        assert_close("rewards", &got, &Vec::from_iter(want));
        cells.into_iter().for_each(|cell| counts[cell] += 1);
    }

    let visits: Vec<[u32; 2]> = rig.read(&rig.batch.buffers["visits"]);
    let tables = visits.chunks(NOVELTY_CELLS as usize);
    let sums =
        Vec::from_iter(tables.map(|table| table.iter().map(|[count, _]| count).sum::<u32>()));
    assert_eq!(sums, [2 * LANES * STEPS; 4]);
    // The clock has four values, and the other term two halves of `origin`, each early and late.
    assert_eq!(rig.record().visited_cells, 8.0);

    let states = (0..5).map(|clock| vec![0.0, clock as f32, 0.0, 0.0, 0.0]);
    let probed = Vec::from_iter(rig.probe(states.collect()).iter().map(|step| step.visits));
    assert_eq!(probed, counts.map(Some));
    assert_eq!(rig.read::<[u32; 2]>(&rig.batch.buffers["visits"]), visits, "a view is no visit");
}
