//! Rust's records and word counts, against the layout that naga gives the WGSL structs.

use std::mem::offset_of;

use rollick_core::experiment::LearnerKind;
use rollick_core::{Environment, Plan};

use super::support::sample::Sample;
use super::support::tasks::{Actions, add_constraint, add_term, preset, probe};
use crate::kernel::Kernel;
use crate::records::{Args, DrawnShape, FrameHeader, LaneHeader, Run, Settings};
use crate::shape::Shape;
use crate::train::learner;
use crate::tuning::Tuning;

/// In bytes.
#[derive(Debug, PartialEq)]
struct Layout {
    size: usize,
    offsets: Vec<(String, usize)>,
}

impl Layout {
    fn in_wgsl(module: &naga::Module, name: &str) -> Self {
        let mut types = module.types.iter().map(|(_, ty)| ty);
        let found = types.find(|ty| ty.name.as_deref() == Some(name)).expect(name);
        let naga::TypeInner::Struct { members, span } = &found.inner else {
            panic!("`{name}` is no struct")
        };
        let offsets = members.iter().map(|field| (field.name.clone().unwrap(), field.offset as _));
        Self { size: *span as usize, offsets: offsets.collect() }
    }

    fn offset(&self, name: &str) -> usize {
        self.offsets.iter().find(|(field, _)| field == name).expect(name).1
    }

    /// The fields before `name`.
    fn header(mut self, name: &str) -> Self {
        let size = self.offset(name);
        self.offsets.retain(|(_, offset)| *offset < size);
        Self { size, ..self }
    }
}

macro_rules! in_rust {
    ($record:ty: $($field:ident)*) => {
        Layout {
            size: size_of::<$record>(),
            offsets: vec![$((stringify!($field).into(), offset_of!($record, $field))),*],
        }
    };
}

fn parse(kernel: Kernel, shape: &Shape) -> naga::Module {
    naga::front::wgsl::parse_str(&kernel.source(shape)).unwrap()
}

fn preset_shape(id: &str) -> Shape {
    Shape::new(Plan::new(preset(id, &[])).unwrap(), Tuning::GPU)
}

#[test]
fn records_have_the_fields_of_their_wgsl_twins() {
    let module = parse(Kernel::Play, &preset_shape("cartpole"));
    let in_wgsl = |name| Layout::in_wgsl(&module, name);

    let args = in_rust!(Args: origin update first count index total flags zero numbers networks rate answered_at);
    assert_eq!(args, in_wgsl("Args"));
    let settings = in_rust!(Settings:
        seed max_steps noise_hold normalize_advantages learning_rate anneal_rate gamma gae_lambda
        clip_low value_coef entropy_coef bounds_coef max_grad_norm reward_scale min_log_std max_log_std
        term_weights params easy_params stages threshold restarted_at explores_from first_log_std world_edited_at grid_size
        grid_cells grid_places clip_high kl_coef leaves_one_out divides_by_std averages_by_episode
        drops_equal_groups pass_score epsilon_start epsilon_end epsilon_rate target_rate
        target_entropy weight_noise constraints observation_noise
    );
    assert_eq!(settings, in_wgsl("Settings"));
    let run = in_rust!(Run:
        status updates return_mean return_variance episodes losses term_sums term_sizes
        negative_steps gradient_norm score evaluated stage kept replayed reference_kl measures
        multipliers integrals costs cost_sizes answers decided agreed fault replayed_sizes
    );
    assert_eq!(run, in_wgsl("Run"));
    assert_eq!(in_rust!(DrawnShape: corners corner_count radius role is_cut), in_wgsl("Shape"));
    assert_eq!(in_rust!(LaneHeader: key phase t fault cut), in_wgsl("Lane").header("terms"));
    let frame = in_rust!(FrameHeader: played t fault ending value reward score);
    assert_eq!(frame, in_wgsl("Frame").header("observation"));
}

#[test]
fn word_counts_are_those_of_the_wgsl_structs() {
    let presets = Environment::all().iter().map(|environment| preset_shape(&environment.id));
    // Each count of terms pads the memory and the observations differently.
    let learners = [(LearnerKind::Ppo, 0), (LearnerKind::Ppo, 2), (LearnerKind::Sac, 0)];
    let cases = (0..=5).flat_map(|terms| learners.map(|learner| (terms, learner)));
    let probes = cases.map(|(terms, (kind, constraints))| {
        let plan = probe(Actions::Controls(terms + 1), |experiment| {
            for term in 0..terms {
                add_term(experiment, &format!("term{term}"), &format!("count(wander > {term})"));
            }
            experiment.reward.values_mut().for_each(|term| term.observe = true);
            experiment.learner.kind = kind;
            for cost in 0..constraints {
                add_constraint(experiment, &format!("cost{cost}"), "wander");
            }
        });
        Shape::new(plan, Tuning::GPU)
    });
    for shape in presets.chain(probes) {
        let case = format!("{} with {} terms", shape.plan.environment.id, shape.terms());
        let (collect, play) = (parse(Kernel::Collect, &shape), parse(Kernel::Play, &shape));
        let lane = Layout::in_wgsl(&collect, "Lane");

        assert_eq!(4 * shape.lane_words(), lane.size, "{case}");
        let state_at = size_of::<LaneHeader>() + 4 * shape.lane_state_at();
        assert_eq!(state_at, lane.offset("state"), "{case}");
        if shape.kind() == LearnerKind::Sac {
            let stored = Layout::in_wgsl(&collect, "Stored");
            assert_eq!(4 * shape.stored_words(), stored.size, "{case}");
        } else {
            let sample = Layout::in_wgsl(&collect, "Sample");
            assert_eq!(4 * shape.sample_words(), sample.size, "{case}");
            let fields = Sample::FIELDS.map(|name| sample.offset(name) / 4);
            assert_eq!(Sample::offsets(&shape), fields, "{case}");
        }
        assert_eq!(4 * shape.frame_words(), Layout::in_wgsl(&play, "Frame").size, "{case}");
    }
}

/// Safari has computed wrongly, with no error, where an override gave the size.
#[test]
fn workgroup_arrays_have_constant_sizes() {
    let mut arrays = 0;
    let shapes = LearnerKind::ALL.map(|kind| {
        let id = if kind == LearnerKind::Pqn { "cartpole" } else { "racer" };
        let experiment = preset(id, &[&format!("learner.kind={}", kind.name())]);
        Shape::new(Plan::new(experiment).unwrap(), Tuning::GPU)
    });
    let training = shapes
        .iter()
        .flat_map(|shape| learner::kernels(shape).into_iter().map(move |kernel| (kernel, shape)));
    let viewing =
        Kernel::VIEWING.into_iter().chain(Kernel::PLANNING).map(|kernel| (kernel, &shapes[0]));
    for (kernel, shape) in training.chain(viewing) {
        let module = parse(kernel, shape);
        let globals = module.global_variables.iter().map(|(_, global)| global);
        for global in globals.filter(|global| global.space == naga::AddressSpace::WorkGroup) {
            if let naga::TypeInner::Array { size, .. } = module.types[global.ty].inner {
                assert!(matches!(size, naga::ArraySize::Constant(_)), "{kernel:?}: {size:?}");
                arrays += 1;
            }
        }
    }
    assert!(arrays > 0);
}
