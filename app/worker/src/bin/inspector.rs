//! Inspects users' own environments in a Web Worker of its own, so that only they load naga.

use rollick_core::message::Inspected;
use rollick_core::wire::encode;

fn main() {
    rollick_worker::listen(|source| {
        rollick_worker::post(&encode(&Inspected::Done(rollick_inspect::inspect(&source))));
    });
    rollick_worker::post(&encode(&Inspected::Ready));
}
