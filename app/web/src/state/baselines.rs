//! What the baselines of the loaded experiment score. One that has none asks nothing of the engine.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::experiment::Rule;
use rollick_core::message::{View, Viewed};
use rollick_core::metrics::Stop;
use rollick_core::scores::{EpisodeSet, Estimate};
use rollick_core::{Error, Result};

use super::{Session, halted};

#[derive(Clone, Copy)]
pub(crate) struct Baselines {
    /// Each has its name. One that is still playing is left out, or has its score from before the change.
    pub(crate) scores: ReadSignal<Vec<(String, Result<Estimate>)>>,
    pub(crate) names: Memo<Vec<String>>,
    session: Session,
}
context!(Baselines);

impl Baselines {
    pub(super) fn new() -> Self {
        let (session, (scores, set_scores)) = (Session::get(), signal(Vec::new()));
        let names = Memo::new(move |_| {
            let settings = session.settings.read();
            Vec::from_iter(settings.iter().flat_map(|it| it.baseline.keys().cloned()))
        });
        let baselines = Self { scores, names, session };
        // An engine that starts over has forgotten what it was asked.
        let load = Memo::new(move |_| session.running.read().as_ref().map(|running| running.load));
        let latest = StoredValue::new(0);
        Effect::new(move |loaded_before| {
            let rules = session.settings.read().as_ref().map(|it| it.baseline.clone());
            let (rules, round) = (rules.unwrap_or_default(), latest.get_value() + 1);
            latest.set_value(round);
            let is_same_load = loaded_before == Some(load.get());
            set_scores.write().retain(|(name, _)| is_same_load && rules.contains_key(name));
            spawn_local(async move {
                let mut found = Vec::new();
                for (name, rule) in rules {
                    found.push((name, baselines.score(rule).await));
                    if latest.try_get_value() != Some(round) {
                        return;
                    }
                }
                set_scores.try_set(found);
            });
            load.get()
        });
        baselines
    }

    pub(crate) fn rule(self, name: &str) -> Option<Rule> {
        self.session.settings.read().as_ref()?.baseline.get(name).cloned()
    }

    /// The same view with this baseline in the place of the policy, unless there is none of that name.
    pub(crate) fn playing(self, name: Option<&str>, view: View) -> View {
        match name.and_then(|name| self.rule(name)) {
            Some(rule) => View::Baseline(rule, view.into()),
            None => view,
        }
    }

    /// A rule plays the episodes of the first seed's first evaluation, as it does in `rollick eval`.
    pub(crate) async fn score(self, rule: Rule) -> Result<Estimate> {
        let seed = self.session.settings.read_untracked().as_ref().ok_or_else(halted)?.seed;
        let episodes = View::Evaluations(vec![EpisodeSet { seed, updates: 0 }]);
        let viewed = self.session.viewed(View::Baseline(rule, episodes.into())).await?;
        let Viewed::Evaluations(mut all) = viewed else { return Err(halted()) };
        let scores = all.pop().ok_or_else(halted)?.map_err(|stop| briefly(*stop))?;
        Ok(Estimate::from(&scores.evaluation))
    }
}

/// The state is left out, since it would fill a panel.
fn briefly(mut stop: Stop) -> Error {
    if let Stop::BadStep { state, .. } = &mut stop {
        state.clear();
    }
    Error::new(stop.to_string())
}
