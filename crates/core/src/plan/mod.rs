//! Plans and states as workspaces of resources.

mod action;
pub mod address;
mod change;
pub(crate) mod config;
mod load;
mod naming;
mod raw_state;
mod read;
mod resource;
mod state;
pub(crate) mod trace;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

pub use action::Action;
pub(crate) use load::{Loaded, load};
pub use resource::Id;
pub(crate) use resource::Resource;

use crate::input::lock::Lock;
use crate::value::Value;
use config::Config;
use trace::Trace;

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
    pub variables: Value<'a>,
    /// Each section that lists outputs.
    pub outputs: Vec<Value<'a>>,
    /// Those that were read while planning.
    pub data_sources: Vec<Resource<'a>>,
    pub drift: Vec<Resource<'a>>,
    pub deferred: Vec<Resource<'a>>,
}

/// By the path into a block.
type Traces = HashMap<Vec<String>, Rc<Trace>>;

/// Everything that was loaded.
#[derive(Debug, Default)]
pub(crate) struct Estate<'a> {
    pub workspaces: Vec<Workspace<'a>>,
    /// Sorted by workspace, address and deposed key.
    pub resources: Vec<Resource<'a>>,
    /// By the address in memory of a configuration block.
    traces: RefCell<HashMap<usize, Traces>>,
    changed_by_block: OnceCell<HashMap<(usize, String), Vec<Id>>>,
}

impl<'a> Estate<'a> {
    pub fn workspace_of(&self, resource: &Resource) -> &Workspace<'a> {
        &self.workspaces[resource.workspace]
    }

    pub fn config_of(&self, resource: &Resource) -> &Config<'a> {
        &self.workspace_of(resource).config
    }

    /// [`Config::trace`], worked out once for all instances of a block.
    pub fn trace(&self, resource: &Resource, path: &[String]) -> Rc<Trace> {
        let config = self.config_of(resource);
        let mut all = self.traces.borrow_mut();
        let traces = all.entry(std::ptr::from_ref(config.block(resource)).addr()).or_default();
        let known = traces.get(path).cloned();
        known.unwrap_or_else(|| Rc::clone(traces.entry(path.to_vec()).or_insert(Rc::new(config.trace(resource, path)))))
    }

    /// The instances of a block that the plan changes.
    pub fn changed_instances(&self, workspace: usize, block: &str) -> &[Id] {
        let index = self.changed_by_block.get_or_init(|| {
            let mut index = HashMap::<_, Vec<Id>>::default();
            for (id, resource) in
                self.resources.iter().enumerate().filter(|(_, r)| r.action.changes() && r.deposed.is_none())
            {
                index.entry((resource.workspace, resource.block())).or_default().push(id);
            }
            index
        });
        index.get(&(workspace, block.to_owned())).map_or(&[], Vec::as_slice)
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
