//! An environment's WGSL as drivers get it: without comments, and with its own names set apart from
//! the engine's. Lines keep their numbers.

use std::collections::HashSet;
use std::ops::Range;

use logos::Logos;

use super::interface::{FUNCTIONS, TYPES};
use super::{Environment, WGSL_FILE};
use crate::{Error, Result, nearest};

/// No name of the engine starts with it.
const PREFIX: &str = "own_";
const DECLARATIONS: [&str; 4] = ["fn", "const", "struct", "alias"];

#[derive(Logos)]
#[logos(skip r"[ \t\n\r]+")]
enum Lexeme {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*|[0-9][A-Za-z0-9_.]*")]
    Word,
    #[regex(r"[-+*/%&|^~!=<>(){}\[\],;:.]")]
    Sign,
    #[token("//", |lexer| lexer.bump(lexer.remainder().find('\n').unwrap_or(lexer.remainder().len())))]
    #[token("/*", skip_comment)]
    Comment,
}

/// Block comments nest.
fn skip_comment(lexer: &mut logos::Lexer<Lexeme>) -> bool {
    let (rest, mut at, mut depth) = (lexer.remainder().as_bytes(), 0, 1);
    while depth > 0 && at < rest.len() {
        let change = match rest[at..] {
            [b'/', b'*', ..] => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        (depth, at) = (depth + change, at + if change == 0 { 1 } else { 2 });
    }
    if depth == 0 {
        lexer.bump(at);
    }
    depth == 0
}

/// A word, a number or one sign.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Braces around it, its own included.
    pub depth: usize,
    /// It names a struct's field, which no other name can collide with.
    pub is_member: bool,
}

impl Token<'_> {
    pub fn begins_declaration(&self) -> bool {
        DECLARATIONS.contains(&self.text)
    }

    pub fn span(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }
}

pub struct Shader<'a> {
    /// `env.wgsl`, and then the modules that it uses.
    pub text: String,
    source: &'a str,
    /// Of `env.wgsl` alone.
    pub tokens: Vec<Token<'a>>,
    /// Where `text` has a prefix that the source has not.
    prefixes: Vec<usize>,
}

impl Environment {
    pub fn shader(&self) -> Result<Shader<'_>> {
        let modules = self.uses.iter().filter_map(|name| rollick_shaders::module(name));
        let files: Vec<_> = [&*self.source.wgsl].into_iter().chain(modules).collect();
        let mut tokens: Vec<_> = files.iter().map(|file| tokens_of(file)).collect::<Result<_>>()?;
        let mut names = HashSet::new();
        for (file, tokens) in files.iter().zip(&tokens) {
            names.extend(declared_names(file, tokens)?);
        }
        for (name, signature, _) in FUNCTIONS {
            if !names.remove(name) {
                return Err(missing_function(files[0], &tokens[0], name, signature));
            }
        }
        let mut shader = Shader {
            text: String::new(),
            source: files[0],
            tokens: Vec::new(),
            prefixes: Vec::new(),
        };
        files.iter().zip(&tokens).for_each(|(file, tokens)| shader.append(file, tokens, &names));
        Ok(Shader { tokens: tokens.swap_remove(0), ..shader })
    }

    /// `shader`, with all that it may call and an entry point that calls it, a function to a line.
    pub fn standalone(&self, shader: &Shader) -> String {
        let files =
            ["environment/standalone", "runtime/math", "runtime/random"].map(rollick_shaders::file);
        format!(
            "{}{}{}@compute @workgroup_size(1)\nfn main() {{\nvar rng = Rng();\n{}\n}}",
            shader.text,
            files.into_iter().flatten().collect::<String>(),
            self.interface(),
            FUNCTIONS.map(|(.., call)| call).join("\n"),
        )
    }
}

impl Shader<'_> {
    fn append(&mut self, file: &str, tokens: &[Token], names: &HashSet<&str>) {
        let mut end = 0;
        for token in tokens {
            let blank = |byte: u8| if byte == b'\n' { '\n' } else { ' ' };
            self.text.extend(file[end..token.at].bytes().map(blank));
            // A name that has the prefix already gets another, so that two names never become one.
            if !token.is_member && (names.contains(token.text) || token.text.starts_with(PREFIX)) {
                self.prefixes.push(self.text.len());
                self.text += PREFIX;
            }
            self.text += token.text;
            end = token.span().end;
        }
        self.text.extend(file[end..].bytes().map(|_| ' ').chain(['\n']));
    }

    /// Places an error at these bytes of the source.
    pub fn blame_source(&self, error: Error, span: Range<usize>) -> Error {
        fault(self.source, span, error)
    }

    /// An error in the user's own names and lines, from one about these bytes of `text`.
    pub fn blame(&self, message: &str, help: Option<&str>, span: Range<usize>) -> Error {
        let in_source = |at: usize| {
            at - PREFIX.len()
                * self.prefixes.partition_point(|prefix| *prefix < at).min(at / PREFIX.len())
        };
        let span = in_source(span.start)..in_source(span.end);
        let error = Error::new(unprefixed(message));
        let error = help.into_iter().fold(error, |error, help| error.with_help(unprefixed(help)));
        match self.source.get(span.clone()) {
            Some(_) => self.blame_source(error, span),
            None => {
                self.blame_source(error.followed_by("(in what Rollick adds to the file)"), 0..0)
            }
        }
    }
}

/// Points at a function that may be a misspelling of it, or else at the end, where it could be added.
fn missing_function(file: &str, tokens: &[Token], name: &str, signature: &str) -> Error {
    let error = Error::new(format!("`{WGSL_FILE}` has no function `{name}`"));
    let declared = tokens.windows(2).filter(|pair| pair[0].text == "fn").map(|pair| pair[1]);
    let is_required = |token: &Token| FUNCTIONS.iter().any(|(name, ..)| *name == token.text);
    let mut others = declared.filter(|token| !is_required(token));
    let near = nearest(name, &others.clone().map(|token| token.text).collect::<Vec<_>>());
    let (end, add) = (file.trim_end().len(), format!("add `fn {name}{signature}`"));
    match others.find(|token| Some(token.text) == near) {
        Some(token) => fault(file, token.span(), error.with_help(format!("rename this, or {add}"))),
        None => fault(file, end..end, error.with_help(add)),
    }
}

fn unprefixed(text: &str) -> String {
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    words.map(|word| word.strip_prefix(PREFIX).unwrap_or(word)).collect()
}

fn fault(file: &str, span: Range<usize>, error: Error) -> Error {
    error.placed(WGSL_FILE, file, span)
}

fn tokens_of(file: &str) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut open, mut is_in_struct) = (Vec::new(), Vec::new(), false);
    for (lexeme, span) in Lexeme::lexer(file).spanned() {
        let first = file[span.start..].chars().next().unwrap_or_default();
        let refuse = |error| Err(fault(file, span.start..span.start + first.len_utf8(), error));
        match (lexeme, first) {
            (Ok(Lexeme::Comment), _) => continue,
            (Ok(_), '{') => open.push(span.clone()),
            (Ok(_), '}') if open.is_empty() => return refuse(Error::new("this `}` has no `{`")),
            (Ok(_), _) => {}
            (Err(()), '/') => return refuse(Error::new("this comment has no end")),
            (Err(()), '?') => {
                return refuse(
                    Error::new("WGSL has no `?`")
                        .with_help("write `select(if_false, if_true, condition)`"),
                );
            }
            (Err(()), '@') => {
                let error = Error::new("an environment can have no attributes");
                return refuse(error.with_help("bindings and entry points are the engine's"));
            }
            (Err(()), _) => {
                let error = Error::new(format!("unexpected `{}`", first.escape_debug()));
                return refuse(error.with_help("outside comments, write plain ASCII"));
            }
        }
        let is_member = tokens.last().is_some_and(|before: &Token| before.text == ".");
        let token =
            Token { text: &file[span.clone()], at: span.start, depth: open.len(), is_member };
        if token.depth == 0 && token.begins_declaration() {
            is_in_struct = token.text == "struct";
        }
        if let Some(field) = tokens.last_mut().filter(|_| is_in_struct && first == ':') {
            field.is_member = true;
        }
        tokens.push(token);
        open.pop_if(|_| first == '}');
    }
    match open.pop() {
        Some(span) => Err(fault(file, span, Error::new("this `{` has no `}`"))),
        None => Ok(tokens),
    }
}

/// Refuses anything at the top level but functions, constants and types.
fn declared_names<'a>(file: &str, tokens: &[Token<'a>]) -> Result<Vec<&'a str>> {
    let is_last = |token: &Token| matches!((token.text, token.depth), (";", 0) | ("}", 1));
    let mut names = Vec::new();
    for declaration in tokens.split_inclusive(is_last) {
        let refuse = |token: &Token, message: String, help| {
            Err(fault(file, token.span(), Error::new(message).with_help(help)))
        };
        if let Some([last, _]) =
            declaration.windows(2).find(|pair| pair[1].depth == 0 && pair[1].begins_declaration())
        {
            return refuse(last, "this declaration has no end".into(), "add `;`");
        }
        match declaration {
            [Token { text: ";" | "const_assert", .. }, ..] | [] => {}
            [keyword, name, ..] if keyword.begins_declaration() => {
                if TYPES.contains(&name.text) {
                    return refuse(
                        name,
                        format!("Rollick declares `{}`", name.text),
                        "it follows `env.toml`",
                    );
                }
                names.push(name.text);
            }
            [first @ Token { text: "var", .. }, ..] => {
                let message = "a variable outside a function would outlast a reset".into();
                return refuse(first, message, "make it a `const`, or a value of `[state]`");
            }
            [first, ..] => {
                let help = "the top level can have `fn`, `const`, `struct` and `alias`";
                return refuse(first, format!("unexpected `{}`", first.text), help);
            }
        }
    }
    match tokens.last().filter(|token| !is_last(token)) {
        Some(last) => {
            Err(fault(file, last.span(), Error::new("the file ends within a declaration")))
        }
        None => Ok(names),
    }
}
