//! What a child's own planned update does to its link, and whether that saves it.

use super::cache::{RulePart, Side, Writes};
use super::decide::Decision;
use super::harm::Remark;
use super::values::has_text_at;
use super::world::World;
use crate::catalog::Effect;
use crate::catalog::rule::Event;
use crate::catalog::template::{Selector, Template};
use crate::links::Edge;
use crate::links::naming::ends_in;
use crate::order::{Order, Step};
use crate::plan::{Action, ID, Id};
use crate::value::Texts;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pointer {
    Kept,
    /// It becomes known only at apply time.
    Unknown,
    Moved,
}

pub fn pointer(world: &World, edge: Edge, decision: &Decision) -> Pointer {
    let child = &world.plans.resources[edge.child];
    if child.action != Action::Update {
        return Pointer::Kept;
    }
    let gone = |path: &[String]| if child.unknown.marks(path) { Pointer::Unknown } else { Pointer::Moved };
    if let Some(inferred) = &edge.link.inferred {
        let is_kept = has_text_at(world, edge.child, Side::After, &inferred.path, &inferred.held);
        return if is_kept { Pointer::Kept } else { gone(&inferred.path) };
    }
    let Some(rule) = decision.rule else { return Pointer::Kept };
    let pointers = world.catalog.rules[rule].naming_entries().enumerate().map(|(at, (selector, templates))| {
        if still_names(world, edge, (rule, at), selector, templates) { Pointer::Kept } else { gone(&selector.path.0) }
    });
    pointers.max().unwrap_or(Pointer::Kept)
}

fn still_names(world: &World, edge: Edge, part: RulePart, selector: &Selector, templates: &[Template]) -> bool {
    let (parent, child) = (&world.plans.resources[edge.parent], &world.plans.resources[edge.child]);
    let provider = world.catalog.provider_of(&parent.type_name);
    let normal = |text: &str| {
        let mut out = String::new();
        provider.push_normal(text, &mut out);
        out
    };
    let mut cache = world.cache.borrow_mut();
    let after = cache.pointed_at.entry((part, edge.child));
    let after = after.or_insert_with(|| selector.select(child.after()).iter().map(|text| normal(text)).collect());
    // An update never changes a child's own id, which is what nests.
    let is_own_id = selector.path.0 == [ID];
    is_own_id
        || templates.iter().any(|template| {
            let wanted = template.fill(parent.object());
            let mut wanted = wanted.iter().map(|text| normal(text));
            wanted.any(|text| {
                after.contains(&text)
                    || (template.nests && after.iter().any(|held| held.starts_with(&format!("{text}/"))))
            })
        })
}

/// Whether the value that the child holds will be the same for the parent's replacement.
pub fn identity_returns(world: &World, edge: Edge, decision: &Decision) -> bool {
    let parent = &world.plans.resources[edge.parent];
    let mut held = Texts::new();
    for (_, templates) in decision.rule.into_iter().flat_map(|rule| world.catalog.rules[rule].naming_entries()) {
        held.extend(templates.iter().flat_map(|template| template.fill(parent.object())));
    }
    held.extend(edge.link.inferred.iter().filter_map(|inferred| parent.object().get(&inferred.identity).scalar()));
    let is_written_alike = |(_, templates): (&Selector, &[Template])| {
        let is_same = |template: &Template| {
            let old = template.fill(&parent.before);
            !old.is_empty() && old == template.fill(parent.after())
        };
        templates.iter().any(is_same)
    };
    let mut entries = decision.rule.into_iter().flat_map(|rule| world.catalog.rules[rule].naming_entries()).peekable();
    if parent.action.replaces() && entries.peek().is_some() && entries.all(is_written_alike) {
        return true;
    }
    let stays = |name: &str| {
        parent.after().get(name) == parent.before.get(name)
            && (parent.action.deletes() || world.is_configured(edge.parent, name))
    };
    let kept_names = || {
        let identities = parent
            .before
            .entries()
            .iter()
            .filter(|(name, _)| world.catalog.inference.is_identity(name, &parent.type_name));
        identities.filter(|(name, _)| stays(name)).filter_map(|(_, value)| value.as_str())
    };
    // A new path or region changes an ARN although the name stays.
    held.iter().any(|text| {
        kept_names().any(|name| {
            text == name
                || (text.rsplit(['/', ':']).next() == Some(name)
                    && !parent.forced_texts().any(|old| text.contains(old)))
        })
    })
}

/// Terraform deletes the old parent before it updates the child, and a patch finds nothing left to move.
fn is_deleted_before_it_moves(world: &World, order: &Order, edge: Edge, decision: &Decision) -> bool {
    let (parent, child) = (&world.plans.resources[edge.parent], &world.plans.resources[edge.child]);
    // An attachment moves by attaching anew, and so does an entry of a list.
    let is_patched_in_one_parent = || match (decision.rule.map(|rule| &world.catalog.rules[rule]), &edge.link.inferred)
    {
        (Some(rule), _) => {
            let mut paths = rule.naming_entries().map(|(selector, _)| &selector.path.0);
            rule.effect == Effect::Deletes
                && !rule.rewrites
                && paths.all(|path| child.before.get(&path[0]).scalar().is_some())
        }
        // A setting is usually written whole.
        (None, Some(signs)) => {
            decision.effect == Effect::Deletes && signs.wording.extends && !signs.wording.setting && !signs.listed
        }
        (None, None) => false,
    };
    parent.action.deletes()
        && parent.workspace == child.workspace
        && !world.catalog.inference.is_attachment(&child.type_name)
        && is_patched_in_one_parent()
        && !order.runs_before(Step::Write(edge.child), Step::Delete(edge.parent))
}

/// The decision with its remarks if the child suffers from it; `None` if its own update saves it.
pub fn suffers(
    world: &World,
    order: &Order,
    edge: Edge,
    mut decision: Decision,
    event: Event,
    pointer: Pointer,
    parent_returns: bool,
) -> Option<Decision> {
    let child = &world.plans.resources[edge.child];
    let is_user = decision.rule.is_none() && decision.effect != Effect::Deletes;
    if pointer != Pointer::Kept && is_deleted_before_it_moves(world, order, edge, &decision) {
        decision.doubt(Remark::MovedTooLate);
        return Some(decision);
    }
    if pointer == Pointer::Moved
        || (pointer == Pointer::Unknown && (is_user || !identity_returns(world, edge, &decision)))
    {
        return None;
    }
    if child.action != Action::Update && pointer == Pointer::Kept {
        return child.action.keeps_object().then_some(decision);
    }
    let writes = *world.cache.borrow_mut().writes.entry(edge.child).or_insert_with(|| writes(world, edge.child));
    // A parent that is only updated keeps its identity.
    let is_stripped = event != Event::Delete;
    let can_restore = decision.rule.is_some_and(|rule| world.catalog.rules[rule].rewrites)
        && parent_returns
        && (is_stripped || identity_returns(world, edge, &decision));
    match writes {
        Writes::Yes if can_restore && order.runs_before(Step::Write(edge.parent), Step::Write(edge.child)) => {
            return None;
        }
        Writes::Yes if can_restore => decision.doubt(Remark::UpdateMayRunFirst),
        Writes::Perhaps if can_restore || pointer == Pointer::Unknown => decision.doubt(Remark::UpdateMayBeSkipped),
        _ => decision.remarks.push(Remark::UpdateCannotRestore),
    }
    Some(decision)
}

/// Providers set tags through a call of their own, and send nothing for their own settings.
fn writes(world: &World, id: Id) -> Writes {
    let (resource, words) = (&world.plans.resources[id], &world.catalog.inference);
    let writes = |name: &str| {
        let is_tags = words.is_tag(name) && !ends_in(&resource.type_name, name);
        match () {
            () if is_tags || words.is_local_setting(name) => Writes::No,
            () if resource.unknown.get(name).marks_any() => Writes::Perhaps,
            () if resource.before.get(name).is_empty() && resource.after().get(name).is_empty() => Writes::No,
            () => Writes::Yes,
        }
    };
    resource.changed_attributes().into_iter().map(writes).max().unwrap_or(Writes::No)
}
