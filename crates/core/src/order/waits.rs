//! What each part of a configuration waits for. References name blocks, never instances.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Step;
use super::draft::Strength;
use crate::plan::config::{BlockId, Config, ModuleId, Reference, Referent};
use crate::plan::{Plans, Reason, Resource, address};
use crate::value::NULL;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part<'c> {
    /// A block's instances can be written.
    Ready(BlockId),
    /// They all have been.
    Written(BlockId),
    Entered(ModuleId),
    Closed(ModuleId),
    Variable(ModuleId, &'c str),
    Output(ModuleId, &'c str),
    Provider(&'c str),
    Local(ModuleId, &'c str),
    /// Any local, without source. The plan does not say what it waits for.
    UnseenLocal,
}

/// Parts are known by their place in `parts`.
pub struct Waits<'c> {
    pub config: &'c Config<'c>,
    pub parts: Vec<Part<'c>>,
    /// By part, the earlier ones.
    pub needs: Vec<SmallVec<[(usize, Strength); 3]>>,
    /// Of the parts that have a [`Self::slot`].
    slots: Vec<Option<usize>>,
    numbers: HashMap<Part<'c>, usize>,
}

/// A `dynamic` block and `replace_triggered_by` refer to things, and are not in a plan's configuration.
fn has_unseen_references(plans: &Plans, resource: &Resource) -> bool {
    let blocks = resource.after().entries().iter().filter(|(_, value)| !value.at(0).entries().is_empty());
    let is_written =
        |name: &str| plans.block_of(resource).is_some_and(|block| block.declaration.arguments.get(name).is_some());
    plans.lifecycle(resource).is_none()
        && (resource.reason == Some(Reason::Triggered) || blocks.into_iter().any(|(name, _)| !is_written(name)))
}

impl<'c> Waits<'c> {
    /// Only for what these steps of the workspace wait for, at any distance. Other parts wait for nothing.
    pub fn new(plans: &'c Plans<'c>, workspace: usize, steps: &[Step]) -> Self {
        let config = &plans.workspaces[workspace].config;
        let slots = vec![None; 2 * (config.blocks.len() + config.modules.len())];
        let mut waits = Self { config, parts: Vec::new(), needs: Vec::new(), slots, numbers: HashMap::default() };
        (0..config.blocks.len()).for_each(|block| waits.add_block(block));
        (0..config.modules.len()).for_each(|module| waits.add_module(module));
        for provider in &config.providers {
            provider
                .module
                .inspect(|&module| waits.refer(Part::Provider(&provider.key), module, provider.arguments.references()));
        }
        waits.follow(plans, &plans.resources[plans.starting_with(workspace, "")], steps);
        waits
    }

    pub fn number_of(&self, part: Part) -> Option<usize> {
        let numbers: &HashMap<Part, usize> = &self.numbers;
        self.slot(part).map_or_else(|| numbers.get(&part).copied(), |slot| self.slots[slot])
    }

    /// Most parts are those of blocks and modules, which need no hashing.
    fn slot(&self, part: Part) -> Option<usize> {
        match part {
            Part::Ready(block) => Some(2 * block),
            Part::Written(block) => Some(2 * block + 1),
            Part::Entered(module) => Some(2 * (self.config.blocks.len() + module)),
            Part::Closed(module) => Some(2 * (self.config.blocks.len() + module) + 1),
            _ => None,
        }
    }

    /// The module whose code holds the part.
    pub fn module_of(&self, number: usize) -> Option<ModuleId> {
        match self.parts[number] {
            Part::Ready(block) | Part::Written(block) => Some(self.config.blocks[block].module),
            Part::Local(module, _) => Some(module),
            _ => None,
        }
    }

    fn number(&mut self, part: Part<'c>) -> usize {
        let slot = self.slot(part);
        let add = || {
            self.parts.push(part);
            self.needs.push(SmallVec::new());
            self.parts.len() - 1
        };
        match slot {
            Some(slot) => *self.slots[slot].get_or_insert_with(add),
            None => *self.numbers.entry(part).or_insert_with(add),
        }
    }

    fn wait(&mut self, later: Part<'c>, earlier: Part<'c>, strength: Strength) {
        let (later, earlier) = (self.number(later), self.number(earlier));
        self.needs[later].push((earlier, strength));
    }

    fn refer(&mut self, from: Part<'c>, module: ModuleId, references: impl Iterator<Item = &'c Reference<'c>>) {
        let config = self.config;
        for reference in references {
            let part = match reference.referent() {
                Referent::Variable(name) => Some(Part::Variable(module, name)),
                Referent::Local(name) if config.code(module).is_some() => Some(Part::Local(module, name)),
                Referent::Local(_) => Some(Part::UnseenLocal),
                Referent::Module { call, output } => config
                    .called(module, call)
                    .map(|inner| output.map_or(Part::Closed(inner), |name| Part::Output(inner, name))),
                Referent::Block { address, .. } => {
                    config.block_in(module, address).filter(|&block| from != Part::Ready(block)).map(Part::Written)
                }
                Referent::EachValue | Referent::Other => None,
            };
            part.inspect(|&part| self.wait(from, part, Strength::Firm));
        }
    }

    fn add_block(&mut self, id: BlockId) {
        let (config, ready) = (self.config, Part::Ready(id));
        let block = &config.blocks[id];
        let bodies = std::iter::once(&block.declaration.arguments).chain(&block.provisioners);
        self.refer(
            ready,
            block.module,
            bodies.flat_map(|body| body.references()).chain(block.declaration.meta_references()).chain(&block.unlisted),
        );
        self.wait(ready, Part::Entered(block.module), Strength::Firm);
        config.provider_key(block).inspect(|key| self.wait(ready, Part::Provider(key), Strength::Firm));
        self.wait(Part::Written(id), ready, Strength::Firm);
        self.wait(Part::Closed(block.module), Part::Written(id), Strength::Firm);
    }

    fn add_module(&mut self, id: ModuleId) {
        let module = &self.config.modules[id];
        module.locals.iter().for_each(|(name, references)| self.refer(Part::Local(id, name), id, references.iter()));
        let Some(caller) = module.parent else { return };
        let (entered, closed) = (Part::Entered(id), Part::Closed(id));
        self.refer(entered, caller, module.call.meta_references());
        self.wait(entered, Part::Entered(caller), Strength::Firm);
        self.wait(closed, entered, Strength::Firm);
        self.wait(Part::Closed(caller), closed, Strength::Firm);
        for (name, argument) in module.call.arguments.arguments() {
            self.refer(Part::Variable(id, name), caller, argument.references());
            self.wait(closed, Part::Variable(id, name), Strength::Firm);
        }
        for output in &module.outputs {
            let part = Part::Output(id, &output.name);
            self.refer(part, id, output.value.references.iter().chain(&output.depends_on));
            self.wait(part, entered, Strength::Firm);
            self.wait(closed, part, Strength::Firm);
        }
    }

    /// Goes back from the steps, adds what the state says on the way, and empties all that it has not reached.
    fn follow(&mut self, plans: &Plans, resources: &[Resource], steps: &[Step]) {
        let mut stored = vec![SmallVec::new(); self.config.blocks.len()];
        for resource in resources.iter().filter(|found| found.managed && found.exists() && found.deposed.is_none()) {
            plans.workspace_of(resource).block_id(resource).inspect(|&block| stored[block].push(resource));
        }
        let behind_local = self.behind_locals(&stored);
        let starts = steps.iter().map(|step| &plans.resources[step.resource()]).flat_map(|resource| {
            let workspace = plans.workspace_of(resource);
            [Some(Part::Provider(workspace.provider_key(resource))), workspace.block_id(resource).map(Part::Written)]
        });
        let mut waiting = Vec::from_iter(starts.filter_map(|part| self.number_of(part?)));
        let mut is_reached = vec![false; self.parts.len()];
        while let Some(number) = waiting.pop() {
            if std::mem::replace(&mut is_reached[number], true) {
                continue;
            }
            if let Part::Ready(block) = self.parts[number] {
                self.add_state(plans, block, &stored[block], behind_local.contains(&block));
            }
            waiting.extend(self.needs[number].iter().map(|(earlier, _)| *earlier));
        }
        self.needs
            .iter_mut()
            .zip(is_reached)
            .filter(|(_, is_reached)| !is_reached)
            .for_each(|(needs, _)| needs.clear());
    }

    /// Where the plan hides a block's references, the state's dependencies stand in. Elsewhere they may be stale.
    fn add_state(&mut self, plans: &Plans, block: BlockId, stored: &[&Resource], is_behind_local: bool) {
        let (mut seen, mut last) = (HashSet::default(), &NULL);
        for resource in stored.iter().filter(|resource| !resource.depends_on.is_null()) {
            if resource.depends_on != *last && (is_behind_local || has_unseen_references(plans, resource)) {
                last = &resource.depends_on;
                for (module, local) in
                    resource.dependencies().filter(|name| seen.insert(*name)).map(address::split_module)
                {
                    let earlier = self.config.block_at(module, local);
                    earlier
                        .filter(|&earlier| earlier != block)
                        .inspect(|&earlier| self.wait(Part::Ready(block), Part::Written(earlier), Strength::Weak));
                }
            }
        }
    }

    /// The stored blocks that reach a local with no other stored block on the way.
    fn behind_locals(&self, stored: &[SmallVec<[&Resource; 2]>]) -> HashSet<BlockId> {
        let Some(local) = self.number_of(Part::UnseenLocal) else { return HashSet::default() };
        let mut users = vec![Vec::new(); self.parts.len()];
        for (later, needs) in self.needs.iter().enumerate() {
            needs.iter().for_each(|&(earlier, _)| users[earlier].push(later));
        }
        let (mut found, mut waiting) = (HashSet::default(), vec![local]);
        while let Some(number) = waiting.pop() {
            match self.parts[number] {
                Part::Ready(block) if !stored[block].is_empty() => _ = found.insert(block),
                _ => waiting.append(&mut users[number]),
            }
        }
        found
    }
}
