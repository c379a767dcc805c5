//! Fixes for a resource that leaves the configuration, while its object could stay.

use super::{Fix, Fixer, Stage, hcl};
use crate::plan::{Action, Id, Reason, Resource};

impl Fixer<'_> {
    pub fn moved(&self, from: Id, to: Id) -> Fix {
        let (from, to) = (self.resource(from), self.resource(to));
        let catch = "If an argument that forces replacement changed too, the new plan still replaces it.";
        let lines = format!("from = {}\nto   = {}", hcl::reference(&from.address), hcl::reference(&to.address));
        let fix = Fix::new(Stage::Avoid, "Record that it only moved", catch).at(hcl::ROOT, hcl::block("moved", &lines));
        self.since("1.1", self.with_dependants(fix, from), from)
    }

    /// Once a parent stays, nothing orders the deletes and creates of its children any more.
    pub(super) fn with_dependants(&self, fix: Fix, from: &Resource) -> Fix {
        let has_more = self.dependants(from).first().is_some_and(|&id| self.resource(id).action == Action::Delete);
        fix.warn(if has_more {
            "What depends on it must move in the same apply: add the other moves too, and check the new plan."
        } else {
            ""
        })
    }

    /// A `removed` block takes no instance key, so it serves only where the whole block is gone.
    pub(super) fn forget(&self, resource: &Resource) -> Option<Fix> {
        let block = hcl::reference(&resource.block());
        let lines = format!("from = {block}\n\n{}", hcl::lifecycle("destroy = false"));
        let catch = "The object stays in use and on the bill, and nothing manages it.";
        let fix = Fix::new(Stage::Avoid, "Keep the object, and only drop it from the state", catch)
            .at(hcl::ROOT, hcl::block("removed", &lines));
        let version = if self.world.plans.workspace_of(resource).is_opentofu { "1.10" } else { "1.7" };
        (resource.reason == Some(Reason::BlockRemoved)).then(|| self.since(version, fix, resource))
    }
}
