//! Type names, globs and lists of them.

use serde::Deserialize;
use serde::de::{self, Deserializer, IntoDeserializer, SeqAccess, Visitor};
use wildmatch::WildMatchPattern;

use crate::json::scan::same_bytes;

/// One string or a list of them. Unlike an untagged enum, it keeps the inner type's error message.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMany<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a string or a list of strings")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        T::deserialize(text.into_deserializer()).map(|only| Self(vec![only]))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut access: A) -> Result<Self, A::Error> {
        while let Some(item) = access.next_element()? {
            self.0.push(item);
        }
        Ok(self)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

/// The crate wants a mark for any one character too, so it gets one that is no character.
type Matcher = WildMatchPattern<'*', '\u{ffff}'>;

/// Text in which `*` matches anything, and all else only itself.
#[derive(Debug, Clone, Deserialize)]
#[serde(from = "String")]
pub struct Glob {
    text: String,
    /// Only where a star stands before the end: most globs are a name, or the start of one.
    matcher: Option<Matcher>,
}

impl From<String> for Glob {
    fn from(text: String) -> Self {
        Self { matcher: text.strip_suffix('*').unwrap_or(&text).contains('*').then(|| Matcher::new(&text)), text }
    }
}

impl Glob {
    pub fn matches(&self, text: &str) -> bool {
        match (&self.matcher, self.text.as_bytes()) {
            (Some(matcher), _) => matcher.matches(text),
            (None, [start @ .., b'*']) => text.as_bytes().get(..start.len()).is_some_and(|own| same_bytes(own, start)),
            (None, name) => same_bytes(name, text.as_bytes()),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_literal(&self) -> bool {
        !self.text.contains('*')
    }
}

const PARENT: &str = "{parent}";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "OneOrMany<String>")]
pub struct TypePattern {
    pub included: Vec<Glob>,
    /// What may follow the parent's type, from patterns that start with `{parent}`.
    pub extensions: Vec<Glob>,
    pub excluded: Vec<Glob>,
}

/// Lists of types by name, for `@name` in a pattern.
pub type Lists = std::collections::BTreeMap<String, TypePattern>;

impl TryFrom<OneOrMany<String>> for TypePattern {
    type Error = String;

    fn try_from(OneOrMany(patterns): OneOrMany<String>) -> Result<Self, String> {
        let mut all = Self::default();
        for pattern in patterns {
            let (list, glob) = match (pattern.strip_prefix('!'), pattern.strip_prefix(PARENT)) {
                (Some(rest), _) => (&mut all.excluded, rest),
                (_, Some(rest)) => (&mut all.extensions, rest),
                _ => (&mut all.included, pattern.as_str()),
            };
            let name = glob.strip_prefix('@').filter(|_| !pattern.starts_with(PARENT)).unwrap_or(glob);
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-*".contains(c)) {
                return Err(format!(
                    "`{pattern}` is not a resource type; expected a name such as `aws_s3_bucket`, or a glob"
                ));
            }
            list.push(glob.to_owned().into());
        }
        if all.included.is_empty() && all.extensions.is_empty() {
            return Err("expected at least one resource type".to_owned());
        }
        Ok(all)
    }
}

fn any(globs: &[Glob], names: &[String]) -> bool {
    globs.iter().any(|glob| names.iter().any(|name| glob.matches(name)))
}

impl TypePattern {
    /// Puts each list's types in place of its `@name`.
    pub fn expand(&mut self, lists: &Lists) -> Result<(), String> {
        for globs in [&mut self.included, &mut self.excluded] {
            for named in globs.extract_if(.., |glob| glob.as_str().starts_with('@')).collect::<Vec<_>>() {
                let name = &named.as_str()[1..];
                let list = lists.get(name).ok_or_else(|| format!("expected `{name}` to be defined in `[lists]`"))?;
                globs.extend_from_slice(&list.included);
            }
        }
        Ok(())
    }

    pub fn is_plain_list(&self) -> bool {
        self.extensions.is_empty() && self.excluded.is_empty() && !self.included.iter().any(|g| g.text.starts_with('@'))
    }

    /// Whether a type with these old and new names matches.
    pub fn matches(&self, names: &[String]) -> bool {
        any(&self.included, names) && !any(&self.excluded, names)
    }

    pub fn matches_child(&self, names: &[String], parent_names: &[String]) -> bool {
        let extends = |glob: &Glob| {
            names.iter().any(|name| {
                parent_names.iter().filter_map(|parent| name.strip_prefix(parent)).any(|rest| glob.matches(rest))
            })
        };
        (any(&self.included, names) || self.extensions.iter().any(extends)) && !any(&self.excluded, names)
    }

    /// Whether it matches under some parent.
    pub fn may_match_child(&self, names: &[String]) -> bool {
        let ends_so =
            |glob: &Glob| names.iter().any(|name| name.char_indices().skip(1).any(|(at, _)| glob.matches(&name[at..])));
        (any(&self.included, names) || self.extensions.iter().any(ends_so)) && !any(&self.excluded, names)
    }

    pub fn written(&self) -> Vec<String> {
        let with = |start: &'static str, globs: &[Glob]| {
            globs.iter().map(|g| format!("{start}{}", g.as_str())).collect::<Vec<_>>()
        };
        [with("", &self.included), with(PARENT, &self.extensions), with("!", &self.excluded)].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn a_question_mark_is_itself_wherever_the_star_stands() {
        for glob in ["a?c", "a?c*", "*a?c", "a*?c"].map(|text| Glob::from(text.to_owned())) {
            assert!(glob.matches("a?c") && !glob.matches("abc"), "{glob:?}");
        }
    }
}
