//! How the returns of the latest evaluation are spread, and their tail.

use leptos::prelude::*;
use rollick_core::number::significant;
use rollick_core::returns::Returns;

use crate::games::run_name;
use crate::state::{Session, Showcase};
use crate::ui::explained;

/// It is of the run that the stage shows.
#[component]
pub(super) fn ReturnsCard() -> impl IntoView {
    let (session, showcase) = (Session::get(), Showcase::get());
    move || {
        let (history, run, settings) =
            (session.history.read(), session.run.get(), session.settings.read());
        let returns =
            history.latest(run)?.returns.as_ref().filter(|_| !showcase.is_on_stage.get())?;
        let several = settings.as_ref().filter(|settings| settings.seeds > 1);
        let whose =
            several.map_or(String::new(), |settings| format!("{}. ", run_name(settings, run)));
        let [low, high, tail] =
            [returns.low, returns.high, returns.tail].map(|it| significant(it, 3));
        let summary = format!(
            "{whose}The tail in red, the {} of episodes, has a mean of {tail}.",
            returns.tail_name()
        );
        Some(view! {
            <section class="card returns" aria-label="Spread of returns">
                <hgroup><h2>"Spread of returns"</h2> <p class="help">{explained(&summary)}</p></hgroup>
                <p class="histogram muted figures">{low} <span role="img" aria-label="Episodes by their return">{bars(returns)}</span> {high}</p>
            </section>
        })
    }
}

/// A bin with a single episode still shows. Its part that is in the tail is coloured from the bottom.
fn bars(Returns { counts, tail_share, .. }: &Returns) -> impl IntoView + use<> {
    let most = counts.iter().copied().fold(1, u32::max);
    let mut in_tail = tail_share * f64::from(counts.iter().sum::<u32>());
    let bar = |&count: &u32| {
        let tail = (100.0 * in_tail / f64::from(count.max(1))).clamp(0.0, 100.0) as u32;
        in_tail -= f64::from(count);
        let height = format!("{}%", 5 * (20 * count).div_ceil(most));
        view! { <i title=format!("Episodes: {count}") style:height=height style=("--tail", format!("{tail}%")) /> }
    };
    counts.iter().map(bar).collect_view()
}
