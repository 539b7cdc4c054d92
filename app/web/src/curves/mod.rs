//! How the agents have done over the course of training.

mod about;
mod estimate;
mod measures;
mod options;
mod pinned;
mod returns;
mod score;
mod standings;

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::metrics::Q_VALUE;

use self::about::{About, DIAGNOSTICS};
use self::estimate::Estimator;
use self::measures::{Axis, DIFFICULTY, EXPLOITABILITY, Measure, RATING, SCORE};
use self::options::{Options, OptionsBar};
pub(crate) use self::pinned::Pinned;
use self::returns::ReturnsCard;
use self::standings::WhoBeatsWhom;
use crate::games::{evaluation_opponent, has_setting};
use crate::state::{Engine, History, Session, Settings, Showcase};
use crate::ui::{Chart, Line, Style, explained};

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
    let is_logged = move || settings.environment.read().logged;
    let has_other_terms =
        move || !is_logged() && (!is_learned() || settings.experiment.read().reward.len() > 1);

    // A score against oneself says nothing, so a game with opponents leads with another measure.
    let kind = Memo::new(move |_| {
        let environment = settings.environment.read();
        let has_choices = environment.logged.then(|| environment.is_discrete());
        (has_choices, environment.is_contest(), environment.paths() > 0)
    });
    let score = move || view! { <Curve name="Score" options lines=score::lines(options.axis, move || of(SCORE)) /> };
    let of_policy = move |about: About, measure, is_main: bool| {
        let lines = move || {
            let mut lines = of(measure);
            lines[0].style = Style { emphasised: true, ..Style::new("The policy", "--evaluation") };
            lines
        };
        view! {
            <CurveCard about class=if is_main { "score" } else { "" }>
                <Curve name=about.0 options lines /> {is_main.then(Untrained)}
            </CurveCard>
        }
        .into_any()
    };
    let against = Memo::new(move |_| {
        let opponent = evaluation_opponent(&settings.experiment.read()).unwrap_or_default();
        format!("Evaluation is against {opponent}; above 0, the policy is ahead.")
    });
    let leading = move || {
        match kind.get() {
        // A log alone has no score.
        (Some(true), ..) => of_policy(about::AGREEMENT, measures::AGREEMENT, false),
        (Some(false), ..) => of_policy(about::ACTION_GAP, measures::ACTION_GAP, false),
        (None, false, _) => view! { <CurveCard about=about::SCORE class="score">{score()} <Untrained /></CurveCard> }.into_any(),
        (None, true, is_exact) => view! {
            {is_exact.then(|| of_policy(about::EXPLOITABILITY, EXPLOITABILITY, true))}
            {(!is_exact).then(|| of_policy(about::RATING, RATING, true))}
            <section class="card second" aria-label="Score">
                <hgroup><h2>{explained("Score")}</h2> <p class="help">{move || explained(&against.read())}</p></hgroup>
                {score()}
            </section>
            <CurveCard about=about::STANDINGS class="second"><WhoBeatsWhom /></CurveCard>
            {is_exact.then(|| of_policy(about::RATING, RATING, false))}
        }
        .into_any(),
    }
    };

    let constraint = move |name: String| {
        let (title, label) = (name.clone(), format!("Cost of {name}"));
        let chart = label.clone();
        let lines =
            move || measures::constraint(&session.history.read(), &name, options.axis.get());
        view! {
            <section class="card" aria-label=label>
                <hgroup><h2>{title}</h2> <p class="help">{explained(about::COST)}</p></hgroup>
                <Curve name=chart options lines />
            </section>
        }
    };
    let constraints = move || Vec::from_iter(settings.experiment.read().constraint.keys().cloned());

    let wanted = RwSignal::new(None);
    let offered = Memo::new(move |_| {
        let history = session.history.read();
        // A choice outlasts a restart, until an update shows what the new run has.
        let is_awaited = |index| Some(index) == wanted.get() && history.updates.latest().is_none();
        let has = |index: &usize| DIAGNOSTICS[*index].1.is_in(&history) || is_awaited(*index);
        let all = (0..DIAGNOSTICS.len()).filter(has);
        // A log alone has no episodes of the policy's.
        let is_possible =
            |index: &usize| !is_logged() || matches!(DIAGNOSTICS[*index].1, Measure::Named(_));
        Vec::from_iter(all.filter(is_possible))
    });
    let chosen = Memo::new(move |_| {
        let is_offline = settings.experiment.read().learner.kind.is_offline();
        // Values that run away are how learning from a log usually fails.
        let is_usual = |index: &&usize| {
            is_offline && matches!(DIAGNOSTICS[**index].1, Measure::Named(Q_VALUE))
        };
        let offered = offered.read();
        let chosen = offered.iter().find(|index| Some(**index) == wanted.get());
        chosen.or(offered.iter().find(is_usual)).or(offered.first()).copied().unwrap_or(0)
    });
    let choose = move |event| wanted.set(event_target_value(&event).parse().ok());
    let option = move |index: usize| view! { <option value=index prop:selected=move || chosen.get() == index>{DIAGNOSTICS[index].0.0}</option> };
    let choices = move || offered.get().into_iter().map(option).collect_view();
    let title = Signal::derive(move || DIAGNOSTICS[chosen.get()].0.0.to_string());
    let meaning = move || explained(DIAGNOSTICS[chosen.get()].0.1);
    let can_seek_tail = move || settings.experiment.read().learner.kind.uses("worst_share");
    let noise = move || {
        let experiment = settings.experiment.read();
        let is_mixed = experiment.agents.as_ref().is_some_and(|agents| agents.mixed);
        match is_mixed && has_setting(&experiment, "agents.mixed") {
            _ if experiment.learner.kind.is_offline() && !experiment.collects() => {
                "The learner plays no steps, so those that are counted are the optimiser's."
            }
            true => "The policy is mixed, so evaluation draws its actions as training does.",
            false => "Training has exploration noise; evaluation has none.",
        }
    };
    let band = move || {
        let experiment = settings.experiment.read();
        let has_roles = experiment.roles(&settings.environment.read()) > 1;
        let runs = if has_roles { "policies, of all the roles" } else { "seeds" };
        match experiment.seeds {
            1 => String::new(),
            count => format!(
                " Lines are means of {count} {runs}, and bands run from the lowest to the highest."
            ),
        }
    };

    view! {
        <OptionsBar options />
        {leading}
        <Show when=can_seek_tail><ReturnsCard /></Show>
        <Show when=move || settings.experiment.read().has_log()>
            <CurveCard about=about::ESTIMATE class="estimate"><Estimator /></CurveCard>
        </Show>
        <Show when=move || !settings.experiment.read().curriculum.is_empty()>
            <CurveCard about=about::DIFFICULTY><Curve name="Difficulty" options lines=move || of(DIFFICULTY) /></CurveCard>
        </Show>
        <For each=constraints key=String::clone children=constraint />
        <Show when=is_learned>
            <CurveCard about=about::LEARNED><Curve name="Learned reward" options lines=of_experiment(measures::learned) /></CurveCard>
            <CurveCard about=about::ACCURACY><Curve name="Held-out accuracy" options lines=of_experiment(measures::accuracy) /></CurveCard>
        </Show>
        <Show when=has_other_terms>
            <CurveCard about=about::TERMS><Curve name="Reward by term" options lines=of_experiment(measures::terms) /></CurveCard>
        </Show>
        <section class="card" aria-label="Diagnostics" hidden=move || offered.read().is_empty()>
            <div>
                <select class="small heading" aria-label="Measure" on:change=choose>{choices}</select>
                <p class="help">{meaning}</p>
            </div>
            <Curve name="Diagnostics" title options lines=move || of(DIAGNOSTICS[chosen.get()].1) />
        </section>
        <Show when=move || !can_seek_tail()><ReturnsCard /></Show>
        <p class="footnote muted">
            {move || explained(noise())} " " {explained("Dashes mark edits. Drag to zoom.")} {move || explained(&band())}
        </p>
    }
}

#[component]
fn CurveCard(
    about: About,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let (title, help) = about;
    view! {
        <section class=format!("card {class}") aria-label=title>
            <hgroup><h2>{explained(title)}</h2> <p class="help">{explained(help)}</p></hgroup>
            {children()}
        </section>
    }
}

/// Says why the curves are empty beside a recording.
#[component]
fn Untrained() -> impl IntoView {
    let showcase = Showcase::get();
    view! {
        <p class="untrained" hidden=move || !showcase.is_on_stage.get()>
            <span>"Your own agents have not trained yet. Their progress is drawn here as they learn. "
            <button class="link" on:click=move |_| showcase.dismiss()>"See them untrained"</button></span>
        </p>
    }
}

/// A chart over the course of training.
#[component]
fn Curve(
    #[prop(into)] name: String,
    #[prop(optional, into)] title: MaybeProp<String>,
    options: Options,
    lines: impl Fn() -> Vec<Line> + Send + Sync + 'static,
) -> impl IntoView {
    let (session, settings, showcase) = (Session::get(), Settings::get(), Showcase::get());
    let engine = Engine::get();
    // The figures would seem to be those of the recording, or of the experiment that is still compiling.
    let is_blank = Memo::new(move |_| showcase.is_on_stage.get() || engine.is_loading());
    let lines = Memo::new(move |_| {
        let shown = |line: Line| match is_blank.get() {
            true => Line { points: Vec::new(), ..line },
            false => line.smoothed(options.smoothing.get()),
        };
        lines().into_iter().map(shown).collect()
    });
    let span = Memo::new(move |_| match options.axis.get() {
        Axis::Steps if is_blank.get() => settings.experiment.read().steps as f64,
        Axis::Steps => session.history.read().steps_in_the_end(&settings.experiment.read()) as f64,
        Axis::Seconds => 1.0,
    });
    let marks = Memo::new(move |_| {
        session.history.read().edits().map(|at| options.axis.get().place(at)).collect::<Vec<_>>()
    });
    let unit = Signal::derive(move || match options.axis.get() {
        Axis::Steps => "steps",
        Axis::Seconds => "seconds",
    });

    view! { <Chart name title unit lines span marks zoom=options.zoom /> }
}
