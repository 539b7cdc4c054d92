//! What the painter does to a map.

use glam::IVec2;
use rollick_core::environment::{Grid, Map};

/// Columns and rows.
pub(super) fn size_of(map: &Map) -> IVec2 {
    IVec2::new(map.first().map_or(0, Vec::len) as i32, map.len() as i32)
}

/// Paints a line between two cells, each as column and row. A unique kind moves, and nothing covers it.
pub(super) fn stroke(grid: &Grid, map: &mut Map, kind: usize, from: IVec2, to: IVec2) {
    let is_unique = |kind: usize| grid.cells[kind].unique;
    let steps = if is_unique(kind) { 0 } else { (to - from).abs().max_element() };
    for step in 0..=steps {
        let share = step as f32 / steps.max(1) as f32;
        let at = to.as_vec2().lerp(from.as_vec2(), share).round().as_usizevec2();
        if map.get(at.y).and_then(|row| row.get(at.x)).is_none_or(|old| is_unique(*old)) {
            continue;
        }
        if is_unique(kind) {
            map.iter_mut().flatten().filter(|old| **old == kind).for_each(|old| *old = 0);
        }
        map[at.y][at.x] = kind;
    }
}

/// Rows come and go at the bottom, and columns at the right.
pub(super) fn resized(mut map: Map, size: IVec2) -> Map {
    map.resize(size.y as usize, Vec::new());
    map.iter_mut().for_each(|row| row.resize(size.x as usize, 0));
    map
}

#[cfg(test)]
mod tests {
    use rollick_core::Environment;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn a_stroke_leaves_no_gap_and_one_start() {
        let environment = Environment::find("gridworld").unwrap();
        let grid = environment.grid.as_ref().unwrap();
        let painted = |kind: &str, to: i32| {
            let (mut map, kind) = (grid.read(".S..G").unwrap(), grid.cells.get_index_of(kind));
            stroke(grid, &mut map, kind.unwrap(), IVec2::ZERO, IVec2::new(to, 0));
            grid.write(&map)
        };
        assert_eq!(painted("wall", 3), "#S##G\n");
        assert_eq!(painted("start", 3), "...SG\n");
    }
}
