//! Limits that are checked on the bare words, since even parsing must not be made to take long: compilers
//! recurse on nesting, and write constants out in full.

use std::collections::HashMap;

use rollick_core::environment::shader::{Shader, Token};
use rollick_core::{Error, Result};

/// Browsers refuse statements that are nested 128 deep.
const NESTING: usize = 100;
const DECLARATIONS: usize = 1_000;
const ARRAY_LENGTH: u64 = 1_024;
/// Constants and types that are defined through one another.
const CHAIN: usize = 32;
const WRITTEN_OUT_WORDS: u64 = 500_000;

pub(crate) fn check(shader: &Shader) -> Result<()> {
    let tokens = &shader.tokens;
    let definitions = definitions(tokens);
    let is_declaration = |token: &&Token| ["fn", "const", "struct", "alias"].contains(&token.text);
    let excess = tokens.iter().filter(is_declaration).nth(DECLARATIONS);
    let fault = (excess.map(|token| (token, Error::new("more than 1,000 declarations"))))
        .or_else(|| unbounded_loop(tokens))
        .or_else(|| deep_nesting(tokens))
        .or_else(|| long_array(tokens, &definitions))
        .or_else(|| swollen_constant(tokens, &definitions));
    fault.map_or(Ok(()), |(token, error)| Err(shader.blame_source(error, token.span())))
}

type Fault<'a> = Option<(&'a Token<'a>, Error)>;

fn unbounded_loop<'a>(tokens: &'a [Token]) -> Fault<'a> {
    let found = tokens.iter().find(|token| matches!(token.text, "while" | "loop"))?;
    Some((found, Error::new(crate::loops::UNBOUNDED).with_help(crate::loops::HELP)))
}

/// Brackets, the operators of one expression, and a chain of `else` each nest a syntax tree.
fn deep_nesting<'a>(tokens: &'a [Token]) -> Fault<'a> {
    // For each open bracket: the depth outside it.
    let (mut outside, mut depth, mut previous) = (vec![0], 0, "");
    for token in tokens {
        let base = outside.last().map_or(0, |depth| depth + 1);
        match token.text {
            "(" | "[" | "{" => {
                outside.push(depth);
                depth += 1;
            }
            ")" | "]" | "}" => depth = outside.pop().unwrap_or(0) + usize::from(token.text == "]"),
            "," | ";" | "fn" | "struct" | "case" | "for" => depth = base,
            "if" if previous != "else" => depth = base,
            "else" | "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "~" | "!" | "<" | ">"
            | "." => depth += 1,
            _ => {}
        }
        if depth > NESTING {
            let error = Error::new(format!("this is nested more than {NESTING} deep"));
            return Some((token, error.with_help("name some of its parts with `let`")));
        }
        previous = token.text;
    }
    None
}

/// Each constant's or type's name, and the words after it.
fn definitions<'a>(tokens: &'a [Token]) -> Vec<(&'a Token<'a>, &'a [Token<'a>])> {
    let definition = |at: usize| {
        let end = match tokens[at].text {
            "const" | "alias" => ";",
            "struct" => "}",
            _ => return None,
        };
        let (name, rest) = tokens[at + 1..].split_first()?;
        Some((name, rest.split(|token| token.text == end).next()?))
    };
    (0..tokens.len()).filter_map(definition).take(DECLARATIONS).collect()
}

fn long_array<'a>(tokens: &'a [Token], definitions: &[(&Token, &[Token])]) -> Fault<'a> {
    let is_short = |token: &Token| {
        token
            .text
            .trim_end_matches(['u', 'i'])
            .parse()
            .is_ok_and(|length: u64| length <= ARRAY_LENGTH)
    };
    let is_short_constant = |used: &Token| {
        let mut values = definitions.iter().filter(|(name, _)| name.text == used.text).peekable();
        values.peek().is_some() && values.all(|(_, words)| matches!(words, [.., Token { text: "=", .. }, value] if is_short(value)))
    };
    let starts =
        (1..tokens.len()).filter(|at| tokens[at - 1].text == "array" && tokens[*at].text == "<");
    starts.map(|at| (&tokens[at - 1], last_argument(&tokens[at + 1..]))).find_map(|(array, length)| match length {
        [length] if is_short(length) || is_short_constant(length) => None,
        _ => Some((array, Error::new("an array's length must be a number of at most 1,024, or a constant that is one"))),
    })
}

/// What follows the comma of a template whose `<` came just before `tokens`. It is empty if the template
/// has any arithmetic.
fn last_argument<'a>(tokens: &'a [Token]) -> &'a [Token<'a>] {
    let is_word = |token: &Token| token.text.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    let (mut depth, mut start) = (1, 0);
    for (at, token) in tokens.iter().enumerate().take(4 * NESTING) {
        match token.text {
            "<" if tokens[..at].last().is_some_and(is_word) => depth += 1,
            "," if depth == 1 => start = at + 1,
            ">" if depth == 1 => return &tokens[start..at],
            ">" => depth -= 1,
            _ if token.text == "," || is_word(token) => {}
            _ => break,
        }
    }
    &[]
}

/// Two constants of one name count as the larger.
fn swollen_constant<'a>(tokens: &'a [Token], definitions: &[(&'a Token, &[Token])]) -> Fault<'a> {
    let mut sizes = HashMap::new();
    let size_of =
        |sizes: &HashMap<&str, u64>, token: &Token| sizes.get(token.text).copied().unwrap_or(1);
    let mut growing = None;
    for _ in 0..CHAIN {
        growing = None;
        for (name, words) in definitions {
            let size = words
                .iter()
                .map(|word| size_of(&sizes, word))
                .sum::<u64>()
                .min(2 * WRITTEN_OUT_WORDS);
            if size > size_of(&sizes, name) {
                sizes.insert(name.text, size);
                growing = Some(*name);
            }
        }
    }
    if let Some(name) = growing {
        return Some((
            name,
            Error::new(format!(
                "`{}` is defined through itself, or through over {CHAIN} others",
                name.text
            )),
        ));
    }
    let mut total = 0;
    let excess = tokens.iter().find(|token| {
        total += size_of(&sizes, token);
        total > WRITTEN_OUT_WORDS
    })?;
    Some((
        excess,
        Error::new("with its constants written out, the file passes the limit of 500,000 words"),
    ))
}
