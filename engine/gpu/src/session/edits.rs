//! Changes made mid-run. A live edit is first written into the experiment and then made from there,
//! exactly as a repeat of the run will make it.

use std::rc::Rc;

use rollick_core::experiment::{Edit, Effect, Rename};
use rollick_core::message::Event;
use rollick_core::{Error, Plan, limits};

use super::{Emit, Session};
use crate::experience::{Batch, Shape};
use crate::runtime::Refusal;

impl Session {
    /// Whether changing to `wanted` means starting over.
    pub(crate) fn needs_restart(&self, wanted: &Plan) -> bool {
        self.batch.shape.plan.change_to(wanted).0 == Effect::Restart
    }

    pub(crate) fn renames(&self, wanted: &Plan) -> Vec<Rename> {
        Rename::between(&self.batch.shape.plan.experiment, &wanted.experiment)
    }

    /// It is no edit: the run becomes the one that had this name all along. No training task may be under way.
    pub(crate) fn rename(&mut self, rename: Rename, emit: Emit) -> Result<(), Error> {
        let shape = Rc::new(self.batch.shape.renamed(&rename)?);
        self.record = Plan::new(rename.experiment(self.record.clone()))?.experiment;
        self.batch = Rc::new(Batch { shape, ..(*self.batch).clone() });
        self.checkpoints.rename(&rename)?;
        self.ledger.rename(&rename)?;
        self.logs.rename(&rename);
        self.save_soon();
        emit(Event::Renamed(rename));
        self.ledger.retell(emit);
        Ok(())
    }

    pub(crate) async fn edit(&mut self, wanted: &Plan, emit: Emit<'_>) -> Result<(), Refusal> {
        let (effect, set) = self.batch.shape.plan.change_to(wanted);
        if effect != Effect::Nothing && self.edits_made == limits::EDITS {
            let error = Error::new(format!("a run can have at most {} edits", limits::EDITS));
            return Err(error.with_help("restart to fold them into the starting values").into());
        }
        self.batch.shape.of(wanted).rebound()?.check_fits(self.gpu.buffer_limit)?;

        let mut shape = Shape::clone(&self.batch.shape);
        shape.plan.take_labels(&wanted.experiment)?;
        self.batch = Rc::new(Batch { shape: Rc::new(shape), ..(*self.batch).clone() });
        let mut record = Plan { experiment: self.record.clone(), ..wanted.clone() };
        record.take_labels(&wanted.experiment)?;
        self.record = record.experiment;

        let to_come = self.record.edit.split_off(self.edits_made);
        if effect == Effect::Nothing {
            // One that is due already is what these settings take back.
            let later = to_come.into_iter().filter(|edit| edit.update > self.scheduled);
            self.record.edit.extend(later);
            return self.announce(emit).await;
        }
        self.record.edit.push(Edit { update: self.scheduled, set });
        Ok(())
    }

    pub(super) async fn make_due_edits(&mut self, emit: Emit<'_>) -> Result<(), Refusal> {
        while let Some(edit) =
            self.record.edit.get(self.edits_made).filter(|edit| edit.update <= self.scheduled)
        {
            let before = self.batch.shape.clone();
            let after = Rc::new(before.after(edit)?);
            self.edits_made += 1;
            for ((old, runs), new) in before.parts().zip(after.plans()) {
                // A run that is ahead has had this edit already.
                let is_ahead =
                    |run| self.ahead.iter().any(|&(one, at)| one == run && at > edit.update);
                let runs: Vec<_> = runs.filter(|run| !is_ahead(*run)).collect();
                if before.replay_rollouts() > 0 && !old.shares_transitions_with(new) {
                    runs.iter().for_each(|&run| self.batch.set(&self.gpu, run, ("replayed", 0), 0));
                }
                if !old.experiment.novelties().eq(new.experiment.novelties()) {
                    runs.iter().for_each(|&run| self.batch.forget_visits(&self.gpu, run));
                }
                let costs =
                    old.experiment.constraint.values().zip(new.experiment.constraint.values());
                for (at, _) in costs.enumerate().filter(|(_, (old, new))| old.expr != new.expr) {
                    runs.iter().for_each(|&run| self.batch.forget_cost(&self.gpu, run, at));
                }
            }
            let binding = |shape: &Shape| shape.log.as_ref().map(|log| log.binding.clone());
            self.is_labelled = false;
            match before.plan.change_to(&after.plan).0 {
                Effect::Compile => self.reshape(after),
                _ if binding(&before) != binding(&after) => self.reshape(after),
                _ => self.batch = Rc::new(self.batch.retuned(&self.gpu, after)),
            }
            self.announce(emit).await?;
        }
        Ok(())
    }

    pub(super) async fn announce(&mut self, emit: Emit<'_>) -> Result<(), Refusal> {
        self.is_ledger_behind = true;
        let (experiment, current) = self.experiments();
        let world = self.world().await?;
        emit(Event::Edited { update: self.scheduled, experiment, current, world });
        Ok(())
    }
}
