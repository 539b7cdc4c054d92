//! What every text field of the panels does: Enter or leaving it applies its text, and Escape takes that back.
//! Until the text is applied, it is a draft.

use std::rc::Rc;

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use rollick_core::{Error, Result};
use wasm_bindgen::prelude::*;

use crate::state::{Draft, Drafts};

type Apply = Rc<dyn Fn(String) -> Result<()>>;

#[derive(Clone, Copy)]
pub(super) struct Typing {
    drafts: Drafts,
    key: Signal<String>,
    applied: Memo<String>,
    apply: StoredValue<Apply, LocalStorage>,
    draft: Memo<Option<Draft>>,
    is_focused: RwSignal<bool>,
}

impl Typing {
    /// `key` is that of the draft, and `applied` is the text without one.
    pub(super) fn new(key: Signal<String>, applied: Memo<String>, apply: Apply) -> Self {
        let drafts = Drafts::get();
        let draft = Memo::new(move |_| drafts.at(&key.read()));
        let apply = StoredValue::new_local(apply);
        Self { drafts, key, applied, apply, draft, is_focused: RwSignal::new(false) }
    }

    pub(super) fn text(self) -> String {
        self.draft.get().map_or_else(|| self.applied.get(), |draft| draft.text)
    }

    /// A draft that came back with a reload or with Redo may have no fault but that it is not applied.
    pub(super) fn fault(self) -> Signal<Option<Error>> {
        let unapplied = || {
            Error::new("this is not applied yet")
                .with_help("select the field, then leave it to apply the text, or press Escape")
        };
        Signal::derive(move || {
            self.draft.get()?.fault.or_else(|| (!self.is_focused.get()).then(unapplied))
        })
    }

    /// For `aria-invalid`.
    pub(super) fn is_wrong(self) -> String {
        self.draft.read().as_ref().is_some_and(|draft| draft.fault.is_some()).to_string()
    }

    pub(super) fn focus(self) {
        self.is_focused.set(true);
    }

    pub(super) fn write(self, text: String, fault: Option<Error>) {
        self.focus();
        match text == *self.applied.read_untracked() {
            true => self.drafts.cancel(&self.key.get_untracked()),
            false => self.drafts.set(&self.key.get_untracked(), text, fault),
        }
    }

    /// Whether it was Escape, or Enter in a field of one line.
    pub(super) fn take_key(self, event: &KeyboardEvent, is_one_line: bool) -> bool {
        match event.key().as_str() {
            _ if event.is_composing() => return false,
            "Enter" if is_one_line => self.commit(),
            "Escape" => self.drafts.cancel(&self.key.get_untracked()),
            _ => return false,
        }
        event.prevent_default();
        true
    }

    /// Applying can move what is being clicked, so it waits for the release, and so does `then`.
    pub(super) fn leave(self, then: impl FnOnce() + 'static) {
        after_press(Closure::once_into_js(move || {
            // Leaving the field also happens as it is removed, when its signals are gone.
            if self.is_focused.try_set(false).is_none() {
                self.commit();
                then();
            }
        }));
    }

    fn commit(self) {
        let apply = self.apply.get_value();
        // The draft keeps the fault.
        drop(self.drafts.apply(&self.key.get_untracked(), |text| apply(text.into())));
    }
}

#[wasm_bindgen(js_namespace = widgets)]
extern "C" {
    #[wasm_bindgen(js_name = afterPress)]
    fn after_press(then: JsValue);
}
