//! From the keys that are down to an action.

use rollick_core::Environment;
use rollick_core::environment::{Allowed, Control};

/// Each `KeyboardEvent.key` that does something, with what it does.
pub(in crate::stage) fn bindings(environment: &Environment) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (name, choice) in &environment.choices {
        all.extend(choice.key.clone().map(|key| (key, name.replace('_', " "))));
    }
    for (name, control) in &environment.controls {
        let keys = control.keys.iter().flatten().cloned();
        all.extend(keys.zip([format!("{name} −"), format!("{name} +")]));
    }
    all.sort_by_key(|(key, _)| ARROWS.iter().position(|(arrow, _)| arrow == key));
    all
}

const ARROWS: [(&str, &str); 4] =
    [("ArrowLeft", "←"), ("ArrowUp", "↑"), ("ArrowDown", "↓"), ("ArrowRight", "→")];

/// A key's name as a keyboard shows it.
pub(in crate::stage) fn symbol(key: &str) -> String {
    match ARROWS.iter().find(|(arrow, _)| *arrow == key) {
        Some((_, symbol)) => symbol.to_string(),
        None if key == " " => "Space".into(),
        None if key.len() == 1 => key.to_uppercase(),
        None => key.into(),
    }
}

/// Whether a key does something that is allowed.
pub(in crate::stage) fn is_allowed(
    environment: &Environment,
    key: &String,
    allowed: Allowed,
) -> bool {
    !environment.is_discrete() || choice_of(environment, Some(key), allowed).is_some()
}

fn choice_of(environment: &Environment, key: Option<&String>, allowed: Allowed) -> Option<usize> {
    let mut keys = environment.choices.values().map(|choice| choice.key.as_ref()).enumerate();
    keys.position(|(choice, own)| own == key && allowed.contains(choice))
}

/// Of the choices that are allowed, the latest key in `down` wins. With none down and no choice for that,
/// they take turns by `step`, so that they cancel out. A control rests in the middle of its range.
pub(in crate::stage) fn action(
    environment: &Environment,
    down: &[String],
    step: usize,
    allowed: Allowed,
) -> Vec<f32> {
    if environment.is_discrete() {
        let keys = down.iter().rev().map(Some).chain([None]);
        let count = environment.choices.len();
        let in_turn =
            (step..step + count).map(|turn| turn % count).filter(|it| allowed.contains(*it));
        let chosen =
            keys.filter_map(|key| choice_of(environment, key, allowed)).chain(in_turn).next();
        return vec![chosen.unwrap_or(0) as f32];
    }
    let is_down = |keys: &[String; 2]| keys.each_ref().map(|key| down.contains(key));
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
    fn a_key_whose_choice_is_not_allowed_counts_as_up() {
        let car = Environment::find("mountain-car").unwrap();
        let down = ["ArrowRight", "ArrowLeft"].map(String::from);
        assert!(!is_allowed(&car, &down[1], Allowed(0b110)));
        assert_eq!(action(&car, &down, 0, Allowed(0b110)), [2.0]);
        assert_eq!(action(&car, &down, 0, Allowed(0b010)), [1.0]);
        assert_eq!(action(&car, &[], 0, Allowed(0b100)), [2.0]);
    }
}
