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
pub(super) struct Cell<'a> {
    is_negative: bool,
    digits: &'a str,
}

impl<'a> Cell<'a> {
    pub(super) fn read(text: &'a str) -> Option<Self> {
        let bare = |text: &'a str| text.trim().trim_matches(CURRENCIES).trim();
        // A spreadsheet keeps a number as text in these two ways.
        let text = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
        let text = bare(text.strip_prefix('\'').unwrap_or(text));
        let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let negated = in_brackets.or(text.strip_prefix(['-', '−', '–']));
        let digits = bare(negated.or(text.strip_prefix('+')).unwrap_or(text));
        let cell = Self { is_negative: negated.is_some(), digits };
        cell.value(Decimal::Point).or_else(|| cell.value(Decimal::Comma)).map(|_| cell)
    }

    pub(super) fn has(&self, mark: char) -> bool {
        self.digits.contains(mark)
    }

    pub(super) fn value(&self, decimal: Decimal) -> Option<f32> {
        let (mark, other) = if decimal == Decimal::Comma { (',', '.') } else { ('.', ',') };
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((self.digits, ""));
        if !self.digits.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
            return None;
        }
        let is_separator = |c: char| c == other || SEPARATORS.contains(&c);
        let size: f32 = match whole.contains(is_separator) {
            true if !is_grouped(whole.split(is_separator)) => return None,
            false if mark == '.' || whole.len() == self.digits.len() => self.digits.parse().ok()?,
            _ => format!("{}.{fraction}", whole.replace(is_separator, "")).parse().ok()?,
        };
        // Subtracting from 0 leaves no negative zero.
        size.is_finite().then_some(if self.is_negative { 0.0 - size } else { size })
    }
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
