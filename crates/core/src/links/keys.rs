//! The values of a resource's key, before and after its change.

use ipnet::IpNet;

use super::unknown;
use crate::catalog::Catalog;
use crate::catalog::entries::Provider;
use crate::catalog::key::Key;
use crate::catalog::template::{Selector, Template};
use crate::limit::{Limit, combinations};
use crate::plan::{Id, Plans, Resource};
use crate::value::{Texts, Value};

/// One part or scope of a key.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Slot {
    Known(String),
    /// Unknown, but equal to whatever else comes from this attribute of this instance.
    From(Id, String),
    /// Left to the provider's default, or else to this text.
    Default(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct KeyValue {
    /// The parts, and then the scopes.
    pub slots: Vec<Slot>,
    pub range: Option<IpNet>,
}

#[derive(Debug, Default, Clone)]
pub struct KeyValues {
    /// A part that holds a list gives one for each element.
    pub all: Vec<KeyValue>,
    /// A part is unknown, and is taken to be what its source suggests.
    pub is_foreseen: bool,
    /// A part is unknown, and nothing can be said of it.
    pub is_unknown: bool,
}

impl KeyValues {
    pub fn only(&self, is_wanted: &dyn Fn(&KeyValue) -> bool) -> Self {
        Self { all: self.all.iter().filter(|value| is_wanted(value)).cloned().collect(), ..*self }
    }
}

pub struct KeyReader<'r> {
    pub plans: &'r Plans<'r>,
    pub catalog: &'r Catalog,
    pub key: &'r Key,
    pub id: Id,
}

/// Each scope of the provider that the key is unique in, as the templates that give it.
pub fn scopes_of<'p>(provider: &'p Provider, key: &'p Key) -> impl Iterator<Item = &'p [Template]> {
    let counts = |name: &String| key.scope.as_ref().is_none_or(|names| names.contains(name));
    provider.scope.iter().filter(move |(name, _)| counts(name)).map(|(_, templates)| templates.as_slice())
}

impl Slot {
    /// Empty unless it is known.
    pub fn text(&self) -> &str {
        if let Slot::Known(text) = self { text } else { "" }
    }
}

impl KeyReader<'_> {
    fn resource(&self) -> &Resource<'_> {
        &self.plans.resources[self.id]
    }

    pub fn before(&self) -> KeyValues {
        self.read(&self.resource().before, &Value::Null, false)
    }

    pub fn after(&self) -> KeyValues {
        let resource = self.resource();
        self.read(resource.after(), &resource.unknown, resource.action.creates())
    }

    /// Whether an object made from the same configuration would get this key again. Its parent may be made anew too.
    pub fn comes_back(&self) -> bool {
        let (resource, words) = (self.resource(), &self.catalog.inference);
        let provider = self.catalog.provider_of(&resource.type_name);
        self.key.parts.iter().all(|part| {
            let is_generated =
                || words.name_prefixes.get(&part.path).is_some_and(|prefix| has_text(&resource.before, &prefix.0));
            let is_written = self.plans.sets(resource, &part.path.0).unwrap_or_else(|| !is_generated());
            (is_written || part.is_optional())
                && !part.select(&resource.before).iter().any(|text| provider.is_unique(text))
        })
    }

    /// Whether an unknown value is the provider's to choose. Modules set most arguments, if only to null, so it also is
    /// where nothing that the argument refers to changes. `None` without a configuration.
    fn is_left_to_provider(&self, path: &[String]) -> Option<bool> {
        let resource = self.resource();
        let is_null = || {
            let trace = self.plans.trace(resource, path);
            !trace.dead_end
                && trace
                    .targets
                    .iter()
                    .all(|target| self.plans.changed_instances(resource.workspace, &target.block).is_empty())
        };
        self.plans.sets(resource, path).map(|is_set| !is_set || is_null())
    }

    fn read(&self, object: &Value, unknown: &Value, is_new: bool) -> KeyValues {
        let (key, provider) = (self.key, self.catalog.provider_of(&self.resource().type_name));
        let is_open = |path: &[String]| unknown.marks(path) && self.is_left_to_provider(path) == Some(false);
        let mut values = KeyValues {
            is_unknown: key.unless.iter().any(|(path, expected)| expected.only().is_none() && is_open(&path.0)),
            ..KeyValues::default()
        };
        if values.is_unknown || !key.applies_to(object) {
            return values;
        }
        let mut choices: Vec<Vec<Slot>> =
            key.parts.iter().map(|part| self.slots(part, object, unknown, key.ignore_case, &mut values)).collect();
        for templates in scopes_of(provider, key) {
            let mut selectors = templates.iter().flat_map(Template::selectors);
            choices.push(match selectors.find(|selector| is_open(&selector.path.0)) {
                Some(selector) => self.slots(selector, object, unknown, true, &mut values),
                None => vec![match templates.iter().find_map(|template| template.fill(object).into_iter().next()) {
                    Some(text) => Slot::Known(text.to_ascii_lowercase()),
                    None if is_new => Slot::Default(String::new()),
                    None => Slot::Known(String::new()),
                }],
            });
        }
        let ranges = key.range.as_ref().map_or(vec![None], |range| {
            values.is_unknown |= unknown.marks(&range.path.0);
            range.select(object).iter().filter_map(|text| Some(Some(text.parse::<IpNet>().ok()?.trunc()))).collect()
        });
        let (most, is_whole) = combinations(choices.iter().map(Vec::len).chain([ranges.len()]));
        if !is_whole {
            self.plans.cut(Limit::Combinations, self.id);
        }
        values.all.extend((0..most).map(|mut number| {
            let mut pick = |among: usize| {
                let rest = number / among;
                std::mem::replace(&mut number, rest) % among
            };
            KeyValue {
                slots: choices.iter().map(|slots| slots[pick(slots.len())].clone()).collect(),
                range: ranges[pick(ranges.len())],
            }
        }));
        values
    }

    fn slots(
        &self,
        part: &Selector,
        object: &Value,
        unknown: &Value,
        ignores_case: bool,
        values: &mut KeyValues,
    ) -> Vec<Slot> {
        let (resource, words, path) = (self.resource(), &self.catalog.inference, &part.path.0);
        let provider = self.catalog.provider_of(&resource.type_name);
        let normal = |text: &str| {
            let mut out = String::new();
            // A DNS name is written with and without its last dot.
            provider
                .push_normal(provider.synonyms.get(text).map_or(text, String::as_str).trim_end_matches('.'), &mut out);
            if ignores_case { out.to_lowercase() } else { out }
        };
        let known = |object: &Value| part.select(object).iter().map(|text| Slot::Known(normal(text))).collect();
        if !unknown.marks(path) || has_text(object, path) {
            values.is_unknown |= unknown.marks(path);
            return known(object);
        }
        let is_forcing = || resource.replace_paths.iter().any(|forcing| forcing[0].key() == Some(&path[0]));
        let found = match self.is_left_to_provider(path) {
            Some(true) if part.is_optional() && !is_forcing() && !words.is_own_name(path, resource) => {
                return part.select(object).iter().map(|text| Slot::Default(normal(text))).collect();
            }
            Some(false) if unknown::stays_the_same(self.plans, words, resource, path) => known(&resource.before),
            Some(false) => Vec::from_iter(
                unknown::source(self.plans, words, resource, path).map(|(id, name)| Slot::From(id, name)),
            ),
            // The provider makes one up.
            _ => Vec::new(),
        };
        values.is_foreseen = true;
        values.is_unknown |= found.is_empty();
        found
    }
}

pub fn has_text(object: &Value, path: &[String]) -> bool {
    let mut texts = Texts::new();
    object.texts(path, &mut texts);
    !texts.is_empty()
}
