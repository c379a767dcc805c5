//! What the mechanisms that come from one object at two addresses have in common.

use super::apply::Apply;
use super::decide::on_delete;
use super::harm::{Harm, Other, Remark, Sharing};
use crate::catalog::{Confidence, Effect, Mechanism};
use crate::links::objects::Member;
use crate::order::{Step, Timing};
use crate::plan::Id;

/// The step by which a resource gives its key up, or else why the object stays.
pub fn leaving_step(Apply { world, order, .. }: Apply, id: Id) -> Result<Step, Other> {
    match order.position(Step::Delete(id)) {
        Some(_) if world.delete_is_real(id) => Ok(Step::Delete(id)),
        Some(_) => Err(Other::Kept),
        None if world.resource(id).action.keeps_object() => Ok(Step::Write(id)),
        None => Err(Other::Forgotten),
    }
}

/// Whether the cloud removes the object with a parent, so that its key comes free without a step of its own.
pub fn goes_with_parent(Apply { world, cascade, doomed, .. }: Apply, id: Id) -> bool {
    let takes_it = |edge| on_delete(world, edge, true).is_some_and(|decision| decision.effect == Effect::Deletes);
    (cascade.removes(id) && !doomed.contains(id))
        || world.links.parents(id).any(|edge| cascade.removes(edge.parent) && takes_it(edge))
}

/// A harm by this step to `child`. `ours` is the member whose key says what happens. `None` for two copies of one resource.
pub fn shared_harm(
    apply: Apply,
    mechanism: Mechanism,
    step: Step,
    child: Id,
    [ours, theirs]: [Member; 2],
    other: Other,
) -> Option<Harm> {
    let (key, source) = apply.objects.key(ours);
    let sharing = Sharing {
        source,
        parts: key.paths().map(|path| path.0.clone()).collect(),
        is_range: key.range.is_some(),
        other,
    };
    let confidence = key.confidence.weakest(apply.objects.key(theirs).0.confidence);
    let mut harm = Harm { confidence, sharing: Some(Box::new(sharing)), ..Harm::new(mechanism, step, child) };
    if ours.is_foreseen || theirs.is_foreseen {
        harm.doubt(Remark::KeyForeseen);
    }
    if ours.home != theirs.home {
        harm.doubt(Remark::OtherHome);
        // They may be two plans of one workspace, or its plan and its state.
        let [first, second] = [ours, theirs].map(|member| apply.world.resource(member.resource));
        if first.address == second.address {
            return (!first.exists() || !second.exists()).then_some(Harm { confidence: Confidence::Possible, ..harm });
        }
    }
    Some(harm)
}

/// The harm, unless the first step surely runs before the second.
pub fn unless_before(apply: Apply, steps @ [first, second]: [Step; 2], mut harm: Harm) -> Option<Harm> {
    match apply.order.timing(first, second) {
        Timing::Before => return None,
        Timing::After => return Some(harm),
        Timing::Race => {}
        Timing::Unknown => harm.remarks.push(Remark::OrderUnknown),
    }
    Some(Harm {
        is_race: true,
        good_order: Some(steps),
        confidence: harm.confidence.weakest(Confidence::Likely),
        ..harm
    })
}
