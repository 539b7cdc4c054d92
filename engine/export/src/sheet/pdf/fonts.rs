//! The part of a font that a PDF uses, with the text that each of its codes stands for.

use indexmap::IndexSet;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Finish, Name, Rect, Ref, Str};
use subsetter::GlyphRemapper;
use ttf_parser::name_id::POST_SCRIPT_NAME;

use super::File;
use crate::text::Font;
use crate::text::font::advance;

const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

pub(super) struct Subset {
    pub(super) font: Font,
    /// A font with PostScript outlines takes the number of a glyph as its one code.
    is_postscript: bool,
    /// Each glyph with its text, in order of code. Codes count from 1.
    codes: IndexSet<(u16, String)>,
}

impl Subset {
    /// There is none for a font that cannot be cut down.
    pub(super) fn new(font: &Font) -> Option<Self> {
        subsetter::subset(font.bytes(), font.index, &GlyphRemapper::new()).ok()?;
        let is_postscript = font.face().tables().glyf.is_none();
        Some(Self { font: font.clone(), is_postscript, codes: IndexSet::new() })
    }

    /// There is none if the font cannot have this glyph stand for this text.
    pub(super) fn code(&mut self, glyph: u16, text: &str) -> Option<u16> {
        let is_rival = |(other, meaning): &(u16, String)| *other == glyph && meaning != text;
        if self.is_postscript && (glyph == 0 || self.codes.iter().any(is_rival)) {
            return None;
        }
        u16::try_from(self.codes.insert_full((glyph, text.into())).0 + 1).ok()
    }

    pub(super) fn embed(&self, file: &mut File) -> Ref {
        let (face, mut kept) = (self.font.face(), GlyphRemapper::new());
        let glyphs = || [0].into_iter().chain(self.codes.iter().map(|(glyph, _)| *glyph));
        let map: Vec<_> = glyphs().flat_map(|glyph| kept.remap(glyph).to_be_bytes()).collect();
        let program = subsetter::subset(self.font.bytes(), self.font.index, &kept)
            .expect("the font has been cut down before, and these glyphs have outlines");
        let name = self.name(&program);
        let name = Name(name.as_bytes());

        let mut meanings = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        for (code, (_, text)) in (1_u16..).zip(&self.codes) {
            meanings.pair_with_multiple(code, text.chars());
        }
        let meanings = file.stream(&meanings.finish(), |_| ());
        let map = (!self.is_postscript).then(|| file.stream(&map, |_| ()));
        let program = match self.is_postscript {
            true => file.stream(outlines(&program), |it| {
                it.pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
            }),
            false => file.stream(&program, |it| {
                it.pair(Name(b"Length1"), program.len() as i32);
            }),
        };

        let [whole, descendant, descriptor] = [(); 3].map(|()| file.next.bump());
        let mut font = file.pdf.type0_font(whole);
        font.base_font(name).encoding_predefined(Name(b"Identity-H"));
        font.descendant_font(descendant).to_unicode(meanings);
        font.finish();

        let mut font = file.pdf.cid_font(descendant);
        font.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
        font.widths().consecutive(0, glyphs().map(|glyph| 1000.0 * advance(&face, glyph)));
        match map {
            Some(map) => font.subtype(CidFontType::Type2).cid_to_gid_map_stream(map),
            None => font.subtype(CidFontType::Type0),
        };
        font.finish();

        let scaled = |units: i16| 1000.0 * f32::from(units) / f32::from(face.units_per_em());
        let ttf_parser::Rect { x_min, y_min, x_max, y_max } = face.global_bounding_box();
        let mut font = file.pdf.font_descriptor(descriptor);
        font.name(name).flags(FontFlags::SYMBOLIC).italic_angle(face.italic_angle());
        font.bbox(Rect::new(scaled(x_min), scaled(y_min), scaled(x_max), scaled(y_max)));
        font.ascent(scaled(face.ascender())).descent(scaled(face.descender()));
        // A stem's width is required, but serves only to pick a stand-in for a missing font.
        font.cap_height(scaled(face.capital_height().unwrap_or(face.ascender()))).stem_v(80.0);
        if self.is_postscript {
            font.font_file3(program)
        } else {
            font.font_file2(program)
        };
        whole
    }

    /// Six letters before the font's own name keep two figures' subsets apart in one paper.
    fn name(&self, program: &[u8]) -> String {
        let hash = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(program);
        let letter = |place| char::from(b'A' + (hash / 26_u32.pow(place) % 26) as u8);
        let names = self.font.face().names().into_iter();
        let own = names.filter(|it| it.name_id == POST_SCRIPT_NAME).find_map(|it| it.to_string());
        format!("{}+{}", String::from_iter((0..6).map(letter)), own.as_deref().unwrap_or("Font"))
    }
}

/// A PDF of version 1.4 takes PostScript outlines without the font file around them.
fn outlines(program: &[u8]) -> &[u8] {
    let tables = ttf_parser::RawFace::parse(program, 0).expect("a subset is a font");
    tables.table(ttf_parser::Tag::from_bytes(b"CFF ")).expect("a subset keeps its outlines")
}
