//! The catalog in words, for `orphanmap rules` and the page.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::rule::{Effect, Event, Inline, Rule};
use super::{Catalog, Confidence};
use crate::text::list;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleSummary {
    /// The types on the other side of the rule.
    pub types: Vec<String>,
    /// What happens, with its conditions.
    pub behaviour: String,
    pub why: Option<String>,
    pub source: Option<String>,
    pub file: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TypeSummary {
    pub name: String,
    pub facts: Vec<String>,
    pub as_parent: Vec<RuleSummary>,
    pub as_child: Vec<RuleSummary>,
}

fn behaviour(rule: &Rule) -> String {
    let mut clauses = Vec::new();
    if rule.by_name {
        return "the reference is harmless while some parent has that name".to_owned();
    }
    if rule.effect == Effect::None {
        clauses.push("the reference is harmless".to_owned());
    } else {
        if rule.applies_on(Event::Delete) {
            clauses.push(match rule.effect {
                Effect::Deletes => "deleting the parent deletes the child".to_owned(),
                Effect::Blocks => "the child blocks the parent's delete".to_owned(),
                _ => "deleting the parent cuts the child off".to_owned(),
            });
        }
        if rule.applies_on(Event::Replace) {
            clauses.push("the child blocks the new parent's create".to_owned());
        }
        let arguments = rule.inline.iter().flat_map(Inline::paths).map(|path| format!("`{}`", path.0[0]));
        let through = list(&arguments.collect::<std::collections::BTreeSet<_>>().into_iter().collect::<Vec<_>>());
        for (event, verb) in [(Event::Update, "updating"), (Event::Create, "creating")] {
            clauses.extend(rule.applies_on(event).then(|| match (&rule.inline, rule.effect) {
                (Some(_), _) => format!("{verb} the parent can strip the child through {through}"),
                (None, Effect::Blocks) => format!("the child blocks {verb} the parent"),
                (None, _) => format!("{verb} the parent strips the child"),
            }));
        }
    }
    let mut text = clauses.join("; ");
    for (word, joint, conditions) in [("if", " and ", &rule.when), ("unless", " or ", &rule.unless)] {
        if !conditions.0.is_empty() {
            text += &format!(", {word} {}", conditions.0.iter().map(|c| c.describe()).collect::<Vec<_>>().join(joint));
        }
    }
    let linked: Vec<String> = rule.link.keys().map(|selector| format!("`{}`", selector.path)).collect();
    if !linked.is_empty() {
        text += &format!(" (linked by {})", list(&linked));
    }
    if rule.confidence != Confidence::Certain {
        text += &format!(" [{}]", rule.confidence.word());
    }
    text
}

fn summary(rule: &Rule, types: Vec<String>) -> RuleSummary {
    RuleSummary {
        types,
        behaviour: behaviour(rule),
        why: rule.why.clone(),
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
                entry.holds.iter().map(|noun| format!("Holds data: destroying it is announced as losing a {noun}.")),
            );
            facts.extend(entry.address.iter().map(|noun| format!("A replaced {noun} gets a new address.")));
            facts.extend(entry.hosts.iter().map(|types| format!("Can host {}.", list(&types.written()))));
            facts.extend(entry.unique_name.then(|| "Its name is unique across accounts.".to_owned()));
            facts.extend(entry.source.iter().map(|source| format!("Source: {source}")));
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

    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }
}
