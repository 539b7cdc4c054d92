//! One evaluation episode, step by step.

mod choice;
mod network;
mod readings;
mod rule;
mod totals;

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::message::{Step, View, Viewed};

use self::choice::{AgeChoice, EpisodeChoice};
use self::network::Network;
use self::readings::Readings;
use self::rule::RuleText;
use self::totals::EpisodeTotals;
use super::episode::{EpisodePlayer, paid_by_term};
use crate::baseline_choice::BaselineChoice;
use crate::games::evaluation_opponent;
use crate::stage::{Replaying, StageState};
use crate::state::{Baselines, Session};
use crate::ui::{Chart, Line, Style, coded};

/// The episode on the stage, the network at the cursor, and the reward by term.
#[component]
pub(super) fn Replay() -> impl IntoView {
    let (session, stage) = (Session::get(), StageState::get());
    let steps = RwSignal::new(Vec::<Step>::new());
    let position = RwSignal::new(0.0);
    let cursor = Memo::new(move |_| position.get() as usize);
    // An edit changes what the same episode is paid.
    let settings = session.settings;
    let (baselines, is_policy) = (Baselines::get(), move || stage.baseline.read().is_none());
    // Other panels expect the policy when they next open a replay.
    on_cleanup(move || _ = stage.baseline.try_set(None));

    Effect::new(move || {
        let (Some(_), Some(Replaying { start, age })) = (settings.get(), stage.replaying()) else {
            return;
        };
        let checkpoint = session.nearest_checkpoint(age);
        let view =
            baselines.playing(stage.baseline.read().as_deref(), View::Replay { checkpoint, start });
        session.view(view, move |viewed| {
            if let Viewed::Replay(replay) = viewed {
                position.try_set(0.0);
                steps.try_set(replay.steps);
            }
        });
    });
    let place = Signal::derive(move || {
        let count = Some(steps.read().len()).filter(|count| *count > 0)?;
        Some(format!("step {} of {count}", cursor.get() + 1))
    });
    let lines = Memo::new(move |_| {
        let steps = steps.read();
        let mut lines = paid_by_term(&settings.read(), &steps);
        let style = Style {
            dashed: true,
            apart: true,
            ..Style::new("Value estimate (right axis)", "--ink")
        };
        let values = steps.iter().map(|step| step.value.into());
        lines.extend((session.has_values() && is_policy()).then(|| Line::by_step(style, values)));
        lines
    });
    let expected = Memo::new(move |_| expected_by_term(&settings.read(), &steps.read()));
    let at = Signal::derive(move || cursor.get() as f64 + 1.0);
    let opponent = move || {
        let against = evaluation_opponent(settings.read().as_ref()?)?;
        Some(
            view! { <p class="help">{coded(&format!("Evaluations are played against {against}."))}</p> },
        )
    };
    let step = Signal::derive(move || steps.read().get(cursor.get()).cloned());

    view! {
        <EpisodePlayer label="One episode" steps position place />
        <div class="bar"><EpisodeChoice /> <BaselineChoice chosen=stage.baseline /> <Show when=is_policy><AgeChoice /></Show></div>
        <Show when=move || is_policy() && !expected.read().is_empty()>
            <p class="help">"What the agent expects from each term, from each step on. They sum to its value estimate."</p>
            <Chart name="the value of each term" lines=expected at />
        </Show>
        <Show when=is_policy fallback=move || view! { <RuleText step /> }><Network steps step cursor /></Show>
        <EpisodeTotals steps />
        {opponent}
        <Chart name="the reward at each step" lines at />
        <Readings step />
    }
}

/// There are none unless the critic learns a value for each term.
fn expected_by_term(settings: &Option<Experiment>, steps: &[Step]) -> Vec<Line> {
    let valued = settings.iter().filter(|settings| settings.learner.has_values_by_term());
    let line = |(index, name): (usize, &String)| {
        let values =
            steps.iter().map_while(|step| step.term_values.get(index).map(|it| f64::from(*it)));
        Line::by_step(Style::of_term(index, name), values)
    };
    valued.flat_map(|settings| settings.reward.keys()).enumerate().map(line).collect()
}
