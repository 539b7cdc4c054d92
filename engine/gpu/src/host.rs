//! How Rollick's own hosts reach the engine. Internal: nothing here is a promised API.

use std::collections::BTreeMap;

use futures::{FutureExt, Stream, StreamExt};
use rollick_core::message::{Command, Event, Failure};
use rollick_core::{Experiment, Plan};

pub use crate::adapter::{Choice, Listed, Wanted, adapters};
pub use crate::benchmark::profile::{KernelTime, Profile};
use crate::engine::Engine;
use crate::gpu::Gpu;
pub use crate::session::Refusal;
use crate::shape::Shape;
use crate::train::flops;
use crate::tuning::Tuning;
use crate::{composed, known_answers};

/// A device that is lost this often with no checkpoint between will be lost there again.
const LOSSES_IN_ONE_PLACE: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Keep checkpoints, for `Command::Rewind` and for replays of older policies.
    pub checkpoints: bool,
    /// Send `Event::Saved` every few seconds of training, unasked.
    pub saves: bool,
    /// Leave `world` drawings empty, which saves compiling them.
    pub headless: bool,
    /// Compile nothing for training, and evaluate nothing, until training is asked for.
    pub only_views: bool,
    /// Ask for WebGPU's default limits, not the adapter's best.
    pub default_limits: bool,
    pub adapter: Choice,
}

impl Options {
    /// What the page needs, wherever its engine runs.
    pub const PAGE: Self = Self {
        checkpoints: true,
        saves: true,
        headless: false,
        only_views: false,
        default_limits: false,
        adapter: Choice { wanted: Wanted::Any, needs_gpu: false },
    };
}

/// Opens an adapter and carries out commands, until they end or the engine fails. A lost device is
/// replaced.
pub async fn serve(
    options: Options,
    commands: impl Stream<Item = Command> + Unpin,
    mut emit: impl FnMut(Event),
) {
    let served = async {
        let mut commands = commands.fuse();
        let (mut remains, mut losses) = (None, Vec::new());
        loop {
            let gpu = Gpu::open(options.adapter, options.default_limits).await?;
            known_answers::check(&gpu).await?;
            let adapter = gpu.adapter.clone();
            let mut engine = Engine::new(gpu, options);
            match remains.take() {
                Some(remains) => engine.recover(remains, &mut emit).await?,
                None => emit(Event::Ready(adapter)),
            }
            let lost = match engine.run(&mut commands, &mut emit).await {
                Err(lost @ Failure::DeviceLost(_)) => lost,
                ended => return ended,
            };
            let last = engine.into_remains();
            let Some(steps) = last.steps() else { return Err(lost) };
            losses.push(steps);
            if losses.ends_with(&[steps; LOSSES_IN_ONE_PLACE]) {
                return Err(lost);
            }
            remains = Some(last);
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
        if !sender.is_closed() {
            match answer(event) {
                Some(commands) => {
                    commands.into_iter().for_each(|command| drop(sender.unbounded_send(command)))
                }
                None => sender.close_channel(),
            }
        }
    };
    // The receiver must outlive a failure, or the channel would be closed when that is told.
    serve(options, &mut commands, emit).await;
}

/// They stay loaded until the result is dropped.
pub fn load_drivers() -> impl Sized {
    crate::adapter::instance()
}

/// Floating-point operations that an experiment's networks need for each step of training.
pub fn flops_per_step(experiment: Experiment) -> rollick_core::Result<f64> {
    Ok(flops::per_step(&Shape::new(Plan::new(experiment)?, Tuning::GPU)))
}

/// Times each kernel of an experiment's update.
pub async fn profile(experiment: Experiment, adapter: Choice) -> Result<Profile, Refusal> {
    crate::benchmark::profile::profile(&Gpu::open(adapter, false).await?, experiment).await
}

/// The name and WGSL of every kernel, for each kind of adapter that a browser may have.
pub fn shaders() -> rollick_core::Result<BTreeMap<String, String>> {
    Ok(composed::sources(composed::browser_shapes()?.into_iter()))
}
