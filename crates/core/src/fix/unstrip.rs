//! Fixes that keep an update from removing what children manage.

use std::collections::BTreeSet;

use super::{Fix, Fixer, Stage, hcl, is_guess};
use crate::catalog::rule::{Event, Inline};
use crate::plan::{Id, Resource};
use crate::prose;
use crate::prose::Prose;
use crate::redact::{Redacted, path_text};
use crate::simulation::harm::{Harm, Remark};
use crate::sort::Gather;
use crate::text::is_identifier;
use crate::value::{Step, Value};
use crate::version::Version;

impl Fixer<'_> {
    pub(super) fn unstrip(&self, parent: Id, harms: &[&Harm]) -> Vec<Fix> {
        let resource = self.resource(parent);
        let mut direct: Vec<&Harm> = harms.iter().copied().filter(|harm| harm.linked_parent == parent).collect();
        let fixed_in = direct.iter().filter_map(|harm| harm.rule_in(self.world.catalog)?.versions()?.end()).max();
        let mut fixes = Vec::from_iter(fixed_in.map(|version| self.upgrade(resource, version)));
        // The argument is then meant to change, and is no second place for the children.
        direct.retain(|harm| !harm.remarks.contains(&Remark::PartRecreated));
        let updates = || direct.iter().filter(|harm| harm.event == Event::Update);
        fixes.extend(self.ignore_changes(parent, updates().flat_map(|harm| self.ignorable(harm)).gather()));
        fixes.extend(self.one_place(resource, &direct));
        // With no argument to ignore, all that helps is to write the children again after the update.
        if fixes.is_empty() && updates().next().is_some() && !is_guess(harms) {
            fixes.extend(self.rewrite_after_update(harms));
        }
        let again = self.apply_again(resource, harms).into_iter();
        fixes.extend(again.map(|fix| fix.warn("A later apply can strip them again.")));
        fixes
    }

    fn upgrade(&self, resource: &Resource, fixed_in: Version) -> Fix {
        let version = fixed_in.to_string();
        // An open range would take the newest major version, with its breaking changes.
        let constraint = match version.strip_suffix(".0") {
            Some(minor) => format!("~> {minor}"),
            None => format!("~> {version}"),
        };
        let provider = resource.prefix();
        let catch = "Plan again after the upgrade, and read the provider's changelog on the way.";
        let fix = Fix::new(Stage::Avoid, prose!("Upgrade {} to {}, which fixes it", provider, version), catch)
            .at(format!("required_providers.{provider}"), format!("version = \"{constraint}\""));
        self.command(fix, resource, "init -upgrade", &[])
    }

    fn one_place(&self, resource: &Resource, harms: &[&Harm]) -> Option<Fix> {
        let paths: BTreeSet<&Vec<String>> =
            harms.iter().map(|harm| &harm.argument).filter(|path| !path.is_empty()).gather();
        let name = |path: &&Vec<String>| Redacted::join(path.iter().map(|key| self.redactor.key(key)), ".");
        let arguments = Prose::list(paths.iter().map(|path| Prose::code(name(path))));
        let inputs = &self.world.plans.trace(resource, paths.first()?).inputs;
        let title = prose!("Manage it in one place: all in {}, or all as resources of their own", arguments);
        let catch = "To keep only the parent's, add the children's values there, and drop the children with `removed` \
                     blocks that set `destroy = false`.";
        let mut fix = Fix::new(Stage::ForGood, title, catch);
        if let Some(input) = inputs.iter().rfind(|input| !input.module.is_empty() && input.is_set) {
            fix =
                fix.warn(prose!("It is set by the input `{}` of `{}`.", self.redactor.key(&input.name), input.module));
        }
        if harms.iter().any(|harm| harm.rule_in(self.world.catalog).is_some_and(|rule| rule.resets)) {
            fix = fix.warn(
                "To keep only the children, ignore the argument: the provider empties it even when it is not set.",
            );
        }
        Some(fix)
    }

    fn rewrite_after_update(&self, harms: &[&Harm]) -> Vec<Fix> {
        let near: Vec<&Harm> = harms.iter().copied().filter(|harm| self.can_recreate(harm)).collect();
        self.bind(&near, "It is missing while the apply runs.")
    }

    pub fn ignore_changes(&self, parent: Id, paths: BTreeSet<String>) -> Option<Fix> {
        let catch = "This protects the children, in this apply too. From then on, your own edits to the ignored argument have no effect.";
        let fix = Fix::new(Stage::Avoid, "Leave the children's entries alone", catch);
        let text = hcl::lifecycle(&format!("ignore_changes = [{}]", Vec::from_iter(paths.iter().cloned()).join(", ")));
        (!paths.is_empty()).then(|| self.edit(fix, self.resource(parent), text))
    }

    /// What `ignore_changes` must list: the child's keys where the argument is a map, or else all of it.
    fn ignorable(&self, harm: &Harm) -> Vec<String> {
        let (parent, child) = (self.resource(harm.linked_parent), self.resource(harm.child));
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
            (value, harm.rule_in(self.world.catalog).and_then(|rule| rule.inline.as_ref()))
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
