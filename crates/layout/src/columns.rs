//! Text that must fit into so many columns of a monospace font.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub fn columns(text: &str) -> usize {
    text.width()
}

fn cut_to(chars: impl Iterator<Item = char>, room: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < room
    };
    chars.take_while(fits).chain(['…']).collect()
}

/// Addresses differ at their end, so the start goes.
pub fn keep_end(text: &str, room: usize) -> String {
    if columns(text) <= room { text.to_owned() } else { cut_to(text.chars().rev(), room).into_iter().rev().collect() }
}

pub fn keep_start(text: &str, room: usize) -> String {
    if columns(text) <= room { text.to_owned() } else { cut_to(text.chars(), room).into_iter().collect() }
}

/// Lines of at most `room` columns, broken at spaces.
pub fn wrap(text: &str, room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if columns(line) + columns(word) < room => *line += &format!(" {word}"),
            _ => lines.push(keep_end(word, room)),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_to_the_room_in_columns() {
        assert_eq!(keep_end("module.a.b[\"key\"]", 9), "…b[\"key\"]");
        assert_eq!(keep_start("日本語のキー", 6), "日本…");
        assert_eq!(keep_end("fits", 4), "fits");
    }

    #[test]
    fn wraps_at_spaces() {
        assert_eq!(wrap("one two three", 7), ["one two", "three"]);
    }
}
