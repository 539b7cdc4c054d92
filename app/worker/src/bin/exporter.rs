//! Makes exports in a Web Worker of its own, which is loaded only when one is wanted.

use rollick_core::message::Exported;
use rollick_core::wire::encode;

fn main() {
    rollick_worker::listen(|request| {
        let answer = rollick_export::export(request).unwrap_or_else(Exported::Refused);
        rollick_worker::post(&encode(&answer));
    });
    rollick_worker::post(&encode(&Exported::Ready));
}
