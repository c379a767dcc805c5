//! The `configuration` section: modules, blocks and providers. No later stage reads its JSON.

mod compare;
mod expression;
mod follow;
mod read;
mod trace;
mod written;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops;

use foldhash::HashMap;

pub use compare::{Comparison, Difference};
pub use expression::{Argument, Body, Expression, Reference, Referent};
pub use follow::{Stop, StopKind, Way};
pub use trace::{Input, MAX_REFERENCES, Target, Trace};
pub use written::{Lifecycle, Source, TriggerKey};

use super::address;
use crate::json::scan;
use crate::value::Value;
use crate::version::Range;

pub type ModuleId = usize;
pub type BlockId = usize;

pub const ROOT_MODULE: ModuleId = 0;

/// What a resource block and a module call have in common.
#[derive(Debug, Default)]
pub struct Declaration<'a> {
    pub arguments: Body<'a>,
    pub count: Option<Expression<'a>>,
    pub for_each: Option<Expression<'a>>,
    pub depends_on: Vec<Reference<'a>>,
}

/// A `resource` or `data` block.
#[derive(Debug)]
pub struct Block<'a> {
    pub module: ModuleId,
    /// Within its module.
    pub address: Cow<'a, str>,
    pub declaration: Declaration<'a>,
    pub provisioners: Vec<Body<'a>>,
    provider_key: Option<Cow<'a, str>>,
    /// `None` without source.
    pub lifecycle: Option<Lifecycle>,
    /// From the source: all that it refers to, also in `dynamic` blocks and `lifecycle`, which a plan does not list.
    pub unlisted: Vec<Reference<'a>>,
}

#[derive(Debug)]
pub struct Variable<'a> {
    pub name: Cow<'a, str>,
    pub default: Option<Value<'a>>,
    pub is_sensitive: bool,
}

#[derive(Debug)]
pub struct Output<'a> {
    pub name: Cow<'a, str>,
    pub value: Expression<'a>,
    pub depends_on: Vec<Reference<'a>>,
    pub is_sensitive: bool,
}

/// A module's code together with its one call. Its lists are sorted by name.
#[derive(Debug, Default)]
pub struct Module<'a> {
    pub parent: Option<ModuleId>,
    pub name: Cow<'a, str>,
    pub source: Option<Cow<'a, str>>,
    pub call: Declaration<'a>,
    /// Another call has the same code.
    has_twin: bool,
    pub calls: Vec<ModuleId>,
    pub blocks: ops::Range<BlockId>,
    pub variables: Vec<Variable<'a>>,
    pub outputs: Vec<Output<'a>>,
    /// From the source: what each local refers to.
    pub locals: BTreeMap<String, Vec<Reference<'a>>>,
}

#[derive(Debug)]
pub struct ProviderBlock<'a> {
    pub key: Cow<'a, str>,
    pub module: Option<ModuleId>,
    pub arguments: Body<'a>,
}

#[derive(Debug)]
pub struct Config<'a> {
    /// A state, or a plan from which it was trimmed.
    pub is_missing: bool,
    /// The root module is always there.
    pub modules: Vec<Module<'a>>,
    pub blocks: Vec<Block<'a>>,
    /// Sorted by key.
    pub providers: Vec<ProviderBlock<'a>>,
    /// By provider. Each module may add a constraint, so there can be thousands.
    admitted: HashMap<String, Range>,
    pub source: Option<Source<'a>>,
}

impl Default for Config<'_> {
    fn default() -> Self {
        Self::new(Value::Null)
    }
}

impl<'a> Declaration<'a> {
    /// What decides its instances, and what it is told to wait for.
    pub fn meta_references(&self) -> impl Iterator<Item = &Reference<'a>> {
        self.count.iter().chain(&self.for_each).flat_map(|expression| &expression.references).chain(&self.depends_on)
    }
}

impl<'a> Module<'a> {
    pub fn variable(&self, name: &str) -> Option<&Variable<'a>> {
        self.variables.binary_search_by(|variable| variable.name.as_ref().cmp(name)).ok().map(|at| &self.variables[at])
    }

    pub fn output(&self, name: &str) -> Option<&Output<'a>> {
        self.outputs.binary_search_by(|output| output.name.as_ref().cmp(name)).ok().map(|at| &self.outputs[at])
    }

    /// A relative source starts from its caller's folder, so only its end can be compared.
    fn code(&self) -> Option<String> {
        let source = self.parent.map(|_| self.source.as_deref().unwrap_or_default().trim_end_matches('/'))?;
        if source.starts_with('.') { source.rsplit('/').next() } else { Some(source) }.map(str::to_owned)
    }
}

impl<'a> Config<'a> {
    fn without_modules() -> Self {
        Self {
            is_missing: true,
            modules: Vec::new(),
            blocks: Vec::new(),
            providers: Vec::new(),
            admitted: HashMap::default(),
            source: None,
        }
    }

    pub fn root(&self) -> &Module<'a> {
        &self.modules[ROOT_MODULE]
    }

    pub fn called(&self, from: ModuleId, name: &str) -> Option<ModuleId> {
        let calls = &self.modules[from].calls;
        calls.binary_search_by(|&id| scan::compare(&self.modules[id].name, name)).ok().map(|at| calls[at])
    }

    /// The modules on the way to the one with this address, outermost first, as far as they are still called.
    fn modules_to<'c>(&'c self, module: &'c str) -> impl Iterator<Item = ModuleId> {
        address::calls(module)
            .scan(ROOT_MODULE, |inside, call| self.called(*inside, call.name).inspect(|&id| *inside = id))
    }

    /// Instance keys in the address do not matter.
    pub fn module_at(&self, module: &str) -> Option<ModuleId> {
        address::calls(module).try_fold(ROOT_MODULE, |inside, call| self.called(inside, call.name))
    }

    /// Without instance keys.
    pub fn address_of(&self, module: ModuleId) -> String {
        let Module { parent, name, .. } = &self.modules[module];
        parent.map(|parent| address::join(&self.address_of(parent), &format!("module.{name}"))).unwrap_or_default()
    }

    pub fn block_in(&self, module: ModuleId, address: &str) -> Option<BlockId> {
        let own = self.modules[module].blocks.clone();
        let at = self.blocks[own.clone()].binary_search_by(|block| scan::compare(&block.address, address)).ok()?;
        Some(own.start + at)
    }

    pub fn block_at(&self, module: &str, address: &str) -> Option<BlockId> {
        self.block_in(self.module_at(module)?, address)
    }

    /// The block or the module call with this address in this module.
    pub fn declaration(&self, module: &str, address: &str) -> Option<&Declaration<'a>> {
        match address.strip_prefix("module.") {
            Some(call) => self.called(self.module_at(module)?, call).map(|id| &self.modules[id].call),
            None => self.block_at(module, address).map(|id| &self.blocks[id].declaration),
        }
    }

    pub fn provider(&self, key: &str) -> Option<&ProviderBlock<'a>> {
        self.providers.binary_search_by(|block| block.key.as_ref().cmp(key)).ok().map(|at| &self.providers[at])
    }

    /// The key of the provider block that sets the block's provider up.
    pub fn provider_key<'c>(&'c self, block: &'c Block) -> Option<&'c str> {
        let key = block.provider_key.as_deref()?;
        // Older versions put the module before an inherited provider, and a module may list one without setting it up.
        let is_own = self.provider(key).is_some_and(|provider| !provider.arguments.is_empty());
        if is_own { Some(key) } else { key.rsplit(':').next() }
    }

    /// The versions that every constraint on this provider admits.
    pub fn admitted_versions(&self, provider: &str) -> Range {
        self.admitted.get(provider).cloned().unwrap_or(Range::ANY)
    }

    /// Whether another module call has the same code as this module, or as one around it.
    pub fn shares_code(&self, module: &str) -> bool {
        self.modules_to(module).any(|id| self.modules[id].has_twin)
    }

    /// The outermost call around this module whose code the user does not own: its address and its source.
    pub fn foreign_call(&self, module: &str) -> Option<(String, &str)> {
        self.modules_to(module).find_map(|id| {
            let source = self.modules[id].source.as_deref().filter(|source| !source.starts_with(['.', '/']))?;
            Some((self.address_of(id), source))
        })
    }

    /// The references of every block, call and output.
    pub fn references(&self) -> impl Iterator<Item = &Reference<'a>> {
        let declarations =
            self.blocks.iter().map(|block| &block.declaration).chain(self.modules.iter().map(|module| &module.call));
        let outputs =
            self.modules.iter().flat_map(|module| &module.outputs).flat_map(|output| &output.value.references);
        declarations
            .flat_map(|declared| declared.arguments.references().chain(declared.meta_references()))
            .chain(outputs)
    }
}
