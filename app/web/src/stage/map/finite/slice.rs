//! The states that are shown at once, and where each lies.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use rollick_core::Environment;
use rollick_core::environment::Map;
use rollick_core::order::Order;
use rollick_core::order::gathered;

/// The state variables that tell states apart, by their use in the map.
#[derive(Clone, PartialEq)]
pub(crate) struct Axes {
    pub(super) across: usize,
    /// Without it, the map is of bars.
    pub(super) up: Option<usize>,
    pub(super) others: Vec<usize>,
}

impl Axes {
    pub(crate) fn of(environment: &Environment) -> Option<Self> {
        let mut lasting: Vec<_> = environment.lasting_state().map(|(index, _)| index).collect();
        let preferred = environment.map_axes();
        lasting.order_by_key(|index| preferred.iter().take_while(|axis| *axis != index).count());
        let mut lasting = lasting.into_iter();
        Some(Self { across: lasting.next()?, up: lasting.next(), others: lasting.collect() })
    }

    fn place_of(&self, state: &[f32]) -> IVec2 {
        IVec2::new(state[self.across] as i32, self.up.map_or(0, |up| state[up] as i32))
    }
}

/// The values that a variable takes, in rising order.
pub(super) fn levels(states: &[Vec<f32>], variable: usize) -> Vec<i32> {
    let values: BTreeSet<i32> = gathered(states.iter().map(|state| state[variable] as i32));
    values.into_iter().collect()
}

/// A cell is counted from the bottom left.
#[derive(Clone, PartialEq)]
pub(super) struct Slice {
    /// The variables' values in the first cell.
    pub(super) low: IVec2,
    pub(super) size: IVec2,
    /// Places in the table, by cell.
    states: BTreeMap<[i32; 2], usize>,
    /// The environment's own map, if the states lie on it.
    map: Option<Map>,
}

impl Slice {
    /// `held` has a value for each of the other variables.
    pub(super) fn new(axes: &Axes, states: &[Vec<f32>], held: &[i32], map: Option<Map>) -> Self {
        let places = || states.iter().map(|state| axes.place_of(state));
        let [low, high] =
            [IVec2::min, IVec2::max].map(|pick| places().reduce(pick).unwrap_or_default());
        let size_of = |map: &Map| IVec2::new(map[0].len() as i32, map.len() as i32);
        let map = map.filter(|map| {
            axes.up.is_some() && low.min_element() >= 0 && high.cmplt(size_of(map)).all()
        });
        let (low, size) =
            map.as_ref().map_or((low, high - low + 1), |map| (IVec2::ZERO, size_of(map)));
        let is_shown = |state: &[f32]| {
            axes.others.iter().zip(held).all(|(variable, value)| state[*variable] as i32 == *value)
        };
        let shown = states.iter().enumerate().filter(|(_, state)| is_shown(state));
        let states =
            gathered(shown.map(|(at, state)| ((axes.place_of(state) - low).to_array(), at)));
        Self { low, size, states, map }
    }

    pub(super) fn state_at(&self, cell: IVec2) -> Option<usize> {
        self.states.get(&cell.to_array()).copied()
    }

    pub(super) fn states(&self) -> impl Iterator<Item = (IVec2, usize)> {
        self.states.iter().map(|(cell, state)| (IVec2::from(*cell), *state))
    }

    /// Each cell of the environment's map, with its kind.
    pub(super) fn ground(&self) -> impl Iterator<Item = (IVec2, usize)> {
        let rows = (0..).zip(self.map.iter().flatten().rev());
        rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, kind)| (IVec2::new(x, y), *kind)))
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn a_slice_spans_every_state_and_shows_those_that_match() {
        let axes = Axes { across: 0, up: Some(1), others: vec![2] };
        let states = [vec![2.0, 5.0, 0.0], vec![4.0, 6.0, 1.0], vec![2.0, 5.0, 1.0]];
        let slice = Slice::new(&axes, &states, &[1], None);
        assert_eq!((slice.low, slice.size), (IVec2::new(2, 5), IVec2::new(3, 2)));
        assert_eq!(Vec::from_iter(slice.states()), [(IVec2::ZERO, 2), (IVec2::new(2, 1), 1)]);
    }
}
