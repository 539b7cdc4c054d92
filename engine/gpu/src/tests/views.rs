//! What views refuse.

use rollick_core::message::View;
use rollick_core::{Experiment, Plan};

use super::support::rig::{Rig, open_gpu};
use crate::runtime::Refusal;
use crate::views::Viewer;

#[test]
fn a_view_of_a_run_past_the_last_is_refused() {
    let experiment = Experiment::parse("one run", "env = 'cartpole'\nseeds = 1", &[]).unwrap();
    let (gpu, mut viewer) = (open_gpu(), Viewer::default());
    let Rig { batch, .. } = Rig::new(&gpu, Plan::new(experiment).unwrap());
    for run in [1, u32::MAX] {
        let viewed = viewer.view(&gpu, (&batch, &batch.state), run, View::Visits);
        let Err(Refusal::Wrong(error)) = pollster::block_on(viewed) else {
            panic!("{run} was shown")
        };
        assert!(error.to_string().contains("the run from 1 to 1"), "{error}");
    }
}
