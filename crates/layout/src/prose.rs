//! Text that must fit, and sentences that mark code with backticks.

/// The parts of a sentence, each with whether it is code. No part holds a backtick.
pub fn spans(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    sentence.split('`').zip([false, true].into_iter().cycle()).filter(|(part, _)| !part.is_empty())
}

/// East Asian scripts and emoji take two columns of a monospace font.
fn columns_of(c: char) -> usize {
    if c >= '\u{2e80}' || ('\u{1100}'..='\u{115f}').contains(&c) { 2 } else { 1 }
}

pub fn columns(text: &str) -> usize {
    text.chars().map(columns_of).sum()
}

fn cut_to(chars: impl Iterator<Item = char>, room: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |c: &char| {
        used += columns_of(*c);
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
