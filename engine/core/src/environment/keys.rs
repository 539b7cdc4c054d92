//! The keys that drive an environment by hand, where it declares none.

use super::Environment;

/// There is one for each of the most choices that an environment can have.
const OF_CHOICES: &str = "1234567890qwertyuiopasdfghjklzxc";
/// Controls beyond these have no keys.
const OF_CONTROLS: [[&str; 2]; 11] = [
    ["ArrowLeft", "ArrowRight"],
    ["ArrowDown", "ArrowUp"],
    ["a", "q"],
    ["s", "w"],
    ["d", "e"],
    ["f", "r"],
    ["g", "t"],
    ["h", "y"],
    ["j", "u"],
    ["k", "i"],
    ["l", "o"],
];

impl Environment {
    /// Where some choices have keys, one without is meant for when no key is down, so it gets none.
    pub(super) fn give_default_keys(&mut self) {
        self.has_default_keys =
            self.is_discrete() && self.choices.values().all(|choice| choice.key.is_none());
        if self.has_default_keys {
            let choices = self.choices.values_mut().zip(OF_CHOICES.chars());
            choices.for_each(|(choice, key)| choice.key = Some(key.into()));
        }
        let taken = self.controls.values().flat_map(|control| control.keys.clone()).flatten();
        let taken = Vec::from_iter(taken);
        let is_taken = |key: &&str| taken.iter().any(|other| other.eq_ignore_ascii_case(key));
        let free = OF_CONTROLS.into_iter().filter(|pair| !pair.iter().any(is_taken));
        let keyless = self.controls.values_mut().filter(|control| control.keys.is_none());
        keyless.zip(free).for_each(|(control, pair)| control.keys = Some(pair.map(String::from)));
    }

    /// Whether time stands still while no key is down. It does unless the choices are meant to cancel out, as
    /// two pushes do, or one of them is for doing nothing.
    pub fn waits_for_keys(&self) -> bool {
        (self.finite.is_some() || self.action_mask || self.has_default_keys)
            && self.choices.values().all(|choice| choice.key.is_some())
    }
}
