//! The value of `--over`: a name, and perhaps a range of it.

use std::str::FromStr;

#[derive(Clone)]
pub(crate) struct Over {
    pub(crate) name: String,
    pub(crate) ends: Option<[f64; 2]>,
    pub(crate) count: Option<usize>,
}

impl FromStr for Over {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const SHAPE: &str = "write NAME, or NAME=FROM:TO, such as gravity=5:15";
        let Some((name, range)) = text.split_once('=') else {
            return Ok(Self { name: text.trim().into(), ends: None, count: None });
        };
        let (from, to, count) = match range.split(':').map(str::trim).collect::<Vec<_>>()[..] {
            [from, to] => (from, to, None),
            [from, to, count] => (from, to, Some(count.parse().map_err(|_| SHAPE)?)),
            _ => return Err(SHAPE),
        };
        Ok(Self {
            name: name.trim().into(),
            ends: Some([from.parse().map_err(|_| SHAPE)?, to.parse().map_err(|_| SHAPE)?]),
            count,
        })
    }
}
