//! How the agents have done over the course of training.

mod chart;
mod legend;

use leptos::prelude::*;

use self::chart::{Chart, Line};
use crate::card::Card;
use crate::store::{Episodes, History, Store};

/// The score, the return and how much the policy still explores.
#[component]
pub(crate) fn Curves() -> impl IntoView {
    let score = |history: &History| of_episodes(history, |means| means.score);
    let paid = |history: &History| of_episodes(history, |means| means.episodic_return);
    let entropy =
        |history: &History| vec![training(history.updates.points(|at| at.entropy.into()))];

    view! {
        <Curve title="Score" note="what you want from an episode" lines=score />
        <Curve title="Return" note="what an episode is paid" lines=paid />
        <Curve title="Entropy" note="how random the actions are" lines=entropy />
        <p class="footnote muted">
            "All by steps trained. Evaluation plays fresh episodes without exploration noise; \
             training has it."
        </p>
    }
}

/// A card with lines that are taken from the history.
#[component]
fn Curve(
    title: &'static str,
    note: &'static str,
    lines: fn(&History) -> Vec<Line>,
) -> impl IntoView {
    let store = Store::get();
    let lines = Memo::new(move |_| lines(&store.history.read()));
    let span = Memo::new(move |_| store.experiment.read().steps as f64);

    view! {
        <Card title note>
            <Chart lines span />
        </Card>
    }
}

fn of_episodes(history: &History, measure: fn(&Episodes) -> f64) -> Vec<Line> {
    vec![evaluation(history.evaluation.points(measure)), training(history.training.points(measure))]
}

fn evaluation(points: Vec<[f64; 2]>) -> Line {
    Line { label: "Evaluation".into(), colour: "--evaluation", emphasised: true, points }
}

fn training(points: Vec<[f64; 2]>) -> Line {
    Line { label: "Training".into(), colour: "--training", emphasised: false, points }
}
