//! Keeps a user's text as text, in a terminal and in a command that is printed for copying.

/// Spells out each character that a terminal would obey, as JSON and TOML would. Lines and tabs stay.
pub fn escaped(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match reorders || c.is_control() && !matches!(c, '\n' | '\t') {
            true => shown += &format!("\\u{:04x}", u32::from(c)),
            false => shown.push(c),
        }
    }
    shown
}

/// Makes one word of a shell's command. `cmd.exe` takes only double quotes.
pub fn quoted(text: &str) -> String {
    match cfg!(windows) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
