//! The buffer that holds an environment's tables. `environment/tables.wgsl` reads it.

use rollick_core::limits::TABLES;
use rollick_core::{Environment, Plan};

pub(crate) const BUFFER: &str = "tables";

/// Without tables, no kernel has the binding.
pub(super) fn declaration(environment: &Environment) -> String {
    match environment.tables.is_empty() {
        true => String::new(),
        false => format!("#reads {BUFFER}\nvar<storage> {BUFFER}: array<u32>;\n"),
    }
}

/// Returns the buffer's contents, if the environment has tables.
pub(crate) fn words(plan: &Plan) -> Option<Vec<u32>> {
    let mut words = vec![0; 5 * TABLES];
    for (place, (name, table)) in plan.environment.tables.iter().enumerate() {
        let (values, width) = (plan.table_values(name), table.columns.len());
        let parts = plan.experiment.env.tables[name].split(values.len() / width);
        let spans =
            parts.map(|rows| [words.len() + rows.start * width, rows.len()].map(|n| n as u32));
        words[4 * place..][..4].copy_from_slice(spans.as_flattened());
        words[4 * TABLES + place] = width as u32;
        words.extend_from_slice(bytemuck::cast_slice(&values));
    }
    (!plan.environment.tables.is_empty()).then_some(words)
}
