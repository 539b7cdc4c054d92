//! From the keys that are down to an action.

use rollick_core::Environment;
use rollick_core::environment::Control;

/// Each `KeyboardEvent.key` that does something, with what it does.
pub(super) fn bindings(environment: &Environment) -> Vec<(String, String)> {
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
pub(super) fn symbol(key: &str) -> String {
    match ARROWS.iter().find(|(arrow, _)| *arrow == key) {
        Some((_, symbol)) => symbol.to_string(),
        None if key == " " => "Space".into(),
        None if key.len() == 1 => key.to_uppercase(),
        None => key.into(),
    }
}

/// Of the choices, the latest key in `down` wins. With none down and no choice for that, the choices
/// take turns by `step`, so that they cancel out. A control rests in the middle of its range.
pub(super) fn action(environment: &Environment, down: &[String], step: usize) -> Vec<f32> {
    if environment.is_discrete() {
        let choice_of = |key: Option<&String>| {
            environment.choices.values().position(|choice| choice.key.as_ref() == key)
        };
        let chosen = down.iter().rev().find_map(|key| choice_of(Some(key))).or(choice_of(None));
        return vec![chosen.unwrap_or(step % environment.choices.len()) as f32];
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
        action(&Environment::find(id).unwrap(), &down, step)
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn keys_become_choices_and_controls() {
        assert_eq!(acts("racer", &["ArrowLeft"], 0), [1.0, 0.0]);
        assert_eq!(acts("racer", &["ArrowLeft", "ArrowRight", "ArrowDown"], 0), [0.0, -1.0]);
        assert_eq!(acts("mountain-car", &["ArrowRight", "ArrowLeft"], 0), [0.0]);
        assert_eq!(acts("mountain-car", &[], 0), [1.0]);
        assert_eq!([acts("cartpole", &[], 4), acts("cartpole", &[], 5)], [[0.0], [1.0]]);
    }
}
