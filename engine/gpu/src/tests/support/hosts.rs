//! The kernels that only a native host runs, which the catalogue for browsers leaves out.

use std::collections::BTreeMap;
use std::rc::Rc;

use rollick_core::environment::Source as Declared;
use rollick_core::{Experiment, Plan};

use crate::experience::external;
use crate::learners::shape_of;
use crate::runtime::{Source, Tuning, link};
use crate::views::stepper;

const EXTERNAL: &str = "interface = 1\nname = 'outside'\nexternal = {}
    state.obs = { count = 5 }\nsignals.reward = {}\ncontrols.action_0.range = [0, 1]
    defaults = { env.max_steps = 9, env.history = 2, reward.reward.expr = 'reward', score.expr = 'reward' }";

/// They are named as in `catalogue::sources`.
pub(crate) fn sources() -> BTreeMap<String, Source> {
    let shape = |experiment| Rc::new(shape_of([Plan::new(experiment).unwrap()], Tuning::LEAST_GPU));
    let world = |id| stepper::stepping(&shape(Experiment::preset(id, &[]).unwrap()), 1, false);
    let mut passes = Vec::from(["inventory", "volley", "connect-four"].map(world));
    passes.push(stepper::showing(&passes[0].shape, 1, false));
    let outside = Experiment::of_source(&Declared::new(EXTERNAL, "").unwrap()).unwrap();
    let pass = passes.push_mut(shape(outside).pass(0));
    external::collect(pass, 0, false);
    external::evaluate(pass, 1);

    let mut sources = BTreeMap::new();
    for (number, pass) in passes.iter().enumerate() {
        for kernel in &pass.kernels {
            let source = link(kernel, &|name| stepper::generated(&pass.shape, name));
            sources.insert(format!("host-{number}/{}", kernel.file.replace('/', ".")), source);
        }
    }
    sources
}
