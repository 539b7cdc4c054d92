//! Who has the seats that the person leaves.

use leptos::prelude::*;
use rollick_core::gallery;
use rollick_core::number::compact;
use web_sys::HtmlSelectElement;

use crate::games::opponents_for;
use crate::stage::StageState;
pub(super) use crate::stage::state::Opponent;
use crate::state::{Session, Settings, Showcase};

#[derive(Clone, Copy)]
pub(super) struct Opponents {
    /// The one of the present game.
    pub(super) seated: RwSignal<Opponent>,
    /// The one of the next game: the user's choice, or else the best policy that is at hand.
    pub(super) next: Memo<Opponent>,
    chosen: RwSignal<Option<Opponent>>,
    session: Session,
}

impl Opponents {
    pub(super) fn new() -> Self {
        let (session, stage, showcase) = (Session::get(), StageState::get(), Showcase::get());
        let (seated, chosen) = (stage.opponent, RwSignal::new(None));
        let next = Memo::new(move |_| {
            chosen.get().or(stage.pretrained().map(Opponent::Pretrained)).unwrap_or_default()
        });
        Effect::new(move || {
            let is_shown = stage.pretrained().map(Opponent::Pretrained) == Some(seated.get());
            showcase.is_on_stage.set(is_shown);
        });
        on_cleanup(move || showcase.is_on_stage.set(false));
        Self { seated, next, chosen, session }
    }

    /// A checkpoint that is no longer kept gives way to the next.
    pub(super) fn seat_next(self) -> Opponent {
        let opponent = match self.next.get_untracked() {
            Opponent::Checkpoint(age) => {
                self.session.nearest_checkpoint(age).map(Opponent::Checkpoint).unwrap_or_default()
            }
            opponent => opponent,
        };
        self.seated.set(opponent.clone());
        opponent
    }

    fn name(self, opponent: &Opponent) -> String {
        match opponent {
            Opponent::Present if self.session.steps() == 0 => "Your policy, untrained".into(),
            Opponent::Present => "Your latest policy".into(),
            Opponent::Pretrained(_) => "A policy trained beforehand".into(),
            Opponent::Fixed(name) if name == "random" => "Random play".into(),
            Opponent::Fixed(name) => format!("Baseline {name}"),
            Opponent::Checkpoint(age) => {
                let steps = self.session.history.read().after(*age).steps;
                format!("Checkpoint at {} steps", compact(steps as f64))
            }
        }
    }
}

/// A choice takes effect at once, through `on_choice`.
#[component]
pub(super) fn OpponentChoice(
    opponents: Opponents,
    is_contest: bool,
    on_choice: impl Fn() + 'static,
) -> impl IntoView {
    let (session, settings) = (Session::get(), Settings::get());
    let lasting = Memo::new(move |_| {
        let experiment = settings.experiment.read();
        let names = opponents_for(&experiment, "agents.train_against").filter(|_| is_contest);
        let fixed = names.into_iter().flatten().filter(|name| name != "self").map(Opponent::Fixed);
        let pretrained = gallery::entry_id(&experiment).map(Opponent::Pretrained);
        Vec::from_iter([Opponent::Present].into_iter().chain(pretrained).chain(fixed))
    });
    let offered = Memo::new(move |_| {
        let mut all = lasting.get();
        all.extend(session.checkpoints.read().iter().rev().map(|age| Opponent::Checkpoint(*age)));
        all.extend(Some(opponents.seated.get()).filter(|seated| !all.contains(seated)));
        all
    });
    let option = move |opponent: Opponent| {
        let own = opponent.clone();
        let name = Memo::new(move |_| opponents.name(&own));
        view! { <option prop:selected=move || *opponents.seated.read() == opponent>{name}</option> }
    };
    let choose = move |event| {
        let menu = event_target::<HtmlSelectElement>(&event);
        opponents.chosen.set(offered.read_untracked().get(menu.selected_index() as usize).cloned());
        on_choice();
    };

    view! {
        <label class="check">
            {if is_contest { "Against" } else { "With" }}
            <select class="small" aria-label="Other players" on:change=choose>
                <For each=move || offered.get() key=Opponent::clone children=option />
            </select>
        </label>
    }
}
