//! A comparison of variants, as a table or as JSON.

use rollick_core::compare::{Comparison, Summary};
use rollick_core::number::significant;
use serde_json::{Value, json};

use crate::{Result, output};

/// Returns the comparison as JSON. Its warnings also go to standard error.
pub(crate) fn describe(comparison: &Comparison) -> Value {
    let variant = |variant: &Summary| {
        json!({
            "label": variant.label,
            "runs": variant.scores.len(),
            "failed": variant.failed,
            "best": variant.is_best,
            "iqm": variant.iqm.value,
            "low": variant.iqm.low,
            "high": variant.iqm.high,
            "mean": variant.mean,
            "median": variant.median,
            "optimality_gap": variant.optimality_gap,
            "beaten_by_best": variant.beaten,
        })
    };
    warn(comparison);
    json!({
        "variants": comparison.variants.iter().map(variant).collect::<Vec<_>>(),
        "pooled": comparison.is_pooled,
        "verdict": comparison.verdict,
        "warnings": comparison.warnings,
    })
}

pub(crate) fn print(comparison: &Comparison) -> Result<()> {
    let row = |variant: &Summary| {
        let failed =
            if variant.failed > 0 { format!(", {} failed", variant.failed) } else { String::new() };
        let beaten = match variant.beaten {
            _ if variant.is_best => "best".into(),
            Some(chance) if variant.has_enough_runs() => chance.describe_chance(),
            Some(_) => "too few seeds".into(),
            None => "-".into(),
        };
        let estimates = [variant.iqm, variant.mean, variant.median].map(|one| {
            if variant.has_intervals() { one.describe() } else { significant(one.value, 4) }
        });
        [variant.label.clone(), format!("{}{failed}", variant.scores.len())]
            .into_iter()
            .chain(estimates)
            .chain([beaten])
            .collect()
    };
    let header = ["variant", "runs", "IQM (95% interval)", "mean", "median", "beaten by the best"];
    output::print_table(header, comparison.variants.iter().map(row))?;
    if comparison.is_pooled {
        output::print(
            "Each environment's scores are scaled from 0, its worst run, to 1, its best.",
        )?;
    }
    output::print(format_args!("\n{}", comparison.verdict))?;
    warn(comparison);
    Ok(())
}

fn warn(comparison: &Comparison) {
    comparison.warnings.iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
}
