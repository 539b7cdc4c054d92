//! `rollick-desktop`: the page in a native window. The page's `js/desktop.ts` is the other half.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod engine;
mod shelf;
mod site;
mod window;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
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

fn main() -> ExitCode {
    let Err(error) = window::run(Arguments::parse());
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
