//! Every kernel as it is linked, for compilers other than the adapter's to check. They are found by planning
//! the real passes.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use rollick_core::dataset::Transitions;
use rollick_core::experiment::{Actions, Beginning, LearnerKind};
use rollick_core::expr::FUNCTIONS;
use rollick_core::message::{Planner, View};
use rollick_core::{Environment, Experiment, Plan, Result};

use crate::benchmark::profile;
use crate::experience::evaluation::{self, Purpose};
use crate::experience::{Shape, update};
use crate::learners::{cloning, shape_of};
use crate::runtime::{Generate, Kernel, Source, Tuning, known_answers, link};
use crate::views::estimate::fitting::Fitting;
use crate::views::{self, Viewer};

/// A term for each function of the reward language.
fn every_function() -> String {
    let mut toml = String::from("env = 'pendulum'\n");
    for function in FUNCTIONS {
        let argument = |name: &&str| match (function.name, *name) {
            (_, "condition") => "theta > 0",
            ("dot", _) => "tip",
            _ => "theta",
        };
        let arguments: Vec<_> = function.arguments.iter().map(argument).collect();
        let (name, arguments) = (function.name, arguments.join(", "));
        let expr = format!("length({name}({arguments}))");
        toml += &format!("reward.{name} = {{ expr = '{expr}', observe = true }}\n");
    }
    toml + "reward.huge.potential = '3.4028235e38 * 3e38 / 0'\nend.terminate = 't > 9'\n"
}

/// Every environment's preset, each learner with all that it can take, and the generators' other paths.
pub(crate) fn plans() -> Result<Vec<(String, Plan)>> {
    const WIDE: &str =
        "env = 'acrobot'\nlearner = { hidden = [13, 256, 77, 5], activation = 'relu' }";
    const LARGE: &str = "env = { id = 'cartpole', count = 8192 }
        baseline.rule = { action = 'delta(theta) > k', constants.k = 0 }";
    const RANDOMISED: &str = "curriculum = { from.grip = 100, threshold = 1 }
        baseline.rule.action = ['near_left / speed', '1']
        [env]\nid = 'racer'\nobserve = true\nhistory = 2
        action_delay = [0, 3]\nobservation_noise = [0, 0.1]";
    const TAUGHT: &str = "env = 'pendulum'\nstart.from = 'demonstrations'
        reward.liked.learned = 'preferences'\npreferences.teacher = 'theta'";
    const REMEMBERING: &str = "env = 'pendulum'\nlearner = { hidden = [6], memory = 6 }";
    const GOING_ONLINE: &str = "env = 'cartpole'\ndata.player = 'lean'\nbaseline.lean = true
        learner = { hidden = [6], log_share = 0.5 }";
    const CURIOUS: &str = "env = 'pendulum'\nreward = { up.expr = 'tip_y', new.novelty = 'tip' }
        learner = { hidden = [6], values_by_term = true }";
    const IN_HINDSIGHT: &str = "learner = { kind = 'sac', hidden = [6], hindsight = 1 }
        env = 'point-maze'\nreward.new.novelty = 'position'";
    const STEP_BY_STEP: &str =
        "env = 'pendulum'\nlearner = { kind = 'grpo', hidden = [6], reward_to_go = true }";
    const CONSTRAINT: &str = "constraint.effort = { expr = 't', limit = 1 }";

    let mut plans = Vec::new();
    let mut add = |name: &str, toml: &str| -> Result<()> {
        plans.push((name.into(), Plan::new(Experiment::parse(name, toml, &[])?)?));
        Ok(())
    };
    Environment::all().iter().try_for_each(|one| add(&one.id, &format!("env = '{}'", one.id)))?;
    add("wide", WIDE)?;
    add("large", LARGE)?;
    add("remembering-on-controls", REMEMBERING)?;
    add("expressions", &every_function())?;
    add("randomised", RANDOMISED)?;
    add("going-online", GOING_ONLINE)?;
    add("curious", CURIOUS)?;
    add("in-hindsight", IN_HINDSIGHT)?;
    add("step-by-step", STEP_BY_STEP)?;
    for (kind, spec) in LearnerKind::ALL.map(|kind| (kind, kind.spec())) {
        let name = kind.name();
        let learner = format!(
            "learner = {{ kind = '{name}', hidden = [6], kl_coef = 1, worst_share = 0.5 }}"
        );
        let constraint = if spec.keeps_constraints { CONSTRAINT } else { "" };
        let on_controls = if kind.is_offline() { "env = 'pendulum'" } else { TAUGHT };
        if spec.actions != Actions::Continuous {
            add(&format!("{name}-on-choices"), &format!("{learner}\nenv = 'cartpole'"))?;
        }
        if spec.actions != Actions::Discrete {
            add(
                &format!("{name}-on-controls"),
                &format!("{learner}\n{on_controls}\n{constraint}"),
            )?;
        }
    }
    let large = plans.iter_mut().find(|(name, _)| name == "large").expect("it was added");
    large.1 = with_mask(&large.1)?;
    Ok(plans)
}

/// No built-in environment for one agent has an action mask.
fn with_mask(plan: &Plan) -> Result<Plan> {
    const ALLOWED: &str =
        "fn allowed(s: State, choice: Action, p: Params) -> bool { return choice > 0u; }";
    let Environment { id, source, .. } = &*plan.environment;
    let toml = format!("action_mask = true\n{}", source.toml);
    let masked = Environment::new(id, &toml, &format!("{}{ALLOWED}", source.wgsl))?;
    Plan::with_environment(plan.experiment.clone(), masked.into())
}

/// One such shape stands for all in the views of a log, which no learner changes much.
fn is_online_with_log(shape: &Shape) -> bool {
    shape.plan.experiment.has_log() && shape.plan.experiment.collects()
}

/// All that training and viewing may dispatch for a shape.
fn kernels(mut shape: Shape) -> Vec<Rc<Kernel>> {
    // The second update then explores again.
    shape.plan.restarts.exploration = 1;
    let start = &mut shape.plan.experiment.start;
    start.cloning_steps = u32::from(start.from == Beginning::Demonstrations);
    let (shape, mut viewer) = (Rc::new(shape), Viewer::default());
    let mut passes = vec![update::pass(&shape, 1, 0, false), cloning::pass(&shape, 1)];
    passes.extend(shape.plan.environment.is_contest().then(|| update::pass(&shape, 0, 0, true)));
    evaluation::play(&mut passes[0], Purpose::Pause);
    let preview = View::Preview { planner: Planner::default(), restart: None, frames: 1 };
    for view in [View::Visits, preview, View::Audit, View::Exact, View::Pair { number: 0 }] {
        passes.extend(viewer.job(shape.pass(0), view, u64::MAX).map(|job| job.pass));
    }
    let game = View::Game { restart: Some(Default::default()), actions: Vec::new() };
    passes.extend(viewer.job(shape.pass(0), game, u64::MAX).map(|job| job.pass));
    let mut by_rule = vec![View::Replay { checkpoint: None, start: Default::default() }];
    if is_online_with_log(&shape) {
        let record = View::Record { recipe: shape.plan.experiment.data.recipe(), first: 0 };
        passes.extend(viewer.job(shape.pass(0), record.clone(), u64::MAX).map(|job| job.pass));
        passes.push(views::logged::examine(shape.pass(0), &[], |_| Ok(())).pass);
        by_rule.push(record);
    }
    for (rule, view) in shape.plan.experiment.baseline.values().take(1).cycle().zip(by_rule) {
        let view = View::Baseline(rule.clone(), view.into());
        passes.extend(viewer.job(shape.pass(0), view, u64::MAX).map(|job| job.pass));
    }
    passes.into_iter().flat_map(|pass| pass.kernels).collect()
}

/// The source of each kernel of these shapes, as `SHAPE/FILES`. One that another shape shares is left out.
pub(crate) fn sources(shapes: Vec<(String, Shape)>) -> BTreeMap<String, Source> {
    let (mut sources, mut seen) = (BTreeMap::new(), HashSet::new());
    let mut add = |name: &str, kernels: Vec<Rc<Kernel>>, generate: Generate| {
        for (source, kernel) in kernels.iter().map(|kernel| (link(kernel, generate), kernel)) {
            let files = [&[kernel.file], &kernel.imports[..]].concat().join("+").replace('/', ".");
            if seen.insert(source.code.clone()) {
                sources.insert(format!("{name}/{files}"), source);
            }
        }
    };
    add("start", known_answers::pass(Tuning::GPU).kernels, &|_| Some(String::new()));
    add("start", profile::peak_pass(Tuning::GPU, 1).kernels, &profile::peak_declarations);
    for (name, mut shape) in shapes {
        if let Some(log) = shape.log.take() {
            shape = shape.with_log(log.dataset).expect("a recorded log has every column");
        }
        if is_online_with_log(&shape) {
            let steps = Transitions { widths: [4, 2], ..Transitions::default() };
            let fitting = Rc::new(Fitting::new(&steps, 0.9, None, shape.tuning));
            add(&format!("{name}/estimate"), fitting.pass(0).kernels, &|module| {
                fitting.generated(module)
            });
        }
        let generate = |module: &str| match (module, shape.plan.experiment.baseline.first()) {
            ("rule", Some((_, rule))) => views::rule_module(&shape.plan, rule).ok(),
            _ => views::generated(&shape, module).or_else(|| cloning::generated(&shape, module)),
        };
        add(&name, kernels(shape.clone()), &generate);
    }
    sources
}

/// The shapes of `plans`, for each kind of adapter that a browser may have.
pub(crate) fn browser_shapes() -> Result<Vec<(String, Shape)>> {
    let kinds = [
        ("software", Tuning::SOFTWARE),
        ("swiftshader", Tuning::SWIFTSHADER),
        ("gpu", Tuning::LEAST_GPU),
    ];
    let shapes = plans()?.into_iter().flat_map(|(name, plan)| {
        kinds.map(|(kind, tuning)| (format!("{name}/{kind}"), shape_of([plan.clone()], tuning)))
    });
    Ok(shapes.collect())
}
