//! A sheet as SVG. Its text is left for the viewer to set, so it can be edited.

use glam::Vec2;

use super::{Anchor, Look, Mark, Text};

/// An editor that saves the file writes another opening, and so makes it the user's own.
pub(crate) const OPENING: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" data-generator="Rollick" "#;
const FONTS: &str = "Ubuntu, Helvetica, Arial, sans-serif";

pub(super) fn encode(marks: &[Mark], Vec2 { x, y }: Vec2) -> Vec<u8> {
    let elements: String = marks.iter().map(|mark| element(mark) + "\n").collect();
    let svg = format!(
        r##"{OPENING}width="{x}" height="{y}" viewBox="0 0 {x} {y}" font-family="{FONTS}" stroke-linejoin="round">
<rect width="{x}" height="{y}" fill="#ffffff"/>
{elements}</svg>
"##
    );
    svg.into()
}

fn element(mark: &Mark) -> String {
    match mark {
        Mark::Line { points, colour, width, dashes } => {
            let (points, dashes) =
                (list(points), Vec::from_iter(dashes.iter().map(f32::to_string)));
            let dashes = optional("stroke-dasharray", !dashes.is_empty(), dashes.join(" "));
            format!(
                r##"<polyline fill="none" stroke="#{colour:06x}" stroke-width="{width}"{dashes} points="{points}"/>"##
            )
        }
        Mark::Area { outline, colour, opacity } => {
            let opacity = optional("fill-opacity", *opacity < 1.0, opacity.to_string());
            format!(r##"<polygon fill="#{colour:06x}"{opacity} points="{}"/>"##, list(outline))
        }
        Mark::Text(Text { line, at: Vec2 { x, y }, look }) => {
            let Look { size, anchor, colour, is_upward, .. } = look;
            let anchor = match (anchor, line.is_right_to_left) {
                (Anchor::Middle, _) => "middle",
                (Anchor::Left, false) | (Anchor::Right, true) => "start",
                (Anchor::Left, true) | (Anchor::Right, false) => "end",
            };
            let direction = optional("direction", line.is_right_to_left, "rtl".into());
            let turn = optional("transform", *is_upward, format!("rotate(-90 {x:.2} {y:.2})"));
            let text = line.text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!(
                r##"<text x="{x:.2}" y="{y:.2}" font-size="{size}" fill="#{colour:06x}" text-anchor="{anchor}"{direction}{turn}>{text}</text>"##
            )
        }
    }
}

fn optional(name: &str, is_needed: bool, value: String) -> String {
    if is_needed { format!(r#" {name}="{value}""#) } else { String::new() }
}

fn list(points: &[Vec2]) -> String {
    Vec::from_iter(points.iter().map(|Vec2 { x, y }| format!("{x:.2},{y:.2}"))).join(" ")
}

#[cfg(test)]
mod tests {
    use rollick_core::figure::Format;

    use super::*;
    use crate::sheet::Sheet;

    #[test]
    fn a_name_stays_text() {
        let mut sheet = Sheet::new(&crate::text::boxes);
        sheet.text("</text><a>&amp;\0\u{ffff}实", Look::new(12.0, Anchor::Left), Vec2::ZERO);
        let svg = String::from_utf8(sheet.encode(Vec2::ONE, Format::Svg)).unwrap();
        assert!(svg.contains(">&lt;/text&gt;&lt;a&gt;&amp;amp;  实</text>"), "{svg}");
    }
}
