//! Resources, folded sets of them, and pagers.

use super::{Paint, Palette, Shape};
use crate::Tone;
use crate::columns::{columns, keep_end, keep_start};
use crate::scene::{Button, Emphasis, INSET, Node, Rect, Style};

const RADIUS: i32 = 8;
const BUTTON: i32 = 26;

pub fn node(node: &Node, palette: Palette) -> Shape {
    let mut group = node.act.as_ref().map_or_else(|| Shape::new("g"), |act| Shape::button(act, &node.description));
    let is_folded = node.act.is_some() && node.address.is_none();
    group = group.with("class", format!("node {} {}", node.tone.word(), node.emphasis.word()));
    if let Some(address) = &node.address {
        group = group.with("data-address", address);
    }
    let Rect { x, y, .. } = node.rect;
    let behind = is_folded.then(|| body(Rect { x: x + 4, y: y + 4, ..node.rect }, node.tone, palette));
    let buttons = node.buttons.iter().rev().zip(1..).map(|(each, place)| button(each, node.rect, place, palette));
    let group = group.holding(ring(node, palette)).holding(behind).holding([body(node.rect, node.tone, palette)]);
    group.holding(lines(node, is_folded, palette)).holding(buttons)
}

/// Dashes mean that it will not be there.
fn body(rect: Rect, tone: Tone, palette: Palette) -> Shape {
    let (stroke, width, dashes) = match tone {
        Tone::Orphaned | Tone::Stripped => (Paint::Ink(tone), "1.25", "5 3"),
        Tone::Blocked => (Paint::Ink(tone), "1.25", "none"),
        Tone::Destroyed => (Paint::Text, "1.5", "none"),
        Tone::Doubtful => (Paint::Muted, "1", "2 3"),
        Tone::Changed | Tone::Created => (Paint::Border, "1", "none"),
        Tone::Quiet => (Paint::Line, "1", "none"),
    };
    let shape = Shape::rect(rect, RADIUS).with("class", "body").with("fill", palette.of(Paint::Wash(tone)));
    shape.with("stroke", palette.of(stroke)).with("stroke-width", width).with("stroke-dasharray", dashes)
}

fn ring(node: &Node, palette: Palette) -> Option<Shape> {
    let (width, opacity) = match node.emphasis {
        Emphasis::None => return None,
        Emphasis::Related => ("1.5", "0.55"),
        Emphasis::Selected => ("2.5", "1"),
    };
    let Rect { x, y, .. } = node.rect;
    let around = Rect { x: x - 4, y: y - 4, width: node.rect.width + 8, height: node.rect.height + 8 };
    let shape = Shape::rect(around, RADIUS + 3).with("fill", "none").with("stroke", palette.of(Paint::Accent));
    Some(shape.with("stroke-width", width).with("stroke-opacity", opacity))
}

fn lines(node: &Node, is_folded: bool, palette: Palette) -> Vec<Shape> {
    let mut y = node.rect.y + INSET.1;
    let line = |(style, text): &(Style, String)| {
        let room = style.columns_in(node.rect.width - 2 * INSET.0);
        let (text, paint) = match style {
            Style::Faint => (keep_end(text, room), Paint::Muted),
            Style::Name if is_folded => (format!("▸ {}", keep_end(text, room.saturating_sub(2))), Paint::Text),
            Style::Name => (keep_end(text, room), Paint::Text),
            // What the plan says of a harmed resource is not worth half a word.
            Style::Status if !is_folded && node.tone < Tone::Destroyed && columns(text) > room => {
                (keep_start(node.short_status.as_ref().unwrap_or(text), room), Paint::Ink(node.tone))
            }
            Style::Status => (keep_start(text, room), Paint::Ink(node.tone)),
        };
        y += style.line_height();
        Shape::text(node.rect.x + INSET.0, y - 4, *style, text).with("fill", palette.of(paint))
    };
    node.lines.iter().map(line).collect()
}

/// `place` counts from the right.
fn button(button: &Button, node: Rect, place: i32, palette: Palette) -> Shape {
    let rect =
        Rect { x: node.right() - place * (BUTTON + 3), y: node.middle() - BUTTON / 2, width: BUTTON, height: BUTTON };
    let sign = Shape::text(rect.x + BUTTON / 2, rect.middle() + 4, Style::Name, button.sign.clone());
    Shape::button(&button.act, &button.description).holding([
        Shape::rect(rect, 6).with("fill", palette.of(Paint::Frame)),
        sign.with("text-anchor", "middle").with("fill", palette.of(Paint::Text)),
    ])
}
