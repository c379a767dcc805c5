//! What each untouched resource would harm if it were replaced.

use super::doomed::Doomed;
use super::run::run_alone;
use super::world::World;
use crate::catalog::Kind;
use crate::limit::Limit;
use crate::order::Order;
use crate::plan::Id;
use crate::sort::SmallSort;

/// Once the walks have cost this many times the number of resources and links, only direct children are counted.
const BUDGET: usize = 16;

#[derive(Debug, Clone, Copy)]
pub struct Fragility {
    pub resource: Id,
    pub orphaned: usize,
    pub blocked: usize,
    /// A limit cut the count short.
    pub may_be_more: bool,
}

/// Worst first.
pub fn fragile(world: &World, order: &Order) -> Vec<Fragility> {
    let mut budget = BUDGET * world.links.size();
    let cuts = world.plans.cuts();
    let mut all = Vec::new();
    for (id, resource) in world.plans.resources.iter().enumerate() {
        if resource.action.deletes()
            || !resource.exists()
            || (world.links.children(id).next().is_none() && !cuts.contains(&(Limit::Namesakes, id)))
            || !world.delete_is_real(id)
            || world.prevents_destroy(id)
        {
            continue;
        }
        let doomed = Doomed::new(world, [id].into_iter(), if budget > 0 { usize::MAX } else { 1 });
        let (harms, cascade) = run_alone(world, order, &doomed);
        budget = budget.saturating_sub(cascade.work + doomed.sorted().len());
        let is_cut = cascade.gone.iter().any(|(&id, gone)| {
            gone.depth >= doomed.max_depth && gone.is_deleted && doomed.survivors(id).next().is_some()
        });
        let count = |kind| harms.iter().filter(|harm| harm.kind() == kind && harm.is_claim()).count();
        let may_be_more = is_cut || cuts.contains(&(Limit::Namesakes, id));
        all.push(Fragility {
            resource: id,
            orphaned: count(Kind::Orphaned),
            blocked: count(Kind::Blocked),
            may_be_more,
        });
    }
    all.retain(|entry| entry.orphaned + entry.blocked > 0 || entry.may_be_more);
    all.order_by_key(|entry| std::cmp::Reverse((entry.orphaned, entry.blocked)));
    all
}
