//! Only a learner's own files, and the two lists of learners, know which learner it is.

use rollick_core::experiment::LearnerKind;

use crate::{Sources, workspace_sources};

const LISTS: [&str; 2] =
    ["engine/core/src/experiment/learner/mod.rs", "engine/gpu/src/learners/mod.rs"];

/// Whether a line of code names the learner's variant, its own settings, its shaders, or its name as a kind.
fn names(line: &str, learner: &str) -> bool {
    let code = line.split("//").next().unwrap();
    let variant = learner[..1].to_uppercase() + &learner[1..];
    let is_compared =
        ["kind", "learner", "preset", "==", "!=", "=>"].iter().any(|word| code.contains(word));
    code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == variant)
        || [format!("own.{learner}"), format!("learners/{learner}/")]
            .iter()
            .any(|path| code.contains(path))
        || is_compared && code.contains(&format!("\"{learner}\""))
}

/// Each line outside the tests that names a learner in a file which is not that learner's.
fn strays(sources: &Sources) -> Vec<String> {
    let is_test =
        |path: &str| ["/tests/", "/tests.rs", "/examples/"].iter().any(|part| path.contains(part));
    let mut found = Vec::new();
    for (path, text) in
        sources.iter().filter(|(path, _)| !is_test(path) && !LISTS.contains(&&***path))
    {
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for learner in LearnerKind::NAMES {
            let homes = [format!("/learners/{learner}/"), format!("/learner/{learner}.rs")];
            let lines = code.lines().filter(|line| {
                !homes.iter().any(|home| path.contains(home)) && names(line, learner)
            });
            found.extend(lines.map(|line| format!("{path}: {}", line.trim())));
        }
    }
    found
}

#[test]
fn no_other_source_branches_on_a_kind_of_learner() {
    let sources: Sources = ["rs", "wgsl", "ts"].into_iter().flat_map(workspace_sources).collect();
    assert!(LISTS.iter().all(|list| sources.contains_key(*list)));
    assert_eq!(strays(&sources), [""; 0], "ask the learner's `Spec` instead");
}

#[test]
fn the_check_finds_each_way_to_name_a_learner() {
    let count = |path: &str, line: &str| strays(&[(path.into(), line.into())].into()).len();
    for line in [
        "if kind == LearnerKind::Sac {",
        "use LearnerKind::{Ppo};",
        "if kind.name() != \"pqn\" {",
        "let clip = learner.own.ppo.clip;",
        "#import learners/es/noise",
    ] {
        assert_eq!(count("app/web/src/panel.rs", line), 1, "{line}");
    }
    assert_eq!(count("shaders/learners/sac/loss.wgsl", "#import learners/sac/policy"), 0);
    assert_eq!(count("shaders/learners/sac/loss.wgsl", "#import learners/ppo/policy"), 1);
    assert_eq!(count("app/web/src/words.rs", "let endings = [\"s\", \"es\"]; // Ppo"), 0);
}
