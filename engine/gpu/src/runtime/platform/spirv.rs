//! Writes a kernel as SPIR-V whose broadcasts are real ones.
//!
//! naga writes a broadcast as a shuffle, which lavapipe does in one instruction for subgroups of 8, and in a
//! loop for any other size. A real broadcast is one instruction at any size.

use std::error::Error;

use wgpu::naga::Module;
use wgpu::naga::back::spv;
use wgpu::naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

const HEADER_WORDS: usize = 5;
/// An instruction's first word has its length in the high half, and its opcode in the low one.
const fn first_word(length: u32, opcode: u32) -> u32 {
    length << 16 | opcode
}
const CAPABILITY: u32 = first_word(2, 17);
/// These two take the same operands.
const SHUFFLE: u32 = first_word(6, 345);
const BROADCAST: u32 = first_word(6, 337);

/// Every invocation must give the same number to the module's `subgroupShuffle`s.
pub(super) fn with_broadcasts(module: &Module) -> Result<Vec<u32>, Box<dyn Error>> {
    let capabilities =
        Capabilities::default() | Capabilities::SUBGROUP | Capabilities::SHADER_INT64;
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(module)?;
    let options = spv::Options {
        // From this version on, a broadcast may take a number that is no constant.
        lang_version: (1, 5),
        flags: spv::WriterFlags::empty(),
        // As wgpu has it for lavapipe, which checks each place in a buffer by itself.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        ..Default::default()
    };
    let mut words = spv::write_vec(module, &info, &options, None)?;
    let mut at = HEADER_WORDS;
    while at < words.len() {
        if words[at] == SHUFFLE {
            words[at] = BROADCAST;
        }
        at += words[at] as usize >> 16;
    }
    let needed = [CAPABILITY, spv::Capability::GroupNonUniformBallot as u32];
    words.splice(HEADER_WORDS..HEADER_WORDS, needed);
    Ok(words)
}
