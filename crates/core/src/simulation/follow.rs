//! For a what-if: would Terraform notice the parent's replacement in this child?
//!
//! It does where the child refers to a computed attribute, which the replacement makes unknown.

use super::cache::Side;
use super::decide::Decision;
use super::values::has_text_at;
use super::world::World;
use crate::catalog::Effect;
use crate::links::naming::has_segment;
use crate::links::{Edge, linking_paths};
use crate::plan::config::Target;
use crate::plan::{ID, Id};
use crate::value::Texts;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Follows {
    No,
    /// It may be by name or by id; the plan does not show which.
    Unclear,
    Yes,
}

pub fn follows(world: &World, edge: Edge, decision: &Decision) -> Follows {
    let (parent, child) = (&world.plans.resources[edge.parent], &world.plans.resources[edge.child]);
    if parent.workspace != child.workspace {
        return Follows::No;
    }
    let block = parent.block();
    let has_config = world.plans.block_of(child).is_some();
    let lifecycle = world.plans.lifecycle(child);
    let through = |path: &Vec<String>| {
        if lifecycle.zip(path.first()).is_some_and(|(lifecycle, name)| lifecycle.ignores(name)) {
            return Follows::No;
        }
        let trace = world.plans.trace(child, path);
        let targets: Vec<&Target> =
            trace.to(&block).filter(|target| target.key.is_empty() || target.key == parent.key()).collect();
        let is_hidden = (trace.dead_end || !has_config) && child.depends_on_block(&block);
        if targets.iter().any(|target| !target.attribute.is_empty()) && !trace.dead_end {
            let is_computed =
                |target: &&Target| !target.attribute.is_empty() && !stays_known(world, edge.parent, &target.attribute);
            if targets.iter().any(is_computed) { Follows::Yes } else { Follows::No }
        } else if targets.is_empty() && is_hidden && trace.dead_end && may_be_built_from_name(world, edge, path) {
            Follows::Unclear
        } else if !targets.is_empty() || is_hidden {
            follows_by_value(world, edge, path)
        } else {
            Follows::No
        }
    };
    linking_paths(world.plans, world.catalog, edge, decision.rule).iter().map(through).max().unwrap_or(Follows::No)
}

/// A local can spell out an id or an ARN, which then stays known like the name in it.
fn may_be_built_from_name(world: &World, edge: Edge, path: &[String]) -> bool {
    let parent = &world.plans.resources[edge.parent];
    let values = parent.before.entries().iter().filter_map(|(_, value)| value.as_str());
    let held = values.filter(|text| has_text_at(world, edge.child, Side::Before, path, text));
    let held: Vec<String> = held.map(str::to_ascii_lowercase).collect();
    let mut is_built = false;
    world.catalog.inference.each_identity(parent, |identity, name| {
        let name = &name.to_ascii_lowercase();
        is_built |= held.iter().any(|text| has_segment(text, name)) && world.is_configured(edge.parent, identity);
    });
    is_built
}

/// Whether the attribute keeps a known value while its resource is replaced.
pub fn stays_known(world: &World, id: Id, path: &[String]) -> bool {
    let parent = &world.plans.resources[id];
    let is_listed = world.types.facts(id, world.catalog).any(|facts| facts.known.contains(&path[0]));
    let is_set = world.plans.sets(parent, path).unwrap_or_else(|| {
        // A state has no configuration. What looks like an id was computed; a name was written.
        let text = parent.before.get(&path[0]).as_str().unwrap_or_default();
        path != [ID] && !world.catalog.provider_of(&parent.type_name).is_unique(text)
    });
    is_listed || is_set
}

/// Where the reference does not name the attribute: a value that only computed attributes have came from one.
fn follows_by_value(world: &World, edge: Edge, path: &[String]) -> Follows {
    let parent = &world.plans.resources[edge.parent];
    let tops = parent.before.entries().iter().filter(|(_, value)| value.scalar().is_some());
    let nested = world.catalog.inference.identities.iter().filter(|path| path.0.len() > 1);
    let all = tops.map(|(name, _)| vec![name.to_string()]).chain(nested.map(|path| path.0.clone()));
    let mut sources = all.filter(|source| {
        let mut texts = Texts::new();
        parent.before.texts(source, &mut texts);
        texts.len() == 1 && has_text_at(world, edge.child, Side::Before, path, &texts[0])
    });
    let is_computed = |source: Vec<String>| !stays_known(world, edge.parent, &source);
    if sources.next().is_some_and(is_computed) && sources.all(is_computed) { Follows::Yes } else { Follows::Unclear }
}

/// Whether a new value in the link replaces the child, as opposed to updating it.
pub fn link_replaces_child(world: &World, edge: Edge) -> bool {
    let rules = || edge.link.matches.iter().map(|found| &world.catalog.rules[found.rule]);
    let default = || match &edge.link.inferred {
        Some(inferred) if !inferred.has_rule => !inferred.listed && inferred.effect() != Effect::Blocks,
        _ => rules().any(|rule| matches!(rule.effect, Effect::Deletes | Effect::Detaches)),
    };
    rules().find_map(|rule| rule.replaces).unwrap_or_else(default)
}
