//! What Direct3D 12, Metal, Safari and WebGPU's compatibility mode ask of a kernel, checked without them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, BinaryOperator, Expression, Module, TypeInner};
use rollick_core::environment::Source;
use rollick_core::experiment::{Actions, LearnerKind};
use rollick_core::{Environment, Experiment, Plan, limits};
use rollick_inspect::portability::{VARIABLE_BYTES, variable_bytes};

use super::support::rig::{Rig, open_gpu};
use crate::catalogue;
use crate::environment::admit;
use crate::learners::shape_of;
use crate::runtime::platform::fxc;
use crate::runtime::{MAX_GROUP, Tuning};

/// These are WebGPU's defaults.
const WORKGROUP_BYTES: u64 = 16_384;
const STORAGE_BUFFERS: usize = 8;

fn parse(source: &str) -> Module {
    naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

/// Why some browser would refuse it, or some compiler miscompute it.
fn faults(module: &Module) -> Vec<String> {
    let mut faults = Vec::new();
    let entry = &module.entry_points[0];
    for function in module.functions.iter().map(|(_, function)| function).chain([&entry.function]) {
        let (name, bytes) = (function.name.as_deref().unwrap(), variable_bytes(module, function));
        if bytes > VARIABLE_BYTES {
            faults.push(format!("`{name}` has {bytes} bytes of variables"));
        }
        let expressions = &function.expressions;
        let loaded = |value| match expressions[value] {
            Expression::Load { pointer } => pointer,
            _ => value,
        };
        let folds = expressions.iter().any(|(_, expression)| match *expression {
            Expression::Binary { op: BinaryOperator::And, left, .. } => {
                matches!(expressions[left], Expression::Bitcast { .. })
            }
            Expression::Binary {
                op: BinaryOperator::Equal | BinaryOperator::NotEqual,
                left,
                right,
            } => {
                expressions[loaded(left)] == expressions[loaded(right)]
                    && !matches!(expressions[left], Expression::CallResult(_))
            }
            _ => false,
        });
        if folds {
            faults.push(format!("`{name}` has a test that fast math may fold"));
        }
    }
    let arrays = module.types.iter().filter(|(_, ty)| matches!(ty.inner, TypeInner::Array { .. }));
    let aliases = arrays.filter_map(|(_, ty)| ty.name.as_ref());
    faults.extend(aliases.map(|name| format!("the alias `{name}` may break Firefox's HLSL")));
    // Safari has computed wrongly, with no error, where an override gave the size of a workgroup's array.
    faults.extend(module.overrides.iter().map(|(_, one)| format!("{:?} is an override", one.name)));
    let globals = |space| -> u64 {
        let own = module.global_variables.iter().filter(|(_, global)| global.space == space);
        let size = |ty: &TypeInner| u64::from(ty.size(module.to_ctx()));
        own.map(|(_, global)| size(&module.types[global.ty].inner)).sum()
    };
    let amounts = [
        (globals(AddressSpace::Private), VARIABLE_BYTES, "bytes of private variables"),
        (globals(AddressSpace::WorkGroup), WORKGROUP_BYTES, "bytes of workgroup memory"),
        (entry.workgroup_size.iter().product::<u32>().into(), MAX_GROUP.into(), "invocations"),
    ];
    let excesses = amounts.into_iter().filter(|(found, most, _)| found > most);
    faults.extend(excesses.map(|(found, _, what)| format!("{found} {what}")));
    faults
}

/// Every buffer that the entry point uses must be among the `bound` that its files name.
fn check_bindings(name: &str, module: &Module, bound: usize) {
    assert!(bound <= STORAGE_BUFFERS, "{name}");
    let info =
        Validator::new(ValidationFlags::empty(), Capabilities::empty()).validate(module).unwrap();
    for (handle, global) in module.global_variables.iter() {
        let is_unbound = global.binding.is_some_and(|at| at.binding as usize > bound);
        assert!(
            !is_unbound || info.get_entry_point(0)[handle].is_empty(),
            "{name} does not name {:?}",
            global.name
        );
    }
}

/// Writes it as MSL, and returns it as the HLSL that FXC is given.
fn translate(name: &str, mut module: Module) -> String {
    let validate = |module: &Module| {
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        validator.validate(module).unwrap_or_else(|error| panic!("{name}: {error:?}"))
    };
    let options = msl::Options { lang_version: (2, 4), ..Default::default() };
    let (_, written) =
        msl::write_string(&module, &validate(&module), &options, &Default::default())
            .unwrap_or_else(|error| panic!("{name}: {error}"));
    assert!(written.entry_point_names.iter().all(Result::is_ok), "{name}");

    fxc::rewrite(&mut module);
    assert_eq!(fxc::rewrite(&mut module), 0, "{name} still has a store that FXC refuses");
    let shader_model = hlsl::ShaderModel::V5_1;
    let options = hlsl::Options { shader_model, force_loop_bounding: false, ..Default::default() };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &Default::default())
        .write(&module, &validate(&module), None)
        .unwrap_or_else(|error| panic!("{name}: {error}"));
    assert!(written.entry_point_names.iter().all(Result::is_ok), "{name}");
    let helpers: Vec<_> = text.lines().filter(|line| line.starts_with("typedef")).collect();
    assert_eq!(BTreeSet::from_iter(&helpers).len(), helpers.len(), "{name} defines one twice");
    text
}

/// With `ROLLICK_HLSL` set to a folder, it leaves the HLSL there, for FXC itself to be tried on.
#[test]
fn every_kernel_of_every_learner_and_world_suits_every_back_end() {
    let mut plans = catalogue::plans().unwrap();
    // The catalogue has every world with the default learner. Each also meets one of the others that fit it, in turn.
    for (number, world) in Environment::all().iter().enumerate() {
        let others =
            Vec::from_iter(LearnerKind::ALL.into_iter().skip(1).filter(|kind| kind.fits(world)));
        let kind = others[number % others.len()];
        let toml = format!("env = '{}'\nlearner.kind = '{}'", world.id, kind.name());
        let plan = Plan::new(Experiment::parse("test", &toml, &[]).unwrap()).unwrap();
        plans.push((format!("{}-{}", world.id, kind.name()), plan));
    }
    let shapes = plans.into_iter().map(|(name, plan)| (name, shape_of([plan], Tuning::LEAST_GPU)));
    let sources = catalogue::sources(shapes.collect());
    assert!(sources.len() > 500, "{}", sources.len());
    for (name, source) in sources.into_iter().chain(super::support::hosts::sources()) {
        let module = parse(&source.code);
        assert_eq!(faults(&module), [""; 0], "{name}");
        check_bindings(&name, &module, source.buffers.len());
        let text = translate(&name, module);
        if let Some(folder) = std::env::var_os("ROLLICK_HLSL") {
            std::fs::write(Path::new(&folder).join(name.replace('/', "-") + ".hlsl"), text)
                .unwrap();
        }
    }
}

/// With the most state, observations, signals, parameters and actions.
fn widest_world(is_discrete: bool) -> Arc<Environment> {
    let mut toml = "interface = 1\nversion = 1\nname = ''\nsummary = ''\nstep_seconds = 1
        view = { low = [0, 0], high = [1, 1] }\ndefaults = {}\n"
        .to_owned();
    for table in ["state", "observation", "signals"] {
        toml += &format!("{table}.{table}_x = {{ doc = '', count = {} }}\n", limits::STATE_VALUES);
    }
    for at in 0..limits::ACTIONS {
        toml += &format!("params.p{at} = {{ doc = '', range = [0, 1], default = 0 }}\n");
        toml += &match is_discrete {
            true => format!("choices.a{at}.doc = ''\n"),
            false => {
                format!("controls.a{at} = {{ doc = '', range = [0, 1], keys = ['a', 'd'] }}\n")
            }
        };
    }
    let wgsl = "fn reset(p: Params, rng: ptr<function, Rng>) -> State { return State(); }
        fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome { return Outcome(s, false); }
        fn observe(s: State, p: Params) -> Observation { return Observation(); }
        fn measure(s: State, p: Params) -> Signals { return Signals(); }
        fn draw_world(p: Params) {}
        fn draw_agent(s: State, p: Params, focus: bool) {}";
    Arc::new(Environment::new("widest", &toml, wgsl).unwrap())
}

#[test]
fn the_widest_kernels_fit_safari() {
    let mut shapes = Vec::new();
    for kind in LearnerKind::ALL {
        let world = widest_world(kind.spec().actions == Actions::Discrete);
        let mut toml = format!(
            "score.expr = '1'\nstart.from = 'demonstrations'\npreferences.teacher = '1'
            env = {{ action_delay = 4, observation_noise = 0.1, count = 64 }}
            learner = {{ kind = '{}', hidden = [256, 256, 256, 256], group_size = 2 }}
            reward.liked.{}\n",
            kind.name(),
            if kind.is_offline() { "expr = '1'" } else { "learned = 'preferences'" }
        );
        for term in 2..limits::TERMS {
            toml += &format!("reward.t{term}.expr = '{}0'\n", "delta(t) + ".repeat(8));
        }
        let experiment = toml.parse::<rollick_core::Table>().unwrap().try_into().unwrap();
        let plan = Plan::with_environment(experiment, world).unwrap();
        shapes.push((kind.name().into(), shape_of([plan], Tuning::LEAST_GPU)));
    }
    for (name, source) in catalogue::sources(shapes) {
        assert_eq!(faults(&parse(&source.code)), [""; 0], "{name}");
    }
}

#[test]
fn the_check_finds_each_pattern() {
    let kernel = |group: u32, body: &str| {
        parse(&format!(
            "struct Holder {{ list: array<f32, 4> }}
            var<private> x: f32;
            @compute @workgroup_size({group})
            fn main(@builtin(local_invocation_index) i: u32) {{ {body} }}"
        ))
    };
    let cases = [
        (256, "", "256 invocations"),
        (1, "var a: array<vec4f, 512>; var b = 0.0;", "`main` has 8196 bytes of variables"),
        (1, "let bad = x != x;", "`main` has a test that fast math may fold"),
        (
            1,
            "let bad = bitcast<u32>(x) & 0x7f800000u;",
            "`main` has a test that fast math may fold",
        ),
    ];
    for (group, body, fault) in cases {
        assert_eq!(faults(&kernel(group, body)), [fault]);
    }
    let stores = [
        ("var a = array<vec4f, 2>(); a[i].x = x;", 0),
        ("var v = vec4f(); v[i] = x;", 1),
        ("var m = mat2x2f(); m[i].x = x;", 1),
        ("var h = Holder(); h.list[i] = x;", 1),
    ];
    for (body, count) in stores {
        assert_eq!(fxc::rewrite(&mut kernel(1, body)), count, "{body}");
    }
    let aliased = kernel(
        1,
        "var a = Pair(); var b = array<f32, 2>(); } alias Pair = array<f32, 2>; fn f() {",
    );
    assert_eq!(faults(&aliased), ["the alias `Pair` may break Firefox's HLSL"]);
    translate("aliased", aliased);
}

#[test]
fn a_world_computes_the_same_once_it_is_rewritten_for_fxc() {
    let Source { toml, wgsl } = Source::template();
    let wgsl = wgsl.replace("Outcome(State(x, speed)", "Outcome(State(stores(u32(s.x)), 0.0)")
        + "struct Inner { list: array<vec2f, 3> }
        struct Outer { inner: array<Inner, 3> }
        fn bump(v: ptr<function, vec3f>) -> f32 { (*v).y += 1.0; return 1.0; }
        fn stores(i: u32) -> f32 {
            var v = vec3f();
            v[i32(i)] = 1.0;
            var m = mat3x3f();
            m[i][2u - i] = 10.0;
            let bumps = bump(&m[i]) + bump(&m[i]);
            var o = Outer();
            o.inner[i].list[2u - i][i % 2u] += 1000.0;
            let places = vec3f(1.0, 2.0, 3.0);
            let listed = o.inner[0].list[2].x + 2.0 * o.inner[1].list[1].y + 3.0 * o.inner[2].list[0].x;
            return dot(v, places) + dot(m * places, places) + listed + 100.0 * bumps;
        }";
    let experiment = Experiment::of_source(&Source::new(&toml, &wgsl).unwrap()).unwrap();
    let plan = Plan::new(experiment.with("learner.hidden", vec![4]).unwrap()).unwrap();
    let mut gpu = open_gpu();
    gpu.compiler.suits_fxc = true;
    pollster::block_on(admit(&gpu, &plan.environment)).unwrap();

    let steps = Rig::new(&gpu, plan).probe([0.0, 1.0, 2.0].map(|i| vec![i, 0.0]).into());

    let want = |i: f32| 200.0 + (i + 1.0) * (1.0 + 10.0 * (3.0 - i) + 4.0 + 1000.0);
    let got: Vec<_> = steps.iter().map(|step| step.next_state[0]).collect();
    assert_eq!(got, [0.0, 1.0, 2.0].map(want));
}
