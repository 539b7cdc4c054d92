//! One of several equal blocks of an experiment's runs.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::number::counted;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub of: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    pub fn check(self, runs: u32) -> Result<()> {
        match 1 <= self.number && self.number <= self.of && self.of <= runs {
            true => Ok(()),
            false => Err(Error::new(format!(
                "there is no shard {self} of {}",
                counted(runs as usize, "run")
            ))
            .with_help("each shard needs a run or more")),
        }
    }

    /// Its block of all `runs`.
    pub fn runs(self, runs: u32) -> Range<u32> {
        let end = |number: u32| (u64::from(runs) * u64::from(number) / u64::from(self.of)) as u32;
        end(self.number - 1)..end(self.number)
    }
}

impl FromStr for Shard {
    type Err = String;

    /// 0 stands for the last, so that a scheduler may count from 0 or from 1.
    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, of)| number.trim().parse().ok().zip(of.trim().parse().ok()));
        match numbers {
            Some((number, of @ 1..)) if number <= of => {
                Ok(Self { number: if number == 0 { of } else { number }, of })
            }
            _ => Err("write I/N, with I from 1 to N, such as 2/8".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
