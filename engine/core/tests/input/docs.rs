//! What the manual and the page say of the code is true of it.

use rollick_core::experiment::{Constraint, Kind, SECTIONS};

#[test]
fn every_line_of_code_in_the_guide_to_extending_is_in_the_source() {
    let source = [
        include_str!("../../src/experiment/learner/td3.rs"),
        include_str!("../../../gpu/src/learners/td3/mod.rs"),
        include_str!("../../../gpu/src/learners/es/mod.rs"),
        include_str!("../../../gpu/src/experience/rollout.rs"),
        include_str!("../../../gpu/src/views/preview.rs"),
        include_str!("../../../../shaders/learners/td3/critic_loss.wgsl"),
        include_str!("../../../../shaders/learners/es/fitness.wgsl"),
    ];
    let source = String::from_iter(source.concat().split_whitespace());
    let blocks = include_str!("../../../../docs/extending.md").split("```").skip(1).step_by(2);
    let lines: Vec<_> = blocks.flat_map(|block| block.lines().skip(1)).collect();
    assert!(lines.len() > 30);
    for line in lines.into_iter().filter(|line| line.trim() != "// ...") {
        assert!(source.contains(&String::from_iter(line.split_whitespace())), "{line}");
    }
}

#[test]
fn every_setting_with_a_scale_says_which_values_are_healthy() {
    // These pick one thing among several, and no value is healthier than another.
    let picks = ["format", "resolved", "kind", "from", "run", "action_kind", "decimal"];
    let all = SECTIONS.iter().flat_map(|(_, fields)| *fields).chain(Constraint::FIELDS);
    for field in
        all.filter(|field| !matches!(field.kind, Kind::Text(_) | Kind::Headers | Kind::Expression))
    {
        assert!(field.healthy.ends_with('.') || picks.contains(&field.key), "{}", field.key);
    }
}
