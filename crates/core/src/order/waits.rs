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
    /// Only what these steps of the workspace wait for, at any distance.
    pub fn new(plans: &'c Plans<'c>, workspace: usize, steps: &[Step]) -> Self {
        let own = &plans.workspaces[workspace];
        let config = &own.config;
        let slots = vec![None; 2 * (config.blocks.len() + config.modules.len())];
        let mut waits = Self { config, parts: Vec::new(), needs: Vec::new(), slots, numbers: HashMap::default() };
        for resource in steps.iter().map(|step| &plans.resources[step.resource()]) {
            waits.number(Part::Provider(own.provider_key(resource)));
            own.block_id(resource).inspect(|&block| _ = waits.number(Part::Written(block)));
        }
        let stored = |block| {
            let instances = plans.instances_of(workspace, block).iter().map(|&id| &plans.resources[id]);
            instances.filter(|resource| resource.managed && resource.exists())
        };
        // Each round follows the configuration to its end. What the state adds starts the next.
        let mut is_behind_local = Vec::new();
        while is_behind_local.len() < waits.parts.len() {
            let (first, mut next) = (is_behind_local.len(), is_behind_local.len());
            while let Some(&part) = waits.parts.get(next) {
                waits.add_needs(part);
                next += 1;
            }
            waits.find_behind_locals(&mut is_behind_local, &|block| stored(block).next().is_some());
            for (number, &is_behind_local) in is_behind_local.iter().enumerate().skip(first) {
                if let Part::Ready(block) = waits.parts[number] {
                    waits.add_state(plans, block, stored(block), is_behind_local);
                }
            }
        }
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

    /// What the configuration makes the part wait for.
    fn add_needs(&mut self, part: Part<'c>) {
        let config = self.config;
        let called = |id: ModuleId| config.modules[id].parent.map(|caller| (&config.modules[id], caller));
        match part {
            Part::Ready(id) => {
                let block = &config.blocks[id];
                let bodies = std::iter::once(&block.declaration.arguments).chain(&block.provisioners);
                let listed = bodies.flat_map(|body| body.references()).chain(block.declaration.meta_references());
                self.refer(part, block.module, listed.chain(&block.unlisted));
                self.wait(part, Part::Entered(block.module), Strength::Firm);
                config.provider_key(block).inspect(|key| self.wait(part, Part::Provider(key), Strength::Firm));
            }
            Part::Written(id) => self.wait(part, Part::Ready(id), Strength::Firm),
            Part::Entered(id) => {
                let Some((module, caller)) = called(id) else { return };
                self.refer(part, caller, module.call.meta_references());
                self.wait(part, Part::Entered(caller), Strength::Firm);
            }
            Part::Closed(id) => {
                let module = &config.modules[id];
                let inside = module.blocks.clone().map(Part::Written).chain([Part::Entered(id)]);
                let inside = inside
                    .chain(module.call.arguments.arguments().map(|(name, _)| Part::Variable(id, name)))
                    .chain(module.outputs.iter().map(|output| Part::Output(id, &output.name)))
                    .chain(module.calls.iter().copied().map(Part::Closed));
                for earlier in inside {
                    self.wait(part, earlier, Strength::Firm);
                }
            }
            Part::Variable(id, name) => {
                let Some((module, caller)) = called(id) else { return };
                module.call.arguments.get(name).inspect(|argument| self.refer(part, caller, argument.references()));
            }
            Part::Output(id, name) => {
                let Some(output) = config.modules[id].output(name) else { return };
                self.refer(part, id, output.value.references.iter().chain(&output.depends_on));
                self.wait(part, Part::Entered(id), Strength::Firm);
            }
            Part::Provider(key) => {
                let Some(provider) = config.provider(key) else { return };
                provider.module.inspect(|&module| self.refer(part, module, provider.arguments.references()));
            }
            Part::Local(id, name) => {
                config.modules[id].locals.get(name).inspect(|references| self.refer(part, id, references.iter()));
            }
            Part::UnseenLocal => {}
        }
    }

    /// Where the plan hides a block's references, the state's dependencies stand in. Elsewhere they may be stale.
    fn add_state(
        &mut self,
        plans: &Plans,
        block: BlockId,
        stored: impl Iterator<Item = &'c Resource<'c>>,
        is_behind_local: bool,
    ) {
        let (mut seen, mut last) = (HashSet::default(), &NULL);
        for resource in stored.filter(|resource| !resource.depends_on.is_null()) {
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

    /// Adds, for each part that `known` lacks, whether it reaches an unseen local with no stored block on the way.
    fn find_behind_locals(&self, known: &mut Vec<bool>, is_stored: &dyn Fn(BlockId) -> bool) {
        let first = known.len();
        known.resize(self.parts.len(), false);
        let Some(local) = self.number_of(Part::UnseenLocal) else { return };
        let passes_on = |number: usize| !matches!(self.parts[number], Part::Ready(block) if is_stored(block));
        let mut users = vec![Vec::new(); self.parts.len() - first];
        let mut waiting = Vec::from_iter((local >= first).then_some(local));
        for (later, needs) in self.needs.iter().enumerate().skip(first) {
            for &(earlier, _) in needs {
                match earlier.checked_sub(first) {
                    Some(new) => users[new].push(later),
                    None => waiting.extend((known[earlier] && passes_on(earlier)).then_some(later)),
                }
            }
        }
        while let Some(number) = waiting.pop() {
            if !std::mem::replace(&mut known[number], true) && passes_on(number) {
                waiting.append(&mut users[number - first]);
            }
        }
    }
}
