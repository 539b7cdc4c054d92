//! Parses and validates the environment alone, with naga.

use std::error::Error as _;
use std::ops::Range;

use naga::Module;
use naga::valid::{
    Capabilities, EntryPointError, ExpressionError, FunctionError, ModuleInfo, ValidationFlags,
    Validator,
};
use rollick_core::environment::shader::{Shader, Token};
use rollick_core::{Environment, Error, Result, nearest};

/// The engine's functions that an environment may call.
pub(crate) const OFFERED: [&str; 23] = [
    "sine",
    "cosine",
    "direction",
    "rotate",
    "wrap_angle",
    "polar_angle",
    "is_finite",
    "rolled",
    "random",
    "random4",
    "random_between",
    "random_normal4",
    "choose",
    "scenery",
    "circle",
    "capsule",
    "polygon",
    "box",
    "grid_size",
    "grid_cell",
    "grid_find",
    "table_rows",
    "table_value",
];

/// They become the fields of structs.
pub(crate) fn check_field_names(environment: &Environment) -> Result<()> {
    let quantities = [
        ("state", &environment.state),
        ("observation", &environment.observation),
        ("signals", &environment.signals),
        ("advice", &environment.advice),
    ];
    let mut fields = (quantities.into_iter())
        .flat_map(|(table, declared)| declared.values().map(move |value| (table, &value.access)))
        .chain(environment.controls.keys().map(|name| ("controls", name)))
        .chain(environment.params.keys().map(|name| ("params", name)))
        .map(|(table, access)| (table, access.split('[').next().unwrap_or_default()));
    match fields.find(|(_, name)| naga::keywords::wgsl::RESERVED.contains(name)) {
        Some((table, name)) => {
            let error = Error::new(format!("`{name}` is a reserved word of WGSL"))
                .with_help("choose another name");
            Err(environment.source.blame(error.at([table, name]).blaming_key()))
        }
        None => Ok(()),
    }
}

pub(crate) fn compile(environment: &Environment, shader: &Shader) -> Result<(Module, ModuleInfo)> {
    let text = environment.standalone(shader);
    let blame = |message: &str, help: Option<&str>, spans: Vec<Range<usize>>| {
        let own = spans.iter().find(|span| span.start < shader.text.len());
        (spans.iter().find_map(|span| wrong_signature(environment, shader, &text, span.start)))
            .unwrap_or_else(|| {
                shader.blame(message, help, own.or(spans.first()).cloned().unwrap_or_default())
            })
    };
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| {
        let labels =
            error.labels().map(|(_, label)| label).filter(|label| !error.message().contains(label));
        let help = match error.message() {
            "declaration of `step` is recursive" => {
                Some("it hides WGSL's own `step`: write `f32(x >= edge)`")
            }
            "invalid left-hand side of assignment" => {
                Some("only a `var` can change, so copy it into one: `var next = s;`")
            }
            _ => error.notes().chain(labels).next(),
        };
        let found = blame(
            error.message(),
            help,
            error.labels().filter_map(|(span, _)| span.to_range()).collect(),
        );
        match error.message().starts_with("no definition in scope") {
            true => with_suggestion(shader, found),
            false => found,
        }
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .map_err(|error| {
            // Causes and spans both run from the whole function to the very fault.
            let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
            if let Some(EntryPointError::ForbiddenStageOperations) =
                cause.and_then(|cause| cause.downcast_ref())
                && let Some(error) = fragment_only(shader)
            {
                return error;
            }
            let mut spans: Vec<_> = error.spans().filter_map(|(span, _)| span.to_range()).collect();
            spans.sort_by_key(Range::len);
            let (message, help) = in_plain_words(cause.unwrap_or(error.as_inner()));
            blame(&message, help, spans)
        })?;
    Ok((module, info))
}

/// naga blames the entry point for these, however far from it they stand.
fn fragment_only(shader: &Shader) -> Option<Error> {
    let is_derivative = |name: &str| {
        let stem = name.trim_end_matches("Coarse").trim_end_matches("Fine");
        ["dpdx", "dpdy", "fwidth"].contains(&stem)
    };
    let is_use = |pair: &&[Token]| {
        pair[0].depth > 0
            && (pair[0].text == "discard" || is_derivative(pair[0].text) && pair[1].text == "(")
    };
    let token = shader.tokens.windows(2).find(is_use)?[0];
    let error = Error::new(format!("`{}` works only in a fragment shader", token.text))
        .with_help("an environment runs in a compute shader, which has no pixels");
    Some(shader.blame_source(error, token.span()))
}

/// For an unknown name: the nearest of the file's other words, and of those that it may call.
fn with_suggestion(shader: &Shader, error: Error) -> Error {
    let typed = error
        .place
        .as_ref()
        .and_then(|place| place.text.get(place.span.clone()))
        .unwrap_or_default();
    let words = shader.tokens.iter().filter(|token| !token.is_member).map(|token| token.text);
    let known: Vec<_> = words.chain(OFFERED).filter(|word| *word != typed).collect();
    match nearest(typed, &known) {
        Some(name) => error.with_help(format!("did you mean `{name}`?")),
        None => error,
    }
}

/// naga's own words name its handles, for the commonest slips.
fn in_plain_words(cause: &(dyn std::error::Error + 'static)) -> (String, Option<&'static str>) {
    let (message, help) = match (cause.downcast_ref(), cause.downcast_ref()) {
        (Some(ExpressionError::InvalidBinaryOperandTypes { .. }), _) => (
            "the two sides of this operator have types that do not mix",
            "convert one, as in `f32(i)`",
        ),
        (_, Some(FunctionError::InvalidReturnType { .. })) => (
            "this function does not always return a value of its type",
            "end every path with a `return`",
        ),
        (_, Some(FunctionError::InvalidIfType(_))) => {
            ("a condition must be a `bool`", "compare it, as in `x > 0.0`")
        }
        _ => return (cause.to_string(), None),
    };
    (message.into(), Some(help))
}

/// If the byte `at` is in the entry point's call of one of the environment's functions.
fn wrong_signature(
    environment: &Environment,
    shader: &Shader,
    text: &str,
    at: usize,
) -> Option<Error> {
    let is_called = |call: &str| {
        text.rfind(call).is_some_and(|start| (start..start + call.len()).contains(&at))
    };
    let (name, signature, _) =
        environment.functions().into_iter().find(|(.., call)| is_called(call))?;
    let error = Error::new(format!("`{name}` has the wrong signature"))
        .with_help(format!("write `fn {name}{signature}`"));
    Some(blame_function(shader, name, error))
}

/// Places an error at the name of one of the functions that the engine calls.
pub(crate) fn blame_function(shader: &Shader, name: &str, error: Error) -> Error {
    let declared = shader
        .tokens
        .windows(2)
        .find(|pair| pair[0].depth == 0 && pair[0].text == "fn" && pair[1].text == name);
    shader.blame_source(error, declared.map(|pair| pair[1].span()).unwrap_or_default())
}
