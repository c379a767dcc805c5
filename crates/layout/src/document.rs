//! The whole plan as one document, for the Diff view, the comment and the terminal alike.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use orphanmap_core::report::diff::{Line, Mark};
use orphanmap_core::report::{Departure, Drift, Entry, Rank, Replacement, Risk};
use orphanmap_core::sort::Gather;
use orphanmap_core::text::{count, number, short_list};
use orphanmap_core::{Action, Id, Prose, Report, prose};

use crate::Tone;

pub const SINCE_APPROVAL: &str = "Since the approved plan";

pub struct Section<'r> {
    pub heading: &'static str,
    /// It asks for no decision, and may be folded away.
    pub is_aside: bool,
    pub passages: Vec<Passage<'r>>,
}

/// One thing that happens, to one subject or to many.
#[derive(Default)]
pub struct Passage<'r> {
    /// "~ 5 updated: retention_in_days".
    pub title: String,
    pub tone: Tone,
    /// Why it deserves a look.
    pub flags: Vec<String>,
    /// It happens because of the last passage before it that does not.
    pub is_follower: bool,
    pub subjects: Vec<Subject>,
    pub remarks: Vec<Prose>,
    pub lines: Cow<'r, [Line]>,
    /// Why its subjects are replaced, unless a finding or an earlier passage says so.
    pub replacement: Option<&'r Replacement>,
}

pub struct Subject {
    pub name: String,
    pub resource: Option<Id>,
}

impl Section<'_> {
    pub fn subject_count(&self) -> usize {
        self.passages
            .iter()
            .flat_map(|passage| &passage.subjects)
            .map(|subject| &subject.name)
            .collect::<HashSet<_>>()
            .len()
    }
}

/// Riskiest first. None is empty.
pub fn sections(report: &Report) -> Vec<Section<'_>> {
    let (mut changes, mut moves, mut state_only) = (Vec::new(), Vec::new(), Vec::new());
    let unexplained: HashSet<Id> = report.unexplained_replacements().iter().map(|entry| entry.resource).collect();
    for chapter in report.chapters() {
        let first = chapter.lead.resources[0];
        let passages = match chapter.rank {
            _ if !report.resources[first].action.changes() => &mut moves,
            Rank::StateOnly => &mut state_only,
            _ => &mut changes,
        };
        let replacement = report.replacement_of(first).filter(|_| unexplained.contains(&first));
        passages.push(Passage { replacement, ..change(report, chapter.lead) });
        passages
            .extend(chapter.followers.into_iter().map(|entry| Passage { is_follower: true, ..change(report, entry) }));
    }
    let (undone, kept) = drift(report).into_iter().partition(|passage| passage.tone != Tone::Quiet);
    let (failing, other_checks) = checks(report).into_iter().partition(|passage| passage.tone != Tone::Quiet);
    let all = [
        (SINCE_APPROVAL, false, report.departures().iter().map(|alike| departure(report, alike)).collect()),
        ("Changes", false, changes),
        ("Moves and imports", false, moves),
        ("Invoked actions", false, invoked(report)),
        ("Outputs", false, outputs(report)),
        ("Checks that fail", false, failing),
        ("Changed outside Terraform, and undone", false, undone),
        ("Other changes outside Terraform", true, kept),
        ("Changes to the state alone", true, state_only),
        ("Other checks", true, other_checks),
    ];
    let section = |(heading, is_aside, passages)| Section { heading, is_aside, passages };
    all.into_iter().map(section).filter(|section: &Section| !section.passages.is_empty()).collect()
}

/// The name, with its workspace where there are several.
fn subject(report: &Report, name: &str, plan: usize, resource: Option<Id>) -> Subject {
    let place = if report.plans.len() > 1 { format!(" in {}", report.plans[plan].label) } else { String::new() };
    Subject { name: format!("{name}{place}"), resource }
}

fn change<'r>(report: &'r Report, entry: Entry<'r>) -> Passage<'r> {
    Passage {
        title: entry.title(report),
        tone: if entry.rank >= Rank::TagsOnly {
            Tone::Quiet
        } else {
            Tone::of_change(&report.resources[entry.resources[0]])
        },
        flags: entry.flags.iter().map(|flag| (*flag).to_owned()).collect(),
        subjects: entry.resources.iter().map(|&id| Subject { name: report.mention(id), resource: Some(id) }).collect(),
        remarks: Vec::from_iter(entry.edit.remark.clone()),
        lines: match entry.edit {
            Cow::Borrowed(edit) => Cow::Borrowed(&edit.lines),
            Cow::Owned(edit) => Cow::Owned(edit.lines),
        },
        ..Passage::default()
    }
}

pub(crate) fn departed_lines(departure: &Departure) -> Vec<Line> {
    let line = |text| Line { depth: 0, mark: Mark::Changed, text, forces_replacement: false };
    departure.attributes.iter().map(|attribute| line(attribute.text())).collect()
}

fn departure<'r>(report: &'r Report, alike: &[&Departure]) -> Passage<'r> {
    let subject = |each: &&Departure| Subject {
        name: if report.plans.len() > 1 { format!("{} in {}", each.address, each.plan) } else { each.address.clone() },
        resource: each.resource,
    };
    let departs = |risk: &&Risk| {
        alike[0].attributes.iter().any(|each| each.path.split(['.', '[']).next() == Some(&risk.attribute))
    };
    let risks = alike[0].resource.iter().flat_map(|&id| &report.resources[id].risks);
    let flags = risks.filter(departs).map(|risk| risk.label.clone()).gather::<BTreeSet<_>>();
    let number = if alike.len() > 1 { number(alike.len()) + " " } else { String::new() };
    Passage {
        title: format!("≠ {number}{}", alike[0].words()),
        tone: if alike[0].now.deletes() { Tone::Destroyed } else { Tone::Changed },
        flags: flags.into_iter().collect(),
        subjects: alike.iter().map(subject).collect(),
        lines: departed_lines(alike[0]).into(),
        ..Passage::default()
    }
}

fn invoked(report: &Report) -> Vec<Passage<'_>> {
    let passage = Passage {
        title: format!("▶ {}", count(report.invoked.len(), "action")),
        tone: Tone::Changed,
        subjects: report.invoked.iter().map(|action| subject(report, &action.address, action.plan, None)).collect(),
        remarks: vec!["What an action does is not in a plan.".into()],
        ..Passage::default()
    };
    Vec::from_iter((!report.invoked.is_empty()).then_some(passage))
}

/// "− removed".
pub(crate) fn output_status(action: Action) -> (&'static str, Tone) {
    match action {
        Action::Delete => ("− removed", Tone::Destroyed),
        Action::Create => ("+ added", Tone::Created),
        _ => ("~ changed", Tone::Changed),
    }
}

fn outputs(report: &Report) -> Vec<Passage<'_>> {
    let passages = report.outputs.iter().enumerate().map(|(at, output)| {
        let readers = output.readers.iter().map(|&plan| report.plans[plan].label.clone());
        let (title, tone) = output_status(output.action);
        Passage {
            title: title.to_owned(),
            tone,
            flags: Vec::from_iter((readers.len() > 0).then(|| format!("is read by {}", short_list(readers, 5)))),
            subjects: vec![subject(report, &format!("output.{}", output.name), output.plan, None)],
            lines: report.diffs.as_ref().map_or(&[][..], |diffs| &diffs.outputs[at].lines).into(),
            ..Passage::default()
        }
    });
    merged(passages)
}

/// "~ retention_in_days".
pub(crate) fn drift_status(drift: &Drift) -> (String, Tone) {
    match () {
        () if drift.changed.is_empty() => ("− deleted".to_owned(), Tone::Destroyed),
        () if drift.reverted.is_empty() => (format!("~ {}", short_list(drift.changed.iter().cloned(), 8)), Tone::Quiet),
        () => (format!("~ {}", short_list(drift.reverted.iter().cloned(), 8)), Tone::Changed),
    }
}

fn drift(report: &Report) -> Vec<Passage<'_>> {
    merged(report.drift.iter().enumerate().map(|(at, drift)| {
        let (title, tone) = drift_status(drift);
        let is_left_gone =
            drift.changed.is_empty() && drift.resource.is_none_or(|id| !report.resources[id].action.creates());
        Passage {
            title,
            tone: if is_left_gone { Tone::Quiet } else { tone },
            subjects: vec![subject(report, &drift.address, drift.plan, drift.resource)],
            lines: report.diffs.as_ref().map_or(&[][..], |diffs| &diffs.drift[at]).into(),
            ..Passage::default()
        }
    }))
}

fn checks(report: &Report) -> Vec<Passage<'_>> {
    merged(report.checks.iter().enumerate().map(|(at, check)| Passage {
        title: check.status.words().to_owned(),
        tone: if check.status.is_bad() { Tone::Orphaned } else { Tone::Quiet },
        subjects: vec![subject(report, &check.address, check.plan, None)],
        remarks: report.diffs.iter().flat_map(|diffs| &diffs.checks[at]).map(|message| prose!("{}", message)).collect(),
        ..Passage::default()
    }))
}

/// Those that differ only in their subjects become one.
fn merged<'r>(passages: impl Iterator<Item = Passage<'r>>) -> Vec<Passage<'r>> {
    let (mut all, mut places) = (Vec::<Passage>::new(), HashMap::default());
    for passage in passages {
        let remarks = Vec::from_iter(passage.remarks.iter().map(|remark| remark.to_string()));
        let key = (passage.title.clone(), passage.tone.word(), passage.flags.clone(), remarks, passage.lines.clone());
        let at = *places.entry(key).or_insert(all.len());
        match all.get_mut(at) {
            Some(first) => first.subjects.extend(passage.subjects),
            None => all.push(passage),
        }
    }
    all
}
