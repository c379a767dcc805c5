//! Secrets that nobody marked, told by the name that they stand under.

use std::cell::RefCell;
use std::ops::Range;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::contiguous::NFA;
use aho_corasick::{Input, MatchKind};

use crate::catalog::entries::SecretWords;
use crate::json::ByText;
use crate::value::Value;

/// A plan repeats a few thousand names. Any more are the keys of maps, which do not come again.
const MAX_REMEMBERED: usize = 8192;

pub struct SecretNames {
    /// The whole words, and then the parts. `None` only if they are too many to compile; then all is secret.
    finder: Option<NFA>,
    words: SecretWords,
    remembered: RefCell<ByText<bool>>,
}

/// Whether words part at this offset: at a separator, a digit, or a capital in camel case.
fn is_boundary(text: &str, at: usize) -> bool {
    match text.as_bytes().get(at.wrapping_sub(1)..=at) {
        Some([a, b]) if a.is_ascii_alphabetic() && b.is_ascii_alphabetic() => {
            a.is_ascii_lowercase() && b.is_ascii_uppercase()
        }
        _ => true,
    }
}

impl SecretNames {
    pub fn new(words: &SecretWords) -> Self {
        let spellings = words.names.iter().flat_map(|name| ["_", "-", ""].map(|joint| name.replace('_', joint)));
        // The crate's `AhoCorasick` would bring all three of its automata into the page.
        let mut builder = NFA::builder();
        builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest);
        let finder = builder.build(words.words.iter().cloned().chain(spellings)).ok();
        Self { finder, words: words.clone(), remembered: RefCell::default() }
    }

    /// Where the text has a word like `password`.
    pub fn places_in<'t>(&'t self, text: &'t str) -> impl Iterator<Item = Range<usize>> {
        let is_part = |found: &aho_corasick::Match| found.pattern().as_usize() >= self.words.words.len();
        (self.finder.iter().flat_map(move |finder| finder.try_find_iter(Input::new(text))).flatten())
            .filter(move |found| is_part(found) || (is_boundary(text, found.start()) && is_boundary(text, found.end())))
            .map(|found| found.range())
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.finder.is_none() || self.places_in(text).next().is_some()
    }

    /// `secret_id` names a secret and is not one.
    pub fn has_harmless_ending(&self, name: &str) -> bool {
        self.words.harmless_endings.iter().any(|ending| {
            let start = name.len().saturating_sub(ending.len());
            name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()) && is_boundary(name, start)
        })
    }

    /// `http_tokens = "required"` is a setting, and an ARN only says where a secret is kept.
    pub fn is_harmless_value(&self, text: &str) -> bool {
        let start = text[..text.floor_char_boundary(256)].to_ascii_lowercase();
        text.is_empty() || self.words.harmless_values.iter().any(|glob| glob.matches(&start))
    }

    pub fn is_secret(&self, name: &str) -> bool {
        let mut remembered = self.remembered.borrow_mut();
        if let Some(&is_secret) = remembered.get(name) {
            return is_secret;
        }
        let own = self.words.harmless_starts.iter().find_map(|start| name.strip_prefix(start.as_str())).unwrap_or(name);
        let is_secret = self.occur_in(own) && !self.has_harmless_ending(own);
        if remembered.values().len() < MAX_REMEMBERED {
            remembered.get_or_add(name, || is_secret);
        }
        is_secret
    }

    /// Whether the next of a command's arguments is a secret, as after `--password`.
    pub fn is_secret_flag(&self, argument: &str) -> bool {
        argument.starts_with('-') && !argument.contains(['=', ' ']) && self.is_secret(argument)
    }

    fn is_label(&self, key: &str) -> bool {
        self.words.pair_names.iter().any(|known| known.eq_ignore_ascii_case(key))
    }

    /// The key of the value in an object such as `{ name = "DB_PASSWORD", value = "…" }`.
    pub fn pair_value(&self) -> &str {
        &self.words.pair_value
    }

    pub fn is_secret_pair(&self, object: &Value, key: &str) -> bool {
        let names_secret = |label: &Value| label.as_str().is_some_and(|label| self.is_secret(label));
        key.eq_ignore_ascii_case(self.pair_value())
            && object.entries().iter().any(|(name, label)| self.is_label(name) && names_secret(label))
    }
}
