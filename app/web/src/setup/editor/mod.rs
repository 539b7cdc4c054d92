//! Edits the world's own files, while the stage shows each version that compiles.

mod code;
mod draft;
mod file;
mod mark;
mod status;

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::Experiment;
use rollick_core::environment::Source;

use self::code::Code;
use self::draft::{Draft, Verdict};
use self::file::File;
use self::mark::Mark;
use self::status::Status;
use crate::browser::{Place, files};
use crate::navigation::Opener;
use crate::places::Places;
use crate::state::Embed;
use crate::ui::{Fault, is_first_click};

/// What outlasts the editor's card.
#[derive(Clone, Copy)]
pub(crate) struct Editing {
    pub(super) is_open: RwSignal<bool>,
    shown: RwSignal<File>,
    draft: Draft,
    /// There is an editor for each `File`, in their order, once they have been fetched.
    editors: RwSignal<Option<[Code; 2]>, LocalStorage>,
}
context!(Editing);

impl Editing {
    pub(crate) fn new() -> Self {
        let (is_open, editors) = (RwSignal::default(), RwSignal::new_local(None));
        Self { is_open, shown: RwSignal::new(File::Wgsl), draft: Draft::follow(), editors }
    }

    async fn fetch_editors(self) -> rollick_core::Result<()> {
        if self.editors.read_untracked().is_none() {
            let text = self.draft.text.get_untracked();
            let [first, second] =
                File::ALL.map(|file| Code::open(file, file.of(&text), self.draft));
            let editors = [first.await?, second.await?];
            self.editors.set(Some(editors));
        }
        Ok(())
    }

    fn each_editor(self, act: impl Fn(File, &Code)) {
        let editors = self.editors.read();
        for (file, code) in File::ALL.into_iter().zip(editors.iter().flatten()) {
            act(file, code);
        }
    }

    fn with_editor(self, file: File, act: impl Fn(&Code)) {
        self.editors.read().iter().for_each(|editors| act(&editors[file as usize]));
    }
}

#[component]
pub(super) fn Editor() -> impl IntoView {
    let editing @ Editing { shown, draft, .. } = Editing::get();
    let (embed, places) = (Embed::get(), Places::get());
    let (frame, fault) = (NodeRef::<Div>::new(), RwSignal::new(None));
    spawn_local(async move { _ = fault.try_set(editing.fetch_editors().await.err()) });

    // A mark stays while the next text is checked, so that lines do not jump at each key.
    let mark = Memo::new(move |before: Option<&Option<Mark>>| match &*draft.verdict.read() {
        Verdict::Faulty(error) => Mark::of(error),
        Verdict::Checking => before.cloned().flatten(),
        Verdict::Passed(_) | Verdict::Taken => None,
    });
    Effect::new(move || {
        let text = draft.text.read();
        editing.each_editor(|file, code| code.set_text(file.of(&text)));
    });
    let is_judged = Memo::new(move |_| *draft.verdict.read() != Verdict::Checking);
    Effect::new(move || {
        if is_judged.get() {
            let mark = mark.get();
            editing.each_editor(|file, code| code.mark(mark.as_ref().filter(|at| at.file == file)));
        }
    });
    Effect::new(move || {
        frame.get().inspect(|frame| editing.with_editor(shown.get(), |code| code.show_in(frame)));
    });
    let go_to = move |Mark { file, from, .. }| {
        shown.set(file);
        request_animation_frame(move || {
            untrack(|| editing.with_editor(file, |code| code.go_to(from)))
        });
    };

    let opener = Opener::get();
    let start_a_game = move |event| {
        // Opening it twice would have Back return to the game itself.
        if is_first_click(&event) {
            fault.set(starting_game().map(|game| opener.open_here(game)).err());
        }
    };

    let tab = move |file: File| {
        let is_shown = move || (shown.get() == file).to_string();
        let is_faulty = move || mark.read().as_ref().is_some_and(|mark| mark.file == file);
        view! { <button class:faulty=is_faulty aria-pressed=is_shown on:click=move |_| shown.set(file)>{file.name()}</button> }
    };
    let download = move |file: File| {
        let save = move |_| {
            let text = draft.text.get_untracked();
            let (stem, ending) = file.name().split_at(file.name().find('.').unwrap_or_default());
            spawn_local(async move {
                fault.try_set(files::download(stem, ending, file.of(&text).as_bytes()).await.err());
            });
        };
        view! { <button class="link" aria-label=format!("Download {}", file.name()) on:click=save>{file.name()}</button> }
    };

    view! {
        <section class="card editor" aria-label="World editor">
            <div class="bar">
                <div class="tabs">{File::ALL.map(tab)}</div>
                <span class="help grows">{move || shown.get().purpose()}</span>
                <Show when=move || embed.is_on()><button class="small" aria-label="Close the editor" on:click=move |_| places.go(Place::Play)>"Close"</button></Show>
            </div>
            <div class="editor-frame" node_ref=frame></div>
            <Fault fault />
            <Status draft go_to />
            <p class="help bar">
                <span>"Download " {download(File::Wgsl)} " and " {download(File::Toml)}</span>
                <button class="link" title="Starts over with noughts and crosses, for you to change. Back returns to this world" on:click=start_a_game>"Start from a game"</button>
                <span class="editor-keys">"Escape, then Tab, leaves the text."</span>
            </p>
        </section>
    }
}

/// A small game of turns, whose text says how one is written.
fn starting_game() -> rollick_core::Result<Experiment> {
    Experiment::of_source(&Source::new(
        include_str!("game/env.toml"),
        include_str!("game/env.wgsl"),
    )?)
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn the_starting_game_is_one_of_turns_between_opponents() {
        let environment = starting_game().unwrap().environment();
        assert!(environment.is_contest() && environment.has_turns());
    }
}
