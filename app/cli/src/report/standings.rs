//! Who beats whom in a tournament, as a table or as JSON.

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
    let places = Vec::from_iter((1..=standings.players.len()).map(|place| place.to_string()));
    let row = |(place, player): (&String, &Standing)| {
        let cell = |met: &Option<Encounter>| {
            met.map_or("-".into(), |met| format!("{:.0}%", 100.0 * met.wins))
        };
        let head = [place.clone(), name(player), (player.rating.round() as i32).to_string()];
        head.into_iter().chain(player.against.iter().map(cell)).collect()
    };
    let header = ["", "player", "rating"].into_iter().chain(places.iter().map(String::as_str));
    output::print("")?;
    output::print_table(header, places.iter().zip(&standings.players).map(row))?;
    output::print(format_args!(
        "\nA row has the share of {} games that its player won against each other. A draw counts half.",
        standings.games
    ))
}
