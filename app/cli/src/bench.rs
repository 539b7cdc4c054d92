//! `rollick bench`.

use rollick_core::number::{compact, significant};
use rollick_core::{Experiment, workloads};
use rollick_engine::host::{self, KernelTime, Profile, Refusal};
use serde_json::{Value, json};

use crate::source::{Opened, Source};
use crate::{Problem, Result, adapter, output, train};

#[derive(clap::Args)]
#[command(mut_arg("source", |source| source
    .required(false)
    .default_value(workloads::MATCHED.id)
    .value_name("WORKLOAD")
    .help("cartpole-ppo, cartpole-ppo-8-terms, or any experiment")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Also time each kernel, beside the most that the adapter can compute.
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

pub(crate) fn run(Arguments { source, profile, adapter }: &Arguments, json: bool) -> Result<()> {
    let name = source.source.as_os_str();
    let experiment = match workloads::ALL.iter().find(|known| name.eq_ignore_ascii_case(known.id)) {
        Some(workload) => workload.experiment(&source.overrides()?)?,
        None => source.experiment()?,
    };
    let trained = train::train(Opened::Experiment(experiment.clone().into()), None, None, adapter)?;
    if trained.runs.iter().any(|run| run.outcome.failure().is_some()) {
        return Err(Problem::Training("a run stopped early, so there is no timing".into()));
    }
    let gflops = host::flops_per_step(experiment.clone())? * trained.steps_per_second / 1e9;
    let profile = profile.then(|| profile_of(experiment, adapter)).transpose()?;
    let adapter = &trained.adapter;
    if json {
        let mut report = json!({
            "adapter": adapter.name,
            "driver": adapter.driver,
            "steps_per_second": trained.steps_per_second,
            "compile_seconds": trained.compile_seconds,
            "gflops": gflops,
        });
        if let Some(profile) = &profile {
            report["peak_gflops"] = profile.peak_gflops.into();
            report["kernels"] =
                profile.kernels.iter().map(|kernel| kernel_json(profile, kernel)).collect();
        }
        return output::print_json(&report);
    }
    let row = vec![
        format!("{} ({})", adapter.name, adapter.driver),
        compact(trained.steps_per_second),
        significant(gflops, 3),
        format!("{:.1} s", trained.compile_seconds),
    ];
    output::print_table(["adapter", "steps/s", "GFLOP/s", "compiling"], [row])?;
    profile.as_ref().map_or(Ok(()), print_profile)
}

fn profile_of(experiment: Experiment, adapter: &adapter::Arguments) -> Result<Profile> {
    pollster::block_on(host::profile(experiment, adapter.choice())).map_err(|refusal| match refusal
    {
        Refusal::Wrong(error) => error.into(),
        Refusal::Failed(failure) => Problem::Engine(failure),
    })
}

/// `None` for a kernel that runs no network.
fn gflops(kernel: &KernelTime) -> Option<f64> {
    (kernel.flops > 0.0).then(|| kernel.flops / kernel.seconds / 1e9)
}

fn kernel_json(profile: &Profile, kernel: &KernelTime) -> Value {
    json!({
        "name": kernel.name,
        "dispatches": kernel.dispatches,
        "seconds": kernel.seconds,
        "gflops": gflops(kernel),
        "share_of_peak": gflops(kernel).map(|gflops| gflops / profile.peak_gflops),
    })
}

fn print_profile(profile: &Profile) -> Result<()> {
    let all = KernelTime {
        name: "all".into(),
        dispatches: profile.kernels.iter().map(|kernel| kernel.dispatches).sum(),
        seconds: profile.kernels.iter().map(|kernel| kernel.seconds).sum(),
        flops: profile.kernels.iter().map(|kernel| kernel.flops).sum(),
    };
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let row = |kernel: &KernelTime| {
        vec![
            kernel.name.clone(),
            kernel.dispatches.to_string(),
            significant(1e3 * kernel.seconds, 3),
            percent(kernel.seconds / all.seconds),
            gflops(kernel).map_or("-".into(), |gflops| significant(gflops, 3)),
            gflops(kernel).map_or("-".into(), |gflops| percent(gflops / profile.peak_gflops)),
        ]
    };
    output::print("")?;
    output::print_table(
        ["kernel", "dispatches", "ms an update", "of the time", "GFLOP/s", "of the peak"],
        profile.kernels.iter().chain([&all]).map(row),
    )?;
    let peak = significant(profile.peak_gflops, 3);
    output::print(format_args!(
        "\nThe peak is {peak} GFLOP/s, in a kernel that only multiplies and adds."
    ))
}
