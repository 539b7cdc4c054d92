//! How the agents have done over the course of training.

mod chart;
mod legend;

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::metrics::Metrics;

pub(crate) use self::chart::{Chart, Line};
use crate::card::Card;
use crate::colours;
use crate::store::{Episodes, History, Store};

/// A name, what it measures, and its lines.
type Diagnostic = (&'static str, &'static str, fn(&History) -> Vec<Line>);

const DIAGNOSTICS: [Diagnostic; 7] = [
    ("Return", "what an episode is paid", |history| {
        of_episodes(history, |means| means.episodic_return)
    }),
    ("Episode length", "in steps", |history| of_episodes(history, |means| means.length)),
    ("Entropy", "how random the actions are", |history| of_updates(history, |at| at.entropy)),
    ("KL divergence", "how far an update moves the policy", |history| {
        of_updates(history, |at| at.approx_kl)
    }),
    ("Clip fraction", "the share of samples that PPO holds back", |history| {
        of_updates(history, |at| at.clipfrac)
    }),
    ("Value error", "the value network's mean squared error", |history| {
        of_updates(history, |at| at.value_loss)
    }),
    ("Explained variance", "1 when values predict returns exactly", |history| {
        of_updates(history, |at| at.explained_variance)
    }),
];

/// The score, what each term pays, and a choice of other measures.
#[component]
pub(crate) fn Curves() -> impl IntoView {
    let store = Store::get();
    let score = Memo::new(move |_| of_episodes(&store.history.read(), |means| means.score));
    let terms = Memo::new(move |_| of_terms(&store.history.read(), &store.experiment.read()));

    let chosen = RwSignal::new(0);
    let choose = move |event| chosen.set(event_target_value(&event).parse().unwrap_or(0));
    let option =
        |(index, (name, ..)): (usize, &Diagnostic)| view! { <option value=index>{*name}</option> };
    let options = DIAGNOSTICS.iter().enumerate().map(option).collect_view();
    let meaning = move || DIAGNOSTICS[chosen.get()].1.to_string();
    let diagnostic = Memo::new(move |_| DIAGNOSTICS[chosen.get()].2(&store.history.read()));

    view! {
        <Card title="Score" note="what you want from an episode">
            <Curve lines=score />
        </Card>
        <Card title="Reward by term" note="in an evaluation episode">
            <Curve lines=terms />
        </Card>
        <Card title="Diagnostics" note=meaning>
            <select class="small" aria-label="Measure" on:change=choose>{options}</select>
            <Curve lines=diagnostic />
        </Card>
        <p class="footnote muted">
            "All by steps trained, with edits dashed. Evaluation plays fresh episodes without \
             exploration noise; training has it."
        </p>
    }
}

/// A chart over the steps trained.
#[component]
fn Curve(lines: Memo<Vec<Line>>) -> impl IntoView {
    let store = Store::get();
    let span = Memo::new(move |_| store.experiment.read().steps as f64);
    let marks =
        Memo::new(move |_| store.history.read().edits.iter().map(|at| *at as f64).collect());

    view! { <Chart lines span marks /> }
}

fn of_episodes(history: &History, measure: fn(&Episodes) -> f64) -> Vec<Line> {
    let points = history.evaluation.points(measure);
    let evaluation =
        Line { label: "Evaluation".into(), colour: "--evaluation", emphasised: true, points };
    vec![evaluation, training(history.training.points(measure))]
}

fn of_updates(history: &History, measure: fn(&Metrics) -> f32) -> Vec<Line> {
    vec![training(history.updates.points(|metrics| measure(metrics).into()))]
}

fn of_terms(history: &History, experiment: &Experiment) -> Vec<Line> {
    let line = |(index, name): (usize, &String)| Line {
        label: name.clone(),
        colour: colours::of_term(index),
        emphasised: true,
        points: history.evaluation.points(|means| means.paid(name, None).unwrap_or(f64::NAN)),
    };
    experiment.reward.keys().enumerate().map(line).collect()
}

fn training(points: Vec<[f64; 2]>) -> Line {
    Line { label: "Training".into(), colour: "--training", emphasised: false, points }
}
