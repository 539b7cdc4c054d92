//! What a host is shown at each evaluation.

use rollick_core::experiment::Override;
use rollick_core::{Error, Plan};

/// One evaluation, and what a host makes of it.
#[derive(Clone, Default)]
pub struct Watch {
    /// The mean of the steps that the evaluated runs have played.
    pub steps: u64,
    /// Each run's mean score. One that has stopped has none, nor has one in another batch of a sweep.
    pub scores: Vec<Option<f32>>,
    /// Each term's name, with its weighted part of each run's return. A sweep has none.
    pub terms: Vec<(String, Vec<Option<f64>>)>,
    pub is_stopped: bool,
    /// The settings to go on with, unless runs train as a sweep does.
    pub(crate) plan: Option<Plan>,
    pub(crate) is_edited: bool,
}

impl Watch {
    /// Changes settings from the next update on. If that is refused, none has changed.
    pub fn edit(&mut self, overrides: &[Override]) -> rollick_core::Result<()> {
        let now = self.plan.as_ref().ok_or_else(|| {
            Error::new("a sweep, or several seeds of a Gymnasium environment, cannot be edited while training")
                .with_help("write the change beforehand, as an `edit` with its `update`")
        })?;
        let wanted = now.overridden(overrides)?;
        now.check_goes_on_to(&wanted, "a run that is training")?;
        (self.plan, self.is_edited) = (Some(wanted), true);
        Ok(())
    }
}
