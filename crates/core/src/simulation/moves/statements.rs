//! The fewest `moved` blocks for the pairs: one for a renamed module, and one for all instances of a renamed block.

use foldhash::HashMap;

use super::{Pairs, Statement};
use crate::plan::{Action, Id, Instance, Resource};
use crate::simulation::world::World;

/// The statement for each old address. A module's move takes along what was not paired yet, which is then added.
pub(super) fn condense(world: &World, pairs: &mut Pairs) -> HashMap<Id, Statement> {
    let (mut statements, mut tried) = (HashMap::default(), foldhash::HashSet::default());
    for (from, to) in pairs.all.clone() {
        let [old, new] = [from, to].map(|id| world.resource(id));
        for statement in wider(world, old, new) {
            if statements.contains_key(&from) || !tried.insert((old.workspace, statement[0].clone())) {
                continue;
            }
            for (from, to) in covered(world, old.workspace, &statement, pairs).unwrap_or_default() {
                if !pairs.has(from) {
                    pairs.add(from, to);
                }
                statements.entry(from).or_insert_with(|| statement.clone());
            }
        }
        statements.entry(from).or_insert_with(|| [old, new].map(|resource| resource.address.to_string()));
    }
    statements
}

/// The statements that would move this resource with others, widest first. Each leaves the end of the address alone.
fn wider(world: &World, old: &Resource, new: &Resource) -> Vec<Statement> {
    let (config, mut found) = (world.plans.config_of(old), Vec::new());
    let [ours, theirs] = [old, new].map(Instance::path_to);
    for (depth, (from, to)) in ours.iter().rev().zip(theirs.iter().rev()).enumerate() {
        if depth > 0 && from.with(from.key) != to.with(to.key) {
            found.push([from.with(from.key), to.with(to.key)]);
        }
        // Terraform refuses a `from` that is still declared.
        if from.key == to.key && !from.key.is_empty() && config.declaration(from.module, from.block).is_none() {
            found.push([from.with(""), to.with("")]);
        }
        if (from.block, from.key) != (to.block, to.key) {
            break;
        }
    }
    // One that only renames the outer module comes first.
    found.reverse();
    found
}

/// The pairs that the statement moves, if it moves nothing that stays or belongs elsewhere, and nothing is in its way.
fn covered(world: &World, workspace: usize, [from, to]: &Statement, pairs: &Pairs) -> Option<Vec<(Id, Id)>> {
    let plans = world.plans;
    // Without a key on either side, it means every instance.
    let starts: &[&str] = if from.ends_with(']') || to.ends_with(']') { &["."] } else { &[".", "["] };
    let under = |prefix: &str| {
        Vec::from_iter(starts.iter().flat_map(|start| plans.starting_with(workspace, &format!("{prefix}{start}"))))
    };
    let mut found = Vec::new();
    for id in under(from).into_iter().filter(|&id| world.resource(id).managed) {
        let resource = Some(world.resource(id)).filter(|resource| resource.action == Action::Delete)?;
        let there = plans.find(workspace, &format!("{to}{}", &resource.address[from.len()..]));
        match (pairs.partner.get(&id), there) {
            (Some(&partner), _) if Some(partner) != there => return None,
            (None, Some(there)) if pairs.has(there) => return None,
            (_, there) => found.extend(there.filter(|_| resource.deposed.is_none()).map(|there| (id, there))),
        }
    }
    under(to).into_iter().all(|id| !world.resource(id).managed || !world.resource(id).exists()).then_some(found)
}
