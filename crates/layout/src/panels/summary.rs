//! The verdict, what was loaded, and what the filters can offer.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use orphanmap_core::report::{Plan, Resource, Verdict};
use orphanmap_core::sort::SmallSort;
use orphanmap_core::text::{count, number};
use orphanmap_core::{Kind, Mechanism, Prose, Report, address};
use serde::{Deserialize, Serialize};

use crate::Change;

/// The search finds the others.
const MOST_CHOICES: usize = 300;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub verdict: Verdict,
    /// "plan.json · Terraform 1.15.5 · 49 resources".
    pub loaded: String,
    /// For each kind that has findings: "✕ 2 orphaned · 1 erased".
    pub chips: Vec<(Kind, String)>,
    /// Whether it differs from the approved plan, and the two sentences that say so.
    pub since_baseline: Option<(bool, [Prose; 2])>,
    pub is_what_if: bool,
    pub is_reassuring: bool,
    pub changes: Vec<(Change, usize)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub modules: Vec<String>,
    pub types: Vec<String>,
}

pub fn summary(report: &Report) -> Summary {
    Summary {
        verdict: report.verdict.clone(),
        loaded: loaded(report),
        chips: chips(report),
        since_baseline: report.since_baseline.as_ref().map(|since| (!since.departures.is_empty(), since.sentences())),
        is_what_if: !report.what_if.is_empty(),
        is_reassuring: report.is_reassuring(),
        changes: change_counts(report),
    }
}

fn chips(report: &Report) -> Vec<(Kind, String)> {
    let mut counts = BTreeMap::<Kind, BTreeMap<Mechanism, usize>>::new();
    for finding in report.findings.iter().filter(|finding| finding.is_claim()) {
        *counts.entry(finding.kind).or_default().entry(finding.mechanism()).or_default() += 1;
    }
    let chip = |(kind, counts): (Kind, BTreeMap<Mechanism, usize>)| {
        let parts: Vec<String> =
            counts.into_iter().map(|(mechanism, n)| format!("{} {}", number(n), mechanism.counted())).collect();
        (kind, format!("{} {}", kind.symbol(), parts.join(" · ")))
    };
    counts.into_iter().map(chip).collect()
}

/// Worked out only when the reader opens the filters, since it takes a pass over every address.
pub fn choices(report: &Report) -> Choices {
    let (mut modules, mut types) = (HashMap::<String, usize>::default(), HashMap::<String, usize>::default());
    for resource in &report.resources {
        *modules.entry(address::block(resource.module())).or_default() += usize::from(resource.is_touched());
        *types.entry(resource.type_and_name().0.to_owned()).or_default() += usize::from(resource.is_touched());
    }
    Choices { modules: most_changed(modules), types: most_changed(types) }
}

pub(crate) fn loaded(report: &Report) -> String {
    let resources =
        count(report.plans.iter().fold(0, |sum: usize, plan| sum.saturating_add(plan.resources)), "resource");
    match report.plans.as_slice() {
        [plan] => format!("{} · {} · {resources}{}", plan.label, plan.tool, lock_of(plan)),
        plans => format!("{} · {resources}", count(plans.len(), "workspace")),
    }
}

pub(crate) fn lock_of(plan: &Plan) -> String {
    plan.lock.as_ref().map(|file| format!(" · {file}")).unwrap_or_default()
}

pub(crate) fn change_counts(report: &Report) -> Vec<(Change, usize)> {
    let touched: Vec<&Resource> = report.resources.iter().filter(|resource| resource.is_touched()).collect();
    let count = |change| match change {
        Change::None => report.resources.len() - touched.len(),
        _ => touched.iter().filter(|resource| change.covers(resource)).count(),
    };
    Change::ALL.into_iter().map(|change| (change, count(change))).filter(|(_, n)| *n > 0).collect()
}

fn most_changed(counts: HashMap<String, usize>) -> Vec<String> {
    let mut choices = Vec::from_iter(counts);
    choices.order_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
    let mut names: Vec<String> = choices.into_iter().take(MOST_CHOICES).map(|(name, _)| name).collect();
    names.order();
    names
}
