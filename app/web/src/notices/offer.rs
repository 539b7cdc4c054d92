//! What a notice can do for the user.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::gallery;
use rollick_core::metrics::EpisodeId;

use crate::store::Store;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Offer {
    Watch {
        run: u32,
        start: EpisodeId,
    },
    PayForCoins,
    /// By its place in `gallery::lessons`.
    Lesson(usize),
    Resume,
    Download,
    Discard,
    Study,
    Pause,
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
        }
    }

    pub(super) fn take(self, store: Store) {
        match self {
            Self::Watch { run, start } => {
                store.run.set(run);
                store.replay(start);
            }
            Self::PayForCoins => {
                store.set("reward.coins.weight", 1.0).expect("the term is there");
                store.train();
            }
            Self::Lesson(place) => store.open(gallery::lessons()[place].1.clone()),
            Self::Resume => store
                .resumable
                .get_untracked()
                .into_iter()
                .for_each(|kept| store.open_kept(kept, true)),
            Self::Download => spawn_local(store.download_unkept()),
            Self::Discard => store.go_on(),
            Self::Study => store.study.is_open.set(true),
            Self::Pause => store.pause(),
        }
    }
}
