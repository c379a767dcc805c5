//! The catalog in words, for `orphanmap rules` and the page.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::citation::{Citation, Cited};
use super::condition::Condition;
use super::key::{Guard, Key, Refuses, Settings, Taken};
use super::rule::{Effect, Event, Inline, Rule};
use super::{Catalog, Confidence, Evidence};
use crate::prose;
use crate::prose::Prose;
use crate::sort::Gather;
use crate::text::list;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleSummary {
    pub id: String,
    pub evidence: Option<Evidence>,
    /// The types on the other side of the rule.
    pub types: Vec<String>,
    /// What happens, with its conditions.
    pub behaviour: Prose,
    pub why: Option<Prose>,
    pub source: Option<String>,
    pub file: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TypeSummary {
    pub name: String,
    pub facts: Vec<Prose>,
    pub as_parent: Vec<RuleSummary>,
    pub as_child: Vec<RuleSummary>,
}

pub(super) fn behaviour(rule: &Rule) -> Prose {
    let mut clauses = Vec::new();
    if rule.by_name {
        return "the reference is harmless while some parent has that name".into();
    }
    if rule.effect == Effect::None {
        clauses.push("the reference is harmless".into());
    } else {
        if rule.applies_on(Event::Delete) {
            clauses.push(match rule.effect {
                Effect::Deletes => "deleting the parent deletes the child".into(),
                Effect::Blocks => "the child blocks the parent's delete".into(),
                _ => "deleting the parent cuts the child off".into(),
            });
        }
        if rule.applies_on(Event::Replace) {
            clauses.push("the child blocks the new parent's create".into());
        }
        let arguments: BTreeSet<&String> = rule.inline.iter().flat_map(Inline::paths).map(|path| &path.0[0]).gather();
        let through = Prose::list(arguments.into_iter().map(Prose::code));
        for (event, verb) in [(Event::Update, "updating"), (Event::Create, "creating")] {
            clauses.extend(rule.applies_on(event).then(|| match (&rule.inline, rule.effect) {
                (Some(_), _) => prose!("{} the parent can strip the child through {}", verb, through),
                (None, Effect::Blocks) => prose!("the child blocks {} the parent", verb),
                (None, _) => prose!("{} the parent strips the child", verb),
            }));
        }
    }
    let mut text = Prose::join(clauses, "; ");
    text.push(&provided(rule.when.0.iter().map(Condition::describe), rule.unless.0.iter().map(Condition::describe)));
    if !rule.link.is_empty() {
        text.push(&prose!(
            " (linked by {})",
            Prose::list(rule.link.keys().map(|selector| prose!("`{}`", selector.path)))
        ));
    }
    text.push(&doubt(rule.confidence));
    text
}

/// ", if a and b, unless c or d", or nothing.
fn provided(when: impl Iterator<Item = Prose>, unless: impl Iterator<Item = Prose>) -> Prose {
    let clauses = [("if", Prose::join(when, " and ")), ("unless", Prose::join(unless, " or "))];
    Prose::join(
        clauses
            .into_iter()
            .filter(|(_, clause)| !clause.is_empty())
            .map(|(word, clause)| prose!(", {} {}", word, clause)),
        "",
    )
}

fn provided_settings(when: &Settings, unless: &Settings) -> Prose {
    let [when, unless] = [when, unless].map(|settings| settings.iter().map(|(path, expected)| expected.describe(path)));
    provided(when, unless)
}

fn doubt(confidence: Confidence) -> Prose {
    if confidence == Confidence::Certain { Prose::default() } else { prose!(" [{}]", confidence.word()) }
}

pub(super) fn key_fact(key: &Key) -> Prose {
    let Some(taken) = key.taken else { return "It has no key that you choose, so its names may repeat.".into() };
    let parts = key.parts.iter().map(|part| prose!("`{}`", part.path));
    let parts = Prose::list(parts.chain(key.range.iter().map(|range| prose!("the range in `{}`", range.path))));
    let parts = if key.single { "its scope alone".into() } else { parts };
    let create = if taken == Taken::Fails { "fails" } else { "overwrites the object" };
    let conditions = provided_settings(&key.when, &key.unless);
    prose!("Its key is {}{}. A create on a key that is taken {}{}.", parts, conditions, create, doubt(key.confidence))
}

pub(super) fn guard_fact(guard: &Guard) -> Prose {
    let what =
        if guard.refuses == Refuses::Delete { "Its delete is refused" } else { "Its key stays taken after its delete" };
    prose!("{}{}{}.", what, provided_settings(&guard.when, &guard.unless), doubt(guard.confidence))
}

fn summary(rule: &Rule, types: Vec<String>) -> RuleSummary {
    RuleSummary {
        id: rule.id.clone(),
        evidence: rule.evidence,
        types,
        behaviour: behaviour(rule),
        why: rule.why.clone().map(Prose::read),
        source: rule.source.clone(),
        file: rule.file.clone(),
    }
}

impl Catalog {
    pub fn describe(&self, type_name: &str) -> TypeSummary {
        let names = self.names_of(type_name);
        let mut facts = Vec::new();
        for entry in self.types.iter().filter(|entry| entry.name.matches(&names)) {
            facts.extend(
                entry.holds.iter().map(|noun| prose!("Holds data: destroying it is announced as losing a {}.", noun)),
            );
            facts.extend(entry.address.iter().map(|noun| prose!("A replaced {} gets a new address.", noun)));
            facts.extend(entry.hosts.iter().map(|types| prose!("Can host {}.", list(&types.written()))));
            facts.extend(entry.unique_name.then(|| "Its name is unique across accounts.".into()));
            facts.extend(entry.source.iter().map(|source| prose!("Source: {}", source)));
        }
        let keys = self.keys_of(&names).into_iter().map(|at| &self.keys[at]).map(|key| (key_fact(key), key.citation()));
        let guards = self.guards.iter().filter(|guard| guard.types.matches(&names));
        for (fact, Citation { id, evidence, why, source, .. }) in
            keys.chain(guards.map(|guard| (guard_fact(guard), guard.citation())))
        {
            let id = prose!("(`{}`{})", id, evidence.map(|found| format!(", {}", found.word())).unwrap_or_default());
            let source = source.map(|source| prose!("Source: {}", source));
            facts.push(Prose::join([fact].into_iter().chain(why.map(Prose::read)).chain([id]).chain(source), " "));
        }
        // A rule about every type says nothing about this one.
        let rules = || self.rules.iter().filter(|rule| !(rule.fallback && rule.link.is_empty()));
        TypeSummary {
            name: type_name.to_owned(),
            facts,
            as_parent: rules().filter(|r| r.parent.matches(&names)).map(|r| summary(r, r.child.written())).collect(),
            as_child: rules()
                .filter(|r| r.child.may_match_child(&names))
                .map(|r| summary(r, r.parent.written()))
                .collect(),
        }
    }

    /// Each parent type or glob, with the number of its rules.
    pub fn parents(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for glob in self.rules.iter().flat_map(|rule| &rule.parent.included) {
            *counts.entry(glob.as_str()).or_default() += 1;
        }
        counts
    }

    /// A family counts once.
    pub fn rule_count(&self) -> usize {
        self.rules.chunk_by(|a, b| a.id == b.id).count() + self.unread.rule_count
    }

    /// Whether any rule's parent is named with this type prefix.
    pub(crate) fn has_rules_for(&self, prefix: &str) -> bool {
        let mut parents = self.rules.iter().flat_map(|rule| &rule.parent.included);
        self.unread.with_rules.iter().any(|known| known == prefix)
            || parents.any(|glob| super::prefix_of(glob.as_str()) == prefix)
    }

    pub(crate) fn has_keys_for(&self, prefix: &str) -> bool {
        let mut types = self.keys.iter().flat_map(|key| &key.types.included);
        self.unread.with_keys.iter().any(|known| known == prefix)
            || types.any(|glob| super::prefix_of(glob.as_str()) == prefix)
    }
}
