//! A user's text, in a terminal and in a command.

use rollick_core::terminal::escaped;

#[test]
fn control_codes_are_spelt_out_and_other_text_stays() {
    assert_eq!(escaped("\x1b[2J\r\u{9b}\u{202e}"), r"\u001b[2J\u000d\u009b\u202e");
    assert_eq!(escaped("é “a”\t\\\r\nb\n"), "é “a”\t\\\nb\n");
}

#[cfg(unix)]
#[test]
fn a_shell_reads_a_quoted_word_as_it_was() {
    let word = "it's $HOME `a` \"b\" \\ ; *";
    let script = format!("printf %s {}", rollick_core::terminal::quoted(word));
    let printed = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    assert_eq!(printed.stdout, word.as_bytes());
}
