//! Dependants of a replaced or deleted resource that neither a rule nor inference can speak for.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{Context, Outcome};
use crate::catalog::rule::{Event, Rule};
use crate::catalog::template;
use crate::catalog::{Confidence, Effect};
use crate::plan::trace::Target;
use crate::plan::{Action, Id, Resource, Workspace};

/// Bounds the work where many instances of one block share a value.
const MAX_TWINS: usize = 4;

#[derive(Debug, Default)]
pub struct Unjudged {
    /// They hold its name or id.
    pub dependants: BTreeSet<Id>,
    /// They run inside it, through a provider that is configured from it.
    pub guests: BTreeSet<Id>,
}

/// The doomed instances of one block.
#[derive(Default)]
struct Block<'r> {
    by_identity: HashMap<&'r str, Vec<Id>>,
    by_module: HashMap<&'r str, Vec<Id>>,
    first: Vec<Id>,
}

fn push_twin(twins: &mut Vec<Id>, id: Id) {
    twins.extend((twins.len() < MAX_TWINS && !twins.contains(&id)).then_some(id));
}

impl<'c> Context<'c, '_> {
    pub fn unjudged(&self, outcome: &Outcome) -> BTreeMap<Id, Unjudged> {
        let mut all = BTreeMap::<Id, Unjudged>::new();
        let blocks = self.doomed_blocks(outcome);
        if blocks.is_empty() {
            return all;
        }
        let claims = outcome.harms.iter().filter(|harm| harm.is_claim());
        let decided: HashSet<Id> = claims.map(|harm| harm.child).chain(outcome.supposed.iter().copied()).collect();
        for harm in outcome.harms.iter().filter(|harm| harm.rule.is_none() && harm.confidence == Confidence::Possible) {
            if outcome.doomed.binary_search(&harm.parent).is_ok() {
                all.entry(harm.parent).or_default().dependants.insert(harm.child);
            }
        }
        let is_derived = |workspace: &Workspace| {
            let mut traces =
                workspace.config.providers().entries().iter().map(|(_, block)| workspace.config.trace_provider(block));
            traces.any(|trace| trace.dead_end || !trace.targets.is_empty())
        };
        let derives_providers: Vec<bool> = self.estate.workspaces.iter().map(is_derived).collect();
        let mut hosts_by_provider = HashMap::default();
        let mut known_pairs = HashMap::default();
        for (child, resource) in self.estate.resources.iter().enumerate() {
            if !resource.managed || !resource.exists() || !resource.action.keeps_object() || decided.contains(&child) {
                continue;
            }
            let depended: Vec<&Block> = self.depended_blocks(resource, &blocks);
            // A block's instances are of one type, and reading the child's values costs more than asking the rules.
            let is_open = |block: &&&Block| {
                block.first.first().is_some_and(|&parent| {
                    let pair = (self.types.id_of(parent), self.types.id_of(child));
                    !*known_pairs.entry(pair).or_insert_with(|| self.is_harmless(parent, child))
                })
            };
            for parent in depended.iter().filter(is_open).flat_map(|block| self.held_in(block, child)) {
                if !self.is_linked_by_rule(parent, child) {
                    all.entry(parent).or_default().dependants.insert(child);
                }
            }
            let configured_from: &[Id] = if derives_providers[resource.workspace] {
                let provider = (resource.workspace, self.estate.config_of(resource).provider_key(resource));
                hosts_by_provider.entry(provider).or_insert_with(|| self.provider_sources(resource, &blocks))
            } else {
                &[]
            };
            let waited_for = depended.iter().flat_map(|block| &block.first).filter(|&&host| self.can_host(host, child));
            let configured_from =
                configured_from.iter().filter(|&&host| self.can_host(host, child) || !self.is_harmless_parent(host));
            for &host in configured_from.chain(waited_for) {
                all.entry(host).or_default().guests.insert(child);
            }
        }
        all
    }

    fn doomed_blocks(&self, outcome: &Outcome) -> HashMap<usize, HashMap<String, Block<'c>>> {
        let mut blocks = HashMap::<usize, HashMap<String, Block>>::default();
        for &id in outcome.doomed.iter().filter(|&&id| self.estate.resources[id].deposed.is_none()) {
            let resource = &self.estate.resources[id];
            let block = blocks.entry(resource.workspace).or_default().entry(resource.block()).or_default();
            push_twin(&mut block.first, id);
            push_twin(block.by_module.entry(resource.module()).or_default(), id);
            self.catalog
                .inference
                .each_identity(resource, |_, text| push_twin(block.by_identity.entry(text).or_default(), id));
        }
        blocks
    }

    /// The doomed blocks that the state lists for the resource. A plan without a state has only references.
    fn depended_blocks<'b>(
        &self,
        resource: &Resource,
        blocks: &'b HashMap<usize, HashMap<String, Block<'c>>>,
    ) -> Vec<&'b Block<'c>> {
        let Some(blocks) = blocks.get(&resource.workspace) else { return Vec::new() };
        if !resource.depends_on.is_null() {
            return resource.depends_on.items().iter().filter_map(|name| blocks.get(name.as_str()?)).collect();
        }
        self.estate.trace(resource, &[]).targets.iter().filter_map(|target| blocks.get(&target.block)).collect()
    }

    /// The block's instances that the resource names in an attribute that refers to them.
    fn held_in(&self, block: &Block, child: Id) -> Vec<Id> {
        let resource = &self.estate.resources[child];
        let mut held = Vec::new();
        // A name that is only reused for the resource's own binds it to nothing.
        let words = &self.catalog.inference;
        let may_link = |name: &str, value| {
            !words.is_opaque(name, value) && (words.is_path(name) || !words.is_identity(name, &resource.type_name))
        };
        for (name, value) in
            resource.before.entries().iter().filter(|(name, value)| !value.is_empty() && may_link(name, value))
        {
            let mut named = Vec::new();
            value.strings(&mut |text| {
                let parts = std::iter::once(text).chain(text.split('"')).chain(template::words(text));
                named.extend(parts.filter_map(|part| block.by_identity.get(part)).flatten());
            });
            named.sort_unstable();
            named.dedup();
            held.extend(named.into_iter().filter(|&parent| self.stays_bound(child, name, parent, block)));
        }
        held
    }

    /// Whether the attribute really comes from the parent, and the plan does not move it in good time.
    fn stays_bound(&self, child: Id, attribute: &str, parent: Id, block: &Block) -> bool {
        let (held, resource) = (&self.estate.resources[parent], &self.estate.resources[child]);
        let path = [attribute.to_owned()];
        if self.attribute_changes(child, attribute) {
            return held.action != Action::ReplaceCreateFirst;
        }
        let trace = self.estate.trace(resource, &path);
        let is_other_twin = resource.module() != held.module() && block.by_module.contains_key(resource.module());
        let is_visible =
            self.estate.config_of(resource).sets(resource, &path).is_some() && held.action != Action::Delete;
        !is_other_twin && (!is_visible || trace.dead_end || trace.to(&held.block()).next().is_some())
    }

    fn is_linked_by_rule(&self, parent: Id, child: Id) -> bool {
        let mut matches = self.graph.between(parent, child).into_iter().flat_map(|edge| &edge.link.matches);
        matches.any(|found| self.catalog.rules[found.rule].applies_on(Event::Delete))
    }

    /// A rule knows the pair: either it is harmless, or its link would have shown the harm.
    fn is_harmless(&self, parent: Id, child: Id) -> bool {
        let object = &self.estate.resources[child].before;
        // A rule about a whole family says nothing of a member that lacks the attributes of its link.
        let would_show = |rule: &Rule| rule.link.keys().all(|selector| object.entry(&selector.path.0[0]).is_some());
        let (parent, child) = (&self.types.of(parent).names, &self.types.of(child).names);
        let mut rules = self.catalog.rules.iter().filter(|rule| rule.is_about(parent, child));
        rules.any(|rule| {
            rule.applies_on(Event::Delete) && (rule.effect == Effect::None || (!rule.fallback && would_show(rule)))
        })
    }

    /// Nothing can live in it, as in a random password that a provider logs in with.
    fn is_harmless_parent(&self, id: Id) -> bool {
        let anything = [String::new()];
        let mut rules = self.catalog.rules.iter().filter(|rule| rule.effect == Effect::None && rule.link.is_empty());
        rules.any(|rule| rule.parent.matches(&self.types.of(id).names) && rule.child.matches(&anything))
    }

    fn can_host(&self, host: Id, guest: Id) -> bool {
        self.types
            .facts(host, self.catalog)
            .filter_map(|facts| facts.hosts.as_ref())
            .any(|types| types.matches(&self.types.of(guest).names))
    }

    /// The doomed resources that the resource's provider is configured from, also through a data source.
    fn provider_sources(&self, resource: &Resource, blocks: &HashMap<usize, HashMap<String, Block>>) -> Vec<Id> {
        let Some(blocks) = blocks.get(&resource.workspace) else { return Vec::new() };
        let workspace = self.estate.workspace_of(resource);
        let trace = workspace.config.trace_provider(workspace.config.provider(resource));
        let mut targets: Vec<Target> = trace.targets.clone();
        for target in &trace.targets {
            let deferred = self
                .estate
                .changed_instances(resource.workspace, &target.block)
                .iter()
                .map(|&id| &self.estate.resources[id]);
            let source = deferred
                .filter(|found| !found.managed)
                .chain(&workspace.data_sources)
                .find(|data| data.block() == target.block);
            targets.extend(source.into_iter().flat_map(|data| self.estate.trace(data, &[]).targets.clone()));
        }
        let is_meant = |target: &Target, id: Id| target.key.is_empty() || target.key == self.estate.resources[id].key();
        let named = targets.iter().filter_map(|target| Some((target, blocks.get(&target.block)?)));
        let mut sources: Vec<Id> =
            named.flat_map(|(target, block)| block.first.iter().copied().filter(|&id| is_meant(target, id))).collect();
        if trace.dead_end {
            // Behind a local, any doomed host of this provider's types may be the one.
            let guest = [resource.type_name.to_string()];
            let hosts = |id: &Id| {
                self.types
                    .facts(*id, self.catalog)
                    .any(|facts| facts.hosts.as_ref().is_some_and(|types| types.matches(&guest)))
            };
            sources.extend(blocks.values().flat_map(|block| &block.first).copied().filter(hosts));
        }
        sources.sort_unstable();
        sources.dedup();
        sources.truncate(MAX_TWINS * MAX_TWINS);
        sources
    }
}
