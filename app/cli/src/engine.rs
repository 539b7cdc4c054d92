//! Runs the engine on one experiment, for a command that follows its events.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use rollick_core::Adapter;
use rollick_core::message::{Command, Event, Step, SweepEvent, View, Viewed};
use rollick_core::scene::Drawing;
use rollick_engine::host::{self, Options};

use crate::source::Opened;
use crate::{Problem, Result, interrupt, output};

pub(crate) const HOW_TO_GET_AN_ADAPTER: &str = if cfg!(target_os = "linux") {
    "Install your GPU's Vulkan driver. Without a GPU, a software one will do: on Debian or Ubuntu,\n  \
     sudo apt install libvulkan1 mesa-vulkan-drivers"
} else {
    "Install or update your GPU's driver: Rollick needs Metal, Direct3D 12 or Vulkan."
};

/// Go on and send these commands, or end with a result.
pub(crate) type Reaction<T> = Result<ControlFlow<T, Vec<Command>>>;

/// `first` loads the experiment. `react` sees every event from then on, except for errors.
pub(crate) fn follow<T>(
    first: impl IntoIterator<Item = Command>,
    options: Options,
    mut react: impl FnMut(Event) -> Reaction<T>,
) -> Result<(Adapter, T)> {
    let (mut adapter, mut ending, mut first) = (None, None, Some(first));
    let answer = |event| {
        let reaction = match event {
            Event::Ready(ready) => {
                warn_if_software(&ready);
                adapter = Some(ready);
                return Some(first.take().into_iter().flatten().collect());
            }
            _ if interrupt::ends_embedded_command() => Err(Problem::Interrupted("Stopped.".into())),
            // Ctrl-C may also end the processes that step a host's environment, and the run can still be saved.
            Event::Refused(_) | Event::Sweep(SweepEvent::Refused(_))
                if interrupt::is_requested() =>
            {
                react(event)
            }
            Event::Refused(error)
            | Event::Sweep(SweepEvent::Refused(error))
            | Event::Viewed { viewed: Viewed::Refused(error), .. } => Err(error.into()),
            Event::Failed(failure) => Err(failure.into()),
            event => react(event),
        };
        match reaction {
            Ok(ControlFlow::Continue(commands)) => return Some(commands),
            Ok(ControlFlow::Break(result)) => ending = Some(Ok(result)),
            Err(problem) => ending = Some(Err(problem)),
        }
        None
    };
    pollster::block_on(host::converse(options, answer));
    let result = ending.unwrap_or(Err(Problem::NoAdapter))?;
    Ok((adapter.ok_or(Problem::NoAdapter)?, result))
}

/// One program may start the engine many times, and says this once.
fn warn_if_software(adapter: &Adapter) {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    if adapter.software && !HAS_WARNED.swap(true, Ordering::Relaxed) {
        let name = &adapter.name;
        output::note(format!("No GPU is in use: {name} runs on the CPU, which is much slower."));
    }
}

/// Loads without training, and takes one view of a run after another. `next` asks for each: it gets the view
/// before, or `None` when the engine has just loaded. The drawing of the world is returned with its result.
pub(crate) fn view<T>(
    opened: Opened,
    run: u32,
    options: Options,
    mut next: impl FnMut(Option<Viewed>) -> Result<ControlFlow<T, View>>,
) -> Result<(Adapter, Drawing, T)> {
    let (mut drawing, options) = (Drawing::new(), Options { only_views: true, ..options });
    let (adapter, result) = follow([opened.command()], options, |event| {
        let viewed = match event {
            Event::Loaded { world, .. } => {
                drawing = world;
                None
            }
            Event::Viewed { viewed, .. } => Some(viewed),
            _ => return Ok(ControlFlow::Continue(Vec::new())),
        };
        Ok(next(viewed)?.map_continue(|view| vec![Command::View { id: 0, run, view }]))
    })?;
    Ok((adapter, drawing, result))
}

/// Gives each command that loads something in turn, and takes its views without training. Their answers
/// are returned in order.
pub(crate) fn views(
    jobs: Vec<(Command, Vec<View>)>,
    options: Options,
) -> Result<(Adapter, Vec<Viewed>)> {
    let viewing = |view| Command::View { id: 0, run: 0, view };
    let each =
        |(load, views): (_, Vec<_>)| [load].into_iter().chain(views.into_iter().map(viewing));
    let (mut commands, mut answers) = (jobs.into_iter().flat_map(each), Vec::new());
    let (adapter, ()) =
        follow(commands.next(), Options { only_views: true, ..options }, |event| {
            match event {
                Event::Loaded { .. } => {}
                Event::Viewed { viewed, .. } => answers.push(viewed),
                _ => return Ok(ControlFlow::Continue(Vec::new())),
            }
            Ok(commands
                .next()
                .map_or(ControlFlow::Break(()), |next| ControlFlow::Continue(vec![next])))
        })?;
    Ok((adapter, answers))
}

/// Refuses an episode that a fault has cut short.
pub(crate) fn sound(steps: Vec<Step>) -> Result<Vec<Step>> {
    match steps.last().and_then(|step| step.fault.as_ref()) {
        Some(fault) => Err(Problem::Training(fault.to_string())),
        None => Ok(steps),
    }
}
