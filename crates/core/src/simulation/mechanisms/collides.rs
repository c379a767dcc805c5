//! Collides: a write fails, since the name or range that it asks for is still held.

use crate::catalog::Mechanism;
use crate::catalog::key::Taken;
use crate::links::objects::{KeySource, Member, Object, Role};
use crate::order::Step;
use crate::simulation::apply::Apply;
use crate::simulation::harm::{Harm, Other};
use crate::simulation::sharing::{goes_with_parent, leaving_step, shared_harm, unless_before};

pub fn effects(apply: Apply, step: Step) -> Vec<Harm> {
    let (Apply { world, objects, .. }, Step::Write(id)) = (apply, step) else { return Vec::new() };
    let taken = objects
        .of(id)
        .filter(|(_, role, ours)| *role == Role::Takes && objects.key(*ours).0.taken == Some(Taken::Fails));
    let collision = |(object, _, ours): (&Object, Role, Member)| {
        // Where one address deletes an object, it is gone for those that keep it too.
        let is_deleted = |object: &Object| {
            object
                .leavers
                .first()
                .is_some_and(|leaver| matches!(leaving_step(apply, leaver.resource), Ok(Step::Delete(_))))
        };
        let others = objects
            .overlapping(object)
            .flat_map(|object| object.members().skip(if is_deleted(object) { object.keepers.len() } else { 0 }));
        world.comparable(others, id).find_map(|(role, theirs)| with(apply, step, [ours, theirs], role))
    };
    taken.filter_map(collision).collect()
}

fn with(apply: Apply, step: Step, members @ [ours, theirs]: [Member; 2], role: Role) -> Option<Harm> {
    let (order, other) = (apply.order, theirs.resource);
    let harm = |standing| shared_harm(apply, Mechanism::Collides, step, other, members, standing);
    let unless_swept = |standing| harm(standing).filter(|_| !goes_with_parent(apply, other));
    match role {
        // Whoever writes one name twice, or `create_before_destroy` beside it, means to. A renamed block does it unseen.
        _ if apply.objects.key(ours).1 == KeySource::Name && (role != Role::Leaves || other == ours.resource) => None,
        Role::Keeps => unless_swept(Other::Stays).filter(|_| other != ours.resource),
        Role::Leaves => match leaving_step(apply, other) {
            Ok(leaves) if leaves == step => None,
            Ok(leaves) => unless_before(apply, [leaves, step], harm(Other::Leaves)?),
            Err(standing) => unless_swept(standing),
        },
        // Of two that ask for one key, the later fails.
        Role::Takes if order.position(Step::Write(other)) >= order.position(step) => None,
        Role::Takes => unless_before(apply, [step, Step::Write(other)], harm(Other::Arrives)?)
            .map(|harm| Harm { good_order: None, ..harm }),
    }
}
