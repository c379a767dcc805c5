//! The plan in a sentence. It never says "safe".

use std::collections::{BTreeMap, BTreeSet};

use super::{Counts, Finding, Level, NoteKind, Partial, PartialReason, Report, Writer, losses};
use crate::catalog::{Confidence, Kind};
use crate::plan::{Action, Plans};
use crate::simulation::Outcome;
use crate::text::{count, list, number, short_list};

const MOST_LIMITS: usize = 3;

fn counts(report: &Report) -> Counts {
    let claims = |kind| report.findings.iter().filter(|finding| finding.is_claim() && finding.kind == kind).count();
    let open = || report.findings.iter().filter(|finding| finding.accepted.is_none());
    Counts {
        orphaned: claims(Kind::Orphaned),
        stripped: claims(Kind::Stripped),
        blocked: claims(Kind::Blocked),
        possible: open().filter(|finding| finding.confidence == Confidence::Possible).count(),
        accepted: report.findings.len() - open().count(),
    }
}

fn announced(report: &Report, plans: &Plans) -> String {
    let with = |wanted: &[Action]| report.resources.iter().filter(|resource| wanted.contains(&resource.action)).count();
    let kinds = [
        (with(&[Action::Replace, Action::ReplaceCreateFirst, Action::ForgetAndCreate]), "replacement"),
        (with(&[Action::Delete]), "deletion"),
        (with(&[Action::Update]), "update"),
        (with(&[Action::Create]), "creation"),
        (with(&[Action::Forget]), "forgotten resource"),
        (with(&[Action::Other]), "other change"),
        (report.resources.iter().filter(|resource| resource.moved_from.is_some()).count(), "move"),
        (report.resources.iter().filter(|resource| resource.imported).count(), "import"),
        (plans.workspaces.iter().map(|workspace| workspace.invoked.len()).sum(), "invoked action"),
    ];
    let changes: Vec<String> = kinds.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).collect();
    let changes = match plans.workspaces.iter().map(|workspace| workspace.changed_outputs).sum() {
        _ if !changes.is_empty() => list(&changes),
        0 => "no changes".to_owned(),
        outputs => format!("only {}", count(outputs, "output change")),
    };
    let start = match report.plans.iter().filter(|plan| !plan.is_state).count() {
        0 => format!("This is a state of {}.", count(report.resources.len(), "resource")),
        1 => format!("The plan announces {changes}."),
        plans => format!("{} plans announce {changes}.", number(plans)),
    };
    if report.what_if.is_empty() {
        return start;
    }
    let asked = short_list(report.what_if.iter().map(|&id| format!("`{}`", report.resources[id].address)), 2);
    let question = format!("What if {asked} {} replaced", if report.what_if.len() == 1 { "is" } else { "are" });
    if kinds.iter().all(|(n, _)| *n == 0) { format!("{question}?") } else { format!("{start} {question} too?") }
}

/// "It also orphans 2 resources, and 1 change is blocked.", or nothing.
fn damage(report: &Report, findings: &[&Finding], subject: Subject) -> Option<String> {
    let of_kind = |kind| findings.iter().filter(move |finding| finding.kind == kind);
    let several = report.plans.iter().filter(|plan| !plan.is_state).count() > 1;
    let ending = if subject == Subject::WhatIf || several { "" } else { "s" };
    let verbs =
        [(Kind::Orphaned, "orphan"), (Kind::Stripped, "strip")].map(|(kind, verb)| (of_kind(kind).count(), verb));
    let harms: Vec<String> = verbs
        .iter()
        .filter(|(n, _)| *n > 0)
        .map(|(n, verb)| format!("{verb}{ending} {}", count(*n, "resource")))
        .collect();
    let mut lost = findings.iter().filter(|finding| finding.kind != Kind::Blocked);
    let all_no_op = lost.all(|finding| report.resources[finding.resource].action == Action::NoOp);
    let (start, end) = match (subject, several) {
        (Subject::WhatIf, _) => ("That would", ""),
        (Subject::PlanItself, true) => ("The plans themselves", ""),
        (Subject::PlanItself, false) => ("The plan itself", ""),
        (Subject::Plan, true) => ("They also", if all_no_op { " shown as unchanged" } else { "" }),
        (Subject::Plan, false) => {
            ("It also", if all_no_op { " that it shows as unchanged" } else { " without saying so" })
        }
    };
    let mut clauses = Vec::from_iter((!harms.is_empty()).then(|| format!("{start} {}{end}", list(&harms))));
    let blocked = of_kind(Kind::Blocked).map(|finding| finding.group).collect::<BTreeSet<_>>().len();
    let verb = match (subject, blocked) {
        (Subject::WhatIf, _) => "would be",
        (_, 1) => "is",
        _ => "are",
    };
    let already = if subject == Subject::PlanItself { " already" } else { "" };
    clauses.extend((blocked > 0).then(|| format!("{} {verb}{already} blocked", count(blocked, "change"))));
    (!clauses.is_empty()).then(|| clauses.join(", and ") + ".")
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Plan,
    WhatIf,
    /// The plan, beside a what-if.
    PlanItself,
}

fn hidden(report: &Report, counts: Counts, is_incomplete: bool) -> String {
    let (added, own): (Vec<&Finding>, Vec<&Finding>) =
        report.findings.iter().filter(|finding| finding.is_claim()).partition(|finding| finding.is_what_if);
    let only_states = report.partial.iter().any(|partial| partial.reason == PartialReason::StateOnly);
    // A what-if that an earlier release stored does not say which findings it added.
    let subject = match report.what_if.is_empty() {
        true => Subject::Plan,
        false if report.what_if_spares.is_none() => Subject::WhatIf,
        false => Subject::PlanItself,
    };
    let spared =
        report.what_if_spares.filter(|&n| n > 0).map(|n| format!("It would end {} of the plan.", count(n, "finding")));
    let own = damage(report, &own, subject);
    let nothing_added = (subject == Subject::PlanItself && (own.is_some() || spared.is_some())).then(|| {
        format!("That would add no hidden damage{}.", if is_incomplete { " in what could be judged" } else { "" })
    });
    let sentences = [damage(report, &added, Subject::WhatIf).or(nothing_added), spared, own];
    match sentences.into_iter().flatten().collect::<Vec<_>>().as_slice() {
        [] if only_states => "There is no change to check.".to_owned(),
        [] if counts.accepted > 0 => "No hidden damage found beyond what is accepted.".to_owned(),
        [] if is_incomplete => "No hidden damage found in what could be judged.".to_owned(),
        [] => "No hidden damage found.".to_owned(),
        sentences => sentences.join(" "),
    }
}

fn caveats(report: &Report, counts: Counts) -> Vec<String> {
    let mut caveats = Vec::new();
    let mut alike = BTreeMap::<(&PartialReason, &str), Vec<&Partial>>::new();
    for partial in &report.partial {
        // Each limit has a message of its own. The other reasons differ only in their numbers.
        let message = if partial.reason == PartialReason::Limit { partial.message.as_str() } else { "" };
        alike.entry((&partial.reason, message)).or_default().push(partial);
    }
    let mut limits = 0;
    for ((reason, _), alike) in alike {
        limits += usize::from(*reason == PartialReason::Limit);
        let is_alone = report.plans.len() == 1 && *reason != PartialReason::Unreadable;
        let plans = short_list(alike.iter().map(|partial| partial.plan.clone()), 3);
        let plans = if is_alone { String::new() } else { format!(" ({plans})") };
        if *reason != PartialReason::Limit || limits <= MOST_LIMITS {
            caveats.push(format!("Partial{plans}: {}", alike[0].message));
        }
    }
    if limits > MOST_LIMITS {
        caveats
            .push(format!("Partial: limits cut the analysis short in {}.", count(limits - MOST_LIMITS, "more place")));
    }
    if !report.not_judged.is_empty() {
        let addresses = short_list(report.not_judged.iter().map(|entry| format!("`{}`", entry.address)), 2);
        caveats.push(format!("The dependants of {addresses} are not judged."));
    }
    let notes = |kind: NoteKind| report.notes.iter().filter(move |note| note.kind == kind);
    let assumed = notes(NoteKind::Assumption).filter(|note| note.resource.is_some()).count();
    let others = [
        (notes(NoteKind::Alternates).count(), "repair", "will not last"),
        (assumed, "change", "found harmless on an assumption; see the notes"),
        (report.unused_inputs, "input", "not used, or only in part; see the notes"),
        (counts.possible, "possible finding", "to look at"),
        (counts.accepted, "finding", "accepted"),
    ];
    caveats.extend(others.iter().filter(|(n, ..)| *n > 0).map(|(n, noun, end)| format!("{} {end}.", count(*n, noun))));
    caveats
}

/// Brings up to date all of the verdict that depends on which findings are accepted.
pub(super) fn weigh(report: &mut Report) {
    let counts = counts(report);
    let is_incomplete = !report.partial.is_empty() || !report.not_judged.is_empty();
    report.verdict.level = match counts.orphaned + counts.stripped + counts.blocked {
        0 if is_incomplete => Level::Incomplete,
        0 => Level::NoneFound,
        _ => Level::Damage,
    };
    report.verdict.hidden = hidden(report, counts, is_incomplete);
    report.verdict.caveats = caveats(report, counts);
    report.verdict.counts = counts;
}

impl Writer<'_, '_, '_> {
    pub(super) fn add_verdict(&self, report: &mut Report, outcome: &Outcome) {
        report.verdict.announced = announced(report, self.context.plans);
        report.verdict.losses = losses::sentences(report);
        report.verdict.checked = self.checked(report, outcome);
        weigh(report);
    }

    fn checked(&self, report: &Report, outcome: &Outcome) -> String {
        let updates = report.resources.iter().filter(|resource| resource.action == Action::Update).count();
        let checks = [
            (outcome.doomed.len(), "replaced or deleted resource", "for orphans and blocks"),
            (updates, "update", "for strips"),
        ];
        let done = checks.iter().filter(|(n, ..)| *n > 0).map(|(n, noun, end)| format!("{} {end}", count(*n, noun)));
        let resources = count(report.plans.iter().map(|plan| plan.resources).sum(), "resource");
        let means = match self.context.catalog.rule_count() {
            0 => "by inference alone".to_owned(),
            rules => format!("by {} and by inference", count(rules, "rule")),
        };
        match done.collect::<Vec<_>>().join(", and ") {
            done if done.is_empty() => format!("Checked {resources}: nothing is replaced, deleted or updated."),
            done => format!("Checked {done}, among {resources}, {means}."),
        }
    }
}
