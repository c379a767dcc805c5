//! All that the report says about one resource.

use orphanmap_core::report::diff::Line;
use orphanmap_core::report::{Finding, Group, NotJudged, Note, REVERTS, Replacement};
use orphanmap_core::text::count;
use orphanmap_core::{Action, Fix, Id, Mechanism, Prose, Redacted, Report, prose};
use serde::{Deserialize, Serialize};

use super::{Row, WINDOW};
use crate::document::departed_lines;
use crate::shown::Hold;
use crate::{Folds, ShownReport, Tone, Window};

/// A child of many parents tells of the first few, and counts the rest.
const MOST_HARMS: usize = 4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub resource: Id,
    /// The reader chose it; otherwise it is shown unasked.
    pub is_selected: bool,
    pub key: String,
    pub address: String,
    pub type_name: String,
    pub name: String,
    pub plan: Option<String>,
    pub moved_from: Option<String>,
    /// "main.tf:12".
    pub location: Option<String>,
    pub status: String,
    pub tone: Tone,
    pub real_name: Option<Redacted>,
    /// Why it deserves a look: what it risks, undoes or loses.
    pub warnings: Vec<Prose>,
    /// How it differs from the approved plan.
    pub departure: Option<(String, Vec<Line>)>,
    pub remarks: Vec<Prose>,
    /// The change that it follows from, and those that follow from it.
    pub cause: Option<Rows>,
    pub followers: Option<Rows>,
    pub harms: Vec<Harm>,
    pub replacement: Option<Replacement>,
    /// Why its dependants are not judged, and which they are.
    pub not_judged: Option<(Prose, Prose)>,
    pub accept_not_judged: Option<String>,
    pub notes: Vec<Note>,
    pub holds: Option<Rows>,
    pub held_by: Option<Rows>,
    /// `None` where the question makes no sense; otherwise whether it has been asked.
    pub what_if: Option<bool>,
}

/// A harm that the resource does or suffers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Harm {
    pub title: Prose,
    pub tone: Tone,
    /// Its confidence, or "accepted".
    pub standing: String,
    pub explanation: Prose,
    pub remarks: Vec<Prose>,
    pub removed: Vec<Redacted>,
    /// The children that it harms, or the change that harms it.
    pub others: Option<Rows>,
    pub others_title: String,
    pub evidence: Vec<Prose>,
    pub sources: Vec<String>,
    pub left_behind: Option<Prose>,
    pub steps: Vec<Prose>,
    pub fixes: Vec<Fix>,
    /// The entry of a rules file that would accept it.
    pub accept: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub window: Window,
    pub rows: Vec<Row>,
}

pub fn details(shown: &ShownReport, folds: &mut Folds) -> Option<Details> {
    let (report, id) = (shown.report, shown.subject()?);
    let resource = &report.resources[id];
    let (type_name, name) = resource.type_and_name();
    let mut harms: Vec<Harm> =
        report.groups.iter().filter(|group| group.resource == id).map(|group| done(shown, folds, group)).collect();
    let mut findings =
        report.findings.iter().filter(|finding| finding.resource == id && report.groups[finding.group].resource != id);
    for finding in findings.by_ref().take(MOST_HARMS) {
        harms.push(suffered(shown, folds, finding));
    }
    if let (Some(last), more @ 1..) = (harms.last_mut(), findings.count()) {
        last.remarks.push(prose!("It is in {} too, which the list has.", count(more, "other finding")));
    }

    let follows = |(child, parent): (Id, Id)| {
        report.resources[child].because_of.as_ref().is_some_and(|cause| cause.resource == parent)
            || report.resources[parent].created_as == Some(child)
    };
    let mut changes = |key: &str, ids: Vec<Id>| {
        rows(folds, &format!("{key}#{id}"), &ids, |&other| Row::of_status(shown, other, shown.tone(other)))
    };
    let cause = changes("cause", (0..report.resources.len()).filter(|&other| follows((id, other))).collect());
    let followers =
        changes("followers", shown.in_order((0..report.resources.len()).filter(|&other| follows((other, id)))));
    let departure =
        report.since_baseline.iter().flat_map(|since| &since.departures).find(|each| each.resource == Some(id));
    let edits = report
        .diffs
        .iter()
        .flat_map(|diffs| &diffs.edits)
        .filter(|edit| edit.remark.is_some() && edit.resources.contains(&id));
    let mut ties = |key: &str, ties: &[Hold]| {
        rows(folds, &format!("{key}#{id}"), ties, |tie| {
            Row::about(shown, tie.to, prose!("by `{}`", tie.attribute), Tone::Quiet)
        })
    };
    let stays = matches!(resource.action, Action::NoOp | Action::Unplanned | Action::Update);
    let unjudged = report.not_judged.iter().find(|entry| entry.resource == id);
    Some(Details {
        resource: id,
        is_selected: shown.selected.is_some(),
        key: report.located(id),
        address: resource.address.clone(),
        type_name: type_name.to_owned(),
        name: name.to_owned(),
        plan: (report.plans.len() > 1).then(|| report.plan_of(id).label.clone()),
        moved_from: resource.moved_from.clone(),
        location: resource.location.as_ref().map(ToString::to_string),
        status: shown.status(id).text(),
        tone: shown.tone(id),
        real_name: shown.real_name(id).cloned(),
        warnings: warnings(report, id),
        departure: departure.map(|each| (each.words(), departed_lines(each))),
        remarks: edits.filter_map(|edit| edit.remark.clone()).collect(),
        cause,
        followers,
        harms,
        replacement: report.replacement_of(id).cloned(),
        not_judged: unjudged
            .map(|entry| (entry.explanation(), Prose::short_list(entry.dependants.iter().map(Prose::code), 40))),
        accept_not_judged: unjudged.filter(|entry| entry.accepted.is_none()).map(NotJudged::accept_snippet),
        notes: report
            .notes
            .iter()
            .filter(|note| note.resource == Some(id))
            .map(|note| Note { fixes: report.own_fixes(note).to_vec(), ..note.clone() })
            .collect(),
        holds: ties("holds", shown.children(id)),
        held_by: ties("held", shown.parents(id)),
        what_if: (stays && !type_name.contains('.') && resource.deposed.is_none()).then(|| shown.is_supposed(id)),
    })
}

fn warnings(report: &Report, id: Id) -> Vec<Prose> {
    let risks =
        report.resources[id].risks.iter().map(|risk| prose!("The change to `{}` {}.", risk.attribute, risk.label));
    let reverted = report.drift.iter().filter(|drift| drift.resource == Some(id)).flat_map(|drift| &drift.reverted);
    let lost = report.lost().into_iter().filter(|lost| lost.resource == id && !lost.is_plain_delete);
    let denied = report
        .denied
        .iter()
        .filter(|denied| denied.resource == id)
        .map(|denied| prose!("It is denied by `--deny {}`.", denied.rule));
    (lost.map(|lost| Prose::join([lost.sentence, lost.remark], " ")))
        .chain(denied)
        .chain(risks)
        .chain(reverted.map(|name| prose!("The change to `{}` {}.", name, REVERTS)))
        .collect()
}

fn rows<T>(folds: &mut Folds, key: &str, entries: &[T], row: impl Fn(&T) -> Row) -> Option<Rows> {
    let window = folds.window(key, entries.len(), WINDOW, None);
    (!entries.is_empty()).then(|| Rows { rows: entries[window.range()].iter().map(row).collect(), window })
}

fn done(shown: &ShownReport, folds: &mut Folds, group: &Group) -> Harm {
    let report = shown.report;
    let findings: Vec<&Finding> =
        report.findings_of(group).filter(|finding| finding.resource != group.resource).collect();
    let child = |finding: &&Finding| Row::of_status(shown, finding.resource, Tone::of_finding(finding));
    let repeats = group.repeats.iter().map(|&at| Prose::code(&report.plan_of(report.groups[at].resource).label));
    let mut remarks =
        Vec::from_iter((repeats.len() > 0).then(|| prose!("The same in {}.", Prose::short_list(repeats, 20))));
    remarks.extend(report.findings_of(group).find_map(acceptance).filter(|_| group.accepted));
    let (evidence, sources) = report.evidence_of(group);
    Harm {
        others: rows(folds, &format!("{}#{}", report.mechanism_of(group).word(), group.resource), &findings, child),
        remarks,
        evidence,
        sources: sources.into_iter().map(str::to_owned).collect(),
        ..of_group(report, group)
    }
}

fn suffered(shown: &ShownReport, folds: &mut Folds, finding: &Finding) -> Harm {
    let group = &shown.report.groups[finding.group];
    let via = finding.via.iter().map(Prose::code);
    let through = (via.len() > 0).then(|| prose!("Through {}.", Prose::short_list(via, 4)));
    let own = of_group(shown.report, group);
    // These titles say "it" of the parent.
    let is_about_parent = finding.mechanism() != finding.kind.into();
    Harm {
        title: if is_about_parent {
            prose!("{} `{}`: {}", group.kind.symbol(), finding.parent, group.title)
        } else {
            own.title.clone()
        },
        tone: Tone::of_finding(finding),
        standing: if finding.accepted.is_some() { "accepted" } else { finding.confidence.word() }.to_owned(),
        others: rows(folds, "blame", &[group.resource], |&id| Row::of_status(shown, id, shown.tone(id))),
        others_title: "The change to blame".to_owned(),
        remarks: through.into_iter().chain(acceptance(finding)).collect(),
        evidence: finding.evidence.clone(),
        sources: Vec::from_iter(finding.cited_page().map(str::to_owned)),
        accept: finding.accepted.is_none().then(|| finding.accept_snippet()),
        ..own
    }
}

fn acceptance(finding: &Finding) -> Option<Prose> {
    finding.accepted.as_ref().map(|reason| prose!("Accepted: {}", Prose::read(reason)))
}

fn of_group(report: &Report, group: &Group) -> Harm {
    Harm {
        title: prose!("{} {}", group.kind.symbol(), group.title),
        tone: Tone::of_group(group),
        standing: group.standing().to_owned(),
        explanation: group.explanation.clone(),
        remarks: Vec::new(),
        removed: group.removed.clone(),
        others: None,
        others_title: match report.mechanism_of(group) {
            Mechanism::Blocked => "What blocks it",
            Mechanism::Collides | Mechanism::Refused => "What is in the way",
            Mechanism::Overwritten => "The other writer",
            _ => "What it harms",
        }
        .to_owned(),
        evidence: Vec::new(),
        sources: Vec::new(),
        left_behind: group.left_behind.clone(),
        steps: group.steps.clone(),
        fixes: group.fixes.clone(),
        accept: report.accept_snippet(group),
    }
}
