//! Dependants of a replaced or deleted resource that neither a rule nor inference can speak for.

use super::values::attribute_changes;
use super::world::World;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::harm::{Harm, Remark};
use crate::catalog::rule::{Event, Rule};
use crate::catalog::template;
use crate::catalog::{Confidence, Effect};
use crate::crowd::{Answers, Crowd, FEW};
use crate::limit::{Budget, Limit};
use crate::links::hosts::ProviderSources;
use crate::plan::{Action, Id, Resource, Workspace, address};
use crate::sort::SmallSort;

#[derive(Debug, Default)]
pub struct Unjudged {
    /// They hold its name or id.
    pub dependants: BTreeSet<Id>,
    /// They run inside it, through a provider that is configured from it.
    pub guests: BTreeSet<Id>,
}

/// The doomed instances of one block.
struct Block<'r> {
    all: Vec<Id>,
    /// Narrowed by the facts below.
    crowd: RefCell<Crowd<Fact>>,
    identities: HashSet<&'r str>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Fact {
    /// The module instance, so many calls deep.
    Module(usize),
    Identity,
    Key,
}

type Blocks<'r> = HashMap<usize, HashMap<String, Block<'r>>>;

pub fn unjudged(world: &World, doomed: &[Id], supposed: &HashSet<Id>, harms: &[&Harm]) -> BTreeMap<Id, Unjudged> {
    let mut all = BTreeMap::<Id, Unjudged>::new();
    let blocks = doomed_blocks(world, doomed);
    if blocks.is_empty() {
        return all;
    }
    let harms = || harms.iter().filter(|harm| harm.is_by_link());
    let claims = harms().filter(|harm| harm.is_claim());
    let decided: HashSet<Id> = claims.map(|harm| harm.child).chain(supposed.iter().copied()).collect();
    let follows = |harm: &Harm| {
        harm.remarks
            .iter()
            .any(|remark| matches!(remark, Remark::ReleasedTooLate | Remark::ReleaseRaces | Remark::MovedTooLate))
    };
    for harm in harms().filter(|harm| harm.rule.is_none() && harm.confidence == Confidence::Possible) {
        if !follows(harm) && doomed.binary_search(&harm.parent).is_ok() {
            all.entry(harm.parent).or_default().dependants.insert(harm.child);
        }
    }
    let is_derived = |workspace: &Workspace| {
        let mut traces = workspace.config.providers.iter().map(|block| workspace.config.trace_provider(block));
        traces.any(|trace| trace.dead_end || !trace.targets.is_empty())
    };
    let derives_providers: Vec<bool> = world.plans.workspaces.iter().map(is_derived).collect();
    let mut hosts_by_provider = HashMap::default();
    let budget = Budget::for_links(world.plans.resources.len());
    let mut known_pairs = HashMap::default();
    let names = blocks.iter().flat_map(|(&workspace, own)| own.keys().map(move |block| (workspace, block.as_str())));
    let is_dependant = world.plans.depend_on_any(names);
    for (child, resource) in world.plans.resources.iter().enumerate() {
        if !resource.managed || !resource.exists() || !resource.action.keeps_object() || decided.contains(&child) {
            continue;
        }
        let may_depend = is_dependant[child] || resource.depends_on.is_null();
        let depended = if may_depend { depended_blocks(world, resource, &blocks) } else { Vec::new() };
        // A block's instances are of one type, and reading the child's values costs more than asking the rules.
        let is_open = |block: &&&Block| {
            block.all.first().is_some_and(|&parent| {
                let pair = (world.types.id_of(parent), world.types.id_of(child));
                !*known_pairs.entry(pair).or_insert_with(|| is_harmless(world, parent, child))
            })
        };
        for parent in depended.iter().filter(is_open).flat_map(|block| held_in(world, block, child, &budget)) {
            if !is_linked_by_rule(world, parent, child) {
                all.entry(parent).or_default().dependants.insert(child);
            }
        }
        let configured_from: &[(&Block, String)] = if derives_providers[resource.workspace] {
            let provider = (resource.workspace, world.plans.workspace_of(resource).provider_key(resource));
            hosts_by_provider.entry(provider).or_insert_with(|| provider_sources(world, resource, &blocks))
        } else {
            &[]
        };
        let can_host = |block: &Block| can_host(world, block.all[0], &world.types.of(child).names);
        let waited_for = depended.iter().filter(|block| can_host(block)).map(|block| (*block, ""));
        let configured_from = (configured_from.iter().map(|(block, key)| (*block, key.as_str())))
            .filter(|(block, _)| can_host(block) || !is_harmless_parent(world, block.all[0]));
        for (block, key) in configured_from.chain(waited_for) {
            let hosts = match key {
                "" => instances_for(world, block, child, None, &budget),
                _ => instances_at(world, block, key),
            };
            hosts.into_iter().for_each(|host| _ = all.entry(host).or_default().guests.insert(child));
        }
    }
    all
}

fn doomed_blocks<'c>(world: &World<'c>, doomed: &[Id]) -> Blocks<'c> {
    let mut instances = HashMap::<(usize, String), Vec<Id>>::default();
    for &id in doomed.iter().filter(|&&id| world.plans.resources[id].deposed.is_none()) {
        let resource = &world.plans.resources[id];
        instances.entry((resource.workspace, resource.block())).or_default().push(id);
    }
    let mut blocks = Blocks::default();
    for ((workspace, name), all) in instances {
        let mut identities = HashSet::default();
        for &id in &all {
            world.catalog.inference.each_identity(&world.plans.resources[id], |_, text| _ = identities.insert(text));
        }
        let block = Block { crowd: RefCell::new(Crowd::new(all.clone())), all, identities };
        blocks.entry(workspace).or_default().insert(name, block);
    }
    blocks
}

fn answers(world: &World, fact: &Fact, id: Id) -> Answers {
    let (resource, mut answers) = (&world.plans.resources[id], Answers::new());
    match fact {
        Fact::Module(depth) => answers.extend(address::outer_module(resource.module(), *depth).map(str::to_owned)),
        Fact::Identity => world.catalog.inference.each_identity(resource, |_, text| answers.push(text.to_owned())),
        Fact::Key => answers.push(resource.key().to_owned()),
    }
    answers.order();
    answers.dedup();
    answers
}

fn instances_at(world: &World, block: &Block, key: &str) -> Vec<Id> {
    let mut crowd = block.crowd.borrow_mut();
    let everyone = crowd.everyone();
    let chosen = crowd.saying(&everyone, &Fact::Key, &[key.to_owned()], |id| answers(world, &Fact::Key, id));
    crowd.groups(&chosen).flat_map(|(_, members)| members).copied().collect()
}

/// The instances that the child can depend on, of those with this identity.
fn instances_for(world: &World, block: &Block, child: Id, identity: Option<&str>, budget: &Budget) -> Vec<Id> {
    let (resource, sample) = (&world.plans.resources[child], &world.plans.resources[block.all[0]]);
    let mut crowd = block.crowd.borrow_mut();
    let mut chosen = crowd.everyone();
    // One instance of a module cannot refer to another.
    let calls = address::calls(resource.module()).zip(address::calls(sample.module()));
    let shared = Fact::Module(calls.take_while(|(a, b)| a.name == b.name).count());
    let facts = [(shared.clone(), answers(world, &shared, child).pop()), (Fact::Identity, identity.map(str::to_owned))];
    for (fact, wanted) in facts.into_iter().filter_map(|(fact, wanted)| Some((fact, wanted?))) {
        chosen = crowd.saying(&chosen, &fact, &[wanted], |id| answers(world, &fact, id));
    }
    let same_key = crowd.saying(&chosen, &Fact::Key, &[resource.key().to_owned()], |id| answers(world, &Fact::Key, id));
    let chosen = if crowd.count(&same_key) > 0 && !resource.key().is_empty() { same_key } else { chosen };
    let mut most = crowd.count(&chosen);
    if !budget.spend(most.saturating_sub(FEW)) {
        world.plans.cut(Limit::Comparisons, child);
        most = FEW;
    }
    crowd.groups(&chosen).flat_map(|(_, members)| members).copied().take(most).collect()
}

/// The doomed blocks that the state lists for the resource. A plan without a state has only references.
fn depended_blocks<'b, 'c>(world: &World, resource: &Resource, blocks: &'b Blocks<'c>) -> Vec<&'b Block<'c>> {
    let Some(blocks) = blocks.get(&resource.workspace) else { return Vec::new() };
    if !resource.depends_on.is_null() {
        return resource.dependencies().filter_map(|name| blocks.get(name)).collect();
    }
    world.plans.trace(resource, &[]).targets.iter().filter_map(|target| blocks.get(&target.block)).collect()
}

/// The block's instances that the resource names in an attribute that refers to them.
fn held_in(world: &World, block: &Block, child: Id, budget: &Budget) -> Vec<Id> {
    let resource = &world.plans.resources[child];
    let mut held = Vec::new();
    // A name that is only reused for the resource's own binds it to nothing.
    let words = &world.catalog.inference;
    let may_link = |name: &str, value| {
        !words.is_opaque(name, value) && (words.is_path(name) || !words.is_identity(name, &resource.type_name))
    };
    for (name, value) in
        resource.before.entries().iter().filter(|(name, value)| !value.is_empty() && may_link(name, value))
    {
        let mut named = Vec::new();
        value.strings(&mut |text| {
            let parts = std::iter::once(text).chain(text.split('"')).chain(template::words(text));
            named.extend(parts.filter(|part| block.identities.contains(part)));
        });
        named.sort_unstable();
        named.dedup();
        let parents = named.into_iter().flat_map(|identity| instances_for(world, block, child, Some(identity), budget));
        held.extend(parents.filter(|&parent| stays_bound(world, child, name, parent)));
    }
    held
}

/// Whether the attribute really comes from the parent, and the plan leaves it as it is.
fn stays_bound(world: &World, child: Id, attribute: &str, parent: Id) -> bool {
    let (held, resource) = (&world.plans.resources[parent], &world.plans.resources[child]);
    let path = [attribute.to_owned()];
    let trace = world.plans.trace(resource, &path);
    let is_visible = world.plans.sets(resource, &path).is_some() && held.action != Action::Delete;
    !attribute_changes(world, child, attribute)
        && (!is_visible || trace.dead_end || trace.to(&held.block()).next().is_some())
}

fn is_linked_by_rule(world: &World, parent: Id, child: Id) -> bool {
    let mut matches = world.links.between(parent, child).into_iter().flat_map(|edge| &edge.link.matches);
    matches.any(|found| world.catalog.rules[found.rule].applies_on(Event::Delete))
}

/// A rule knows the pair: either it is harmless, or its link would have shown the harm.
fn is_harmless(world: &World, parent: Id, child: Id) -> bool {
    let object = &world.plans.resources[child].before;
    // A rule about a whole family says nothing of a member that lacks the attributes of its link.
    let would_show = |rule: &Rule| rule.link.keys().all(|selector| object.entry(&selector.path.0[0]).is_some());
    world.types.of(parent).rules_for(world.types.of(child), world.catalog).any(|(_, rule)| {
        rule.applies_on(Event::Delete) && (rule.effect == Effect::None || (!rule.fallback && would_show(rule)))
    })
}

/// Nothing can live in it, as in a random password that a provider logs in with.
pub fn is_harmless_parent(world: &World, id: Id) -> bool {
    let anything = [String::new()];
    let mut rules = world.catalog.rules.iter().filter(|rule| rule.effect == Effect::None && rule.link.is_empty());
    rules.any(|rule| rule.parent.matches(&world.types.of(id).names) && rule.child.matches(&anything))
}

fn can_host(world: &World, host: Id, guest_names: &[String]) -> bool {
    world
        .types
        .facts(host, world.catalog)
        .filter_map(|facts| facts.hosts.as_ref())
        .any(|types| types.matches(guest_names))
}

/// The doomed blocks that the resource's provider is configured from, also through a data source. Each comes with
/// the instance key, where that is written.
fn provider_sources<'b, 'c>(
    world: &World,
    resource: &Resource,
    blocks: &'b Blocks<'c>,
) -> Vec<(&'b Block<'c>, String)> {
    let Some(blocks) = blocks.get(&resource.workspace) else { return Vec::new() };
    let ProviderSources { targets, dead_end, .. } = ProviderSources::of(world.plans, resource);
    let mut sources: Vec<_> =
        targets.into_iter().filter_map(|target| Some((blocks.get(&target.block)?, target.key))).collect();
    if dead_end {
        // Behind a local, any doomed host of this provider's types may be the one.
        let guest = [resource.type_name.to_string()];
        sources.extend(
            blocks.values().filter(|block| can_host(world, block.all[0], &guest)).map(|block| (block, String::new())),
        );
    }
    sources.order_by(|a, b| (a.0.all[0], &a.1).cmp(&(b.0.all[0], &b.1)));
    sources.dedup_by(|a, b| (a.0.all[0], &a.1) == (b.0.all[0], &b.1));
    sources
}
