//! Which resources the search and the filters let through.

use foldhash::HashSet;
use orphanmap_core::report::{Finding, Report};
use orphanmap_core::text::holds_word;
use orphanmap_core::{Id, Redacted};

use crate::{Lens, ShownReport};

pub fn parties(report: &Report, finding: &Finding) -> [Id; 3] {
    [report.groups[finding.group].resource, finding.holder, finding.resource]
}

fn real_name(report: &Report, id: Id) -> Option<&Redacted> {
    report.diffs.as_ref().and_then(|diffs| diffs.names[id].as_ref()).or(report.resources[id].name.as_ref())
}

impl ShownReport<'_> {
    pub(crate) fn real_name(&self, id: Id) -> Option<&Redacted> {
        let names = &self.lens.names;
        real_name(self.report, id).or_else(|| Some(&names[names.binary_search_by_key(&id, |(id, _)| *id).ok()?].1))
    }
}

/// The resources that the Damage view can draw, in order.
pub fn in_damage(report: &Report) -> Vec<Id> {
    let failures = report.apply.iter().flat_map(|apply| &apply.failures);
    let harmed = report.findings.iter().flat_map(|finding| parties(report, finding));
    let mut all = Vec::from_iter(harmed.chain(failures.flat_map(|failure| failure.left_deleted.iter().copied())));
    all.sort_unstable();
    all.dedup();
    all
}

/// For each resource.
pub fn matching(report: &Report, lens: &Lens) -> Vec<bool> {
    let mut matching = Vec::from_iter(report.resources.iter().map(|resource| lens.filter.admits(resource)));
    if let Some(kind) = lens.filter.kind {
        let of_kind = report.findings.iter().filter(|finding| finding.kind == kind);
        let wanted: HashSet<Id> = of_kind.flat_map(|finding| parties(report, finding)).collect();
        matching.iter_mut().zip(0..).for_each(|(matches, id)| *matches &= wanted.contains(&id));
    }
    for (at, word) in lens.filter.words().iter().enumerate() {
        let edits = report.diffs.iter().flat_map(|diffs| &diffs.edits);
        let edits = edits.filter(|edit| edit.lines.iter().any(|line| holds_word(&line.text, word)));
        let holders: HashSet<&Id> =
            edits.flat_map(|edit| &edit.resources).chain(lens.holders.get(at).into_iter().flatten()).collect();
        for (id, matches) in matching.iter_mut().enumerate().filter(|(_, matches)| **matches) {
            *matches = holders.contains(&id) || is_named_by(report, id, word);
        }
    }
    matching
}

/// By its address, its workspace, its real name or an attribute that changes.
fn is_named_by(report: &Report, id: Id, word: &str) -> bool {
    let resource = &report.resources[id];
    let plan = Some(&report.plan_of(id).label).filter(|_| report.plans.len() > 1);
    let names =
        [Some(&resource.address), resource.moved_from.as_ref(), plan, real_name(report, id).map(|name| &**name)];
    names.into_iter().flatten().chain(&resource.changed).any(|name| holds_word(name, word))
}
