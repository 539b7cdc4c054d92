//! Proves how many turns a loop can take. Only a counter that moves steadily towards a constant will do.

use naga::{
    BinaryOperator as Op, Block, Expression, Function, Handle, Literal, LocalVariable, Module,
    ScalarKind, Statement,
};

pub(crate) const UNBOUNDED: &str = "a loop needs constant bounds";
pub(crate) const HELP: &str =
    "write `for (var i = 0u; i < 8u; i++)`, change `i` nowhere else, and leave early with `break`";

/// Within this, a counter neither overflows nor loses its step to rounding.
const LARGEST: f64 = 1e6;
const SMALLEST_STEP: f64 = 1e-5;

pub(crate) struct Turns {
    pub(crate) most: f64,
    /// Its bound is hidden from the driver, which then cannot unroll it.
    pub(crate) is_rolled: bool,
}

pub(crate) struct Scope<'a> {
    pub(crate) module: &'a Module,
    pub(crate) function: &'a Function,
}

impl Scope<'_> {
    /// Of a `for`, which naga gives as a loop whose body starts with a test.
    pub(crate) fn turns(&self, body: &Block, continuing: &Block) -> Option<Turns> {
        let (test, bound_call) = test_of(body)?;
        let Expression::Binary { op, left, right } = self.function.expressions[test] else {
            return None;
        };
        // A `let` from before the loop looks the same as a load in each turn, and never changes.
        let counter = self.loaded(left).filter(|_| is_emitted(body, left))?;
        let rolled = bound_call.and_then(|call| self.rolled(call, right));
        let bound = self.constant(rolled.unwrap_or(right))?;
        let step = self.step(counter, continuing)?;
        let (direction, is_inclusive) = match op {
            Op::Less => (1.0, false),
            Op::LessEqual => (1.0, true),
            Op::Greater => (-1.0, false),
            Op::GreaterEqual => (-1.0, true),
            _ => return None,
        };
        let kind =
            self.module.types[self.function.local_variables[counter].ty].inner.scalar_kind()?;
        let start = self.furthest_start(counter, direction, kind)?;
        let last = bound + f64::from(!is_inclusive);
        let wraps = kind == ScalarKind::Uint && direction < 0.0 && last + step < 0.0;
        let reach = start.abs().max(bound.abs()).max(step.abs());
        let least_step =
            if kind == ScalarKind::Float { SMALLEST_STEP * reach.max(1.0) } else { 1.0 };
        let is_sound = direction * step >= least_step
            && reach <= LARGEST
            && !wraps
            && self.writes(body, counter).is_empty();
        // Rounding may slow a float by a hundredth.
        let spare = if kind == ScalarKind::Float { 1.01 } else { 1.0 };
        let most = (spare * (bound - start) / step).ceil().max(0.0) + f64::from(is_inclusive);
        is_sound.then_some(Turns { most, is_rolled: rolled.is_some() })
    }

    fn loaded(&self, value: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        match self.function.expressions[value] {
            Expression::Load { pointer } => self.variable(pointer),
            _ => None,
        }
    }

    fn variable(&self, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(variable) => Some(variable),
            _ => None,
        }
    }

    fn constant(&self, value: Handle<Expression>) -> Option<f64> {
        let mut found = &self.function.expressions[value];
        while let Expression::Constant(constant) = found {
            found = &self.module.global_expressions[self.module.constants[*constant].init];
        }
        match *found {
            Expression::ZeroValue(_) => Some(0.0),
            Expression::Literal(Literal::U32(number)) => Some(number.into()),
            Expression::Literal(Literal::I32(number)) => Some(number.into()),
            Expression::Literal(Literal::F32(number)) => Some(number.into()),
            _ => None,
        }
    }

    /// The argument, if `bound` is what this call of the engine's `rolled` gave.
    fn rolled(&self, call: &Statement, bound: Handle<Expression>) -> Option<Handle<Expression>> {
        let Statement::Call { function, arguments, result } = call else { return None };
        let is_rolled = self.module.functions[*function].name.as_deref() == Some("rolled");
        arguments.first().copied().filter(|_| is_rolled && *result == Some(bound))
    }

    /// `continuing` must do nothing but add it to the counter.
    fn step(&self, counter: Handle<LocalVariable>, continuing: &Block) -> Option<f64> {
        let [emitted @ .., Statement::Store { pointer, value }] = &continuing[..] else {
            return None;
        };
        let Expression::Binary { op, left, right } = self.function.expressions[*value] else {
            return None;
        };
        let is_fresh = is_emitted(emitted, left)
            && emitted.iter().all(|statement| matches!(statement, Statement::Emit(_)));
        let step = self.constant(right).filter(|_| {
            is_fresh
                && self.variable(*pointer) == Some(counter)
                && self.loaded(left) == Some(counter)
        })?;
        match op {
            Op::Add => Some(step),
            Op::Subtract => Some(-step),
            _ => None,
        }
    }

    /// Of all that the function ever sets the counter to, beside the loop's own step.
    fn furthest_start(
        &self,
        counter: Handle<LocalVariable>,
        direction: f64,
        kind: ScalarKind,
    ) -> Option<f64> {
        let initial = self.function.local_variables[counter]
            .init
            .map_or(Some(0.0), |init| self.constant(init));
        let set = self.writes(&self.function.body, counter);
        let mut starts: Vec<_> = set.iter().map(|value| self.constant((*value)?)).collect();
        // One of those is the step, which is no constant.
        starts.remove(starts.iter().position(Option::is_none)?);
        let floor = (kind == ScalarKind::Uint && direction > 0.0).then_some(0.0);
        let starts: Vec<_> = starts
            .into_iter()
            .chain([initial])
            .map(|start| start.or(floor))
            .collect::<Option<_>>()?;
        let is_near = starts.iter().all(|start| start.abs() <= LARGEST);
        starts
            .into_iter()
            .min_by(|a, b| (direction * a).total_cmp(&(direction * b)))
            .filter(|_| is_near)
    }

    /// What a block stores in a variable. A call that is given its address may store anything.
    fn writes(
        &self,
        block: &Block,
        variable: Handle<LocalVariable>,
    ) -> Vec<Option<Handle<Expression>>> {
        let is_it = |pointer: &Handle<Expression>| self.variable(*pointer) == Some(variable);
        let of = |statement: &Statement| match statement {
            Statement::Store { pointer, value } if is_it(pointer) => vec![Some(*value)],
            Statement::Call { arguments, .. } if arguments.iter().any(is_it) => vec![None],
            _ => inner_blocks(statement)
                .into_iter()
                .flat_map(|inner| self.writes(inner, variable))
                .collect(),
        };
        block.iter().flat_map(of).collect()
    }
}

/// The condition under which a loop goes on, and the call within it if it has one.
fn test_of(body: &Block) -> Option<(Handle<Expression>, Option<&Statement>)> {
    let at = body
        .iter()
        .position(|statement| !matches!(statement, Statement::Emit(_) | Statement::Call { .. }))?;
    let Statement::If { condition, accept, reject } = &body[at] else { return None };
    let call = body[..at].iter().find(|statement| matches!(statement, Statement::Call { .. }));
    (accept.is_empty() && matches!(reject[..], [Statement::Break])).then_some((*condition, call))
}

fn is_emitted(statements: &[Statement], value: Handle<Expression>) -> bool {
    statements.iter().any(|statement| matches!(statement, Statement::Emit(range) if range.clone().any(|emitted| emitted == value)))
}

pub(crate) fn inner_blocks(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}
