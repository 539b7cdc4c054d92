//! Messages and help mark code with backticks, as a terminal needs. The page sets it as code.

use leptos::prelude::*;

pub(crate) fn coded(text: &str) -> AnyView {
    with_code(text, |prose| prose.to_string().into_any())
}

/// `prose` shows what lies between the pieces of code. A backtick with no partner is prose.
pub(super) fn with_code(mut text: &str, mut prose: impl FnMut(&str) -> AnyView) -> AnyView {
    let mut pieces = Vec::new();
    while let [before, code, after] = Vec::from_iter(text.splitn(3, '`'))[..] {
        pieces.extend([prose(before), view! { <code>{code.to_string()}</code> }.into_any()]);
        text = after;
    }
    pieces.push(prose(text));
    pieces.into_any()
}
