//! The words of an expression, in the spellings that people type and paste.

use logos::Logos;

#[derive(Clone, Copy, Debug, PartialEq, Logos)]
#[logos(skip r"[\s\u{200b}\u{feff}]+")]
pub(super) enum Token {
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+−]?[0-9]+)?")]
    Number,
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*|π")]
    Name,
    #[token("+")]
    Plus,
    #[regex("[-−–]")]
    Minus,
    #[regex("[*×·⋅∗]")]
    Times,
    #[regex("[/÷]")]
    Over,
    #[token("%")]
    Percent,
    #[regex(r"\^|\*\*")]
    Power,
    #[token("²")]
    Squared,
    #[token("<")]
    Less,
    #[regex("<=|≤")]
    AtMost,
    #[token(">")]
    Greater,
    #[regex(">=|≥")]
    AtLeast,
    #[token("==")]
    Equal,
    #[regex("!=|≠")]
    Unequal,
    #[regex("and|AND|&&", priority = 10)]
    And,
    #[regex(r"or|OR|\|\|", priority = 10)]
    Or,
    #[regex("not|NOT|!", priority = 10)]
    Not,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
}
