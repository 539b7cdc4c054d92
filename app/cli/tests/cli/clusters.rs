//! `rollick check --out`, which gives other machines all that their shards depend on.

use rollick_core::run_file::SweepFile;

use crate::{Folder, RELEASED_RUN, assert_refuses};

const START: &str = "--set start.from=policy --set start.file=start.rollick";

#[test]
fn a_shard_needs_no_file_but_the_one_that_check_writes() {
    let folder = Folder::with_experiment();
    folder.write("start.rollick", RELEASED_RUN);
    let whole = folder.runs(&format!("train e.toml {START}"));
    folder.rollick(&format!("check e.toml {START} --out whole.rollick")).assert().success();
    folder.write("start.rollick", b"");
    assert_eq!(folder.runs("train whole.rollick --shard 2/2")[0], whole[1]);
    assert_refuses(&mut folder.rollick("check e.toml --out run.rollick"), &["already holds"]);
}

#[test]
fn that_file_changes_with_what_the_run_starts_from_and_with_nothing_else() {
    let folder = Folder::with_experiment();
    let written = |start: &[u8]| {
        folder.write("start.rollick", start);
        folder.rollick(&format!("check e.toml {START} --out whole.rollick")).assert().success();
        folder.read("whole.rollick")
    };
    let mut other = SweepFile::read(RELEASED_RUN).unwrap().into_plain().unwrap();
    other.weights.0.get_mut("actor.linear0.weight").unwrap().words[0] ^= 1;
    let first = written(RELEASED_RUN);
    assert!(written(RELEASED_RUN) == first && written(&other.to_bytes()) != first);
}

/// Slurm is stood in for by a function that runs one task, and training by one that notes its source.
#[cfg(target_os = "linux")]
#[test]
fn the_manuals_slurm_script_goes_on_from_its_own_shard_and_from_no_other() {
    let manual = include_str!("../../../../docs/guides/clusters.md");
    let section = manual.split_once("## Slurm").unwrap().1;
    let blocks: Vec<_> =
        section.split("```").filter_map(|part| part.strip_prefix("sh no-run")).collect();
    let stand_ins = r#"
        rollick() {
          [ "$1" = train ] || { "$ROLLICK" "$@"; return; }
          basename "$2" >>sources
          while [ "$1" != --out ]; do shift; done
          touch "$2"
        }
        sbatch() { [ "$1" != --parsable ] || { shift 2; SLURM_ARRAY_TASK_ID=3; . ./shard.sh; }; }
    "#;
    let folder = Folder::new();
    folder.write("shard.sh", blocks[0].replace("exec rollick", "rollick").as_bytes());
    for seed in [1, 1, 2] {
        folder.write("sweep.toml", format!("env = 'cartpole'\nseed = {seed}").as_bytes());
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-ec", &format!("{stand_ins}{}", blocks[1])]).current_dir(&folder.0);
        shell.env("ROLLICK", env!("CARGO_BIN_EXE_rollick")).assert().success();
    }
    assert_eq!(folder.read("sources"), b"whole.rollick\n3-of-8.rollick\nwhole.rollick\n");
}

#[test]
fn a_finished_shard_says_that_it_is_a_part_and_not_that_it_is_unfinished() {
    let sweep = "--set steps=1 --set sweep.learner.learning_rate=[0.001,0.01]";
    let folder = Folder::new();
    let run = folder.rollick(&format!("train cartpole {sweep} --shard 1/2")).assert().success();
    crate::assert_says(crate::stdout(&run), &["This has 1 of the 2 runs"]);
    assert!(!crate::stderr(&run).contains("finish"));
}
