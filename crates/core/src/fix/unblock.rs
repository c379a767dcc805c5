//! How to get a refused change through, and what the refusal leaves behind.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::{Fix, Fixer, Stage, lifecycle};
use crate::catalog::condition::Condition;
use crate::catalog::rule::Event;
use crate::hazard::Harm;
use crate::plan::{Action, Estate, Id};
use crate::text::short_list;

const LOSES_CONTENTS: &str = "The holder is destroyed first, with its contents. Check the new plan too: once the delete goes through, it can orphan others.";

/// For each block, the resources that Terraform destroys before it because they depend on it.
pub struct Dependants<'e>(HashMap<(usize, &'e str), Vec<Id>>);

impl<'e> Dependants<'e> {
    pub fn new(estate: &'e Estate) -> Self {
        let mut index = HashMap::<_, Vec<Id>>::default();
        for (id, resource) in
            estate.resources.iter().enumerate().filter(|(_, r)| matches!(r.action, Action::Delete | Action::Replace))
        {
            for block in resource.depends_on.items().iter().filter_map(|name| name.as_str()) {
                index.entry((resource.workspace, block)).or_default().push(id);
            }
        }
        Self(index)
    }
}

impl Fixer<'_, '_, '_> {
    fn names(&self, ids: impl ExactSizeIterator<Item = Id>) -> String {
        short_list(ids.map(|id| format!("`{}`", self.resource(id).address)), 3)
    }

    pub fn left_behind(&self, harm: &Harm, dependants: &Dependants) -> String {
        let parent = self.resource(harm.parent);
        let outcome = match (harm.event, parent.action) {
            (Event::Replace, _) => "The old object is already deleted, and the new one is not created.",
            (_, Action::Update | Action::Create) => {
                return "The parent keeps its old settings, and changes that depend on it are skipped.".to_owned();
            }
            (_, Action::ReplaceCreateFirst) => {
                return "The old object stays, deposed, beside whatever was created.".to_owned();
            }
            _ => "The old object stays, and changes that depend on it are skipped.",
        };
        let block = parent.block();
        match dependants.0.get(&(parent.workspace, block.as_str())) {
            Some(gone) => format!(
                "{outcome} By then Terraform has destroyed {}, with nothing in their place.",
                self.names(gone.iter().copied())
            ),
            None => outcome.to_owned(),
        }
    }

    /// The order of applies that gets through.
    pub fn steps(&self, harms: &[&Harm]) -> Vec<String> {
        let advice: BTreeSet<&String> =
            harms.iter().filter_map(|harm| self.context.rule_of(harm)?.advice.as_ref()).collect();
        let Some(first) = harms.first().filter(|_| advice.is_empty()) else {
            return advice.into_iter().cloned().collect();
        };
        let holders = self.names(harms.iter().map(|harm| harm.child));
        let mut steps = vec![
            format!("Without this change, remove {holders} or point the link elsewhere, and apply."),
            format!("Apply this change to `{}`.", self.resource(first.parent).address),
        ];
        if self.resource(first.parent).action != Action::Delete {
            steps.push("Restore the link, and apply once more.".to_owned());
        }
        steps
    }

    pub(super) fn unblock(&self, parent: Id, harms: &[&Harm]) -> Vec<Fix> {
        let resource = self.resource(parent);
        let mut fixes = Vec::from_iter(self.guard_flag(harms));
        if matches!(resource.action, Action::Update | Action::Create | Action::Delete) {
            return fixes;
        }
        let is_contained = |harm: &&Harm| harm.holder == parent && self.can_recreate(harm);
        // Replacing some of the holders gets nothing through.
        if harms.iter().all(is_contained) {
            if harms.iter().all(|harm| self.can_name_in_flag(harm)) {
                fixes.extend(self.replace_flags(parent, harms, LOSES_CONTENTS));
            }
            fixes.extend(self.bind(harms, LOSES_CONTENTS));
        } else if resource.action != Action::ReplaceCreateFirst && harms.iter().all(|harm| self.moves_in_place(harm)) {
            let catch = "Both exist for a moment, so the new one needs another name, and whatever else must be unique, such as an address range.";
            let fix = Fix::new(
                Stage::ForGood,
                "Create the new one first, under a new name, so that the holder can move",
                catch,
            );
            fixes.push(self.edit(fix, resource, lifecycle("create_before_destroy = true")));
        }
        fixes
    }

    fn moves_in_place(&self, harm: &Harm) -> bool {
        harm.holder == harm.parent
            && harm.event == Event::Delete
            && !self.can_recreate(harm)
            && self.can_name_in_flag(harm)
    }

    /// A flag such as `force_destroy`, if one lifts every block.
    fn guard_flag(&self, harms: &[&Harm]) -> Option<Fix> {
        let flag = |harm: &&Harm| {
            self.context.rule_of(harm).filter(|_| harm.holder == harm.parent)?.unless.0.iter().find_map(|condition| {
                match condition {
                    Condition::Parent(path, expected) if path.0.len() == 1 && expected.only() == Some("true") => {
                        Some(path.to_string())
                    }
                    _ => None,
                }
            })
        };
        let name = flag(harms.first()?).filter(|name| harms.iter().all(|harm| flag(harm).as_ref() == Some(name)))?;
        let catch = "The delete reads the flag from the state, so apply it on its own first. The children are then deleted with the \
                     parent, contents and all, and need a further apply to come back.";
        let fix = Fix::new(Stage::ForGood, "Let the delete take the children along", catch);
        Some(self.edit(fix, self.resource(harms.first()?.parent), format!("{name} = true")))
    }
}
