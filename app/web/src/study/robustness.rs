//! Evaluates the present policy over a grid of parameters, delays or noise.

use leptos::prelude::*;
use rollick_core::figure::Figure;
use rollick_core::message::{View, Viewed};
use rollick_core::number::{compact, counted, significant};
use rollick_core::robustness::{Axis, Condition, Robustness, USUAL_COUNT, points};
use rollick_core::{Error, Experiment, Result};

use super::controls::{button, entry, fault, help, number, results_frame, whole};
use super::heat::{Cell, Side, heat_table};
use crate::baseline_choice::BaselineChoice;
use crate::state::{Baselines, Engine, Session, Settings};
use crate::ui::download::download;

const CAPTIONS: [&str; 3] = ["from", "to", "count"];

/// One axis as it is typed. Without a parameter, there is none.
#[derive(Clone, Default, PartialEq)]
struct Choice {
    param: String,
    /// As `CAPTIONS`.
    texts: [String; 3],
}

impl Choice {
    fn usual(experiment: &Experiment, param: &str) -> Self {
        let of = |axis: Axis| Self {
            texts: [axis.values[0], axis.values[1], USUAL_COUNT as f64]
                .map(|number| number.to_string()),
            param: axis.param,
        };
        Axis::new(experiment, param, None, 2).map(of).unwrap_or_default()
    }

    fn axis(&self, experiment: &Experiment) -> Result<Axis> {
        let [from, to, count] = &self.texts;
        // The usual ends come with steps that suit them.
        let is_usual = self.texts[..2] == Self::usual(experiment, &self.param).texts[..2];
        let ends = Some([number(from)?, number(to)?]).filter(|_| !is_usual);
        Axis::new(experiment, &self.param, ends, whole(count)? as usize)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Form {
    choices: [RwSignal<Choice>; 2],
    /// It plays in the place of the policy.
    baseline: RwSignal<Option<String>>,
    is_waiting: RwSignal<bool>,
    /// With the policy that it is of, in words.
    answer: RwSignal<Option<Result<(Robustness, String)>>>,
}

impl Form {
    pub(super) fn new() -> Self {
        let (session, settings) = (Session::get(), Settings::get());
        let form = Self::default();
        Effect::new(move || {
            let (environment, experiment) =
                (settings.environment.get(), settings.experiment.read_untracked());
            // A world without parameters begins with the delay.
            let names = Condition::names(&experiment);
            let mut params = names.iter().take(environment.params.len().max(1));
            for choice in form.choices {
                let usual = params.next().map(|param| Choice::usual(&experiment, param));
                choice.set(usual.unwrap_or_default());
            }
        });
        // An engine that starts over has forgotten what it was asked.
        let load = Memo::new(move |_| session.running.read().as_ref().map(|running| running.load));
        Effect::new(move || {
            load.track();
            form.is_waiting.set(false);
        });
        form
    }
}

pub(super) fn part(form: Form) -> AnyView {
    let (engine, session, settings) = (Engine::get(), Session::get(), Settings::get());
    let axes = Memo::new(move |_| {
        let (choices, experiment) =
            (form.choices.map(|choice| choice.get()), settings.experiment.read());
        let chosen = choices.iter().filter(|choice| !choice.param.is_empty());
        let axes = chosen.map(|choice| choice.axis(&experiment)).collect::<Result<Vec<_>>>()?;
        Ok::<_, Error>((points(&axes)?.len(), axes))
    });
    let policy = move || {
        let experiment = settings.experiment.read();
        let seed = format!("{}, seed {}", experiment.title(), experiment.seed + session.run.get());
        if let Some(name) = form.baseline.get() {
            return format!("{seed}, baseline {name}");
        }
        match session.steps() {
            0 => format!("{seed}, untrained"),
            steps => format!("{seed}, after {} steps", compact(steps as f64)),
        }
    };
    let baselines = Baselines::get();
    let evaluate = Callback::new(move |()| {
        let (Ok((_, axes)), policy) = (axes.get_untracked(), untrack(policy)) else { return };
        form.is_waiting.set(true);
        let view =
            untrack(|| baselines.playing(form.baseline.read().as_deref(), View::Robustness(axes)));
        session.view(view, move |viewed| {
            form.is_waiting.try_set(false);
            form.answer.try_set(match viewed {
                Viewed::Robustness(grid) => Some(Ok((grid, policy))),
                Viewed::Refused(error) => Some(Err(error)),
                _ => None,
            });
        });
    });
    let has_policy = move || session.is_loaded() && !engine.is_halted();
    let can_evaluate =
        Signal::derive(move || has_policy() && axes.read().is_ok() && !form.is_waiting.get());
    let size = move || match &*axes.read() {
        _ if form.is_waiting.get() => "Evaluating…".into(),
        _ if !has_policy() => "No policy is loaded.".into(),
        Ok((points, _)) => {
            let episodes = settings.experiment.read().evaluation.episodes;
            format!("{} of {episodes} episodes each, for {}.", counted(*points, "point"), policy())
        }
        Err(_) => String::new(),
    };
    let answer = move || Some(form.answer.get()?.map_or_else(|it| fault(Some(it).into()), results));

    view! {
        {row("Across", form.choices[0])}
        {row("Up", form.choices[1])}
        <div class="bar bar-start">{button("primary", "Evaluate".into(), can_evaluate, evaluate)} <BaselineChoice chosen=form.baseline /> <p class="grows study-estimate">{size}</p></div>
        {fault(Signal::derive(move || axes.get().err()))}
        {answer}
    }
    .into_any()
}

fn row(title: &'static str, choice: RwSignal<Choice>) -> AnyView {
    let (settings, param) = (Settings::get(), Memo::new(move |_| choice.read().param.clone()));
    let option = move |name: String| {
        let (value, text) = (
            name.clone(),
            if name.is_empty() { "nothing".into() } else { name.replace(['_', '.'], " ") },
        );
        view! { <option value=value prop:selected=move || *param.read() == name>{text}</option> }
    };
    let params = Condition::names(&settings.experiment.read_untracked());
    let options = params.into_iter().chain([String::new()]).map(option).collect_view();
    let choose = move |event| {
        choice
            .set(Choice::usual(&settings.experiment.read_untracked(), &event_target_value(&event)))
    };
    let field = move |at: usize| {
        let (value, caption) = (move || choice.read().texts[at].clone(), CAPTIONS[at]);
        entry(caption, format!("{title}: {caption}"), value, move |it| {
            choice.write().texts[at] = it
        })
    };

    view! {
        <div class="study-row">
            <h3>{title}</h3>
            <select class="small" aria-label=format!("{title}: parameter") on:change=choose>{options}</select>
            {move || (!param.read().is_empty()).then(|| [0, 1, 2].map(field))}
        </div>
    }
    .into_any()
}

fn results((grid, policy): (Robustness, String)) -> AnyView {
    let side = |axis: &Axis| Side {
        name: axis.param.replace(['_', '.'], " "),
        values: axis.values.iter().map(|value| significant(*value, 3)).collect(),
    };
    let up =
        grid.axes.get(1).map_or(Side { name: "mean".into(), values: vec!["score".into()] }, side);
    let cell = |(point, score): (usize, &Option<f32>)| Cell {
        score: score.map(f64::from),
        has_failed: score.is_none(),
        is_marked: grid.is_trained(point),
        can_pick: false,
    };
    let cells: Vec<_> = grid.scores.iter().enumerate().map(cell).collect();
    let marks = match cells.iter().any(|cell| cell.is_marked) {
        true => {
            "Each cell is a mean score. A frame marks the training range, or the point nearest to it."
        }
        false => "Each cell is a mean score. The training range lies outside this grid.",
    };
    let (settings, shown) = (Settings::get(), grid.clone());
    let figure = Callback::new(move |()| {
        let title = settings.experiment.read().title();
        (Figure::Robustness(shown.clone()), format!("{title} robustness"))
    });

    let content = view! {
        <div class="figure-bar"><h3>{policy}</h3> {download("the heat map", figure)}</div>
        <p class="study-verdict">{grid.describe()}</p>
        {heat_table(&side(&grid.axes[0]), &up, &cells, None)}
        {help(marks)}
    };
    results_frame(true, content.into_any())
}
