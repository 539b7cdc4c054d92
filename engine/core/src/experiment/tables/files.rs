//! Rows as two parts of a run file, and as the `[[rows]]` of a link.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{Origin, Rows, TableData};
use crate::order::gathered;
use crate::spreadsheet::Decimal;
use crate::tensors::{Tensor, Tensors, Words};
use crate::{Error, Result, limits};

pub(crate) const OUTLINE: &str = "tables.toml";
pub(crate) const NUMBERS: &str = "tables.safetensors";
const KEY: &str = "rows";

/// This is part of both formats. A run file's has no `values`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    table: String,
    file: String,
    columns: Vec<String>,
    decimal: Decimal,
    headers: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    values: String,
}

impl Written {
    fn of(rows: &Rows, values: String) -> Self {
        let Origin { table, file, columns, decimal } = rows.origin.clone();
        Self { table, file, columns, decimal, headers: rows.headers.clone(), values }
    }

    fn with(self, values: Vec<f32>) -> Option<Arc<Rows>> {
        let Self { table, file, columns, decimal, headers, .. } = self;
        let is_sound = (1..=limits::TABLE_VALUES).contains(&values.len())
            && values.len().is_multiple_of(headers.len())
            && values.iter().all(|value| value.is_finite());
        let origin = Origin { table, file, columns, decimal };
        is_sound.then(|| Rows { origin, headers, values }.into())
    }
}

impl TableData {
    fn to_text(&self, values: impl Fn(&Rows) -> String) -> String {
        let all = Vec::from_iter(self.0.iter().map(|rows| Written::of(rows, values(rows))));
        let all = Value::try_from(all).expect("it has a TOML spelling");
        Table::from_iter([(KEY.into(), all)]).to_string()
    }

    /// Returns what follows the settings in a link. Each value has the fewest digits that keep its bits.
    pub(crate) fn to_toml(&self) -> String {
        let spaced = |rows: &Rows| Vec::from_iter(rows.values.iter().map(f32::to_string)).join(" ");
        if self.is_empty() { String::new() } else { format!("\n{}", self.to_text(spaced)) }
    }

    /// Takes `[[rows]]` out of an experiment's text.
    pub(in crate::experiment) fn take_from(root: &mut Table) -> Result<Self> {
        let Some(written) = root.remove(KEY) else { return Ok(Self::default()) };
        let read = |one: Written| {
            let values = one.values.split_whitespace().map(|value| value.parse().ok());
            values.collect::<Option<_>>().and_then(|values| one.with(values))
        };
        let all = written.try_into::<Vec<Written>>().ok();
        all.and_then(|all| all.into_iter().map(read).collect()).map(Self).ok_or_else(|| {
            Error::new("`rows` is not as a link writes it")
                .with_help("to fill a table, name a CSV file as `env.tables.NAME`")
                .at([KEY])
        })
    }

    /// Returns each part with its name. Without rows there are no parts.
    pub(crate) fn to_parts(&self) -> Vec<(&'static str, Vec<u8>)> {
        if self.is_empty() {
            return Vec::new();
        }
        let tensor = |(place, rows): (usize, &Arc<Rows>)| {
            let shape = vec![rows.values.len() / rows.headers.len(), rows.headers.len()];
            let words = bytemuck::cast_slice(&rows.values).into();
            (format!("{KEY}.{place}"), Tensor { kind: Words::Floats, shape, words })
        };
        let tensors = Tensors(gathered(self.0.iter().enumerate().map(tensor)));
        vec![(OUTLINE, self.to_text(|_| String::new()).into()), (NUMBERS, tensors.to_bytes())]
    }

    pub(crate) fn from_parts(outline: &str, numbers: &[u8]) -> Option<Self> {
        let all: Vec<Written> = outline.parse::<Table>().ok()?.remove(KEY)?.try_into().ok()?;
        let mut tensors = Tensors::read(numbers).ok()?;
        let read = |(place, one): (usize, Written)| {
            one.with(bytemuck::cast_vec(tensors.0.remove(&format!("{KEY}.{place}"))?.words))
        };
        all.into_iter().enumerate().map(read).collect::<Option<_>>().map(Self)
    }
}

/// The page sends many values to the engine, so they travel as one block of bytes.
pub(crate) mod as_bytes {
    use serde::{Deserialize, Deserializer, Serializer};
    use serde_bytes::ByteBuf;

    pub(crate) fn serialize<S: Serializer>(values: &[f32], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<f32>, D::Error> {
        ByteBuf::deserialize(from).map(|bytes| bytemuck::pod_collect_to_vec(&bytes))
    }
}
