//! A place in a resource's values, which knows whether it is sensitive or unknown.

use super::names::SecretNames;
use crate::plan::Resource;
use crate::value::{NULL, Step, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cover {
    Open,
    /// Under a name like `password`.
    Named,
    /// Marked by the plan or the catalog.
    Marked,
}

#[derive(Clone, Copy)]
pub struct Spot<'v> {
    pub value: &'v Value<'v>,
    /// Those of both sides: what is secret before the change is secret after it.
    masks: [&'v Value<'v>; 2],
    unknown: &'v Value<'v>,
    cover: Cover,
    /// Top-level attributes that the catalog calls secret.
    secret_attributes: &'v [String],
    names: &'v SecretNames,
}

impl<'v> Spot<'v> {
    pub fn plain(value: &'v Value<'v>, names: &'v SecretNames) -> Self {
        Self { value, masks: [&NULL; 2], unknown: &NULL, cover: Cover::Open, secret_attributes: &[], names }
    }

    pub fn masked(self, mask: &'v Value<'v>) -> Self {
        Self { masks: [mask, self.masks[0]], cover: if mask.is_true() { Cover::Marked } else { self.cover }, ..self }
    }

    /// The resource before and after the change.
    pub fn sides(resource: &'v Resource<'v>, secret_attributes: &'v [String], names: &'v SecretNames) -> (Self, Self) {
        let before = Self { secret_attributes, ..Self::plain(&resource.before, names) };
        let before = before.masked(&resource.before_sensitive).masked(&resource.after_sensitive);
        (before, Self { value: resource.after(), unknown: &resource.unknown, ..before })
    }

    pub fn is_hidden(&self) -> bool {
        // A flag or an empty value under a name like `password` gives nothing away.
        let is_trivial = self.value.is_empty() || matches!(self.value, Value::Bool(_));
        self.cover == Cover::Marked || (self.cover == Cover::Named && !is_trivial)
    }

    pub fn is_marked(&self) -> bool {
        self.cover == Cover::Marked
    }

    pub fn is_unknown(&self) -> bool {
        self.unknown.is_true()
    }

    pub fn has_unknown(&self) -> bool {
        self.unknown.marks_any()
    }

    /// This value, treated as the one at this spot: the inside of a JSON string.
    pub fn holding<'w>(self, value: &'w Value<'w>) -> Spot<'w>
    where
        'v: 'w,
    {
        Spot { value, ..self }
    }

    fn descend(self, value: &'v Value<'v>, step: impl Fn(&'v Value<'v>) -> &'v Value<'v>, cover: Cover) -> Self {
        let masks = self.masks.map(&step);
        let cover =
            if self.cover == Cover::Marked || masks.iter().any(|mask| mask.is_true()) { Cover::Marked } else { cover };
        let unknown = if self.is_unknown() { self.unknown } else { step(self.unknown) };
        Self { value, masks, unknown, cover, secret_attributes: &[], names: self.names }
    }

    pub fn key(self, key: &str) -> Self {
        self.entry(key, self.value.get(key))
    }

    fn entry(self, key: &str, value: &'v Value<'v>) -> Self {
        let cover = if self.secret_attributes.iter().any(|name| name == key) {
            Cover::Marked
        } else if self.names.is_secret(key) || self.names.is_secret_pair(self.value, key) {
            Cover::Named
        } else if self.cover == Cover::Named && self.names.has_harmless_ending(key) {
            Cover::Open
        } else {
            self.cover
        };
        self.descend(value, |mask| mask.get(key), cover)
    }

    pub fn index(self, index: usize) -> Self {
        self.descend(self.value.at(index), |mask| mask.at(index), self.cover)
    }

    pub fn step(self, step: &Step) -> Self {
        match step {
            Step::Key(key) => self.key(key),
            Step::Index(index) => self.index(*index),
        }
    }

    /// The entries that have a value.
    pub fn entries(self) -> impl Iterator<Item = (&'v str, Self)> {
        self.value
            .entries()
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(move |(key, value)| (key.as_ref(), self.entry(key, value)))
    }

    /// The keys that have a value or will have one, in order.
    pub fn keys(self) -> Vec<&'v str> {
        let unknown = self.unknown.entries().iter().filter(|(_, mask)| mask.is_true());
        let mut keys: Vec<&str> = self
            .value
            .entries()
            .iter()
            .filter(|(_, v)| !v.is_null())
            .chain(unknown)
            .map(|(key, _)| key.as_ref())
            .collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        (0..self.value.items().len()).map(move |index| self.index(index))
    }
}
