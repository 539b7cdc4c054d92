//! From the keys that are down to an action.

use std::cmp::Reverse;

use rollick_core::Environment;
use rollick_core::environment::{Allowed, Control};
use rollick_core::order::Order;

/// Each key or chord that does something, with what it does.
pub(in crate::stage) fn bindings(environment: &Environment) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (name, choice) in &environment.choices {
        all.extend(choice.key.clone().map(|key| (key, name.replace('_', " "))));
    }
    for (name, control) in &environment.controls {
        let keys = control.keys.iter().flatten().cloned();
        all.extend(keys.zip([format!("{name} −"), format!("{name} +")]));
    }
    // A chord of arrows stands between its arrows.
    all.order_by_key(|(chord, _)| {
        let places = keys_of(chord).map(|key| ARROWS.iter().position(|(arrow, _)| *arrow == key));
        Some(2 * places.sum::<Option<usize>>()? / keys_of(chord).count())
    });
    all
}

/// Each `KeyboardEvent.key` of a chord such as `ArrowUp+ArrowLeft`. One key is a chord too, also if it is `+`.
pub(in crate::stage) fn keys_of(chord: &str) -> impl Iterator<Item = &str> {
    chord.splitn(if chord == "+" { 1 } else { usize::MAX }, '+')
}

/// How late in `down` a chord's keys were pressed, as a sum of their places, if all of them are held.
pub(super) fn held(chord: &str, down: &[String]) -> Option<usize> {
    let place = |key| down.iter().rposition(|held| keys_of(held).any(|own| own == key));
    keys_of(chord).map(place).sum()
}

const ARROWS: [(&str, &str); 4] =
    [("ArrowLeft", "←"), ("ArrowUp", "↑"), ("ArrowDown", "↓"), ("ArrowRight", "→")];

/// A chord's keys as a keyboard shows them.
pub(in crate::stage) fn symbol(chord: &str) -> String {
    let of_key = |key: &str| match ARROWS.iter().find(|(arrow, _)| *arrow == key) {
        Some((_, symbol)) => symbol.to_string(),
        None if key == " " => "Space".into(),
        None if key.len() == 1 => key.to_ascii_uppercase(),
        None => key.into(),
    };
    Vec::from_iter(keys_of(chord).map(of_key)).join("+")
}

/// Whether keys that are held together do something that is allowed.
pub(super) fn is_allowed(environment: &Environment, down: &[String], allowed: Allowed) -> bool {
    match environment.is_discrete() {
        true => choice_of(environment, down, allowed).is_some(),
        false => !down.is_empty(),
    }
}

/// Of the allowed choices whose keys are all held, the one with the most keys wins, and then the latest.
pub(in crate::stage) fn choice_of(
    environment: &Environment,
    down: &[String],
    allowed: Allowed,
) -> Option<usize> {
    let ranked = |choice: usize| {
        let chord = environment.choices[choice].key.as_deref()?;
        Some((keys_of(chord).count(), held(chord, down)?, Reverse(choice)))
    };
    let choices = (0..environment.choices.len()).filter(|choice| allowed.contains(*choice));
    choices.filter_map(ranked).max().map(|(.., Reverse(choice))| choice)
}

/// If the keys make no choice, the one without a key is taken. If there is none, the allowed choices take turns by
/// `step`, so that they cancel out. A control rests in the middle of its range.
pub(in crate::stage) fn action(
    environment: &Environment,
    down: &[String],
    step: usize,
    allowed: Allowed,
) -> Vec<f32> {
    if environment.is_discrete() {
        let count = environment.choices.len();
        let keyless = (0..count).filter(|choice| environment.choices[*choice].key.is_none());
        let in_turn = (step..step + count).map(|turn| turn % count);
        let chosen = choice_of(environment, down, allowed)
            .or_else(|| keyless.chain(in_turn).find(|choice| allowed.contains(*choice)));
        return vec![chosen.unwrap_or(0) as f32];
    }
    let is_down = |keys: &[String; 2]| keys.each_ref().map(|key| held(key, down).is_some());
    let control = |control: &Control| match control.keys.as_ref().map(is_down) {
        Some([true, false]) => control.range[0],
        Some([false, true]) => control.range[1],
        _ => control.range[0].midpoint(control.range[1]),
    };
    environment.controls.values().map(control).collect()
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn acts(id: &str, down: &[&str], step: usize) -> Vec<f32> {
        let down: Vec<_> = down.iter().map(|key| key.to_string()).collect();
        action(&Environment::find(id).unwrap(), &down, step, Allowed::ALL)
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn keys_become_choices_and_controls() {
        assert_eq!(acts("racer", &["ArrowLeft"], 0), [1.0, 0.0]);
        assert_eq!(acts("racer", &["ArrowLeft", "ArrowRight", "ArrowDown"], 0), [0.0, -1.0]);
        assert_eq!(acts("mountain-car", &["ArrowRight", "ArrowLeft"], 0), [0.0]);
        assert_eq!(acts("mountain-car", &[], 0), [1.0]);
        assert_eq!([acts("cartpole", &[], 4), acts("cartpole", &[], 5)], [[0.0], [1.0]]);
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn the_choice_with_the_most_held_keys_wins() {
        let volley = Environment::find("volley").unwrap();
        let name =
            |down: &[&str]| volley.choices.keys()[acts("volley", down, 0)[0] as usize].clone();
        assert_eq!(name(&["ArrowUp"]), "jump");
        assert_eq!(name(&["ArrowUp", "ArrowLeft"]), "jump_forward");
        assert_eq!(name(&["ArrowLeft", "ArrowRight", "ArrowUp"]), "jump_back");
        assert_eq!(name(&["ArrowUp+ArrowLeft"]), "jump_forward");
        let down = ["ArrowLeft", "ArrowUp"].map(String::from);
        assert_eq!(action(&volley, &down, 0, Allowed(0b111011)), [3.0]);
        let shown = bindings(&volley).into_iter().map(|(chord, _)| symbol(&chord));
        assert!(shown.eq(["←", "↑+←", "↑", "↑+→", "→"]));
        assert!(keys_of("+").eq(["+"]));
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_key_whose_choice_is_not_allowed_counts_as_up() {
        let car = Environment::find("mountain-car").unwrap();
        let down = ["ArrowRight", "ArrowLeft"].map(String::from);
        assert!(!is_allowed(&car, &down[1..], Allowed(0b110)));
        assert_eq!(action(&car, &down, 0, Allowed(0b110)), [2.0]);
        assert_eq!(action(&car, &down, 0, Allowed(0b010)), [1.0]);
        assert_eq!(action(&car, &[], 0, Allowed(0b100)), [2.0]);
    }
}
