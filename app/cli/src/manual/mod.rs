//! The parts of the manual's reference that come from declarations. The tests hold them to those, and
//! `./x manual` writes them anew.
//!
//! A part stands between the lines `<!-- generated: NAME -->` and `<!-- end -->`.

mod commands;
mod settings;
mod worlds;

use std::fs;

/// Each part's name and text.
type Parts = Vec<(String, String)>;

fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| {
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    let top = [head.map(String::from), ["---"; N].map(String::from)];
    top.into_iter().chain(rows).map(line).collect()
}

fn hold(page: &str, parts: Parts) {
    let path = format!("{}/../../docs/reference/{page}", env!("CARGO_MANIFEST_DIR"));
    let written = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let mut fresh = written.clone();
    for (name, text) in &parts {
        let mark = format!("<!-- generated: {name} -->\n");
        let start = fresh.find(&mark).unwrap_or_else(|| panic!("{page} needs {mark}")) + mark.len();
        let end = start + fresh[start..].find("<!-- end -->").unwrap();
        fresh.replace_range(start..end, &format!("\n{text}\n"));
    }
    let marks = fresh.matches("<!-- generated: ").count();
    assert_eq!(marks, parts.len(), "{page} has a part that nothing declares");
    if std::env::var_os("ROLLICK_WRITE_MANUAL").is_some() {
        fs::write(path, fresh).unwrap();
    } else {
        assert!(fresh == written, "{page} is out of date. Run `./x manual`.");
    }
}

#[test]
fn the_manual_has_every_setting_as_it_is_declared() {
    hold("settings.md", settings::parts());
}

#[test]
fn the_manual_has_every_command_as_it_is_declared() {
    hold("cli.md", commands::parts());
}

#[test]
fn the_manual_has_every_world_as_it_is_declared() {
    hold("worlds.md", worlds::parts());
}
