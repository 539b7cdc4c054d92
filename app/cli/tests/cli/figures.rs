//! Figures in each format. Other tools' readers check their text, in `interop/`.

use rollick_core::figure::{COLOURS, Format};
use rollick_export::Kind;

use crate::{Folder, assert_refuses, assert_says, stderr};

/// Two variants, `upright = 0` and `upright = 3`, with three seeds each.
const RELEASED_SWEEP: &[u8] =
    include_bytes!("../../../../engine/core/tests/released/format-2.rollick");

#[test]
fn a_figure_has_the_same_bytes_each_time_and_replaces_only_its_own_format() {
    let folder = Folder::new();
    let export = || {
        folder.rollick("export run.rollick --svg a.svg --pdf a.pdf").assert().success().stderr("");
        ["a.svg", "a.pdf"].map(|name| folder.read(name))
    };
    assert!(export() == export());

    folder.write("mine.svg", b"<svg xmlns=\"http://www.w3.org/2000/svg\"/>");
    folder.write("paper.pdf", b"%PDF-1.4\n");
    for line in [
        "export run.rollick --svg a.pdf",
        "export run.rollick --pdf a.svg",
        "export run.rollick --png a.svg",
        "export run.rollick --svg mine.svg",
        "compare run.rollick --plot paper.pdf",
    ] {
        assert_refuses(&mut folder.rollick(line), &["would be lost"]);
    }
    assert_refuses(&mut folder.rollick("export run.rollick --svg b --pdf b"), &["two exports"]);
}

#[test]
fn a_plot_has_the_format_of_its_name() {
    let folder = Folder::new();
    for (name, format) in [("a.svg", Format::Svg), ("a.PDF", Format::Pdf), ("a", Format::Png)] {
        folder.rollick(&format!("compare run.rollick --plot {name}")).assert().success();
        assert!(Kind::Figure(format).matches(&folder.read(name)), "{name}");
    }
    assert_refuses(&mut folder.rollick("compare run.rollick --plot a.jpg"), &["`.svg`, `.pdf`"]);
}

#[test]
fn a_variant_has_one_colour_in_every_figure() {
    let folder = Folder::new();
    folder.write("all.rollick", RELEASED_SWEEP);
    let svg = |line: &str| {
        folder.rollick(&format!("{line} a.svg")).assert().success();
        String::from_utf8(folder.read("a.svg")).unwrap()
    };
    // In a legend, the swatch comes just before its label.
    let has_swatch = |svg: &str, label: &str, number: usize| {
        let swatch = svg[..svg.find(label).unwrap()].lines().nth_back(1).unwrap();
        swatch.contains(&format!("#{:06x}", COLOURS[number]))
    };
    let curves = svg("export all.rollick --svg");
    assert!(has_swatch(&curves, "upright = 0", 0) && has_swatch(&curves, "upright = 3", 1));
    assert!(has_swatch(&svg("export all.rollick --run 4 --svg"), ">Evaluation", 1));

    // Here the variants are the second and the third to be compared.
    let compared = svg("compare run.rollick all.rollick --plot");
    let labels = compared.lines().filter(|line| line.contains(r#"text-anchor="end""#));
    let bars = compared.lines().filter(|line| line.contains(r#"fill-opacity="0.75""#));
    let rows: Vec<_> = labels.zip(bars).collect();
    for (label, colour) in [("upright = 0", COLOURS[0]), ("upright = 3", COLOURS[1])] {
        let (_, bar) = rows.iter().find(|(text, _)| text.contains(label)).unwrap();
        assert_says(bar, &[&format!("#{colour:06x}")]);
    }
}

#[test]
fn a_character_that_no_font_has_is_named_in_a_warning() {
    let folder = Folder::new();
    // Unicode will never assign this one.
    folder.write("a\u{fdd0}.rollick", crate::RELEASED_RUN);
    let line = "compare run.rollick a\u{fdd0}.rollick --plot a.pdf";
    assert_says(stderr(&folder.rollick(line).assert().success()), &["no font", "U+FDD0"]);
}
