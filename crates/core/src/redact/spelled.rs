//! Secrets that free text spells out, as scripts, manifests and URLs do.

use super::names::SecretNames;

/// Bounds the work at each place in the text.
const MAX_WORD: usize = 256;
const MAX_NAME: usize = 40;
const QUOTES: [char; 3] = ['"', '\'', '\\'];
const PEM_KEY: &str = "PRIVATE KEY-----";

pub fn occurs_in(text: &str, names: &SecretNames) -> bool {
    text.contains([' ', '=', ':'])
        && (assigned(text, names).chain(in_urls(text)).next().is_some() || text.contains(PEM_KEY))
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-".contains(byte)
}

fn is_padding(c: char) -> bool {
    c == ' ' || QUOTES.contains(&c)
}

/// What follows the `=` or `:` that the text starts with.
fn after_assignment(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(is_padding);
    // A colon without a space or a quote after it is part of an ARN.
    text.strip_prefix('=').or(text.strip_prefix(':').filter(|value| value.starts_with(is_padding)))
}

/// The values in `PASSWORD=…`, `password: …`, `--password …` and `name: PASSWORD, value: …`.
pub fn assigned<'t>(text: &'t str, names: &'t SecretNames) -> impl Iterator<Item = &'t str> {
    names.places_in(text).filter_map(move |place| {
        let bytes = text.as_bytes();
        let start =
            place.start - bytes[..place.start].iter().rev().take(MAX_NAME).take_while(|b| is_name_byte(b)).count();
        let end = place.end + bytes[place.end..].iter().take(MAX_NAME).take_while(|b| is_name_byte(b)).count();
        let (name, rest) = (&text[start..end], &text[end..text.floor_char_boundary(end + MAX_WORD)]);
        let in_pair = || {
            let next = rest.trim_start_matches(|c: char| is_padding(c) || c.is_whitespace() || c == ',');
            after_assignment(next.strip_prefix(names.pair_value())?)
        };
        let after_flag = || rest.strip_prefix(' ').filter(|value| name.starts_with("--") && !value.starts_with('-'));
        let value = after_assignment(rest).or_else(in_pair).or_else(after_flag)?.trim_start_matches(is_padding);
        let word = value.split(|c: char| c.is_whitespace() || "\"';,&\\".contains(c)).next()?;
        (!names.has_harmless_ending(name) && !names.is_harmless_value(word)).then_some(word)
    })
}

/// The passwords in `scheme://user:…@host`, however long: a token can have thousands of characters.
pub fn in_urls(text: &str) -> impl Iterator<Item = &str> {
    let has_login = memchr::memchr(b'@', text.as_bytes()).is_some();
    let starts = has_login.then(|| text.match_indices("://")).into_iter().flatten();
    starts.flat_map(|(at, mark)| {
        let mut parts = text[at + mark.len()..].split(|c: char| c == '/' || c == '"' || c.is_whitespace());
        let authority = parts.next().unwrap_or_default();
        // The password may have an `@` in it, and so may what follows the host.
        let logins = [authority.split_once('@'), authority.rsplit_once('@')].into_iter().flatten();
        logins.filter_map(|(login, _)| Some(login.split_once(':')?.1)).filter(|password| !password.is_empty())
    })
}
