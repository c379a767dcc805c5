//! Overwritten: two addresses write different values to one object. The last wins, and the plans never settle.

use std::collections::BTreeSet;

use crate::catalog::Mechanism;
use crate::catalog::key::{Key, Taken};
use crate::crowd::FEW;
use crate::links::objects::{KeySource, Member, Role};
use crate::order::Step;
use crate::plan::{ID, Resource};
use crate::simulation::apply::Apply;
use crate::simulation::harm::{Harm, Other, Remark};
use crate::simulation::inline::canonical;
use crate::simulation::sharing::shared_harm;
use crate::simulation::world::World;
use crate::sort::Gather;
use crate::value::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Difference {
    None,
    /// Some of it is not known yet.
    Perhaps,
    Known,
}

/// A value, with the mask of what is unknown in it.
type Planned<'v> = (&'v Value<'v>, &'v Value<'v>);

pub fn effects(apply: Apply, step: Step) -> Vec<Harm> {
    let (Apply { world, objects, order, .. }, Step::Write(id)) = (apply, step) else { return Vec::new() };
    let mut harms = Vec::new();
    for (object, _, ours) in objects.of(id).filter(|(_, role, _)| *role != Role::Leaves) {
        let (key, source) = objects.key(ours);
        let disagrees = |&theirs: &Member| {
            let is_alike = theirs.resource != id
                && (key.whole || world.types.of(theirs.resource).family() == world.types.of(id).family());
            let is_put = key.taken == Some(Taken::Overwrites);
            let (difference, name) = (is_alike && is_put)
                .then(|| disagreement(world, key, world.resource(id), world.resource(theirs.resource)))??;
            let other_step = Some(Step::Write(theirs.resource)).filter(|write| order.position(*write).is_some());
            let other = if world.resource(theirs.resource).action.creates() { Other::Arrives } else { Other::Stays };
            let mut harm = shared_harm(apply, Mechanism::Overwritten, step, theirs.resource, [ours, theirs], other)?;
            if difference == Difference::Perhaps {
                harm.doubt(Remark::ValuesUnknown);
            }
            Some(Harm { other_step, argument: vec![name], ..harm })
        };
        // An id that is only a parent's does not show that the parent has room for just one.
        let is_known =
            source != KeySource::Inferred || world.catalog.inference.is_setting(&world.resource(id).type_name);
        // Whoever differs from anyone differs from one of the first, so a crowd needs no comparison of every pair.
        let others = object.keepers.iter().take(FEW).chain(object.takers.iter().take(FEW)).filter(|_| is_known);
        let is_crowd = object.keepers.len() + object.takers.len() > FEW;
        harms.extend(others.filter_map(disagrees).take(if is_crowd { 1 } else { FEW }));
    }
    harms
}

/// The argument that the two most surely disagree on.
fn disagreement(world: &World, key: &Key, ours: &Resource, theirs: &Resource) -> Option<(Difference, String)> {
    let (plans, words) = (world.plans, &world.catalog.inference);
    let entries = [ours, theirs]
        .into_iter()
        .flat_map(|resource| resource.after().entries().iter().chain(resource.unknown.entries()));
    let names: BTreeSet<&str> = entries.map(|(name, _)| name.as_ref()).gather();
    let is_value =
        |name: &&str| *name != ID && !words.is_local_setting(name) && !key.paths().any(|path| path.0 == [*name]);
    let compare = |name: &str| {
        let is_written = |resource: &Resource| {
            plans.configures_attribute(resource, name) || !resource.after().get(name).at(0).entries().is_empty()
        };
        let is_computed = |resource: &Resource| {
            let argument = plans.block_of(resource).and_then(|block| block.declaration.arguments.get(name));
            resource.unknown.get(name).marks_any()
                && argument.is_none_or(|argument| argument.references().next().is_none())
        };
        let is_read_back = |resource: &Resource| !is_written(resource) && !is_blank(resource.after().get(name));
        match difference(
            (ours.after().get(name), ours.unknown.get(name)),
            (theirs.after().get(name), theirs.unknown.get(name)),
        ) {
            _ if !is_written(ours) && !is_written(theirs) => Difference::None,
            // What the provider computes follows the object, whoever wrote it.
            Difference::Perhaps if is_computed(ours) || is_computed(theirs) => Difference::None,
            Difference::Known if is_read_back(ours) || is_read_back(theirs) => Difference::None,
            found => found,
        }
    };
    let found = names
        .into_iter()
        .filter(is_value)
        .rev()
        .map(|name| (compare(name), name))
        .max_by_key(|(difference, _)| *difference)?;
    (found.0 != Difference::None).then(|| (found.0, found.1.to_owned()))
}

fn is_blank(value: &Value) -> bool {
    value.is_empty() || matches!(value, Value::Bool(false) | Value::Number("0"))
}

fn difference((ours, our_mask): Planned, (theirs, their_mask): Planned) -> Difference {
    match (ours, theirs) {
        _ if our_mask.is_true() || their_mask.is_true() => Difference::Perhaps,
        (Value::Map(a), Value::Map(b)) => {
            let names = a.iter().chain(b).chain(our_mask.entries()).chain(their_mask.entries());
            let names: BTreeSet<&str> = names.map(|(name, _)| name.as_ref()).gather();
            let inner =
                |name| difference((ours.get(name), our_mask.get(name)), (theirs.get(name), their_mask.get(name)));
            names.into_iter().map(inner).max().unwrap_or(Difference::None)
        }
        _ if (is_blank(ours) && is_blank(theirs)) || canonical(ours) == canonical(theirs) => {
            if our_mask.marks_any() || their_mask.marks_any() { Difference::Perhaps } else { Difference::None }
        }
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            let inner = |at| difference((&a[at], our_mask.at(at)), (&b[at], their_mask.at(at)));
            (0..a.len()).map(inner).max().unwrap_or(Difference::None)
        }
        _ => Difference::Known,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_blanks_and_unknown_fields_are_no_known_difference() {
        let compare = |ours, mask, theirs| {
            let [ours, mask, theirs] = [ours, mask, theirs].map(|json| Value::parse(json).unwrap());
            difference((&ours, &mask), (&theirs, &Value::Null))
        };
        assert_eq!(compare(r#""{\"a\": [1]}""#, "null", r#""{\"a\":1}""#), Difference::None);
        assert_eq!(compare(r#"[{"a":false}]"#, "null", r#"[{"a":null}]"#), Difference::None);
        assert_eq!(compare(r#"[{"a":1}]"#, r#"[{"id":true}]"#, r#"[{"a":1,"id":"x"}]"#), Difference::Perhaps);
        assert_eq!(compare(r#"[{"a":2}]"#, r#"[{"id":true}]"#, r#"[{"a":1,"id":"x"}]"#), Difference::Known);
    }
}
