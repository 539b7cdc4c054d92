//! The open lesson: its step's text, question, goal and result.

mod progress;
mod prose;
mod state;

use leptos::html::Div;
use leptos::prelude::*;
use rollick_core::experiment::lesson::{Condition, Step};
use rollick_core::number::compact;

pub(crate) use self::progress::Progress;
use self::prose::Prose;
use self::state::OpenLesson;
pub(crate) use self::state::{Finished, Lessons};
use crate::state::{Engine, Settings, Training};

/// Nothing, unless a lesson is open.
#[component]
pub(crate) fn Lesson() -> impl IntoView {
    let lessons = Lessons::get();
    let shown = move || lessons.open.read().as_ref().map(|open| (open.opening, open.progress.at));
    // Keyed, so that no step inherits the elements of the one before, with their ticks.
    view! { <For each=shown key=|shown| *shown let(_shown)><StepCard /></For> }
}

#[component]
fn StepCard() -> impl IntoView {
    let lessons = Lessons::get();
    let open = lessons.open.read_untracked();
    let open = open.as_ref()?;
    let (title, step) = (open.experiment.title(), open.step().clone());
    let (at, count) = (open.progress.at, open.lesson().step.len());
    let (is_first, is_last) = (at == 0, at + 1 == count);
    Some(view! {
        <section class="card lesson" aria-label="Lesson">
            <header>
                <h2>{title}</h2>
                <p class="muted">
                    {format!("Step {} of {count} · ", at + 1)}
                    <button class="link" on:click=move |_| lessons.leave()>"Leave the lesson"</button>
                </p>
            </header>
            <Exercise step is_first is_last />
        </section>
    })
}

/// Predict, try, and then read why.
#[component]
fn Exercise(step: Step, is_first: bool, is_last: bool) -> impl IntoView {
    let (engine, training, lessons) = (Engine::get(), Training::get(), Lessons::get());
    let Step { text, answer, task, result, choices, goal, solution, .. } = step;
    let has_question = !choices.is_empty();
    let guess = Memo::new(move |_| lessons.open.read().as_ref()?.progress.guess);
    let has_predicted = move || !has_question || guess.get().is_some();
    let is_done = Memo::new(move |_| lessons.open.read().as_ref().is_some_and(OpenLesson::is_done));

    let choice = move |(index, words): (usize, String)| {
        view! {
            <label class="choice" class:right=move || is_done.get() && answer == Some(index + 1)>
                <input type="radio" name="prediction" disabled=is_done prop:checked=move || guess.get() == Some(index) on:change=move |_| lessons.predict(index) />
                {words}
            </label>
        }
    };
    let right = answer.map(|answer| choices[answer - 1].clone());
    let verdict = move || match guess.get().map(|guess| guess + 1) == answer {
        true => right.as_ref().map(|_| "As you predicted.".to_string()),
        false => right.as_ref().map(|right| format!("The answer: {right}")),
    };
    let question = has_question.then(|| {
        let choices = choices.into_iter().enumerate().map(choice).collect_view();
        view! { <fieldset class="choices" aria-label="Your prediction">{choices}</fieldset> }
    });
    let has_goal = !goal.is_empty();
    let trial = move || {
        let task = (!is_done.get() || !has_goal).then(|| view! { <Prose markdown=task.clone() /> });
        has_predicted().then(|| view! { {task} <Checklist goal=goal.clone() /> })
    };
    let result = move || view! { <strong>{verdict()}</strong> <Prose markdown=result.clone() /> };
    let outcome = move || is_done.get().then(&result);

    let can_help = move || has_goal && has_predicted() && !is_done.get() && !engine.is_halted();
    let solve = move |_| {
        lessons.solve_step();
        training.start();
    };
    let help = if solution.is_some() { "Do it for me" } else { "Train for me" };
    let onward = move || match (is_done.get(), is_last) {
        (false, _) => "Skip",
        (true, false) => "Next",
        (true, true) => "Finish",
    };
    // The button that led here is gone, and with it the keyboard's place.
    let start = NodeRef::<Div>::new();
    start.on_load(move |start| drop((!is_first).then(|| start.focus())));

    view! {
        <div class="lesson-text" tabindex="-1" node_ref=start><Prose markdown=text /></div>
        {question}
        {trial}
        <div class="lesson-result" role="status">{outcome}</div>
        <div class="bar bar-start">
            <Show when=move || !is_first><button class="small" on:click=move |_| lessons.previous_step()>"Back"</button></Show>
            <Show when=can_help><button class="small" on:click=solve>{help}</button></Show>
            <button class="small onward" class:primary=is_done on:click=move |_| lessons.next_step()>{onward}</button>
        </div>
    }
}

/// Each condition, with its present figure.
#[component]
fn Checklist(goal: Vec<Condition>) -> impl IntoView {
    let (settings, lessons) = (Settings::get(), Lessons::get());
    let figures = Memo::new(move |_| {
        let figures = |open: &OpenLesson| open.figures(&settings.experiment.read());
        lessons.open.read().as_ref().map_or(Vec::new(), figures)
    });
    let item = move |(index, condition): (usize, Condition)| {
        let figure = move || figures.read().get(index).copied().flatten();
        let (subject, demand) = (condition.subject(), condition.demand());
        let holds = Memo::new(move |_| condition.holds(figure()));
        view! {
            <li class:met=holds>
                <span role="img" aria-label=move || if holds.get() { "Met" } else { "Not met" }>{move || if holds.get() { "✓" } else { "○" }}</span>
                " " {subject} " " <strong>{move || figure().map_or("–".into(), compact)}</strong> {format!(" (goal: {demand})")}
            </li>
        }
    };
    (!goal.is_empty()).then(|| view! { <ul class="checklist" aria-label="Goal of this step">{goal.into_iter().enumerate().map(item).collect_view()}</ul> })
}
