//! CSV files, as programs and spreadsheets save them.

use rollick_core::Result;
use rollick_core::spreadsheet::{Decimal, Spreadsheet};

use crate::assert_says;

fn read(bytes: &[u8], column: &str, decimal: Decimal) -> Result<Vec<f32>> {
    let sheet = Spreadsheet::read("s.csv", bytes)?;
    sheet.numbers(&[sheet.column(column)?], (decimal, "decimal"), 4, |_, _| Ok(()))
}

fn sold(text: &str) -> Result<Vec<f32>> {
    read(text.as_bytes(), "sold", Decimal::Auto)
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_numbers() {
    for text in [
        "day,sold\n1,5\n2,-7.5\n3,1250",
        "\u{feff}Day,Sold\r\n1,5\r\n2,-7.5\r\n3,1250\r\n",
        "day,sold\r1,5\r2,-7.5\r3,1250\r",
        "day;sold\n1;5\n2;-7,5\n3;1.250\n",
        "day\tsold\n1\t5\n2\t−7,5\n3\t1\u{a0}250\n",
        "sep=|\nday|sold\n1|5\n2|(7.5)\n3|1.25E+3\n",
        "\"day\", \"sold\"\n\"1\", \"$5\"\n\"2\", \"-$7.50\"\n\"3\",\"$1,250.00\"\n",
        "day,sold\n1,\"5,0\"\n2,\"-7,5\"\n3,1250\n",
        "Sales; by day;;\n;;\nday;note;sold;\n1;a, b;5;\n;;;\n\n2;\"c\nd\";-7,5;\n3;;1250;\nFrom the till",
        "Sales\nYear,2024\n\nday,sold\n1,5\n2,-7.5\n3,1250\n",
        ",sold\n0,5\n1,-7.5\n2,1250\n",
        "Sales in 2024\nsold\n5\n\n-7,5\n1250\n",
        "sold,later\n5,1\n-7.5,2\n1250,3\n,4\n",
    ] {
        assert_eq!(sold(text), Ok(vec![5.0, -7.5, 1250.0]), "{text:?}");
    }
    let utf16 = "\u{feff}día\tsold\r\n1\t5\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(read(&Vec::from_iter(utf16), "sold", Decimal::Auto), Ok(vec![5.0]));
    assert_eq!(read(b"d\xeda;sold\r\n1;5\r\n", "sold", Decimal::Auto), Ok(vec![5.0]));
}

#[test]
fn a_file_without_a_header_has_numbered_columns() {
    for (text, column) in [("5\n7.5", "1"), ("5\n7,5", "1"), ("Sales\n1,5\n2,7.5", "2")] {
        assert_eq!(read(text.as_bytes(), column, Decimal::Auto), Ok(vec![5.0, 7.5]), "{text:?}");
    }
}

#[test]
fn a_doubtful_mark_is_asked_about_and_then_obeyed() {
    for (text, point, comma) in [
        ("day;sold\n1;5\n2;1.250", 1.25, 1250.0),
        ("day,sold\n1,5\n2,\"1,250\"", 1250.0, 1.25),
        ("sold\n5\n1.250", 1.25, 1250.0),
    ] {
        assert_says(&sold(text).unwrap_err(), &["250` in row 3", "set `decimal`"]);
        assert_eq!(read(text.as_bytes(), "sold", Decimal::Point), Ok(vec![5.0, point]));
        assert_eq!(read(text.as_bytes(), "sold", Decimal::Comma), Ok(vec![5.0, comma]));
    }
    assert_eq!(sold("day,sold\n1,5\n2,1.250"), Ok(vec![5.0, 1.25]));
    assert_eq!(sold("sold\n5.000\n1.250"), Ok(vec![5.0, 1.25]));
}

#[test]
fn what_cannot_be_read_is_refused_with_its_row() {
    for (text, phrase) in [
        (
            "Title\r\n\r\nday,sold\r\n1,5\r\n\r\n2,many\r\n",
            "`many` in row 6 of `s.csv`, column `sold`",
        ),
        ("day,sold\nMon,N/A\nTue,5", "`N/A` in row 2"),
        ("sold\n#DIV/0!\n5", "`#DIV/0!` in row 2"),
        ("sold\nabout 5\n6", "`about 5` in row 2"),
        ("sold\n5\nNaN", "`NaN` in row 3"),
        ("sold\n5\n1e99", "`1e99` in row 3"),
        ("sold\n5\n6%", "leave out the `%`"),
        ("day,sold\n1,5\n2\n3,4", "row 3 of `s.csv` has no value"),
        ("day,sold\n2024-01-01,\n2024-01-02,4", "row 2 of `s.csv` has no value"),
        ("day,sold\n1,5\n2,7,5", "row 3 of `s.csv` has 3 cells"),
        ("day;sold\n1;5.5\n2;7,5", "`7,5` in row 3 of `s.csv`, column `sold`, has a decimal comma"),
        ("day,sold\n1,5\n2,6\nTotal,11", "row 4 of `s.csv` is a total"),
        ("sold,note\n5,\"a\n6,b\n7,c", "row 2 of `s.csv` has a `\"` that is never closed"),
        ("sold,sold\n1,2", "columns 1 and 2"),
        ("day,units\n1,2", "its columns are `day`, `units`"),
        ("sold\n1\n2\n3\n4\n5", "the limit of 4 values"),
        ("day,sold\n", "no rows of numbers"),
        (" \n", "is empty"),
        ("PK\u{3}\u{4}\0\0", "is not CSV text"),
    ] {
        assert_says(&sold(text).expect_err(text), &[phrase]);
    }
}

#[test]
fn no_mix_of_signs_makes_it_panic_or_give_a_number_that_is_not_finite() {
    let pieces =
        ["1", "250", ",", ".", ";", "\t", "\n", "\n", "\r", "\"", "sold", " ", "-", "€", "e99"];
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3_000 {
        let text =
            String::from_iter((0..rng.usize(..14)).map(|_| pieces[rng.usize(..pieces.len())]));
        if let Ok(values) = read(text.as_bytes(), "1", Decimal::Auto) {
            assert!(values.iter().all(|value| value.is_finite()), "{text:?}");
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
