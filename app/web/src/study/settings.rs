//! The settings that can be varied, and values to begin with.

use leptos::html::Select;
use leptos::prelude::*;
use rollick_core::experiment::sweep::short_key;
use rollick_core::experiment::{Field, Kind, SECTIONS};
use rollick_core::number::significant;
use rollick_core::order::Order;
use rollick_core::robustness::Axis;
use rollick_core::search::Knob;
use rollick_core::{Experiment, Value};

use crate::games::{has_setting, opponents_for};
use crate::study::state::Row;

/// Each with how its keys begin.
const GROUPS: [(&str, &str); 7] = [
    ("Reward weights", "reward."),
    ("Constraints", "constraint."),
    ("Learner", "learner."),
    ("Game", "agents."),
    ("World", "env."),
    ("Log", "data."),
    ("Runs", ""),
];

fn fields_of(section: &str) -> impl Iterator<Item = &'static Field> {
    SECTIONS.iter().filter(move |(name, _)| *name == section).flat_map(|(_, fields)| *fields)
}

fn field_of(key: &str) -> Option<&'static Field> {
    let (section, name) = key.rsplit_once('.').unwrap_or(("", key));
    fields_of(section).find(|field| field.key == name)
}

pub(super) fn sweepable(experiment: &Experiment) -> Vec<String> {
    let declared = |section: &'static str| {
        let fields = fields_of(section);
        let has_choice = |field: &&Field| {
            field.serves(experiment.learner.kind)
                && !matches!(field.kind, Kind::Text(_) | Kind::Expression | Kind::Choice([_]))
        };
        fields.filter(has_choice).map(move |field| format!("{section}.{}", field.key))
    };
    let mut keys = Knob::keys(experiment);
    keys.retain(|key| key.starts_with("reward."));
    keys.extend(experiment.constraint.keys().map(|name| format!("constraint.{name}.limit")));
    keys.extend(declared("learner"));
    keys.extend(experiment.env.params.keys().map(|name| format!("env.params.{name}")));
    keys.extend(declared("env"));
    let environment = experiment.environment();
    let visible = experiment.env.visible(&environment);
    keys.extend(visible.map(|(name, _)| format!("env.observation_noise.{name}")));
    if !experiment.curriculum.is_empty() {
        keys.extend(declared("curriculum"));
    }
    keys.extend(fields_of("agents").map(|field| format!("agents.{}", field.key)));
    keys.extend(declared("data"));
    keys.push("steps".into());
    keys.retain(|key| {
        has_setting(experiment, key) && !(environment.logged && key.starts_with("env."))
    });
    keys
}

pub(super) fn name_of(key: &str) -> String {
    let name = short_key(key)
        .trim_start_matches("env.")
        .trim_start_matches("agents.")
        .replace(['_', '.'], " ");
    if key.starts_with("reward.") && key.ends_with(".weight") {
        format!("weight of {name}")
    } else if key == "learner.kind" {
        "learner".into()
    } else {
        name
    }
}

pub(super) fn doc_of(key: &str) -> String {
    field_of(key).map(|field| field.help()).unwrap_or_default()
}

/// The present value, with others around it.
pub(super) fn suggestion(experiment: &Experiment, key: &str) -> Row {
    let spell = |number: f64| significant(number, 6);
    let now = experiment.get(key).unwrap_or(Value::Boolean(false));
    let number = now.as_float().or(now.as_integer().map(|whole| whole as f64));
    let param = Axis::new(experiment, key, None, 2).ok().filter(|_| key.starts_with("env."));
    let ends = Knob::new(experiment, key, None).ok().map(|knob| knob.ends);
    let ends = ends.or(param.map(|axis| [axis.values[0], axis.values[1]]));
    let half = |number: f64| if now.is_integer() { (number / 2.0).ceil() } else { number / 2.0 };
    let ends = ends.or(number.map(|number| [half(number), number * 2.0]));
    let mut values = match (field_of(key).map(|field| field.kind), ends) {
        (Some(Kind::Flag), _) => vec!["false".into(), "true".into()],
        (Some(Kind::Choice(choices)), _) => {
            let fitting = choices.iter().filter(|choice| experiment.with(key, **choice).is_ok());
            fitting.map(|choice| choice.to_string()).collect()
        }
        (Some(Kind::Text(_)), _) => opponents_for(experiment, key).unwrap_or_default(),
        (Some(Kind::Number(low, high)), _)
            if key.starts_with("agents.") || key == "data.random_share" =>
        {
            [low, low.midpoint(high), high].map(spell).into()
        }
        (Some(Kind::Widths), _) if now.to_string() != "[16]" => {
            vec!["[16]".into(), now.to_string()]
        }
        (_, Some([from, to])) => {
            let mut numbers: Vec<_> = [from, to].into_iter().chain(number).collect();
            numbers.order_by(f64::total_cmp);
            numbers.into_iter().map(spell).collect()
        }
        _ => vec![now.to_string()],
    };
    values.dedup();
    let [from, to] = ends.map(|ends| ends.map(spell)).unwrap_or_default();
    Row { key: key.into(), list: values.join(", "), from, to, count: "5".into(), ..Row::default() }
}

/// A menu of `keys`, and a button that adds the chosen one.
pub(super) fn picker(keys: Memo<Vec<String>>, add: Callback<String>) -> AnyView {
    let menu = NodeRef::<Select>::new();
    let groups = move || {
        let mut keys = keys.get();
        GROUPS.map(|(title, start)| {
            let option = |key: String| view! { <option value=key.clone()>{name_of(&key)}</option> };
            let options: Vec<_> =
                keys.extract_if(.., |key| key.starts_with(start)).map(option).collect();
            (!options.is_empty()).then(|| view! { <optgroup label=title>{options}</optgroup> })
        })
    };
    let press = move |_| {
        let Some(menu) = menu.get_untracked() else { return };
        let key = menu.value();
        menu.set_value("");
        if key.is_empty() { drop(menu.focus()) } else { add.run(key) }
    };

    view! {
        <select class="small" aria-label="Setting to add" node_ref=menu><option value="">"Choose a setting…"</option> {groups}</select>
        <button class="small" on:click=press>"Add"</button>
    }
    .into_any()
}
