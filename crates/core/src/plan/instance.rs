//! The repeated things on the way to a resource: module calls, and its own block.

use super::{Resource, address};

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

    /// Its index, also where `for_each` has made a string of one.
    pub fn position(self) -> Option<usize> {
        self.key.trim_matches(['[', ']', '"']).parse().ok()
    }
}
