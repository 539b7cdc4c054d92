//! Points an error at its place in a TOML text.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Error;

pub(crate) fn bad_toml(name: &str, text: &str, error: &toml::de::Error) -> Error {
    let span = error.span().unwrap_or_default();
    let help = match text.get(span.clone()) {
        Some("env") => "`env` is already set: write `[env]` once, with `id = \"...\"` under it",
        // Text pasted from a page or a chat looks right, so the parser's own words do not help.
        Some(found) if found.contains('\u{a0}') => "retype this no-break space as a plain one",
        Some(found) if found.contains(['“', '”', '‘', '’']) => {
            "use straight quotes: \"...\""
        }
        _ => error.message(),
    };
    Error::new(format!("`{name}` is not valid TOML")).with_help(help).placed(name, text, span)
}

/// The bytes of `text` that `error` is about: its setting, or else the nearest table around it.
pub(crate) fn locate(text: &str, error: &Error) -> Option<Range<usize>> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut span) = (&root, None);
    for (depth, part) in error.key.iter().enumerate() {
        let Some((key_span, child)) = entry(value, part) else { break };
        value = child.get_ref();
        let blames_key = error.blames_key && depth + 1 == error.key.len();
        span = Some(match blames_key || value.is_table() {
            true => key_span,
            false => narrow(text, child.span(), value.as_str(), error),
        });
    }
    span
}

/// The span of a key or index, and its value. An edit's dotted key may be written as nested tables.
fn entry<'a, 'i>(
    parent: &'a DeValue<'i>,
    wanted: &str,
) -> Option<(Range<usize>, &'a Spanned<DeValue<'i>>)> {
    match parent {
        DeValue::Table(table) => table.iter().find_map(|(key, child)| {
            match wanted.strip_prefix(key.get_ref().as_ref())? {
                "" => Some((key.span(), child)),
                rest => entry(child.get_ref(), rest.strip_prefix('.')?),
            }
        }),
        DeValue::Array(items) => {
            items.get(wanted.parse::<usize>().ok()?).map(|item| (item.span(), item))
        }
        _ => None,
    }
}

/// Narrows the span of a quoted expression to the error within it, unless escapes are in the way.
pub(crate) fn narrow(
    text: &str,
    span: Range<usize>,
    expression: Option<&str>,
    error: &Error,
) -> Range<usize> {
    let start = expression.and_then(|expression| text.get(span.clone())?.find(expression));
    match (start, &error.within) {
        (Some(start), Some(within)) => {
            let narrowed = span.start + start + within.start..span.start + start + within.end;
            text.get(narrowed.clone()).map_or(span, |_| narrowed)
        }
        _ => span,
    }
}
