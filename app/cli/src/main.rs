//! The `rollick` command.

fn main() -> std::process::ExitCode {
    rollick::main(std::env::args_os()).into()
}
