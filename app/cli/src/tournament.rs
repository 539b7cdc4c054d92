//! The tournament that `rollick compare` holds between the runs of one game.

use std::path::PathBuf;

use rollick_core::experiment::sweep::label;
use rollick_core::message::{Command, View, Viewed};
use rollick_core::run_file::{RunFile, SweepFile};
use rollick_core::standings::Standings;
use rollick_core::tournament::{Contestant, Tournament};

use crate::{Result, adapter, engine};

#[derive(clap::Args)]
#[group(id = "tournament")]
pub(crate) struct Arguments {
    /// In the tournament between runs of one game, the games that each pair plays.
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = clap::value_parser!(u32).range(2..=1024))]
    games: u32,
    /// Hold no tournament, and so need no GPU.
    #[arg(long, conflicts_with = "games")]
    no_tournament: bool,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

/// There is one only if all the files are of one game with opponents.
pub(crate) fn hold(
    files: &[(&PathBuf, SweepFile)],
    arguments: &Arguments,
) -> Result<Option<Standings>> {
    let contestants = Vec::from_iter(files.iter().flat_map(contestants));
    let game = |one: &Contestant| {
        let environment = one.file.experiment.environment();
        environment.is_contest().then(|| environment.name.clone())
    };
    let first = contestants.first().and_then(game);
    if arguments.no_tournament
        || first.is_none()
        || contestants.iter().any(|one| game(one) != first)
    {
        return Ok(None);
    }
    let tournament = Tournament::new(&contestants, arguments.games).map_err(|error| {
        error.with_help("leave some files out, or compare only their scores with `--no-tournament`")
    })?;
    let (contestants, pool) = (contestants.len() as u32, tournament.pool.to_bytes().into());
    let load = Command::Load(tournament.experiment.clone().into());
    let job = (load, vec![View::Tournament { contestants, pool }]);
    Ok(match engine::views(vec![job], arguments.adapter.options())?.1.pop() {
        Some(Viewed::Standings(standings)) => Some(tournament.results(standings)),
        _ => None,
    })
}

/// Each run is named by its file, and by as much more as tells it from the others there.
fn contestants<'a>((path, file): &'a (&PathBuf, SweepFile)) -> Vec<Contestant<'a>> {
    let of_part = |(first, part): (&'a u32, &'a RunFile)| {
        (0..).zip(&part.manifest.runs).map(move |(run, saved)| {
            let words = [
                Some(path.display().to_string()),
                Some(label(&file.experiment.swept_in_run(first + run)))
                    .filter(|label| !label.is_empty()),
                (file.experiment.seeds > 1).then(|| format!("seed {}", saved.seed)),
            ];
            let name = Vec::from_iter(words.into_iter().flatten()).join(", ");
            Contestant { name, file: part, run }
        })
    };
    file.parts.iter().flat_map(of_part).collect()
}
