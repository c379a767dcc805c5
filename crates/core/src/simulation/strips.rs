//! The children's entries that each write removes from its own resource.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::cascade::Strip;
use super::decide::{Decision, decisions};
use super::doomed::Doomed;
use super::edits::Edits;
use super::guess_strip::guess_strip;
use super::harm::{Assumption, Harm, Remark};
use super::inline::{self, Entries, Fields, Tuple, parent_selectors};
use super::unowned::{Unowned, unowned};
use super::world::World;
use crate::catalog::rule::{Event, Inline};
use crate::catalog::template::{ENTRY_SEPARATOR, Path, Selector};
use crate::catalog::{Confidence, Effect, Mechanism};
use crate::limit::Limit;
use crate::links::Edge;
use crate::order::Step;
use crate::plan::{Action, Id, Resource};
use crate::sort::SmallSort;
use crate::value::Value;

/// What the children of one parent have asked of its arguments.
#[derive(Default)]
struct Ledger {
    /// Before and after, by rule. `None` where an update leaves all that the rule reads as it is.
    sides: HashMap<usize, Option<(Entries, Entries)>>,
    /// By top-level argument: the tuples that belonged to a child.
    owned: HashMap<String, Vec<Tuple>>,
}

/// The path of the argument itself. Its tail is kept only for a map in a block, such as `metadata.labels`.
fn argument_path(parent: &Resource, selectors: &[&Selector], lost: &Tuple) -> Vec<String> {
    let path = &selectors[0].path.0;
    match lost.first().and_then(|value| value.split_once(ENTRY_SEPARATOR)) {
        Some(_) if parent.object().get(&path[0]).as_str().is_none() => path.clone(),
        _ => path[..1].to_vec(),
    }
}

#[derive(Default)]
pub struct Strips<'s> {
    pub all: Vec<Strip<'s>>,
    /// Writes that are refused, since a child needs what they remove.
    pub blocks: Vec<Harm>,
    pub unowned: Vec<Unowned>,
    /// Under which a write was found harmless.
    pub assumptions: Vec<(Id, Assumption)>,
}

pub fn find<'s>(world: &World<'s>, doomed: &Doomed) -> Strips<'s> {
    let mut strips = Strips::default();
    for (id, resource) in world.plans.resources.iter().enumerate().filter(|(_, resource)| resource.managed) {
        match resource.action {
            Action::Update if !doomed.contains(id) => write(world, doomed, id, Event::Update, &mut strips),
            Action::Create => write(world, doomed, id, Event::Create, &mut strips),
            _ => {}
        }
    }
    strips
}

fn write<'s>(world: &World<'s>, doomed: &Doomed, parent: Id, event: Event, strips: &mut Strips<'s>) {
    let mut ledger = Ledger::default();
    let mut assumptions = Vec::new();
    let edits = LazyCell::new(|| Edits::of(&world.plans.resources[parent], &world.catalog.inference));
    for edge in world.links.children(parent).filter(|edge| world.plans.resources[edge.child].exists()) {
        let mut assumed = Vec::new();
        let mut has_rule = false;
        let found = decisions(world, edge, event, &mut assumed).find_map(|decision| {
            has_rule = true;
            match decision.rule.and_then(|rule| world.catalog.rules[rule].inline.as_ref()) {
                _ if decision.effect == Effect::None => Some((decision, Vec::new())),
                Some(inline) => loses_entry(world, edge, event, inline, decision, &mut ledger),
                None => Some((decision, Vec::new())),
            }
        });
        let guess = || (!has_rule && event == Event::Update).then(|| guess_strip(world, edge, &edits)).flatten();
        match found.or_else(guess) {
            None => assumptions.append(&mut assumed),
            Some((decision, _)) if decision.effect == Effect::None || doomed.contains(edge.child) => {}
            Some((Decision { effect: Effect::Blocks, confidence, rule, remarks, .. }, argument)) => {
                let block = Harm::new(Mechanism::Blocked, Step::Write(parent), edge.child);
                strips.blocks.push(Harm { confidence, event, rule, argument, remarks, ..block });
            }
            Some((decision, argument)) => strips.all.push(Strip { edge, event, decision, argument }),
        }
    }
    assumptions.order();
    assumptions.dedup();
    strips.assumptions.extend(assumptions.into_iter().map(|assumption| (parent, assumption)));
    if event == Event::Update {
        strips.unowned.extend(unowned(world, parent, &ledger.owned));
    }
}

fn loses_entry(
    world: &World,
    edge: Edge,
    event: Event,
    inline: &Inline,
    mut decision: Decision,
    ledger: &mut Ledger,
) -> Option<(Decision, Vec<String>)> {
    let (parent, child) = (&world.plans.resources[edge.parent], &world.plans.resources[edge.child]);
    // An argument that the provider computes anew is not being overwritten.
    if inline.paths().iter().all(|path| parent.unknown.marks_all(&path.0)) {
        let path = &inline.paths().first()?.0[..1];
        decision.confidence = Confidence::Possible;
        decision.remarks.push(Remark::PartlyUnknown);
        return (world.is_configured(edge.parent, &path[0]) && decision.effect != Effect::Blocks)
            .then(|| (decision, path.to_vec()));
    }
    let argument = match inline {
        Inline::Whole(paths) => {
            let lost = paths.iter().find(|path| event == Event::Create || loses_anything(parent, path))?;
            ledger.owned.entry(lost.0[0].clone()).or_default().push(Tuple::new());
            lost.0.clone()
        }
        Inline::Keyed(fields) => {
            let provider = world.catalog.provider_of(&parent.type_name);
            let selectors = parent_selectors(fields);
            let side = |object| {
                let entries = Entries::new(object, &selectors, provider);
                if entries.all.iter().any(inline::is_too_wide) {
                    world.plans.cut(Limit::Combinations, edge.parent);
                }
                entries
            };
            let sides = ledger.sides.entry(decision.rule?).or_insert_with(|| {
                let recreates = decision.rule.is_some_and(|rule| world.catalog.rules[rule].recreates);
                let stays = |name: &str| parent.before.get(name) == parent.after().get(name);
                let mut read = selectors.iter().flat_map(|selector| selector.attributes());
                (event == Event::Create || recreates || !read.all(stays)).then(|| {
                    let (before, after) = (side(&parent.before), side(parent.after()));
                    (before, if recreates { after.untouched(parent, &selectors) } else { after })
                })
            });
            let (before, after) = sides.as_mut()?;
            let own: Fields =
                fields.iter().map(|(_, selector)| inline::field(&child.before, selector, 0, provider)).collect();
            if inline::is_too_wide(&own) {
                world.plans.cut(Limit::Combinations, edge.child);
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
    decision.remarks.extend(world.catalog.rules[decision.rule?].recreates.then_some(Remark::PartRecreated));
    // Where `effect` speaks of the parent's delete, a child that is stripped is only cut off.
    if decision.effect == Effect::Blocks && world.catalog.rules[decision.rule?].applies_on(Event::Delete) {
        decision.effect = Effect::Detaches;
    }
    Some((decision, argument))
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
