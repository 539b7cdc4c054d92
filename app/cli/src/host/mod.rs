//! The program that embeds the command on this thread, if one does. Output and Ctrl-C then go through that.

mod watch;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use indicatif::ProgressDrawTarget;
use rollick_engine::host::Simulators;

pub use self::watch::Watch;

/// What a program gives the command, in the place of a terminal.
pub trait Host {
    /// Shows a line that the command would write to standard error.
    fn note(&self, text: &str);

    fn progress(&self) -> ProgressDrawTarget;

    /// How often it has been asked to stop. Training is saved after the first, and abandoned after the second.
    fn interruptions(&self) -> u32;

    /// They step the experiment's environment, if that is external.
    fn simulators(&self) -> Option<Simulators>;

    /// Whether it wants `watch` to be called.
    fn is_watching(&self) -> bool;

    /// Training waits at each evaluation until this has returned.
    fn watch(&self, watch: &mut Watch);

    /// Takes the last save of training, however that has ended.
    fn keep(&self, run_file: &[u8]);
}

pub(crate) struct Context {
    pub(crate) host: Rc<dyn Host>,
    /// This is what the command would write to standard output.
    pub(crate) printed: RefCell<String>,
    /// Whether the first interruption waits for a save.
    pub(crate) is_deferred: Cell<bool>,
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<Context>>> = const { RefCell::new(None) };
}

pub(crate) fn current() -> Option<Rc<Context>> {
    CURRENT.with_borrow(Clone::clone)
}

/// A host's `watch` may run another command within this one.
pub(crate) fn within<T>(host: Rc<dyn Host>, work: impl FnOnce(&Context) -> T) -> T {
    let (printed, is_deferred) = Default::default();
    let context = Rc::new(Context { host, printed, is_deferred });
    let outer = CURRENT.replace(Some(context.clone()));
    let result = work(&context);
    CURRENT.set(outer);
    result
}
