//! What is known of a resource's provider: its version and its settings.

use super::address::short_name;
use super::config::{ProviderBlock, ROOT_MODULE, Referent};
use super::{Resource, Workspace};
use crate::source::syntax::{Access, Expr, Kind};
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

impl<'a> Workspace<'a> {
    /// The key of the provider block that the resource uses.
    pub fn provider_key<'r>(&'r self, resource: &'r Resource) -> &'r str {
        self.block(resource).and_then(|block| self.config.provider_key(block)).unwrap_or(resource.prefix())
    }

    pub fn provider(&self, resource: &Resource) -> Option<&ProviderBlock<'a>> {
        self.config.provider(self.provider_key(resource))
    }

    /// The versions that the resource's provider can have, and whether a lock file says so.
    pub fn versions(&self, resource: &Resource) -> (Range, bool) {
        let name = short_name(resource.provider());
        let locked = self.lock.and_then(|lock| lock.version(name));
        locked.map_or_else(|| (self.config.admitted_versions(name), false), |version| (version, true))
    }

    pub fn setting<'v>(&'v self, resource: &Resource, path: &[String]) -> Setting<'v> {
        let Some(block) = self.provider(resource) else { return Setting::Unset };
        let Some(argument) = block.arguments.at(path).first().copied() else { return Setting::Unset };
        if let Some(constant) = argument.constant() {
            return Setting::Constant(constant);
        }
        if let Some(value) = self.written_setting(block, path) {
            return Setting::Constant(value);
        }
        let read = Vec::from_iter(argument.references());
        // Only the root module's variables have their values in the plan.
        let ([only], Some(ROOT_MODULE)) = (read.as_slice(), block.module) else { return Setting::Computed };
        match only.referent() {
            Referent::Variable(name) if only.as_str().strip_prefix("var.") == Some(name) => self
                .variables
                .get(name)
                .entry("value")
                .map_or(Setting::Computed, |value| Setting::FromVariable(only.as_str(), value)),
            _ => Setting::Computed,
        }
    }

    /// From the source, which has the operators, for a provider of the root module.
    fn written_setting(&self, provider: &ProviderBlock, path: &[String]) -> Option<&Value<'a>> {
        let code = self.config.code(provider.module.filter(|&module| module == ROOT_MODULE)?)?;
        let (name, blocks) = path.split_last()?;
        let start = code.blocks.get(&format!("provider.{}", provider.key))?;
        self.evaluate(blocks.iter().try_fold(start, |block, kind| block.body.block(kind))?.body.value(name)?, 0)
    }

    /// Only flags, variables, locals and `!`.
    fn evaluate(&self, expression: &Expr, depth: usize) -> Option<&Value<'a>> {
        const MAX_DEPTH: usize = 16;
        let flag = |is_on| if is_on { &Value::Bool(true) } else { &Value::Bool(false) };
        let inner = |expression| (depth < MAX_DEPTH).then(|| self.evaluate(expression, depth + 1)).flatten();
        match &expression.kind {
            Kind::Bool(is_on) => Some(flag(*is_on)),
            Kind::Not(operand) => inner(operand)?.scalar()?.parse().ok().map(|is_on: bool| flag(!is_on)),
            Kind::Name(root, accesses) => match (root.as_str(), accesses.as_slice()) {
                ("var", [Access::Key(name)]) => self.variables.get(name).entry("value"),
                ("local", [Access::Key(name)]) => inner(&self.config.code(ROOT_MODULE)?.locals.get(name)?.value),
                _ => None,
            },
            _ => None,
        }
    }
}
