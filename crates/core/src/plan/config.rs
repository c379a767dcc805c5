//! The `configuration` section: blocks, module calls and providers.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::provider::short_name;
use super::{Instance, Resource, address};
use crate::value::{NULL, Value};
use crate::version::Range;

/// The position of each module call on the way to a block, and then of the block. Empty if there is none.
pub(super) type Route = SmallVec<[u32; 4]>;

#[derive(Debug, Default)]
pub struct Config<'a> {
    section: Value<'a>,
    /// By provider. Each module may add a constraint, so there can be thousands.
    admitted: HashMap<String, Range>,
}

fn entry_mut<'v, 'a>(value: &'v mut Value<'a>, key: &str) -> Option<&'v mut Value<'a>> {
    let Value::Map(entries) = value else { return None };
    entries.iter_mut().find(|(name, _)| name == key).map(|(_, inner)| inner)
}

/// Lets [`Config::route_to`] search by halves.
fn sort_blocks(module: &mut Value) {
    if let Some(Value::List(blocks)) = entry_mut(module, "resources") {
        blocks.sort_by(|a, b| a.get("address").as_str().cmp(&b.get("address").as_str()));
    }
    if let Some(Value::Map(calls)) = entry_mut(module, "module_calls") {
        calls.iter_mut().filter_map(|(_, call)| entry_mut(call, "module")).for_each(sort_blocks);
    }
}

impl<'a> Config<'a> {
    pub fn new(mut section: Value<'a>) -> Self {
        entry_mut(&mut section, "root_module").into_iter().for_each(sort_blocks);
        let mut admitted = HashMap::<String, Range>::default();
        for (_, block) in section.get("provider_config").entries() {
            let range = block.get("version_constraint").as_str().and_then(Range::parse);
            let name = block.get("full_name").as_str().map(short_name).or(block.get("name").as_str());
            if let Some((name, range)) = name.zip(range) {
                admitted.entry(name.to_owned()).and_modify(|known| *known = known.intersect(range)).or_insert(range);
            }
        }
        Self { section, admitted }
    }

    pub fn root(&self) -> &Value<'a> {
        self.section.get("root_module")
    }

    pub fn providers(&self) -> &Value<'a> {
        self.section.get("provider_config")
    }

    /// The module at the end of these calls.
    pub fn module<'n>(&self, calls: impl IntoIterator<Item = &'n str>) -> &Value<'a> {
        calls.into_iter().fold(self.root(), |module, name| module.get("module_calls").get(name).get("module"))
    }

    /// The resource's block, or null if it was removed or the section is missing.
    pub fn block(&self, resource: &Resource) -> &Value<'a> {
        let route = resource.route.get_or_init(|| self.route_to(resource).unwrap_or_default());
        let Some((&block, calls)) = route.split_last() else { return &NULL };
        let enter = |module, &call: &u32| {
            Value::get(module, "module_calls").entries().get(call as usize).map(|(_, call)| call.get("module"))
        };
        calls.iter().try_fold(self.root(), enter).map_or(&NULL, |module| module.get("resources").at(block as usize))
    }

    fn route_to(&self, resource: &Resource) -> Option<Route> {
        let (mut module, mut route) = (self.root(), Route::new());
        for segment in address::calls(resource.module()) {
            let calls = module.get("module_calls").entries();
            let at = calls.binary_search_by(|(name, _)| name.as_ref().cmp(segment.name)).ok()?;
            module = calls[at].1.get("module");
            route.push(at as u32);
        }
        let (blocks, wanted) = (module.get("resources").items(), Some(resource.local_block()));
        route.push(blocks.binary_search_by(|block| block.get("address").as_str().cmp(&wanted)).ok()? as u32);
        Some(route)
    }

    /// Whether the resource's block sets the attribute at this path. `None` without a block.
    pub fn sets(&self, resource: &Resource, path: &[String]) -> Option<bool> {
        let block = self.block(resource);
        (!block.is_null()).then(|| !expressions_at(block.get("expressions"), path).is_empty())
    }

    /// The block or the module call that is repeated.
    pub fn declaration(&self, instance: Instance) -> &Value<'a> {
        let module = self.module(address::calls(instance.module).map(|call| call.name));
        if let Some(call) = instance.block.strip_prefix("module.") {
            return module.get("module_calls").get(call);
        }
        let blocks = module.get("resources").items();
        let found = blocks.binary_search_by(|block| block.get("address").as_str().cmp(&Some(instance.block)));
        found.map_or(&NULL, |at| &blocks[at])
    }

    /// The key of the provider block that the resource uses.
    pub fn provider_key<'r>(&'r self, resource: &'r Resource) -> &'r str {
        let key = self.block(resource).get("provider_config_key").as_str().unwrap_or(resource.prefix());
        // Older versions put the module before an inherited provider, and a module may list one without setting it up.
        let is_own = !self.providers().get(key).get("expressions").is_empty();
        if is_own { key } else { key.rsplit(':').next().unwrap_or(key) }
    }

    pub fn provider(&self, resource: &Resource) -> &Value<'a> {
        self.providers().get(self.provider_key(resource))
    }

    /// The versions that every constraint on this provider admits.
    pub fn admitted_versions(&self, provider: &str) -> Range {
        self.admitted.get(provider).copied().unwrap_or(Range::ANY)
    }

    /// Whether another module call has the same code as this module, or as one around it.
    pub fn shares_code(&self, module: &str) -> bool {
        fn callers(module: &Value, source: &str) -> usize {
            let own = |call: &Value| usize::from(code_of(call) == source) + callers(call.get("module"), source);
            module.get("module_calls").entries().iter().map(|(_, call)| own(call)).sum()
        }
        // A relative source starts from its caller's folder, so only its end can be compared.
        fn code_of<'v>(call: &'v Value) -> &'v str {
            call.get("source").as_str().unwrap_or_default().trim_end_matches('/').rsplit('/').next().unwrap_or_default()
        }
        let mut inside = self.root();
        address::calls(module).any(|segment| {
            let call = inside.get("module_calls").get(segment.name);
            inside = call.get("module");
            callers(self.root(), code_of(call)) > 1
        })
    }

    /// The outermost call around the resource whose code the user does not own, with its address.
    pub fn foreign_call(&self, resource: &Resource) -> Option<(String, &Value<'a>)> {
        let (mut module, mut path) = (self.root(), String::new());
        for segment in address::calls(resource.module()) {
            let call = module.get("module_calls").get(segment.name);
            path = address::join(&path, &format!("module.{}", segment.name));
            if call.get("source").as_str().is_some_and(|source| !source.starts_with(['.', '/'])) {
                return Some((path, call));
            }
            module = call.get("module");
        }
        None
    }
}

/// An expression, as opposed to a nested block of them.
pub fn is_expression(value: &Value) -> bool {
    value.entry("constant_value").is_some() || matches!(value.get("references"), Value::List(_))
}

/// The expressions and blocks at a path, or the expressions that set something above it.
pub fn expressions_at<'v, 'a>(body: &'v Value<'a>, path: &[String]) -> Vec<&'v Value<'a>> {
    match (body, path.split_first()) {
        (Value::List(blocks), _) => blocks.iter().flat_map(|block| expressions_at(block, path)).collect(),
        (Value::Map(_), Some((key, rest))) if !is_expression(body) => expressions_at(body.get(key), rest),
        (Value::Map(_), _) if body.entry("constant_value") != Some(&NULL) => vec![body],
        _ => Vec::new(),
    }
}
