//! What is worth saying besides findings: repairs, limits and assumptions.

use std::collections::BTreeSet;

use super::{Intake, NotJudged, Note, NoteKind, Partial, PartialReason, Writer};
use crate::fix::Moves;
use crate::plan::{Action, Gap, Id};
use crate::redact::SENSITIVE;
use crate::simulation::Outcome;
use crate::simulation::aftermath::Repair;
use crate::simulation::unowned::Unowned;
use crate::text::{count, short_list};

fn note(kind: NoteKind, resource: Option<Id>, message: String) -> Note {
    Note { kind, resource, message, fixes: Vec::new() }
}

impl Writer<'_, '_, '_> {
    pub(super) fn notes(&self, outcome: &Outcome, moves: &Moves, intake: &Intake) -> Vec<Note> {
        let mut notes: Vec<Note> = self.context.repairs().iter().map(|repair| self.repair(repair)).collect();
        notes.extend(outcome.unowned.iter().map(|unowned| self.unowned(unowned)));
        let harmful: BTreeSet<Id> = outcome.harms.iter().map(|harm| harm.parent).collect();
        for &(from, to) in moves.0.iter().filter(|(from, _)| !harmful.contains(from)) {
            let message = format!(
                "`{}` is deleted, and what looks like the same object is created as `{}`.",
                self.resource(from).address,
                self.resource(to).address
            );
            notes.push(Note { fixes: vec![self.fixer.moved(from, to)], ..note(NoteKind::Moved, Some(from), message) });
        }
        notes.extend(self.fixer.shifts.all.iter().map(|shift| self.shift_note(shift)));
        for (id, assumption) in &outcome.assumptions {
            notes.push(note(
                NoteKind::Assumption,
                Some(*id),
                format!("No harm is reported for `{}`. {assumption}", self.resource(*id).address),
            ));
        }
        for (id, resource) in self.context.plans.resources.iter().enumerate() {
            if resource.is_tainted && resource.action == Action::Unplanned && !outcome.supposed.contains(&id) {
                let message = format!(
                    "`{}` is tainted, so the next full apply of its workspace replaces it. A what-if shows what that does.",
                    resource.address
                );
                notes.push(note(NoteKind::Input, Some(id), message));
            }
        }
        if !outcome.supposed.is_empty() {
            let message = "`lifecycle` is not in a plan, so a `replace_triggered_by` that already protects a child cannot be seen.";
            notes.push(note(NoteKind::Assumption, None, message.to_owned()));
        }
        for (workspace, label) in self.context.plans.workspaces.iter().zip(&self.labels) {
            notes.extend(
                workspace.remarks.iter().map(|remark| note(NoteKind::Input, None, format!("{label}: {remark}"))),
            );
        }
        notes.extend(intake.skipped.iter().map(|reason| note(NoteKind::Input, None, format!("Skipped: {reason}"))));
        notes.sort_by_key(|note| note.kind);
        notes
    }

    fn repair(&self, repair: &Repair) -> Note {
        let start = format!(
            "This plan repairs an earlier loss: `{}` vanished and is created again.",
            self.resource(repair.child).address
        );
        let Some(parent) = repair.parent else { return note(NoteKind::Repair, Some(repair.child), start) };
        let address = &self.resource(parent).address;
        let Some(argument) = repair.relapse.as_ref().and_then(|path| path.first()) else {
            return note(
                NoteKind::Repair,
                Some(repair.child),
                format!("{start} It may have gone with an earlier change to `{address}`."),
            );
        };
        let message = format!(
            "{start} The next plan will strip it from `{argument}` of `{address}` once more, and the two will alternate for ever, \
             unless an `ignore_changes` is in place, which a plan does not show."
        );
        let fixes = Vec::from_iter(self.fixer.ignore_changes(parent, BTreeSet::from([argument.clone()])));
        Note { fixes, ..note(NoteKind::Alternates, Some(repair.child), message) }
    }

    fn unowned(&self, unowned: &Unowned) -> Note {
        let resource = self.resource(unowned.parent);
        let is_hidden = self.redactor.hides_part_of(self.redactor.sides(resource).0.key(&unowned.argument));
        let shown = |entry: &String| {
            if is_hidden { SENSITIVE.to_owned() } else { format!("`{}`", self.redactor.text(entry).cut_end(100)) }
        };
        let message = format!(
            "Updating `{}` also removes {} from `{}`, perhaps managed elsewhere.",
            resource.address,
            short_list(unowned.entries.iter().map(shown), 4),
            unowned.argument
        );
        note(NoteKind::Unowned, Some(unowned.parent), message)
    }

    pub(super) fn not_judged(&self, outcome: &Outcome) -> Vec<NotJudged> {
        let entry = |(id, found): (Id, crate::simulation::unjudged::Unjudged)| {
            let resource = self.resource(id);
            let name = self.noun_of(id);
            let users = found.dependants.difference(&found.guests).count();
            let guests = format!(
                "{} may live inside this {name}, through a provider configured from it.",
                count(found.guests.len(), "resource")
            );
            let reasons = [
                (!found.guests.is_empty()).then_some(guests),
                (users > 0)
                    .then(|| format!("No rule says what happens to {} of this {name}.", count(users, "dependant"))),
            ];
            NotJudged {
                address: resource.address.to_string(),
                resource: id,
                reason: reasons.into_iter().flatten().collect::<Vec<_>>().join(" "),
                dependants: found
                    .dependants
                    .union(&found.guests)
                    .map(|&id| self.resource(id).address.to_string())
                    .collect(),
            }
        };
        self.context.unjudged(outcome).into_iter().map(entry).collect()
    }

    pub(super) fn partial(&self, outcome: &Outcome, asked: &[Id], intake: &Intake) -> Vec<Partial> {
        let plans = self.context.plans;
        let only_states = asked.is_empty() && plans.workspaces.iter().all(|workspace| workspace.is_state);
        let mut all = Vec::new();
        for (number, (workspace, label)) in plans.workspaces.iter().zip(&self.labels).enumerate() {
            let mut found: Vec<(PartialReason, String)> = workspace.gaps.iter().map(|gap| gap_text(*gap)).collect();
            let unknown = plans.resources[plans.starting_with(number, "")]
                .iter()
                .filter(|resource| resource.action == Action::Other)
                .count();
            if unknown > 0 {
                found.push((
                    PartialReason::UnknownAction,
                    format!("It has {} of a kind that this release does not know.", count(unknown, "change")),
                ));
            }
            if !workspace.invoked.is_empty() {
                let actions = short_list(workspace.invoked.iter().map(|address| format!("`{address}`")), 3);
                let message = format!("It invokes {actions}. What an action does is not in a plan, and is not judged.");
                found.push((PartialReason::InvokedActions, message));
            }
            if only_states {
                let message = "It is a state, which holds no changes. Ask a what-if, or make a plan's JSON with `terraform show -json tfplan`.";
                found.push((PartialReason::StateOnly, message.to_owned()));
            }
            all.extend(found.into_iter().map(|(reason, message)| Partial { plan: label.clone(), reason, message }));
        }
        let unreadable = |error: &crate::input::InputError| Partial {
            plan: error.file.clone(),
            reason: PartialReason::Unreadable,
            message: format!("It could not be read: {}", error.problem),
        };
        all.extend(intake.errors.iter().map(unreadable));
        all.extend(self.limits(outcome));
        all
    }
}

fn gap_text(gap: Gap) -> (PartialReason, String) {
    match gap {
        Gap::Errored => (
            PartialReason::Errored,
            "Planning errored, so the changes stop at the error and the plan cannot be applied.".to_owned(),
        ),
        Gap::Unplanned(n) => (
            PartialReason::Targeted,
            format!("It is targeted or trimmed: it leaves out {} of its state.", count(n, "resource")),
        ),
        Gap::Incomplete => (PartialReason::Targeted, "It is targeted, or otherwise marked as incomplete.".to_owned()),
        Gap::RefreshOnly => (
            PartialReason::RefreshOnly,
            "It is refresh-only, or targets nothing: it plans none of its resources.".to_owned(),
        ),
        Gap::Deferred(n) => (
            PartialReason::Deferred,
            format!("It has {}, which a later plan will decide.", count(n, "deferred change")),
        ),
        Gap::Trimmed => (
            PartialReason::Trimmed,
            "It has no state and no unchanged resources. If they were trimmed away, so were the children.".to_owned(),
        ),
    }
}
