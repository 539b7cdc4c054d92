//! `rollick bench`.

use rollick_core::Experiment;
use rollick_core::number::{compact, significant};
use serde_json::json;

use crate::source::{Opened, Source};
use crate::{Problem, Result, output, train};

pub(crate) const HELP: &str = "cartpole-ppo, cartpole-ppo-8-terms, or any experiment";

const WORKLOADS: [(&str, &str); 2] = [
    ("cartpole-ppo", include_str!("../workloads/cartpole-ppo.toml")),
    (
        "cartpole-ppo-8-terms",
        concat!(
            include_str!("../workloads/cartpole-ppo.toml"),
            include_str!("../workloads/eight-terms.toml")
        ),
    ),
];

pub(crate) fn run(source: &Source, json: bool) -> Result<()> {
    let workload =
        WORKLOADS.iter().find(|(name, _)| source.source.as_os_str().eq_ignore_ascii_case(name));
    let experiment = match workload {
        Some((name, text)) => Experiment::parse(name, text, &source.overrides()?)?,
        None => source.experiment()?,
    };
    let trained = train::train(Opened::Experiment(experiment.clone().into()), None, None)?;
    if trained.runs.iter().any(|run| run.failure().is_some()) {
        return Err(Problem::Training("a run stopped early, so there is no timing".into()));
    }
    let gflops = rollick_engine::host::flops_per_step(experiment)? * trained.steps_per_second / 1e9;
    let adapter = &trained.adapter;
    if json {
        return output::print_json(&json!({
            "adapter": adapter.name,
            "driver": adapter.driver,
            "steps_per_second": trained.steps_per_second,
            "compile_seconds": trained.compile_seconds,
            "gflops": gflops,
        }));
    }
    let row = vec![
        format!("{} ({})", adapter.name, adapter.driver),
        compact(trained.steps_per_second),
        significant(gflops, 3),
        format!("{:.1} s", trained.compile_seconds),
    ];
    output::print_table(["adapter", "steps/s", "GFLOP/s", "compiling"], [row])
}
