//! Fixes for a step that the resource's own settings refuse.

use super::{Fix, Fixer, Stage, hcl};
use crate::catalog::key::provider_setting;
use crate::plan::Action;
use crate::prose::Prose;
use crate::simulation::harm::{Harm, Remark};
use crate::text::printable;

const DESTROYS: &str = "The object is then destroyed, with its contents.";

impl Fixer<'_> {
    pub(super) fn lift_guard(&self, harm: &Harm) -> Vec<Fix> {
        if harm.remarks.contains(&Remark::Prevented) {
            let fix = Fix::new(Stage::ThisApply, "Allow it to be destroyed", DESTROYS);
            return vec![self.edit(fix, self.resource(harm.child), hcl::lifecycle("prevent_destroy = false"))];
        }
        let Some(guard) = harm.guard.map(|number| &self.world.catalog.guards[number]) else {
            let turn_off = |flag: &String| self.lift_in_block(harm, format!("{} = false", self.redactor.key(flag)));
            return Vec::from_iter(harm.argument.first().map(turn_off));
        };
        let guarded = self.resource(harm.child);
        let mut fixes = Vec::from_iter(self.new_name(harm));
        if let Some(advice) = &guard.advice {
            fixes.push(
                Fix::new(Stage::ThisApply, "Turn the protection off first", Prose::read(printable(advice)))
                    .warn(DESTROYS),
            );
        }
        let Some(lift) = &guard.lift else { return fixes };
        let lines = lift.lines().map(printable).collect::<Vec<_>>().join("\n");
        let sets = |name: &String| lift.split(|c: char| !c.is_alphanumeric() && c != '_').next() == Some(name);
        let in_provider =
            guard.when.keys().chain(guard.unless.keys()).filter_map(provider_setting).any(|path| sets(&path[0]));
        fixes.push(if in_provider {
            let catch = "It holds for every resource of that provider block.";
            let fix = Fix::new(Stage::ThisApply, "Turn the protection off in the provider", catch);
            fix.warn(DESTROYS).at(format!("provider.{}", guarded.prefix()), lines)
        } else {
            self.lift_in_block(harm, lines)
        });
        fixes
    }

    fn lift_in_block(&self, harm: &Harm, lines: String) -> Fix {
        let guarded = self.resource(harm.child);
        let first = match guarded.action {
            Action::Delete => "Put the resource back with this setting and apply. Then remove it again.",
            _ => {
                "Apply this without the change that replaces the resource: the delete reads the setting from the state."
            }
        };
        let is_shared = guarded.action != Action::Delete && !self.is_alone(guarded);
        let others = if is_shared { "It changes the block's other instances too." } else { "" };
        let fix = Fix::new(Stage::ThisApply, "Change the setting that refuses it, in an apply of its own", first);
        self.edit(fix.warn(DESTROYS).warn(others), guarded, lines)
    }
}
