//! `rollick step`: the environment and the reward, one line of JSON at a time.

use std::ops::ControlFlow::{Break, Continue};

use rollick_core::message::{Start, Step, View, Viewed};
use rollick_core::metrics::{EpisodeId, Prices};
use rollick_core::{Environment, Error, Plan};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::source::{Opened, Source};
use crate::{Problem, Result, adapter, engine, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Line {
    state: Option<Vec<f32>>,
    action: Option<Action>,
    #[serde(default)]
    reset: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`action` must be a number or a list of numbers")]
enum Action {
    One(f32),
    Several(Vec<f32>),
}

pub(crate) fn run(Arguments { source, adapter }: &Arguments) -> Result<()> {
    let opened = source.to_step()?;
    let experiment = opened.experiment().clone();
    let (environment, prices) = (experiment.environment(), experiment.prices());
    let is_trained = matches!(opened, Opened::Run(_));
    let (names, mut episodes) = (Plan::new(experiment)?.observation_names(), 0);
    let mut lines = (1..).zip(std::io::stdin().lines());
    let (mut has_loaded, mut takes_step) = (false, false);
    let followed = engine::view(opened, 0, adapter.options(), |viewed| {
        if let Some(Viewed::Drive { user, .. }) = viewed {
            let step = checked(user.first(), &names)?;
            let mut answer = match takes_step {
                true => describe(step, &prices, is_trained),
                false => json!({ "state": step.next_state, "observation": step.next_observation }),
            };
            if let Some(allowed) = step.next_allowed {
                answer["allowed"] = allowed.flags(environment.choices.len()).collect();
            }
            output::print(answer)?;
        } else if std::mem::replace(&mut has_loaded, true) {
            // The engine loads again only on a new device, which lacks the episode so far.
            return Err(Problem::Training("the GPU was lost".into()));
        }
        let next = lines.find(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
        let Some((number, line)) = next else { return Ok(Break(())) };
        let view = (line.map_err(|error| error.to_string()))
            .and_then(|line| read(&line, &environment, &mut episodes))
            .map_err(|cause| bad_line(number, &cause, &environment))?;
        takes_step = matches!(&view, View::Drive { actions, .. } if !actions.is_empty());
        Ok(Continue(view))
    });
    followed.map(drop)
}

/// Each episode has random numbers of its own, so `episodes` counts those that have begun.
fn read(
    line: &str,
    environment: &Environment,
    episodes: &mut u32,
) -> std::result::Result<View, String> {
    let Line { state, action, reset } =
        serde_json::from_str(line.trim_start_matches('\u{feff}'))
            .map_err(|error| error.to_string().replace("line 1 ", ""))?;
    let actions = match action {
        Some(Action::One(number)) => vec![vec![number]],
        Some(Action::Several(numbers)) => vec![numbers],
        None if reset => Vec::new(),
        None => return Err("missing field `action`, which only a `reset` can leave out".into()),
    };
    let checked = state.iter().try_for_each(|state| environment.check_state(state));
    (checked.and(actions.iter().try_for_each(|action| environment.check_action(action))))
        .map_err(|error| error.message.clone())?;
    let id = EpisodeId { updates: 0, index: *episodes };
    let restart = match state {
        Some(state) => Some(Start::State(state, id)),
        None => (reset || *episodes == 0).then_some(Start::Episode(id)),
    };
    *episodes += u32::from(restart.is_some());
    Ok(View::Drive { restart, actions })
}

fn bad_line(number: u64, cause: &str, environment: &Environment) -> Error {
    let state = vec![0; environment.state.len()];
    let action = match environment.is_discrete() {
        true => json!(0),
        false => json!(vec![0; environment.action_width()]),
    };
    Error::new(format!("line {number} of standard input: {cause}"))
        .with_help(format!("write a line such as {}", json!({ "state": state, "action": action })))
}

fn checked<'a>(step: Option<&'a Step>, observations: &[String]) -> Result<&'a Step> {
    let step = step.ok_or(Problem::Training("the step was not taken".into()))?;
    if let Some(fault) = &step.fault {
        return Err(Problem::Training(fault.to_string()));
    }
    let mut seen = observations.iter().zip(&step.next_observation).filter(|_| !step.terminated);
    if let Some((name, _)) = seen.find(|(_, value)| !value.is_finite()) {
        return Err(Problem::Training(format!("the observation `{name}` is not finite")));
    }
    Ok(step)
}

fn describe(step: &Step, prices: &Prices, is_trained: bool) -> Value {
    let weighted = prices.iter().zip(&step.terms);
    let terms = weighted.map(|((name, weight), term)| (name.clone(), json!(*weight as f32 * term)));
    let mut answer = json!({
        "next_state": step.next_state,
        "observation": step.next_observation,
        "reward": step.reward,
        "terms": terms.collect::<Map<_, _>>(),
        "score": step.score,
        "terminated": step.terminated,
        "truncated": step.truncated,
    });
    if is_trained {
        answer["policy"] = json!(step.policy);
        if step.value.is_finite() {
            answer["value"] = json!(step.value);
        }
        if !step.term_values.is_empty() {
            let values = prices.keys().cloned().zip(step.term_values.iter().map(|it| json!(it)));
            answer["term_values"] = values.collect::<Map<_, _>>().into();
        }
        step.visits.inspect(|visits| answer["visits"] = json!(visits));
    }
    answer
}
