//! What each function can cost at worst, with all that it calls written into it, as drivers do.

use std::collections::HashSet;
use std::ops::Add;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Block, Expression, Handle, Module, Span, Statement, TypeInner};
use rollick_core::environment::Work;
use rollick_core::environment::shader::Shader;
use rollick_core::number::grouped;
use rollick_core::{Environment, Error, Result};

use crate::loops::{self, Scope, inner_blocks};
use crate::validation::{OFFERED, blame_function};

/// Of each of an environment's functions, in operations on single numbers.
const MOST_SIZE: f64 = 100_000.0;
const MOST_WORK: f64 = 1_000_000.0;
/// It runs once, and not in thousands of lanes.
const MOST_WORLD_WORK: f64 = 20_000_000.0;
/// lavapipe 22 ends an invocation's loops after 65,535 turns in all, and a step calls six functions.
const MOST_TURNS: f64 = 10_000.0;
const MOST_WORLD_TURNS: f64 = 60_000.0;
const MOST_BYTES: f64 = 32_768.0;
const MOST_TYPE_DEPTH: usize = 16;
/// Drivers may unroll a loop of this many turns.
const UNROLLED_TURNS: f64 = 32.0;

/// Most of what is counted here is copying, or arithmetic on constants, which a driver folds away.
const COUNTED_PER_REAL: f64 = 8.0;

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Of the code.
    size: f64,
    /// Both sides of a branch count, since lanes run in lockstep.
    work: f64,
    /// Of loops.
    turns: f64,
    /// Of variables.
    bytes: f64,
    /// Calls of `choose`, of other random functions, and that add a shape.
    draws: f64,
    randoms: f64,
    shapes: f64,
}

impl Cost {
    fn of(operations: f64) -> Self {
        Self { size: operations, work: operations, ..Self::default() }
    }

    fn repeated(self, turns: f64, copies: f64) -> Self {
        let [work, draws, randoms, shapes] =
            [self.work, self.draws, self.randoms, self.shapes].map(|each| turns * each);
        Self {
            size: copies * self.size,
            turns: turns * (self.turns + 1.0),
            work,
            draws,
            randoms,
            shapes,
            ..self
        }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        // Far past every limit, and never so large that a product is infinite.
        let sum = |a: f64, b: f64| (a + b).min(1e30);
        Self {
            size: sum(self.size, other.size),
            work: sum(self.work, other.work),
            turns: sum(self.turns, other.turns),
            bytes: sum(self.bytes, other.bytes),
            draws: sum(self.draws, other.draws),
            randoms: sum(self.randoms, other.randoms),
            shapes: sum(self.shapes, other.shapes),
        }
    }
}

pub(crate) fn check(
    environment: &Environment,
    shader: &Shader,
    module: &Module,
    info: &ModuleInfo,
) -> Result<Work> {
    let own_span = |span: Span| span.to_range().filter(|span| span.start < shader.text.len());
    // naga lists a type after those within it.
    let mut depths = Vec::new();
    for (handle, ty) in module.types.iter() {
        let depth: usize = match &ty.inner {
            TypeInner::Array { base, .. } => 1 + depths[base.index()],
            TypeInner::Struct { members, .. } => {
                1 + members.iter().map(|member| depths[member.ty.index()]).max().unwrap_or(0)
            }
            _ => 0,
        };
        depths.push(depth);
        if depth > MOST_TYPE_DEPTH || f64::from(ty.inner.size(module.to_ctx())) > MOST_BYTES {
            let span = own_span(module.types.get_span(handle)).unwrap_or_default();
            return Err(shader.blame(
                "an array or a struct is over the limit of 32 KB, or of 16 within one another",
                None,
                span,
            ));
        }
    }
    // naga lists a function after all that it calls.
    let mut costs = Vec::new();
    for (handle, function) in module.functions.iter() {
        let is_own = own_span(module.functions.get_span(handle)).is_some();
        let walk = Walk {
            scope: Scope { module, function },
            info: &info[handle],
            shader,
            costs: &costs,
            is_own,
        };
        let cost = walk.function()?;
        costs.push(match function.name.as_deref() {
            Some("choose") => Cost { draws: 1.0, randoms: 0.0, ..cost },
            Some("random4") => Cost { randoms: 1.0, ..cost },
            Some("add_shape") => Cost { shapes: 1.0, ..cost },
            _ => cost,
        });
    }
    let choices = environment.choices.len() as f64;
    let costs = environment.functions().map(|(name, ..)| {
        let mut functions = module.functions.iter();
        let at = functions.position(|(_, function)| function.name.as_deref() == Some(name));
        let cost = at.map(|at| costs[at]).unwrap_or_default();
        // The engine calls this one for each choice.
        if name == "allowed" && at.is_some() { cost.repeated(choices, choices) } else { cost }
    });
    for ((name, ..), cost) in environment.functions().into_iter().zip(costs) {
        within_limits(environment, name, cost)
            .map_err(|error| blame_function(shader, name, error))?;
    }
    let [reset, step, observe, measure, _, draw, allowed, turn, advise] = costs;
    let whole =
        reset + step + observe + observe + measure + measure + allowed + allowed + turn + advise;
    if whole.turns > 6.0 * MOST_TURNS {
        let error = Error::new("with `allowed`, a step has too many turns of loops in all");
        return Err(blame_function(shader, "allowed", error.with_help("shorten them")));
    }
    if whole.turns * f64::from(environment.agent_count()) > 6.0 * MOST_TURNS {
        let error = Error::new("a step of all the agents has too many turns of loops");
        return Err(blame_function(shader, "step", error.with_help("shorten them")));
    }
    Ok(Work {
        step: whole.work / COUNTED_PER_REAL,
        turns: whole.turns,
        draw: draw.work / COUNTED_PER_REAL,
    })
}

fn within_limits(environment: &Environment, name: &str, cost: Cost) -> Result<()> {
    let (most_work, most_turns) = if name == "draw_world" {
        (MOST_WORLD_WORK, MOST_WORLD_TURNS)
    } else {
        (MOST_WORK, MOST_TURNS)
    };
    let limits = [
        (cost.work, most_work, "operations at worst", "shorten its loops"),
        (cost.turns, most_turns, "turns of loops at worst", "shorten them"),
        (
            cost.size,
            MOST_SIZE,
            "operations once inlined",
            "call large functions from fewer places, or bound loops with `rolled(N)`",
        ),
        (cost.bytes, MOST_BYTES, "bytes of variables once inlined", "shorten its arrays"),
    ];
    if let Some((found, most, what, help)) =
        limits.into_iter().find(|(found, most, ..)| found > most)
    {
        let (found, most) = (grouped(found as u64), grouped(most as u64));
        return Err(Error::new(format!("`{name}` has {found} {what}, over the limit of {most}"))
            .with_help(help));
    }
    if cost.shapes > 0.0 && !name.starts_with("draw_") {
        return Err(Error::new(format!(
            "`{name}` draws a shape, which only `draw_world` and `draw_agent` can"
        )));
    }
    if environment.paths() > 0 && cost.randoms > 0.0 && name != "advise" {
        let message =
            format!("with `agents.tree`, `{name}` can take chances only through `choose`");
        return Err(Error::new(message));
    }
    match environment.finite.filter(|_| name == "step") {
        Some(_) if cost.randoms > 0.0 => Err(Error::new(
            "in a finite environment, `step` can take chances only through `choose`",
        )),
        Some(finite) if cost.draws > finite.draws.into() => Err(Error::new(format!(
            "`step` has {} calls of `choose`, and `finite.draws` is {}",
            cost.draws, finite.draws
        ))),
        _ => Ok(()),
    }
}

struct Walk<'a> {
    scope: Scope<'a>,
    info: &'a FunctionInfo,
    shader: &'a Shader<'a>,
    /// Of the functions before this one.
    costs: &'a [Cost],
    /// It is the environment's, and not the engine's.
    is_own: bool,
}

impl Walk<'_> {
    fn function(&self) -> Result<Cost> {
        let Scope { module, function } = self.scope;
        let mut expressions = function.expressions.iter();
        if let Some((global, _)) = expressions
            .find(|(_, found)| self.is_own && matches!(found, Expression::GlobalVariable(_)))
        {
            return Err(self.refuse(
                "this name is the engine's",
                None,
                function.expressions.get_span(global),
            ));
        }
        let locals = function.local_variables.iter();
        let bytes: f64 = locals
            .map(|(_, local)| f64::from(module.types[local.ty].inner.size(module.to_ctx())))
            .sum();
        // To index a value that is no variable or constant, a driver copies it into a variable.
        let indexed = function.expressions.iter().filter_map(|(_, found)| match *found {
            Expression::Access { base, .. } => Some(base),
            _ => None,
        });
        let copied: HashSet<_> = indexed
            .filter(|base| !matches!(function.expressions[*base], Expression::Constant(_)))
            .collect();
        let bytes =
            bytes + copied.into_iter().map(|base| 4.0 * (self.numbers(base) - 1.0)).sum::<f64>();
        Ok(self.block(&function.body)? + Cost { bytes, ..Cost::of(1.0 + bytes / 4.0) })
    }

    fn refuse(&self, message: &str, help: Option<&str>, span: Span) -> Error {
        self.shader.blame(message, help, span.to_range().unwrap_or_default())
    }

    fn block(&self, block: &Block) -> Result<Cost> {
        block.span_iter().try_fold(Cost::default(), |sum, (statement, span)| {
            Ok(sum + self.statement(statement, *span)?)
        })
    }

    fn statement(&self, statement: &Statement, span: Span) -> Result<Cost> {
        let inner = inner_blocks(statement)
            .into_iter()
            .try_fold(Cost::of(1.0), |sum, block| Ok(sum + self.block(block)?))?;
        Ok(match statement {
            Statement::Emit(range) => {
                Cost::of(range.clone().map(|value| self.operations(value)).sum())
            }
            Statement::Store { value, .. } | Statement::Return { value: Some(value) } => {
                Cost::of(self.numbers(*value))
            }
            Statement::Call { function, .. } => {
                let name =
                    self.scope.module.functions[*function].name.as_deref().unwrap_or_default();
                let is_own = self
                    .scope
                    .module
                    .functions
                    .get_span(*function)
                    .to_range()
                    .is_some_and(|span| span.start < self.shader.text.len());
                if self.is_own && !is_own && !OFFERED.contains(&name) {
                    return Err(self.refuse(&format!("`{name}` is the engine's own"), None, span));
                }
                inner + self.costs[function.index()]
            }
            Statement::Loop { body, continuing, .. } => {
                let turns = self.scope.turns(body, continuing);
                let turns =
                    turns.ok_or_else(|| self.refuse(loops::UNBOUNDED, Some(loops::HELP), span))?;
                let is_unrolled = !turns.is_rolled && turns.most <= UNROLLED_TURNS;
                // The test is made even when no turn is.
                let most = turns.most.max(1.0);
                inner.repeated(most, if is_unrolled { most } else { 1.0 })
            }
            Statement::Block(_)
            | Statement::If { .. }
            | Statement::Switch { .. }
            | Statement::Break
            | Statement::Continue
            | Statement::Return { .. } => inner,
            _ => {
                return Err(self.refuse(
                    "an environment cannot do this",
                    Some("each lane must work by itself"),
                    span,
                ));
            }
        })
    }

    /// In a value. A pointer counts as one.
    fn numbers(&self, value: Handle<Expression>) -> f64 {
        let module = self.scope.module;
        let ty = self.info[value].ty.inner_with(&module.types);
        if ty.pointer_space().is_some() {
            1.0
        } else {
            (f64::from(ty.size(module.to_ctx())) / 4.0).max(1.0)
        }
    }

    fn operations(&self, value: Handle<Expression>) -> f64 {
        match self.scope.function.expressions[value] {
            Expression::Access { base, .. } => self.numbers(base),
            Expression::AccessIndex { .. } => 0.0,
            Expression::Math { arg, .. } => 4.0 * self.numbers(value).max(self.numbers(arg)),
            // Only a matrix has over four, and each number of its product is a sum.
            Expression::Binary { left, right, .. }
                if self.numbers(left).max(self.numbers(right)) > 4.0 =>
            {
                4.0 * self.numbers(value)
            }
            _ => self.numbers(value),
        }
    }
}
