// The map of an environment with a `[grid]`. Places count from its bottom left, and every run of a
// batch has the same.

fn grid_size() -> vec2i {
    return vec2i(settings[0].grid_size);
}

// The kind of the cell at a place, or of the nearest.
fn grid_cell(place: vec2i) -> u32 {
    let at = vec2u(clamp(place, vec2i(0), grid_size() - 1));
    return (settings[0].grid_cells[2u * at.y + at.x / 8u] >> (4u * (at.x % 8u))) & 15u;
}

// A cell of this kind, or (0, 0) if there is none.
fn grid_find(kind: u32) -> vec2i {
    let place = settings[0].grid_places[kind % 16u];
    return vec2i(vec2u(place % 16u, place / 16u));
}
