//! The colours of a scene, on the page and in exported pictures. Hues are from the Okabe-Ito set,
//! which colour-blind people can tell apart.

use super::Role;

/// For things that need telling apart, such as choices or lines.
pub const CATEGORIES: [u32; 6] = [0x0072b2, 0xe69f00, 0xcc79a7, 0x009e73, 0xd55e00, 0x56b4e9];

/// Each colour is 0xRRGGBB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub sky: u32,
    /// For the agents that are not highlighted.
    pub crowd: u32,
    /// In the order of `Role::ALL`.
    roles: [u32; Role::ALL.len()],
}

impl Theme {
    /// A crowd is translucent, so that it shows where agents are dense.
    pub const CROWD_OPACITY: f32 = 0.4;

    pub const LIGHT: Self = Self {
        sky: 0xf1f5f8,
        crowd: 0x6db3e8,
        roles: [
            0xe0e8d6, 0x4a5060, 0xffffff, 0x7b8498, 0x009e73, 0xd9534a, 0xe69f00, 0xe8562a,
            0x1d2230, 0x535c70,
        ],
    };

    pub const DARK: Self = Self {
        sky: 0x141821,
        crowd: 0x56a0d8,
        roles: [
            0x202b28, 0x394052, 0xc9cedb, 0x7b8498, 0x2cc197, 0xd9534a, 0xe69f00, 0xff7a50,
            0xf3f4f8, 0xaab2c4,
        ],
    };

    pub fn colour(&self, role: Role) -> u32 {
        self.roles[role as usize]
    }
}
