//! Terms of art: marked where they stand, and listed in a dialog.

use std::sync::LazyLock;

use leptos::html::Dialog;
use leptos::prelude::*;
use web_sys::Node;

use super::Modal;
use super::code::with_code;

/// Each line has a term's spellings, of which the first is its name, then a colon and one sentence.
static TERMS: LazyLock<Vec<(Vec<&str>, &str)>> = LazyLock::new(|| {
    let terms = include_str!("terms.txt").lines().map(|line| line.split_once(": ").expect(line));
    terms.map(|(spellings, meaning)| (spellings.split(", ").collect(), meaning)).collect()
});

/// Pieces of a text, each with its meaning if it is a term of art.
type Pieces<'a> = Vec<(&'a str, Option<&'static str>)>;

/// Marks the terms whose meanings are not yet in `explained`, and adds those.
fn split<'a>(text: &'a str, explained: &mut Vec<&'static str>) -> Pieces<'a> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (at, _) in text.char_indices().filter(|(at, _)| !text[..*at].ends_with(is_in_word)) {
        let length_of = |spelling: &str| {
            text[at..]
                .get(..spelling.len())
                .filter(|start| start.eq_ignore_ascii_case(spelling))?;
            let rest = &text[at + spelling.len()..];
            let ending = rest.split(|c| !is_in_word(c)).next()?;
            ["", "s", "es"].contains(&ending).then_some(spelling.len() + ending.len())
        };
        let found = TERMS.iter().filter_map(|(spellings, meaning)| {
            Some((spellings.iter().find_map(|spelling| length_of(spelling))?, *meaning))
        });
        if let Some((length, meaning)) =
            found.max().filter(|(_, meaning)| at >= done && !explained.contains(meaning))
        {
            pieces.extend([(&text[done..at], None), (&text[at..at + length], Some(meaning))]);
            explained.push(meaning);
            done = at + length;
        }
    }
    pieces.push((&text[done..], None));
    pieces
}

/// The text, in which each term of art shows its meaning under the pointer or a tap, and code is set as code.
pub(crate) fn explained(text: &str) -> AnyView {
    let piece = |(text, meaning): (&str, Option<&'static str>)| match meaning {
        Some(meaning) => {
            view! { <span tabindex="-1" data-meaning=meaning>{text.to_string()}</span> }.into_any()
        }
        None => text.to_string().into_any(),
    };
    let mut explained = Vec::new();
    with_code(text, |prose| {
        let pieces = split(prose, &mut explained).into_iter();
        pieces.filter(|(text, _)| !text.is_empty()).map(piece).collect_view().into_any()
    })
}

/// As `explained`, for content that Leptos does not own. Code and links are left alone.
pub(crate) fn explain_within(root: &Node) {
    let (mut explained, mut waiting) = (Vec::new(), Vec::from_iter(root.first_child()));
    while let Some(node) = waiting.pop() {
        waiting.extend(node.next_sibling());
        let is_prose = !["CODE", "A"].contains(&node.node_name().as_str());
        waiting.extend(node.first_child().filter(|_| is_prose));
        let (Some(text), Some(parent)) = (node.node_value(), node.parent_node()) else { continue };
        for (text, meaning) in split(&text, &mut explained) {
            let piece = document().create_element("span").expect("it is a tag");
            piece.set_text_content(Some(text));
            if let Some(meaning) = meaning {
                drop(piece.set_attribute("data-meaning", meaning));
                drop(piece.set_attribute("tabindex", "-1"));
            }
            drop(parent.insert_before(&piece, Some(&node)));
        }
        drop(parent.remove_child(&node));
    }
}

/// The dialog with every term. It is the keyboard's way to them.
#[component]
pub(crate) fn Glossary(dialog: NodeRef<Dialog>) -> impl IntoView {
    let entry = |(spellings, meaning): &(Vec<&'static str>, &'static str)| view! { <dt>{spellings[0]}</dt> <dd>{*meaning}</dd> };
    view! {
        <Modal dialog title="Glossary">
            <p class="muted">"Point at a dotted word on the page, or tap it, to see its meaning there."</p>
            <dl class="words">{TERMS.iter().map(entry).collect_view()}</dl>
        </Modal>
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn whole_terms_are_marked_once_and_no_text_is_lost() {
        let text = "“Reward hacking”: policies, a policy, max_steps, planes and 2 Episodes";
        let pieces = split(text, &mut Vec::new());
        let marked: Vec<_> =
            pieces.iter().filter_map(|(text, meaning)| meaning.map(|_| *text)).collect();
        assert_eq!(marked, ["Reward hacking", "policies", "Episodes"]);
        assert_eq!(pieces.iter().map(|(text, _)| *text).collect::<String>(), text);
    }
}
