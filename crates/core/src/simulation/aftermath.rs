//! Recognises the plan that repairs an earlier loss.

use super::world::World;
use foldhash::HashMap;

use super::inline::{self, Entries, Fields, parent_selectors};

use crate::catalog::Effect;
use crate::catalog::rule::Inline;
use crate::links::Edge;
use crate::plan::{Action, Id};

/// The entries that a parent will have, by the parent and the rule.
type Declared = HashMap<(Id, usize), Entries>;

#[derive(Debug)]
pub struct Repair {
    /// It vanished, and the plan creates it again.
    pub child: Id,
    pub parent: Option<Id>,
    /// The parent's argument that will strip it once more.
    pub relapse: Option<Vec<String>>,
}

pub fn repairs(world: &World) -> Vec<Repair> {
    let resources = world.plans.resources.iter().enumerate();
    let repaired = resources.filter(|(_, resource)| resource.action == Action::Create && !resource.vanished.is_null());
    let mut declared = Declared::default();
    repaired.map(|(child, _)| repair(world, child, &mut declared)).collect()
}

fn repair(world: &World, child: Id, declared: &mut Declared) -> Repair {
    let rules = |edge: Edge<'_>| edge.link.matches.iter().map(|found| found.rule).collect::<Vec<_>>();
    let stays = |edge: &Edge| world.plans.resources[edge.parent].action != Action::Delete;
    let parents = || world.links.parents(child).filter(stays);
    let relapse = parents().find_map(|edge| {
        Some((edge.parent, rules(edge).into_iter().find_map(|rule| relapse(world, edge, rule, declared))?))
    });
    let container =
        parents().find(|edge| rules(*edge).iter().any(|&rule| world.catalog.rules[rule].effect == Effect::Deletes));
    match relapse {
        Some((parent, argument)) => Repair { child, parent: Some(parent), relapse: Some(argument) },
        None => Repair { child, parent: container.map(|edge| edge.parent), relapse: None },
    }
}

fn relapse(world: &World, edge: Edge, number: usize, declared: &mut Declared) -> Option<Vec<String>> {
    let rule = &world.catalog.rules[number];
    let (parent, child) = (&world.plans.resources[edge.parent], &world.plans.resources[edge.child]);
    let inline = rule.inline.as_ref().filter(|_| rule.effect != Effect::None)?;
    let path = inline.paths().into_iter().find(|path| rule.resets || world.is_configured(edge.parent, &path.0[0]))?;
    if world.plans.lifecycle(parent).is_some_and(|lifecycle| lifecycle.ignores(&path.0[0])) {
        return None;
    }
    if let Inline::Keyed(fields) = inline {
        let provider = world.catalog.provider_of(&parent.type_name);
        let entries = || Entries::new(parent.after(), &parent_selectors(fields), provider);
        let declared = declared.entry((edge.parent, number)).or_insert_with(entries);
        let own: Fields =
            fields.iter().map(|(_, selector)| inline::field(child.object(), selector, 0, provider)).collect();
        let used = inline::used(&own);
        inline::tuples(&own, &used).iter().find(|tuple| !declared.hold(&used, tuple))?;
    }
    Some(path.0[..1].to_vec())
}
