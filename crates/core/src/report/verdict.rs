//! The plan in a sentence. It never says "safe".

use std::collections::{BTreeMap, BTreeSet};

use super::{Counts, Level, NoteKind, PartialReason, Report, Verdict, Writer};
use crate::catalog::{Confidence, Effect, Kind};
use crate::fix::Moves;
use crate::hazard::Outcome;
use crate::plan::{Action, Id};
use crate::text::{count, list, number, short_list};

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

fn announced(report: &Report) -> String {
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
    ];
    let changes: Vec<String> = kinds.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).collect();
    let changes = if changes.is_empty() { "no changes".to_owned() } else { list(&changes) };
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

fn hidden(report: &Report, counts: Counts, is_incomplete: bool) -> String {
    let would = !report.what_if.is_empty();
    let lost: Vec<Id> =
        report.findings.iter().filter(|f| f.is_claim() && f.kind != Kind::Blocked).map(|f| f.resource).collect();
    let blocked: BTreeSet<usize> =
        report.findings.iter().filter(|f| f.is_claim() && f.kind == Kind::Blocked).map(|f| f.group).collect();
    let several = report.plans.iter().filter(|plan| !plan.is_state).count() > 1;
    let mut clauses = Vec::new();
    if !lost.is_empty() {
        let verbs = [(counts.orphaned, "orphan"), (counts.stripped, "strip")].into_iter().filter(|(n, _)| *n > 0);
        let ending = if would || several { "" } else { "s" };
        let harms =
            list(&verbs.map(|(n, verb)| format!("{verb}{ending} {}", count(n, "resource"))).collect::<Vec<_>>());
        let all_no_op = lost.iter().all(|&id| report.resources[id].action == Action::NoOp);
        clauses.push(match (would, several) {
            (true, _) => format!("That would {harms}"),
            (_, true) => format!("They also {harms}{}", if all_no_op { " shown as unchanged" } else { "" }),
            _ => format!(
                "It also {harms}{}",
                if all_no_op { " that it shows as unchanged" } else { " without saying so" }
            ),
        });
    }
    if !blocked.is_empty() {
        let verb = if would {
            "would be"
        } else if blocked.len() == 1 {
            "is"
        } else {
            "are"
        };
        clauses.push(format!("{} {verb} blocked", count(blocked.len(), "change")));
    }
    let only_states = report.partial.iter().any(|partial| partial.reason == PartialReason::StateOnly);
    match clauses.as_slice() {
        [] if only_states => "There is no change to check.".to_owned(),
        [] if counts.accepted > 0 => "No hidden damage found beyond what is accepted.".to_owned(),
        [] if is_incomplete => "No hidden damage found in what could be judged.".to_owned(),
        [] => "No hidden damage found.".to_owned(),
        _ => clauses.join(", and ") + ".",
    }
}

fn caveats(report: &Report, counts: Counts) -> Vec<String> {
    let mut caveats = Vec::new();
    let reasons: BTreeSet<PartialReason> = report.partial.iter().map(|partial| partial.reason).collect();
    for reason in reasons {
        let alike: Vec<_> = report.partial.iter().filter(|partial| partial.reason == reason).collect();
        let is_alone = report.plans.len() == 1 && reason != PartialReason::Unreadable;
        let plans = if is_alone {
            String::new()
        } else {
            format!(" ({})", short_list(alike.iter().map(|partial| partial.plan.clone()), 3))
        };
        caveats.push(format!("Partial{plans}: {}", alike[0].message));
    }
    if !report.not_judged.is_empty() {
        let addresses = short_list(report.not_judged.iter().map(|entry| format!("`{}`", entry.address)), 2);
        caveats.push(format!("The dependants of {addresses} are not judged."));
    }
    let alternating = report.notes.iter().filter(|note| note.kind == NoteKind::Alternates).count();
    let others = [
        (alternating, "repair", "will not last"),
        (counts.possible, "possible finding", "to look at"),
        (counts.accepted, "finding", "accepted"),
    ];
    caveats.extend(others.iter().filter(|(n, ..)| *n > 0).map(|(n, noun, end)| format!("{} {end}.", count(*n, noun))));
    caveats
}

impl Writer<'_, '_, '_> {
    pub(super) fn verdict(&self, report: &Report, outcome: &Outcome, moves: &Moves) -> Verdict {
        let counts = counts(report);
        let is_incomplete = !report.partial.is_empty() || !report.not_judged.is_empty();
        let level = match counts.orphaned + counts.stripped + counts.blocked {
            0 if is_incomplete => Level::Incomplete,
            0 => Level::NoneFound,
            _ => Level::Damage,
        };
        Verdict {
            level,
            announced: announced(report),
            hidden: hidden(report, counts, is_incomplete),
            losses: self.losses(outcome, moves),
            caveats: caveats(report, counts),
            checked: self.checked(report, outcome),
            counts,
        }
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

    /// The data and the addresses that go, whether the plan announces it or not.
    fn losses(&self, outcome: &Outcome, moves: &Moves) -> Vec<String> {
        let is_deleted = |harm: &&crate::hazard::Harm| {
            harm.is_claim()
                && harm.kind != Kind::Blocked
                && self.context.rule_of(harm).is_some_and(|rule| rule.effect == Effect::Deletes)
        };
        let swept = outcome.harms.iter().filter(is_deleted).map(|harm| harm.child);
        let (mut destroyed, mut renumbered) = (BTreeMap::<&str, usize>::new(), BTreeMap::<&str, usize>::new());
        for id in outcome.doomed.iter().copied().chain(swept) {
            let facts = || self.context.types.facts(id, self.context.catalog);
            let comes_back = self.resource(id).action != Action::Delete || moves.destination(id).is_some();
            let holds = facts().find_map(|facts| facts.holds.as_deref());
            let address = facts().find_map(|facts| facts.address.as_deref());
            if let Some(noun) = holds.or(address.filter(|_| !comes_back)) {
                *destroyed.entry(noun).or_default() += 1;
            }
            if let Some(noun) = address.filter(|_| comes_back) {
                *renumbered.entry(noun).or_default() += 1;
            }
        }
        let (destroys, will) =
            if outcome.supposed.is_empty() { ("Destroys", "will") } else { ("Would destroy", "would") };
        let things: Vec<String> = destroyed.into_iter().map(|(noun, n)| count(n, noun)).collect();
        let addresses = renumbered.into_iter().map(|(noun, n)| match n {
            1 => format!("The {noun} {will} get a new address."),
            _ => format!("{} {will} get new addresses.", count(n, noun)),
        });
        (!things.is_empty()).then(|| format!("{destroys} {}.", list(&things))).into_iter().chain(addresses).collect()
    }
}
