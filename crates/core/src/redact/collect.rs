//! Gathers every secret in the estate, so that its copies can be hidden too.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use foldhash::HashSet;

use super::names::SecretNames;
use super::spot::Spot;
use crate::plan::config::is_expression;
use crate::plan::{Resource, Workspace};
use crate::value::Value;

/// Shorter values would match by chance.
const MIN_LENGTH: usize = 8;
/// A long secret is recognised by its end, which keeps the search small.
const MAX_LENGTH: usize = 96;

pub struct Collector<'n> {
    names: &'n SecretNames,
    pub secrets: HashSet<String>,
}

fn tail(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_LENGTH))..]
}

impl<'n> Collector<'n> {
    pub fn new(names: &'n SecretNames) -> Self {
        Self { names, secrets: HashSet::default() }
    }

    fn add(&mut self, secret: &str) {
        let trimmed = if secret.trim().len() < MIN_LENGTH { secret } else { secret.trim() };
        if trimmed.len() < MIN_LENGTH || !self.secrets.insert(tail(trimmed).to_owned()) {
            return;
        }
        let escaped = serde_json::Value::from(tail(trimmed)).to_string();
        self.secrets.insert(escaped[1..escaped.len() - 1].to_owned());
        self.secrets.insert(tail(&STANDARD_NO_PAD.encode(secret)).to_owned());
    }

    fn walk(&mut self, spot: Spot) {
        match spot.value {
            Value::List(_) => spot.items().for_each(|item| self.walk(item)),
            Value::Map(_) => spot.entries().for_each(|(key, inner)| {
                // A key of a sensitive map may be the secret itself, unless it reads as an attribute's name.
                if spot.is_marked() && !key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
                    self.add(key);
                }
                self.walk(inner);
            }),
            Value::Number(number) if spot.is_hidden() => self.add(number),
            Value::Text(text) => self.text(spot, text),
            _ => {}
        }
    }

    fn text(&mut self, spot: Spot, text: &str) {
        if spot.is_hidden() {
            self.add(text);
        }
        // Ids and names, which are most of a plan, have none of these.
        if memchr::memchr3(b'=', b' ', b'@', text.as_bytes()).is_some() || text.starts_with(['{', '[']) {
            self.names.spelled_out(text).for_each(|secret| self.add(secret));
            if text.trim_start().starts_with(['{', '[']) && self.names.occur_in(text) {
                spot.value.embedded().iter().for_each(|inner| self.walk(Spot::plain(inner, self.names)));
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
        let declared = workspace.config.root().get("variables");
        for (name, variable) in workspace.variables.entries() {
            self.named(name, variable.get("value"), declared.get(name).get("sensitive"));
        }
        for (name, output) in workspace.outputs.iter().flat_map(Value::entries) {
            self.named(name, output.get("value"), output.get("sensitive"));
            for (side, mask) in [("before", "before_sensitive"), ("after", "after_sensitive")] {
                self.named(name, output.get(side), output.get(mask));
            }
        }
        workspace
            .config
            .providers()
            .entries()
            .iter()
            .for_each(|(_, provider)| self.expressions("", provider.get("expressions")));
        self.module(workspace.config.root());
    }

    fn named(&mut self, name: &str, value: &Value, mask: &Value) {
        let marked = Value::Bool(true);
        self.walk(Spot::plain(value, self.names).masked(if self.names.is_secret(name) { &marked } else { mask }));
    }

    fn module(&mut self, module: &Value) {
        for (name, variable) in module.get("variables").entries() {
            self.named(name, variable.get("default"), variable.get("sensitive"));
        }
        for (name, output) in module.get("outputs").entries() {
            self.named(name, output.get("expression").get("constant_value"), output.get("sensitive"));
        }
        module.get("resources").items().iter().for_each(|block| self.expressions("", block.get("expressions")));
        for (_, call) in module.get("module_calls").entries() {
            let declared = call.get("module").get("variables");
            for (name, argument) in call.get("expressions").entries() {
                self.named(name, argument.get("constant_value"), declared.get(name).get("sensitive"));
            }
            self.module(call.get("module"));
        }
    }

    fn expressions(&mut self, name: &str, body: &Value) {
        if is_expression(body) {
            return body
                .entry("constant_value")
                .into_iter()
                .for_each(|constant| self.named(name, constant, &Value::Null));
        }
        body.items().iter().for_each(|block| self.expressions(name, block));
        body.entries().iter().for_each(|(name, inner)| self.expressions(name, inner));
    }
}
