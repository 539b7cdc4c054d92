//! Who beats whom in a tournament, as a table or as JSON.

use rollick_core::number::significant;
use rollick_core::standings::{Encounter, Entrant, Standing, Standings};
use serde_json::{Value, json};

use crate::{Result, output};

fn name(player: &Standing) -> String {
    match &player.entrant {
        Entrant::Named(name) => name.clone(),
        Entrant::Past(updates) => format!("update {updates}"),
    }
}

pub(crate) fn describe(standings: &Standings) -> Value {
    let describe = |player: &Standing| {
        let each = |figure: fn(Encounter) -> f32| {
            Vec::from_iter(player.against.iter().map(|met| met.map(figure)))
        };
        json!({
            "name": name(player),
            "rating": player.rating,
            "wins": each(|met| met.wins),
            "scores": each(|met| met.score),
        })
    };
    json!({ "games": standings.games, "players": Vec::from_iter(standings.players.iter().map(describe)) })
}

pub(crate) fn print(standings: &Standings) -> Result<()> {
    print_table(standings, |met| format!("{:.0}%", 100.0 * met.wins))?;
    output::print(format_args!(
        "\nA row has the share of {} games that its player won against each other. A draw counts half.",
        standings.games
    ))?;
    // Where every game is won or lost by 1, the mean scores say no more than the wins.
    let mut encounters = standings.players.iter().flat_map(|player| &player.against).flatten();
    if encounters.all(|met| (met.score - (2.0 * met.wins - 1.0)).abs() < 1e-4) {
        return Ok(());
    }
    print_table(standings, |met| significant(met.score.into(), 2))?;
    output::print(
        "\nThese are the mean scores of the same games. Ratings count wins and not their size, so judge by these.",
    )
}

fn print_table(standings: &Standings, figure: fn(Encounter) -> String) -> Result<()> {
    let places = Vec::from_iter((1..=standings.players.len()).map(|place| place.to_string()));
    let row = |(place, player): (&String, &Standing)| {
        let head = [place.clone(), name(player), (player.rating.round() as i32).to_string()];
        let cells = player.against.iter().map(|met| met.map_or("-".into(), figure));
        head.into_iter().chain(cells).collect()
    };
    let header = ["", "player", "rating"].into_iter().chain(places.iter().map(String::as_str));
    output::print("")?;
    output::print_table(header, places.iter().zip(&standings.players).map(row))
}
