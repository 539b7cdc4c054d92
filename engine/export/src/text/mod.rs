//! Sets a figure's text in lines. The bundled font takes the words that it has, and the host the rest.

pub(crate) mod font;
pub(crate) mod run;

use unicode_bidi::{Direction, Level, ParagraphBidiInfo, get_base_direction};
use unicode_segmentation::UnicodeSegmentation;

pub use self::font::Font;
pub use self::run::{Canvas, Cluster, Glyph, Ink, Painter, Run};

/// No figure has room for more characters in one text.
const MOST_CHARS: usize = 2_000;

/// Sets a text that has one direction, which is right to left if the flag says so. The runs are in
/// order from the left.
pub type Fallback<'a> = &'a dyn Fn(&str, bool) -> Vec<Run>;

/// The fallback of a host that has no fonts.
pub fn boxes(text: &str, is_right_to_left: bool) -> Vec<Run> {
    vec![Run::bundled(text, is_right_to_left)]
}

pub(crate) struct TextLine {
    pub(crate) text: String,
    /// The direction of the whole, within which each run has its own.
    pub(crate) is_right_to_left: bool,
    /// They are in order from the left.
    pub(crate) runs: Vec<Run>,
}

impl TextLine {
    fn new(text: &str, is_right_to_left: bool, fallback: Fallback) -> Self {
        let mut line = Self { text: text.into(), is_right_to_left, runs: Vec::new() };
        if text.is_empty() {
            return line;
        }
        let base = if is_right_to_left { Level::rtl() } else { Level::ltr() };
        let (levels, stretches) =
            ParagraphBidiInfo::new(text, Some(base)).visual_runs(0..text.len());
        let face = Font::bundled().face();
        // A word is not split between fonts for the sake of one accent.
        let is_bundled = |word: &str| word.chars().all(|c| face.glyph_index(c).is_some());
        for stretch in stretches {
            if levels[stretch.start].is_rtl() {
                line.runs.extend(fallback(&text[stretch], true));
                continue;
            }
            let words: Vec<_> = text[stretch].split_word_bounds().collect();
            for alike in words.chunk_by(|a, b| is_bundled(a) == is_bundled(b)) {
                match is_bundled(alike[0]) {
                    true => line.runs.push(Run::bundled(&alike.concat(), false)),
                    false => line.runs.extend(fallback(&alike.concat(), false)),
                }
            }
        }
        line
    }

    /// The width is in ems.
    pub(crate) fn width(&self) -> f32 {
        self.runs.iter().map(|run| run.width).sum()
    }
}

/// A name reads in the direction of its first letter.
pub(crate) fn reads_right_to_left(name: &str) -> bool {
    get_base_direction(name) == Direction::Rtl
}

/// Breaks a text into lines of at most `room` ems. If it needs more than `most_lines`, the last
/// ends in an ellipsis.
pub(crate) fn lines(
    text: &str,
    is_right_to_left: bool,
    room: f32,
    most_lines: usize,
    fallback: Fallback,
) -> Vec<TextLine> {
    // These would break a line, or are not allowed in XML.
    let is_unfit = |c: char| c.is_control() || "\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(c);
    let text: String =
        text.chars().take(MOST_CHARS).map(|c| if is_unfit(c) { ' ' } else { c }).collect();
    let set = |text: &str| TextLine::new(text, is_right_to_left, fallback);
    let (mut rest, mut lines) = (text.trim(), Vec::new());
    while !rest.is_empty() {
        let whole = set(rest);
        let ends: Vec<_> = rest.grapheme_indices(true).map(|(at, _)| at).skip(1).collect();
        if whole.width() <= room || ends.is_empty() {
            lines.push(whole);
            break;
        }
        let ending = if lines.len() + 1 == most_lines { "…" } else { "" };
        let cut = |end: usize| set(&format!("{}{ending}", rest[..end].trim_end()));
        let end = ends[ends.partition_point(|end| cut(*end).width() <= room).saturating_sub(1)];
        if !ending.is_empty() {
            lines.push(cut(end));
            break;
        }
        let end = rest[..end].rfind(' ').filter(|space| 2 * space > end).unwrap_or(end);
        lines.push(cut(end));
        rest = rest[end..].trim_start();
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_stand_in_the_order_in_which_they_are_seen() {
        let runs = |text| {
            let line = TextLine::new(text, reads_right_to_left(text), &boxes);
            Vec::from_iter(line.runs.into_iter().map(|run| run.text))
        };
        assert_eq!(runs("Опыт 实验, Thử"), ["Опыт ", "实验", ", ", "Thử"]);
        assert_eq!(runs("تجربة PPO أولى"), [" أولى", "PPO", "تجربة "]);
    }

    #[test]
    fn a_long_text_breaks_at_spaces_and_then_ends_in_an_ellipsis() {
        let broken = |most_lines| {
            let lines = lines("one two\nthree four five six", false, 4.6, most_lines, &boxes);
            assert!(lines.iter().all(|line| line.width() <= 4.6));
            Vec::from_iter(lines.into_iter().map(|line| line.text))
        };
        assert_eq!(broken(9).join(" "), "one two three four five six");
        assert!(
            matches!(&broken(2)[..], [first, last] if first == "one two" && last.ends_with('…'))
        );
    }
}
