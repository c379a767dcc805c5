//! What `replace_triggered_by` replaces along with a resource, in a what-if. Only the source shows it.

use foldhash::{HashMap, HashSet};

use super::world::World;
use crate::plan::config::{Target, TriggerKey};
use crate::plan::{Id, address};
use crate::value::Entry;

/// Those that watch it, with the attribute that they watch.
type Watching = Vec<(Id, Option<String>)>;

#[derive(Default)]
pub struct Watchers {
    /// By workspace, and by the address of an instance, or of a block in one instance of its module.
    by_address: HashMap<(usize, String), Watching>,
    /// The watched resources that hold a value from a block, as a `terraform_data` does that relays an id.
    relays: HashMap<(usize, String, String), Vec<Id>>,
}

impl Watchers {
    pub fn find(world: &World) -> Self {
        let (plans, mut watchers) = (world.plans, Self::default());
        for (id, resource) in plans.resources.iter().enumerate().filter(|(_, found)| found.exists()) {
            let has_source = plans.config_of(resource).source.is_some();
            for trigger in has_source.then(|| plans.lifecycle(resource)).flatten().iter().flat_map(|own| &own.triggers)
            {
                let key = match &trigger.key {
                    TriggerKey::None => "",
                    TriggerKey::Constant(key) => key,
                    TriggerKey::Own => resource.key(),
                };
                let watched = address::join(resource.module(), &format!("{}{key}", trigger.block));
                watchers
                    .by_address
                    .entry((resource.workspace, watched))
                    .or_default()
                    .push((id, trigger.attribute.clone()));
            }
        }
        for id in (0..plans.resources.len()).filter(|_| !watchers.by_address.is_empty()) {
            let resource = &plans.resources[id];
            if watchers.of(world, id).next().is_none() {
                continue;
            }
            let (trace, mut texts) = (plans.trace(resource, &[]), HashSet::default());
            resource.before.strings(&mut |text| _ = texts.insert(text));
            for block in HashSet::from_iter(trace.targets.iter().map(|target| &target.block)) {
                let keys = world
                    .comparable(texts.iter(), id)
                    .map(|text| (resource.workspace, block.clone(), (*text).to_owned()));
                keys.for_each(|key| watchers.relays.entry(key).or_default().push(id));
            }
        }
        watchers
    }

    fn of(&self, world: &World, id: Id) -> impl Iterator<Item = &(Id, Option<String>)> {
        let resource = world.resource(id);
        let whole = (!resource.key().is_empty()).then(|| address::join(resource.module(), resource.local_block()));
        let addresses = [resource.address.to_string()].into_iter().chain(whole);
        let workspace = resource.workspace;
        addresses.filter_map(move |address| self.by_address.get(&(workspace, address))).flatten()
    }
}

/// The resources whose trigger fires if this one is replaced. A written value stays, so watching that fires nothing.
pub fn fired_by(world: &World, parent: Id) -> Vec<Id> {
    let (watchers, resource) = (world.watchers.get_or_init(|| Watchers::find(world)), world.resource(parent));
    if watchers.by_address.is_empty() {
        return Vec::new();
    }
    let is_computed = |name: &str| !super::follow::stays_known(world, parent, &[name.to_owned()]);
    let direct = watchers.of(world, parent).filter(|(_, attribute)| attribute.as_deref().is_none_or(is_computed));
    let block = resource.block();
    let mut relayed = Vec::new();
    for (name, text) in resource.before.entries().iter().filter_map(|(name, value)| Some((name, value.as_str()?))) {
        let relays =
            watchers.relays.get(&(resource.workspace, block.clone(), text.to_owned())).filter(|_| is_computed(name));
        for &id in relays.into_iter().flatten() {
            let relay = world.resource(id);
            let is_fed = |(argument, _): &Entry| {
                let reads = |target: &Target| target.attribute.first().is_some_and(|read| read == name);
                world.plans.trace(relay, &[argument.to_string()]).to(&block).any(reads)
                    && world.plans.lifecycle(relay).is_none_or(|lifecycle| !lifecycle.ignores(argument))
            };
            // It is taken to be updated, so only what holds the value changes, and not its own id.
            let changes = |attribute: &str| {
                let mut holds = false;
                relay.before.get(attribute).strings(&mut |held| holds |= held == text);
                holds
            };
            let watching =
                relay.before.entries().iter().any(is_fed).then(|| watchers.of(world, id)).into_iter().flatten();
            relayed.extend(watching.filter(|(_, attribute)| attribute.as_deref().is_none_or(changes)));
        }
    }
    world.comparable(direct.chain(relayed), parent).map(|(id, _)| *id).collect()
}
