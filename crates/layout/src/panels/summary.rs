//! The verdict, what was loaded, and what the filters can offer.

use std::cmp::Reverse;

use foldhash::HashMap;
use orphanmap_core::report::Verdict;
use orphanmap_core::text::count;
use orphanmap_core::{Report, address};
use serde::{Deserialize, Serialize};

use crate::Change;

/// The search finds the others.
const MOST_CHOICES: usize = 300;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub verdict: Verdict,
    /// "plan.json · Terraform 1.15.5 · 49 resources".
    pub loaded: String,
    pub is_what_if: bool,
    pub changes: Vec<(Change, usize)>,
    pub modules: Vec<String>,
    pub types: Vec<String>,
}

pub fn summary(report: &Report) -> Summary {
    let (mut modules, mut types) = (HashMap::<&str, usize>::default(), HashMap::<&str, usize>::default());
    for resource in &report.resources {
        *modules.entry(resource.module()).or_default() += usize::from(resource.is_touched());
        *types.entry(resource.type_and_name().0).or_default() += usize::from(resource.is_touched());
    }
    let mut calls = HashMap::<String, usize>::default();
    modules.into_iter().for_each(|(module, changes)| *calls.entry(address::block(module)).or_default() += changes);
    Summary {
        verdict: report.verdict.clone(),
        loaded: loaded(report),
        is_what_if: !report.what_if.is_empty(),
        changes: change_counts(report),
        modules: most_changed(calls.into_iter().collect()),
        types: most_changed(types.into_iter().map(|(name, changes)| (name.to_owned(), changes)).collect()),
    }
}

pub(crate) fn loaded(report: &Report) -> String {
    let resources =
        count(report.plans.iter().fold(0, |sum: usize, plan| sum.saturating_add(plan.resources)), "resource");
    match report.plans.as_slice() {
        [plan] => format!("{} · {} · {resources}", plan.label, plan.tool),
        plans => format!("{} · {resources}", count(plans.len(), "workspace")),
    }
}

pub(crate) fn change_counts(report: &Report) -> Vec<(Change, usize)> {
    let counted =
        Change::ALL.map(|change| (change, report.resources.iter().filter(|resource| change.covers(resource)).count()));
    counted.into_iter().filter(|(_, n)| *n > 0).collect()
}

fn most_changed(mut choices: Vec<(String, usize)>) -> Vec<String> {
    choices.sort_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
    let mut names: Vec<String> = choices.into_iter().take(MOST_CHOICES).map(|(name, _)| name).collect();
    names.sort();
    names
}
