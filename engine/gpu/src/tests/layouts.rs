//! Declared layouts, against those that naga gives their WGSL.

use rollick_core::experiment::LearnerKind;
use rollick_core::{Environment, Plan};

use super::support::tasks::{Actions, add_constraint, add_term, preset, probe};
use crate::environment::DrawnShape;
use crate::learners::shape_of;
use crate::runtime::{Layout, Record, Tuning};

/// `plan` declares the environment's own structs. Returns how many fields were compared.
fn check(plan: &Plan, layout: &Layout) -> usize {
    let structs = plan.environment.interface();
    let structs = structs.lines().filter(|line| line.starts_with("struct") && line.ends_with('}'));
    let module =
        naga::front::wgsl::parse_str(&(layout.wgsl() + &String::from_iter(structs))).unwrap();
    let Some(name) = layout
        .wgsl()
        .strip_prefix("struct ")
        .map(|rest| rest.split(' ').next().unwrap().to_owned())
    else {
        return 0;
    };
    let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_ref() == Some(&name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else {
        panic!("`{name}` is no struct")
    };
    assert_eq!(4 * layout.words(), *span as usize, "{name}");
    for member in members {
        let (field, size) =
            (member.name.as_ref().unwrap(), module.types[member.ty].inner.size(module.to_ctx()));
        let bytes = member.offset as usize..(member.offset + size) as usize;
        assert_eq!(layout.range(field), bytes.start / 4..bytes.end / 4, "{name}.{field}");
    }
    members.len()
}

#[test]
fn every_buffer_has_the_offsets_and_sizes_that_wgsl_gives_it() {
    let presets = Environment::all().iter().map(|one| Plan::new(preset(&one.id, &[])).unwrap());
    // Each count of terms pads the memory and the observations differently.
    let cases = (0..=5).flat_map(|terms| LearnerKind::ALL.map(|kind| (terms, kind)));
    let probes = cases.map(|(terms, kind)| {
        let is_discrete = kind.spec().actions == rollick_core::experiment::Actions::Discrete;
        let actions =
            if is_discrete { Actions::Choices(terms + 2) } else { Actions::Controls(terms + 1) };
        probe(actions, |experiment| {
            for term in 0..terms {
                add_term(experiment, &format!("term{term}"), &format!("count(wander > {term})"));
            }
            experiment.reward.values_mut().for_each(|term| term.observe = true);
            experiment.learner.kind = kind;
            for cost in 0..usize::from(kind.spec().keeps_constraints) * (terms % 3) {
                add_constraint(experiment, &format!("cost{cost}"), "wander");
            }
        })
    });
    let taught = Plan::new(preset("acrobot", &["reward.liked.learned=preferences"])).unwrap();
    for plan in presets.chain(probes).chain([taught]) {
        let arrays = shape_of([plan.clone()], Tuning::GPU).arrays();
        assert!(arrays.iter().map(|array| check(&plan, &array.record)).sum::<usize>() > 60);
        assert_eq!(check(&plan, &DrawnShape::layout()), 5);
    }
}

#[test]
fn a_record_puts_each_value_where_wgsl_looks_for_it() {
    let record =
        Record::new("Mixed").with("flag", true).with("triple", [1, 2, 3]).with("half", 0.5);
    let record = record.with("count", 7).with("pairs", [[1.0_f32, 2.0]; 2]);

    assert_eq!(check(&probe(Actions::Choices(2), |_| ()), &record.layout), 5);
    let [half, one, two] = [0.5, 1.0, 2.0].map(f32::to_bits);
    assert_eq!(record.words, [1, 0, 0, 0, 1, 2, 3, half, 7, 0, one, two, one, two, 0, 0]);
}
