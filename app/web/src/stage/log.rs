//! An episode of the log: what was seen, done and paid, and what the policy would have done.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::Plan;
use rollick_core::dataset::{Ending, Summary};
use rollick_core::message::{LoggedEpisode, LoggedStep, View, Viewed};
use rollick_core::number::{counted, grouped, significant};

use super::waiting::Waiting;
use crate::state::{Engine, Session};
use crate::ui::{Chart, Fault, Line, Style, Zoom, explained, menu};

/// A chart has colours for this many observations. The others are seen one at a time.
const MOST_TOGETHER: usize = 6;
/// A view goes through the whole log, so the next waits this many times as long as it took, and at least a moment.
const REST: f64 = 3.0;
const SHORTEST_REST: Duration = Duration::from_millis(400);
/// A view may have been slow only because it waited behind a compile.
const LONGEST_REST: Duration = Duration::from_secs(5);

type Shown = RwSignal<Option<LoggedEpisode>>;

#[component]
pub(super) fn Log() -> impl IntoView {
    let (session, engine) = (Session::get(), Engine::get());
    let plan = session.settings.get_untracked().filter(|experiment| experiment.has_log());
    let Some(plan) = plan.and_then(|experiment| Plan::new(experiment).ok()) else {
        return view! { <div class="stage"><Waiting /></div> }.into_any();
    };
    let (shown, fault, zoom): (Shown, _, Zoom) =
        (RwSignal::default(), RwSignal::default(), Zoom::default());
    let (episode, is_busy, is_resting) =
        (RwSignal::new(0), RwSignal::new(false), RwSignal::new(false));
    Effect::new(move |asked: Option<Option<_>>| {
        let now = (episode.get(), session.settings.get(), session.steps());
        let asked: Option<(u32, _, _)> = asked.flatten();
        let waits = is_resting.get() && asked.as_ref().is_some_and(|asked| asked.0 == now.0);
        if is_busy.get() || waits || engine.is_loading() || asked.as_ref() == Some(&now) {
            return asked;
        }
        is_busy.set(true);
        let (view, began) = (View::Logged { episode: now.0 }, js_sys::Date::now());
        let is_first = shown.read_untracked().is_none();
        spawn_local(async move {
            match session.viewed(view).await {
                Ok(Viewed::Logged(logged)) => {
                    _ = (shown.try_set(Some(logged)), fault.try_set(None))
                }
                other => _ = fault.try_set(other.err()),
            }
            // The first view also compiles its kernels.
            let took = if is_first { 0.0 } else { (js_sys::Date::now() - began).max(0.0) / 1000.0 };
            let rest = Duration::from_secs_f64(REST * took).clamp(SHORTEST_REST, LONGEST_REST);
            (_, _) = (is_resting.try_set(true), is_busy.try_set(false));
            set_timeout(move || _ = is_resting.try_set(false), rest);
        });
        Some(now)
    });

    let summary = Memo::new(move |_| shown.read().as_ref().map(|it| it.summary.clone()));
    let go_to = move |wanted: i64| {
        let count = summary.read_untracked().as_ref().map_or(1, |it| it.episodes);
        episode.set(wanted.clamp(0, i64::from(count) - 1) as u32);
        zoom.set(None);
    };
    let step = move |by: i64, sign: &'static str, label: &'static str| view! { <button aria-label=label title=label on:click=move |_| go_to(i64::from(episode.get_untracked()) + by)>{sign}</button> };
    let enter =
        move |event| go_to(event_target_value(&event).parse::<u32>().map_or(0, i64::from) - 1);

    let environment = &plan.environment;
    let choices =
        environment.choices.keys().enumerate().map(|(at, name)| format!("{at} is `{name}`"));
    let choices = Vec::from_iter(choices.filter(|_| !environment.logged)).join(", ");
    let actions = Vec::from_iter(environment.controls.keys().cloned());
    let mut observations = plan.observation_names();
    if observations.len() > 1 {
        let together = if observations.len() > MOST_TOGETHER { "The first few" } else { "All" };
        observations.insert(0, together.into());
    }
    let plot = |title, help: &str, names, lines| plot(title, help, names, lines, shown, zoom);

    view! {
        <div class="bar bar-start log-episode">
            <div class="tabs">{step(-1, "‹", "Previous episode")} {step(1, "›", "Next episode")}</div>
            <label class="check">"Episode" <input class="number" inputmode="numeric" prop:value=move || (episode.get() + 1).to_string() on:change=enter /></label>
            <span class="muted figures" role="status">{move || shown.read().as_ref().map_or("Reading the log…".into(), outline)}</span>
        </div>
        <Fault fault />
        {plot("Actions", &choices, actions, action_lines)}
        {plot("Observations", "", observations, observation_lines)}
        {plot("Logged reward", "under your terms and weights", Vec::new(), reward_lines)}
        {move || summary.get().map(contents)}
    }
    .into_any()
}

/// `lines` gets the names in the chart's menu, and the place of the one that is chosen.
fn plot(
    title: &'static str,
    help: &str,
    names: Vec<String>,
    lines: fn(&[LoggedStep], &[String], usize) -> Vec<Line>,
    shown: Shown,
    zoom: Zoom,
) -> AnyView {
    let chosen = RwSignal::new(0);
    let choice = (names.len() > 1).then(|| {
        let options = names.iter().cloned().enumerate();
        menu(&format!("{title} shown"), options, move || chosen.get(), move |at| chosen.set(at))
    });
    let lines = Memo::new(move |_| {
        lines(shown.read().as_ref().map_or(&[], |it| &it.steps), &names, chosen.get())
    });

    view! {
        <section class="log-plot" aria-label=title>
            <div class="bar bar-start"><h2>{title}</h2> {choice} <p class="help">{explained(help)}</p></div>
            <Chart name=title.to_lowercase() lines zoom />
        </section>
    }
    .into_any()
}

fn line(style: Style, steps: &[LoggedStep], of: &dyn Fn(&LoggedStep) -> f32) -> Line {
    Line::by_step(style, steps.iter().map(|step| of(step).into()))
}

fn action_lines(steps: &[LoggedStep], _: &[String], at: usize) -> Vec<Line> {
    let policy = Style { emphasised: true, ..Style::new("The policy would", "--evaluation") };
    vec![
        line(policy, steps, &|step| step.policy_action[at]),
        line(Style::new("Logged", "--training"), steps, &|step| step.action[at]),
    ]
}

/// Where there are several, the first name stands for them together.
fn observation_lines(steps: &[LoggedStep], names: &[String], chosen: usize) -> Vec<Line> {
    let own = names.iter().skip(usize::from(names.len() > 1)).enumerate();
    let own =
        own.filter(|(at, _)| if chosen == 0 { *at < MOST_TOGETHER } else { at + 1 == chosen });
    own.map(|(at, name)| line(Style::of_term(at, name), steps, &|step| step.observation[at]))
        .collect()
}

fn reward_lines(steps: &[LoggedStep], _: &[String], _: usize) -> Vec<Line> {
    let each = line(Style::new("Each step", "--term-3"), steps, &|step| step.reward);
    let sum = Style { apart: true, dashed: true, ..Style::new("Sum (right axis)", "--ink") };
    vec![each.clone(), Line { style: sum, ..each }.accumulated()]
}

fn outline(LoggedEpisode { summary, span, is_held_out, steps }: &LoggedEpisode) -> String {
    let mut parts = vec![
        format!("of {}", grouped(summary.episodes.into())),
        counted(span.steps as usize, "step"),
    ];
    if steps.len() < span.steps as usize {
        parts.push(format!("the first {} are shown", grouped(steps.len() as u64)));
    }
    parts.push(if span.ending == Ending::Terminated { "terminated" } else { "truncated" }.into());
    parts.extend(is_held_out.then(|| "held out of training".into()));
    parts.join(" · ")
}

fn contents(Summary { sentences, ranges, .. }: Summary) -> AnyView {
    let range = |(name, ends): (String, [f32; 2])| {
        let [low, high] = ends.map(|end| significant(end.into(), 4));
        view! { <dt><code>{name}</code></dt> <dd class="muted">{format!("{low} to {high}")}</dd> }
    };

    view! {
        <p class="help">{explained(&sentences.join(" "))}</p>
        <details><summary>"Ranges of the columns"</summary><dl class="glossary">{ranges.into_iter().map(range).collect_view()}</dl></details>
    }
    .into_any()
}
