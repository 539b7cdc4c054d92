//! The pairs that wait for an answer, and what each verdict does.

use std::collections::VecDeque;
use std::sync::Arc;

use leptos::prelude::*;
use rollick_core::Error;
use rollick_core::experiment::teaching::Choice;
use rollick_core::message::{Clip, View, Viewed};

use crate::state::{Engine, Phase, Session, Settings};

/// The pair that is shown and one more, so that the next comes at once and is still recent.
const AHEAD: usize = 2;
/// So many answered pairs are shown again when their answers are undone.
const BEHIND: usize = 20;

pub(super) type Pair = Arc<[Clip; 2]>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Answer(Choice),
    Skip,
    Undo,
}

#[derive(Clone, Copy)]
pub(super) struct Judge {
    engine: Engine,
    settings: Settings,
    /// The first is shown.
    waiting: RwSignal<VecDeque<Pair>>,
    answered: StoredValue<VecDeque<Pair>>,
    /// The latest that took effect.
    pub(super) verdict: RwSignal<Option<Verdict>>,
    pub(super) fault: RwSignal<Option<Error>>,
}

impl Judge {
    /// Asks for pairs as they are needed, one at a time.
    pub(super) fn new() -> Self {
        let (engine, session, settings) = (Engine::get(), Session::get(), Settings::get());
        let (waiting, answered, verdict, fault) = Default::default();
        let judge = Self { engine, settings, waiting, answered, verdict, fault };
        let is_asking = RwSignal::new(false);
        Effect::new(move || {
            if is_asking.get() || judge.waiting.read().len() >= AHEAD {
                return;
            }
            is_asking.set(true);
            // A count would bring the same pairs again, once the view or a run file is reopened.
            let number = (js_sys::Math::random() * f64::from(1 << 24)) as u32;
            session.view(View::Pair { number }, move |viewed| match viewed {
                Viewed::Pair(pair) => {
                    judge.waiting.try_update(|waiting| waiting.push_back(pair.into()));
                    is_asking.try_set(false);
                }
                Viewed::Refused(error) => drop(judge.fault.try_set(Some(error))),
                _ => {}
            });
        });
        judge
    }

    pub(super) fn shown(self) -> Memo<Option<Pair>> {
        Memo::new_with_compare(
            move |_| self.waiting.read().front().cloned(),
            |a, b| a.map(|a| a.as_ref().map(Arc::as_ptr)) != b.map(|b| b.as_ref().map(Arc::as_ptr)),
        )
    }

    /// While the engine compiles, the pair may be of a run that is being left.
    pub(super) fn allows(self, verdict: Verdict) -> bool {
        *self.engine.phase.read() == Phase::Ready
            && match verdict {
                Verdict::Undo => self.settings.answer_count() > 0,
                _ => !self.waiting.read().is_empty(),
            }
    }

    pub(super) fn give(self, verdict: Verdict) {
        if !untrack(|| self.allows(verdict)) {
            return;
        }
        let (mut waiting, mut answered) = (self.waiting.write(), self.answered.write_value());
        match verdict {
            Verdict::Answer(choice) => {
                let clips = waiting[0].each_ref().map(|clip| clip.inputs.clone());
                if let Err(error) = self.settings.answer(clips, choice) {
                    return self.fault.set(Some(error));
                }
                answered.truncate(BEHIND - 1);
                waiting.pop_front().into_iter().for_each(|pair| answered.push_front(pair));
            }
            Verdict::Skip => drop(waiting.pop_front()),
            Verdict::Undo => {
                self.settings.undo_answer();
                answered.pop_front().into_iter().for_each(|pair| waiting.push_front(pair));
            }
        }
        self.verdict.set(Some(verdict));
        self.fault.set(None);
    }
}
