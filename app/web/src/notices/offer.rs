//! What a notice can do for the user.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::gallery;
use rollick_core::metrics::EpisodeId;

use crate::browser::Place;
use crate::browser::shelf::{self, Kept};
use crate::logs::LogFiles;
use crate::navigation::{Closing, Opener, TableFiles};
use crate::places::Places;
use crate::stage::StageState;
use crate::state::{Autosave, Library, Refusal, Session, Settings, Training};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Offer {
    Watch {
        run: u32,
        start: EpisodeId,
    },
    PayForCoins,
    /// The lesson has this place in `gallery::lessons`.
    Lesson(usize),
    Resume,
    Download,
    Discard,
    Study,
    Pause,
    ChooseCsv,
    ChooseLog,
}

impl Offer {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Watch { .. } => "Watch an episode that shows it",
            Self::PayForCoins => "Raise it for me",
            Self::Lesson(_) => "Take the next lesson",
            Self::Resume => "Resume",
            Self::Download => "Download it",
            Self::Discard => "Go on without it",
            Self::Study => "Open the study",
            Self::Pause => "Pause this run",
            Self::ChooseCsv | Self::ChooseLog => "Choose the file",
        }
    }

    pub(super) fn take(self, resumable: Signal<Option<Kept>>) {
        match self {
            Self::Watch { run, start } => {
                Session::get().run.set(run);
                StageState::get().baseline.set(None);
                StageState::get().replay(start);
            }
            Self::PayForCoins => {
                Settings::get().set("reward.coins.weight", 1.0).expect("the term is there");
                Training::get().start();
            }
            Self::Lesson(place) => Opener::get().open(gallery::lessons()[place].1.clone()),
            Self::Resume => drop(resumable.get().map(|kept| Opener::get().open_kept(kept, true))),
            Self::Download => download_unsaved(),
            Self::Discard => Closing::get().proceed(),
            Self::Study => Places::get().go(Place::Sweep),
            Self::Pause => Training::get().pause(),
            Self::ChooseCsv => TableFiles::get().pick(None),
            Self::ChooseLog => LogFiles::get().pick(),
        }
    }
}

/// Downloads the newest run that storage has refused.
fn download_unsaved() {
    let (autosave, library, refusal) = (Autosave::get(), Library::get(), Refusal::get());
    let Some((kept, _)) = shelf::at_risk().into_iter().next() else { return };
    spawn_local(async move {
        let downloaded = match autosave.open_entry().is_some_and(|open| open.id() == kept.id) {
            true => autosave.download().await,
            false => library.download_kept(&kept).await,
        };
        refusal.set(downloaded.err());
    });
}
