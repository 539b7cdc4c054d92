//! `rollick-desktop`: the page in a native window. The page's `js/desktop.ts` is the other half.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod engine;
mod manual;
#[cfg(target_os = "macos")]
mod menu;
mod site;
mod view;
mod window;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use rfd::{MessageDialog, MessageLevel};
use rollick_core::link;

/// A reinforcement-learning playground that trains on your GPU.
#[derive(Parser)]
#[command(name = "rollick-desktop", version)]
struct Arguments {
    /// A run file, an experiment file or a link to open.
    source: Option<OsString>,
    /// The address of the page, for the links that Share makes.
    #[arg(long, value_name = "URL", env = "ROLLICK_BASE", default_value = link::DEFAULT_BASE)]
    base: String,
    /// Where runs are kept. The default is `rollick` in your data folder.
    #[arg(long, value_name = "DIR", env = "ROLLICK_DATA")]
    data: Option<PathBuf>,
    /// Let WebKit's WebDriver drive the window.
    #[arg(long, hide = true)]
    automation: bool,
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A release for Windows is a windowed program, so what it prints goes nowhere.
const HAS_CONSOLE: bool = cfg!(any(not(windows), debug_assertions));

fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|answer| {
        // The help and the version come this way too.
        let level = if answer.use_stderr() { MessageLevel::Error } else { MessageLevel::Info };
        show_without_console(level, answer.to_string());
        answer.exit()
    });
    let Err(error) = window::run(arguments);
    eprintln!("error: {error}");
    show_without_console(MessageLevel::Error, format!("Rollick cannot start: {error}."));
    ExitCode::FAILURE
}

fn show_without_console(level: MessageLevel, text: String) {
    if !HAS_CONSOLE {
        MessageDialog::new().set_level(level).set_title("Rollick").set_description(text).show();
    }
}
