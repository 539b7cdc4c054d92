//! What Ctrl-C does, and the other signals that ask the command to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, Weak};

use rollick_system::Target;

use crate::host;

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);
static CLAIMED: Mutex<Vec<Weak<Target>>> = Mutex::new(Vec::new());

/// From here on the first Ctrl-C is only noted, so that there is time to save.
pub(crate) fn defer() {
    if let Some(context) = host::current() {
        return context.is_deferred.set(true);
    }
    IS_DEFERRED.store(true, Ordering::Relaxed);
    listen();
}

pub(crate) fn is_requested() -> bool {
    let of_host = host::current().map(|context| context.host.interruptions() > 0);
    of_host.unwrap_or_else(|| IS_REQUESTED.load(Ordering::Relaxed))
}

/// Where a program of its own would exit, an embedded command must return.
pub(crate) fn ends_embedded_command() -> bool {
    host::current().is_some_and(|it| it.host.interruptions() > it.is_deferred.get().into())
}

/// Its lock is removed even if Ctrl-C ends the command.
pub(crate) fn release_on_exit(target: &Arc<Target>) {
    if host::current().is_none() {
        CLAIMED.lock().expect("no holder panics").push(Arc::downgrade(target));
        listen();
    }
}

fn listen() {
    static LISTENING: Once = Once::new();
    let on_signal = || {
        if IS_REQUESTED.swap(true, Ordering::Relaxed) || !IS_DEFERRED.load(Ordering::Relaxed) {
            let claimed = CLAIMED.lock().expect("no holder panics");
            claimed.iter().filter_map(Weak::upgrade).for_each(|target| target.abandon());
            std::process::exit(1);
        }
    };
    LISTENING.call_once(|| rollick_system::on_stop(on_signal).expect("no other handler is set"));
}
