//! Fixes that make the replacement unnecessary.

use super::edit::Edit;
use super::{Fix, Fixer, Stage, hcl};
use crate::plan::{Action, Id, Reason, Resource};
use crate::prose;
use crate::prose::Prose;

use crate::redact::{Redacted, path_text};
use crate::simulation::cause::Origin;
use crate::text::is_identifier;
use crate::value::{Step, Value};

/// A longer value is better restored from version control.
const MAX_PIN_LENGTH: usize = 400;

/// An attribute, and its old value as HCL.
type Pin<'p> = (&'p [Step], Redacted);

/// The path up to the attribute that one line of HCL can set: blocks, then a name.
fn settable(path: &[Step]) -> &[Step] {
    let is_block = |pair: &[Step]| matches!(pair, [Step::Key(_), Step::Index(_)]);
    let blocks = path[..path.len().saturating_sub(1)].chunks(2).take_while(|pair| is_block(pair)).count();
    &path[..path.len().min(2 * blocks + 1)]
}

/// The pins from this depth of their paths on, with those of one block together.
fn nested(object: &Value, pins: &[Pin], depth: usize) -> String {
    let same_block = |(a, _): &Pin, (b, _): &Pin| a.len() > depth + 1 && a.get(..depth + 2) == b.get(..depth + 2);
    let lines = pins.chunk_by(same_block).map(|pins| {
        let (path, value) = &pins[0];
        let name = path_text(&path[depth..=depth]);
        let Some(Step::Index(index)) = path.get(depth + 1) else { return format!("{name} = {value}") };
        let blocks = object.at_path(&path[..=depth]).items().len();
        let which = if blocks > 1 { format!("# Block {} of {blocks}\n", index + 1) } else { String::new() };
        which + &hcl::block(&name, &nested(object, pins, depth + 2))
    });
    lines.collect::<Vec<_>>().join("\n")
}

impl Fixer<'_> {
    pub fn avoid_replacement(&self, id: Id) -> Vec<Fix> {
        let resource = self.resource(id);
        if let Some((shift, _)) = self.assessment.shifts.of(id) {
            return self.unshift(id, shift);
        }
        if resource.reason == Some(Reason::Tainted) {
            let catch = "Only if the object is healthy: a failed create taints it too. Plan again afterwards.";
            let fix = Fix::new(Stage::Avoid, "Clear the taint", catch);
            return vec![self.command(fix, resource, "untaint", &[hcl::reference(&resource.address)])];
        }
        // A resource that follows another's change must not be pinned to what that one was.
        let upstream = self.changed_origins(id).next().map(|id| self.resource(id));
        if upstream.is_some_and(|upstream| upstream.managed) {
            return Vec::new();
        }
        let shown: Vec<Vec<Step>> =
            resource.replace_paths.iter().map(|path| self.redactor.path(resource, path)).collect();
        let mut paths: Vec<&[Step]> = shown.iter().map(|path| settable(path)).collect();
        paths.sort_by_cached_key(|path| path_text(path));
        paths.dedup();
        let is_writable = |path: &&[Step]| {
            path.last().and_then(Step::key).is_some() && path.iter().filter_map(Step::key).all(is_identifier)
        };
        let (_, after) = self.redactor.sides(resource);
        let is_unknown = |path: &&[Step]| path.iter().fold(after, |spot, step| spot.step(step)).has_unknown();
        // Only a data source that is read late makes a value unknown without meaning to change it.
        if paths.is_empty() || !paths.iter().all(is_writable) || (upstream.is_none() && paths.iter().any(is_unknown)) {
            return Vec::new();
        }
        // A list that grows or shrinks may have shifted unseen. Old values would then stay with the wrong items.
        if self.assessment.shifts.is_in_resized_list(resource) && !self.suits_siblings(resource, &paths) {
            return Vec::new();
        }
        match paths.iter().map(|path| Some((*path, self.old_value(resource, path)?))).collect::<Option<Vec<_>>>() {
            None => vec![self.ignore_forcing(resource, &paths, "")],
            Some(pins) if !self.suits_siblings(resource, &paths) => {
                // An item of a list is this instance's alone.
                let is_item = |(path, old): &Pin| {
                    self.input_behind(resource, path, old).is_some_and(|(_, value, _)| value != *old)
                };
                if pins.iter().all(is_item) {
                    return self.pins(resource, &pins);
                }
                let why = "A constant would change the block's other instances too, so set it where this one gets it.";
                vec![self.ignore_forcing(resource, &paths, why)]
            }
            Some(pins) => self.pins(resource, &pins),
        }
    }

    /// Where a replacement is forced only by unknown values that will turn out as they were.
    pub(super) fn pin_unknowns(&self, id: Id) -> Vec<Fix> {
        let resource = self.resource(id);
        let pin = |path: &'_ Vec<Step>| {
            path.len() == 1
                && path[0].key().is_some_and(|name| is_identifier(name) && resource.unknown.get(name).is_true())
        };
        let pins: Option<Vec<Pin>> = resource
            .replace_paths
            .iter()
            .map(|path| Some((path.as_slice(), self.old_value(resource, path).filter(|_| pin(path))?)))
            .collect();
        let Some(pins) = pins.filter(|pins| !pins.is_empty() && self.is_alone(resource)) else {
            return Vec::new();
        };
        let fix = Fix::new(
            Stage::Avoid,
            "Write the value out, so that it is not replaced",
            "The value is then fixed, and does not change when its source does.",
        );
        vec![self.edit(fix, resource, nested(&resource.before, &pins, 0))]
    }

    /// For a change that no edit of its own values avoids: keep a deleted object, or stop the first cause.
    pub(super) fn avoid_otherwise(&self, id: Id) -> Vec<Fix> {
        let resource = self.resource(id);
        if resource.action == Action::Delete {
            return Vec::from_iter(self.forget(resource));
        }

        let Some(cause) = self.changed_origins(id).filter(|&id| self.resource(id).action.replaces()).last() else {
            return Vec::new();
        };
        let prefix = prose!("This replacement follows that of `{}`.", self.resource(cause).address);
        let fixes = self.avoid_replacement(cause).into_iter();
        fixes.map(|fix| Fix { catch: prose!("{} {}", prefix, fix.catch), ..fix }).collect()
    }

    fn changed_origins(&self, id: Id) -> impl Iterator<Item = Id> {
        self.assessment
            .origins
            .get(&id)
            .into_iter()
            .flatten()
            .filter_map(|origin| if let Origin::Resource(id) = origin { Some(*id) } else { None })
    }

    /// The value as HCL, unless it is hidden, long, or a matter of whole blocks, which no line sets or takes away.
    fn old_value(&self, resource: &Resource, path: &[Step]) -> Option<Redacted> {
        let is_blocks = |object: &Value| object.at_path(path).items().iter().any(|item| matches!(item, Value::Map(_)));
        let has_block = |object: &Value| !object.at_path(&path[..path.len() - 1]).is_null();
        if ![&resource.before, resource.after()].into_iter().all(|object| has_block(object) && !is_blocks(object)) {
            return None;
        }
        let spot = path.iter().fold(self.redactor.sides(resource).0, |spot, step| spot.step(step));
        self.redactor.literal(spot).filter(|text| text.chars().count() <= MAX_PIN_LENGTH)
    }

    fn suits_siblings(&self, resource: &Resource, paths: &[&[Step]]) -> bool {
        let agrees =
            |other: &Resource| paths.iter().all(|path| other.object().at_path(path) == resource.before.at_path(path));
        self.all_instances(resource, format!("{paths:?}"), agrees)
    }

    fn ignore_forcing(&self, resource: &Resource, paths: &[&[Step]], why: &'static str) -> Fix {
        let names = paths.iter().map(|path| path_text(path)).collect::<Vec<_>>().join(", ");
        let fix = Fix::new(Stage::Avoid, "Put the old value back, or ignore the change", why)
            .warn("If you ignore it, later edits to it have no effect either.");
        self.edit(fix, resource, hcl::lifecycle(&format!("ignore_changes = [{names}]")))
    }

    /// A module's input comes first: its code may be another's, or serve other calls.
    fn pins(&self, resource: &Resource, pins: &[Pin]) -> Vec<Fix> {
        let names = Prose::list(pins.iter().map(|(path, _)| Prose::code(path_text(path))));
        let stays = if pins.len() == 1 { "stays as it is" } else { "stay as they are" };
        let catch =
            &prose!("{} {}, so nothing is replaced. Undo any other edit that needs the new value.", names, stays);
        let fix = Fix::new(Stage::Avoid, "Keep the value that it has now", catch);
        // With the source, the patch undoes the edit where it was made.
        let undo = |(path, old): &Pin| {
            let place = self.world.plans.place_of(resource, path)?;
            Some(Edit::Replace { module: place.constant_in?, span: place.span, text: old.to_string() })
        };
        let undoing: Option<Vec<Edit>> = pins.iter().map(undo).collect();
        let undone = |fix: Fix| undoing.clone().into_iter().fold(fix, |fix, edits| fix.with_edits(resource, edits));
        let in_block = || undone(self.edit(fix, resource, nested(&resource.before, pins, 0)));
        let inputs: Option<Vec<_>> = pins.iter().map(|(path, old)| self.input_behind(resource, path, old)).collect();
        let Some(inputs) = inputs.filter(|inputs| inputs.iter().all(|(input, ..)| input.module == inputs[0].0.module))
        else {
            return vec![in_block()];
        };
        let mut lines: Vec<String> =
            inputs.iter().map(|(input, value, _)| format!("{} = {value}", input.name)).collect();
        lines.dedup();
        let in_call = Fix::new(Stage::Avoid, "Give the module the value that it has now", catch);
        let in_call = undone(self.edit_call(in_call, resource, &inputs[0].0.module, lines.join("\n")));
        if undoing.is_some() || inputs.iter().all(|(.., is_passed_on)| *is_passed_on) {
            return vec![in_call];
        }
        let is_foreign = self.world.plans.config_of(resource).foreign_call(resource.module()).is_some();
        let in_call = in_call.warn("The module may build the value from its input, so check the new plan.");
        [in_call].into_iter().chain((!is_foreign).then(in_block)).collect()
    }
}
