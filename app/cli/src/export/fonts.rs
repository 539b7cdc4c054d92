//! Finds the system's fonts for text that the bundled font lacks, and shapes it with them.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use fontdb::{Database, FaceInfo, ID, Stretch, Style, Weight};
use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont};
use rollick_export::text::{Cluster, Font, Glyph, Ink, Run};
use unicode_segmentation::UnicodeSegmentation;

#[derive(Default)]
pub(super) struct SystemFonts {
    /// The faces are listed best first. Most figures need none, so they are looked for late.
    installed: OnceCell<(Database, Vec<ID>)>,
    /// The best face that has all of a text, by that text.
    chosen: RefCell<HashMap<String, Option<ID>>>,
    loaded: RefCell<HashMap<ID, Option<Font>>>,
}

impl SystemFonts {
    /// Sets a text that has one direction. The runs are in order from the left.
    pub(super) fn set(&self, text: &str, is_right_to_left: bool) -> Vec<Run> {
        let mut runs = Vec::new();
        for stretch in by_script(text) {
            // One font for all of its letters keeps them alike, and lets them join.
            let main = self.font_for(&stretch.replace(|c| script_of(c).is_none(), ""));
            let choose = |letter| {
                let main = main.clone().filter(|font| font.has(letter));
                (letter, main.or_else(|| self.font_for(letter)))
            };
            let letters: Vec<_> = stretch.graphemes(true).map(choose).collect();
            for alike in letters.chunk_by(|(_, a), (_, b)| a == b) {
                let text: String = alike.iter().map(|(letter, _)| *letter).collect();
                let shaped = alike[0].1.as_ref().and_then(|it| shape(it, &text, is_right_to_left));
                runs.push(shaped.unwrap_or_else(|| Run::bundled(&text, is_right_to_left)));
            }
        }
        if is_right_to_left {
            runs.reverse();
        }
        runs
    }

    fn font_for(&self, text: &str) -> Option<Font> {
        if Font::bundled().has(text) {
            return Some(Font::bundled().clone());
        }
        let (database, faces) = self.installed.get_or_init(installed);
        let suits = |id: &ID| {
            database.with_face_data(*id, |file, index| Font::suits(file, index, text)) == Some(true)
        };
        let choose = || faces.iter().copied().find(suits);
        let id = (*self.chosen.borrow_mut().entry(text.into()).or_insert_with(choose))?;
        let load = |file: &[u8], index| Font { file: Arc::new(file.to_vec()), index };
        let mut loaded = self.loaded.borrow_mut();
        loaded.entry(id).or_insert_with(|| database.with_face_data(id, load)).clone()
    }
}

/// The order does not depend on that of the files in their folders, so a figure's bytes do not.
fn installed() -> (Database, Vec<ID>) {
    let mut database = Database::new();
    database.load_system_fonts();
    // Apple's last resort has a placeholder for every character.
    let is_real = |face: &&FaceInfo| !face.post_script_name.contains("LastResort");
    let mut faces: Vec<_> = database.faces().filter(is_real).collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        let is_plain = face.style == Style::Normal && face.stretch == Stretch::Normal;
        let is_sans =
            ["Sans", "Segoe", "Arial", "Hei", "Gothic"].iter().any(|it| name.contains(it));
        // Noto has a face for each region's forms of Chinese characters, and this has most readers.
        let is_other_region = name.contains("CJK") && !name.contains("CJKsc");
        let weight = face.weight.0.abs_diff(Weight::NORMAL.0);
        (!is_plain, weight, face.monospaced, !is_sans, is_other_region, name)
    });
    let faces = faces.into_iter().map(|face| face.id).collect();
    (database, faces)
}

/// A shaper takes one script at a time. Spaces, marks and punctuation stay with what they follow.
fn by_script(text: &str) -> Vec<String> {
    let (mut stretches, mut current) = (vec![String::new()], None);
    for c in text.chars() {
        if script_of(c).is_some_and(|own| current.replace(own).is_some_and(|before| before != own))
        {
            stretches.push(String::new());
        }
        stretches.last_mut().expect("there is one from the start").push(c);
    }
    stretches
}

/// A character that scripts share has none.
fn script_of(c: char) -> Option<Script> {
    let script = harfrust::unicode::script(c.into());
    (![Script::COMMON, Script::INHERITED].contains(&script)).then_some(script)
}

fn shape(font: &Font, text: &str, is_right_to_left: bool) -> Option<Run> {
    let (face, mut buffer) = (harfrust::Font::new(font.file.clone(), font.index)?, Buffer::new());
    buffer.push_str(text);
    buffer.set_direction(match is_right_to_left {
        true => Direction::RightToLeft,
        false => Direction::LeftToRight,
    });
    buffer.guess_segment_properties();
    harfrust::shape(&ShaperFont::new(&face), &mut buffer, ShapeOptions::new()).ok()?;

    let ems = |units: i32| units as f32 / f32::from(face.units_per_em());
    let shaped: Vec<_> = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).collect();
    let (mut width, mut clusters) = (0.0, Vec::new());
    // A glyph's cluster is the byte at which its characters start.
    for same in shaped.chunk_by(|(a, _), (b, _)| a.cluster == b.cluster) {
        let start = same[0].0.cluster as usize;
        let later = shaped.iter().map(|(info, _)| info.cluster as usize).filter(|at| *at > start);
        let glyphs = same.iter().map(|(info, position)| {
            let at = [width + ems(position.x_offset), ems(position.y_offset)];
            width += ems(position.x_advance);
            Glyph { id: info.glyph_id as u16, at, advance: ems(position.x_advance) }
        });
        let text = text[start..later.min().unwrap_or(text.len())].into();
        clusters.push(Cluster { text, glyphs: glyphs.collect() });
    }
    let ink = Ink::Glyphs(font.clone(), clusters);
    Some(Run { text: text.into(), is_right_to_left, width, ink })
}
