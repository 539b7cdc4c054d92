//! Who beats whom, among a run's past policies and its fixed opponents.

use rollick_core::message::Viewed;
use rollick_core::{Error, Result};

use super::Job;
use crate::experience::games::pool;
use crate::experience::{Pass, Run};

pub(super) fn job(pass: Pass) -> Result<Job> {
    if pass.shape.plan.pool_size() == 0 {
        return Err(Error::new("only a game with opponents has standings"));
    }
    let (shape, run) = (pass.shape.clone(), pass.runs.start as usize);
    let answer = Box::new(move |reads: &[Vec<u32>]| {
        let pooled = bytemuck::cast_slice::<_, Run>(&reads[0])[run].pooled;
        let own = &reads[1][run * reads[1].len() / shape.runs() as usize..];
        Viewed::Standings(pool::standings(&shape, own, pooled))
    });
    Ok(Job { pass, buffers: Vec::new(), reads: vec!["runs", "standings"], answer })
}
