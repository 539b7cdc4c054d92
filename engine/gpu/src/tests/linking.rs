//! From modules to a kernel's source.

use std::collections::BTreeSet;

use include_dir::{Dir, include_dir};
use rollick_core::environment::Source;
use rollick_core::{Experiment, Plan};

use super::support::rig::{Rig, open_gpu};
use super::support::slopes::not_held;
use crate::catalogue;
use crate::environment::admit;
use crate::learners::shape_of;
use crate::runtime::{Kernel, Tuning, link};

#[test]
fn only_what_the_entry_point_reaches_is_kept_and_bound() {
    let generate = |name: &str| {
        let text = match name {
            "kernel" => {
                "#import generated/helpers\n#reads given unused\n#writes made\nfn invoke(run: u32, group: vec2u, local: u32) {\n    made[0] = twice(given[0].spare) * args.scale;\n}\n"
            }
            "helpers" => {
                "fn twice(x: f32) -> f32 {\n    // It is not spare.\n    return 2.0 * x;\n}\nfn spare() {\n    unused[0] = args.missing;\n}\n"
            }
            _ => {
                "struct Given { spare: f32 }\nvar<storage> unused: array<f32>;\nvar<storage> given: array<Given>;\nvar<storage> made: array<f32>;\n"
            }
        };
        Some(text.into())
    };
    let source = link(&Kernel::new("generated/kernel").group(1).arg("scale", 0.5), &generate);

    assert_eq!(source.buffers, [("given".into(), false), ("made".into(), true)]);
    let module = naga::front::wgsl::parse_str(&source.code).unwrap();
    let functions = module.functions.iter().filter_map(|(_, function)| function.name.as_deref());
    assert_eq!(BTreeSet::from_iter(functions), ["invoke", "twice"].into());
}

#[test]
fn a_world_reaches_what_it_is_offered_and_its_variables_may_have_the_engines_names() {
    let Source { toml, wgsl } = Source::template();
    let shadowing = "fn shadows() -> f32 { let annealed = 1.0; let repriced_return = 2.0; let record = 3.0;
        let hold_weights = 4.0; let rollout = 5.0; switch 0u { case HAZARD: { return 0.0; } default: {} }
        return annealed + repriced_return + record + hold_weights + rollout; }";
    let wgsl = wgsl.replace("Outcome(State(x, speed)", "Outcome(State(shadows(), 0.0)") + shadowing;
    let experiment = Experiment::of_source(&Source::new(&toml, &wgsl).unwrap()).unwrap();
    let (gpu, plan) =
        (open_gpu(), Plan::new(experiment.with("learner.hidden", vec![4]).unwrap()).unwrap());
    pollster::block_on(admit(&gpu, &plan.environment)).unwrap();

    assert_eq!(Rig::new(&gpu, plan).probe(vec![vec![0.0, 0.0]])[0].next_state[0], 15.0);
}

/// So no kernel escapes the browsers' and the other back ends' checks, and no function is dead.
#[test]
fn every_function_of_the_engines_shaders_is_in_some_kernel_of_the_catalogue() {
    static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../shaders");
    let mut shapes = catalogue::browser_shapes().unwrap();
    let is_varied = |name: &str| name.contains("-on-") || name.starts_with("wide");
    let learners = shapes.iter().filter(|(name, _)| is_varied(name) && name.ends_with("/gpu"));
    let tunings = [Tuning::RESIDENT, not_held(Tuning::RESIDENT_512), Tuning::SWIFTSHADER];
    let others = learners.flat_map(|(name, shape)| {
        let tuned = move |(number, tuning)| {
            (format!("{name}-{number}"), shape_of([shape.plan.clone()], tuning))
        };
        tunings.into_iter().enumerate().map(tuned)
    });
    shapes.extend(Vec::from_iter(others));
    shapes.retain(|(name, _)| name.contains("/gpu") || name.contains("-on-"));
    let mut sources = catalogue::sources(shapes);
    sources.extend(super::support::hosts::sources());
    let kernels = String::from_iter(sources.keys().map(String::as_str));
    let lines: BTreeSet<_> = sources.values().flat_map(|source| source.code.lines()).collect();
    let defined: BTreeSet<_> =
        lines.iter().filter_map(|line| line.strip_prefix("fn ")?.split('(').next()).collect();

    let mut folders = Vec::from(
        ["runtime", "nn", "experience", "learners", "views"]
            .map(|name| SHADERS.get_dir(name).unwrap()),
    );
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let (path, text) = (file.path().with_extension(""), file.contents_utf8().unwrap());
            let path = path.to_str().unwrap().replace(['/', '\\'], ".");
            let functions = Vec::from_iter(
                text.lines().filter_map(|line| line.strip_prefix("fn ")?.split('(').next()),
            );
            let is_kernel = ["invoke", "differentiate"].iter().any(|name| functions.contains(name));
            assert!(
                !is_kernel || path.ends_with("backpropagation") || kernels.contains(&path),
                "{path}"
            );
            // Environments may call those that no built-in one does.
            let is_offered = ["runtime.math", "runtime.random"].contains(&&*path);
            assert!(
                is_offered || functions.iter().all(|name| defined.contains(name)),
                "{path}: {functions:?}"
            );
        }
    }
}
