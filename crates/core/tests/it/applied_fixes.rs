//! Every folder in `tests/fixes`: a suggestion that was applied word for word, and the plan that came of it.

use orphanmap_core::{Fix, Kind, Report};
use serde::Deserialize;

use crate::recorded::{folder_of, read_json};
use crate::support::{fixture, inputs_of, report_of};

#[derive(Deserialize)]
struct Applied {
    case: String,
    suggestions: Vec<Suggestion>,
    /// What the fix's catch says is still to be expected.
    #[serde(default)]
    leaves: Vec<Kind>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Suggestion {
    #[serde(default)]
    place: Vec<String>,
    hcl: Option<String>,
    shell: Option<String>,
    /// Only for advice, which has no code to tell it by.
    title: Option<String>,
}

impl From<Fix> for Suggestion {
    fn from(Fix { place, hcl, shell, title, .. }: Fix) -> Self {
        let title = (hcl.is_none() && shell.is_none()).then(|| title.into());
        Self { place, hcl, shell, title }
    }
}

fn all_applied() -> Vec<(String, Applied)> {
    let entries = std::fs::read_dir(fixture("fixes")).unwrap().map(|entry| entry.unwrap());
    let names = entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().into_string().unwrap());
    let read = |name: &str| serde_json::from_value(read_json(&format!("fixes/{name}/fix.json"))).unwrap();
    let all: Vec<_> = names.map(|name| (name.clone(), read(&name))).collect();
    assert!(!all.is_empty());
    all
}

fn report_on(folder: &str) -> Report {
    report_of(&inputs_of(&[&format!("{folder}/plan.json")]))
}

#[test]
fn what_was_applied_is_still_suggested() {
    for (name, applied) in all_applied() {
        let report = report_on(&folder_of(&applied.case));
        let fixes = report
            .groups
            .into_iter()
            .map(|group| group.fixes)
            .chain(report.replacements.into_iter().map(|entry| entry.fixes));
        let offered: Vec<Suggestion> = fixes.flatten().map(Suggestion::from).collect();
        assert!(!applied.suggestions.is_empty(), "{name}");
        for suggestion in &applied.suggestions {
            assert!(offered.contains(suggestion), "{name}: {suggestion:#?} is not among {offered:#?}");
        }
    }
}

#[test]
fn the_fixed_plans_come_out_clean() {
    for (name, applied) in all_applied() {
        let report = report_on(&format!("fixes/{name}"));
        let kinds: Vec<Kind> = report.findings.iter().map(|finding| finding.kind).collect();
        assert_eq!(kinds, applied.leaves, "{name}: {:#?}", report.findings);
    }
}
