//! How Rollick's own hosts reach the engine. Internal: nothing here is a promised API.

use std::collections::BTreeMap;

use futures::{FutureExt, Stream, StreamExt};
use rollick_core::message::{Command, Event, Failure};
use rollick_core::{Experiment, Plan};

pub use crate::benchmark::profile::{KernelTime, Profile};
use crate::engine::Engine;
use crate::experience::update;
pub use crate::runtime::Refusal;
pub use crate::runtime::adapter::{
    Choice, Listed, Wanted, adapters, allow_wide_vectors, load_drivers,
};
use crate::runtime::{Gpu, Tuning, known_answers};
pub use crate::session::{Options, Simulator, Simulators, Stepped};
#[cfg(not(target_arch = "wasm32"))]
pub use crate::views::stepper::{Device, Order, Outcomes, Stepper};
use crate::{catalogue, learners};

/// A device that is lost this often with no checkpoint between will be lost there again.
const LOSSES_IN_ONE_PLACE: usize = 3;

/// Opens an adapter and carries out commands, until they end or the engine fails. A lost device is
/// replaced.
pub async fn serve(
    options: Options,
    commands: impl Stream<Item = Command> + Unpin,
    mut emit: impl FnMut(Event),
) {
    let served = async {
        let mut commands = commands.fuse();
        let (mut recovery, mut losses) = (None, Vec::new());
        loop {
            let gpu = Gpu::open(options.adapter, options.default_limits).await?;
            known_answers::check(&gpu).await?;
            let adapter = gpu.adapter.clone();
            let mut engine = Engine::new(gpu, options.clone());
            match recovery.take() {
                Some(recovery) => engine.recover(recovery, &mut emit).await?,
                None => emit(Event::Ready(adapter)),
            }
            let lost = match engine.run(&mut commands, &mut emit).await {
                Err(lost @ Failure::DeviceLost(_)) => lost,
                ended => return ended,
            };
            let last = engine.into_recovery();
            let Some(steps) = last.steps() else { return Err(lost) };
            losses.push(steps);
            if losses.ends_with(&[steps; LOSSES_IN_ONE_PLACE]) {
                return Err(lost);
            }
            recovery = Some(last);
        }
    };
    if let Err(failure) = served.boxed_local().await {
        emit(Event::Failed(failure));
    }
}

/// Serves a host that only reacts: it answers each event with commands, or with `None` to end.
pub async fn converse(options: Options, mut answer: impl FnMut(Event) -> Option<Vec<Command>>) {
    let (sender, mut commands) = futures::channel::mpsc::unbounded();
    let emit = |event| {
        if sender.is_closed() {
            return;
        }
        let Some(commands) = answer(event) else { return sender.close_channel() };
        commands.into_iter().for_each(|command| drop(sender.unbounded_send(command)));
    };
    // The receiver must outlive a failure, or the channel would be closed when that is told.
    serve(options, &mut commands, emit).await;
}

/// Floating-point operations that an experiment's networks need for each step of training.
pub fn flops_per_step(experiment: Experiment) -> rollick_core::Result<f64> {
    Ok(update::flops_per_step(&learners::shape_of([Plan::new(experiment)?], Tuning::GPU).into()))
}

/// Times each kernel of an experiment's update.
pub async fn profile(experiment: Experiment, adapter: Choice) -> Result<Profile, Refusal> {
    crate::benchmark::profile::profile(&Gpu::open(adapter, false).await?, experiment).await
}

/// The name and WGSL of every kernel, for each kind of adapter that a browser may have.
pub fn shaders() -> rollick_core::Result<BTreeMap<String, String>> {
    let sources = catalogue::sources(catalogue::browser_shapes()?);
    Ok(sources.into_iter().map(|(name, source)| (name, source.code)).collect())
}
