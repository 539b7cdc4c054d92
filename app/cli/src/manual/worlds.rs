//! The list of built-in worlds, and each one's task and names.

use rollick_core::expr::{Group, Name, Type, names};
use rollick_core::number::counted;
use rollick_core::{Environment, Experiment};

use super::{Parts, table};

pub(super) fn parts() -> Parts {
    let worlds = || Environment::all().iter().map(|world| (world, preset(world)));
    let row = |(world, preset): (&std::sync::Arc<Environment>, Experiment)| {
        let link = format!("[`{0}`](#{0})", world.id);
        let (agents, limit) = (world.agent_count().to_string(), preset.env.max_steps.to_string());
        [link, world.summary.clone(), actions(world), agents, limit]
    };
    let list = table(["id", "Task", "Actions", "Agents", "Time limit"], worlds().map(row));
    let each = worlds().map(|(world, preset)| (world.id.clone(), describe(world, &preset)));
    each.chain([("worlds".into(), list)]).collect()
}

fn preset(world: &Environment) -> Experiment {
    Experiment::parse("manual", &format!("env = '{}'", world.id), &[]).unwrap()
}

fn actions(world: &Environment) -> String {
    match world.is_discrete() {
        true => counted(world.choices.len(), "choice"),
        false => counted(world.controls.len(), "control"),
    }
}

fn describe(world: &Environment, preset: &Experiment) -> String {
    let ending = world.terminates.as_deref().unwrap_or("Never.");
    let observed = Vec::from_iter(&world.observation);
    let alike = observed.chunk_by(|(_, one), (_, next)| one.doc == next.doc);
    let observed = Vec::from_iter(alike.map(|alike| span(alike.iter().map(|(name, _)| *name))));
    let terms = preset.reward.iter().map(|(name, term)| {
        let potential = term.potential.iter().map(|text| format!("the potential `{text}`"));
        let pays =
            String::from_iter(term.expr.iter().map(|text| format!("`{text}`")).chain(potential));
        format!("  - `{name}` pays {pays}, with a weight of {}\n", term.weight)
    });

    let mut names = names(world);
    names.retain(|name| {
        !matches!(name.group, Group::Episode | Group::Constant) && !name.name.ends_with("action")
    });
    let alike = names.chunk_by(|one, next| (one.group, &one.doc) == (next.group, &next.doc));
    format!(
        "{}\n\n- **The policy sees** {}\n- **It ends early:** {ending}\n- **The score** sums `{}`\n- **The default reward:**\n{}\n{}",
        world.summary,
        observed.join(", "),
        preset.score.expr,
        String::from_iter(terms),
        table(["Name", "Is", "Meaning"], alike.map(|alike| row(world, alike))),
    )
}

/// Names that share a meaning, as the elements of an array do.
fn span<'a>(names: impl Iterator<Item = &'a String>) -> String {
    match &Vec::from_iter(names.map(|name| format!("`{name}`")))[..] {
        [first, _, .., last] => format!("{first} to {last}"),
        few => few.join(", "),
    }
}

fn row(world: &Environment, alike: &[Name]) -> [String; 3] {
    let Name { name, doc, unit, kind, group, .. } = &alike[0];
    let is = match (group, kind) {
        (Group::Parameter, _) => format!("parameter, {} {unit}", world.params[name].default),
        (Group::Action, Type::Boolean) => "choice".into(),
        (Group::Action, _) => {
            let [low, high] = world.controls[name].range;
            format!("control, {low} to {high} {unit}")
        }
        (_, Type::Boolean) => "condition".into(),
        (_, Type::Vector) => format!("vector, {unit}"),
        _ => format!("number, {unit}"),
    };
    let is = is.trim_end_matches([',', ' ']).into();
    [span(alike.iter().map(|one| &one.name)), is, doc.clone()]
}
