//! The dialogs through which experiments and runs are sent, kept and exported.

mod export;
mod list;
mod open;
mod share;
mod trash;

use leptos::html::Dialog;
use leptos::prelude::*;

use self::export::Exports;
use self::list::Runs;
pub(crate) use self::open::DropZone;
use self::open::Open;
use self::share::Share;
pub(crate) use self::trash::Trash;
use crate::ui::{Modal, dialog};

/// Three buttons, each with its dialog. `children` follow them.
#[component]
pub(crate) fn RunDialogs(children: Children) -> impl IntoView {
    let [runs, export, share] = [(); 3].map(|()| NodeRef::<Dialog>::new());
    let button = |name: &'static str, target| view! { <button aria-haspopup="dialog" on:click=move |_| dialog::open(target)>{name}</button> };
    let on_open = Callback::new(move |()| dialog::close(runs));

    view! {
        <div class="toolbar-group">{button("Runs", runs)} {button("Export", export)} {button("Share", share)} {children()}</div>
        <Modal dialog=runs title="Runs"><Open on_open /> <Runs on_open /></Modal>
        <Modal dialog=export title="Export"><Exports /></Modal>
        <Modal dialog=share title="Share"><Share /></Modal>
    }
}
