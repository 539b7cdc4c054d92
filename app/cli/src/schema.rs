//! `rollick schema`: the JSON Schema of an experiment file, from the settings' declarations.

use rollick_core::experiment::lesson::{PANELS, Step};
use rollick_core::experiment::tables::Filling;
use rollick_core::experiment::{Constraint, Field, Kind, LearnerKind, Rule, SECTIONS, Term, sweep};
use rollick_core::{Environment, limits};
use serde_json::{Map, Value, json};

pub(crate) fn schema() -> Value {
    let mut root = table(SECTIONS[0].1);
    for (name, fields) in &SECTIONS[1..] {
        root["properties"][name] = table(fields);
    }
    let all = Environment::all();
    let id = json!({ "description": "Which environment.", "enum": all.iter().flat_map(|one| names(one)).collect::<Vec<_>>() });
    let properties = &mut root["properties"];
    let mut env = properties["env"].take();
    env["properties"]["id"] = id.clone();
    env["properties"]["params"] = json!({ "type": "object", "description": "A pair is a range, drawn from for each episode." });
    let text = |description: &str| json!({ "type": "string", "description": description });
    let list = json!({ "type": "array", "items": { "type": "string" } });
    env["properties"]["path"] = text("The folder of your own environment, from this file.");
    env["properties"]["source"] =
        object([("toml", text("Its env.toml.")), ("wgsl", text("Its env.wgsl."))]);
    env["properties"]["map"] = json!({ "anyOf": [env["properties"]["map"], list] });
    env["properties"]["observe"] = json!({
        "description": "Parameters whose values the policy is told, or true for those that vary.",
        "anyOf": [list, { "type": "boolean" }],
    });
    env["properties"]["tables"] = json!({
        "type": "object",
        "description": "The CSV file that fills each of the environment's tables.",
        "additionalProperties": { "anyOf": [{ "type": "string" }, { "const": false }, table(Filling::FIELDS)] },
    });
    env["oneOf"] = ["id", "path", "source"].map(|key| json!({ "required": [key] })).into();
    properties["curriculum"]["properties"]["from"] =
        json!({ "type": "object", "description": "Parameters, and their easy values." });
    properties["curriculum"]["required"] = json!(["from", "threshold"]);
    env["allOf"] = all.iter().map(|one| params(one)).collect();
    properties["env"] = json!({ "anyOf": [id, env] });

    properties["data"] = json!({ "anyOf": [text("The log's CSV file."), properties["data"]] });

    let mut term = table(Term::FIELDS);
    term["oneOf"] = Term::SOURCES.map(|key| json!({ "required": [key] })).into();
    properties["reward"] = json!({
        "type": "object",
        "description": "Named terms. Without this table, the environment's own apply.",
        "maxProperties": limits::TERMS,
        "additionalProperties": term,
    });
    let mut constraint = table(Constraint::FIELDS);
    constraint["required"] = json!(["expr", "limit"]);
    properties["constraint"] = json!({
        "type": "object",
        "description": "Named costs, each with a limit on its sum over an episode.",
        "maxProperties": limits::CONSTRAINTS,
        "additionalProperties": constraint,
    });
    let mut rule = table(Rule::FIELDS);
    rule["properties"]["constants"] = json!({
        "type": "object",
        "description": "Numbers that the action reads by name.",
        "maxProperties": limits::CONSTANTS,
        "additionalProperties": { "type": "number" },
    });
    properties["baseline"] = json!({
        "type": "object",
        "description": "Named rules to compare the policy with, or true for one of the environment's own.",
        "maxProperties": limits::BASELINES,
        "additionalProperties": { "anyOf": [rule, { "const": true }] },
    });
    let preset = json!({ "type": "object", "description": "This learner's settings, in a sweep over `learner.kind`." });
    properties["presets"] = object(LearnerKind::NAMES.map(|name| (name, preset.clone())));
    let mut edit = object([
        (
            "update",
            json!({ "type": "integer", "minimum": 0, "description": "Applied before this update, counted from 0." }),
        ),
        ("set", json!({ "type": "object", "description": "Dotted keys and their new values." })),
    ]);
    edit["required"] = json!(["update", "set"]);
    properties["edit"] = json!({ "type": "array", "description": "Changes made mid-run.", "maxItems": limits::EDITS, "items": edit });
    properties["sweep"] = json!({
        "type": "object",
        "description": "Dotted keys, each with a list of values or a range. Every combination is trained.",
        "properties": {
            sweep::TOGETHER: { "type": ["array", "boolean"], "description": "Keys whose values go together by their places." },
            sweep::WITHOUT: { "type": ["array", "boolean"], "description": "Reward terms to leave out in turn, or true for each." },
        },
        "patternProperties": { "[.]": { "anyOf": [{ "type": "array", "minItems": 1 }, table(sweep::RANGE)] } },
    });
    properties["lesson"] = lesson();

    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = "Rollick experiment".into();
    root["anyOf"] = json!([{ "required": ["env"] }, { "required": ["data"] }]);
    root
}

fn lesson() -> Value {
    let list = |description: &str, item: Value| {
        let many = json!({ "type": "array", "items": item, "maxItems": limits::LESSON_LIST });
        json!({ "description": description, "anyOf": [item, many] })
    };
    let text = || of_kind(Kind::Text(limits::LESSON_ITEM_CHARS));
    let changes = |description: &str| json!({ "type": "object", "description": description });
    let mut step = table(Step::FIELDS);
    let parts = &mut step["properties"];
    parts["choices"] = list("What the reader can predict.", text());
    parts["goal"] = list("Conditions such as `score >= 475`.", text());
    parts["panels"] =
        list("What the page shows, from this step on.", of_kind(Kind::Choice(&PANELS)));
    parts["start"] = changes("Starts over, from the file's settings with these changes.");
    parts["solution"] = changes("The changes that the task asks for.");
    step["required"] = json!(["text"]);
    object([(
        "step",
        json!({ "type": "array", "minItems": 1, "maxItems": limits::LESSON_STEPS, "items": step }),
    )])
}

fn names(environment: &Environment) -> Vec<&String> {
    [&environment.id].into_iter().chain(&environment.aliases).collect()
}

/// Those that apply where `env.id` names this environment.
fn params(environment: &Environment) -> Value {
    let params = environment.params.iter().map(|(name, param)| {
        let mut schema = or_pair(Kind::Number(param.range[0], param.range[1]));
        (schema["description"], schema["default"]) = (json!(param.doc), json!(param.default));
        (name.as_str(), schema)
    });
    json!({
        "if": { "properties": { "id": { "enum": names(environment) } }, "required": ["id"] },
        "then": { "properties": { "params": object(params) } },
    })
}

fn table(fields: &[Field]) -> Value {
    object(fields.iter().map(|field| {
        let mut schema = of_kind(field.kind);
        schema["description"] = field.doc().into();
        (field.key, schema)
    }))
}

fn object<'a>(properties: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let properties: Map<_, _> =
        properties.into_iter().map(|(key, schema)| (key.into(), schema)).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn or_pair(kind: Kind) -> Value {
    let one = of_kind(kind);
    json!({ "anyOf": [one, { "type": "array", "items": one, "minItems": 2, "maxItems": 2 }] })
}

fn of_kind(kind: Kind) -> Value {
    match kind {
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Whole(min, max) => {
            json!({ "type": ["integer", "string"], "minimum": min, "maximum": max, "pattern": "^[0-9.e]+ ?[kKmMgGbB]?$" })
        }
        Kind::Number(min, max) | Kind::Magnitude(min, max) => {
            json!({ "type": "number", "minimum": min, "maximum": max })
        }
        Kind::WholeOrRange(min, max) => or_pair(Kind::Whole(min, max)),
        Kind::Levels(min, max) => {
            let level = or_pair(Kind::Number(min, max));
            json!({ "anyOf": [level, { "type": "object", "additionalProperties": level }] })
        }
        Kind::Names => json!({ "type": "array", "items": { "type": "string" } }),
        Kind::Headers => {
            let one = json!({ "type": ["string", "integer"] });
            json!({ "anyOf": [one, { "type": "array", "items": one }] })
        }
        Kind::Choice(choices) => json!({ "enum": choices }),
        Kind::Widths => {
            json!({ "type": "array", "items": of_kind(Kind::Whole(1, limits::WIDTH)), "minItems": 1, "maxItems": limits::HIDDEN_LAYERS })
        }
        Kind::Text(max) => json!({ "type": "string", "maxLength": max }),
        Kind::Expressions => {
            let one = of_kind(Kind::Expression);
            json!({ "anyOf": [one, { "type": "array", "items": one, "minItems": 1 }] })
        }
        Kind::Expression => {
            json!({ "type": ["string", "number"], "maxLength": limits::EXPRESSION_CHARS })
        }
    }
}
