//! Rewrites the stores that FXC refuses. It is the shader compiler that every Windows has, and it takes an
//! index that is known only at run time for a bare array alone: not for a vector's component, a matrix's
//! column, or an array within a struct. Browsers make the same changes for themselves.

use wgpu::naga::front::Typifier;
use wgpu::naga::proc::ResolveContext;
use wgpu::naga::{
    AddressSpace, Arena, Block, Expression, Function, Handle, LocalVariable, Module, Range,
    ScalarKind, Span, Statement, SwitchCase, SwitchValue, Type, TypeInner, UniqueArena,
};

type Value = Handle<Expression>;

/// Returns how many indices stood in the way. The module computes the same as before.
pub(crate) fn rewrite(module: &mut Module) -> usize {
    let mut count = 0;
    drop_aliases(&mut module.types, &mut module.global_expressions);
    let mut rewritten = |module: &mut Module, mut function: Function| {
        drop_aliases(&mut module.types, &mut function.expressions);
        let body = std::mem::take(&mut function.body);
        let mut rewriter = Rewriter { module, function, types: Typifier::new(), count: 0 };
        rewriter.function.body = rewriter.block(body);
        count += rewriter.count;
        rewriter.function
    };
    let handles: Vec<_> = module.functions.iter().map(|(handle, _)| handle).collect();
    for handle in handles {
        let function = std::mem::take(&mut module.functions[handle]);
        module.functions[handle] = rewritten(module, function);
    }
    for at in 0..module.entry_points.len() {
        let function = std::mem::take(&mut module.entry_points[at].function);
        module.entry_points[at].function = rewritten(module, function);
    }
    count
}

/// naga would define an array's constructor once for each of its names. Only a user's world has any.
fn drop_aliases(types: &mut UniqueArena<Type>, expressions: &mut Arena<Expression>) {
    for (_, expression) in expressions.iter_mut() {
        if let Expression::ZeroValue(ty) | Expression::Compose { ty, .. } = expression
            && let inner @ TypeInner::Array { .. } = types[*ty].inner.clone()
        {
            *ty = types.insert(Type { name: None, inner }, Span::UNDEFINED);
        }
    }
}

struct Rewriter<'a> {
    module: &'a mut Module,
    function: Function,
    types: Typifier,
    count: usize,
}

/// A step of a pointer that FXC cannot store through.
enum Obstacle {
    /// The step `access` picks one of the `length` components or columns of `base`.
    Component {
        access: Value,
        base: Value,
        index: Value,
        length: u32,
    },
    ArrayInStruct(Value),
}

impl Rewriter<'_> {
    fn block(&mut self, old: Block) -> Block {
        let mut new = Block::with_capacity(old.len());
        for (mut statement, span) in old.span_into_iter() {
            let mut lent = Vec::new();
            match &mut statement {
                Statement::Store { pointer, value } => {
                    self.store(*pointer, *value, &mut new);
                    continue;
                }
                // HLSL passes a pointer by storing through it when the call returns.
                Statement::Call { arguments, .. } => {
                    for argument in arguments {
                        if self.obstacle(*argument).is_some() {
                            let copy = self.copy_of(*argument, &mut new);
                            lent.push((std::mem::replace(argument, copy), copy));
                        }
                    }
                }
                Statement::Block(inner) => self.in_place(inner),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.in_place(first);
                    self.in_place(second);
                }
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().for_each(|case| self.in_place(&mut case.body));
                }
                _ => {}
            }
            new.push(statement, span);
            lent.into_iter().for_each(|(original, copy)| self.assign(original, copy, &mut new));
        }
        new
    }

    fn in_place(&mut self, block: &mut Block) {
        *block = self.block(std::mem::take(block));
    }

    fn store(&mut self, pointer: Value, value: Value, into: &mut Block) {
        let Some(obstacle) = self.obstacle(pointer) else {
            return into.push(Statement::Store { pointer, value }, Span::UNDEFINED);
        };
        self.count += 1;
        match obstacle {
            Obstacle::ArrayInStruct(array) => {
                let copy = self.copy_of(array, into);
                let pointer = self.replacing(pointer, array, copy, into);
                self.store(pointer, value, into);
                self.assign(array, copy, into);
            }
            Obstacle::Component { access, base, index, length } => {
                let is_signed = self.type_of(index).scalar_kind() == Some(ScalarKind::Sint);
                let case = |place: u32| {
                    let mut body = Block::new();
                    let fixed =
                        self.emit(Expression::AccessIndex { base, index: place }, &mut body);
                    let pointer = self.replacing(pointer, access, fixed, &mut body);
                    self.store(pointer, value, &mut body);
                    // An index out of bounds lands on the last, as it does on other back ends.
                    let value = match is_signed {
                        _ if place == length - 1 => SwitchValue::Default,
                        true => SwitchValue::I32(place as i32),
                        false => SwitchValue::U32(place),
                    };
                    SwitchCase { value, body, fall_through: false }
                };
                let cases = (0..length).map(case).collect();
                into.push(Statement::Switch { selector: index, cases }, Span::UNDEFINED);
            }
        }
    }

    /// The one nearest the variable. A buffer is addressed by the byte, so it has none.
    fn obstacle(&mut self, pointer: Value) -> Option<Obstacle> {
        let (base, index) = match self.function.expressions[pointer] {
            Expression::AccessIndex { base, .. } => return self.obstacle(base),
            Expression::Access { base, index } => (base, index),
            _ => return None,
        };
        if matches!(self.type_of(base).pointer_space()?, AddressSpace::Storage { .. }) {
            return None;
        }
        self.obstacle(base).or_else(|| match self.pointee(base) {
            TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => {
                Some(Obstacle::Component { access: pointer, base, index, length: size as u32 })
            }
            _ => self.is_in_struct(base).then_some(Obstacle::ArrayInStruct(base)),
        })
    }

    fn is_in_struct(&mut self, pointer: Value) -> bool {
        match self.function.expressions[pointer] {
            Expression::AccessIndex { base, .. } | Expression::Access { base, .. } => {
                matches!(self.pointee(base), TypeInner::Struct { .. }) || self.is_in_struct(base)
            }
            _ => false,
        }
    }

    /// `pointer`, with `new` in place of its part `old`.
    fn replacing(&mut self, pointer: Value, old: Value, new: Value, into: &mut Block) -> Value {
        let mut step = self.function.expressions[pointer].clone();
        match &mut step {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. }
                if pointer != old =>
            {
                *base = self.replacing(*base, old, new, into);
                self.emit(step, into)
            }
            _ => new,
        }
    }

    /// A pointer to a new variable that holds what `pointer` does.
    fn copy_of(&mut self, pointer: Value, into: &mut Block) -> Value {
        let ty = match *self.type_of(pointer) {
            TypeInner::Pointer { base, .. } => base,
            _ => {
                let inner = self.pointee(pointer);
                self.module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
            }
        };
        let Function { local_variables, expressions, .. } = &mut self.function;
        let variable =
            local_variables.append(LocalVariable { name: None, ty, init: None }, Span::UNDEFINED);
        let copy = expressions.append(Expression::LocalVariable(variable), Span::UNDEFINED);
        self.assign(copy, pointer, into);
        copy
    }

    fn assign(&mut self, to: Value, from: Value, into: &mut Block) {
        let value = self.emit(Expression::Load { pointer: from }, into);
        self.store(to, value, into);
    }

    fn emit(&mut self, expression: Expression, into: &mut Block) -> Value {
        let handle = self.function.expressions.append(expression, Span::UNDEFINED);
        into.push(Statement::Emit(Range::new_from_bounds(handle, handle)), Span::UNDEFINED);
        handle
    }

    fn pointee(&mut self, pointer: Value) -> TypeInner {
        let pointee =
            self.type_of(pointer).pointer_base_type().expect("only pointers are followed");
        pointee.inner_with(&self.module.types).clone()
    }

    fn type_of(&mut self, value: Value) -> &TypeInner {
        let Function { expressions, local_variables, arguments, .. } = &self.function;
        let context = ResolveContext::with_locals(self.module, local_variables, arguments);
        self.types.grow(value, expressions, &context).expect("a kernel's WGSL is valid");
        self.types.get(value, &self.module.types)
    }
}
