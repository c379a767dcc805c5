//! Follows the value that forces a replacement back to its first cause.

use foldhash::HashSet;

use super::cache::Givers;
use super::world::World;
use crate::plan::config::{Input, Target, Trace, TriggerKey};
use crate::plan::{Action, Id, Reason, Resource, address};
use crate::value::Step;

/// Each replacement tells this much of its chain, or a report would grow with the square of the plan.
const MAX_STEPS: usize = 12;
const MAX_INPUTS: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// A module's input, or a variable of the root module.
    Input(Input),
    /// A changed resource, or a data source that is read at apply time.
    Resource(Id),
    /// A changed resource that a `replace_triggered_by` may name. Only the source shows which does.
    Trigger(Id),
    /// A data source that was read while planning.
    Lookup(String),
    /// A local value, which the plan does not define.
    Local,
    /// So many more inputs.
    Inputs(usize),
    /// The chain goes on, as this resource's own cause tells.
    Further(Id),
}

pub fn keys_of(path: &[Step]) -> Vec<String> {
    path.iter().filter_map(Step::key).map(str::to_owned).collect()
}

/// Nearest first.
pub fn origins(world: &World, id: Id) -> Vec<Origin> {
    let mut origins = Vec::new();
    let mut next = Some((id, None));
    while let Some((current, attribute)) = next.take() {
        if origins.len() >= MAX_STEPS {
            origins.push(Origin::Further(current));
            break;
        }
        next = origin_of(world, current, attribute, &mut origins).filter(|(upstream, _)| *upstream != id);
    }
    origins
}

/// The change that the resource's own follows from, and for an update the attribute that follows.
pub fn followed(world: &World, id: Id) -> Option<(Id, Option<String>)> {
    let resource = world.resource(id);
    let upstream = |attribute| origin_of(world, id, attribute, &mut Vec::new()).filter(|(other, _)| *other != id);
    let through = |name: &str| {
        let (other, path) = upstream(Some(vec![name.to_owned()]))?;
        // A known value that only refers to a changed resource as a whole may have been edited by itself.
        let follows = resource.unknown.get(name).marks_any() || path.is_some_and(|path| !path.is_empty());
        follows.then(|| (other, Some(name.to_owned())))
    };
    match resource.action {
        Action::Update => resource.changed_attributes().into_iter().find_map(through),
        // Any pending change puts a read off, but only a new object gives it another answer.
        Action::Read => Some(upstream(None)?.0).filter(|&other| world.resource(other).action.creates()).zip(Some(None)),
        action if action.creates() && action != Action::Create => Some((upstream(None)?.0, None)),
        _ => None,
    }
}

/// Appends where the resource's change comes from, and returns the resource and attribute to go on with.
fn origin_of(
    world: &World,
    id: Id,
    attribute: Option<Vec<String>>,
    origins: &mut Vec<Origin>,
) -> Option<(Id, Option<Vec<String>>)> {
    let resource = &world.plans.resources[id];
    let paths: Vec<Vec<String>> = match resource.action {
        action if action.replaces() || action == Action::ForgetAndCreate => {
            resource.replace_paths.iter().map(|path| keys_of(path)).collect()
        }
        Action::Read => vec![Vec::new()],
        Action::Update => attribute.into_iter().collect(),
        _ => Vec::new(),
    };
    let traces: Vec<_> = paths.iter().map(|path| (path, world.plans.trace(resource, path))).collect();
    for (path, trace) in &traces {
        if let Some((upstream, target)) = changed_target(world, resource, path, trace) {
            push_inputs(origins, trace.inputs.iter().filter(|input| !input.module.is_empty()));
            return push_new(origins, Origin::Resource(upstream)).then(|| (upstream, Some(target.attribute.clone())));
        }
    }
    let is_triggered = resource.reason == Some(Reason::Triggered);
    let is_unexplained = traces.iter().any(|(path, trace)| trace.dead_end && resource.unknown.marks(path));
    if (is_triggered || is_unexplained || resource.action == Action::Read)
        && let Some(upstream) = changed_dependency(world, resource)
    {
        origins.extend(is_unexplained.then_some(Origin::Local));
        let origin = if is_triggered { Origin::Trigger(upstream) } else { Origin::Resource(upstream) };
        return push_new(origins, origin).then_some((upstream, None));
    }
    if let Some((_, trace)) = traces.first().filter(|_| resource.action != Action::Read) {
        push_inputs(origins, trace.inputs.iter());
        let is_data = |target: &&Target| target.is_data_source();
        origins.extend(trace.targets.iter().find(is_data).map(|target| Origin::Lookup(target.block.clone())));
        origins.extend(trace.dead_end.then_some(Origin::Local));
    }
    None
}

fn changed_target<'t>(
    world: &World,
    resource: &Resource,
    path: &[String],
    trace: &'t Trace,
) -> Option<(Id, &'t Target)> {
    trace.targets.iter().find_map(|target| {
        let id = instance_meant(world, resource, path, &target.block, &target.key)?;
        let upstream = &world.plans.resources[id];
        let passes_change = |name: &String| {
            upstream.unknown.get(name).marks_any() || upstream.before.get(name) != upstream.after().get(name)
        };
        (!upstream.managed || target.attribute.first().is_none_or(passes_change)).then_some((id, target))
    })
}

/// Something changed that the resource depends on, by its configuration or its state. Replacements come first.
fn changed_dependency(world: &World, resource: &Resource) -> Option<Id> {
    let module = address::block(resource.module());
    let triggers =
        world.plans.lifecycle(resource).filter(|_| resource.reason == Some(Reason::Triggered)).map(|own| &own.triggers);
    let fired = triggers.into_iter().flatten().filter_map(|trigger| {
        let key = if let TriggerKey::Constant(key) = &trigger.key { key } else { "" };
        instance_meant(world, resource, &[], &address::join(&module, &trigger.block), key)
    });
    if let Some(fired) = fired.min_by_key(|&id| world.plans.resources[id].action) {
        return Some(fired);
    }
    let written = world.plans.block_of(resource).into_iter().flat_map(|block| &block.declaration.depends_on);
    let written = written.map(|name| address::join(&module, &address::block(name.as_str())));
    let stored = resource.dependencies().map(str::to_owned);
    let changed = written.chain(stored).filter_map(|block| instance_meant(world, resource, &[], &block, ""));
    changed.min_by_key(|&id| world.plans.resources[id].action)
}

/// References lose instance keys, so the instance is told by its key, its module or the value that it gave.
fn instance_meant(world: &World, resource: &Resource, path: &[String], block: &str, key: &str) -> Option<Id> {
    let changed = world.plans.changed_instances(resource.workspace, block);
    let local = address::split_module(block).1;
    let beside = |key: &str| {
        let address = address::join(resource.module(), &format!("{local}{key}"));
        world.plans.find(resource.workspace, &address).filter(|id| changed.binary_search(id).is_ok())
    };
    let gave_value = || {
        let old = resource.before.get(path.first()?).as_str().filter(|_| !changed.is_empty())?;
        let mut cache = world.cache.borrow_mut();
        let givers =
            cache.givers.entry((resource.workspace, block.to_owned())).or_insert_with(|| givers(world, changed));
        givers.get(&(key.to_owned(), old.to_owned())).copied()
    };
    let is_only = |id: &Id| changed.len() == 1 && (key.is_empty() || world.plans.resources[*id].key() == key);
    beside(key)
        .or_else(gave_value)
        .or_else(|| beside(resource.key()).filter(|_| key.is_empty()))
        .or_else(|| changed.first().copied().filter(is_only))
}

fn givers(world: &World, instances: &[Id]) -> Givers {
    let mut givers = Givers::default();
    for &id in instances {
        let resource = &world.plans.resources[id];
        for text in resource.before.entries().iter().filter_map(|(_, value)| value.as_str()) {
            for key in ["", resource.key()] {
                givers.entry((key.to_owned(), text.to_owned())).or_insert(id);
            }
        }
    }
    givers
}

fn push_inputs<'t>(origins: &mut Vec<Origin>, inputs: impl Iterator<Item = &'t Input>) {
    let mut seen = HashSet::default();
    let mut inputs = inputs.filter(|input| input.is_set && seen.insert(*input));
    origins.extend(inputs.by_ref().take(MAX_INPUTS).cloned().map(Origin::Input));
    origins.extend(Some(inputs.count()).filter(|&more| more > 0).map(Origin::Inputs));
}

fn push_new(origins: &mut Vec<Origin>, origin: Origin) -> bool {
    let is_new = !origins.contains(&origin);
    origins.extend(is_new.then_some(origin));
    is_new
}
