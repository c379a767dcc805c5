//! Blocked: a child that stays keeps its parent from being deleted, or from being created again.

use crate::catalog::rule::Event;
use crate::catalog::{Confidence, Effect, Mechanism};
use crate::links::{Edge, has_text};
use crate::order::{Step, Timing};
use crate::plan::Action;
use crate::simulation::apply::Apply;
use crate::simulation::decide::{Decision, decisions, on_delete};
use crate::simulation::follow::{Follows, follows};
use crate::simulation::harm::{Harm, Remark};
use crate::simulation::pointer::{Pointer, pointer};
use crate::sort::SmallSort;

/// All that the step takes along can be held, too. A child that the cascade removes holds nothing.
pub fn effects(apply: Apply, step: Step) -> Vec<Harm> {
    let Apply { doomed, cascade, .. } = apply;
    let mut blocks = Vec::new();
    let mut taken =
        Vec::from_iter(cascade.taken_by(step).filter(|(_, gone)| gone.is_deleted && gone.depth < doomed.max_depth));
    taken.order_by_key(|(id, _)| *id);
    for (parent, gone) in taken {
        for edge in doomed.survivors(parent).filter(|edge| !cascade.removes(edge.child) && edge.child != gone.root) {
            let Some((event, decision)) = refusal(apply, edge, step) else { continue };
            let step = if event == Event::Replace { Step::Write(parent) } else { step };
            blocks.push(Harm { step, ..cascade.harm(Mechanism::Blocked, gone, parent, edge.child, event, decision) });
        }
    }
    blocks
}

fn refusal(Apply { world, order, doomed, .. }: Apply, edge: Edge, step: Step) -> Option<(Event, Decision)> {
    let (parent, is_supposed) = (world.resource(edge.parent), doomed.is_supposed(edge.parent));
    let blocks = |decision: &Decision| decision.effect == Effect::Blocks;
    let Some(mut decision) = on_delete(world, edge, doomed.get(edge.parent).is_none()).filter(blocks) else {
        let decision = decisions(world, edge, Event::Replace, &mut Vec::new()).next();
        let comes_back = parent.action.replaces() || is_supposed;
        return decision.filter(|decision| comes_back && blocks(decision)).map(|decision| (Event::Replace, decision));
    };
    let pointer = pointer(world, edge, &decision);
    if pointer == Pointer::Kept && !(is_supposed && follows(world, edge, &decision) == Follows::Yes) {
        return Some((Event::Delete, decision));
    }
    match order.timing(Step::Write(edge.child), step) {
        Timing::Before => return None,
        _ if pointer == Pointer::Kept => {}
        Timing::After if parent.action == Action::Replace => decision.remarks.push(Remark::ReleasedTooLate),
        Timing::After => decision.doubt(Remark::ReleasedTooLate),
        Timing::Race | Timing::Unknown => decision.doubt(Remark::ReleaseRaces),
    }
    if parent.action == Action::Delete && !world.plans.workspace_of(parent).knows_late_deletes {
        let is_set = parent.is_set_to_create_first;
        decision.remarks.push(if is_set == Some(true) { Remark::DeleteLikelyLate } else { Remark::DeleteMayBeLate });
        // People let the provider make up a name so that they can create first.
        let has_prefix =
            || world.catalog.inference.name_prefixes.values().any(|prefix| has_text(&parent.before, &prefix.0));
        if is_set.unwrap_or_else(has_prefix) {
            decision.confidence = Confidence::Possible;
        }
    }
    Some((Event::Delete, decision))
}
