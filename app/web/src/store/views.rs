//! Pairs each view that was asked for with its answer.

use std::collections::BTreeMap;

use rollick_core::message::Viewed;

type OnViewed = Box<dyn FnOnce(Viewed)>;

#[derive(Default)]
pub(super) struct Views {
    last_id: u32,
    waiting: BTreeMap<u32, OnViewed>,
}

impl Views {
    /// Returns the id to send with the request.
    pub(super) fn expect(&mut self, on_viewed: impl FnOnce(Viewed) + 'static) -> u32 {
        self.last_id += 1;
        self.waiting.insert(self.last_id, Box::new(on_viewed));
        self.last_id
    }

    pub(super) fn take(&mut self, id: u32) -> Option<OnViewed> {
        self.waiting.remove(&id)
    }
}
