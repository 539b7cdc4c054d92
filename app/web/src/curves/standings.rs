//! The table of who beats whom, among a game's past policies and fixed opponents.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::{View, Viewed};
use rollick_core::number::{compact, significant};
use rollick_core::standings::{Encounter, Entrant, Standings};

use crate::state::{Engine, Session};
use crate::ui::colours::{css, of_sign};
use crate::ui::menu;

/// So many players fit the column of curves, and can be taken in at a glance.
const GLANCE: usize = 7;
/// The share of a cell's colour for the clearest result, in percent. More would make its text hard to read.
const STRONGEST: f32 = 55.0;

#[component]
pub(super) fn WhoBeatsWhom() -> impl IntoView {
    let (session, engine, standings) = (Session::get(), Engine::get(), follow());
    let (by_score, shows_all) = (RwSignal::new(false), RwSignal::new(false));
    let count = Memo::new(move |_| standings.read().as_ref().map_or(0, |it| it.players.len()));
    let is_empty = Memo::new(move |_| count.get() == 0 || engine.is_loading());
    let name = move |entrant: &Entrant| match entrant {
        Entrant::Named(name) => name.clone(),
        Entrant::Past(0) => "untrained".into(),
        Entrant::Past(age) => {
            format!("{} steps", compact(session.history.read_untracked().after(*age).steps as f64))
        }
    };
    let table = move || {
        let standings = standings.read();
        let Standings { players, games } = standings.as_ref()?;
        let named = players.iter().filter(|it| matches!(it.entrant, Entrant::Named(_))).count();
        let shown = shown(players.len(), named, if shows_all.get() { usize::MAX } else { GLANCE });
        let encounters = players.iter().flat_map(|player| player.against.iter().flatten());
        let largest = encounters.map(|met| met.score.abs()).fold(f32::MIN_POSITIVE, f32::max);
        let heading = |(place, index): (usize, &usize)| {
            let name = name(&players[*index].entrant);
            view! { <th scope="col" title=name.clone()>{place + 1} <span class="unseen">" " {name.clone()}</span></th> }
        };
        let row = |(place, index): (usize, &usize)| {
            let player = &players[*index];
            let cell =
                |other: &usize| cell(player.against[*other], by_score.get().then_some(largest));
            view! {
                <tr>
                    <th scope="row"><strong>{format!("{}. ", place + 1)}</strong> {name(&player.entrant)}</th>
                    <td>{(player.rating.round() as i32).to_string()}</td>
                    {shown.iter().map(cell).collect_view()}
                </tr>
            }
        };
        Some(view! {
            <table class="standings">
                <caption>{format!("Each pair played {games} games. Blue is a win for the row.")}</caption>
                <thead><tr><th scope="col">"Player"</th> <th scope="col">"Rating"</th> {shown.iter().enumerate().map(heading).collect_view()}</tr></thead>
                <tbody>{shown.iter().enumerate().map(row).collect_view()}</tbody>
            </table>
        })
    };
    let figures = [(false, "Games won, in %"), (true, "Mean score")];

    view! {
        <p class="help" hidden=move || !is_empty.get()>"It fills in as your policy trains, and meets its past selves."</p>
        <div class="study-scroll" role="group" aria-label="Standings" tabindex="0" hidden=is_empty>{table}</div>
        <div class="bar" hidden=is_empty>
            {menu("Figure of each pair", figures, move || by_score.get(), move |chosen| by_score.set(chosen))}
            <label class="check" hidden=move || { count.get() <= GLANCE }><input type="checkbox" bind:checked=shows_all /> "All players"</label>
        </div>
    }
}

/// The viewed run's standings. They are asked for anew when a policy has joined the pool, one request at a time.
fn follow() -> RwSignal<Option<Standings>> {
    let (session, standings, is_busy) = (Session::get(), RwSignal::new(None), RwSignal::new(false));
    let due = Memo::new(move |_| {
        let (running, updates) = (session.running.read(), session.history.read().now.updates);
        let running = running.as_ref().filter(|it| updates > 0 && it.environment.is_contest())?;
        Some((
            running.load,
            session.run.get(),
            updates / running.current.agents.as_ref()?.snapshot_every,
        ))
    });
    Effect::new(move |asked: Option<Option<_>>| {
        let (asked, now) = (asked.flatten(), due.get());
        if now.is_none() {
            standings.set(None);
        } else if is_busy.get() || asked == now {
            return asked;
        } else {
            is_busy.set(true);
            spawn_local(async move {
                if let Ok(Viewed::Standings(found)) = session.viewed(View::Standings).await {
                    standings.try_set(due.try_get_untracked().flatten().map(|_| found));
                }
                is_busy.try_set(false);
            });
        }
        now
    });
    standings
}

/// The places of at most `most` players, from the latest back. The first `named` always stay, with the latest
/// policy, the oldest and some between.
fn shown(players: usize, named: usize, most: usize) -> Vec<usize> {
    let past = players - named;
    let kept = past.min(most.saturating_sub(named).max(2));
    let picked = (0..kept).map(|pick| named + pick * (past - 1) / (kept - 1).max(1));
    (0..named).chain(picked).rev().collect()
}

/// It gives the mean score if there is a `largest` one to measure its colour by, and else the share of wins.
fn cell(encounter: Option<Encounter>, largest: Option<f32>) -> impl IntoView {
    let (text, lead) = match (encounter, largest) {
        (None, _) => ("–".into(), 0.0),
        (Some(met), Some(largest)) => (significant(met.score.into(), 2), met.score / largest),
        (Some(met), None) => (format!("{:.0}", 100.0 * met.wins), 2.0 * met.wins - 1.0),
    };
    let (colour, share) = (css(of_sign(lead)), STRONGEST * lead.abs());
    view! { <td style:background=format!("color-mix(in srgb, {colour} {share:.0}%, var(--inset))")>{text}</td> }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn a_glance_has_the_fixed_opponents_and_the_policies_at_both_ends() {
        assert_eq!(shown(15, 3, 7), [14, 10, 6, 3, 2, 1, 0]);
        assert_eq!(shown(3, 2, 7), [2, 1, 0]);
        assert_eq!(shown(12, 8, 7)[..3], [11, 8, 7]);
        assert_eq!(shown(15, 3, usize::MAX).len(), 15);
    }
}
