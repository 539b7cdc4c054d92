//! Numbers as people read and type them.

use crate::{Error, Result};

/// Three significant digits with a suffix: `950`, `32.8k`, `1.05M`.
pub fn compact(value: f64) -> String {
    let (scale, suffix) = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(scale, _)| value.abs() >= scale * 0.9995)
        .unwrap_or((1.0, ""));
    format!("{}{suffix}", significant(value / scale, 3))
}

/// At least `digits` significant digits, with no trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if !(1e-4..1e9).contains(&value.abs()) {
        return format!("{value:.*e}", digits - 1);
    }
    let whole_digits = value.abs().log10().floor() as isize + 1;
    let decimals = digits.saturating_add_signed(-whole_digits);
    let text = format!("{value:.decimals$}");
    match decimals {
        0 => text,
        _ => text.trim_end_matches('0').trim_end_matches('.').into(),
    }
}

/// In the fewest digits that tell it from every other number.
pub fn exact(value: f64) -> String {
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// The nearest number of that many significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// `share` of the way from one number to another, evenly or by equal factors.
pub fn between(from: f64, to: f64, share: f64, is_log: bool) -> f64 {
    if is_log {
        return from * (to / from).powf(share);
    }
    let (lower, upper) = (from * (1.0 - share), to * share);
    // Where the two cancel, what is left is their rounding.
    if (lower + upper).abs() < 1e-12 * upper.abs() { 0.0 } else { lower + upper }
}

/// Such as "3 runs".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// A whole number with its thousands set apart: `1,048,576`.
pub fn grouped(value: u64) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", grouped(value / 1000), value % 1000),
    }
}

/// In a typed list, a bare comma between digits may be a decimal comma, or set thousands apart. This refuses
/// a list where that is likely, and gives a remark on how it is read where that is merely possible.
pub fn check_commas(list: &str) -> Result<Option<String>> {
    let list = list.trim().replace('−', "-");
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut words = list.split([' ', ';']).map(|word| word.trim_matches(','));
    let doubtful = words.find_map(|word| {
        let (first, second) = word.split_once(',')?;
        let whole = first.trim_start_matches('-');
        (is_digits(whole) && is_digits(second)).then_some((word, first, whole, second))
    });
    let Some((word, first, whole, second)) = doubtful.filter(|_| !list.contains('[')) else {
        return Ok(None);
    };
    let one = match second.len() == 3 && whole != "0" {
        true => format!("`{first}{second}` or `{first}.{second}`"),
        false => format!("`{first}.{second}`"),
    };
    let rises = first.parse::<f64>().ok() < second.parse().ok();
    if word == list && rises && !whole.starts_with('0') && !second.starts_with('0') {
        return Ok(Some(format!(
            "`{word}` is read as {first} and {second}. For one number, write {one}."
        )));
    }
    let error = Error::new(format!("`{word}` could be one number or two"));
    Err(error.with_help(format!("write {one} for one, or `{first}, {second}` for two")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(compact(950.0), "950");
        assert_eq!(compact(32_768.0), "32.8k");
        assert_eq!(compact(999_999.0), "1M");
        assert_eq!(significant(-151.26, 4), "-151.3");
        assert_eq!(significant(0.003, 3), "0.003");
        assert_eq!(significant(500.0, 3), "500");
        assert_eq!(significant(1e-7, 2), "1.0e-7");
        assert_eq!(grouped(1_048_076), "1,048,076");
    }

    #[test]
    fn a_comma_that_may_be_decimal_is_never_passed_over() {
        for clear in
            ["0, 5", "0.5", "0.9,0.99", "0,1,2", "[0,5]", "[8, 8,8 ]", "1k,2k", "-1,-2", ""]
        {
            assert_eq!(check_commas(clear), Ok(None), "{clear}");
        }
        for possible in ["8,12", " −1,1 ", "1,500"] {
            assert!(check_commas(possible).unwrap().is_some(), "{possible}");
        }
        for likely in ["0,5", "-0,5", "9,8", "1,05", "100,000", "1,5, 2,5", "1,5;2"] {
            assert!(check_commas(likely).is_err(), "{likely}");
        }
    }
}
