//! Strips: an update in place, or a new authoritative sibling, removes what a child manages.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::decide::Decision;
use super::guess_strip::Edits;
use super::inline::{self, Entries, Fields, Tuple};
use super::walk::Walk;
use super::{Context, Harm, Outcome, Remark};
use crate::catalog::rule::{Event, Inline};
use crate::catalog::template::{ENTRY_SEPARATOR, Path, Selector};
use crate::catalog::{Confidence, Effect, Kind};
use crate::limit::Limit;
use crate::links::Edge;
use crate::plan::{Id, Resource};
use crate::value::Value;

/// What the children of one parent have asked of its arguments.
#[derive(Default)]
struct Ledger {
    /// Before and after, by rule.
    sides: HashMap<usize, (Entries, Entries)>,
    /// By top-level argument: the tuples that belonged to a child.
    owned: HashMap<String, Vec<Tuple>>,
}

pub(super) fn parent_selectors(fields: &[(Selector, Selector)]) -> Vec<&Selector> {
    fields.iter().map(|(parent, _)| parent).collect()
}

/// The path of the argument itself. Its tail is kept only for a map in a block, such as `metadata.labels`.
fn argument_path(parent: &Resource, selectors: &[&Selector], lost: &Tuple) -> Vec<String> {
    let path = &selectors[0].path.0;
    match lost.first().and_then(|value| value.split_once(ENTRY_SEPARATOR)) {
        Some(_) if parent.object().get(&path[0]).as_str().is_none() => path.clone(),
        _ => path[..1].to_vec(),
    }
}

pub(super) fn is_wholly_unknown(mask: &Value, path: &[String]) -> bool {
    mask.is_true() || path.split_first().is_some_and(|(key, rest)| is_wholly_unknown(mask.get(key), rest))
}

impl<'c, 'a> Context<'c, 'a> {
    /// Finds what updating or creating this parent strips, or is blocked by.
    pub(super) fn overwrite(&self, parent: Id, event: Event, walk: &mut Walk<'_, 'c, 'a>, outcome: &mut Outcome) {
        let mut ledger = Ledger::default();
        let mut assumptions = Vec::new();
        let edits = LazyCell::new(|| Edits::of(&self.plans.resources[parent], &self.catalog.inference));
        for edge in self.links.children(parent).filter(|edge| self.plans.resources[edge.child].exists()) {
            let mut assumed = Vec::new();
            let mut has_rule = false;
            let found = self.decisions(edge, event, &mut assumed).find_map(|decision| {
                has_rule = true;
                match decision.rule.and_then(|rule| self.catalog.rules[rule].inline.as_ref()) {
                    _ if decision.effect == Effect::None => Some((decision, Vec::new())),
                    Some(inline) => self.loses_entry(edge, event, inline, decision, &mut ledger),
                    None => Some((decision, Vec::new())),
                }
            });
            let guess = || (!has_rule && event == Event::Update).then(|| self.guess_strip(edge, &edits)).flatten();
            match found.or_else(guess) {
                None => assumptions.append(&mut assumed),
                Some((decision, _)) if decision.effect == Effect::None || walk.is_doomed(edge.child) => {}
                Some((Decision { effect: Effect::Blocks, confidence, rule, remarks }, argument)) => {
                    let (holder, child, via) = (parent, edge.child, Vec::new());
                    outcome.harms.push(Harm {
                        kind: Kind::Blocked,
                        confidence,
                        parent,
                        holder,
                        child,
                        via,
                        event,
                        rule,
                        argument,
                        remarks,
                        is_supposed: false,
                    });
                }
                Some((decision, argument)) => walk.strip(edge, event, decision, argument),
            }
        }
        assumptions.sort_unstable();
        assumptions.dedup();
        outcome.assumptions.extend(assumptions.into_iter().map(|assumption| (parent, assumption)));
        if event == Event::Update {
            outcome.unowned.extend(self.unowned(parent, &ledger.owned));
        }
    }

    fn loses_entry(
        &self,
        edge: Edge,
        event: Event,
        inline: &Inline,
        mut decision: Decision,
        ledger: &mut Ledger,
    ) -> Option<(Decision, Vec<String>)> {
        let (parent, child) = (&self.plans.resources[edge.parent], &self.plans.resources[edge.child]);
        // An argument that the provider computes anew is not being overwritten.
        if inline.paths().iter().all(|path| is_wholly_unknown(&parent.unknown, &path.0)) {
            let path = &inline.paths().first()?.0[..1];
            decision.confidence = Confidence::Possible;
            decision.remarks.push(Remark::PartlyUnknown);
            return (self.is_configured(edge.parent, &path[0]) && decision.effect != Effect::Blocks)
                .then(|| (decision, path.to_vec()));
        }
        let argument = match inline {
            Inline::Whole(paths) => {
                let lost = paths.iter().find(|path| event == Event::Create || loses_anything(parent, path))?;
                ledger.owned.entry(lost.0[0].clone()).or_default().push(Tuple::new());
                lost.0.clone()
            }
            Inline::Keyed(fields) => {
                let provider = self.catalog.provider_of(&parent.type_name);
                let selectors = parent_selectors(fields);
                let side = |object| {
                    let entries = Entries::new(object, &selectors, provider);
                    if entries.all.iter().any(inline::is_too_wide) {
                        self.plans.cut(Limit::Combinations, edge.parent);
                    }
                    entries
                };
                let (before, after) =
                    ledger.sides.entry(decision.rule?).or_insert_with(|| (side(&parent.before), side(parent.after())));
                let own: Fields =
                    fields.iter().map(|(_, selector)| inline::field(&child.before, selector, 0, provider)).collect();
                if inline::is_too_wide(&own) {
                    self.plans.cut(Limit::Combinations, edge.child);
                }
                let used = inline::used(&own);
                let mut lost = inline::tuples(&own, &used);
                lost.retain(|tuple| (event == Event::Create || before.hold(&used, tuple)) && !after.hold(&used, tuple));
                let argument = argument_path(parent, &selectors, lost.first()?);
                ledger.owned.entry(argument[0].clone()).or_default().extend(lost);
                argument
            }
        };
        if inline.paths().iter().any(|path| parent.unknown.marks(&path.0)) {
            decision.doubt(Remark::PartlyUnknown);
        }
        // Where `effect` speaks of the parent's delete, a holder that is stripped is only cut off.
        if decision.effect == Effect::Blocks && self.catalog.rules[decision.rule?].applies_on(Event::Delete) {
            decision.effect = Effect::Detaches;
        }
        Some((decision, argument))
    }
}

fn loses_anything(parent: &Resource, path: &Path) -> bool {
    let members = |object: &Value| {
        let mut found = HashSet::default();
        object.visit(&path.0, &mut |leaf| {
            found.extend((!leaf.is_empty() && *leaf != Value::Bool(false)).then(|| inline::canonical(leaf)))
        });
        found
    };
    !members(&parent.before).is_subset(&members(parent.after()))
}
