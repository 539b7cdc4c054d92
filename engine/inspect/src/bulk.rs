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
    let excess = tokens.iter().filter(|token| token.begins_declaration()).nth(DECLARATIONS);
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
    let mut outside = vec![0];
    // Of the statement, which counts its `else`s, and of the token.
    let (mut statement, mut depth) = (0, 0);
    for (at, token) in tokens.iter().enumerate() {
        let before = |places| at.checked_sub(places).map_or("", |at: usize| tokens[at].text);
        let base = outside.last().map_or(0, |depth| depth + 1);
        match token.text {
            "(" | "[" => {
                outside.push(depth);
                depth += 1;
            }
            "{" => {
                outside.push(statement);
                (statement, depth) = (statement + 1, statement + 1);
            }
            ")" | "]" => depth = outside.pop().unwrap_or(0) + usize::from(token.text == "]"),
            "}" => [statement, depth] = [outside.pop().unwrap_or(0); 2],
            "," => depth = base,
            // Those in the head of a `for` are within its bracket, which counts for a level.
            ";" | "fn" | "struct" | "case" | "default" | "for" | "switch" => {
                [statement, depth] = [base; 2]
            }
            "if" if before(1) != "else" => [statement, depth] = [base; 2],
            "else" => [statement, depth] = [statement + 1; 2],
            "." if before(2) == "." => depth += 1,
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "~" | "!" | "<" | ">" => depth += 1,
            _ => {}
        }
        if depth > NESTING {
            let error = Error::new(format!("this is nested more than {NESTING} deep"));
            return Some((token, error.with_help("name some of its parts with `let`")));
        }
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
        Some((name, rest.split(|token| token.text == end || token.begins_declaration()).next()?))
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
        // A game's interface declares this one, unless the file has its own.
        (values.peek().is_some() || used.text == "AGENTS") && values.all(|(_, words)| matches!(words, [.., Token { text: "=", .. }, value] if is_short(value)))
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
    let size_of = |sizes: &HashMap<&str, u64>, token: &Token| {
        sizes.get(token.text).copied().filter(|_| !token.is_member).unwrap_or(1)
    };
    let mut grow = || {
        let mut grown = None;
        for (name, words) in definitions {
            let size = words
                .iter()
                .map(|word| size_of(&sizes, word))
                .sum::<u64>()
                .min(2 * WRITTEN_OUT_WORDS);
            if size > size_of(&sizes, name) {
                sizes.insert(name.text, size);
                grown = Some(*name);
            }
        }
        grown
    };
    if let Some(name) = std::iter::from_fn(&mut grow).nth(CHAIN) {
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
