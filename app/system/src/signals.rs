//! The signals that ask a program to stop.

/// Calls `handler` on Ctrl-C, SIGTERM and SIGHUP. A program that was started with SIGHUP ignored, as
/// by `nohup`, goes on ignoring it.
pub fn on_stop(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    #[cfg(unix)]
    let was_ignored = ignore_hangups();
    ctrlc::set_handler(handler)?;
    #[cfg(unix)]
    if was_ignored {
        ignore_hangups();
    }
    Ok(())
}

/// Returns whether they were ignored already.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore_hangups() -> bool {
    // SAFETY: Ignoring a signal installs no code, and the old handler is only compared.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}
