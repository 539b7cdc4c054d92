//! Links, as they are made and as they arrive.

use rollick_core::link::{SAFE_LENGTH, fragment, is_link, is_local, read, url};
use rollick_core::{Experiment, gallery};

use crate::{EXAMPLE, accepted, assert_says};

const BASE: &str = "https://example.org/some/long/folder/of/a/course/rollick/";

fn example() -> (Experiment, String) {
    let experiment = accepted(EXAMPLE, &[]);
    let link = url(BASE, &fragment(&experiment));
    (experiment, link)
}

#[test]
fn the_link_of_every_example_is_short_enough_for_chat() {
    for (id, experiment) in gallery::examples().chain(gallery::presets()) {
        let link = url(BASE, &fragment(&experiment));
        assert!(link.len() < SAFE_LENGTH, "{id} has {} characters", link.len());
        assert_eq!(read(&link, &[]).unwrap(), experiment);
    }
}

#[test]
fn a_link_opens_as_chat_and_mail_deliver_it() {
    let (experiment, link) = example();
    let wrapped = |between: &str| {
        let lines: Vec<_> =
            link.as_bytes().chunks(68).map(|line| str::from_utf8(line).unwrap()).collect();
        lines.join(between)
    };
    let encoded = |text: &str| text.bytes().map(|byte| format!("%{byte:02X}")).collect::<String>();
    for delivered in [
        wrapped("\r\n"),
        wrapped("\n> "),
        wrapped("%0D%0A%20"),
        wrapped("\u{200b}"),
        format!("<{link}>"),
        format!("Try {link}."),
        format!("[this]({link}), and tell me…"),
        format!("{link}?utm_source=mail"),
        format!("{link}&embed=stage"),
        link.replace('#', "#embed=stage,curves&"),
        link.replace('_', "\\_"),
        encoded(&link),
        encoded(&encoded(&link)),
    ] {
        assert!(is_link(&delivered), "{delivered}");
        assert_eq!(read(&delivered, &[]).as_ref(), Ok(&experiment), "{delivered}");
    }
}

#[test]
fn every_prefix_of_a_link_says_that_it_was_cut() {
    let (_, link) = example();
    for end in 0..link.len() {
        assert_says(&read(&link[..end], &[]).unwrap_err(), &["cut short"]);
    }
}

#[test]
fn a_flipped_bit_is_noticed_with_no_large_allocation() {
    let (_, link) = example();
    let start = link.find("=1.").unwrap() + 3;
    let memory = allocation_counter::measure(|| {
        for (at, bit) in (start..link.len()).flat_map(|at| (0..7).map(move |bit| (at, bit))) {
            let mut bytes = link.clone().into_bytes();
            bytes[at] ^= 1 << bit;
            let error = read(str::from_utf8(&bytes).unwrap(), &[]).unwrap_err();
            assert!(
                error.message.contains("damaged") || error.message.contains("cut short"),
                "{error}"
            );
        }
    });
    assert!(memory.bytes_max < 1 << 20, "{memory:?}");
}

#[test]
fn a_link_from_a_newer_version_says_so() {
    let (_, link) = example();
    assert_says(&read(&link.replace("=1.", "=2."), &[]).unwrap_err(), &["newer version"]);
}

#[test]
fn a_link_of_format_1_opens_whole() {
    let experiment = read(include_str!("../released/format-1.link"), &[]).unwrap();
    crate::run_files::assert_is_format_1(&experiment);
}

#[test]
fn a_link_tells_of_no_folder_above_the_experiment() {
    for (written, shared) in [
        ("/home/ada/shown.rollick", "shown.rollick"),
        (r"C:\Users\ada\shown.rollick", "shown.rollick"),
        (r"\\server\ada\shown.rollick", "shown.rollick"),
        ("~/ada/shown.rollick", "shown.rollick"),
        ("../ada/shown.rollick", "shown.rollick"),
        ("runs/shown.rollick", "runs/shown.rollick"),
    ] {
        let experiment =
            accepted(EXAMPLE, &["start.from=policy", &format!("start.file={written}")]);
        assert_eq!(read(&fragment(&experiment), &[]).unwrap().start.file, shared);
    }
}

#[test]
fn an_address_of_the_readers_own_machine_is_known_as_such() {
    let local = ["http://127.0.0.1:8080/", "http://LOCALHOST/#a", "http://[::1]:9/", "localhost:1"];
    assert!(local.into_iter().all(is_local));
    assert!(
        ![BASE, "https://localhost.example.org/", "http://10.0.0.1/"].into_iter().any(is_local)
    );
}
