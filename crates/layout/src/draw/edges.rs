//! Edges and their labels. A label belongs to the node that its edges reach, so no two can collide.

use super::{Paint, Palette, Shape};
use crate::Tone;
use crate::columns::keep_end;
use crate::scene::{Edge, Node, Rect, Routing, Scene, Style};

pub fn edge(scene: &Scene, edge: &Edge, palette: Palette) -> Shape {
    let (from, to) = (scene.nodes[edge.from].rect, scene.nodes[edge.to].rect);
    let path = match scene.routing {
        Routing::Across { straight } => across(from, to, straight),
        Routing::Indented => format!("M{} {}V{}H{}", from.x + 12, from.middle(), to.middle(), to.x),
        Routing::Free => free(from, to),
    };
    let paint = match edge.tone {
        Tone::Orphaned | Tone::Stripped | Tone::Blocked => Paint::Ink(edge.tone),
        _ if scene.routing == Routing::Free => Paint::Accent,
        _ => Paint::Muted,
    };
    let shape = Shape::new("path").with("class", "edge").with("d", path).with("fill", "none");
    let shape = shape.with("stroke", palette.of(paint)).with("stroke-width", "1.5");
    if edge.tone == Tone::Doubtful { shape.with("stroke-dasharray", "2 4") } else { shape }
}

fn across(from: Rect, to: Rect, straight: i32) -> String {
    let (start, level) = (from.right(), to.x - straight);
    let (turn, top, bottom) = ((start + level) / 2, from.middle(), to.middle());
    format!("M{start} {top}C{turn} {top} {turn} {bottom} {level} {bottom}H{}", to.x)
}

/// Through the gaps between cells: out of the left side, along the gutter, and in above the label's row.
fn free(from: Rect, to: Rect) -> String {
    let (gutter, lane) = (from.x - 6, to.y - 20);
    format!("M{} {}H{gutter}V{lane}H{}V{}", from.x, from.middle(), to.x + 12, to.y)
}

pub fn label(scene: &Scene, node: &Node, palette: Palette) -> Option<Shape> {
    let text = |x, y, room| Shape::text(x, y, Style::Faint, keep_end(&node.label, Style::Faint.columns_in(room)));
    let shape = match scene.routing {
        _ if node.label.is_empty() => return None,
        Routing::Across { straight } => {
            text(node.rect.x - 8, node.rect.middle() - 6, straight - 12).with("text-anchor", "end")
        }
        _ => text(node.rect.x + 18, node.rect.y - 7, node.rect.width - 24),
    };
    Some(shape.with("class", "label").with("fill", palette.of(Paint::Muted)))
}
