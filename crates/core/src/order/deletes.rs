//! Where deletes stand, by the dependencies in the state.
//!
//! A delete waits for the deletes of all that depended on it. An early one runs before the write at its own address,
//! and before the writes of what it depended on and of what depended on it. A late one runs after them.

use foldhash::{HashMap, HashSet};

use super::Step;
use super::draft::{Draft, Node, Strength};
use super::waits::{Part, Waits};
use super::writes::joins_for;
use crate::limit::{Budget, Limit};
use crate::plan::config::BlockId;
use crate::plan::{Action, Id, Plans, Resource, address};

/// Whether the resource itself shows that its delete is late. A plan's JSON does not show it for a plain delete.
pub fn is_late(resource: &Resource, action: Action) -> bool {
    action == Action::ReplaceCreateFirst
        || (resource.creates_first && action != Action::Replace)
        || resource.deposed.is_some()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Which {
    EarlyDeletes,
    LateDeletes,
    Writes,
    /// Of resources whose block the plan does not show.
    BareWrites,
}

/// Resources that are ordered alike: the instances of a block, or all that have the same dependencies.
#[derive(Default)]
struct Set {
    members: Vec<Id>,
    /// The blocks that the members depend on, as sets.
    needs: Vec<usize>,
}

/// A block's sets. Instances of one module do not wait for each other, so each has its own.
struct BlockSets<'p> {
    all: usize,
    by_module: HashMap<&'p str, usize>,
}

struct Sets<'p> {
    plans: &'p Plans<'p>,
    all: Vec<Set>,
    of_blocks: HashMap<String, BlockSets<'p>>,
    late: HashSet<Id>,
    /// Before or after some of a set's steps. `None` where it has none.
    joins: HashMap<(usize, Which, bool), Option<Node>>,
}

/// What a new resource depends on: blocks in its own instance of a module, and the parts that lead on from there.
type Reached = (Vec<String>, Vec<usize>);

pub fn order(plans: &Plans, waits: &Waits, steps: &[Step], action_of: &dyn Fn(Id) -> Action, draft: &mut Draft) {
    let mut changed: Vec<Id> = steps.iter().map(|step| step.resource()).collect();
    changed.sort_unstable();
    changed.dedup();
    let mut sets = Sets::of_blocks(plans, &changed);
    let new: Vec<(Id, BlockId)> = (changed.iter().map(|&id| (id, &plans.resources[id])))
        .filter(|(_, resource)| !resource.exists() && matches!(steps.first(), Some(Step::Delete(_))))
        .filter_map(|(id, resource)| Some((id, plans.workspace_of(resource).block_id(resource)?)))
        .collect();
    let (mut reached, budget) =
        (HashMap::<BlockId, Reached>::default(), Budget::for_comparisons(plans.resources.len()));
    for &(id, block) in &new {
        reached.entry(block).or_insert_with(|| reach(plans, waits, id, block, &budget));
    }

    let mut by_needs = HashMap::default();
    for &id in &changed {
        let resource = &plans.resources[id];
        let configured = plans
            .workspace_of(resource)
            .block_id(resource)
            .and_then(|block| reached.get(&block))
            .filter(|_| !resource.exists());
        let needs = sets.needed_by(
            resource,
            resource.dependencies().chain(configured.into_iter().flat_map(|(blocks, _)| blocks).map(String::as_str)),
        );
        let set =
            *by_needs.entry((needs, resource.provider())).or_insert_with_key(|(needs, _)| sets.add(needs.clone()));
        sets.all[set].members.push(id);
    }
    sets.mark_late(&changed, action_of);
    sets.order_pairs(draft);

    for &id in changed.iter().filter(|&&id| action_of(id).deletes()) {
        let current = plans.find(plans.resources[id].workspace, &plans.resources[id].address);
        let (delete, write) = (draft.node(Step::Delete(id)), current.and_then(|id| draft.node(Step::Write(id))));
        let (earlier, later) = if sets.late.contains(&id) { (write, delete) } else { (delete, write) };
        draft.order(earlier, later, Strength::Firm);
    }
    if !new.is_empty() {
        order_new(
            plans,
            waits,
            &changed,
            &sets.late,
            new.iter().map(|(id, block)| (*id, reached[block].1.as_slice())),
            draft,
        );
    }
}

/// Outside a repeated module, its own block leads to all that a new resource depends on.
fn reach(plans: &Plans, waits: &Waits, id: Id, block: BlockId, budget: &Budget) -> Reached {
    let (module, start) = (waits.config.blocks[block].module, Vec::from_iter(waits.number_of(Part::Ready(block))));
    if !plans.resources[id].module().contains('[') {
        return (Vec::new(), start);
    }
    let prefix = waits.config.address_of(module);
    let (mut blocks, mut beyond, mut seen, mut waiting) = (Vec::new(), Vec::new(), HashSet::default(), start.clone());
    while let Some(number) = waiting.pop() {
        if waits.module_of(number) != Some(module) {
            beyond.push(number);
            continue;
        }
        if !budget.spend(waits.needs[number].len()) {
            plans.cut(Limit::Order, id);
            return (Vec::new(), start);
        }
        if let Part::Written(earlier) = waits.parts[number] {
            blocks.push(address::join(&prefix, &waits.config.blocks[earlier].address));
        }
        waiting.extend(waits.needs[number].iter().map(|(earlier, _)| *earlier).filter(|&earlier| seen.insert(earlier)));
    }
    (blocks, beyond)
}

/// A new resource has no dependencies in the state, so its configuration counts, at any distance. The deletes travel
/// along two copies of the configuration's order, which spares listing the dependencies of each.
fn order_new<'n>(
    plans: &Plans,
    waits: &Waits,
    changed: &[Id],
    late: &HashSet<Id>,
    new: impl Iterator<Item = (Id, &'n [usize])>,
    draft: &mut Draft,
) {
    let (early_joins, late_joins) = (joins_for(waits, false, draft), joins_for(waits, true, draft));
    for &id in changed {
        let block = plans.workspace_of(&plans.resources[id]).block_id(&plans.resources[id]);
        let Some(part) = block.and_then(|block| waits.number_of(Part::Written(block))) else { continue };
        let delete = draft.node(Step::Delete(id));
        if late.contains(&id) {
            draft.order(late_joins[part], delete, Strength::Weak)
        } else {
            draft.order(delete, early_joins[part], Strength::Weak)
        }
    }
    for (id, parts) in new {
        let write = draft.node(Step::Write(id));
        for &part in parts {
            draft.order(early_joins[part], write, Strength::Firm);
            draft.order(write, late_joins[part], Strength::Firm);
        }
    }
}

impl<'p> Sets<'p> {
    fn of_blocks(plans: &'p Plans<'p>, changed: &[Id]) -> Self {
        let (mut all, mut of_blocks) = (Vec::<Set>::new(), HashMap::<String, BlockSets>::default());
        for &id in changed {
            let resource = &plans.resources[id];
            let mut add = || {
                all.push(Set::default());
                all.len() - 1
            };
            let sets = of_blocks
                .entry(resource.block())
                .or_insert_with(|| BlockSets { all: add(), by_module: HashMap::default() });
            let own =
                resource.module().contains('[').then(|| *sets.by_module.entry(resource.module()).or_insert_with(add));
            own.into_iter().chain([sets.all]).for_each(|set| all[set].members.push(id));
        }
        Self { plans, all, of_blocks, late: HashSet::default(), joins: HashMap::default() }
    }

    fn add(&mut self, needs: Vec<usize>) -> usize {
        self.all.push(Set { members: Vec::new(), needs });
        self.all.len() - 1
    }

    fn needed_by<'b>(&self, resource: &Resource, blocks: impl Iterator<Item = &'b str>) -> Vec<usize> {
        let (own, module) = (resource.block(), resource.module());
        let set_of = |block: &str| {
            let sets = self.of_blocks.get(block).filter(|_| block != own)?;
            let is_beside = module.contains('[') && address::split_module(block).0 == address::split_module(&own).0;
            if is_beside { sets.by_module.get(module).copied() } else { Some(sets.all) }
        };
        let mut needs: Vec<usize> = blocks.filter_map(set_of).collect();
        needs.sort_unstable();
        needs.dedup();
        needs
    }

    /// A delete is also late if its block creates first, or if a late one depended on it.
    fn mark_late(&mut self, changed: &[Id], action_of: &dyn Fn(Id) -> Action) {
        let resources = &self.plans.resources;
        let dependants = self.all.iter().enumerate().filter(|(_, set)| !set.needs.is_empty());
        let set_of: HashMap<Id, usize> =
            dependants.flat_map(|(number, set)| set.members.iter().map(move |&id| (id, number))).collect();
        let creating_first = changed.iter().filter(|&&id| action_of(id) == Action::ReplaceCreateFirst);
        let mut blocks: Vec<usize> =
            creating_first.filter_map(|&id| Some(self.of_blocks.get(&resources[id].block())?.all)).collect();
        let mut waiting: Vec<Id> =
            changed.iter().copied().filter(|&id| is_late(&resources[id], action_of(id))).collect();
        let mut seen = HashSet::default();
        while !waiting.is_empty() {
            for id in waiting.drain(..).filter(|&id| action_of(id).deletes() && self.late.insert(id)) {
                blocks.extend(
                    set_of.get(&id).filter(|&&set| seen.insert(set)).into_iter().flat_map(|&set| &self.all[set].needs),
                );
            }
            waiting.extend(blocks.drain(..).filter(|&set| seen.insert(set)).flat_map(|set| &self.all[set].members));
        }
    }

    fn join(&mut self, set: usize, which: Which, is_after: bool, draft: &mut Draft) -> Option<Node> {
        *self.joins.entry((set, which, is_after)).or_insert_with(|| {
            let step = |&id: &Id| match which {
                Which::EarlyDeletes => (!self.late.contains(&id)).then_some(Step::Delete(id)),
                Which::LateDeletes => self.late.contains(&id).then_some(Step::Delete(id)),
                Which::Writes => Some(Step::Write(id)),
                Which::BareWrites => {
                    self.plans.block_of(&self.plans.resources[id]).is_none().then_some(Step::Write(id))
                }
            };
            let nodes: Vec<Node> = self.all[set].members.iter().filter_map(|id| draft.node(step(id)?)).collect();
            if nodes.len() <= 1 {
                return nodes.first().copied();
            }
            let join = draft.join();
            for node in nodes {
                if is_after { draft.order(node, join, Strength::Firm) } else { draft.order(join, node, Strength::Firm) }
            }
            Some(join)
        })
    }

    fn order_pairs(&mut self, draft: &mut Draft) {
        use Which::{BareWrites, EarlyDeletes, LateDeletes, Writes};
        let resources = &self.plans.resources;
        for user in 0..self.all.len() {
            for used in std::mem::take(&mut self.all[user].needs) {
                let [ours, theirs] = [user, used].map(|set| resources[self.all[set].members[0]].provider());
                let strength = if ours == theirs { Strength::Firm } else { Strength::Weak };
                for (earlier, later) in [
                    ((user, EarlyDeletes), (used, EarlyDeletes)),
                    ((user, EarlyDeletes), (used, LateDeletes)),
                    ((user, LateDeletes), (used, LateDeletes)),
                    ((user, EarlyDeletes), (used, Writes)),
                    ((used, EarlyDeletes), (user, Writes)),
                    ((used, Writes), (user, LateDeletes)),
                    ((user, Writes), (used, LateDeletes)),
                    ((used, Writes), (user, BareWrites)),
                ] {
                    let from = self.join(earlier.0, earlier.1, true, draft);
                    let to = from.and_then(|_| self.join(later.0, later.1, false, draft));
                    draft.order(from, to, strength);
                }
            }
        }
    }
}
