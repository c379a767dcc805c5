//! Small helpers for text that people read.

use std::borrow::Cow;
use std::fmt::Write;

/// Control characters and the marks that reorder text: either can forge what a terminal or a page shows.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text on one line, with unprintable characters written as HCL escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if crate::json::scan::is_printable_ascii(text) || !text.chars().any(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            c if is_unprintable(c) => drop(write!(out, "\\u{:04x}", u32::from(c))),
            c => out.push(c),
        }
    }
    Cow::Owned(out)
}

/// An HCL string literal that means exactly this text: nothing in it is a template.
pub fn hcl_string(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace("${", "$${").replace("%{", "%%{");
    format!("\"{}\"", printable(&escaped))
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

pub fn plural(noun: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|ending| noun.ends_with(ending));
    match noun.strip_suffix('y') {
        Some(stem) if !ends(&["ay", "ey", "oy"]) => format!("{stem}ies"),
        _ if ends(&["ss", "us", "alias", "x", "ch", "sh"]) => format!("{noun}es"),
        _ if ends(&["s"]) => noun.to_owned(),
        _ => format!("{noun}s"),
    }
}

/// `12345` as `12,345`.
pub fn number(n: usize) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", number(n / 1000), n % 1000) }
}

/// "1 policy", "2 policies".
pub fn count(n: usize, noun: &str) -> String {
    format!("{} {}", number(n), if n == 1 { noun.to_owned() } else { plural(noun) })
}

/// "a", "a and b", "a, b and c".
pub fn list<S: AsRef<str>>(items: &[S]) -> String {
    match items {
        [] => String::new(),
        [only] => only.as_ref().to_owned(),
        [rest @ .., last] => {
            format!("{} and {}", rest.iter().map(S::as_ref).collect::<Vec<_>>().join(", "), last.as_ref())
        }
    }
}

/// Like [`list`], but ends in "and 3 more" after `most` items.
pub fn short_list(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = items.len().saturating_sub(most);
    let mut shown: Vec<String> = items.take(most).collect();
    if rest > 0 {
        shown.push(format!("{} more", number(rest)));
    }
    list(&shown)
}

/// Whether the text holds this lower-case word, in any case.
pub fn holds_word(text: &str, word: &str) -> bool {
    if text.chars().any(char::is_uppercase) { text.to_lowercase().contains(word) } else { text.contains(word) }
}

/// `_2` before `_10`.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    alphanumeric_sort::compare_str(a, b)
}

/// At most `most` characters, keeping the start.
pub fn cut_end(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// The short word for a resource of this type: `azurerm_traffic_manager_profile` is a profile.
pub fn noun(type_name: &str) -> &str {
    let is_version =
        |word: &str| word.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    type_name.rsplit('_').find(|word| !word.is_empty() && !is_version(word)).unwrap_or("resource")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hcl_strings_hold_no_template_or_line_break() {
        assert_eq!(hcl_string("a\"${x}%{y}\\\n\u{1b}"), r#""a\"$${x}%%{y}\\\n\u001b""#);
    }

    #[test]
    fn counts_read_as_english() {
        assert_eq!(count(2, "policy"), "2 policies");
        assert_eq!(count(2, "key"), "2 keys");
        assert_eq!(count(12_005, "address"), "12,005 addresses");
        assert_eq!(count(1, noun("kubernetes_secret_v1")), "1 secret");
    }
}
