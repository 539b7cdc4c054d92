// Stands in for the engine while an environment is inspected by itself.

struct Args { zero: u32 }
struct Settings { grid_size: vec2u, grid_cells: array<u32, 32>, grid_places: array<u32, 16> }
@group(0) @binding(0) var<uniform> args: Args;
var<private> settings: array<Settings, 1>;
var<private> tables: array<u32, 20>;
var<private> is_training: bool;

fn add_shape(corners: array<vec2f, 4>, corner_count: u32, radius: f32, role: u32) {}
