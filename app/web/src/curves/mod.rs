//! How the agents have done over the course of training.

mod measures;
mod options;
mod pinned;

use leptos::prelude::*;
use rollick_core::Experiment;

use self::measures::{Axis, DIAGNOSTICS, DIFFICULTY, Measure, SCORE};
use self::options::{Options, OptionsBar};
pub(crate) use self::pinned::Pinned;
use crate::state::{History, Session, Settings};
use crate::ui::{Card, Chart, Line, explained};

/// The score, what each term pays, and a choice of other measures.
#[component]
pub(crate) fn Curves() -> impl IntoView {
    let (session, settings, pinned) = (Session::get(), Settings::get(), Pinned::get());
    let options = Options::default();
    let of = move |measure: Measure| {
        let mut lines = measure.lines(&session.history.read(), options.axis.get());
        let line = |(_, history): &(_, History)| measure.pinned_line(history, options.axis.get());
        lines.extend(pinned.run.read().as_ref().map(line));
        lines
    };
    let of_experiment = move |lines: fn(&History, &Experiment, Axis) -> Vec<Line>| {
        move || lines(&session.history.read(), &settings.experiment.read(), options.axis.get())
    };
    let is_learned = move || settings.experiment.read().learns_reward();
    // A learned term has a chart of its own.
    let has_other_terms = move || !is_learned() || settings.experiment.read().reward.len() > 1;

    let constraint = move |name: String| {
        let (title, label) = (name.clone(), format!("Cost of {name}"));
        let chart = label.clone();
        let lines =
            move || measures::constraint(&session.history.read(), &name, options.axis.get());
        view! {
            <section class="card" aria-label=label>
                <header><h2>{title}</h2> <p class="muted">{explained("a constraint's cost in an episode")}</p></header>
                <Curve name=chart options lines />
            </section>
        }
    };
    let constraints = move || Vec::from_iter(settings.experiment.read().constraint.keys().cloned());

    let wanted = RwSignal::new(0);
    let offered = Memo::new(move |_| {
        let history = session.history.read();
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
    let band = move || match settings.experiment.read().seeds {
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
        <Show when=move || !settings.experiment.read().curriculum.is_empty()>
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
    let (session, settings) = (Session::get(), Settings::get());
    let lines = Memo::new(move |_| {
        lines().into_iter().map(|line| line.smoothed(options.smoothing.get())).collect()
    });
    let span = Memo::new(move |_| match options.axis.get() {
        Axis::Steps => session.history.read().steps_in_the_end(&settings.experiment.read()) as f64,
        Axis::Seconds => 1.0,
    });
    let marks = Memo::new(move |_| {
        session.history.read().edits().map(|at| options.axis.get().place(at)).collect::<Vec<_>>()
    });

    view! { <Chart name lines span marks zoom=options.zoom /> }
}
