//! Fixes that bring orphaned children back: in the same apply, or in the next.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Fix, Fixer, Stage, hcl, is_guess, shell};
use crate::catalog::Effect;
use crate::plan::{Action, Id, Reason, Resource};
use crate::prose;
use crate::prose::Prose;
use crate::simulation::follow::link_replaces_child;
use crate::simulation::harm::Harm;
use crate::text::count;

const NO_CONTENTS: &str = "Recreating a resource does not restore its contents.";

impl Fixer<'_> {
    /// `is_avoidable` tells a delete whose object is created again, at another address, from one that is for good.
    pub(super) fn recreate(&self, parent: Id, harms: &[&Harm], is_avoidable: bool) -> Vec<Fix> {
        let resource = self.resource(parent);
        if resource.action == Action::Delete && !is_avoidable {
            let children = self.names(harms.iter().map(|harm| harm.child));
            let title = prose!("Remove {} from the configuration, or point at something that stays", children);
            return vec![Fix::new(
                Stage::ForGood,
                title,
                "Otherwise the next apply fails, since its parent no longer exists.",
            )];
        }
        if resource.action == Action::Delete || is_guess(harms) {
            return self.apply_again(resource, harms);
        }
        let near = whole_chains(harms, |harm| self.can_recreate(harm));
        let ordered = whole_chains(&near, |harm| self.can_name_in_flag(harm));
        let named: HashSet<Id> = ordered.iter().map(|harm| harm.child).collect();
        let rest: Vec<&Harm> = harms.iter().copied().filter(|harm| !named.contains(&harm.child)).collect();
        let mut fixes = Vec::from_iter(self.replace_flags(parent, &ordered, NO_CONTENTS));
        fixes.extend(self.apply_again(resource, &rest));
        fixes.extend(self.bind(&near, NO_CONTENTS));
        fixes
    }

    /// A child that is only cut off and can be pointed back in place must not be destroyed for it.
    pub(super) fn can_recreate(&self, harm: &Harm) -> bool {
        let is_gone = harm.rule_in(self.world.catalog).is_some_and(|rule| rule.effect == Effect::Deletes);
        let replaces = self
            .world
            .links
            .between(harm.linked_parent, harm.child)
            .is_some_and(|edge| link_replaces_child(self.world, edge));
        self.resource(harm.child).workspace == self.resource(harm.parent).workspace && (is_gone || replaces)
    }

    /// Without a reference, `-replace` recreates the child before the parent takes it away again.
    pub(super) fn can_name_in_flag(&self, harm: &Harm) -> bool {
        let child = self.resource(harm.child);
        let follows = |id: Id| self.world.plans.refers_to(child, self.resource(id));
        !self.world.plans.leaves_out(child) && follows(harm.linked_parent)
    }

    pub(super) fn replace_flags(&self, parent: Id, harms: &[&Harm], catch: &'static str) -> Option<Fix> {
        let resource = self.resource(parent);
        let needs_flag = !resource.action.replaces() || resource.reason == Some(Reason::Requested);
        let ids = needs_flag.then_some(parent).into_iter().chain(harms.iter().map(|harm| harm.child));
        let flags: Vec<String> =
            ids.map(|id| format!("-replace={}", hcl::reference(&self.resource(id).address))).collect();
        let children = if harms.len() == 1 { "child".into() } else { prose!("{} children", harms.len()) };
        let fix = Fix::new(Stage::ThisApply, prose!("Replace the {} in the same apply", children), catch)
            .warn("This protects only this apply. Keep the flags that you planned with, and check the new plan too.");
        let saved = self.command(
            Fix::default(),
            resource,
            "plan",
            &[flags.as_slice(), &[shell::SAVE_PLAN.to_owned()]].concat(),
        );
        let fix = Fix {
            plan_shell: saved.shell,
            plan_powershell: saved.powershell,
            ..fix.covering(harms.iter().map(|harm| harm.child))
        };
        (!harms.is_empty()).then(|| self.since("0.15.2", self.command(fix, resource, "apply", &flags), resource))
    }

    /// One fix for each workspace whose children only a later apply can bring back.
    pub(super) fn apply_again(&self, parent: &Resource, harms: &[&Harm]) -> Vec<Fix> {
        let mut by_workspace = BTreeMap::<usize, Vec<Id>>::new();
        for harm in harms {
            by_workspace.entry(self.resource(harm.child).workspace).or_default().push(harm.child);
        }
        let fix = |(workspace, children): (usize, Vec<Id>)| {
            let step = match &self.world.plans.workspaces[workspace] {
                other if workspace != parent.workspace => prose!("Apply the workspace of `{}`", other.file),
                _ if children.iter().any(|&id| self.world.plans.leaves_out(self.resource(id))) => {
                    "Apply again, without `-target`,".into()
                }
                _ => "Apply again".into(),
            };
            let lost = if children.len() > 3 {
                Prose::plain(count(children.len(), "resource"))
            } else {
                self.names(children.iter().copied())
            };
            let catch = prose!("{} will be missing between the two applies. {}", lost, NO_CONTENTS);
            let fix = Fix::new(Stage::ThisApply, prose!("{} straight after this apply", step), catch);
            self.command(fix.covering(children.iter().copied()), self.resource(children[0]), "apply", &[])
        };
        by_workspace.into_iter().map(fix).collect()
    }
}

/// The harms that pass the test, as do all above them: a child cannot be created in something that is still missing.
pub(super) fn whole_chains<'h>(harms: &[&'h Harm], test: impl Fn(&Harm) -> bool) -> Vec<&'h Harm> {
    let mut beneath = HashMap::<Id, Vec<Id>>::default();
    for harm in harms {
        harm.via.iter().for_each(|&above| beneath.entry(above).or_default().push(harm.child));
    }
    let mut waiting: Vec<Id> = harms.iter().filter(|harm| !test(harm)).map(|harm| harm.child).collect();
    let mut failed = HashSet::default();
    while let Some(id) = waiting.pop() {
        failed.insert(id);
        waiting.extend(beneath.remove(&id).unwrap_or_default());
    }
    harms.iter().copied().filter(|harm| !failed.contains(&harm.child)).collect()
}
