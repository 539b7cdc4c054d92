//! What the user should know about the engine and the experiment.

mod offer;
mod resume;
mod webgpu;
mod wording;

use leptos::prelude::*;

use self::offer::Offer;
use crate::browser::shelf::Kept;
use crate::places::Places;
use crate::ui::{coded, explained};

/// Every notice that applies, the gravest first.
#[component]
pub(crate) fn Notices() -> impl IntoView {
    let (places, resumable) = (Places::get(), resume::resumable());
    let notices = wording::current(resumable);
    let dismissed = RwSignal::new(Vec::new());
    // A notice that comes back later is news again.
    Effect::new(move || {
        let notices = notices.get();
        dismissed.write().retain(|notice: &Notice| notice.is_standing || notices.contains(notice));
    });
    let is_shown = move |notice: &Notice| {
        !dismissed.read().contains(notice) && (places.shown().has_stage() || !notice.needs_stage)
    };
    let shown = move || Vec::from_iter(notices.get().into_iter().filter(is_shown));

    view! { <div class="notices"><For each=shown key=Notice::clone let:notice><Banner notice dismissed resumable /></For></div> }
}

#[component]
fn Banner(
    notice: Notice,
    dismissed: RwSignal<Vec<Notice>>,
    resumable: Signal<Option<Kept>>,
) -> impl IntoView {
    let (class, role) = match notice.tone {
        Tone::Advice => ("notice", "status"),
        Tone::Prompt => ("notice notice-prompt", "status"),
        Tone::Fault => ("notice notice-fault", "alert"),
    };
    let offer = |offer: Offer| view! { " " <button class="link" on:click=move |_| offer.take(resumable)>{offer.label()}</button> };
    let Notice { headline, detail, offers, .. } = notice.clone();
    // In a fault, words such as "update" have their everyday sense.
    let detail = if notice.tone != Tone::Fault { explained(&detail) } else { coded(&detail) };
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
    /// It suggests a next step, and nothing is amiss.
    Prompt,
    Fault,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Notice {
    tone: Tone,
    headline: &'static str,
    detail: String,
    offers: Vec<Offer>,
    /// It is about what the stage and its panels show, so other places leave it out.
    needs_stage: bool,
    /// It holds for the whole visit, so it is dismissed for good.
    is_standing: bool,
}

impl Notice {
    fn advice(headline: &'static str, detail: impl Into<String>) -> Self {
        Self {
            tone: Tone::Advice,
            headline,
            detail: detail.into(),
            offers: Vec::new(),
            needs_stage: false,
            is_standing: false,
        }
    }

    fn prompt(headline: &'static str, detail: impl Into<String>) -> Self {
        Self { tone: Tone::Prompt, ..Self::advice(headline, detail) }
    }

    fn fault(headline: &'static str, detail: impl Into<String>) -> Self {
        Self { tone: Tone::Fault, ..Self::advice(headline, detail) }
    }

    fn beside_stage(self) -> Self {
        Self { needs_stage: true, ..self }
    }

    fn offering(mut self, offer: Offer) -> Self {
        self.offers.push(offer);
        self
    }
}
