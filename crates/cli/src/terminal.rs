//! Lines for a terminal. Every piece of text passes through `printable`: a stored report can hold anything.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use orphanmap_core::text::printable;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const CODE: Style = AnsiColor::Cyan.on_default();

#[derive(Default)]
pub struct Lines(pub String);

impl Lines {
    pub fn line(&mut self, depth: usize, style: Style, text: &str) {
        let _ = writeln!(self.0, "{}{style}{}{style:#}", "  ".repeat(depth), printable(text));
    }

    pub fn plain(&mut self, depth: usize, text: &str) {
        self.line(depth, PLAIN, text);
    }

    pub fn code(&mut self, depth: usize, text: &str) {
        text.lines().for_each(|line| self.line(depth, CODE, line));
    }

    pub fn blank(&mut self) {
        self.0.push('\n');
    }

    /// A heading after a blank line.
    pub fn heading(&mut self, depth: usize, text: &str) {
        self.blank();
        self.line(depth, BOLD, text);
    }
}
