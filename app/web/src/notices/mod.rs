//! What the user should know about the engine and the experiment.

mod offer;
mod webgpu;
mod wording;

use leptos::prelude::*;

use self::offer::Offer;
use self::wording::current;
use crate::glossary::explained;
use crate::store::Store;

/// Every notice that applies, the gravest first.
#[component]
pub(crate) fn Notices() -> impl IntoView {
    let store = Store::get();
    let notices = Memo::new(move |_| current(store));
    let dismissed = RwSignal::new(Vec::new());
    // A notice that comes back later is news again.
    Effect::new(move || {
        let notices = notices.get();
        dismissed.write().retain(|notice| notices.contains(notice));
    });
    let shown = move || {
        let mut notices = notices.get();
        notices.retain(|notice| !dismissed.read().contains(notice));
        notices
    };

    view! {
        <For each=shown key=Notice::clone let:notice>
            <Banner notice dismissed />
        </For>
    }
}

#[component]
fn Banner(notice: Notice, dismissed: RwSignal<Vec<Notice>>) -> impl IntoView {
    let store = Store::get();
    let (class, role) = match notice.tone {
        Tone::Advice => ("notice", "status"),
        Tone::Fault => ("notice notice-fault", "alert"),
    };
    let offer = |offer: Offer| view! { " " <button class="link" on:click=move |_| offer.take(store)>{offer.label()}</button> };
    let Notice { headline, detail, offers, .. } = notice.clone();
    // In a fault, words such as "update" have their everyday sense.
    let detail =
        if notice.tone == Tone::Advice { explained(&detail).into_any() } else { detail.into_any() };
    let dismiss = move |_| dismissed.write().push(notice.clone());

    view! {
        <div class=class>
            <p role=role><strong>{headline}</strong> " " {detail} {offers.into_iter().map(offer).collect_view()}</p>
            <button class="icon" aria-label="Dismiss" title="Dismiss" on:click=dismiss>"×"</button>
        </div>
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tone {
    Advice,
    Fault,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Notice {
    tone: Tone,
    headline: &'static str,
    detail: String,
    offers: Vec<Offer>,
}

impl Notice {
    fn new(tone: Tone, headline: &'static str, detail: impl Into<String>) -> Self {
        Self { tone, headline, detail: detail.into(), offers: Vec::new() }
    }

    fn offering(mut self, offer: Offer) -> Self {
        self.offers.push(offer);
        self
    }
}
