//! The one way by which a plan's values become text. `docs/security.md` says what is hidden.

mod collect;
mod copies;
mod looks;
mod names;
mod source;
mod spelled;
mod spot;
mod text;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

pub use spot::Spot;
pub use text::Redacted;
pub(crate) use text::redacted;

use crate::catalog::Catalog;
use crate::json::ByText;
use crate::plan::{Plans, Resource, Workspace};
use crate::text::{hcl_string, is_identifier, printable};
use crate::value::{Step, Value};
use collect::Collector;
use copies::Secrets;
use names::SecretNames;

pub const SENSITIVE: &str = "(sensitive)";
pub const UNKNOWN: &str = "(known after apply)";

pub struct Redactor {
    names: SecretNames,
    secrets: Secrets,
    secret_attributes: ByText<Vec<String>>,
    flows: OnceCell<source::Flows>,
    /// By file of source.
    veils: RefCell<HashMap<usize, Rc<source::Veil>>>,
}

impl Redactor {
    pub fn new(plans: &Plans, catalog: &Catalog) -> Self {
        let names = SecretNames::new(&catalog.secrets);
        let mut secret_attributes = ByText::default();
        let mut collector = Collector::new(&names);
        for resource in plans.all_resources() {
            let secret = secret_attributes.get_or_add(&resource.type_name, || {
                let type_names = catalog.names_of(&resource.type_name);
                let facts = catalog.types.iter().filter(|facts| facts.name.matches(&type_names));
                facts.flat_map(|facts| facts.secret.clone()).collect::<Vec<_>>()
            });
            collector.resource(resource, secret);
        }
        plans.workspaces.iter().for_each(|workspace| collector.workspace(workspace));
        let identities = plans.resources.iter().flat_map(|resource| {
            let secret = secret_attributes.get(&resource.type_name).map_or(&[][..], Vec::as_slice);
            let keys = catalog.inference.identities.iter().filter_map(|path| path.0.first());
            keys.filter(|key| !secret.contains(key)).filter_map(|key| resource.object().get(key).as_str())
        });
        let secrets = collector.finish(identities);
        Self { names, secrets, secret_attributes, flows: OnceCell::new(), veils: RefCell::default() }
    }

    /// The resource before and after the change.
    pub fn sides<'v>(&'v self, resource: &'v Resource<'v>) -> (Spot<'v>, Spot<'v>) {
        let secret = self.secret_attributes.get(resource.type_name.as_ref()).map_or(&[][..], Vec::as_slice);
        Spot::sides(resource, secret, &self.names)
    }

    /// The same for an entry of the workspace's `output_changes`. Older plans say only elsewhere that it is sensitive.
    pub fn output_sides<'v>(
        &'v self,
        workspace: &Workspace,
        name: &str,
        change: &'v Value<'v>,
    ) -> (Spot<'v>, Spot<'v>) {
        let is_sensitive = workspace.outputs.iter().any(|section| section.get(name).get("sensitive").is_true())
            || workspace.config.root().output(name).is_some_and(|output| output.is_sensitive);
        Spot::output_sides(name, change, is_sensitive, &self.names)
    }

    /// Text that was redacted for another plan, which may not know all of this one's secrets.
    pub fn again(&self, text: Redacted) -> Redacted {
        if self.holds_secret(&text) || self.holds_secret(text.trim_matches('"')) { SENSITIVE.into() } else { text }
    }

    /// Whether the text holds a copy of a secret or spells one out, also in base64.
    pub fn holds_secret(&self, text: &str) -> bool {
        let shows = |text: &str| self.secrets.copies_in(text).next().is_some() || spelled::occurs_in(text, &self.names);
        shows(text) || copies::base64_readings(text).any(|decoded| shows(&decoded))
    }

    /// Whether anything at or beneath the spot is hidden.
    pub fn hides_part_of(&self, spot: Spot) -> bool {
        spot.is_hidden()
            || spot.value.scalar().is_some_and(|text| self.holds_secret(&text))
            || spot.items().any(|item| self.hides_part_of(item))
            || spot
                .entries()
                .any(|(key, inner)| self.holds_secret(key) || (!inner.value.is_null() && self.hides_part_of(inner)))
            || spot.embedded().is_some_and(|inner| self.hides_part_of(spot.holding(&inner)))
    }

    /// Whether a text at or beneath the spot holds this lower-case word, and may be shown.
    pub fn shows(&self, spot: Spot, word: &str) -> bool {
        let mut is_held = false;
        spot.value.strings(&mut |text| is_held = is_held || crate::text::holds_word(text, word));
        match spot.value {
            _ if !is_held || spot.is_hidden() => false,
            Value::Text(_) => !self.hides_part_of(spot),
            _ => spot.items().chain(spot.entries().map(|(_, inner)| inner)).any(|inner| self.shows(inner, word)),
        }
    }

    /// Whether a JSON string holds a copy of a secret that is itself JSON, which opening the string would show in parts.
    pub fn is_secret_as_a_whole(&self, spot: Spot) -> bool {
        let is_document = |copy: &str| copy.contains(['"', '{', '}', '[', ']', ',']);
        self.secrets.copies_in(spot.value.as_str().unwrap_or_default()).any(is_document)
    }

    /// Free text from the plan, such as a wrapper key or a module's source.
    pub fn text(&self, text: &str) -> Redacted {
        if self.holds_secret(text) { SENSITIVE.into() } else { Redacted(printable(text).into_owned()) }
    }

    /// A map's key, as HCL writes it. Bare, these words would start a loop or mean a value.
    pub fn key(&self, key: &str) -> Redacted {
        match key {
            _ if self.holds_secret(key) => SENSITIVE.into(),
            _ if is_identifier(key) && !["for", "null", "true", "false"].contains(&key) => Redacted(key.to_owned()),
            _ => Redacted(hcl_string(key)),
        }
    }

    /// The text or number here, without quotes. `None` if it is neither, or is hidden.
    pub fn scalar(&self, spot: Spot) -> Option<Redacted> {
        let text = spot.value.scalar().filter(|_| !self.hides_part_of(spot))?;
        Some(Redacted(printable(&text).into_owned()))
    }

    /// The lines of the text here. `None` if any of it is hidden.
    pub fn lines(&self, spot: Spot) -> Option<Vec<Redacted>> {
        let lines = spot.value.as_str().unwrap_or_default().split_terminator('\n');
        (!self.hides_part_of(spot)).then(|| lines.map(|line| Redacted(printable(line).into_owned())).collect())
    }

    /// The whole value as an HCL expression on one line, without the entries that are null.
    pub fn value(&self, spot: Spot) -> Redacted {
        let mut out = String::new();
        self.write(spot, false, &mut out);
        Redacted(out)
    }

    /// An HCL expression that means exactly this value. `None` if any of it is hidden.
    pub fn literal(&self, spot: Spot) -> Option<Redacted> {
        let mut out = String::new();
        self.write(spot, true, &mut out);
        (!self.hides_part_of(spot)).then_some(Redacted(out))
    }

    /// The same for a constant of the configuration, under this name.
    pub fn constant(&self, name: &str, value: &Value) -> Option<Redacted> {
        self.literal(Spot::named(name, value, &self.names))
    }

    fn write(&self, spot: Spot, with_nulls: bool, out: &mut String) {
        match spot.value {
            _ if spot.is_unknown() => out.push_str(UNKNOWN),
            Value::Null => out.push_str("null"),
            _ if spot.is_hidden() => out.push_str(SENSITIVE),
            Value::List(_) => {
                out.push('[');
                for (index, item) in spot.items().enumerate() {
                    out.push_str(if index > 0 { ", " } else { "" });
                    self.write(item, with_nulls, out);
                }
                out.push(']');
            }
            Value::Map(_) => {
                let keys = if with_nulls { spot.entries().map(|(key, _)| key).collect() } else { spot.keys() };
                out.push('{');
                for (index, key) in keys.iter().enumerate() {
                    out.push_str(&format!("{} {} = ", if index > 0 { "," } else { "" }, self.key(key)));
                    self.write(spot.key(key), with_nulls, out);
                }
                out.push_str(if keys.is_empty() { "}" } else { " }" });
            }
            _ if self.hides_part_of(spot) => out.push_str(SENSITIVE),
            Value::Text(text) => out.push_str(&hcl_string(text)),
            other => out.push_str(&other.scalar().unwrap_or_default()),
        }
    }

    /// The path as far as it may be shown: the keys inside a sensitive value are part of it.
    pub fn path(&self, resource: &Resource, path: &[Step]) -> Vec<Step> {
        let (mut before, mut after) = self.sides(resource);
        let mut shown = Vec::new();
        for step in path {
            let is_secret =
                before.is_marked() || after.is_marked() || step.key().is_some_and(|key| self.holds_secret(key));
            if is_secret && !shown.is_empty() {
                break;
            }
            (before, after) = (before.step(step), after.step(step));
            shown.push(step.clone());
        }
        shown
    }
}

/// `dns_config[0].relative_name`.
pub fn path_text(path: &[Step]) -> String {
    let part = |(position, step): (usize, &Step)| match step {
        Step::Index(index) => format!("[{index}]"),
        Step::Key(key) if !is_identifier(key) => format!("[{}]", hcl_string(key)),
        Step::Key(key) => format!("{}{key}", if position > 0 { "." } else { "" }),
    };
    path.iter().enumerate().map(part).collect()
}
