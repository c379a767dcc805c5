//! Fixes for a resource that leaves the configuration, while its object could stay.

use super::edit::Edit;
use super::{Fix, Fixer, Stage, hcl};
use crate::plan::{Action, Id, Reason, Resource};
use crate::prose;
use crate::prose::Prose;
use crate::simulation::moves::{MoveSet, Statement};
use crate::text::count;

/// Up to this many blocks are repeated in each finding that needs them.
const FEW_STATEMENTS: usize = 20;

impl Fixer<'_> {
    /// The moves of the resource and of all that must move with it, and whether they are all in this fix.
    pub(super) fn moved(&self, from: Id) -> Option<(Fix, bool)> {
        let (number, own) = self.assessment.moves.of(from)?;
        let (set, resource) = (&self.assessment.moves.together[number], self.resource(from));
        let is_whole = set.members[0] == from || set.statements.len() <= FEW_STATEMENTS;
        let statements = if is_whole { set.statements.as_slice() } else { std::slice::from_ref(own) };
        let statements =
            Vec::from_iter(statements.iter().map(|pair: &Statement| pair.each_ref().map(|side| hcl::reference(side))));
        let text = Vec::from_iter(statements.iter().map(hcl::moved)).join("\n\n");
        let title = match set.members.len() - 1 {
            others @ 1.. if is_whole => prose!("Record that it only moved, with {}", count(others, "other resource")),
            _ => "Record that it only moved".into(),
        };
        let catch = "If an argument that forces replacement changed too, the new plan still replaces it.";
        let mut fix = self.since("1.1", Fix::new(Stage::Avoid, title, catch).at(hcl::ROOT, text), resource);
        if !is_whole {
            fix = fix.warn(prose!("Add the moves that are shown for `{}` too.", self.resource(set.members[0]).address));
        }
        let doubt = self.blocks.move_doubts.borrow_mut().entry(number).or_insert_with(|| self.doubt_about(set)).clone();
        let fix = fix.with_edits(resource, statements.into_iter().map(Edit::Move).collect());
        Some((fix.safe_unless(doubt), is_whole))
    }

    /// A parent that is replaced after its move would orphan the children that now stay.
    fn doubt_about(&self, set: &MoveSet) -> Option<Prose> {
        set.parents.iter().find_map(|&from| {
            let (old, new) = (self.resource(from), self.resource(self.assessment.moves.destination(from)?));
            let mut known = new.after().entries().iter().filter(|(name, _)| !new.unknown.get(name).marks_any());
            let (name, _) = known.find(|(name, value)| {
                value.scalar().is_some_and(|text| old.before.get(name).scalar() != Some(text))
                    && !self.world.catalog.inference.is_local_setting(name)
                    && !self.world.catalog.inference.is_mention(name)
                    && self.world.plans.sets(new, &[name.to_string()]) != Some(false)
            })?;
            Some(prose!(
                "`{}` of `{}` changes too. If that replaces it, its children are orphaned.",
                self.redactor.key(name),
                new.address
            ))
        })
    }

    /// Once a parent stays, nothing orders the deletes and creates of its children any more.
    pub(super) fn with_dependants(&self, fix: Fix, from: &Resource) -> Fix {
        let is_deleted = |&id: &Id| self.resource(id).action == Action::Delete;
        let has_more =
            self.remembered(from, "has deleted dependants".to_owned(), || self.dependants(from).iter().any(is_deleted));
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
