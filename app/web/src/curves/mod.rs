//! How the agents have done over the course of training.

mod chart;
mod legend;
mod line;
mod measures;
mod options;

use leptos::prelude::*;
use rollick_core::Experiment;

pub(crate) use self::chart::Chart;
pub(crate) use self::line::{Line, Style};
use self::measures::{Axis, DIAGNOSTICS, DIFFICULTY, Measure, SCORE};
use self::options::{Options, OptionsBar};
use crate::card::Card;
use crate::glossary::explained;
use crate::store::{History, Store};

/// The score, what each term pays, and a choice of other measures.
#[component]
pub(crate) fn Curves() -> impl IntoView {
    let (store, options) = (Store::get(), Options::new());
    let of = move |measure: Measure| {
        let mut lines = measure.lines(&store.history.read(), options.axis.get());
        let pinned = store.pinned.read();
        lines.extend(
            pinned.as_ref().map(|pinned| measure.pinned_line(&pinned.history, options.axis.get())),
        );
        lines
    };
    let of_experiment = move |lines: fn(&History, &Experiment, Axis) -> Vec<Line>| {
        move || lines(&store.history.read(), &store.experiment.read(), options.axis.get())
    };
    let is_learned = move || store.experiment.read().learns_reward();
    // A learned term has a chart of its own.
    let has_other_terms = move || !is_learned() || store.experiment.read().reward.len() > 1;

    let constraint = move |name: String| {
        let (title, label) = (name.clone(), format!("Cost of {name}"));
        let chart = label.clone();
        let lines = move || measures::constraint(&store.history.read(), &name, options.axis.get());
        view! {
            <section class="card" aria-label=label>
                <header><h2>{title}</h2> <p class="muted">{explained("a constraint's cost in an episode")}</p></header>
                <Curve name=chart options lines />
            </section>
        }
    };
    let constraints = move || Vec::from_iter(store.experiment.read().constraint.keys().cloned());

    let wanted = RwSignal::new(0);
    let offered = Memo::new(move |_| {
        let history = store.history.read();
        // A choice outlasts a restart, until an update shows what the new run has.
        let is_awaited = |index| index == wanted.get() && history.updates.latest().is_none();
        let has = |index: &usize| DIAGNOSTICS[*index].2.is_in(&history) || is_awaited(*index);
        Vec::from_iter((0..DIAGNOSTICS.len()).filter(has))
    });
    let chosen =
        Memo::new(move |_| if offered.read().contains(&wanted.get()) { wanted.get() } else { 0 });
    let choose = move |event| wanted.set(event_target_value(&event).parse().unwrap_or(0));
    let option = move |index: usize| view! { <option value=index prop:selected=move || chosen.get() == index>{DIAGNOSTICS[index].0}</option> };
    let choices = move || offered.get().into_iter().map(option).collect_view();
    let meaning = move || explained(DIAGNOSTICS[chosen.get()].1);
    let band = move || match store.experiment.read().seeds {
        1 => String::new(),
        seeds => format!(
            " Lines are means of {seeds} seeds, and bands run from the lowest to the highest."
        ),
    };

    view! {
        <OptionsBar options />
        <Card title="Score" note="what you want from an episode">
            <Curve name="Score" options lines=move || of(SCORE) />
        </Card>
        <Show when=move || !store.experiment.read().curriculum.is_empty()>
            <Card title="Difficulty" note="0 is easy, 1 is the target">
                <Curve name="Difficulty" options lines=move || of(DIFFICULTY) />
            </Card>
        </Show>
        <For each=constraints key=String::clone children=constraint />
        <Show when=is_learned>
            <Card title="Learned reward" note="rising alone is over-optimising">
                <Curve name="Learned reward" options lines=of_experiment(measures::learned) />
            </Card>
            <Card title="Held-out accuracy" note="0.5 is guessing">
                <Curve name="Held-out accuracy" options lines=of_experiment(measures::accuracy) />
            </Card>
        </Show>
        <Show when=has_other_terms>
            <Card title="Reward by term" note="in an evaluation episode">
                <Curve name="Reward by term" options lines=of_experiment(measures::terms) />
            </Card>
        </Show>
        <section class="card" aria-label="Diagnostics">
            <header>
                <select class="small heading" aria-label="Measure" on:change=choose>{choices}</select>
                <p class="muted">{meaning}</p>
            </header>
            <Curve name="Diagnostics" options lines=move || of(DIAGNOSTICS[chosen.get()].2) />
        </section>
        <p class="footnote muted">
            {explained("Training has exploration noise; evaluation has none. Dashes mark edits. Drag to zoom.")} {move || explained(&band())}
        </p>
    }
}

/// A chart over the course of training.
#[component]
fn Curve(
    #[prop(into)] name: String,
    options: Options,
    lines: impl Fn() -> Vec<Line> + Send + Sync + 'static,
) -> impl IntoView {
    let store = Store::get();
    let lines = Memo::new(move |_| {
        lines().into_iter().map(|line| line.smoothed(options.smoothing.get())).collect()
    });
    let span = Memo::new(move |_| match options.axis.get() {
        Axis::Steps => store.history.read().steps_in_the_end(&store.experiment.read()) as f64,
        Axis::Seconds => 1.0,
    });
    let marks = Memo::new(move |_| {
        store.history.read().edits().map(|at| options.axis.get().place(at)).collect::<Vec<_>>()
    });

    view! { <Chart name lines span marks zoom=options.zoom /> }
}
