//! A policy's scores over a grid of parameters, as a heat map.

use glam::Vec2;
use rollick_core::number::{compact, exact};
use rollick_core::robustness::Robustness;

use crate::sheet::{INK, Sheet};

const CORNER: Vec2 = Vec2::new(90.0, 44.0);
const WIDTH: f32 = 600.0;
const TRAINED: u32 = 0xe8562a;
/// The least room in which a number is written.
const LEGIBLE: Vec2 = Vec2::new(34.0, 14.0);

pub fn robustness_plot(grid: &Robustness) -> Vec<u8> {
    let (across, up) = (&grid.axes[0], grid.axes.get(1));
    let counts = [across.values.len(), up.map_or(1, |up| up.values.len())];
    let height = (40.0 * counts[1] as f32).clamp(60.0, 480.0);
    let cell = Vec2::new(WIDTH / counts[0] as f32, height / counts[1] as f32);
    let corner = |column: usize, row: usize| {
        CORNER + Vec2::new(cell.x * column as f32, height - cell.y * row as f32)
    };
    let mut sheet = Sheet::new(CORNER + Vec2::new(WIDTH + 24.0, height + 96.0));
    let title = "Score by parameters, with the training range outlined";
    sheet.text(title, Vec2::new(CORNER.x, 28.0), 0.0, 16.0);

    let (worst, best) = grid.figures().map_or((0.0, 1.0), |figures| (figures.worst, figures.best));
    for (point, score) in grid.scores.iter().enumerate() {
        let Some(score) = score.map(f64::from) else { continue };
        let (column, row) = (point % counts[0], point / counts[0]);
        let share = if best > worst { (score - worst) / (best - worst) } else { 1.0 };
        let colorous::Color { r, g, b } = colorous::VIRIDIS.eval_continuous(share);
        let (from, to) = (corner(column, row), corner(column + 1, row + 1));
        sheet.rectangle(from, to, u32::from_be_bytes([0, r, g, b]), 1.0);
        if cell.cmpge(LEGIBLE).all() {
            let ink = if share > 0.6 { INK } else { 0xffffff };
            sheet.coloured_text(&compact(score), from.midpoint(to) + 4.0 * Vec2::Y, 0.5, 12.0, ink);
        }
    }
    let trained: Vec<_> = (0..grid.scores.len()).filter(|point| grid.is_trained(*point)).collect();
    if let (Some(first), Some(last)) = (trained.first(), trained.last()) {
        let (from, to) = (
            corner(first % counts[0], first / counts[0]),
            corner(last % counts[0] + 1, last / counts[0] + 1),
        );
        sheet.line(&[from, from.with_x(to.x), to, to.with_x(from.x), from], TRAINED, 3.0, false);
    }

    let strides = (LEGIBLE / cell).ceil().as_uvec2();
    for (column, value) in across.values.iter().enumerate().step_by(strides.x as usize) {
        sheet.text(&exact(*value), corner(column, 0) + Vec2::new(cell.x / 2.0, 17.0), 0.5, 12.0);
    }
    sheet.text(&across.param, corner(0, 0) + Vec2::new(WIDTH / 2.0, 38.0), 0.5, 14.0);
    if let Some(up) = up {
        for (row, value) in up.values.iter().enumerate().step_by(strides.y as usize) {
            let at = corner(0, row) + Vec2::new(-8.0, 4.0 - cell.y / 2.0);
            sheet.text(&exact(*value), at, 1.0, 12.0);
        }
        sheet.text(&sheet.fitted(&up.param, 14.0, CORNER.x - 10.0), CORNER - 6.0, 1.0, 14.0);
    }
    sheet.text(&grid.describe(), corner(0, 0) + Vec2::new(0.0, 72.0), 0.0, 12.0);
    sheet.to_png()
}
