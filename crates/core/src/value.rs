//! A JSON value that borrows from the plan's text, and paths into it.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use smallvec::SmallVec;

pub type Entry<'a> = (Cow<'a, str>, Value<'a>);
pub type Texts<'v> = SmallVec<[Cow<'v, str>; 2]>;

#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(serde_json::Number),
    Text(Cow<'a, str>),
    List(Box<[Value<'a>]>),
    /// Sorted by key.
    Map(Box<[Entry<'a>]>),
}

pub static NULL: Value<'static> = Value::Null;

impl<'a> Value<'a> {
    pub fn entry(&self, key: &str) -> Option<&Self> {
        let entries = self.entries();
        entries.binary_search_by(|(name, _)| name.as_ref().cmp(key)).ok().map(|at| &entries[at].1)
    }

    /// The value under this key, or null.
    pub fn get(&self, key: &str) -> &Self {
        self.entry(key).unwrap_or(&NULL)
    }

    pub fn at(&self, index: usize) -> &Self {
        self.items().get(index).unwrap_or(&NULL)
    }

    pub fn entries(&self) -> &[Entry<'a>] {
        if let Value::Map(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = self { items } else { &[] }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn into_text(self) -> Option<Cow<'a, str>> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Value::Bool(true))
    }

    /// Providers write "nothing" as `null`, `""`, `[]` or `{}`, as they please.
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

    /// A non-empty scalar as text.
    pub fn scalar(&self) -> Option<Cow<'_, str>> {
        match self {
            Value::Text(text) if !text.is_empty() => Some(Cow::Borrowed(text)),
            Value::Number(number) => Some(Cow::Owned(number.to_string())),
            Value::Bool(flag) => Some(Cow::Borrowed(if *flag { "true" } else { "false" })),
            _ => None,
        }
    }

    /// The object or list that a string holds as JSON, as policies do.
    pub fn embedded(&self) -> Option<Value<'_>> {
        let text = self.as_str().filter(|text| text.trim_start().starts_with(['{', '[']))?;
        serde_json::from_str(text).ok()
    }

    /// Calls `found` with each value at the path, passing through lists and JSON strings.
    pub fn visit(&self, path: &[String], found: &mut dyn FnMut(&Value<'_>)) {
        match (self, path.split_first()) {
            (Value::List(items), _) => items.iter().for_each(|item| item.visit(path, found)),
            (_, None) => found(self),
            (Value::Map(_), Some((key, rest))) => self.get(key).visit(rest, found),
            _ => self.embedded().iter().for_each(|inner| inner.visit(path, found)),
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
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Step {
    Index(usize),
    Key(String),
}

impl Step {
    pub fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Text(key) => Some(Step::Key(key.to_string())),
            Value::Number(number) => number.as_u64().and_then(|n| usize::try_from(n).ok()).map(Step::Index),
            _ => None,
        }
    }

    pub fn key(&self) -> Option<&str> {
        if let Step::Key(key) = self { Some(key) } else { None }
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Value::Number(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Value::Number(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(serde_json::Number::from_f64(number).map_or(Value::Null, Value::Number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Value::Text(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Value::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        // Gathered on the stack, so that most lists and maps take one allocation of the exact size.
        let mut items = SmallVec::<[Value; 8]>::new();
        while let Some(item) = access.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items.into_iter().collect()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut entries = SmallVec::<[Entry; 16]>::new();
        while let Some((key, value)) = access.next_entry::<Value, Value>()? {
            entries.push((key.into_text().unwrap_or_default(), value));
        }
        if !entries.is_sorted_by(|a, b| a.0 <= b.0) {
            entries.sort_by(|a, b| a.0.cmp(&b.0));
        }
        Ok(Value::Map(entries.into_iter().collect()))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Value<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}
