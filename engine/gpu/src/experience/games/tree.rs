//! The exact exploitability of a policy, in a game that is small enough to play in every way.

use rollick_core::Plan;
use rollick_core::environment::Tree;

use crate::experience::{Pass, Shape};
use crate::nn::REDUCE_GROUP;
use crate::runtime::wgsl::constants;
use crate::runtime::{Array, Kernel, LOAD, Layout, Type};

fn tree(plan: &Plan) -> Option<Tree> {
    plan.environment.agents?.tree
}

pub(super) fn constants(plan: &Plan) -> String {
    let sizes = |Tree { draws, moves }| {
        constants!(PATHS = plan.environment.paths(), TREE_DRAWS = draws, TREE_MOVES = moves)
    };
    tree(plan).map(sizes).unwrap_or_default()
}

/// It is [run][responder's seat][path].
pub(super) fn array(shape: &Shape) -> Option<Array> {
    let moves = tree(&shape.plan)?.moves as usize;
    let path = Layout::new("Path")
        .field("is_possible", Type::U32)
        // This is the responder's score, times the chance that luck and the policy lead this way.
        .field("worth", Type::F32)
        // This counts from 1 the last move at which the best response leaves the path, or is 0.
        .field("left_at", Type::U32)
        // At each move these are a hash of all that the responder knows, or 0 where it is not to move; and the choice.
        .field("knowledge", Type::U32.array(moves))
        .field("choices", Type::U32.array(moves));
    Some(Array::of("paths", 2 * shape.plan.environment.paths(), path))
}

/// Finds each seat's best response to the policy, from the last move back to the first.
pub(super) fn exploit(pass: &mut Pass) {
    let Some(Tree { moves, .. }) = tree(&pass.shape.plan) else { return };
    let paths = pass.shape.plan.environment.paths();
    let walk =
        Kernel::new("experience/games/tree/walk").cost(f64::from(moves) * pass.shape.step_cost());
    pass.dispatch_rows(walk, [paths, 2]);
    for number in (0..moves).rev() {
        let respond = Kernel::new("experience/games/tree/respond").arg("number", number);
        pass.dispatch_rows(respond.cost(4.0 * LOAD * f64::from(paths)), [paths, 2]);
    }
    let sum = Kernel::new("experience/games/tree/exploitability").group(REDUCE_GROUP);
    pass.dispatch(sum.cost(4.0 * LOAD * f64::from(paths.div_ceil(REDUCE_GROUP))), 1);
}
