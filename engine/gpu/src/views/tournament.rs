//! Policies that the host brings play each other, the baselines and random play, as those of a pool do.

use bytemuck::Zeroable;
use rollick_core::experiment::Player;
use rollick_core::message::Viewed;
use rollick_core::tensors::Tensors;
use rollick_core::{Error, Result};

use super::{Contents, Job, within};
use crate::experience::games::pool;
use crate::experience::{Pass, Run};

/// No rating of training has the games of this update.
const UPDATE: u32 = u32::MAX;

pub(super) fn job(mut pass: Pass, contestants: u32, pool: &[u8]) -> Result<Job> {
    let shape = pass.shape.clone();
    if shape.plan.pool_size() == 0 {
        return Err(Error::new("only a game with opponents can have a tournament"));
    }
    let pooled =
        u32::MAX >> (u32::BITS - within("contestants", contestants, shape.plan.pool_size())?);
    let given = Tensors::read(pool).map_err(|cause| Error::new(cause.to_string()))?;
    let (weights, mut tensors) = (shape.array("weights"), Tensors::default());
    weights.pack(1, &vec![0; weights.record.words()], &mut tensors);
    tensors.0.extend(given.0);

    let standing = shape.array("standings");
    let mut standings = vec![0; standing.bytes(1) as usize / 4];
    (pass.runs, pass.update) = (0..1, UPDATE);
    for slot in 0..contestants {
        let player = shape.plan.player_number(Player::Past(slot));
        standings[player as usize * standing.record.words() + standing.record.range("age").start] =
            slot;
        pool::play_matches(&mut pass, player);
    }
    let run = Run { status: Run::TRAINING, pooled, ..Run::zeroed() };
    let buffers = vec![
        ("weights", Contents::Words(weights.unpack(1, &tensors)?)),
        ("runs", Contents::Words(bytemuck::cast_slice(&[run]).into())),
        ("standings", Contents::Words(standings)),
        ("match_lanes", Contents::Zeros(shape.array("match_lanes").bytes(1))),
    ];
    let answer =
        move |reads: &[Vec<u32>]| Viewed::Standings(pool::standings(&shape, &reads[0], pooled));
    Ok(Job { pass, buffers, reads: vec!["standings"], answer: Box::new(answer) })
}
