//! Values that a provider only copies into the state, such as the memberships that a role lists but does not manage.

use super::values::attribute_changes;
use super::world::World;
use crate::catalog::Effect;
use crate::catalog::rule::Rule;
use crate::links::Edge;
use crate::value::Value;

/// Whether the link is some other resource's doing, so that the harm is that resource's too.
pub fn is_mirrored(world: &World, edge: Edge, rule: &Rule) -> bool {
    // What lies inside the parent goes with it, however the provider came to know that.
    if !matches!(rule.effect, Effect::Detaches | Effect::Blocks) || rule.computed || edge.link.inferred.is_some() {
        return false;
    }
    let (parent, child) = (&world.plans.resources[edge.parent], &world.plans.resources[edge.child]);
    let is_copy = |name: &String| {
        let is_unset = world.plans.sets(child, std::slice::from_ref(name)) == Some(false);
        let is_left_alone = child.unknown.get(name).is_true() || !attribute_changes(world, edge.child, name);
        if !is_unset || !is_left_alone || world.catalog.inference.is_identity(name, &child.type_name) {
            return false;
        }
        match child.before.get(name).at(0) {
            Value::Text(_) if rule.effect == Effect::Detaches => true,
            // Dynamic blocks leave no trace but a dependency, and between workspaces not even that.
            Value::Map(_) if parent.workspace != child.workspace => false,
            _ => !world.plans.refers_to(child, parent),
        }
    };
    let mut attributes = rule.naming_entries().map(|(selector, _)| &selector.path.0[0]).peekable();
    attributes.peek().is_some() && attributes.all(is_copy)
}
