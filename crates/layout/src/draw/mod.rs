//! A scene as SVG elements. The page and the SVG writer draw the same ones.
//!
//! Looks are presentation attributes, since wikis strip styles from an SVG, and so does the page's own policy.

mod edges;
mod nodes;
mod palette;
mod shape;

pub use palette::{Paint, Palette};
pub use shape::Shape;

use orphanmap_core::sort::SmallSort;

use crate::columns::keep_end;
use crate::scene::{Frame, Rect, Scene, Style, TITLE_HEIGHT, Wave};

pub const MONOSPACE: &str = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/// From back to front.
pub fn shapes(scene: &Scene, palette: Palette) -> Shape {
    let layer = |shapes: Vec<Shape>| Shape::new("g").holding(shapes);
    // Edges share their ends, where the one that says most must lie on top.
    let mut edges = Vec::from_iter(&scene.edges);
    edges.order_by_key(|edge| (edge.is_selected, std::cmp::Reverse((edge.kind, edge.tone))));
    Shape::new("g").with("font-family", MONOSPACE).holding([
        layer(scene.waves.iter().map(|each| wave(each, palette)).collect()),
        layer(scene.frames.iter().map(|each| frame(each, palette)).collect()),
        layer(edges.into_iter().flat_map(|edge| edges::edge(scene, edge, palette)).collect()),
        layer(scene.frames.iter().map(|each| title(each, palette)).collect()),
        layer(scene.nodes.iter().filter_map(|node| edges::label(scene, node, palette)).collect()),
        layer(scene.nodes.iter().map(|node| nodes::node(node, palette)).collect()),
        // The page keeps these in sight.
        layer(scene.waves.iter().map(|each| wave_title(each, palette)).collect()).with("class", "pinned"),
    ])
}

fn wave(wave: &Wave, palette: Palette) -> Shape {
    let (class, fill, opacity) =
        if wave.is_current { ("wave current", Paint::AccentWash, "1") } else { ("wave", Paint::Frame, "0.5") };
    Shape::rect(wave.rect, 10).with("class", class).with("fill", palette.of(fill)).with("fill-opacity", opacity)
}

fn wave_title(wave: &Wave, palette: Palette) -> Shape {
    let (fill, ink) = if wave.is_current { (Paint::Accent, Paint::Surface) } else { (Paint::Frame, Paint::Muted) };
    let title = Shape::text(wave.rect.x + 12, wave.rect.y + 15, Style::Status, format!("wave {}", wave.number));
    Shape::new("g").holding([
        Shape::rect(Rect { height: 22, ..wave.rect }, 8).with("fill", palette.of(fill)),
        title.with("fill", palette.of(ink)),
    ])
}

fn frame(frame: &Frame, palette: Palette) -> Shape {
    let shape = Shape::rect(frame.rect, 10).with("fill", palette.of(Paint::Frame)).with("fill-opacity", "0.7");
    shape.with("stroke", palette.of(Paint::Line))
}

fn title(frame: &Frame, palette: Palette) -> Shape {
    let Rect { x, y, width, .. } = frame.rect;
    let text = format!("▾ {}", keep_end(&frame.title, Style::Faint.columns_in(width - 28).saturating_sub(2)));
    let target = Rect { x: x + 4, y: y + 3, width: width - 8, height: TITLE_HEIGHT - 5 };
    Shape::button(&frame.fold, &format!("Fold {}", frame.title)).with("class", "frame-title").holding([
        Shape::rect(target, 6).with("fill", "none").with("pointer-events", "all"),
        Shape::text(x + 14, y + 20, Style::Faint, text).with("fill", palette.of(Paint::Muted)),
    ])
}
