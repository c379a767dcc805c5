//! Fixes that make the replacement unnecessary.

use foldhash::HashMap;

use super::{Fix, Fixer, Stage, lifecycle};
use crate::hazard::Context;
use crate::hazard::cause::{Origin, keys_of};
use crate::plan::{Action, Id, Resource};
use crate::redact::{Spot, path_text};
use crate::text::is_identifier;
use crate::value::{Entry, Step, Value};

const MAX_PINS: usize = 8;
/// A longer value is better restored from version control.
const MAX_PIN_LENGTH: usize = 400;

/// Deleted resources whose very object the plan creates again under another address.
pub struct Moves(pub Vec<(Id, Id)>);

impl Moves {
    pub fn find(context: &Context) -> Self {
        let resources = &context.estate.resources;
        let words = &context.catalog.inference;
        let with = |action| {
            resources
                .iter()
                .enumerate()
                .filter(move |(_, r): &(Id, &Resource)| r.action == action && r.managed && r.deposed.is_none())
        };
        let mut deleted = HashMap::<(usize, &str, &str), Vec<Id>>::default();
        for (id, resource) in with(Action::Delete) {
            words.each_identity(resource, |_, name| {
                deleted.entry((resource.workspace, &resource.type_name, name)).or_default().push(id)
            });
        }
        let mut moves = HashMap::<Id, Id>::default();
        for (to, created) in with(Action::Create).filter(|_| !deleted.is_empty()) {
            let mut candidates: Vec<Id> = Vec::new();
            words.each_identity(created, |_, name| {
                candidates
                    .extend(deleted.get(&(created.workspace, &created.type_name, name)).into_iter().flatten().take(8))
            });
            // Its name, and whatever says where it lives or what it joins, must be the same.
            let places = |name: &str| {
                words.is_identity(name, &created.type_name)
                    || words.stem(name) != name
                    || words.containers.iter().any(|word| word == name)
            };
            let is_same = |from: Id| {
                let agrees =
                    |(name, new): &Entry| new.is_empty() || new == resources[from].before.get(name) || !places(name);
                created.after().entries().iter().all(agrees) && context.graph.share_scopes(from, to)
            };
            let from = candidates.into_iter().find(|&from| !moves.contains_key(&from) && is_same(from));
            moves.extend(from.map(|from| (from, to)));
        }
        let mut moves: Vec<(Id, Id)> = moves.into_iter().collect();
        moves.sort_unstable();
        Self(moves)
    }

    pub fn destination(&self, from: Id) -> Option<Id> {
        self.0.binary_search_by_key(&from, |(from, _)| *from).ok().map(|at| self.0[at].1)
    }
}

/// The path up to the attribute that one line of HCL can set: blocks, then a name.
fn settable(path: &[Step]) -> &[Step] {
    let is_block = |pair: &[Step]| matches!(pair, [Step::Key(_), Step::Index(_)]);
    let blocks = path[..path.len().saturating_sub(1)].chunks(2).take_while(|pair| is_block(pair)).count();
    &path[..path.len().min(2 * blocks + 1)]
}

fn nest(path: &[Step], line: String) -> String {
    let blocks = path[..path.len() - 1].iter().filter_map(Step::key);
    blocks.rev().fold(line, |inner, block| format!("{block} {{\n  {}\n}}", inner.replace('\n', "\n  ")))
}

impl Fixer<'_, '_, '_> {
    pub fn moved(&self, from: Id, to: Id) -> Fix {
        let fix = Fix::new(
            Stage::Avoid,
            "Tell Terraform that it only moved",
            "It goes in the root module. If an argument that forces replacement changed too, the new plan still replaces it.",
        );
        Fix {
            hcl: Some(format!(
                "moved {{\n  from = {}\n  to   = {}\n}}",
                self.resource(from).address,
                self.resource(to).address
            )),
            ..fix
        }
    }

    pub fn avoid_replacement(&self, id: Id, origins: &[Origin]) -> Vec<Fix> {
        let resource = self.resource(id);
        if resource.reason.as_deref() == Some("replace_because_tainted") {
            let fix = Fix::new(
                Stage::Avoid,
                "Clear the taint",
                "Only if the object is healthy: a failed create taints it too.",
            );
            return vec![self.command(fix, resource, "untaint", &[resource.address.to_string()])];
        }
        // A resource that follows another's change must not be pinned to what that one was.
        let follows_change = origins
            .iter()
            .any(|origin| matches!(origin, Origin::Resource(upstream) if self.resource(*upstream).managed));
        let is_deferred = origins
            .iter()
            .find(|origin| matches!(origin, Origin::Resource(_)))
            .is_some_and(|origin| matches!(origin, Origin::Resource(first) if !self.resource(*first).managed));
        if (follows_change && !is_deferred) || resource.replace_paths.len() > MAX_PINS {
            return Vec::new();
        }
        let shown: Vec<Vec<Step>> =
            resource.replace_paths.iter().map(|path| self.redactor.path(resource, path)).collect();
        let mut paths: Vec<&[Step]> = shown.iter().map(|path| settable(path)).collect();
        paths.dedup();
        if paths.is_empty()
            || !paths.iter().all(|path| path[0].key().is_some() && path.iter().filter_map(Step::key).all(is_identifier))
        {
            return Vec::new();
        }
        let (before, after) = self.redactor.sides(resource);
        let old = |path: &[Step]| self.literal(path.iter().fold(before, |spot, step| spot.step(step)));
        let is_unknown = paths.iter().any(|path| path.iter().fold(after, |spot, step| spot.step(step)).has_unknown());
        match paths.iter().map(|path| Some((*path, old(path)?))).collect::<Option<Vec<_>>>() {
            _ if is_unknown && !is_deferred => Vec::new(),
            Some(pins) => self.pins(resource, &pins),
            None => {
                let names = paths.iter().map(|path| path_text(&path[..1])).collect::<std::collections::BTreeSet<_>>();
                let fix = Fix::new(
                    Stage::Avoid,
                    "Put the old value back, or ignore the change",
                    "Later edits to it are ignored too.",
                );
                vec![self.edit(
                    fix,
                    resource,
                    lifecycle(&format!("ignore_changes = [{}]", Vec::from_iter(names).join(", "))),
                )]
            }
        }
    }

    /// The value as HCL, unless it is hidden, long, or blocks, whose computed parts cannot be written.
    fn literal(&self, spot: Spot) -> Option<String> {
        if spot.value.is_empty() {
            return Some("null".to_owned());
        }
        let is_blocks = spot.value.items().iter().any(|item| matches!(item, Value::Map(_)));
        let text = self.redactor.value(spot, MAX_PIN_LENGTH + 1);
        (!is_blocks && !self.redactor.hides_part_of(spot) && text.chars().count() <= MAX_PIN_LENGTH).then_some(text)
    }

    fn pins(&self, resource: &Resource, pins: &[(&[Step], String)]) -> Vec<Fix> {
        let line =
            |(path, value): &(&[Step], String)| nest(path, format!("{} = {value}", path_text(&path[path.len() - 1..])));
        let pin =
            Fix::new(Stage::Avoid, "Keep the value that it has now", "You give up the new value, if you meant it.");
        let mut fixes = vec![self.edit(pin, resource, pins.iter().map(line).collect::<Vec<_>>().join("\n"))];
        let Some((module, _)) = self.context.estate.config_of(resource).foreign_call(resource) else { return fixes };
        let input = |(path, value): &(&[Step], String)| {
            let trace = self.context.estate.trace(resource, &keys_of(path));
            let mut inputs = trace.inputs.iter().filter(|input| input.module == module && is_identifier(&input.name));
            inputs.next().filter(|_| inputs.next().is_none()).map(|input| format!("{} = {value}", input.name))
        };
        if let Some(lines) = pins.iter().map(input).collect::<Option<Vec<_>>>() {
            let catch =
                "The module may build the value from its input, so check that the new plan no longer replaces it.";
            let fix = Fix::new(Stage::Avoid, "Give the module the value that it has now", catch);
            fixes.insert(0, Fix { place: vec![module], hcl: Some(lines.join("\n")), ..fix });
        }
        fixes
    }
}
