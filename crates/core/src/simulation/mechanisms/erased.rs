//! Erased: the plan promises an object, and a delete of the same object removes it afterwards.

use crate::catalog::key::Taken;
use crate::catalog::{Confidence, Mechanism};
use crate::links::objects::{KeySource, Member, Object, Role};
use crate::order::Step;
use crate::plan::Resource;
use crate::simulation::apply::Apply;
use crate::simulation::harm::{Harm, Other, Remark};
use crate::simulation::sharing::{leaving_step, shared_harm, unless_before};
use crate::simulation::unjudged::is_harmless_parent;

pub fn effects(apply: Apply, step: Step) -> Vec<Harm> {
    let mut harms = Vec::new();
    for (object, role, ours) in apply.objects.of(step.resource()) {
        match role {
            Role::Takes if step == Step::Write(ours.resource) => harms.extend(after_write(apply, object, ours)),
            // Of several deletes of one object, the first takes the blame.
            Role::Leaves if removals(apply, object, ours).next().is_some_and(|(first, _)| first == step) => {
                harms.extend(beneath_keepers(apply, object, step, ours))
            }
            _ => {}
        }
    }
    harms
}

/// The steps that remove the object. An update does so only where the key is a thing that is put and taken off.
fn removals<'r>(apply: Apply<'r>, object: &'r Object, asking: Member) -> impl Iterator<Item = (Step, Member)> {
    apply.world.comparable(object.leavers.iter(), asking.resource).filter_map(move |&leaver| {
        let is_put = apply.objects.key(leaver).0.taken == Some(Taken::Overwrites);
        leaving_step(apply, leaver.resource)
            .ok()
            .filter(|step| is_put || matches!(step, Step::Delete(_)))
            .map(|step| (step, leaver))
    })
}

/// The write succeeds on the taken key, so there is one object, and the delete may come last.
fn after_write(apply: Apply, object: &Object, ours: Member) -> Option<Harm> {
    let write = Step::Write(ours.resource);
    apply.objects.key(ours).0.taken.filter(|taken| *taken == Taken::Overwrites)?;
    removals(apply, object, ours).filter(|(step, _)| *step != write).find_map(|(step, theirs)| {
        let harm = shared_harm(apply, Mechanism::Erased, step, ours.resource, [ours, theirs], Other::Arrives)?;
        unless_before(apply, [step, write], Harm { other_step: Some(write), ..harm })
    })
}

/// Another address goes on believing in the object.
fn beneath_keepers(apply: Apply, object: &Object, step: Step, ours: Member) -> Vec<Harm> {
    let Apply { world, order, objects, .. } = apply;
    let is_made_again = |taker: &Member| order.runs_before(step, Step::Write(taker.resource));
    if object.keepers.is_empty()
        || world.comparable(object.takers.iter(), ours.resource).any(is_made_again)
        || is_harmless_parent(world, ours.resource)
    {
        return Vec::new();
    }
    let (key, source) = objects.key(ours);
    let is_twin = |theirs: &&Member| {
        let [deleted, kept] = [ours, **theirs].map(|member| world.resource(member.resource));
        theirs.resource != ours.resource
            && (matches!(source, KeySource::Catalog(_)) || kept.imported || agree(deleted, kept))
    };
    let erased = |&theirs: &Member| {
        let mut harm = shared_harm(apply, Mechanism::Erased, step, theirs.resource, [ours, theirs], Other::Stays)?;
        let write = Step::Write(theirs.resource);
        if key.taken == Some(Taken::Overwrites) && order.position(write).is_some() {
            harm.doubt(Remark::UpdateMayRestore);
            harm.confidence = if order.runs_before(step, write) { Confidence::Possible } else { harm.confidence };
        }
        Some(harm)
    };
    object.keepers.iter().filter(is_twin).filter_map(erased).collect()
}

/// Two addresses of one object have read the same texts from it.
fn agree(ours: &Resource, theirs: &Resource) -> bool {
    let texts =
        ours.before.entries().iter().filter_map(|(name, value)| value.as_str().zip(theirs.before.get(name).as_str()));
    texts.filter(|(a, b)| !a.is_empty() && !b.is_empty()).all(|(a, b)| a == b)
}
