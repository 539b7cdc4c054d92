//! Makes a kernel's source of its file, the modules that it imports, and its arguments.
//!
//! A module is a file of `shaders/`, or text that is generated for a name that starts with `generated/`.
//! Its declarations each start a line. Only those that the entry point can reach are kept, so a change
//! of the others finds the kernel already compiled. A module may also have these lines:
//!
//! | Line | Meaning |
//! | --- | --- |
//! | `#import NAME...` | It uses these modules |
//! | `#reads NAME...`, `#writes NAME...` | The kernel is given these buffers, if it can reach them |
//! | `#verbatim` | The rest is kept as it is, and can reach only what this module imports |
//!
//! A variable `NAME_in_pairs` is bound to the buffer `NAME`, as `NAME` is, but has a type of its own.

use rollick_core::order::Order;
use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::Kernel;
use super::wgsl::constants;

const DECLARATIONS: [&str; 7] =
    ["fn", "const", "struct", "alias", "var<private>", "var<workgroup>", "var<storage>"];

/// Gives the text of the module `generated/NAME`, from its `NAME`.
pub(crate) type Generate<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    pub(crate) code: String,
    /// The storage buffers from binding 1 on, each with whether it is written.
    pub(crate) buffers: Vec<(String, bool)>,
}

#[derive(Default)]
struct Linker {
    modules: IndexSet<String>,
    /// Each has its module and its text.
    declarations: IndexMap<String, (String, String)>,
    /// The text that is no declaration, which is the entry point.
    root: String,
    verbatim: String,
    /// The modules that the verbatim text can reach.
    offered: Vec<String>,
    /// The buffers that some module reads or writes, and those that it writes.
    named: HashSet<String>,
    written: HashSet<String>,
}

pub(crate) fn link(kernel: &Kernel, generate: Generate) -> Source {
    let mut linker = Linker::default();
    linker.read("", &(constants!(GROUP = kernel.group) + &kernel.args.layout.wgsl()));
    let own = [kernel.entry, kernel.file].into_iter().chain(kernel.imports.iter().copied());
    linker.modules.extend(own.map(String::from));
    let mut done = 0;
    while let Some(name) = linker.modules.get_index(done).cloned() {
        let text = match name.strip_prefix("generated/") {
            Some(name) => generate(name).map(Cow::Owned),
            None => rollick_shaders::file(&name).map(Cow::Borrowed),
        };
        linker.read(&name, &text.unwrap_or_else(|| panic!("there is no module `{name}`")));
        done += 1;
    }
    linker.source()
}

impl Linker {
    fn read(&mut self, module: &str, text: &str) {
        let (text, verbatim) = text.split_once("#verbatim\n").unwrap_or((text, ""));
        let (mut imports, mut declarations) = (Vec::new(), Vec::<(&str, String)>::new());
        for line in text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")) {
            let is_indented = line.as_bytes()[0] == b' ';
            let (keyword, rest) =
                if is_indented { ("", "") } else { line.split_once(' ').unwrap_or_default() };
            let name = || rest.split(ends_word).next().unwrap_or_default();
            let names = || rest.split_whitespace().map(String::from);
            match keyword {
                "#import" => imports.extend(names()),
                "#reads" => self.named.extend(names()),
                "#writes" => self.written.extend(names()),
                _ if !is_indented && DECLARATIONS.contains(&keyword) => {
                    declarations.push((name(), line.into()))
                }
                _ => *declarations.last_mut().map_or(&mut self.root, |(_, text)| text) += line,
            }
        }
        for (name, text) in declarations {
            let earlier = self.declarations.insert(name.into(), (module.into(), text.clone()));
            assert!(earlier.is_none_or(|(_, first)| first == text), "`{name}` is declared twice");
        }
        if !verbatim.is_empty() {
            (self.verbatim, self.offered) = (verbatim.into(), imports.clone());
        }
        self.named.extend(self.written.clone());
        self.modules.extend(imports);
    }

    fn reachable(&self) -> HashSet<&str> {
        let module_of = |name: &str| self.declarations.get(name).map(|(module, _)| module);
        let is_offered =
            |name: &&str| module_of(name).is_some_and(|one| self.offered.contains(one));
        let mut waiting = Vec::from_iter(self.verbatim.split(ends_word).filter(is_offered));
        waiting.extend(names_in(&self.root));
        let mut reached = HashSet::new();
        while let Some(name) = waiting.pop() {
            if let Some((_, text)) = self.declarations.get(name).filter(|_| reached.insert(name)) {
                waiting.extend(names_in(text));
            }
        }
        reached
    }

    fn source(&self) -> Source {
        let (reached, mut code, mut buffers) = (self.reachable(), self.root.clone(), Vec::new());
        let mut kept: Vec<_> =
            self.declarations.iter().filter(|(name, _)| reached.contains(name.as_str())).collect();
        // A buffer that only unused functions of the verbatim text reach gets a binding past the last.
        kept.order_by_key(|(name, _)| !self.named.contains(buffer_of(name)));
        let mut binding = 0;
        for (name, (_, text)) in kept {
            let Some(rest) = text.strip_prefix("var<storage>") else {
                code += text;
                continue;
            };
            let name = buffer_of(name);
            let (is_named, is_written) = (self.named.contains(name), self.written.contains(name));
            let access = if is_named && !is_written { "read" } else { "read_write" };
            binding += 1;
            code += &format!("@group(0) @binding({binding}) var<storage, {access}>{rest}");
            buffers.extend(is_named.then(|| (name.into(), is_written)));
        }
        Source { code: with_arrays_spelled_out(&code) + &self.verbatim, buffers }
    }
}

fn buffer_of(variable: &str) -> &str {
    variable.strip_suffix("_in_pairs").unwrap_or(variable)
}

/// Where each word lies in the engine's own code. It goes by bytes, since most of linking's time is spent here.
fn words_in(code: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (code.as_bytes(), 0);
    std::iter::from_fn(move || {
        let mut start = at;
        while at < bytes.len() {
            match bytes[at] {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 128.. => {}
                _ if at > start => break,
                _ => start = at + 1,
            }
            at += 1;
        }
        (at > start).then_some(start..at)
    })
}

/// The words of some code, but for those of fields and of names that are given a type.
fn names_in(code: &str) -> impl Iterator<Item = &str> {
    let bytes = code.as_bytes();
    let is_name = move |word: &Range<usize>| {
        let is_field = word.start > 0 && bytes[word.start - 1] == b'.';
        !is_field && (word.end == bytes.len() || bytes[word.end] != b':')
    };
    words_in(code).filter(is_name).map(|word| &code[word])
}

/// naga takes two aliases of one array for two types, and then defines their helpers twice in HLSL,
/// which no Direct3D compiler accepts. Firefox uses naga too, so this is mended in the text.
fn with_arrays_spelled_out(code: &str) -> String {
    fn array_alias(line: &str) -> Option<(&str, &str)> {
        let alias = line.strip_prefix("alias ")?.trim_end().strip_suffix(';')?.split_once(" = ");
        alias.filter(|(_, ty)| ty.starts_with("array<"))
    }
    let arrays = Vec::from_iter(code.lines().filter_map(array_alias));
    let code =
        String::from_iter(code.split_inclusive('\n').filter(|line| array_alias(line).is_none()));
    let (mut spelled, mut copied) = (String::with_capacity(code.len()), 0);
    // The names of types are capitalised.
    for word in words_in(&code).filter(|word| code.as_bytes()[word.start].is_ascii_uppercase()) {
        if let Some((_, array)) = arrays.iter().find(|(alias, _)| *alias == &code[word.clone()]) {
            spelled.extend([&code[copied..word.start], array]);
            copied = word.end;
        }
    }
    spelled + &code[copied..]
}

fn ends_word(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}
