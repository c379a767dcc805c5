//! What is known of a resource's provider: its version and its settings.

use super::config::expressions_at;
use super::trace::references;
use super::{Resource, Workspace};
use crate::value::Value;
use crate::version::Range;

/// An argument of a provider block.
pub enum Setting<'v> {
    Unset,
    Constant(&'v Value<'v>),
    /// The plan has no operators, so `!var.x` reads like `var.x`.
    FromVariable(&'v str, &'v Value<'v>),
    Computed,
}

/// `google-beta` for `registry.terraform.io/hashicorp/google-beta`, also as old plans and raw states write it.
pub fn short_name(source: &str) -> &str {
    let last = source.rsplit('/').next().unwrap_or(source);
    last.trim_start_matches("provider.").split(['"', '.']).next().unwrap_or(last)
}

impl Workspace<'_> {
    /// The versions that the resource's provider can have, and whether a lock file says so.
    pub fn versions(&self, resource: &Resource) -> (Range, bool) {
        let name = short_name(resource.provider());
        let locked = self.lock.and_then(|lock| lock.version(name));
        (locked.unwrap_or_else(|| self.config.admitted_versions(name)), locked.is_some())
    }

    pub fn setting<'v>(&'v self, resource: &Resource, path: &[String]) -> Setting<'v> {
        let block = self.config.provider(resource);
        let Some(expression) = expressions_at(block.get("expressions"), path).first().copied() else {
            return Setting::Unset;
        };
        if let Some(constant) = expression.entry("constant_value") {
            return Setting::Constant(constant);
        }
        let mut read = Vec::new();
        references(expression, &mut read);
        // Only the root module's variables have their values in the plan.
        let ([only], true) = (read.as_slice(), block.get("module_address").is_null()) else { return Setting::Computed };
        let value = only.strip_prefix("var.").and_then(|name| self.variables.get(name).entry("value"));
        value.map_or(Setting::Computed, |value| Setting::FromVariable(only, value))
    }
}
