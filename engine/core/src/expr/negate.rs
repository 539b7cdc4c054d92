//! The text of an expression's negative.

use super::parse::{Syntax, parse};

/// A leading minus that applies to the whole is dropped, and not doubled.
pub(crate) fn negated(text: &str) -> String {
    let text = text.trim();
    let Some(rest) = after_sign(text).map(str::trim) else { return format!("-({text})") };
    let inside = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    // The brackets of `(a) * (b)` are no pair.
    inside.filter(|inside| parse(inside).is_ok()).unwrap_or(rest).trim().into()
}

/// What follows the minus of the first factor, if the expression is a product that begins with one.
fn after_sign(text: &str) -> Option<&str> {
    let nodes = parse(text).ok()?;
    let mut node = nodes.last()?;
    loop {
        match &node.syntax {
            Syntax::Apply("*" | "/", operands) => node = &nodes[operands[0]],
            Syntax::Apply("-", _) if node.head.start == 0 => return Some(&text[node.head.end..]),
            _ => return None,
        }
    }
}
