//! The rules, keys and guards by their ids.

use serde::{Deserialize, Serialize};

use super::citation::{Citation, Cited};
use super::describe::{behaviour, guard_fact, key_fact};
use super::pattern::{Glob, TypePattern};
use super::sign::{Sign, SignFacts};
use super::{Catalog, Confidence, Evidence};
use crate::prose;
use crate::prose::Prose;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Rule,
    Key,
    Guard,
    /// What inference goes by.
    Sign,
}

/// One entry of `orphanmap rules --format json`. A family is one, and is described by its first member.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub id: String,
    pub kind: EntryKind,
    /// For a rule, its parents.
    pub types: Vec<String>,
    pub children: Vec<String>,
    pub behaviour: Prose,
    pub why: Option<Prose>,
    pub confidence: Confidence,
    pub evidence: Option<Evidence>,
    /// Of a sign: how often it is right, in percent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<u8>,
    pub source: Option<String>,
    pub file: String,
}

impl Listed {
    fn new(kind: EntryKind, citation: Citation, types: &TypePattern, behaviour: Prose) -> Self {
        Self {
            id: citation.id.to_owned(),
            kind,
            types: types.written(),
            children: Vec::new(),
            behaviour,
            why: citation.why.map(Prose::read),
            confidence: citation.confidence,
            evidence: citation.evidence,
            precision: None,
            source: citation.source.map(str::to_owned),
            file: citation.file.to_owned(),
        }
    }

    fn of_sign(sign: Sign) -> Self {
        let SignFacts { id, meaning, precision, .. } = sign.facts();
        Self {
            id: id.to_owned(),
            kind: EntryKind::Sign,
            types: Vec::new(),
            children: Vec::new(),
            behaviour: prose!("Where no rule speaks: {}.", Prose::read(meaning)),
            why: sign.record().map(|record| Prose::read(&record)),
            confidence: sign.confidence(),
            evidence: Some(Evidence::Inferred),
            precision,
            source: Some("docs/detection.md#signs".to_owned()),
            file: String::new(),
        }
    }

    /// All that it says, but for its id and source.
    pub fn sentences(&self) -> Vec<Prose> {
        const MOST_TYPES: usize = 12;
        let named = |role: &'static str, types: &[String]| {
            (!types.is_empty())
                .then(|| prose!("{}: {}", role, Prose::short_list(types.iter().map(Prose::code), MOST_TYPES)))
        };
        let is_rule = self.kind == EntryKind::Rule;
        let types = [named(if is_rule { "Parent" } else { "Type" }, &self.types), named("Child", &self.children)];
        let behaviour = if is_rule { prose!("Effect: {}", self.behaviour) } else { self.behaviour.clone() };
        types.into_iter().flatten().chain([behaviour]).chain(self.why.clone()).collect()
    }
}

impl Catalog {
    /// The entries whose id matches this glob.
    pub fn list_by_id(&self, glob: &str) -> Vec<Listed> {
        let glob = Glob::from(glob.to_owned());
        let signs = Sign::all().filter(|sign| glob.matches(sign.facts().id)).map(Listed::of_sign);
        self.list(|id, _, _| glob.matches(id)).into_iter().chain(signs).collect()
    }

    /// The entries that speak of this type.
    pub fn list_by_type(&self, type_name: &str) -> Vec<Listed> {
        let names = self.names_of(type_name);
        self.list(|_, types, children| types.matches(&names) || children.is_some_and(|all| all.may_match_child(&names)))
    }

    fn list(&self, is_wanted: impl Fn(&str, &TypePattern, Option<&TypePattern>) -> bool) -> Vec<Listed> {
        let rules = self.rules.iter().filter(|rule| is_wanted(&rule.id, &rule.parent, Some(&rule.child))).map(|rule| {
            let listed = Listed::new(EntryKind::Rule, rule.citation(), &rule.parent, behaviour(rule));
            Listed { children: rule.child.written(), ..listed }
        });
        let keys = self.keys.iter().filter(|key| is_wanted(&key.id, &key.types, None));
        let keys = keys.map(|key| Listed::new(EntryKind::Key, key.citation(), &key.types, key_fact(key)));
        let guards = self.guards.iter().filter(|guard| is_wanted(&guard.id, &guard.types, None));
        let guards =
            guards.map(|guard| Listed::new(EntryKind::Guard, guard.citation(), &guard.types, guard_fact(guard)));
        let mut all = Vec::from_iter(rules.chain(keys).chain(guards));
        all.dedup_by(|member, first| {
            let is_family = (&member.id, &member.file) == (&first.id, &first.file);
            for (more, known) in [(&mut member.types, &mut first.types), (&mut member.children, &mut first.children)] {
                let new = Vec::from_iter(more.extract_if(.., |name| is_family && !known.contains(name)));
                known.extend(new);
            }
            is_family
        });
        all
    }
}
