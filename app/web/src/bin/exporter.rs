//! The exporter is a program of its own, so that it loads only when it is wanted.

fn main() {
    rollick_worker::exporter();
}
