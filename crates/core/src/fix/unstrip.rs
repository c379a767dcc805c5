//! Fixes that keep an update from removing what children manage.

use std::collections::BTreeSet;

use super::{Fix, Fixer, Stage, lifecycle};
use crate::catalog::rule::{Event, Inline};
use crate::hazard::Harm;
use crate::plan::{Action, Id};
use crate::redact::path_text;
use crate::text::{is_identifier, list};
use crate::value::{Step, Value};

impl Fixer<'_, '_, '_> {
    pub(super) fn unstrip(&self, parent: Id, harms: &[&Harm]) -> Vec<Fix> {
        let resource = self.resource(parent);
        let direct = || harms.iter().filter(|harm| harm.holder == parent);
        let mut fixes = Vec::new();
        if let Some(fixed_in) = direct().filter_map(|harm| self.context.rule_of(harm)?.versions()?.end()).max() {
            let catch =
                "Run `init -upgrade` and plan again before this apply. Read the provider's changelog on the way.";
            let fix =
                Fix::new(Stage::Avoid, format!("Upgrade {} to {fixed_in}, which fixes it", resource.prefix()), catch);
            let place = vec![format!("required_providers.{}", resource.prefix())];
            fixes.push(Fix { place, hcl: Some(format!("version = \">= {fixed_in}\"")), ..fix });
        }
        let ignored: BTreeSet<String> =
            direct().filter(|harm| harm.event == Event::Update).flat_map(|harm| self.ignorable(harm)).collect();
        fixes.extend(self.ignore_changes(parent, ignored));
        let arguments: BTreeSet<String> =
            direct().filter_map(|harm| Some(format!("`{}`", self.redactor.key(harm.argument.first()?)))).collect();
        if !arguments.is_empty() {
            let arguments = list(&Vec::from_iter(arguments));
            let title =
                format!("Manage the entries in one place: all in {arguments}, or all as resources of their own");
            let catch = "To keep only the argument, list the children's entries in it and drop the children with `removed` blocks \
                         that set `destroy = false`.";
            fixes.push(Fix::new(Stage::ForGood, title, catch));
        }
        let mut repairs = self.apply_again(resource, harms);
        for repair in repairs
            .iter_mut()
            .filter(|_| resource.action == Action::Update || harms.iter().any(|harm| !harm.argument.is_empty()))
        {
            repair.title = format!("If it is applied as it is: {}", repair.title.replace("Straight", "straight"));
            repair.catch += " A later apply can strip them again.";
        }
        fixes.extend(repairs);
        fixes
    }

    pub fn ignore_changes(&self, parent: Id, paths: BTreeSet<String>) -> Option<Fix> {
        let catch =
            "It saves the children, in this apply too, but your own edits to what is ignored no longer take effect.";
        let fix = Fix::new(Stage::Avoid, "Leave the children's entries alone", catch);
        let hcl = lifecycle(&format!("ignore_changes = [{}]", Vec::from_iter(paths.iter().cloned()).join(", ")));
        (!paths.is_empty()).then(|| self.edit(fix, self.resource(parent), hcl))
    }

    /// What `ignore_changes` must list: the child's keys where the argument is a map, or else all of it.
    fn ignorable(&self, harm: &Harm) -> Vec<String> {
        let (parent, child) = (self.resource(harm.holder), self.resource(harm.child));
        let mut steps = Vec::new();
        let mut value = &parent.before;
        for name in &harm.argument {
            if let Value::List(blocks) = value {
                if blocks.len() != 1 {
                    break;
                }
                steps.push(Step::Index(0));
                value = value.at(0);
            }
            steps.push(Step::Key(name.clone()));
            value = value.get(name);
        }
        if steps.is_empty() || !harm.argument.iter().all(|name| is_identifier(name)) {
            return Vec::new();
        }
        let argument = path_text(&steps);
        let mut keys = Vec::new();
        if let (Value::Map(_), Some(Inline::Keyed(fields))) =
            (value, self.context.rule_of(harm).and_then(|rule| rule.inline.as_ref()))
        {
            let own = fields.iter().map(|(_, selector)| &selector.path.0);
            own.for_each(|path| {
                child.before.visit(path, &mut |map| keys.extend(map.entries().iter().map(|(key, _)| key.to_string())))
            });
        }
        let is_hidden = steps.iter().fold(self.redactor.sides(parent).0, |spot, step| spot.step(step)).is_marked();
        if keys.is_empty() || is_hidden || keys.iter().any(|key| self.redactor.holds_secret(key)) {
            return vec![argument];
        }
        keys.iter().map(|key| format!("{argument}[{}]", crate::text::hcl_string(key))).collect()
    }
}
