//! What each untouched resource would harm if it were replaced.

use super::Context;
use super::walk::{Walk, Walked};
use crate::catalog::{Confidence, Kind};
use crate::limit::Limit;
use crate::plan::Id;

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

impl Context<'_, '_> {
    /// Worst first.
    pub fn fragile(&self) -> Vec<Fragility> {
        let mut budget = BUDGET * self.links.size();
        let cuts = self.plans.cuts();
        let mut all = Vec::new();
        for (id, resource) in self.plans.resources.iter().enumerate() {
            if resource.action.deletes()
                || !resource.exists()
                || (self.links.children(id).next().is_none() && !cuts.contains(&(Limit::Namesakes, id)))
                || !self.delete_is_real(id)
            {
                continue;
            }
            let mut walk = Walk::new(self).within(if budget > 0 { usize::MAX } else { 1 });
            walk.announce(id);
            walk.add_followers();
            let followers = walk.doomed().len();
            let Walked { harms, work, is_cut } = walk.finish();
            budget = budget.saturating_sub(work + followers);
            let count =
                |kind| harms.iter().filter(|harm| harm.kind == kind && harm.confidence != Confidence::Possible).count();
            let may_be_more = is_cut || cuts.contains(&(Limit::Namesakes, id));
            all.push(Fragility {
                resource: id,
                orphaned: count(Kind::Orphaned),
                blocked: count(Kind::Blocked),
                may_be_more,
            });
        }
        all.retain(|entry| entry.orphaned + entry.blocked > 0 || entry.may_be_more);
        all.sort_by_key(|entry| std::cmp::Reverse((entry.orphaned, entry.blocked)));
        all
    }
}
