//! What we know about a pair of types.

use std::collections::BTreeMap;

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::citation::{Evidence, id, paragraph};
use super::condition::{Condition, Conditions};
use super::pattern::{OneOrMany, TypePattern};
use super::template::{Path, Selector, Template};
use crate::version::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Orphaned,
    Stripped,
    Blocked,
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Orphaned, Kind::Stripped, Kind::Blocked];

    pub fn word(self) -> &'static str {
        match self {
            Kind::Orphaned => "orphaned",
            Kind::Stripped => "stripped",
            Kind::Blocked => "blocked",
        }
    }

    /// Tells the kinds apart without colour.
    pub fn symbol(self) -> &'static str {
        match self {
            Kind::Orphaned => "✕",
            Kind::Stripped => "⊖",
            Kind::Blocked => "⊘",
        }
    }
}

/// Sorts the surest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    #[default]
    Certain,
    Likely,
    Possible,
}

impl Confidence {
    /// The less sure of the two, as for a claim that needs both.
    pub fn weakest(self, other: Self) -> Self {
        self.max(other)
    }

    pub fn word(self) -> &'static str {
        match self {
            Confidence::Certain => "certain",
            Confidence::Likely => "likely",
            Confidence::Possible => "possible",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Deletes,
    Detaches,
    Blocks,
    None,
}

/// What happens to the parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Delete,
    Update,
    Create,
    /// The create that follows the delete.
    Replace,
}

/// The parent's argument that manages the same thing as the child.
#[derive(Debug, Clone)]
pub enum Inline {
    /// Anything that these arguments lose was the child's.
    Whole(Vec<Path>),
    /// Paths in the parent, each with its counterpart in the child.
    Keyed(Vec<(Selector, Selector)>),
}

impl Inline {
    /// The paths in the parent.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Inline::Whole(paths) => paths.iter().collect(),
            Inline::Keyed(fields) => fields.iter().map(|(parent, _)| &parent.path).collect(),
        }
    }
}

struct InlineVisitor;

impl<'de> Visitor<'de> for InlineVisitor {
    type Value = Inline;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an argument's name, a list of them, or a table from the parent's paths to the child's")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Inline, E> {
        OneOrMany::default().visit_str(text).map(|paths| Inline::Whole(paths.0))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<Inline, A::Error> {
        OneOrMany::default().visit_seq(access).map(|paths| Inline::Whole(paths.0))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Inline, A::Error> {
        std::iter::from_fn(|| access.next_entry().transpose()).collect::<Result<_, _>>().map(Inline::Keyed)
    }
}

impl<'de> Deserialize<'de> for Inline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(InlineVisitor)
    }
}

/// Each path in the child, with the templates over the parent that it may equal.
pub type LinkSpec = BTreeMap<Selector, OneOrMany<Template>>;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(default, deserialize_with = "id")]
    pub id: String,
    pub evidence: Option<Evidence>,
    pub parent: TypePattern,
    pub child: TypePattern,
    #[serde(default)]
    pub link: LinkSpec,
    /// Entries of the link that read the same on both sides. They move there once the file is read.
    #[serde(default)]
    same: OneOrMany<Selector>,
    /// The link's templates read the parent's own parent of this type, and not the parent.
    pub through: Option<TypePattern>,
    pub effect: Effect,
    #[serde(default)]
    on: OneOrMany<Event>,
    pub inline: Option<Inline>,
    #[serde(default)]
    pub when: Conditions,
    #[serde(default)]
    pub unless: Conditions,
    pub scope: Option<Vec<String>>,
    #[serde(default)]
    pub rewrites: bool,
    pub replaces: Option<bool>,
    #[serde(default)]
    pub resets: bool,
    /// The update deletes and creates each entry of `inline` that it changes at all.
    #[serde(default)]
    pub recreates: bool,
    /// The provider removes the child before it asks for the delete, so a refusal does not spare it.
    #[serde(default)]
    pub removed_first: bool,
    /// For `none`: harmless only while some parent has the name.
    #[serde(default)]
    pub by_name: bool,
    /// The provider fills in the link, and no other resource stands for it.
    #[serde(default)]
    pub computed: bool,
    #[serde(default)]
    pub confidence: Confidence,
    #[serde(default)]
    pub fallback: bool,
    #[serde(default, deserialize_with = "paragraph")]
    pub why: Option<String>,
    #[serde(default, deserialize_with = "paragraph")]
    pub advice: Option<String>,
    pub mend: Option<Mend>,
    #[serde(default, deserialize_with = "paragraph")]
    pub source: Option<String>,
    /// The file that it comes from.
    #[serde(skip)]
    pub file: String,
}

impl Rule {
    pub(super) fn link_the_same(&mut self) {
        for selector in std::mem::take(&mut self.same.0) {
            self.link.entry(selector.clone()).or_default().0.push(selector.into());
        }
    }

    pub(super) fn type_patterns(&mut self) -> impl Iterator<Item = &mut TypePattern> {
        let conditions = self.when.0.iter_mut().chain(&mut self.unless.0);
        let updated =
            conditions.filter_map(|found| if let Condition::Updates(types) = found { Some(types) } else { None });
        [&mut self.parent, &mut self.child].into_iter().chain(&mut self.through).chain(updated)
    }

    pub fn applies_on(&self, event: Event) -> bool {
        if !self.on.0.is_empty() {
            return self.on.0.contains(&event);
        }
        // A harmless pair is harmless whatever happens, which lets a user switch off any of our rules.
        self.effect == Effect::None || event == Event::Delete || (event == Event::Update && self.inline.is_some())
    }

    /// Whether it covers the pair of types, each given by its old and new names.
    pub fn is_about(&self, parent: &[String], child: &[String]) -> bool {
        self.parent.matches(parent) && self.child.matches_child(child, parent)
    }

    pub fn nests(&self) -> bool {
        self.link.values().flat_map(|templates| &templates.0).any(|template| template.nests)
    }

    /// The versions that it is limited to.
    pub fn versions(&self) -> Option<&Range> {
        self.when
            .0
            .iter()
            .find_map(|condition| if let Condition::Version(range) = condition { Some(range) } else { None })
    }

    /// The link's entries that name the parent, as opposed to those that only narrow it down.
    pub fn naming_entries(&self) -> impl Iterator<Item = (&Selector, &[Template])> {
        let entries = self.link.iter().map(|(selector, templates)| (selector, templates.0.as_slice()));
        entries.filter(|(selector, templates)| {
            !selector.is_optional() && templates.iter().any(|t| t.paths().next().is_some())
        })
    }

    /// What is wrong with it beyond its syntax.
    pub(super) fn mistake(&self) -> Option<&'static str> {
        let reads_parent = self.link.values().flat_map(|templates| &templates.0).any(|t| t.paths().next().is_some());
        if self.link.is_empty() && self.effect != Effect::None {
            Some("expected a `link`, such as { bucket = \"{name}\" }; only effect = \"none\" may leave it out")
        } else if !self.link.is_empty() && !reads_parent {
            Some("expected a placeholder such as \"{name}\" in the `link`; without braces it is a constant")
        } else if self.by_name && self.effect != Effect::None {
            Some("`by_name` limits a harmless pair; expected effect = \"none\"")
        } else if self.through.is_some() && (self.link.is_empty() || self.nests()) {
            Some("`through` says where the link's placeholders are read; expected a `link` without `/**`")
        } else if !self.parent.extensions.is_empty() {
            Some("`{parent}` belongs in `child`; expected a type or a glob in `parent`")
        } else if self.inline.as_ref().is_some_and(|inline| inline.paths().is_empty()) {
            Some("expected at least one argument in `inline`")
        } else if self.recreates && !matches!(self.inline, Some(Inline::Keyed(_))) {
            Some("`recreates` speaks of entries; expected a table in `inline`")
        } else {
            None
        }
    }
}

/// HCL that lifts a block, for another resource of the child's type.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mend {
    /// That resource has the parent's `id` in this attribute.
    pub naming: String,
    /// `PARENT` stands for a reference to the parent.
    pub hcl: String,
}
