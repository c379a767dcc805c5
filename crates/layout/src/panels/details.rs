//! All that the report says about one resource.

use orphanmap_core::report::{Finding, Group, Note, Replacement};
use orphanmap_core::text::count;
use orphanmap_core::{Action, Fix, Id, Mechanism, Prose, Report, prose};
use serde::{Deserialize, Serialize};

use super::Row;
use crate::shown::Tie;
use crate::{Folds, ShownReport, Tone, Window};

const PAGE_SIZE: usize = 8;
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
    pub status: String,
    pub tone: Tone,
    pub harms: Vec<Harm>,
    pub replacement: Option<Replacement>,
    /// Why its dependants are not judged, and which they are.
    pub not_judged: Option<(Prose, Prose)>,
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
    /// The children that it harms, or the change that harms it.
    pub others: Option<Rows>,
    pub others_title: String,
    pub evidence: Vec<Prose>,
    pub sources: Vec<String>,
    pub left_behind: Option<Prose>,
    pub steps: Vec<Prose>,
    pub fixes: Vec<Fix>,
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

    let mut ties = |key: &str, ties: &[Tie]| {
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
        status: shown.status(id).text(),
        tone: shown.tone(id),
        harms,
        replacement: report.replacement_of(id).cloned(),
        not_judged: unjudged
            .map(|entry| (entry.reason.clone(), Prose::short_list(entry.dependants.iter().map(Prose::code), 40))),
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

fn rows<T>(folds: &mut Folds, key: &str, entries: &[T], row: impl Fn(&T) -> Row) -> Option<Rows> {
    let window = folds.window(key, entries.len(), PAGE_SIZE, None);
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
    }
}
