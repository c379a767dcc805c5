//! One SVG element.

use crate::Act;
use crate::scene::{Rect, Style};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shape {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub text: String,
    pub children: Vec<Shape>,
    /// What a click does, where the drawing is interactive.
    pub act: Option<Act>,
}

impl Shape {
    pub fn new(tag: &'static str) -> Self {
        Self { tag, ..Self::default() }
    }

    pub fn rect(rect: Rect, radius: i32) -> Self {
        let shape = Self::new("rect").with("x", rect.x).with("y", rect.y);
        shape.with("width", rect.width).with("height", rect.height).with("rx", radius)
    }

    pub fn text(x: i32, y: i32, style: Style, text: String) -> Self {
        let shape = Self { text, ..Self::new("text") }.with("x", x).with("y", y).with("font-size", style.font_size());
        if style == Style::Faint { shape } else { shape.with("font-weight", 600) }
    }

    /// A group whose tooltip is also its name for screen readers.
    pub fn button(act: &Act, description: &str) -> Self {
        let title = Self { text: description.to_owned(), ..Self::new("title") };
        Self { act: Some(act.clone()), ..Self::new("g") }.holding([title])
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.attributes.push((name, value.to_string()));
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Shape>) -> Self {
        self.children.extend(children);
        self
    }
}
