//! One resource instance, with its values on both sides of the change.

use std::borrow::Cow;
use std::cell::OnceCell;

use smallvec::SmallVec;

use super::config::BlockId;
use super::{Action, Reason, address};
use crate::json::scan::{compare, find_either};
use crate::value::{Step, Value};

/// A resource's place in [`super::Plans::resources`]. It stands for its plan, address and deposed key.
pub type Id = usize;
pub type Ids = SmallVec<[Id; 2]>;

/// The attribute that Terraform itself knows an object by. All other names are in the catalog.
pub const ID: &str = "id";

#[derive(Debug, Default)]
pub struct Resource<'a> {
    pub workspace: usize,
    pub address: Cow<'a, str>,
    pub deposed: Option<Cow<'a, str>>,
    pub type_name: Cow<'a, str>,
    /// False for data sources and ephemeral resources.
    pub managed: bool,
    pub action: Action,
    pub reason: Option<Reason>,
    /// The JSON of the attributes that the provider identifies the object by. It is read only where it is needed.
    pub(super) identity: &'a str,
    pub before: Value<'a>,
    /// `None` where it equals `before`.
    pub(super) after: Option<Value<'a>>,
    pub unknown: Value<'a>,
    pub before_sensitive: Value<'a>,
    pub after_sensitive: Value<'a>,
    pub replace_paths: Vec<Vec<Step>>,
    pub moved_from: Option<Cow<'a, str>>,
    pub imported: bool,
    pub(super) provider: Option<Cow<'a, str>>,
    /// From a state. A plan says it in the action.
    pub is_tainted: bool,
    /// A raw state or a saved plan marks it `create_before_destroy`.
    pub creates_first: bool,
    /// What the source says of that, also by inheritance.
    pub is_set_to_create_first: Option<bool>,
    /// The object that the refresh found gone.
    pub vanished: Value<'a>,
    /// Block addresses, from the state. Transitive.
    pub depends_on: Value<'a>,
    pub(super) local_start: OnceCell<usize>,
    /// In the configuration of its own workspace.
    pub(super) block_id: OnceCell<Option<BlockId>>,
}

/// For short texts, on which `str::split` spends most of its time setting up.
fn up_to(text: &str, stop: u8) -> &str {
    &text[..find_either(text, [stop; 2])]
}

impl<'a> Resource<'a> {
    pub fn after(&self) -> &Value<'a> {
        self.after.as_ref().unwrap_or(&self.before)
    }

    pub fn identity(&self) -> Value<'a> {
        Value::parse(self.identity).unwrap_or_default()
    }

    /// The addresses of the blocks that the state says it depends on, directly or not.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        self.depends_on.items().iter().filter_map(Value::as_str)
    }

    /// The old texts of the attributes that force its replacement.
    pub fn forced_texts(&self) -> impl Iterator<Item = &str> {
        self.replace_paths
            .iter()
            .filter_map(|path| self.before.get(path[0].key()?).as_str())
            .filter(|old| !old.is_empty())
    }

    pub fn exists(&self) -> bool {
        !self.before.is_null()
    }

    /// The values that links are read from: the object as it is, or else as it was or will be.
    pub fn object(&self) -> &Value<'a> {
        [&self.before, &self.vanished].into_iter().find(|value| !value.is_null()).unwrap_or(self.after())
    }

    fn split_module(&self) -> (&str, &str) {
        address::split_at_local(&self.address, *self.local_start.get_or_init(|| address::local_start(&self.address)))
    }

    pub fn module(&self) -> &str {
        self.split_module().0
    }

    /// The address within its module.
    pub fn local_address(&self) -> &str {
        self.split_module().1
    }

    /// The address within its module, without the instance key.
    pub fn local_block(&self) -> &str {
        up_to(self.local_address(), b'[')
    }

    /// The instance key with its brackets, or nothing.
    pub fn key(&self) -> &str {
        &self.local_address()[self.local_block().len()..]
    }

    pub fn block(&self) -> String {
        address::block(&self.address)
    }

    /// What its type starts with: `aws`.
    pub fn prefix(&self) -> &str {
        up_to(&self.type_name, b'_')
    }

    pub fn depends_on_block(&self, block: &str) -> bool {
        self.depends_on.items().binary_search_by(|entry| compare(entry.as_str().unwrap_or_default(), block)).is_ok()
    }

    /// The top-level attributes that differ or become unknown, in order.
    pub fn changed_attributes(&self) -> Vec<&str> {
        let (before, after) = (&self.before, self.after());
        let edited = before.entries().iter().filter(|(name, old)| old != after.get(name));
        let added = after.entries().iter().filter(|(name, new)| !new.is_null() && before.entry(name).is_none());
        let unknown = self.unknown.entries().iter().filter(|(_, mask)| mask.marks_any());
        let mut names: Vec<&str> = edited.chain(added).chain(unknown).map(|(name, _)| name.as_ref()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The provider's source address, or just its name where the file has no more.
    pub fn provider(&self) -> &str {
        self.provider.as_deref().unwrap_or(self.prefix())
    }
}
