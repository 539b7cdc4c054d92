//! A panel over the page.

use leptos::html::Dialog;
use leptos::prelude::*;

/// Escape, its button or a click outside closes it. Its content exists only while it is open.
#[component]
pub(crate) fn Modal(
    dialog: NodeRef<Dialog>,
    title: &'static str,
    #[prop(optional)] class: &'static str,
    children: ChildrenFn,
) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let on_click = move |event: leptos::ev::MouseEvent| {
        // The content fills the dialog, so only its backdrop can be the target.
        if event.target() == dialog.get_untracked().map(Into::into) {
            close(dialog);
        }
    };
    let on_focus = move |_| {
        if !is_open.get_untracked() {
            is_open.set(true);
        }
    };

    view! {
        <dialog node_ref=dialog class=class aria-label=title on:click=on_click on:focusin=on_focus on:close=move |_| is_open.set(false)>
            <div class="card">
                <header>
                    <h2>{title}</h2>
                    <button class="icon" aria-label="Close" on:click=move |_| close(dialog)>"×"</button>
                </header>
                <Show when=move || is_open.get()>{children()}</Show>
            </div>
        </dialog>
    }
}

pub(crate) fn open(dialog: NodeRef<Dialog>) {
    if let Some(dialog) = dialog.get_untracked() {
        dialog.show_modal().expect("the dialog is on the page");
    }
}

pub(crate) fn close(dialog: NodeRef<Dialog>) {
    if let Some(dialog) = dialog.get_untracked() {
        dialog.close();
    }
}
