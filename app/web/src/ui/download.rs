//! The small control that downloads a figure.

use std::sync::atomic::{AtomicU32, Ordering};

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::figure::{Figure, Format};
use rollick_core::message::Export;

use super::Fault;
use crate::browser::{exporter, files};

/// A button that opens the choice of formats, at the right end of a row. `name` completes
/// "Download". `make` gives the figure as it stands, and the name of its file without the extension.
pub(crate) fn download(name: &str, make: Callback<(), (Figure, String)>) -> AnyView {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let id = format!("formats-{}", COUNT.fetch_add(1, Ordering::Relaxed));
    let (is_busy, fault) = (RwSignal::new(false), RwSignal::new(None));
    let save = move |format: Format| {
        let (figure, title) = untrack(|| make.run(()));
        is_busy.set(true);
        spawn_local(async move {
            let ending = format!(".{}", format.name().to_ascii_lowercase());
            let saved = async {
                files::download(
                    &title,
                    &ending,
                    &exporter::file(Export::Figure(figure, format)).await?,
                )
                .await
            };
            fault.try_set(saved.await.err());
            is_busy.try_set(false);
        });
    };
    let choice = |format: Format| view! { <button class="small" popovertarget=id.clone() on:click=move |_| save(format)>{format.name()}</button> };
    let (choices, label) = (Vec::from(Format::ALL.map(choice)), format!("Download {name}"));

    view! {
        <div class="download">
            <button class="icon" class:busy=is_busy popovertarget=id.clone() aria-label=label title="Download as SVG, PDF or PNG"></button>
            <div id=id popover="auto" role="group" aria-label="Format">{choices}</div>
        </div>
        <Fault fault />
    }
    .into_any()
}
