//! What can be said of a part of a key that is known only at apply time.

use super::naming::has_segment;
use crate::catalog::entries::InferenceWords;
use crate::plan::config::Target;
use crate::plan::{Action, ID, Id, Plans, Resource, address};
use crate::value::Texts;

/// The changed instance of a block that the resource refers to. References lose most instance keys.
fn instance_of(plans: &Plans, resource: &Resource, block: &str, key: &str) -> Option<Id> {
    let changed = plans.changed_instances(resource.workspace, block);
    let (module, local) = address::split_module(block);
    let shared = address::outer_module(resource.module(), address::calls(module).count());
    let module = shared.filter(|shared| address::block(shared) == module).unwrap_or(module);
    let at = |key: &str| {
        let address = address::join(module, &format!("{local}{key}"));
        plans.find(resource.workspace, &address).filter(|id| changed.binary_search(id).is_ok())
    };
    // `[count.index + 1]` reads like `[count.index]`, so only a named key is taken to be the resource's own.
    let by_own_key = || at(resource.key()).filter(|_| key.is_empty() && resource.key().starts_with("[\""));
    at(key).or_else(by_own_key).or(changed.first().copied().filter(|_| changed.len() == 1 && key.is_empty()))
}

/// The instance whose attribute the value is. The attribute is empty for any by which others name that instance.
pub fn source(plans: &Plans, words: &InferenceWords, resource: &Resource, path: &[String]) -> Option<(Id, String)> {
    let trace = plans.trace(resource, path);
    let mut changed =
        trace.targets.iter().filter(|target| !plans.changed_instances(resource.workspace, &target.block).is_empty());
    let target = changed.next().filter(|first| !trace.dead_end && changed.all(|other| other == *first))?;
    let id = instance_of(plans, resource, &target.block, &target.key)?;
    let attribute = target.attribute.first().map_or("", String::as_str);
    // The plan has no operators. Names are often built from a reference, and a list is picked from.
    let is_built = words.is_own_name(path, resource) || (words.is_common_identity(path) && path != target.attribute);
    let is_picked = target.attribute.len() > 1 || attribute.ends_with('s');
    let is_identity = words.is_identity(attribute, &plans.resources[id].type_name);
    (!is_built && !is_picked).then(|| (id, if is_identity { String::new() } else { attribute.to_owned() }))
}

/// Whether the value will probably turn out as it was: it comes from a name that stays, or a lookup that is only late.
pub fn stays_the_same(plans: &Plans, words: &InferenceWords, resource: &Resource, path: &[String]) -> bool {
    let mut old = Texts::new();
    resource.before.texts(path, &mut old);
    let [old] = old.as_slice() else { return false };
    let trace = plans.trace(resource, path);
    let is_changed = |target: &&Target| !plans.changed_instances(resource.workspace, &target.block).is_empty();
    let comes_back = |target: &Target| {
        let source = instance_of(plans, resource, &target.block, &target.key).map(|id| &plans.resources[id]);
        source.is_some_and(|source| gives_again(plans, words, source, old))
    };
    let mut sources = trace.targets.iter().filter(is_changed).peekable();
    if sources.peek().is_some() || !trace.dead_end {
        return sources.peek().is_some() && sources.all(comes_back);
    }
    let mut stored = resource.dependencies().filter_map(|block| instance_of(plans, resource, block, ""));
    stored.any(|id| plans.resources[id].managed && gives_again(plans, words, &plans.resources[id], old))
}

fn gives_again(plans: &Plans, words: &InferenceWords, source: &Resource, old: &str) -> bool {
    let is_name = |attribute: &str| attribute != ID && words.is_identity(attribute, &source.type_name);
    let names = source.after().entries().iter().filter(|(attribute, _)| is_name(attribute));
    let mut names =
        names.filter_map(|(attribute, value)| Some((attribute, value.as_str().filter(|name| !name.is_empty())?)));
    if source.action == Action::Read {
        let is_made_anew = |target: &Target| {
            plans
                .changed_instances(source.workspace, &target.block)
                .first()
                .is_some_and(|&id| plans.resources[id].action.creates())
        };
        return names.all(|(_, name)| old.contains(name)) && !plans.trace(source, &[]).targets.iter().any(is_made_anew);
    }
    // A new path or region changes an ARN although the name stays.
    source.action.replaces()
        && names.any(|(attribute, name)| {
            source.before.get(attribute).as_str() == Some(name) && old.ends_with(name) && has_segment(old, name)
        })
        && !source.forced_texts().any(|text| old.contains(text))
}
