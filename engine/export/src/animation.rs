//! Pictures in a row, as a GIF that loops.

use std::collections::HashMap;

use gif::{Encoder, Frame, Repeat};
use glam::Vec3;
use rollick_core::scene::{Role, Theme};

use crate::Picture;

/// Marks a pixel that is as in the frame before.
const UNCHANGED: u8 = 255;
/// Browsers slow down any frame that is shorter.
const SHORTEST_FRAME_CENTISECONDS: f32 = 2.0;

pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    palette: Vec<Vec3>,
    nearest: HashMap<[u8; 3], u8>,
    shown: Vec<u8>,
    /// Time that pictures have been given and no frame has taken yet, in centiseconds.
    owed: f32,
}

impl Animation {
    /// For pictures of the size and theme of `like`.
    pub fn new(like: &Picture) -> Self {
        let (width, height) = (like.pixmap.width() as u16, like.pixmap.height() as u16);
        let (palette, table) = (palette(&like.theme), colour_table(&like.theme));
        let mut encoder = Encoder::new(Vec::new(), width, height, &table).expect(IN_MEMORY);
        encoder.set_repeat(Repeat::Infinite).expect(IN_MEMORY);
        let shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
        Self { encoder, palette, nearest: HashMap::new(), shown, owed: 0.0 }
    }

    /// Pictures that are too brief for a GIF are skipped, so that the speed stays true.
    pub fn show(&mut self, picture: &Picture, seconds: f32) {
        self.owed += 100.0 * seconds;
        if self.owed.round() < SHORTEST_FRAME_CENTISECONDS {
            return;
        }
        let delay = self.owed.round();
        self.owed -= delay;

        let Self { palette, nearest, shown, .. } = self;
        let changes = picture.pixmap.pixels().iter().zip(shown).map(|(pixel, shown)| {
            let rgb = [pixel.red(), pixel.green(), pixel.blue()];
            let index = *nearest.entry(rgb).or_insert_with(|| nearest_in(palette, rgb));
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        });
        let (width, height) = (picture.pixmap.width() as u16, picture.pixmap.height() as u16);
        let changes: Vec<_> = changes.collect();
        let frame = Frame::from_indexed_pixels(width, height, changes, Some(UNCHANGED));
        self.encoder.write_frame(&Frame { delay: delay as u16, ..frame }).expect(IN_MEMORY);
    }

    pub fn finish(self) -> Vec<u8> {
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}

const IN_MEMORY: &str = "memory can be written to";

/// The theme's colours, and the blends of any two that smooth an edge. One palette for all frames
/// keeps still parts still.
fn palette(theme: &Theme) -> Vec<Vec3> {
    let roles = Role::ALL.map(|role| theme.colour(role));
    let channels = |rgb: u32| Vec3::from_slice(&rgb.to_be_bytes().map(f32::from)[1..]);
    let pure: Vec<_> = [theme.sky, theme.crowd].into_iter().chain(roles).map(channels).collect();
    let pairs = (0..pure.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let blends =
        pairs.flat_map(|(a, b)| [0.27, 0.5, 0.73].map(|share| pure[a].lerp(pure[b], share)));
    pure.iter().copied().chain(blends).collect()
}

/// The palette as a GIF holds it.
pub(crate) fn colour_table(theme: &Theme) -> Vec<u8> {
    let mut table: Vec<_> =
        palette(theme).iter().flat_map(|rgb| rgb.round().as_u8vec3().to_array()).collect();
    table.resize(3 * 256, 0);
    table
}

fn nearest_in(palette: &[Vec3], rgb: [u8; 3]) -> u8 {
    let distance = |index: &usize| palette[*index].distance_squared(rgb.map(f32::from).into());
    (0..palette.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0) as u8
}
