//! Parses and validates the environment alone, with naga.

use std::error::Error as _;
use std::ops::Range;

use naga::Module;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rollick_core::environment::FUNCTIONS;
use rollick_core::environment::shader::Shader;
use rollick_core::{Environment, Error, Result};

/// They become the fields of structs.
pub(crate) fn check_field_names(environment: &Environment) -> Result<()> {
    let quantities = [
        ("state", &environment.state),
        ("observation", &environment.observation),
        ("signals", &environment.signals),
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
        (spans.iter().find_map(|span| wrong_signature(shader, &text, span.start))).unwrap_or_else(
            || shader.blame(message, help, own.or(spans.first()).cloned().unwrap_or_default()),
        )
    };
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| {
        let labels =
            error.labels().map(|(_, label)| label).filter(|label| !error.message().contains(label));
        let help = error.notes().chain(labels).next();
        blame(
            error.message(),
            help,
            error.labels().filter_map(|(span, _)| span.to_range()).collect(),
        )
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .map_err(|error| {
            // Causes and spans both run from the whole function to the very fault.
            let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
            let mut spans: Vec<_> = error.spans().filter_map(|(span, _)| span.to_range()).collect();
            spans.sort_by_key(Range::len);
            let message = cause.map_or_else(|| error.to_string(), ToString::to_string);
            blame(&message, None, spans)
        })?;
    Ok((module, info))
}

/// If the byte `at` is in the entry point's call of one of the environment's functions.
fn wrong_signature(shader: &Shader, text: &str, at: usize) -> Option<Error> {
    let is_called = |call: &str| {
        text.rfind(call).is_some_and(|start| (start..start + call.len()).contains(&at))
    };
    let (name, signature, _) = FUNCTIONS.into_iter().find(|(.., call)| is_called(call))?;
    let error = Error::new(format!("`{name}` has the wrong signature"))
        .with_help(format!("write `fn {name}{signature}`"));
    Some(blame_function(shader, name, error))
}

/// Places an error at the name of one of the functions that every environment has.
pub(crate) fn blame_function(shader: &Shader, name: &str, error: Error) -> Error {
    let declared = shader
        .tokens
        .windows(2)
        .find(|pair| pair[0].depth == 0 && pair[0].text == "fn" && pair[1].text == name);
    shader.blame_source(error, declared.map(|pair| pair[1].span()).unwrap_or_default())
}
