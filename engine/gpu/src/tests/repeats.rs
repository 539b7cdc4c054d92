//! Each learner gives the same bits from a run file, from a checkpoint, and beside other runs.

use std::collections::HashSet;

use rollick_core::Experiment;
use rollick_core::experiment::LearnerKind::{self, Es, Grpo, Ppo, Pqn, Sac};
use rollick_core::message::{ByteBuf, Command, Event, Goal};
use rollick_core::run_file::{Shard, SweepFile};

use super::support::host::{Host, Trained, load, train};
use super::support::tasks::{MORE_TERMS, small};
use super::sweeps::{TRAIN, ended, hashes, open};

/// At update 6, SAC pays its buffer anew. At 10 it empties it, and by 26 it has begun to overwrite it.
const EDITED: [&str; 2] = [
    "steps=16384",
    "edit=[{ update = 6, set.reward.alive.weight = 0.5 }, { update = 10, set.env.params.gravity = 0 }]",
];

/// Trains from the start, and saves a run file after each of these numbers of updates.
pub(super) fn saves(host: &Host, wanted: &[usize]) -> Vec<(usize, ByteBuf)> {
    let mut files = Vec::new();
    for updates in 1..=wanted[wanted.len() - 1] {
        host.obey(Command::SingleUpdate, |event| matches!(event, Event::Paused));
        if wanted.contains(&updates) {
            files.push((updates, host.save()));
        }
    }
    files
}

pub(super) fn resume(host: &Host, file: ByteBuf) -> Trained {
    host.obey(Command::Open(file), |event| matches!(event, Event::Restored { .. }));
    host.train(Goal::default())
}

#[test]
fn each_learner_goes_on_from_a_run_file_to_the_same_weights() {
    for kind in LearnerKind::ALL {
        let whole = train(small(kind, &EDITED));
        let host = load(small(kind, &EDITED));
        for (updates, file) in saves(&host, &[3, 6, 10, 12, 28]) {
            let rest = resume(&host, file);
            assert_eq!(rest.hash(), whole.hash(), "{kind:?} from update {updates}");
            assert_eq!(format!("{:?}", rest.metrics), format!("{:?}", &whole.metrics[updates..]));
        }
    }
}

pub(super) fn again_from(host: &Host, updates: u32) -> String {
    host.obey(Command::Rewind { updates }, |event| matches!(event, Event::Rewound { .. }));
    host.train(Goal::default()).hash().into()
}

#[test]
fn each_learner_rewinds_to_the_same_weights_and_forgets_later_edits() {
    for kind in LearnerKind::ALL {
        let unedited = train(small(kind, &EDITED[..1]));
        let host = load(small(kind, &EDITED));
        let edited = host.train(Goal::default());
        // A clone takes no notice of the reward.
        let is_paid = !kind.is_offline() || kind.learns_values();
        assert_eq!(edited.hash() != unedited.hash(), is_paid);
        for (updates, want) in [(28, &edited), (12, &edited), (4, &unedited), (0, &unedited)] {
            assert_eq!(again_from(&host, updates), want.hash(), "{kind:?} from update {updates}");
        }
    }
}

#[test]
fn sac_resumes_and_rewinds_across_an_edit_that_resizes_its_buffer() {
    let edit = format!("edit=[{{ update = 6, set.{MORE_TERMS} }}]");
    let (unedited, edited) = (train(small(Sac, &[])), train(small(Sac, &[&edit])));
    let host = load(small(Sac, &[&edit]));
    let files = saves(&host, &[6, 7]);
    host.train(Goal::default());
    assert_eq!(again_from(&host, 7), edited.hash());
    assert_eq!(again_from(&host, 4), unedited.hash());
    for (updates, file) in files {
        assert_eq!(resume(&host, file).hash(), edited.hash(), "from update {updates}");
    }
}

#[test]
fn each_learners_run_is_the_same_alone_as_in_a_batch_of_variants_and_seeds() {
    for (kind, swept) in [
        (Ppo, "sweep.constraint.effort.limit=[1, 3]"),
        (Grpo, "sweep.learner.kl_coef=[0, 0.5]"),
        (Pqn, "sweep.learner.epsilon_start=[1, 0.3]"),
        // The edit of gravity changes nothing for the second, whose buffer must therefore stay.
        (Sac, "sweep.env.params.gravity=[10, 0]"),
        (Es, "sweep.learner.weight_noise=[0.05, 0.2]"),
    ] {
        let experiment = small(kind, &[EDITED[1], "steps=6144", "seeds=2", swept]);
        let host = load(small(kind, &[]));
        assert_eq!(open(&host, &SweepFile::new(experiment.clone(), Shard::WHOLE).unwrap()), 1);
        let together = hashes(&ended(&host, TRAIN));
        drop(host);

        assert_eq!(together.iter().collect::<HashSet<_>>().len(), 4, "{kind:?}");
        for (run, hash) in (0..).zip(together) {
            let variant = experiment.variant(run as usize / 2).unwrap();
            let alone = train(Experiment { seed: run % 2, seeds: 1, ..variant });
            assert_eq!(alone.hash(), hash, "{kind:?}, run {run}");
        }
    }
}
