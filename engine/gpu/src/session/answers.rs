//! A person's answers. As with an edit, each is first written into the experiment, and then reaches the
//! GPU from there, exactly as in a repeat of the run.

use rollick_core::experiment::teaching::Choice;

use super::{Emit, Session};
use crate::experience::preferences;
use crate::runtime::Refusal;

impl Session {
    pub(crate) async fn answer(
        &mut self,
        clips: [Vec<f32>; 2],
        choice: Choice,
        emit: Emit<'_>,
    ) -> Result<(), Refusal> {
        self.record.teaching.answer(&self.batch.shape.plan, clips, choice, self.scheduled)?;
        self.announce(emit).await
    }

    pub(crate) async fn undo_answer(&mut self, emit: Emit<'_>) -> Result<(), Refusal> {
        self.record.teaching.undo_answer(self.scheduled);
        self.announce(emit).await
    }

    /// Call just before an update is handed out.
    pub(super) fn give_due_answers(&self) {
        let teaching = &self.record.teaching;
        if self.record.asks_a_person() && teaching.answers_change_at(self.scheduled) {
            preferences::write_answers(&self.gpu, &self.batch, teaching.answers_at(self.scheduled));
        }
    }
}
