//! A JSON value that borrows from the plan's text, and paths into it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::scan::{compare, same_bytes};

/// Up to this many keys, comparing lengths one by one beats a binary search.
const FEW_KEYS: usize = 24;

pub type Entry<'a> = (Cow<'a, str>, Value<'a>);
pub type Texts<'v> = SmallVec<[Cow<'v, str>; 2]>;

#[derive(Debug, Default, Clone, Eq, Hash)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "it compares as the derived one would, only faster")]
pub enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    /// As written, so that no digit is lost.
    Number(&'a str),
    Text(Cow<'a, str>),
    List(Box<[Value<'a>]>),
    /// Sorted by key.
    Map(Box<[Entry<'a>]>),
}

pub static NULL: Value<'static> = Value::Null;

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        let same = |a: &str, b: &str| same_bytes(a.as_bytes(), b.as_bytes());
        match (self, other) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => same(a, b),
            (Value::Text(a), Value::Text(b)) => same(a, b),
            (Value::List(a), Value::List(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(&a.0, &b.0) && a.1 == b.1)
            }
            _ => false,
        }
    }
}

impl<'a> Value<'a> {
    /// A map. Of two equal keys the last counts, as in Go and JavaScript.
    pub fn from_entries(mut entries: Vec<Entry<'a>>) -> Self {
        if !entries.is_sorted_by(|a, b| compare(&a.0, &b.0).is_lt()) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Value::Map(entries.into())
    }

    pub fn entry(&self, key: &str) -> Option<&Self> {
        let entries = self.entries();
        if entries.len() <= FEW_KEYS {
            return entries
                .iter()
                .find(|(name, _)| same_bytes(name.as_bytes(), key.as_bytes()))
                .map(|(_, value)| value);
        }
        entries.binary_search_by(|(name, _)| compare(name, key)).ok().map(|at| &entries[at].1)
    }

    /// The value under this key, or null.
    #[inline]
    pub fn get(&self, key: &str) -> &Self {
        self.entry(key).unwrap_or(&NULL)
    }

    #[inline]
    pub fn at(&self, index: usize) -> &Self {
        self.items().get(index).unwrap_or(&NULL)
    }

    pub fn at_path(&self, path: &[Step]) -> &Self {
        path.iter().fold(self, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.at(*index),
        })
    }

    #[inline]
    pub fn entries(&self) -> &[Entry<'a>] {
        if let Value::Map(entries) = self { entries } else { &[] }
    }

    #[inline]
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = self { items } else { &[] }
    }

    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn into_text(self) -> Option<Cow<'a, str>> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// Moves the value under this key out, and leaves null.
    pub fn take(&mut self, key: &str) -> Self {
        let Value::Map(entries) = self else { return Value::Null };
        entries
            .iter_mut()
            .find(|(name, _)| same_bytes(name.as_bytes(), key.as_bytes()))
            .map(|(_, value)| std::mem::take(value))
            .unwrap_or_default()
    }

    pub fn into_items(self) -> impl Iterator<Item = Self> {
        if let Value::List(items) = self { items } else { Box::default() }.into_vec().into_iter()
    }

    pub fn into_entries(self) -> impl Iterator<Item = Entry<'a>> {
        if let Value::Map(entries) = self { entries } else { Box::default() }.into_vec().into_iter()
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        matches!(self, Value::Bool(true))
    }

    /// Providers write "nothing" as `null`, `""`, `[]` or `{}`, as they please.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match self {
            Value::Null => true,
            Value::Text(text) => text.is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Map(entries) => entries.is_empty(),
            Value::Bool(_) | Value::Number(_) => false,
        }
    }

    /// Whether this mask marks anything at all.
    pub fn marks_any(&self) -> bool {
        self.is_true() || self.items().iter().any(Self::marks_any) || self.entries().iter().any(|(_, v)| v.marks_any())
    }

    /// Makes this mask mark what the other marks, too.
    pub fn add_marks(&mut self, other: Self) {
        match (&mut *self, other) {
            (Value::Bool(true), _) | (_, Value::Null | Value::Bool(false)) => {}
            (Value::List(ours), Value::List(theirs)) => {
                let mut items = std::mem::take(ours).into_vec();
                items.resize(items.len().max(theirs.len()), Value::Null);
                items.iter_mut().zip(theirs).for_each(|(item, mask)| item.add_marks(mask));
                *ours = items.into();
            }
            (Value::Map(ours), Value::Map(theirs)) => {
                let mut entries = BTreeMap::<_, Self>::new();
                entries.extend(std::mem::take(ours));
                theirs.into_iter().for_each(|(key, mask)| entries.entry(key).or_default().add_marks(mask));
                *ours = entries.into_iter().collect();
            }
            (_, other) => *self = if self.marks_any() { Value::Bool(true) } else { other },
        }
    }

    /// A non-empty scalar as text.
    pub fn scalar(&self) -> Option<Cow<'_, str>> {
        match self {
            Value::Text(text) if !text.is_empty() => Some(Cow::Borrowed(text)),
            Value::Number(number) => Some(Cow::Borrowed(number)),
            Value::Bool(flag) => Some(Cow::Borrowed(if *flag { "true" } else { "false" })),
            _ => None,
        }
    }

    /// The object or list that a string holds as JSON, as policies do.
    pub fn embedded(&self) -> Option<Value<'_>> {
        Value::parse(self.as_str().filter(|text| text.trim_start().starts_with(['{', '[']))?)
    }

    /// Calls `found` with each value at the path, passing through lists and JSON strings.
    pub fn visit(&self, path: &[String], found: &mut dyn FnMut(&Value<'_>)) {
        match (self, path.split_first()) {
            (Value::List(items), _) => items.iter().for_each(|item| item.visit(path, found)),
            (_, None) => found(self),
            (Value::Map(_), Some((key, rest))) => self.get(key).visit(rest, found),
            // Only maps take a step of the path, which bounds how many strings are opened inside each other.
            _ => match self.embedded() {
                Some(Value::List(items)) => {
                    items.iter().filter(|item| !item.entries().is_empty()).for_each(|item| item.visit(path, found));
                }
                inner => inner.iter().for_each(|map| map.visit(path, found)),
            },
        }
    }

    /// The non-empty scalars at the path. Unlike [`Self::visit`], it borrows where it can.
    pub fn texts<'v>(&'v self, path: &[String], out: &mut Texts<'v>) {
        match (self, path.split_first()) {
            (Value::List(items), _) => items.iter().for_each(|item| item.texts(path, out)),
            (_, None) => out.extend(self.scalar()),
            (Value::Map(_), Some((key, rest))) => self.get(key).texts(rest, out),
            _ => self.visit(path, &mut |leaf| out.extend(leaf.scalar().map(|text| Cow::Owned(text.into_owned())))),
        }
    }

    /// Calls `found` with every non-empty string at any depth.
    pub fn strings<'v>(&'v self, found: &mut dyn FnMut(&'v str)) {
        match self {
            Value::Text(text) if !text.is_empty() => found(text),
            Value::List(items) => items.iter().for_each(|item| item.strings(found)),
            Value::Map(entries) => entries.iter().for_each(|(_, value)| value.strings(found)),
            _ => {}
        }
    }

    /// Whether this mask marks the path as a whole.
    pub fn marks_all(&self, path: &[String]) -> bool {
        self.is_true() || path.split_first().is_some_and(|(key, rest)| self.get(key).marks_all(rest))
    }

    /// Whether this mask marks the path, something above it or something beneath it.
    pub fn marks(&self, path: &[String]) -> bool {
        match (self, path.split_first()) {
            (Value::List(items), _) => items.iter().any(|item| item.marks(path)),
            (Value::Map(_), Some((key, rest))) => self.get(key).marks(rest),
            _ => self.marks_any(),
        }
    }
}

/// One step of a concrete path, as in `replace_paths`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Step {
    Index(usize),
    Key(String),
}

impl Step {
    pub fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Text(key) => Some(Step::Key(key.to_string())),
            Value::Number(number) => number.parse().ok().map(Step::Index),
            _ => None,
        }
    }

    pub fn key(&self) -> Option<&str> {
        if let Step::Key(key) = self { Some(key) } else { None }
    }
}
