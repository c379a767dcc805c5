//! How to get a blocked change through.

use std::collections::BTreeSet;

use super::recreate::whole_chains;
use super::{Fix, Fixer, Stage, hcl, is_guess};
use crate::catalog::condition::Condition;
use crate::catalog::rule::{Event, Rule};
use crate::catalog::template::Path;
use crate::catalog::{Effect, Kind};
use crate::plan::{Action, ID, Id};
use crate::prose;
use crate::prose::Prose;
use crate::simulation::harm::Harm;
use crate::simulation::harms_if_replaced;
use crate::simulation::world::World;
use crate::sort::{Gather, SmallSort};
use crate::text::{hcl_string, printable};

const LOSES_CONTENTS: &str = "What is replaced is destroyed first, with its contents.";

impl Fixer<'_> {
    pub(super) fn names(&self, ids: impl ExactSizeIterator<Item = Id>) -> Prose {
        Prose::short_list(ids.map(|id| Prose::code(&self.resource(id).address)), 3)
    }

    /// The order of applies that gets through.
    pub fn steps(&self, harms: &[&Harm]) -> Vec<Prose> {
        let advice: BTreeSet<&String> =
            harms.iter().filter_map(|harm| harm.rule_in(self.world.catalog)?.advice.as_ref()).gather();
        let Some(first) = harms.first().filter(|_| advice.is_empty()) else {
            return advice.into_iter().map(Prose::read).collect();
        };
        let blockers = self.names(harms.iter().map(|harm| harm.child));
        let mut steps = vec![
            prose!("Without this change, remove {} or point the link elsewhere, and apply.", blockers),
            prose!("Apply this change to `{}`.", self.resource(first.parent).address),
        ];
        if self.resource(first.parent).action != Action::Delete {
            steps.push("Restore the link, and apply once more.".into());
        }
        steps
    }

    pub(super) fn unblock(&self, parent: Id, harms: &[&Harm]) -> Vec<Fix> {
        let resource = self.resource(parent);
        let mut fixes = Vec::new();
        if matches!(resource.action, Action::Update | Action::Create) || is_guess(harms) {
            return if is_guess(harms) {
                fixes
            } else {
                Vec::from_iter(harms.first().and_then(|harm| self.mend(harm)))
            };
        }
        if resource.action != Action::Delete {
            fixes.extend(self.make_way(parent, harms));
        }
        fixes.extend(self.guard_flag(parent, harms));
        fixes
    }

    /// The rule's own code, for the resource on the other side.
    fn mend(&self, harm: &Harm) -> Option<Fix> {
        let rule = harm.rule_in(self.world.catalog)?;
        let (mend, parent) = (rule.mend.as_ref()?, self.resource(harm.linked_parent));
        let lines = Vec::from_iter(mend.hcl.lines().map(printable)).join("\n");
        let text = lines.replace("PARENT", &hcl::reference(parent.local_address()));
        let title = rule
            .advice
            .as_deref()
            .map_or("Add this".into(), |advice| Prose::read(printable(advice.trim_end_matches('.'))));
        let peers = self
            .world
            .comparable(self.world.types.of(harm.child).resources.iter(), harm.child)
            .map(|&id| self.resource(id));
        let mut peers = peers.filter(|peer| peer.object().get(&mend.naming) == parent.before.get(ID));
        let (attribute, fix) = (self.redactor.key(&mend.naming), |catch| Fix::new(Stage::ThisApply, &title, catch));
        Some(match (peers.next(), peers.next()) {
            (Some(peer), None)
                if (peer.workspace, peer.module()) == (parent.workspace, parent.module()) && self.is_alone(peer) =>
            {
                self.edit(fix(Prose::from("It is updated whenever that value changes.")), peer, text)
            }
            _ => {
                let catch = prose!(
                    "It goes in each whose `{}` is `{}`. In another module or workspace, pass the value in.",
                    attribute,
                    parent.address
                );
                fix(catch).at(self.resource(harm.child).type_name.to_string(), text)
            }
        })
    }

    /// Dealing with some of the children gets nothing through, so each way is offered for all of them or not at all.
    fn make_way(&self, parent: Id, harms: &[&Harm]) -> Vec<Fix> {
        let all = |test: &dyn Fn(&Harm) -> bool| harms.iter().all(|harm| harm.linked_parent == parent && test(harm));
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

    /// What the delete orphans once the children are replaced with the parent, and it goes through.
    fn losses_behind(&self, parent: Id, harms: &[&Harm]) -> Vec<Harm> {
        let replaced: Vec<Id> = std::iter::once(parent).chain(harms.iter().map(|harm| harm.child)).collect();
        let mut losses = harms_if_replaced(self.world, self.order, &replaced);
        losses.retain(|harm| harm.kind() == Kind::Orphaned && harm.is_claim());
        for harm in losses.iter_mut().filter(|harm| harm.parent != parent) {
            harm.via.insert(0, std::mem::replace(&mut harm.parent, parent));
        }
        losses.order_by_key(|harm| harm.child);
        losses
    }

    fn create_first(&self, parent: Id) -> Option<Fix> {
        let resource = self.resource(parent);
        if resource.action == Action::ReplaceCreateFirst {
            return None;
        }
        let mut unchanged = None;
        let mut is_renamed = false;
        self.world.catalog.inference.each_identity(resource, |attribute, name| {
            if self.world.plans.sets(resource, &[attribute.to_owned()]) == Some(true) {
                is_renamed |= resource.before.get(attribute) != resource.after().get(attribute);
                unchanged = unchanged.or(Some((attribute, name)));
            }
        });
        let mut text = hcl::lifecycle("create_before_destroy = true");
        let mut title = "Create the new one first, so that the child can move";
        if let Some((attribute, name)) = unchanged.filter(|_| !is_renamed) {
            title = "Create the new one first, under a new name, so that the child can move";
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
            let rule = harm.rule_in(self.world.catalog).filter(|_| harm.linked_parent == parent);
            rule.is_some_and(|rule| flags(&rule.unless.0).any(|path| path.0 == flag.0))
        };
        let name = flags(&harms.first()?.rule_in(self.world.catalog)?.unless.0)
            .find(|flag| harms.iter().all(|harm| lifts(flag, harm)) && !self.skips_delete(parent, flag))?
            .to_string();
        let resource = self.resource(parent);
        let catch = "The delete reads the flag from the state, so apply it on its own first. The children are then deleted \
                     with the parent, contents and all, and need a further apply to come back.";
        if resource.action.replaces() && resource.after().get(&name).is_true() {
            return Some(Fix::new(Stage::ThisApply, prose!("Apply `{} = true` before this replacement", name), catch));
        }
        let fix = Fix::new(Stage::ForGood, "Let the delete take the children along", catch);
        Some(self.edit(fix, resource, format!("{name} = true")))
    }

    /// A flag that spares children from the cascade, or keeps the object, is no way through the delete.
    fn skips_delete(&self, parent: Id, flag: &Path) -> bool {
        let World { catalog, types, .. } = self.world;
        let mut keeps = types.facts(parent, catalog).flat_map(|facts| &facts.keeps);
        let spares = |rule: &Rule| {
            rule.effect == Effect::Deletes
                && flags(&rule.unless.0).any(|path| path.0 == flag.0)
                && rule.parent.matches(&types.of(parent).names)
        };
        keeps.any(|(path, _)| path.0 == flag.0) || catalog.rules.iter().any(spares)
    }
}

/// The parent's top-level arguments that these conditions want to be `true`.
fn flags(conditions: &[Condition]) -> impl Iterator<Item = &Path> {
    conditions.iter().filter_map(|condition| match condition {
        Condition::Parent(path, expected) if path.0.len() == 1 && expected.only() == Some("true") => Some(path),
        _ => None,
    })
}
