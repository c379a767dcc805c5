//! Carries a parent's `id` to a child in another module, where a `terraform_data` turns it into a trigger.

use super::bind::{id_changes, triggered_by};
use super::{Fix, Fixer, Stage, hcl};
use crate::plan::config::{Output, Reference};
use crate::plan::{ID, Instance, Resource, address};
use crate::prose;

use crate::simulation::harm::Harm;
use crate::text::{is_identifier, noun};

/// A parent's `id`, as seen from the innermost module that holds the child too.
pub struct Export<'t> {
    /// The parent, or the module call around it.
    pub source: Instance<'t>,
    attribute: String,
    pub new_outputs: Vec<String>,
    /// The module calls from there to the child, and then the child.
    way_down: Vec<Instance<'t>>,
}

impl Export<'_> {
    pub fn expression(&self, index: &str) -> String {
        format!("{}{index}.{}", hcl::reference(self.source.block), self.attribute)
    }
}

fn relay_name(parent: &Resource) -> String {
    let name = format!("{}_id", noun(&parent.type_name));
    if is_identifier(&name) { name } else { "parent_id".to_owned() }
}

fn step(place: &str, text: &str) -> String {
    format!("# In {place}:\n{text}")
}

impl Fixer<'_> {
    /// `None` between two instances of one module call, which cannot refer to itself.
    pub(super) fn export<'t>(&self, parent: &'t Resource, child: &'t Resource) -> Option<Export<'t>> {
        let (mut way_up, mut way_down) = (Instance::path_to(parent), Instance::path_to(child));
        let shared = way_up.iter().zip(&way_down).take_while(|(a, b)| (a.block, a.key) == (b.block, b.key)).count();
        let (mut way_up, way_down) = (way_up.split_off(shared), way_down.split_off(shared));
        if way_up.first()?.block == way_down.first()?.block {
            return None;
        }
        let mut export = Export { source: way_up.pop()?, attribute: ID.to_owned(), new_outputs: Vec::new(), way_down };
        while let Some(call) = way_up.pop() {
            let value = export.expression(&hcl::index(export.source.key));
            export.attribute = self.output_of(parent, export.source.module, &value).unwrap_or_else(|| {
                let output = hcl::block(&format!("output \"{}\"", relay_name(parent)), &format!("value = {value}"));
                export.new_outputs.push(step(&hcl::module_place(export.source.module), &output));
                relay_name(parent)
            });
            export.source = call;
        }
        Some(export)
    }

    /// The output of a module that already gives this id.
    fn output_of(&self, parent: &Resource, module: &str, value: &str) -> Option<String> {
        let config = self.world.plans.config_of(parent);
        let output = config.modules[config.module_at(module)?].outputs.iter().find(
            |Output { name, value: expression, .. }| {
                let first = expression.references.first().map(Reference::as_str);
                first == Some(value) && name.rsplit('_').next() == Some(ID) && is_identifier(name)
            },
        )?;
        Some(output.name.to_string())
    }

    pub(super) fn relay(&self, harms: &[&Harm]) -> Option<Fix> {
        let harm = *harms.first()?;
        let (parent, child) = (self.resource(harm.linked_parent), self.resource(harm.child));
        let export = self.export(parent, child).filter(|_| id_changes(parent))?;
        let (source, user) = (export.source, *export.way_down.first()?);
        let start = user.with(user.key);
        let is_paired = harms.iter().all(|harm| self.resource(harm.child).address.starts_with(&start))
            && self.keys_pair_up(child, source, user);
        let name = relay_name(parent);
        let mut value = export.expression(&if is_paired { user.own_key().to_owned() } else { hcl::index(source.key) });
        let mut steps = export.new_outputs.clone();
        for (call, inner) in export.way_down.iter().zip(&export.way_down[1..]) {
            steps.push(step(&prose!("the call of {}", address::block(&call.with(""))), &format!("{name} = {value}")));
            let variable = hcl::block(&format!("variable \"{name}\""), "type    = string\ndefault = null");
            steps.push(step(&hcl::module_place(inner.module), &variable));
            value = format!("var.{name}");
        }
        let (mut body, mut trigger) = (format!("input = {value}"), format!("terraform_data.{name}"));
        if is_paired && export.way_down.len() == 1 {
            body = format!("{}\n\n{body}", repetition(source));
            trigger += user.own_key();
        }
        let relay = hcl::block(&format!("resource \"terraform_data\" \"{name}\""), &body);
        steps.push(step(&hcl::module_place(child.module()), &relay));
        steps.push(step("the resource", &triggered_by(&trigger)));

        let catch = "Apply the relay first, without this change: it does nothing in the apply that creates it.";
        let fix = Fix::new(Stage::ForGood, "Relay the parent's `id` across the module boundary", catch);
        let fix = self.spare(if is_paired { 0 } else { self.bystanders(user, harms) }, harm, fix)?;
        let fix = self.since("1.4", self.in_code_of(child, fix.at(child.block(), steps.join("\n\n"))), child);
        let fix = fix.doubted("It takes an apply of its own first.");
        Some(if export.new_outputs.is_empty() { fix } else { self.in_code_of(parent, fix) })
    }
}

/// The argument that repeats a block once for each instance of the source.
fn repetition(source: Instance) -> String {
    let block = hcl::reference(source.block);
    if source.has_named_key() { format!("for_each = toset(keys({block}))") } else { format!("count = length({block})") }
}
