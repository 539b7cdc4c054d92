//! The list of commands, and what each one's `--help` says.

use clap::{Arg, Command, CommandFactory};

use super::{Parts, table};
use crate::Arguments;

pub(super) fn parts() -> Parts {
    let mut program = Arguments::command().disable_help_subcommand(true);
    program.build();
    let row = |command: &Command| {
        [format!("[`{0}`](#{0})", command.get_name()), command.get_about().unwrap().to_string()]
    };
    let list = table(["Command", "Does"], program.get_subcommands().map(row));
    let each = program.get_subcommands_mut().map(|one| (one.get_name().into(), describe(one)));
    each.chain([("commands".into(), list)]).collect()
}

fn describe(command: &mut Command) -> String {
    let usage = command.render_usage().to_string();
    let (usage, about) = (usage.trim_start_matches("Usage: "), command.get_about().unwrap());
    let is_own = |one: &&Arg| !one.is_global_set() && !one.is_hide_set() && one.get_id() != "help";
    let rows = Vec::from_iter(command.get_arguments().filter(is_own).map(row));
    match rows.is_empty() {
        true => format!("{about}.\n"),
        false => format!("{about}.\n\n`{usage}`\n\n{}", table(["Argument", "Meaning"], rows)),
    }
}

fn row(argument: &Arg) -> [String; 2] {
    let mut meaning = argument.get_help().expect("every argument has help").to_string();
    if argument.get_action().takes_values() {
        let values = argument.get_possible_values();
        let values = Vec::from_iter(values.iter().map(|value| value.get_name()));
        if !values.is_empty() {
            meaning += &format!(": `{}`", values.join("`, `"));
        }
        if let [default] = argument.get_default_values() {
            meaning += &format!(". The default is `{}`", default.display());
        }
    }
    [format!("`{argument}`"), meaning]
}
