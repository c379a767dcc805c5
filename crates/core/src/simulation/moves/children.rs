//! A child of a moved parent names the new one by an unknown id, so its values do not show that it moves along.

use foldhash::HashMap;

use super::Pairs;
use crate::plan::{Action, Id, Resource, address};
use crate::simulation::world::World;
use crate::sort::SmallSort;

struct Index<'r> {
    /// The deleted resources, by workspace and by each text in them.
    holders: HashMap<(usize, &'r str), Vec<Id>>,
    /// The created ones, by workspace, module, type and key.
    created: HashMap<(usize, &'r str, &'r str, &'r str), Vec<Id>>,
}

/// Pairs the children of moved parents, and returns each such parent with each of its deleted children.
pub(super) fn follow(world: &World, pairs: &mut Pairs) -> Vec<(Id, Id)> {
    let mut index = Index { holders: HashMap::default(), created: HashMap::default() };
    let current =
        world.plans.resources.iter().enumerate().filter(|(_, found)| found.managed && found.deposed.is_none());
    for (id, resource) in current.take_while(|_| !pairs.all.is_empty()) {
        let Resource { workspace, type_name, .. } = resource;
        match resource.action {
            Action::Create => {
                index.created.entry((*workspace, resource.module(), type_name, resource.key())).or_default().push(id)
            }
            Action::Delete => {
                resource.before.strings(&mut |text| index.holders.entry((*workspace, text)).or_default().push(id))
            }
            _ => {}
        }
    }
    let (mut family, mut next) = (Vec::new(), 0);
    while let Some(&(from, to)) = pairs.all.get(next) {
        for child in children(world, &index, from) {
            family.push((from, child));
            if let Some(successor) = successor(world, &index, (from, to), child, pairs).filter(|_| !pairs.has(child)) {
                pairs.add(child, successor);
            }
        }
        next += 1;
    }
    family
}

/// The deleted resources that are linked to it, or that depend on it and hold its name.
fn children(world: &World, index: &Index, parent: Id) -> Vec<Id> {
    let (old, mut found) =
        (world.resource(parent), Vec::from_iter(world.links.children(parent).map(|edge| edge.child)));
    let block = old.block();
    world.catalog.inference.each_identity(old, |_, name| {
        let holders = index.holders.get(&(old.workspace, name)).map_or(&[][..], Vec::as_slice);
        // Each instance of a module may have the name. Addresses sort by module, so those beside it are in a row.
        let beside = world.plans.starting_with(old.workspace, &address::join(old.module(), ""));
        let near =
            &holders[holders.partition_point(|&id| id < beside.start)..holders.partition_point(|&id| id < beside.end)];
        found.extend(world.comparable(near.iter(), parent).filter(|&&id| world.resource(id).depends_on_block(&block)));
    });
    found.retain(|&id| {
        id != parent && world.resource(id).action == Action::Delete && world.resource(id).deposed.is_none()
    });
    found.order();
    found.dedup();
    found
}

/// It keeps its place beside the parent: in the parent's new module, or under the parent's new key or name. If it is
/// renamed too, it is the only new child of its type with the same values.
fn successor(world: &World, index: &Index, (from, to): (Id, Id), child: Id, pairs: &Pairs) -> Option<Id> {
    let [old, new, child] = [from, to, child].map(|id| world.resource(id));
    let name_of = |resource: &Resource| resource.local_block().rsplit('.').next().unwrap_or_default().to_owned();
    let name = if name_of(child) == name_of(old) { name_of(new) } else { name_of(child) };
    let is_free = |id: &Id| {
        world.resource(*id).action == Action::Create
            && !pairs.has(*id)
            && world.plans.refers_to(world.resource(*id), new)
    };
    // An instance that is told apart by its module had a key, and the other way round.
    let own_key = if child.key() == old.key() { new.key() } else { child.key() };
    let modules =
        if child.module() == old.module() { [new.module(), child.module()] } else { [child.module(), new.module()] };
    let in_place = address::join(modules[0], &format!("{}.{name}{own_key}", child.type_name));
    world.plans.find(new.workspace, &in_place).filter(is_free).or_else(|| {
        let agrees = |id: &Id| {
            let created = world.resource(*id);
            let mut known = created.after().entries().iter().filter(|(_, value)| value.scalar().is_some());
            known.all(|(name, value)| child.before.get(name) == value || child.before.get(name).is_empty())
        };
        let alike =
            modules.iter().find_map(|module| index.created.get(&(new.workspace, module, &child.type_name, own_key)))?;
        let mut found = world.comparable(alike.iter().copied(), from).filter(is_free).filter(agrees);
        found.next().filter(|_| found.next().is_none())
    })
}
