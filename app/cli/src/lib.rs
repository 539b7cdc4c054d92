//! The `rollick` command, as a program and for the Python package to embed.
//!
//! Internal: nothing here is a promised API.

mod adapter;
mod baselines;
mod bench;
mod check;
mod compare;
mod destination;
pub mod embedded;
mod engine;
mod estimate;
mod eval;
mod export;
mod host;
mod interrupt;
mod link;
mod lists;
#[cfg(test)]
mod manual;
mod merge;
mod new_env;
mod output;
mod over;
mod preview;
mod record;
mod report;
mod robustness;
mod schema;
mod search;
mod source;
mod step;
mod tournament;
mod train;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use rollick_core::message::Failure;

/// A reinforcement-learning playground that trains on your GPU.
#[derive(Parser)]
#[command(name = "rollick", version, after_help = "Try: rollick train cartpole")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print only JSON to standard output.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Train, or go on from a run file, and evaluate the result.
    Train(train::Arguments),
    /// Show what a reward asks for, with a planner and no training.
    Preview(preview::Arguments),
    /// Evaluate a run file's policies against its baselines, or an experiment's baselines alone.
    Eval(eval::Arguments),
    /// Estimate from a log what a run file's policies are worth, without playing them.
    Estimate(estimate::Arguments),
    /// Keep episodes of a run file's policy, or of a baseline: as a log in CSV, or as demonstrations in a run file.
    Record(record::Arguments),
    /// Say which of some run files' variants is best, with intervals. Runs of one game also play a tournament, for which alone it needs a GPU.
    Compare(compare::Arguments),
    /// Evaluate a trained policy, or a baseline, over a grid of the environment's parameters.
    Robustness(robustness::Arguments),
    /// Evolve reward weights and learner settings towards the highest score.
    Search(search::Arguments),
    /// Join the shards of a sweep. Needs no GPU.
    Merge(merge::Arguments),
    /// Write a run file's policy, metrics or an episode in other tools' formats.
    Export(export::Arguments),
    /// Print the link that opens an experiment. Needs no GPU.
    Link(link::Arguments),
    /// Check an experiment, and print it with every setting filled in. Needs no GPU without --run.
    Check(check::Arguments),
    /// Write an environment's folder, to make your own from.
    NewEnv(new_env::Arguments),
    /// Take a step for each line of standard input, such as {"state": [0, 0, 0, 0], "action": 1}.
    Step(step::Arguments),
    /// Time training.
    Bench(bench::Arguments),
    /// List the environments.
    Envs,
    /// List the examples.
    Examples,
    /// List the GPUs, with the numbers that --adapter takes.
    Adapters,
    /// Print the JSON Schema with which editors complete an experiment file.
    Schema,
    /// Print the script with which a shell completes this command.
    Completions {
        /// The shell that the script is for.
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Input(#[from] rollick_core::Error),
    #[error("error: no GPU adapter was found\n{}", engine::HOW_TO_GET_AN_ADAPTER)]
    NoAdapter,
    #[error("error: {0}")]
    Engine(Failure),
    #[error("error: {0}")]
    Training(String),
    #[error("error: cannot write `{}`: {}", .0.display(), .1)]
    Write(PathBuf, std::io::Error),
    /// The message says how to go on.
    #[error("{0}")]
    Interrupted(String),
    #[error("error: cannot write the output: {0}")]
    Output(#[from] std::io::Error),
}

pub type Result<T> = std::result::Result<T, Problem>;

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        if failure == Failure::NoAdapter { Self::NoAdapter } else { Self::Engine(failure) }
    }
}

/// Carries out a command line, whose first word is the program's name. Returns the exit status.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    rollick_engine::host::allow_wide_vectors();
    match run(Arguments::parse_from(words)) {
        Ok(()) => 0,
        // Whoever was reading, such as `head`, has seen enough. So a command that has also failed
        // must return that failure, and not this one.
        Err(Problem::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => 0,
        Err(problem) => {
            output::note(&problem);
            if matches!(problem, Problem::Input(_)) { 2 } else { 1 }
        }
    }
}

fn run(Arguments { command, json }: Arguments) -> Result<()> {
    match command {
        Command::Train(arguments) => train::run(&arguments, json),
        Command::Preview(arguments) => preview::run(&arguments, json),
        Command::Eval(arguments) => eval::run(&arguments, json),
        Command::Estimate(arguments) => estimate::run(&arguments, json),
        Command::Record(arguments) => record::run(&arguments, json),
        Command::Compare(arguments) => compare::run(&arguments, json),
        Command::Robustness(arguments) => robustness::run(&arguments, json),
        Command::Search(arguments) => search::run(&arguments, json),
        Command::Merge(arguments) => merge::run(&arguments, json),
        Command::Export(arguments) => export::run(&arguments, json),
        Command::Link(arguments) => link::run(&arguments, json),
        Command::Check(arguments) => check::run(&arguments, json),
        Command::NewEnv(arguments) => new_env::run(&arguments, json),
        Command::Step(arguments) => step::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments, json),
        Command::Envs => lists::environments(json),
        Command::Examples => lists::examples(json),
        Command::Adapters => lists::adapters(json),
        Command::Schema => output::print_json(&schema::schema()),
        Command::Completions { shell } => print_completions(shell, json),
    }
}

fn print_completions(shell: clap_complete::Shell, json: bool) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "rollick", &mut script);
    let script = String::from_utf8_lossy(&script);
    if json {
        output::print_json(&serde_json::json!({ "script": script }))
    } else {
        output::print(script)
    }
}
