//! The verdict's sentences about what deserves a look and is no finding. They hold no values.

use super::Report;
use crate::plan::Action;
use crate::prose;
use crate::prose::Prose;
use crate::sort::SmallSort;
use crate::text::{count, number};

const MOST_NAMED: usize = 3;

fn named<'n>(names: impl Iterator<Item = &'n String>) -> Prose {
    Prose::short_list(Vec::from_iter(names).into_iter().map(Prose::code), MOST_NAMED)
}

pub(super) fn warnings(report: &Report) -> Vec<Prose> {
    let mut all = Vec::new();
    for denied in report.denied.chunk_by(|a, b| a.rule == b.rule) {
        all.push(prose!("Denied by `--deny {}`: {}.", denied[0].rule, named(denied.iter().map(|each| &each.address))));
    }
    all.extend(risks(report));
    let reverted =
        Vec::from_iter(report.drift.iter().filter(|drift| !drift.reverted.is_empty()).map(|drift| &drift.address));
    let changes = if reverted.len() == 1 { "a change" } else { "changes" };
    all.extend(
        (!reverted.is_empty())
            .then(|| prose!("It reverts {} made outside Terraform to {}.", changes, named(reverted.into_iter()))),
    );
    let removed = report.outputs.iter().filter(|output| output.action == Action::Delete);
    let (read, unread): (Vec<_>, Vec<_>) = removed.partition(|output| !output.readers.is_empty());
    for output in read.iter().take(MOST_NAMED) {
        let readers = named(output.readers.iter().map(|&plan| &report.plans[plan].label));
        let verb = if output.readers.len() == 1 { "reads" } else { "read" };
        all.push(prose!("It removes the output `{}`, which {} {}.", output.name, readers, verb));
    }
    let more = read.len().saturating_sub(MOST_NAMED);
    all.extend((more > 0).then(|| prose!("It removes {} that other workspaces read.", count(more, "more output"))));
    let noun = if unread.len() == 1 { "output" } else { "outputs" };
    all.extend(
        (!unread.is_empty())
            .then(|| prose!("It removes the {} {}.", noun, named(unread.iter().map(|output| &output.name)))),
    );
    let failed = Vec::from_iter(report.checks.iter().filter(|check| check.status.is_bad()).map(|check| &check.address));
    all.extend((!failed.is_empty()).then(|| prose!("A check fails for {}.", named(failed.into_iter()))));
    all
}

/// "Worth a look: it allows public access and keeps less (6 resources)."
fn risks(report: &Report) -> Option<Prose> {
    let mut labels = Vec::new();
    for (id, resource) in report.resources.iter().enumerate() {
        labels.extend(resource.risks.iter().map(|risk| (&risk.label, id)));
    }
    labels.order();
    labels.dedup();
    let part = |alike: &[(&String, usize)]| match alike.len() {
        1 => Prose::plain(alike[0].0),
        n => prose!("{} ({} times)", alike[0].0, number(n)),
    };
    let parts = Vec::from_iter(labels.chunk_by(|a, b| a.0 == b.0).map(part));
    (!parts.is_empty()).then(|| prose!("Worth a look: it {}.", Prose::short_list(parts.into_iter(), 8)))
}
