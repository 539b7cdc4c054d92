//! Precedence climbing, into a list in which operands come before their operator. Later passes
//! loop over that list, so a long sum cannot overflow their stack.

use std::ops::Range;

use logos::Logos;

use super::token::Token;
use crate::number::grouped;
use crate::{Error, Result, limits};

#[derive(Debug)]
pub(super) struct Node<'a> {
    pub(super) syntax: Syntax<'a>,
    /// Of the name or operator.
    pub(super) head: Range<usize>,
    /// With the operands.
    pub(super) span: Range<usize>,
}

#[derive(Debug)]
pub(super) enum Syntax<'a> {
    Number(f32),
    Name(&'a str),
    /// A function or an operator, with the indices of its operands.
    Apply(&'a str, Vec<usize>),
    /// `.x` or `.y`.
    Part(usize, usize),
}

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 7;
const POWER: u8 = 8;

fn infix(token: Token) -> Option<(&'static str, u8)> {
    Some(match token {
        Token::Or => ("or", 1),
        Token::And => ("and", 2),
        Token::Less => ("<", COMPARISON),
        Token::AtMost => ("<=", COMPARISON),
        Token::Greater => (">", COMPARISON),
        Token::AtLeast => (">=", COMPARISON),
        Token::Equal => ("==", COMPARISON),
        Token::Unequal => ("!=", COMPARISON),
        Token::Plus => ("+", 5),
        Token::Minus => ("-", 5),
        Token::Times => ("*", 6),
        Token::Over => ("/", 6),
        Token::Percent => ("mod", 6),
        Token::Power => ("pow", POWER),
        _ => return None,
    })
}

/// The last node is the whole expression.
pub(super) fn parse(text: &str) -> Result<Vec<Node<'_>>> {
    let mut parser = parser(text)?;
    parser.expression(0, 0)?;
    parser.finish()
}

/// Reads expressions with commas between them, and also gives the last node of each.
pub(super) fn parse_list(text: &str) -> Result<(Vec<Node<'_>>, Vec<usize>)> {
    let mut parser = parser(text)?;
    let mut roots = vec![parser.expression(0, 0)?];
    while let Some(comma) = parser.take(Token::Comma) {
        let is_digit = |c: char| c.is_ascii_digit();
        if text[..comma.start].ends_with(is_digit) && text[comma.end..].starts_with(is_digit) {
            return Err(Error::new("a comma between two digits")
                .with_help(
                    "decimals take a point, as in `0.5`, and a list a space after each comma",
                )
                .spanning(comma));
        }
        roots.push(parser.expression(0, 0)?);
    }
    Ok((parser.finish()?, roots))
}

fn parser(text: &str) -> Result<Parser<'_>> {
    if let Some((excess, _)) = text.char_indices().nth(limits::EXPRESSION_CHARS) {
        let limit = grouped(limits::EXPRESSION_CHARS as u64);
        return Err(
            Error::new(format!("more than {limit} characters")).spanning(excess..text.len())
        );
    }
    let lexed = Token::lexer(text).spanned().map(|(token, span)| match token {
        Ok(token) => Ok((token, span)),
        Err(()) => Err(stray_character(text, span.start)),
    });
    let mut tokens = lexed.collect::<Result<Vec<_>>>()?;
    if tokens.is_empty() {
        return Err(Error::new("an empty expression").with_help("write one, even if only `0`"));
    }
    tokens.reverse();
    Ok(Parser { text, tokens, nodes: Vec::new() })
}

fn stray_character(text: &str, start: usize) -> Error {
    let character = text[start..].chars().next().unwrap_or_default();
    let error = Error::new(format!("unexpected `{}`", character.escape_debug()));
    match character {
        '=' => error.with_help("compare with `==`, `<=` or `>=`"),
        '&' => error.with_help("write `and`"),
        '|' => error.with_help("write `or`, or `abs(x)` for an absolute value"),
        '?' | ':' => error.with_help("write `if(condition, a, b)`"),
        '[' | ']' => error.with_help("take a vector's parts with `.x` and `.y`"),
        _ => error,
    }
    .spanning(start..start + character.len_utf8())
}

struct Parser<'a> {
    text: &'a str,
    /// The next one is last.
    tokens: Vec<(Token, Range<usize>)>,
    nodes: Vec<Node<'a>>,
}

impl<'a> Parser<'a> {
    fn finish(self) -> Result<Vec<Node<'a>>> {
        match self.peek() {
            None => Ok(self.nodes),
            Some(Token::Close) => Err(Error::new("a `)` with no `(`").spanning(self.next_span())),
            Some(_) => Err(self.unexpected("an operator")),
        }
    }

    fn peek(&self) -> Option<Token> {
        self.tokens.last().map(|(token, _)| *token)
    }

    fn next_span(&self) -> Range<usize> {
        let end = self.text.trim_end().len();
        self.tokens.last().map_or(end..end, |(_, span)| span.clone())
    }

    fn take(&mut self, wanted: Token) -> Option<Range<usize>> {
        self.tokens.pop_if(|(token, _)| *token == wanted).map(|(_, span)| span)
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let span = self.next_span();
        let found = &self.text[span.clone()];
        let error = match found {
            "" => Error::new(format!("{wanted} is missing")).with_help("the expression ends here"),
            _ => Error::new(format!("expected {wanted}, not `{found}`,")),
        };
        match self.peek() {
            Some(Token::Name) if found == "if" => error.with_help("write `if(condition, a, b)`"),
            Some(Token::Name) if found == "mod" => error.with_help("write `mod(x, y)` or `x % y`"),
            Some(Token::Name | Token::Number | Token::Open) => error.with_help("multiply with `*`"),
            Some(Token::Comma) => error.with_help("decimals take a point, as in `0.5`"),
            _ => error,
        }
        .spanning(span)
    }

    fn push(&mut self, syntax: Syntax<'a>, head: Range<usize>) -> usize {
        let operands = match &syntax {
            Syntax::Apply(_, operands) => operands.as_slice(),
            Syntax::Part(vector, _) => std::slice::from_ref(vector),
            Syntax::Number(_) | Syntax::Name(_) => &[],
        };
        let spans = operands.iter().map(|&operand| &self.nodes[operand].span);
        let span = spans.fold(head.clone(), |a, b| a.start.min(b.start)..a.end.max(b.end));
        self.nodes.push(Node { syntax, head, span });
        self.nodes.len() - 1
    }

    /// Takes operators that bind more tightly than `floor`.
    fn expression(&mut self, floor: u8, depth: usize) -> Result<usize> {
        if depth > limits::EXPRESSION_DEPTH {
            let message = format!("nesting deeper than {}", limits::EXPRESSION_DEPTH);
            return Err(Error::new(message).spanning(self.next_span()));
        }
        let mut left = self.operand(depth)?;
        // The right side of a comparison just made: `a < b < c` means `a < b and b < c`.
        let mut compared = None;
        while let Some((name, binding)) = self.peek().and_then(infix).filter(|op| op.1 > floor) {
            let head = self.next_span();
            self.tokens.pop();
            let right_floor = if binding == POWER { SIGN } else { binding };
            let right = self.expression(right_floor, depth + 1)?;
            left = match compared.filter(|_| binding == COMPARISON) {
                Some(middle) => {
                    let next = self.push(Syntax::Apply(name, vec![middle, right]), head.clone());
                    self.push(Syntax::Apply("and", vec![left, next]), head)
                }
                None => self.push(Syntax::Apply(name, vec![left, right]), head),
            };
            compared = (binding == COMPARISON).then_some(right);
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<usize> {
        let prefixes =
            [(Token::Not, "not", NOT), (Token::Minus, "-", SIGN), (Token::Plus, "+", SIGN)];
        for (token, name, binding) in prefixes {
            if let Some(head) = self.take(token) {
                let operand = self.expression(binding, depth + 1)?;
                return Ok(self.push(Syntax::Apply(name, vec![operand]), head));
            }
        }
        let mut node = self.atom(depth)?;
        loop {
            if let Some(head) = self.take(Token::Squared) {
                node = self.push(Syntax::Apply("*", vec![node, node]), head);
            } else if self.take(Token::Dot).is_some() {
                let head = self.next_span();
                let axis = ["x", "y"].iter().position(|axis| **axis == self.text[head.clone()]);
                let axis = axis.ok_or_else(|| {
                    Error::new("only a vector's `x` or `y` can follow a dot")
                        .with_help("call functions without a prefix, as in `cos(x)`")
                        .spanning(head.clone())
                })?;
                self.tokens.pop();
                node = self.push(Syntax::Part(node, axis), head);
            } else {
                return Ok(node);
            }
        }
    }

    fn atom(&mut self, depth: usize) -> Result<usize> {
        if let Some(head) = self.take(Token::Number) {
            let number = self.text[head.clone()].replace('−', "-").parse::<f32>().ok();
            let number = number.filter(|number| number.is_finite()).ok_or_else(|| {
                Error::new("a number too large for 32 bits").spanning(head.clone())
            })?;
            return Ok(self.push(Syntax::Number(number), head));
        }
        if let Some(open) = self.take(Token::Open) {
            let inner = self.expression(0, depth + 1)?;
            self.nodes[inner].span = open.start..self.close()?;
            return Ok(inner);
        }
        let head = self.take(Token::Name).ok_or_else(|| self.unexpected("a value"))?;
        let name = &self.text[head.clone()];
        if self.take(Token::Open).is_none() {
            if name == "if" {
                let error = Error::new("`if` has no arguments").spanning(head);
                return Err(error.with_help("write `if(condition, a, b)`"));
            }
            return Ok(self.push(Syntax::Name(name), head));
        }
        let mut arguments = Vec::new();
        while self.peek() != Some(Token::Close) {
            arguments.push(self.expression(0, depth + 1)?);
            if self.take(Token::Comma).is_none() {
                break;
            }
        }
        let call = self.push(Syntax::Apply(name, arguments), head);
        self.nodes[call].span.end = self.close()?;
        Ok(call)
    }

    fn close(&mut self) -> Result<usize> {
        Ok(self.take(Token::Close).ok_or_else(|| self.unexpected("`)`"))?.end)
    }
}
