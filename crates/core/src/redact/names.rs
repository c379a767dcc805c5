//! Secrets that nobody marked, told by the name that they stand under.

use aho_corasick::AhoCorasick;

use crate::catalog::entries::SecretWords;
use crate::value::Value;

pub struct SecretNames {
    /// `None` only if the word list is too large to compile; then every name counts as secret.
    finder: Option<AhoCorasick>,
    words: SecretWords,
}

/// What follows the last separator, or the last capital in camel case.
fn last_word(name: &str) -> &str {
    let word = name.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or(name);
    let hump =
        word.as_bytes().windows(2).rposition(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    hump.map_or(word, |at| &word[at + 1..])
}

impl SecretNames {
    pub fn new(words: &SecretWords) -> Self {
        let spellings = words.names.iter().flat_map(|name| ["_", "-", ""].map(|joint| name.replace('_', joint)));
        let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(spellings).ok();
        Self { finder, words: words.clone() }
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.finder.as_ref().is_none_or(|finder| finder.is_match(text))
    }

    /// `secret_id` names a secret and is not one.
    pub fn has_harmless_ending(&self, name: &str) -> bool {
        let last = last_word(name);
        self.words.harmless_endings.iter().any(|ending| ending.eq_ignore_ascii_case(last))
    }

    pub fn is_secret(&self, name: &str) -> bool {
        self.occur_in(name) && !self.has_harmless_ending(name)
    }

    /// Whether `key` is the value in an object such as `{ name = "DB_PASSWORD", value = "…" }`.
    pub fn is_secret_pair(&self, object: &Value, key: &str) -> bool {
        let is_label = |name: &str| self.words.pair_names.iter().any(|known| known.eq_ignore_ascii_case(name));
        key.eq_ignore_ascii_case(&self.words.pair_value)
            && object
                .entries()
                .iter()
                .any(|(name, label)| is_label(name) && label.as_str().is_some_and(|label| self.is_secret(label)))
    }

    /// The secrets that free text spells out: `PASSWORD=…` in a script, or `user:…@` in a URL.
    pub fn spelled_out<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let word = |rest: &'t str| {
            let rest = rest.trim_start_matches([' ', '"', '\'', '\\']);
            let end = rest.char_indices().take(256).find(|(_, c)| c.is_whitespace() || "\"';,&\\".contains(*c));
            end.map_or_else(|| rest.get(..rest.floor_char_boundary(256)).unwrap_or(rest), |(at, _)| &rest[..at])
        };
        let assigned = self.finder.iter().flat_map(move |finder| finder.find_iter(text)).filter_map(move |found| {
            let tail = text[found.end()..]
                .bytes()
                .take(32)
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
                .count();
            let rest = text[found.end() + tail..].trim_start_matches(['"', '\'', '\\', ' ']);
            // A colon without a space after it is part of an ARN.
            let value = rest
                .strip_prefix('=')
                .or(rest.strip_prefix(':').filter(|value| value.starts_with([' ', '"', '\'', '\\'])))?;
            (!self.has_harmless_ending(&text[found.start()..found.end() + tail])).then(|| word(value))
        });
        let in_urls = memchr::memmem::find_iter(text.as_bytes(), "://").filter_map(move |at| {
            let authority = word(&text[at + 3..]).split('/').next()?;
            Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
        });
        assigned.chain(in_urls).filter(|secret| !secret.is_empty())
    }
}
