//! The resources by the block that they are instances of, and by the blocks that they depend on.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::config::BlockId;
use super::{Id, Ids, Plans, Resource, address};
use crate::json::ByText;

/// Each has an entry for each workspace, and is made when it is first asked.
#[derive(Debug, Default)]
pub struct BlockIndexes {
    instances: OnceCell<Vec<Instances>>,
    changed: OnceCell<Vec<Instances>>,
    dependants: OnceCell<Vec<ByText<Ids>>>,
}

#[derive(Debug)]
struct Instances {
    by_id: Vec<Ids>,
    /// Of the blocks that the configuration lacks.
    by_address: HashMap<String, Ids>,
}

impl Plans<'_> {
    /// Every instance of a block, in every instance of its module.
    pub fn instances(&self, workspace: usize, block: &str) -> &[Id] {
        self.look_up(self.all_instances(), workspace, block)
    }

    /// The same for a block of the configuration.
    pub fn instances_of(&self, workspace: usize, block: BlockId) -> &[Id] {
        &self.all_instances()[workspace].by_id[block]
    }

    fn all_instances(&self) -> &[Instances] {
        self.indexes.instances.get_or_init(|| self.group_by_block(|_| true))
    }

    /// The instances of a block that the plan changes.
    pub fn changed_instances(&self, workspace: usize, block: &str) -> &[Id] {
        let index = self.indexes.changed.get_or_init(|| self.group_by_block(|resource| resource.action.changes()));
        self.look_up(index, workspace, block)
    }

    /// What the state says depends on a block, directly or not.
    pub fn dependants(&self, workspace: usize, block: &str) -> &[Id] {
        let index = self.indexes.dependants.get_or_init(|| {
            let mut index = Vec::from_iter(self.workspaces.iter().map(|_| ByText::default()));
            for (id, user) in self.resources.iter().enumerate() {
                user.dependencies().for_each(|block| index[user.workspace].get_or_add(block, Ids::new).push(id));
            }
            index
        });
        index[workspace].get(block).map_or(&[], Ids::as_slice)
    }

    /// For each resource, whether the state says that it depends on one of these blocks, each with its workspace.
    pub fn depend_on_any<'b>(&self, blocks: impl Iterator<Item = (usize, &'b str)>) -> Vec<bool> {
        let mut is_dependant = vec![false; self.resources.len()];
        blocks.flat_map(|(workspace, block)| self.dependants(workspace, block)).for_each(|&id| is_dependant[id] = true);
        is_dependant
    }

    fn group_by_block(&self, is_wanted: fn(&Resource) -> bool) -> Vec<Instances> {
        let empty = |blocks| Instances { by_id: vec![Ids::new(); blocks], by_address: HashMap::default() };
        let mut index = Vec::from_iter(self.workspaces.iter().map(|workspace| empty(workspace.config.blocks.len())));
        for (id, resource) in self.resources.iter().enumerate().filter(|(_, r)| r.deposed.is_none() && is_wanted(r)) {
            let own = &mut index[resource.workspace];
            match self.workspace_of(resource).block_id(resource) {
                Some(block) => own.by_id[block].push(id),
                None => own.by_address.entry(resource.block()).or_default().push(id),
            }
        }
        index
    }

    fn look_up<'i>(&self, index: &'i [Instances], workspace: usize, block: &str) -> &'i [Id] {
        let (own, (module, local)) = (&index[workspace], address::split_module(block));
        match self.workspaces[workspace].config.block_at(module, local) {
            Some(id) => &own.by_id[id],
            None => own.by_address.get(block).map_or(&[], Ids::as_slice),
        }
    }
}
