//! How to get a refused change through, and what the refusal leaves behind.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::recreate::whole_chains;
use super::{Fix, Fixer, Stage, hcl, is_guess};
use crate::catalog::condition::Condition;
use crate::catalog::rule::{Event, Rule};
use crate::catalog::template::Path;
use crate::catalog::{Confidence, Effect, Kind};
use crate::plan::{Action, Id, Plans};
use crate::simulation::Harm;
use crate::text::{hcl_string, short_list};

const LOSES_CONTENTS: &str = "What is replaced is destroyed first, with its contents.";

/// For each block, the resources that Terraform destroys before it because they depend on it.
pub struct Dependants<'e>(HashMap<(usize, &'e str), Vec<Id>>);

impl<'e> Dependants<'e> {
    pub fn new(plans: &'e Plans) -> Self {
        let mut index = HashMap::<_, Vec<Id>>::default();
        for (id, resource) in
            plans.resources.iter().enumerate().filter(|(_, r)| matches!(r.action, Action::Delete | Action::Replace))
        {
            for block in resource.dependencies() {
                index.entry((resource.workspace, block)).or_default().push(id);
            }
        }
        Self(index)
    }
}

impl Fixer<'_, '_, '_> {
    pub(super) fn names(&self, ids: impl ExactSizeIterator<Item = Id>) -> String {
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
        let mut fixes = Vec::new();
        if matches!(resource.action, Action::Update | Action::Create) || is_guess(harms) {
            return fixes;
        }
        if resource.action != Action::Delete {
            fixes.extend(self.make_way(parent, harms));
        }
        fixes.extend(self.guard_flag(parent, harms));
        fixes
    }

    /// Dealing with some of the holders gets nothing through, so each way is offered for all of them or not at all.
    fn make_way(&self, parent: Id, harms: &[&Harm]) -> Vec<Fix> {
        let all = |test: &dyn Fn(&Harm) -> bool| harms.iter().all(|harm| harm.holder == parent && test(harm));
        let is_at_home = |harm: &Harm| self.resource(harm.child).workspace == self.resource(parent).workspace;
        if all(&|harm| self.can_recreate(harm) || (harm.event == Event::Replace && is_at_home(harm))) {
            let losses = self.losses_behind(parent, harms);
            let together = [harms, &whole_chains(&Vec::from_iter(&losses), |harm| self.can_recreate(harm))].concat();
            let named = whole_chains(&together, |harm| self.can_name_in_flag(harm));
            let flags =
                self.replace_flags(parent, &named, LOSES_CONTENTS).filter(|_| all(&|harm| self.can_name_in_flag(harm)));
            flags.into_iter().chain(self.bind(&together, LOSES_CONTENTS)).collect()
        } else if all(&|harm| harm.event == Event::Delete && !self.can_recreate(harm) && self.can_name_in_flag(harm)) {
            Vec::from_iter(self.create_first(parent))
        } else {
            Vec::new()
        }
    }

    /// What the delete orphans once the holders are replaced with the parent, and it goes through.
    fn losses_behind(&self, parent: Id, harms: &[&Harm]) -> Vec<Harm> {
        let replaced: Vec<Id> = std::iter::once(parent).chain(harms.iter().map(|harm| harm.child)).collect();
        let mut losses = self.context.harms_if_replaced(&replaced);
        losses.retain(|harm| harm.kind == Kind::Orphaned && harm.confidence != Confidence::Possible);
        for harm in losses.iter_mut().filter(|harm| harm.parent != parent) {
            harm.via.insert(0, std::mem::replace(&mut harm.parent, parent));
        }
        losses.sort_by_key(|harm| harm.child);
        losses
    }

    fn create_first(&self, parent: Id) -> Option<Fix> {
        let resource = self.resource(parent);
        if resource.action == Action::ReplaceCreateFirst {
            return None;
        }
        let mut unchanged = None;
        let mut is_renamed = false;
        self.context.catalog.inference.each_identity(resource, |attribute, name| {
            if self.context.plans.sets(resource, &[attribute.to_owned()]) == Some(true) {
                is_renamed |= resource.before.get(attribute) != resource.after().get(attribute);
                unchanged = unchanged.or(Some((attribute, name)));
            }
        });
        let mut text = hcl::lifecycle("create_before_destroy = true");
        let mut title = "Create the new one first, so that the holder can move";
        if let Some((attribute, name)) = unchanged.filter(|_| !is_renamed) {
            title = "Create the new one first, under a new name, so that the holder can move";
            let old = self.redactor.sides(resource).0.key(attribute);
            let is_alone = self.instance_count(resource) == 1;
            if is_alone && old.value.as_str().is_some() && !self.redactor.hides_part_of(old) {
                text = format!("{} = {}\n\n{text}", self.redactor.key(attribute), hcl_string(&format!("{name}2")));
            }
        }
        let catch =
            "Both exist for a moment, so they must differ in whatever has to be unique, such as an address range.";
        Some(self.edit(Fix::new(Stage::ForGood, title, catch), resource, text))
    }

    /// A flag such as `force_destroy`, if one lifts every block.
    fn guard_flag(&self, parent: Id, harms: &[&Harm]) -> Option<Fix> {
        let lifts = |flag: &Path, harm: &Harm| {
            let rule = self.context.rule_of(harm).filter(|_| harm.holder == parent);
            rule.is_some_and(|rule| flags(&rule.unless.0).any(|path| path.0 == flag.0))
        };
        let name = flags(&self.context.rule_of(harms.first()?)?.unless.0)
            .find(|flag| harms.iter().all(|harm| lifts(flag, harm)) && !self.skips_delete(parent, flag))?
            .to_string();
        let resource = self.resource(parent);
        let catch = "The delete reads the flag from the state, so apply it on its own first. The children are then deleted \
                     with the parent, contents and all, and need a further apply to come back.";
        if resource.action.replaces() && resource.after().get(&name).is_true() {
            return Some(Fix::new(Stage::ThisApply, format!("Apply `{name} = true` before this replacement"), catch));
        }
        let fix = Fix::new(Stage::ForGood, "Let the delete take the children along", catch);
        Some(self.edit(fix, resource, format!("{name} = true")))
    }

    /// A flag that spares children from the cascade, or keeps the object, is no way through the delete.
    fn skips_delete(&self, parent: Id, flag: &Path) -> bool {
        let context = self.context;
        let mut keeps = context.types.facts(parent, context.catalog).flat_map(|facts| &facts.keeps);
        let spares = |rule: &Rule| {
            rule.effect == Effect::Deletes
                && flags(&rule.unless.0).any(|path| path.0 == flag.0)
                && rule.parent.matches(&context.types.of(parent).names)
        };
        keeps.any(|(path, _)| path.0 == flag.0) || context.catalog.rules.iter().any(spares)
    }
}

/// The parent's top-level arguments that these conditions want to be `true`.
fn flags(conditions: &[Condition]) -> impl Iterator<Item = &Path> {
    conditions.iter().filter_map(|condition| match condition {
        Condition::Parent(path, expected) if path.0.len() == 1 && expected.only() == Some("true") => Some(path),
        _ => None,
    })
}
