//! The experiments that speed is measured with.

use crate::gallery::Example;

/// The same work as the peers' `matched`.
pub const MATCHED: Example =
    Example { id: "cartpole-ppo", toml: include_str!("../workloads/cartpole-ppo.toml") };

const EIGHT_TERMS: Example = Example {
    id: "cartpole-ppo-8-terms",
    toml: concat!(
        include_str!("../workloads/cartpole-ppo.toml"),
        include_str!("../workloads/eight-terms.toml")
    ),
};

pub const ALL: [Example; 2] = [MATCHED, EIGHT_TERMS];
