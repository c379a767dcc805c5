//! Refused: the resource's own settings fail the step. They count as they are before the change.

use crate::catalog::Mechanism;
use crate::catalog::condition::Expected;
use crate::catalog::key::{Refuses, is_met, provider_setting};
use crate::catalog::sign::Sign;
use crate::catalog::template::Path;
use crate::links::objects::Role;
use crate::order::Step;
use crate::plan::Id;
use crate::simulation::apply::Apply;
use crate::simulation::decide::setting_is;
use crate::simulation::harm::{Harm, Other, Remark};
use crate::simulation::sharing::{leaving_step, shared_harm};
use crate::simulation::world::World;

pub fn effects(apply: Apply, step: Step) -> Vec<Harm> {
    let Apply { world, objects, .. } = apply;
    match step {
        Step::Delete(id) if !world.resource(id).action.deletes() && world.prevents_destroy(id) => {
            vec![Harm {
                remarks: vec![Remark::Prevented],
                argument: vec!["prevent_destroy".to_owned()],
                ..Harm::new(Mechanism::Refused, step, id)
            }]
        }
        Step::Delete(id) if world.delete_is_real(id) => {
            let harm = || Some(Harm::new(Mechanism::Refused, step, id));
            Vec::from_iter(guarded(world, id, Refuses::Delete, harm).or_else(|| protected(world, harm()?)))
        }
        Step::Delete(_) => Vec::new(),
        // A deleted object can keep its name for a while, so the order does not matter.
        Step::Write(id) => (objects.of(id).filter(|(_, role, _)| *role == Role::Takes))
            .filter_map(|(object, _, ours)| {
                let theirs = *object
                    .leavers
                    .first()
                    .filter(|theirs| matches!(leaving_step(apply, theirs.resource), Ok(Step::Delete(_))))?;
                guarded(world, theirs.resource, Refuses::Create, || {
                    shared_harm(apply, Mechanism::Refused, step, theirs.resource, [ours, theirs], Other::Leaves)
                })
            })
            .collect(),
    }
}

/// Whether its own settings would refuse its delete, or the create after that.
pub fn has_guard(world: &World, id: Id) -> bool {
    let harm = || Harm::new(Mechanism::Refused, Step::Delete(id), id);
    let is_guarded = |refuses| guarded(world, id, refuses, || Some(harm())).is_some();
    is_guarded(Refuses::Delete) || is_guarded(Refuses::Create) || protected(world, harm()).is_some()
}

/// The harm, if a flag sounds like a guard. Of a provider that the catalog knows, it has all that are.
fn protected(world: &World, harm: Harm) -> Option<Harm> {
    let (resource, sign) = (world.resource(harm.child), Sign::Protected);
    let flag = world.catalog.inference.protection_flags.iter().find(|flag| resource.before.get(flag).is_true())?;
    let is_known = !world.types.of(harm.child).guards.is_empty() || world.catalog.has_keys_for(resource.prefix());
    (!is_known).then(|| Harm { sign: Some(sign), confidence: sign.confidence(), argument: vec![flag.clone()], ..harm })
}

/// The harm, if a guard of this resource holds.
fn guarded(world: &World, id: Id, refuses: Refuses, harm: impl Fn() -> Option<Harm>) -> Option<Harm> {
    let resource = world.resource(id);
    world.types.of(id).guards.iter().find_map(|&number| {
        let (guard, mut assumed) = (&world.catalog.guards[number], Vec::new());
        let holds = |path: &Path, expected: &Expected| match provider_setting(path) {
            Some(setting) => setting_is(world, resource, setting, expected, &mut assumed),
            None => expected.holds_at(&resource.before, &path.0),
        };
        let applies = guard.refuses == refuses && is_met(&guard.when, &guard.unless, holds);
        let mut harm = applies.then(&harm)??;
        assumed.into_iter().for_each(|assumption| harm.doubt(Remark::Assumption(assumption)));
        Some(Harm { guard: Some(number), confidence: harm.confidence.weakest(guard.confidence), ..harm })
    })
}
