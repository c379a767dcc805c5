//! Plans and states as workspaces of resources.

mod action;
pub mod address;
mod blocks;
mod change;
mod checks;
pub(crate) mod config;
mod instance;
mod load;
mod locks;
mod matcher;
mod naming;
mod places;
pub(crate) mod provider;
mod raw_state;
mod read;
mod resource;
mod shelf;
mod sources;
mod state;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

pub use action::Action;
pub(crate) use action::Reason;
pub(crate) use checks::Check;
pub use checks::CheckStatus;
pub(crate) use instance::Instance;
pub(crate) use load::{Loaded, load};
pub use resource::Id;
pub(crate) use resource::{ID, Ids, Resource};

use crate::input::lock::Lock;
use crate::json::scan::same_bytes;
use crate::limit::Limit;
use crate::source::{Location, syntax};
use crate::value::Value;
use config::{Block, BlockId, Config, Lifecycle, Source, Trace, Way};

/// Why a plan does not tell the whole story.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
    Errored,
    /// So many resources are in the state but not in the plan.
    Unplanned(usize),
    Incomplete,
    RefreshOnly,
    Deferred(usize),
    Trimmed,
}

/// One plan or state.
#[derive(Debug, Default)]
pub(crate) struct Workspace<'a> {
    pub file: &'a str,
    /// Tells it from the other workspaces in its file. It comes from the file's content, so may hold a secret.
    pub part: Option<String>,
    pub is_state: bool,
    pub is_opentofu: bool,
    pub tool_version: Option<String>,
    pub gaps: Vec<Gap>,
    /// What the reader passed over to get at it.
    pub remarks: Vec<String>,
    pub config: Config<'a>,
    pub lock: Option<&'a Lock>,
    /// A saved plan has shown which resources the state marks `create_before_destroy`.
    pub knows_late_deletes: bool,
    pub variables: Value<'a>,
    /// Each section that lists outputs.
    pub outputs: Vec<Value<'a>>,
    /// Those that were read while planning.
    pub data_sources: Vec<Resource<'a>>,
    pub drift: Vec<Resource<'a>>,
    pub deferred: Vec<Resource<'a>>,
    /// The addresses of the actions that it invokes.
    pub invoked: Vec<String>,
    /// The section of that name, which `outputs` lacks.
    pub output_changes: Value<'a>,
    pub checks: Vec<Check<'a>>,
}

impl<'a> Workspace<'a> {
    /// Each with its name, its action and its entry in `output_changes`.
    pub fn changed_outputs(&self) -> impl Iterator<Item = (&str, Action, &Value<'a>)> {
        let all = self.output_changes.entries().iter().map(|(name, change)| {
            let words = Vec::from_iter(change.get("actions").items().iter().filter_map(Value::as_str));
            (name.as_ref(), Action::from_words(&words), change)
        });
        all.filter(|(_, action, _)| action.changes())
    }

    /// `None` if the resource's block was removed, or the configuration is missing.
    pub fn block_id(&self, resource: &Resource) -> Option<BlockId> {
        *resource.block_id.get_or_init(|| self.config.block_at(resource.module(), resource.local_block()))
    }

    /// Neighbours mostly share their module, so one pass over them all costs less than asking for each.
    fn find_blocks(&self, sorted: &[Resource]) {
        for together in sorted.chunk_by(|a, b| same_bytes(a.module().as_bytes(), b.module().as_bytes())) {
            let module = self.config.module_at(together[0].module());
            for resource in together {
                _ = resource.block_id.set(module.and_then(|id| self.config.block_in(id, resource.local_block())));
            }
        }
    }

    pub fn block(&self, resource: &Resource) -> Option<&Block<'a>> {
        self.block_id(resource).map(|id| &self.config.blocks[id])
    }
}

/// By the path into a block.
type Traces = HashMap<Vec<String>, Rc<Trace>>;

/// Everything that was loaded.
#[derive(Debug, Default)]
pub(crate) struct Plans<'a> {
    pub workspaces: Vec<Workspace<'a>>,
    /// Sorted by workspace, address and deposed key.
    pub resources: Vec<Resource<'a>>,
    /// By workspace and block.
    traces: RefCell<HashMap<(usize, BlockId), Traces>>,
    indexes: blocks::BlockIndexes,
    /// Where a limit has cut work short.
    cuts: RefCell<BTreeSet<(Limit, Id)>>,
}

impl<'a> Plans<'a> {
    pub fn workspace_of(&self, resource: &Resource) -> &Workspace<'a> {
        &self.workspaces[resource.workspace]
    }

    /// Every resource that has values, also those that are no step of the plan.
    pub fn all_resources(&self) -> impl Iterator<Item = &Resource<'a>> {
        let others = self.workspaces.iter().flat_map(|own| [&own.data_sources, &own.drift, &own.deferred]);
        [&self.resources].into_iter().chain(others).flatten()
    }

    pub fn type_names(&self) -> Vec<&str> {
        let mut seen = foldhash::HashSet::default();
        self.all_resources().map(|resource| resource.type_name.as_ref()).filter(|name| seen.insert(*name)).collect()
    }

    pub fn config_of(&self, resource: &Resource) -> &Config<'a> {
        &self.workspace_of(resource).config
    }

    /// Whether it is in the state of a plan that does not speak of it, as outside `-target`.
    pub fn leaves_out(&self, resource: &Resource) -> bool {
        resource.action == Action::Unplanned && !self.workspace_of(resource).is_state
    }

    /// Whether those of them that have an id have the same one.
    pub fn have_one_id(&self, resources: impl Iterator<Item = Id>) -> bool {
        let mut ids = resources.map(|id| self.resources[id].before.get(ID)).filter(|id| !id.is_null());
        ids.next().is_none_or(|first| ids.all(|id| id == first))
    }

    pub fn block_of(&self, resource: &Resource) -> Option<&Block<'a>> {
        self.workspace_of(resource).block(resource)
    }

    /// `None` without source.
    pub fn lifecycle(&self, resource: &Resource) -> Option<&Lifecycle> {
        self.block_of(resource)?.lifecycle.as_ref()
    }

    /// Where its block starts.
    pub fn location(&self, resource: &Resource) -> Option<Location> {
        let (source, written) = self.written(resource)?;
        Some(source.location(written.span))
    }

    pub fn written(&self, resource: &Resource) -> Option<(&Source<'a>, &syntax::Block)> {
        let workspace = self.workspace_of(resource);
        Some((workspace.config.source.as_ref()?, workspace.config.written(workspace.block_id(resource)?)?))
    }

    /// [`Config::way`], for this one instance.
    pub fn way<'c>(&'c self, resource: &'c Resource, path: &'c [String]) -> Option<Way<'c>> {
        let config = self.config_of(resource);
        config.source.as_ref()?;
        config.way(self.workspace_of(resource).block_id(resource)?, path, &resource.address)
    }

    /// Whether the resource's block sets the attribute at this path. `None` without a block.
    pub fn sets(&self, resource: &Resource, path: &[String]) -> Option<bool> {
        self.block_of(resource).map(|block| !block.declaration.arguments.at(path).is_empty())
    }

    /// [`Config::trace`], worked out once for all instances of a block.
    pub fn trace(&self, resource: &Resource, path: &[String]) -> Rc<Trace> {
        let Some(block) = self.workspace_of(resource).block_id(resource) else { return Rc::default() };
        let mut all = self.traces.borrow_mut();
        let traces = all.entry((resource.workspace, block)).or_default();
        let known = traces.get(path).cloned();
        known.unwrap_or_else(|| {
            let trace = self.config_of(resource).trace(block, path);
            if let Some(id) = self.find(resource.workspace, &resource.address).filter(|_| trace.is_cut) {
                self.cut(Limit::References, id);
            }
            Rc::clone(traces.entry(path.to_vec()).or_insert(Rc::new(trace)))
        })
    }

    /// Whether the configuration sets the attribute. A dynamic block is not in a plan's configuration, but its result
    /// is: a provider does not plan known blocks of its own accord.
    pub fn configures(&self, resource: &Resource, path: &[String]) -> bool {
        let is_planned = |name: &String| {
            let (before, after) = (resource.before.get(name), resource.after().get(name));
            let is_written = !resource.action.keeps_object() || before != after;
            let is_blocks = !after.at(0).entries().is_empty();
            is_written && (is_blocks || (!after.is_empty() && self.block_of(resource).is_none()))
        };
        self.sets(resource, path) == Some(true) || matches!(path, [name] if is_planned(name))
    }

    pub fn configures_attribute(&self, resource: &Resource, name: &str) -> bool {
        self.configures(resource, &[name.to_owned()])
    }

    pub fn cut(&self, limit: Limit, at: Id) {
        self.cuts.borrow_mut().insert((limit, at));
    }

    pub fn cuts(&self) -> BTreeSet<(Limit, Id)> {
        self.cuts.borrow().clone()
    }

    /// The current object at this address, or else its first deposed one.
    pub fn find(&self, workspace: usize, address: &str) -> Option<Id> {
        let at = self.resources.partition_point(|r| (r.workspace, r.address.as_ref()) < (workspace, address));
        self.resources.get(at).is_some_and(|r| r.workspace == workspace && r.address == address).then_some(at)
    }

    /// The resources of a workspace whose address starts with this text.
    pub fn starting_with(&self, workspace: usize, start: &str) -> std::ops::Range<Id> {
        let from = self.resources.partition_point(|r| (r.workspace, r.address.as_ref()) < (workspace, start));
        from..from
            + self.resources[from..].partition_point(|r| r.workspace == workspace && r.address.starts_with(start))
    }

    /// Whether the child's configuration or state makes Terraform order it after the parent.
    pub fn refers_to(&self, child: &Resource, parent: &Resource) -> bool {
        let block = parent.block();
        child.workspace == parent.workspace
            && (child.depends_on_block(&block) || self.trace(child, &[]).to(&block).next().is_some())
    }
}
