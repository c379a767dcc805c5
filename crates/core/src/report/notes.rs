//! What is worth saying besides findings: repairs, limits and assumptions.

use std::collections::BTreeSet;

use super::evidence::assumption_text;
use super::{Intake, NotJudged, Note, NoteKind, Partial, PartialReason, Writer};
use crate::fix::Fix;
use crate::plan::{Action, Gap, Id};
use crate::prose;
use crate::prose::Prose;
use crate::redact::SENSITIVE;
use crate::simulation::aftermath::Repair;
use crate::simulation::unjudged::Unjudged;
use crate::simulation::unowned::Unowned;
use crate::sort::{Gather, SmallSort};
use crate::text::count;

pub(super) fn note(kind: NoteKind, resource: Option<Id>, message: Prose) -> Note {
    Note { kind, resource, message, fixes: Vec::new(), repeats_fixes: false }
}

impl Writer<'_> {
    pub(super) fn notes(&self, intake: &Intake) -> Vec<Note> {
        let mut notes: Vec<Note> = self
            .assessment
            .repairs
            .iter()
            .zip(&self.fixes.repairs)
            .map(|(repair, fix)| self.repair(repair, fix))
            .collect();
        notes.extend(self.assessment.unowned.iter().map(|unowned| self.unowned(unowned)));
        let moves = &self.assessment.moves;
        for (set, fix) in
            moves.together.iter().zip(&self.fixes.moves).filter_map(|(set, fix)| Some((set, fix.as_ref()?)))
        {
            let from = set.members[0];
            let message = prose!(
                "`{}` is deleted, and what looks like the same object is created as `{}`.",
                self.resource(from).address,
                self.resource(moves.destination(from).unwrap_or(from)).address
            );
            notes.push(Note { fixes: vec![fix.clone()], ..note(NoteKind::Moved, Some(from), message) });
        }
        notes.extend(
            self.assessment
                .shifts
                .all
                .iter()
                .zip(&self.fixes.shifts)
                .map(|(shift, fixes)| self.shift_note(shift, fixes)),
        );
        for (id, assumption) in &self.assessment.assumptions {
            notes.push(note(
                NoteKind::Assumption,
                Some(*id),
                prose!("No harm is reported for `{}`. {}", self.resource(*id).address, assumption_text(assumption)),
            ));
        }
        for (id, resource) in self.facts.plans.resources.iter().enumerate() {
            if resource.is_tainted && resource.action == Action::Unplanned && !self.assessment.supposed.contains(&id) {
                let message = prose!(
                    "`{}` is tainted, so the next full apply of its workspace replaces it. A what-if shows what that does.",
                    resource.address
                );
                notes.push(note(NoteKind::Input, Some(id), message));
            }
        }
        if self.assessment.supposed.iter().any(|&id| self.facts.plans.lifecycle(self.resource(id)).is_none()) {
            let message = "`lifecycle` is not in a plan, so without the source a `replace_triggered_by` that already protects a child cannot be seen.";
            notes.push(note(NoteKind::Assumption, None, message.into()));
        }
        for (workspace, label) in self.facts.plans.workspaces.iter().zip(&self.labels) {
            notes.extend(
                workspace.remarks.iter().map(|remark| note(NoteKind::Input, None, prose!("{}: {}", label, remark))),
            );
        }
        notes.extend(intake.skipped.iter().map(|reason| note(NoteKind::Input, None, prose!("Skipped: {}", reason))));
        notes.extend(self.misnamed_attributes().map(|message| note(NoteKind::Rules, None, message)));
        notes.order_by_key(|note| note.kind);
        notes
    }

    fn repair(&self, repair: &Repair, fix: &Option<Fix>) -> Note {
        let start = prose!(
            "This plan repairs an earlier loss: `{}` vanished and is created again.",
            self.resource(repair.child).address
        );
        let Some(parent) = repair.parent else { return note(NoteKind::Repair, Some(repair.child), start) };
        let address = &self.resource(parent).address;
        let Some(argument) = repair.relapse.as_ref().and_then(|path| path.first()) else {
            return note(
                NoteKind::Repair,
                Some(repair.child),
                prose!("{} It may have gone with an earlier change to `{}`.", start, address),
            );
        };
        let is_seen = self.facts.plans.lifecycle(self.resource(parent)).is_some();
        let message = prose!(
            "{} The next plan will strip it from `{}` of `{}` once more, and the two will alternate for ever{}.",
            start,
            argument,
            address,
            Prose::from(if is_seen {
                ""
            } else {
                ", unless an `ignore_changes` is in place, which a plan does not show"
            })
        );
        let fixes = Vec::from_iter(fix.clone());
        Note { fixes, ..note(NoteKind::Alternates, Some(repair.child), message) }
    }

    fn unowned(&self, unowned: &Unowned) -> Note {
        let resource = self.resource(unowned.parent);
        let is_hidden = self.redactor.hides_part_of(self.redactor.sides(resource).0.key(&unowned.argument));
        let shown = |entry: &String| {
            if is_hidden { SENSITIVE.into() } else { Prose::code(self.redactor.text(entry).cut_end(100)) }
        };
        let message = prose!(
            "Updating `{}` also removes {} from `{}`, perhaps managed elsewhere.",
            resource.address,
            Prose::short_list(unowned.entries.iter().map(shown), 4),
            unowned.argument
        );
        note(NoteKind::Unowned, Some(unowned.parent), message)
    }

    pub(super) fn not_judged(&self) -> Vec<NotJudged> {
        let entry = |(&id, found): (&Id, &Unjudged)| {
            let resource = self.resource(id);
            let name = self.noun(id);
            let users = found.dependants.difference(&found.guests).count();
            let guests = prose!(
                "{} may live inside this {}, through a provider configured from it.",
                count(found.guests.len(), "resource"),
                name
            );
            let reasons = [
                (!found.guests.is_empty()).then_some(guests),
                (users > 0)
                    .then(|| prose!("No rule says what happens to {} of this {}.", count(users, "dependant"), name)),
            ];
            let entry = NotJudged {
                address: resource.address.to_string(),
                resource: id,
                reason: Prose::join(reasons.into_iter().flatten(), " "),
                dependants: found
                    .dependants
                    .union(&found.guests)
                    .map(|&id| self.resource(id).address.to_string())
                    .collect(),
                accepted: None,
            };
            NotJudged { accepted: entry.acceptance(self.facts.catalog), ..entry }
        };
        self.assessment.unjudged.iter().map(entry).collect()
    }

    pub(super) fn without_rules(&self) -> Vec<String> {
        let is_changed = |id: &Id| self.resource(*id).action.changes() || self.assessment.supposed.contains(id);
        let changed = self.facts.types.all.iter().filter_map(|found| found.resources.iter().copied().find(is_changed));
        let prefixes: BTreeSet<&str> = changed.map(|id| self.resource(id).prefix()).gather();
        prefixes.into_iter().filter(|prefix| !self.facts.catalog.has_rules_for(prefix)).map(str::to_owned).collect()
    }

    pub(super) fn partial(&self, asked: &[Id], intake: &Intake) -> Vec<Partial> {
        let plans = self.facts.plans;
        let only_states = asked.is_empty() && plans.workspaces.iter().all(|workspace| workspace.is_state);
        let mut all = Vec::new();
        for (number, (workspace, label)) in plans.workspaces.iter().zip(&self.labels).enumerate() {
            let mut found: Vec<(PartialReason, Prose)> = workspace.gaps.iter().map(|gap| gap_text(*gap)).collect();
            let unknown = plans.resources[plans.starting_with(number, "")]
                .iter()
                .filter(|resource| resource.action == Action::Other)
                .count();
            if unknown > 0 {
                found.push((
                    PartialReason::UnknownAction,
                    prose!("It has {} of a kind that this release does not know.", count(unknown, "change")),
                ));
            }
            if !workspace.invoked.is_empty() {
                let actions = Prose::short_list(workspace.invoked.iter().map(Prose::code), 3);
                let message =
                    prose!("It invokes {}. What an action does is not in a plan, and is not judged.", actions);
                found.push((PartialReason::InvokedActions, message));
            }
            if only_states {
                let message = "It is a state, which holds no changes. Ask a what-if, or make a plan's JSON with `terraform show -json tfplan`.";
                found.push((PartialReason::StateOnly, message.into()));
            }
            all.extend(found.into_iter().map(|(reason, message)| Partial { plan: label.clone(), reason, message }));
        }
        let unreadable = |error: &crate::input::InputError| Partial {
            plan: error.file.clone(),
            reason: PartialReason::Unreadable,
            message: prose!("It could not be read: {}", Prose::read(error.problem.to_string())),
        };
        all.extend(intake.errors.iter().map(unreadable));
        all.extend(self.limits());
        all
    }
}

fn gap_text(gap: Gap) -> (PartialReason, Prose) {
    match gap {
        Gap::Errored => (
            PartialReason::Errored,
            "Planning errored, so the changes stop at the error and the plan cannot be applied.".into(),
        ),
        Gap::Unplanned(n) => (
            PartialReason::Targeted,
            prose!("It is targeted or trimmed: it leaves out {} of its state.", count(n, "resource")),
        ),
        Gap::Incomplete => (PartialReason::Targeted, "It is targeted, or otherwise marked as incomplete.".into()),
        Gap::RefreshOnly => (
            PartialReason::RefreshOnly,
            "It is refresh-only, or targets nothing: it plans none of its resources.".into(),
        ),
        Gap::Deferred(n) => {
            (PartialReason::Deferred, prose!("It has {}, which a later plan will decide.", count(n, "deferred change")))
        }
        Gap::Trimmed => (
            PartialReason::Trimmed,
            "It has no state and no unchanged resources. If they were trimmed away, so were the children.".into(),
        ),
    }
}
