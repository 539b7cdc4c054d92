//! The engine, on a thread of its own.

use std::sync::{Mutex, mpsc};

use futures::channel::mpsc::{UnboundedSender, unbounded};
use rollick_core::message::Command;
use rollick_core::wire;
use rollick_engine::host::{self, Choice, Options, Wanted};

use crate::Result;

pub(crate) struct Engine {
    commands: UnboundedSender<Command>,
    events: Mutex<mpsc::Receiver<Vec<u8>>>,
}

impl Engine {
    pub(crate) fn start(adapter: Option<usize>) -> Self {
        let ((commands, inbox), (outbox, events)) = (unbounded(), mpsc::channel());
        let wanted = adapter.map_or(Wanted::Any, Wanted::Number);
        std::thread::spawn(move || {
            let options = Options { adapter: Choice { wanted, needs_gpu: false }, ..Options::PAGE };
            pollster::block_on(host::serve(options, inbox, |event| {
                drop(outbox.send(wire::encode(&event)))
            }))
        });
        Self { commands, events: Mutex::new(events) }
    }

    pub(crate) fn send(&self, command: &[u8]) -> Result<()> {
        // An engine that has failed takes no more.
        drop(self.commands.unbounded_send(wire::decode(command)?));
        Ok(())
    }

    pub(crate) fn stop(&self) {
        self.commands.close_channel();
    }

    /// Waits for an event, and returns all that there are, each after its length in 4 bytes,
    /// little-endian. There are none once the engine has ended.
    pub(crate) fn events(&self) -> Vec<u8> {
        let (events, mut all) = (self.events.lock().expect("no holder panics"), Vec::new());
        for event in events.recv().into_iter().chain(events.try_iter()) {
            all.extend((event.len() as u32).to_le_bytes());
            all.extend(event);
        }
        all
    }
}
