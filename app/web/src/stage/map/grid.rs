//! The states that a map covers.

use glam::Vec2;
use rollick_core::Environment;

/// Cells on each side.
pub(super) const SIDE: usize = 40;
const REACH: usize = 1;

/// A plane through an environment's states.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grid {
    /// The state variables across and up.
    pub(super) axes: [usize; 2],
    pub(super) low: Vec2,
    pub(super) high: Vec2,
}

impl Grid {
    pub(super) fn new(environment: &Environment, axes: [usize; 2]) -> Self {
        let [across, up] = axes.map(|axis| environment.state[axis].range);
        Self { axes, low: Vec2::new(across[0], up[0]), high: Vec2::new(across[1], up[1]) }
    }

    /// Covers only the whole-numbered states between these, of which there is at least one.
    pub(super) fn crop_to(&mut self, visits: &[Vec<f32>]) {
        let places = || visits.iter().map(|visit| Vec2::from(self.axes.map(|axis| visit[axis])));
        (self.low, self.high) =
            (places().fold(Vec2::MAX, Vec2::min) - 0.5, places().fold(Vec2::MIN, Vec2::max) + 0.5);
    }

    /// From (0, 0) at the low ends to (1, 1) at the high ones.
    pub(super) fn place_of(&self, state: &[f32]) -> Vec2 {
        (Vec2::from(self.axes.map(|axis| state[axis])) - self.low) / (self.high - self.low)
    }

    /// The two variables at the middle of a cell. Cells go row by row, from the bottom.
    pub(super) fn middle(&self, cell: usize) -> Vec2 {
        self.low + (self.high - self.low) * middle_place(cell)
    }

    /// For each cell, whether an agent comes within `REACH` cells of it.
    pub(super) fn reached(&self, visits: &[Vec<f32>]) -> Vec<bool> {
        let mut reached = vec![false; SIDE * SIDE];
        for cell in visits.iter().map(|visit| cell_at(self.place_of(visit))) {
            let around = |at: usize| at.saturating_sub(REACH)..=(at + REACH).min(SIDE - 1);
            around(cell / SIDE)
                .for_each(|row| reached[row * SIDE..][around(cell % SIDE)].fill(true));
        }
        reached
    }

    /// Each cell's state. Its other variables are those of `rest`, or else of the nearest visit.
    pub(super) fn states(&self, visits: &[Vec<f32>], rest: Option<&[f32]>) -> Vec<Vec<f32>> {
        // One visit for each cell is enough, and keeps the search short.
        let mut seen = [false; SIDE * SIDE];
        let places = visits.iter().map(|visit| (self.place_of(visit), visit.as_slice()));
        let mut is_first = |place| !std::mem::replace(&mut seen[cell_at(place)], true);
        let spread = Vec::from_iter(places.filter(|(place, _)| is_first(*place)));
        let nearest = |cell| {
            let middle = middle_place(cell);
            let distance = |(place, _): &&(Vec2, _)| place.distance_squared(middle).to_bits();
            spread.iter().min_by_key(distance).map(|(_, visit)| *visit)
        };
        let state = |cell| {
            let mut state = rest.or_else(|| nearest(cell))?.to_vec();
            [state[self.axes[0]], state[self.axes[1]]] = self.middle(cell).to_array();
            Some(state)
        };
        (0..SIDE * SIDE).filter_map(state).collect()
    }
}

fn middle_place(cell: usize) -> Vec2 {
    (Vec2::new((cell % SIDE) as f32, (cell / SIDE) as f32) + 0.5) / SIDE as f32
}

/// The cell at a place, or the nearest.
pub(super) fn cell_at(place: Vec2) -> usize {
    let [column, row] =
        place.to_array().map(|share| ((share * SIDE as f32) as usize).min(SIDE - 1));
    row * SIDE + column
}

/// Each variable's median over the visits, of which there is at least one.
pub(super) fn typical(visits: &[Vec<f32>]) -> Vec<f32> {
    let median = |variable: usize| {
        let mut values: Vec<_> = visits.iter().map(|visit| visit[variable]).collect();
        *values.select_nth_unstable_by(visits.len() / 2, f32::total_cmp).1
    };
    (0..visits[0].len()).map(median).collect()
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn cells_take_their_other_variables_from_the_nearest_visit_or_from_one_state() {
        let grid = Grid { axes: [2, 0], low: Vec2::ZERO, high: Vec2::new(40.0, 80.0) };
        let visits = [vec![0.0, 7.0, 0.0], vec![80.0, 9.0, 40.0], vec![70.0, 8.0, 30.0]];

        let near = grid.states(&visits, None);
        assert_eq!([&near[1], &near[SIDE * SIDE - 1]], [&[1.0, 7.0, 1.5], &[79.0, 9.0, 39.5]]);
        assert_eq!(grid.states(&visits, Some(&typical(&visits)))[SIDE], [3.0, 8.0, 0.5]);
        assert_eq!(cell_at(grid.place_of(&near[77])), 77);
    }
}
