//! An edit to a block changes every instance of it. These questions tell whether that is harmless.

use super::Fixer;
use crate::plan::{Action, Resource, address};

/// How many resources one answer may look at, so that work stays in line with the plan.
const MAX_CHECKED: usize = 256;

/// A resource or a module call, as its module's code names it.
#[derive(Clone, Copy)]
pub struct Instance<'t> {
    pub module: &'t str,
    pub block: &'t str,
    pub key: &'t str,
}

impl<'t> Instance<'t> {
    pub fn of(resource: &'t Resource) -> Self {
        Self { module: resource.module(), block: resource.local_block(), key: resource.key() }
    }

    /// The module calls that lead to the resource, outermost first, and then the resource.
    pub fn path_to(resource: &'t Resource) -> Vec<Self> {
        let module = resource.module();
        let mut start = 0;
        let call = |call: address::Segment<'t>| {
            let end = start + "module.".len() + call.name.len();
            let instance = Self {
                module: module.get(..start.saturating_sub(1)).unwrap_or_default(),
                block: module.get(start..end).unwrap_or_default(),
                key: call.key,
            };
            start = end + call.key.len() + 1;
            instance
        };
        address::calls(module).map(call).chain([Self::of(resource)]).collect()
    }

    pub fn with(self, rest: &str) -> String {
        address::join(self.module, &format!("{}{rest}", self.block))
    }

    pub fn has_named_key(self) -> bool {
        self.key.starts_with("[\"")
    }

    /// How a block that is repeated in the same way names its own key.
    pub fn own_key(self) -> &'static str {
        if self.has_named_key() { "[each.key]" } else { "[count.index]" }
    }
}

impl<'c, 'a> Fixer<'_, 'c, 'a> {
    /// The block's other instances, those in other instances of its modules too. `None` if there may be too many.
    pub(super) fn siblings(&self, resource: &Resource) -> Option<Vec<&'c Resource<'a>>> {
        let Some(end) = resource.address.find('[') else { return Some(Vec::new()) };
        let near = self.context.estate.starting_with(resource.workspace, &resource.address[..=end]);
        let block = resource.block();
        let is_sibling = |other: &&Resource| {
            other.type_name == resource.type_name
                && other.action != Action::Delete
                && other.address != resource.address
                && other.block() == block
        };
        (near.len() <= MAX_CHECKED).then(|| near.map(|id| self.resource(id)).filter(is_sibling).collect())
    }

    /// Whether `user` can name `source` by its own key, which is an error for a key that `source` lacks.
    pub(super) fn keys_pair_up(&self, workspace: usize, source: Instance, user: Instance) -> bool {
        if source.key.is_empty() || source.key != user.key {
            return false;
        }
        let estate = self.context.estate;
        let users = estate.starting_with(workspace, &user.with("["));
        let depth = address::segments(&user.with("")).count() - 1;
        let has_source = |resource: &Resource| {
            let key = address::segments(&resource.address).nth(depth).map_or("", |segment| segment.key);
            let mut sources = estate.starting_with(workspace, &source.with(key));
            resource.action == Action::Delete || sources.any(|id| self.resource(id).action != Action::Delete)
        };
        let stride = users.len() / MAX_CHECKED + 1;
        users.rev().step_by(stride).all(|id| has_source(self.resource(id)))
    }
}
