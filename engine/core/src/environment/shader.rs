//! An environment's WGSL as drivers get it: without comments, and with its own names set apart from
//! the engine's. Lines keep their numbers.

use std::collections::HashSet;
use std::ops::Range;

use logos::Logos;

use super::interface::TYPES;
use super::{Environment, TOML_FILE, WGSL_FILE};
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
    /// `env.wgsl`, and then the modules that it uses.
    fn files(&self) -> Vec<&str> {
        let modules = self.uses.iter().filter_map(|name| rollick_shaders::module(name));
        [&*self.source.wgsl].into_iter().chain(modules).collect()
    }

    /// A file that cannot be read defines none, and `shader` says what is wrong with it.
    pub(super) fn defined_functions(&self) -> Vec<&'static str> {
        let declared = |file| declared_names(file, &tokens_of(file).ok()?).ok();
        let names = Vec::from_iter(self.files().into_iter().filter_map(declared).flatten());
        let functions = self.functions().into_iter().map(|(name, ..)| name);
        functions.filter(|name| self.calls(name) && names.contains(name)).collect()
    }

    /// Refuses an `allowed` that nothing calls, since its author surely meant the engine to.
    pub(crate) fn check_mask_is_declared(&self) -> Result<()> {
        let file = &self.source.wgsl;
        let tokens = tokens_of(file).unwrap_or_default();
        match uncalled(&tokens).find(|token| token.text == "allowed" && !self.action_mask) {
            Some(token) => {
                let help = format!("put `action_mask = true` at the top of `{TOML_FILE}`");
                Err(fault(
                    file,
                    token.span(),
                    Error::new("nothing calls `allowed`").with_help(help),
                ))
            }
            None => Ok(()),
        }
    }

    pub fn shader(&self) -> Result<Shader<'_>> {
        let files = self.files();
        let mut tokens: Vec<_> = files.iter().map(|file| tokens_of(file)).collect::<Result<_>>()?;
        let mut names = HashSet::new();
        for (file, tokens) in files.iter().zip(&tokens) {
            names.extend(declared_names(file, tokens)?);
        }
        for (name, signature, _) in
            self.functions().into_iter().filter(|(name, ..)| self.calls(name))
        {
            if !names.remove(name) {
                let misspelt = misspelling_of(self, name, &tokens[0]);
                if misspelt.is_some() || self.needs(name) {
                    return Err(missing_function(files[0], misspelt, name, &signature));
                }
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
        let defined = self.functions().into_iter().filter(|(name, ..)| self.defines(name));
        format!(
            "{}{}{}@compute @workgroup_size(1)\nfn main() {{\nvar rng = Rng();\n{}\n}}",
            shader.text,
            files.into_iter().flatten().collect::<String>(),
            self.interface(),
            Vec::from_iter(defined.map(|(.., call)| call)).join("\n"),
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

/// The names of the functions that the file itself never calls.
fn uncalled<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = Token<'a>> {
    let declared = tokens.windows(2).filter(|pair| pair[0].text == "fn").map(|pair| pair[1]);
    let called = tokens.windows(2).filter(|pair| pair[0].depth > 0 && pair[1].text == "(");
    let called: HashSet<_> = called.map(|pair| pair[0].text).collect();
    declared.filter(move |token| !called.contains(token.text))
}

/// A function that nothing calls, and whose name is near this one.
fn misspelling_of<'a>(
    environment: &Environment,
    name: &str,
    tokens: &[Token<'a>],
) -> Option<Token<'a>> {
    let functions = environment.functions();
    let is_known = |token: &Token| functions.iter().any(|(name, ..)| *name == token.text);
    let others = Vec::from_iter(uncalled(tokens).filter(|token| !is_known(token)));
    let near = nearest(name, &Vec::from_iter(others.iter().map(|token| token.text)))?;
    others.into_iter().find(|token| token.text == near)
}

/// Points at its misspelling, or else at the end, where it could be added.
fn missing_function(file: &str, misspelt: Option<Token>, name: &str, signature: &str) -> Error {
    let error = Error::new(format!("`{WGSL_FILE}` has no function `{name}`"));
    let (end, add) = (file.trim_end().len(), format!("add `fn {name}{signature}`"));
    match misspelt {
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
