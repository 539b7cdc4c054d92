//! No two top-level modules of a crate import each other in a cycle, nor do two sibling folders deeper down.
//!
//! An import counts against the module that defines the item, whichever re-export it is reached by. A parent
//! and its children may use each other. Code under `#[cfg(test)]` is left out.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, ImplItem, Item, UseTree};

use crate::{Sources, workspace_sources};

/// A report lists this many of the lines where one module imports another.
const SHOWN_PLACES: usize = 5;

/// A module's path from its crate's root, or a path as the source spells it.
type Names = Vec<String>;

/// A path that one module names.
struct Mention {
    path: Names,
    /// The name that a `use` binds, which is `*` for a glob.
    alias: Option<String>,
    /// The file, the line's number and the line.
    place: String,
}

#[derive(Default)]
struct Module {
    mentions: Vec<Mention>,
    /// Whether it has modules in files of their own.
    is_folder: bool,
}

type Modules = BTreeMap<Names, Module>;

/// Reads one file into `modules`, and the files of the modules that it declares.
struct Reader<'a> {
    sources: &'a Sources,
    modules: &'a mut Modules,
    /// The folder of the crate's root.
    folder: &'a str,
    file: &'a str,
    module: Names,
}

impl Reader<'_> {
    fn read(mut self) {
        let file = syn::parse_file(&self.sources[self.file]);
        self.modules.entry(self.module.clone()).or_default();
        self.visit_file(&file.unwrap_or_else(|error| panic!("{}: {error}", self.file)));
    }

    fn note(&mut self, path: &[&Ident], alias: Option<String>) {
        let line = path.last().map_or(1, |last| last.span().start().line);
        let text = self.sources[self.file].lines().nth(line - 1).unwrap_or_default().trim();
        let place = format!("{}:{line}: {text}", self.file);
        let path = path.iter().map(ToString::to_string).collect();
        self.modules.get_mut(&self.module).unwrap().mentions.push(Mention { path, alias, place });
    }

    fn note_use(&mut self, prefix: &[&Ident], tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.note_use(&[prefix, &[&path.ident]].concat(), &path.tree),
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.note_use(prefix, tree))
            }
            UseTree::Glob(_) => self.note(prefix, Some("*".into())),
            UseTree::Name(name) if name.ident == "self" => {
                self.note(prefix, prefix.last().map(ToString::to_string))
            }
            UseTree::Name(name) => {
                self.note(&[prefix, &[&name.ident]].concat(), Some(name.ident.to_string()))
            }
            UseTree::Rename(name) => {
                self.note(&[prefix, &[&name.ident]].concat(), Some(name.rename.to_string()))
            }
        }
    }

    /// Any other path starts from a name that a `use` has bound, and that `use` is counted.
    fn note_path(&mut self, path: &[&Ident]) {
        if path.first().is_some_and(|first| *first == "crate" || *first == "super") {
            self.note(path, None);
        }
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let is_test =
        |list: &syn::MetaList| list.path.is_ident("cfg") && list.tokens.to_string() == "test";
    attributes.iter().any(|attribute| attribute.meta.require_list().is_ok_and(is_test))
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        let attributes: &[_] = match item {
            Item::Const(item) => &item.attrs,
            Item::Enum(item) => &item.attrs,
            Item::Fn(item) => &item.attrs,
            Item::Impl(item) => &item.attrs,
            Item::Mod(item) => &item.attrs,
            Item::Static(item) => &item.attrs,
            Item::Struct(item) => &item.attrs,
            Item::Use(item) => &item.attrs,
            _ => &[],
        };
        if !is_for_tests(attributes) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(method) if is_for_tests(&method.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let module = [&self.module[..], &[item.ident.to_string()]].concat();
        if item.content.is_some() {
            self.modules.entry(module.clone()).or_default();
            let parent = std::mem::replace(&mut self.module, module);
            visit::visit_item_mod(self, item);
            self.module = parent;
            return;
        }
        self.modules.get_mut(&self.module).unwrap().is_folder = true;
        let stem = format!("{}/{}", self.folder, module.join("/"));
        let files = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
        let file = files.iter().find(|file| self.sources.contains_key(*file));
        let file = file.unwrap_or_else(|| panic!("there is no {}", files[0]));
        Reader { sources: self.sources, modules: self.modules, folder: self.folder, file, module }
            .read();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.note_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note_path(&Vec::from_iter(path.segments.iter().map(|segment| &segment.ident)));
        visit::visit_path(self, path);
    }

    /// A macro's arguments have no known grammar, so a path there is any run of names joined by `::`.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let tokens = Vec::from_iter(tokens.clone());
        let is_colon =
            |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ':');
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                TokenTree::Ident(first)
                    if !(at >= 2 && tokens[at - 2..at].iter().all(is_colon)) =>
                {
                    let rest = tokens[at + 1..].chunks(3).map_while(|chunk| match chunk {
                        [a, b, TokenTree::Ident(name)] if is_colon(a) && is_colon(b) => Some(name),
                        _ => None,
                    });
                    self.note_path(&Vec::from_iter([first].into_iter().chain(rest)));
                }
                _ => {}
            }
        }
    }
}

/// The module that `path` names, or that defines the item that it names. Another crate's has none.
fn resolve(modules: &Modules, from: &[String], path: &[String]) -> Option<Names> {
    let mut module = from.to_vec();
    for (at, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if modules.contains_key(&child) => module = child,
            _ if at == 0 => return None,
            _ => {
                match modules[&module].mentions.iter().find(|it| it.alias.as_ref() == Some(name)) {
                    Some(import) => module = resolve(modules, &module, &import.path)?,
                    None => break,
                }
            }
        }
    }
    Some(module)
}

/// The modules that a mention reaches. A glob is taken to use every name that it brings in.
fn targets(modules: &Modules, from: &[String], mention: &Mention) -> Vec<Names> {
    let Some(target) = resolve(modules, from, &mention.path) else { return Vec::new() };
    let mut targets = vec![target.clone()];
    if mention.alias.as_deref() == Some("*") {
        let imports = modules[&target].mentions.iter().filter(|it| it.alias.is_some());
        targets.extend(imports.filter_map(|import| resolve(modules, &target, &import.path)));
        targets.extend(modules.keys().filter(|module| module.starts_with(&target)).cloned());
    }
    targets
}

/// For each module, the siblings that it or its descendants import, with the places where they do.
type Graph<'a> = BTreeMap<Names, BTreeMap<Names, BTreeSet<&'a str>>>;

fn graph(modules: &Modules) -> Graph<'_> {
    let mut graph = Graph::new();
    for (from, module) in modules {
        for mention in &module.mentions {
            for to in targets(modules, from, mention) {
                if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                    let siblings = graph.entry(from[..=fork].to_vec()).or_default();
                    siblings.entry(to[..=fork].to_vec()).or_default().insert(&mention.place);
                }
            }
        }
    }
    graph
}

/// The shortest chain of imports from `start` to each module that it reaches, without that last module.
fn routes<'a>(graph: &'a Graph, start: &'a Names) -> BTreeMap<&'a Names, Vec<&'a Names>> {
    let (mut routes, mut waiting) =
        (BTreeMap::from([(start, Vec::new())]), VecDeque::from([start]));
    while let Some(module) = waiting.pop_front() {
        let route = [&routes[module][..], &[module]].concat();
        for next in graph.get(module).into_iter().flat_map(BTreeMap::keys) {
            routes.entry(next).or_insert_with(|| {
                waiting.push_back(next);
                route.clone()
            });
        }
    }
    routes
}

/// Describes the shortest cycle through each module that lies on one, with the lines that import.
fn cycles(sources: &Sources, root: &str) -> Vec<String> {
    let (mut modules, folder) = (Modules::new(), root.rsplit_once('/').unwrap().0);
    Reader { sources, modules: &mut modules, folder, file: root, module: Names::new() }.read();
    let graph = graph(&modules);
    let checked = graph.keys().filter(|module| module.len() == 1 || modules[*module].is_folder);
    let routes: BTreeMap<_, _> = checked.map(|module| (module, routes(&graph, module))).collect();
    let shortest = |module: &&Names| {
        let round_trip = |other: &&Names| {
            Some([&routes[module].get(other)?[..], routes[other].get(module)?].concat())
        };
        let others = routes.keys().filter(|other| *other != module);
        let mut cycle = others.filter_map(round_trip).min_by_key(Vec::len)?;
        let first = (0..cycle.len()).min_by_key(|at| cycle[*at])?;
        cycle.rotate_left(first);
        Some(cycle)
    };
    let describe = |cycle: Vec<&Names>| {
        let mut text = format!("a cycle in {folder}:\n");
        for (from, to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            let places = &graph[*from][*to];
            text += &format!("  {} imports {}\n", from.join("::"), to.join("::"));
            text.extend(places.iter().take(SHOWN_PLACES).map(|place| format!("    {place}\n")));
            if places.len() > SHOWN_PLACES {
                text += &format!("    and {} more\n", places.len() - SHOWN_PLACES);
            }
        }
        text
    };
    BTreeSet::from_iter(routes.keys().filter_map(shortest)).into_iter().map(describe).collect()
}

#[test]
fn no_folders_of_any_crate_import_each_other_in_a_cycle() {
    let sources = workspace_sources("rs");
    let is_root = |file: &&String| file.ends_with("/src/lib.rs") || file.ends_with("/src/main.rs");
    let roots: Vec<_> = sources.keys().filter(is_root).collect();
    assert!(roots.iter().any(|root| *root == "engine/core/src/lib.rs"), "{roots:?}");
    let found: Vec<_> = roots.into_iter().flat_map(|root| cycles(&sources, root)).collect();
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

/// The cycles of a crate in which `high` imports `low`, and `low` has this text.
fn cycles_if_low_has(text: &str) -> Vec<String> {
    let files = [
        ("src/lib.rs", "mod high; mod low; pub use high::inner::Top; use std::fmt::Debug;"),
        ("src/high/mod.rs", "pub mod inner;"),
        ("src/high/inner.rs", "use super::super::low::Base;\npub struct Top(Base);"),
        ("src/low.rs", text),
    ];
    cycles(&files.map(|(name, text)| (name.into(), text.into())).into(), "src/lib.rs")
}

#[test]
fn a_cycle_is_shown_with_the_lines_that_import() {
    let expected = "a cycle in src:
  high imports low
    src/high/inner.rs:1: use super::super::low::Base;
  low imports high
    src/low.rs:2: use crate::{Debug, Top};
";
    assert_eq!(cycles_if_low_has("pub struct Base;\nuse crate::{Debug, Top};"), [expected]);
}

#[test]
fn an_import_counts_however_it_is_spelt_unless_it_is_for_tests() {
    for (text, count) in [
        ("use super::high::{self};", 1),
        ("use crate::Top as Renamed;", 1),
        ("use super::*;", 1),
        ("fn f() -> Vec<crate::Top> {}", 1),
        ("fn f() { use crate::high::inner; }", 1),
        ("fn f() { view! { <p on:click=super::high::go /> } }", 1),
        ("mod inline { use super::super::Top; }", 1),
        ("mod inline { use super::Base; }", 0),
        ("use crate::Debug; use high::Other;", 0),
        ("#[cfg(test)] mod tests { use crate::Top; }", 0),
        ("impl Base { #[cfg(test)] fn f(_: crate::Top) {} }", 0),
    ] {
        assert_eq!(cycles_if_low_has(text).len(), count, "{text}");
    }
}

#[test]
fn deeper_down_a_cycle_counts_if_it_passes_through_two_folders() {
    let count = |file: &str| {
        let files = [
            ("src/lib.rs", "mod top;"),
            ("src/top/mod.rs", "mod a; mod b; mod file;"),
            ("src/top/a/mod.rs", "mod leaf; use super::b;"),
            ("src/top/a/leaf.rs", ""),
            ("src/top/b/mod.rs", "mod leaf; use super::file;"),
            ("src/top/b/leaf.rs", ""),
            ("src/top/file.rs", file),
        ];
        cycles(&files.map(|(name, text)| (name.into(), text.into())).into(), "src/lib.rs").len()
    };
    assert_eq!([count("use super::b;"), count("use super::a;")], [0, 1]);
}
