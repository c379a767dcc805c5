//! Gathers every secret in the plans, so that its copies can be hidden too.

use foldhash::HashSet;

use super::copies::{MIN_WHOLE_LENGTH, Secrets};
use super::looks::{is_attribute_name, is_everyday_value};
use super::names::SecretNames;
use super::spot::{Cover, Spot};
use crate::plan::config::{Body, Module};
use crate::plan::{Resource, Workspace};
use crate::value::Value;

pub struct Collector<'n> {
    names: &'n SecretNames,
    secrets: Secrets,
    /// Values that only the catalog calls secret.
    suspects: HashSet<String>,
}

/// Most attributes are empty, flags or small numbers, and need no look at their name.
fn has_substance(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(_) => false,
        Value::Number(digits) => digits.len() >= MIN_WHOLE_LENGTH,
        Value::Text(text) => text.len() >= MIN_WHOLE_LENGTH,
        container => !container.is_empty(),
    }
}

impl<'n> Collector<'n> {
    pub fn new(names: &'n SecretNames) -> Self {
        Self { names, secrets: Secrets::default(), suspects: HashSet::default() }
    }

    /// `identities` are the ids and names that stand in the open. A suspect that equals one only points at a resource.
    pub fn finish<'v>(mut self, mut identities: impl Iterator<Item = &'v str>) -> Secrets {
        while !self.suspects.is_empty()
            && let Some(identity) = identities.next()
        {
            self.suspects.remove(identity);
        }
        self.suspects.iter().for_each(|suspect| self.secrets.add(suspect));
        self.secrets
    }

    fn walk(&mut self, spot: Spot) {
        match spot.value {
            Value::List(_) => spot.items().for_each(|item| self.walk(item)),
            Value::Map(entries) => {
                for (key, value) in entries {
                    // A key of a sensitive map may be the secret itself.
                    let may_be_secret =
                        spot.cover == Cover::Marked || (spot.cover == Cover::Named && !is_everyday_value(key));
                    if may_be_secret && !is_attribute_name(key) {
                        self.secrets.add(key);
                    }
                    if has_substance(value) {
                        self.walk(spot.entry(key, value));
                    }
                }
            }
            Value::Number(digits) if spot.cover != Cover::Listed && spot.is_hidden() => self.secrets.add(digits),
            Value::Text(text) => self.text(spot, text),
            _ => {}
        }
    }

    fn text(&mut self, spot: Spot, text: &str) {
        match spot.cover {
            Cover::Open => {}
            Cover::Named | Cover::Marked if spot.is_hidden() => self.secrets.add(text),
            // Hiding every "production" because a function's environment has it would ruin the other diffs.
            Cover::Listed if is_everyday_value(text) => {}
            _ => self.suspects.extend((!self.names.is_harmless_value(text)).then(|| text.to_owned())),
        }
        // Ids and names, which are most of a plan, have none of these.
        if !matches!(text.as_bytes(), [b'{' | b'[', ..]) && memchr::memchr3(b'=', b' ', b'@', text.as_bytes()).is_none()
        {
            return;
        }
        super::spelled::in_urls(text).for_each(|secret| self.secrets.add(secret));
        if self.names.occur_in(text) {
            super::spelled::assigned(text, self.names).for_each(|secret| self.secrets.add(secret));
            if let Some(inner) = spot.embedded() {
                self.walk(spot.uncovered().holding(&inner));
            }
        }
    }

    pub fn resource(&mut self, resource: &Resource, secret_attributes: &[String]) {
        let (before, after) = Spot::sides(resource, secret_attributes, self.names);
        self.walk(before);
        if !std::ptr::eq(before.value, after.value) {
            self.walk(after);
        }
    }

    /// Everything but its resources.
    pub fn workspace(&mut self, workspace: &Workspace) {
        let config = &workspace.config;
        for (name, variable) in workspace.variables.entries() {
            self.named(name, variable.get("value"), &mask_of(config.root(), name));
        }
        for (name, output) in workspace.outputs.iter().chain([&workspace.output_changes]).flat_map(Value::entries) {
            self.named(name, output.get("value"), output.get("sensitive"));
            for (side, mask) in [("before", "before_sensitive"), ("after", "after_sensitive")] {
                self.named(name, output.get(side), output.get(mask));
            }
        }
        config.providers.iter().for_each(|provider| self.constants(&provider.arguments));
        config.blocks.iter().for_each(|block| self.constants(&block.declaration.arguments));
        config.modules.iter().for_each(|module| self.module(module));
    }

    fn named(&mut self, name: &str, value: &Value, mask: &Value) {
        if has_substance(value) {
            self.walk(Spot::named(name, value, self.names).masked(mask));
        }
    }

    fn module(&mut self, module: &Module) {
        for variable in &module.variables {
            variable
                .default
                .iter()
                .for_each(|value| self.named(&variable.name, value, &Value::Bool(variable.is_sensitive)));
        }
        for output in &module.outputs {
            output
                .value
                .constant
                .iter()
                .for_each(|value| self.named(&output.name, value, &Value::Bool(output.is_sensitive)));
        }
        for (name, argument) in module.call.arguments.arguments() {
            argument.constant().into_iter().for_each(|value| self.named(name, value, &mask_of(module, name)));
        }
    }

    fn constants(&mut self, body: &Body) {
        for (name, expression) in body.expressions() {
            expression.constant.iter().for_each(|value| self.named(name, value, &Value::Null));
        }
    }
}

fn mask_of(module: &Module, variable: &str) -> Value<'static> {
    Value::Bool(module.variable(variable).is_some_and(|declared| declared.is_sensitive))
}
