//! A term keeps one colour everywhere, by its place in the reward.

const TERMS: [&str; 6] = ["--term-0", "--term-1", "--term-2", "--term-3", "--term-4", "--term-5"];

/// Whether the term's colour is an earlier term's too, so that its line needs dashes.
pub(crate) fn is_reused(index: usize) -> bool {
    index >= TERMS.len()
}

/// The name of a CSS variable.
pub(crate) fn of_term(index: usize) -> &'static str {
    TERMS[index % TERMS.len()]
}
