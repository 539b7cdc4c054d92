//! The options that choose an adapter.

use rollick_engine::host::{Choice, Options, Wanted};

use crate::host;

#[derive(clap::Args)]
#[group(id = "choice")]
pub(crate) struct Arguments {
    /// A number from `rollick adapters`, part of a name, a PCI address or a UUID.
    #[arg(long, value_name = "NUMBER|NAME", value_parser = wanted)]
    adapter: Option<Wanted>,
    /// Fail rather than run on a software adapter.
    #[arg(long)]
    require_gpu: bool,
}

impl Arguments {
    pub(crate) fn choice(&self) -> Choice {
        Choice { wanted: self.adapter.unwrap_or_default(), needs_gpu: self.require_gpu }
    }

    /// Runs the engine on this adapter, and draws no world, which most commands never show.
    pub(crate) fn options(&self) -> Options {
        let simulators = host::current().and_then(|context| context.host.simulators());
        Options { adapter: self.choice(), headless: true, simulators, ..Options::default() }
    }
}

fn wanted(text: &str) -> Result<Wanted, &'static str> {
    match text.trim().parse() {
        // A longer number is a model's, as in `--adapter 4090`.
        Ok(number @ ..100) => Ok(Wanted::Number(number)),
        _ if text.trim().is_empty() => Err("give a number or a name from `rollick adapters`"),
        // The name is needed until the program ends, in case the device is lost.
        _ => Ok(Wanted::Name(text.trim().to_owned().leak())),
    }
}
