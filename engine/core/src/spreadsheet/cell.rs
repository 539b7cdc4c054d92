//! A number as a spreadsheet shows it: with either decimal mark, its thousands set apart, or a currency.

use serde::{Deserialize, Serialize};

const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];
/// These set thousands apart, and never mark decimals.
const SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    Auto,
    Point,
    Comma,
}

impl Decimal {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Point, Self::Comma];
    pub const NAMES: [&str; 3] = ["auto", "point", "comma"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// It is a finite number under at least one decimal mark.
pub(super) struct Cell {
    with_point: Option<f32>,
    with_comma: Option<f32>,
    /// The first `.` or `,` that it has.
    pub(super) mark: Option<char>,
}

impl Cell {
    pub(super) fn read(text: &str) -> Option<Self> {
        let (sign, digits) = match text.as_bytes() {
            [b'0'..=b'9', .., b'0'..=b'9'] | [b'0'..=b'9'] => (1.0, text),
            [b'-', b'0'..=b'9', .., b'0'..=b'9'] => (-1.0, &text[1..]),
            _ => sign_and_digits(text)?,
        };
        // Adding 0 leaves no negative zero.
        let value = |marks| size(digits, marks).map(|size| sign * size + 0.0);
        let (mark, with_point) =
            (digits.chars().find(|c| matches!(c, '.' | ',')), value(['.', ',']));
        let with_comma = match mark {
            None => with_point,
            // Only a point before the last three digits could set thousands apart.
            Some('.') if with_point.is_some() && digits.bytes().rev().nth(3) != Some(b'.') => None,
            Some(_) => value([',', '.']),
        };
        with_point.or(with_comma).map(|_| Self { with_point, with_comma, mark })
    }

    pub(super) fn value(&self, decimal: Decimal) -> Option<f32> {
        if decimal == Decimal::Comma { self.with_comma } else { self.with_point }
    }
}

fn sign_and_digits(text: &str) -> Option<(f32, &str)> {
    fn bare(text: &str) -> &str {
        text.trim().trim_matches(CURRENCIES).trim()
    }
    // A spreadsheet keeps a number as text in these two ways.
    let text = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    let text = bare(text.strip_prefix('\'').unwrap_or(text));
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negated = in_brackets.or(text.strip_prefix(['-', '−', '–']));
    let digits = bare(negated.or(text.strip_prefix('+')).unwrap_or(text));
    let sign = if negated.is_some() { -1.0 } else { 1.0 };
    digits
        .starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',')
        .then_some((sign, digits))
}

/// `mark` sets decimals apart, and `other` thousands.
fn size(digits: &str, [mark, other]: [char; 2]) -> Option<f32> {
    let spelled_out = || {
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let is_separator = |c: char| c == other || SEPARATORS.contains(&c);
        let is_sound = !whole.contains(is_separator) || is_grouped(whole.split(is_separator));
        is_sound.then(|| format!("{}.{fraction}", whole.replace(is_separator, "")))?.parse().ok()
    };
    let plain = if mark == '.' { digits.parse::<f32>().ok() } else { None };
    plain.or_else(spelled_out).filter(|size| size.is_finite())
}

/// Whether these are the groups of a number's thousands. In India, those in the middle have two digits.
fn is_grouped<'a>(groups: impl Iterator<Item = &'a str>) -> bool {
    let groups = Vec::from_iter(groups);
    let [first, middle @ .., last] = &groups[..] else { return false };
    let has_middle_of = |length| middle.iter().all(|group| group.len() == length);
    groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (has_middle_of(3) || has_middle_of(2) && first.len() < 3)
}
