//! The inspector is a program of its own, so that only those who bring a world load naga.

fn main() {
    rollick_worker::inspector();
}
