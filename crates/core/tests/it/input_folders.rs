//! Folders, and bad files among good ones.

use orphanmap_core::input::is_worth_reading;
use orphanmap_core::report::PartialReason;
use orphanmap_core::{Analysis, Inputs, Origin, Problem};

use crate::support::report_of;
use crate::written::{HARMFUL, text_of};

fn folder(files: &[(&str, &str)]) -> Inputs {
    let mut inputs = Inputs::default();
    files.iter().for_each(|(name, text)| inputs.add(name, text.as_bytes().to_vec(), Origin::InFolder));
    inputs
}

#[test]
fn plans_are_labelled_by_path_and_the_same_finding_is_grouped() {
    let (dev, quiet) = (text_of(HARMFUL), text_of("samples/no-changes.json"));
    let prod = dev.replace("11111111-1111", "22222222-2222");
    let report =
        report_of(&folder(&[("dev/tfplan.json", &dev), ("dns/tfplan.json", &quiet), ("prod/tfplan.json", &prod)]));
    let plans = Vec::from_iter(report.plans.iter().map(|plan| (plan.label.as_str(), plan.changes > 0)));
    assert_eq!(plans, [("dev/tfplan.json", true), ("dns/tfplan.json", false), ("prod/tfplan.json", true)]);
    let groups = Vec::from_iter(report.groups.iter().map(|group| (group.repeats.clone(), group.is_repeat)));
    assert_eq!(groups, [(vec![1], false), (vec![], true)]);
    assert!(report.findings.iter().all(|finding| finding.parent_plan == finding.child_plan));
}

#[test]
fn other_json_in_a_folder_is_skipped_with_a_note() {
    let others = [
        ("a/package.json", r#"{"name": "3 to add, 2 to go"}"#),
        ("a/backup-plan.json", r#"{"rules": []}"#),
        ("a/tsconfig.json", "{\n  // a comment\n}"),
        ("a/terraform.tfstate", &text_of("samples/wrong-raw.tfstate")),
    ];
    let report = report_of(&folder(&[&others[..], &[("a/tfplan.json", &text_of(HARMFUL))]].concat()));
    assert_eq!((report.plans.len(), report.partial.len()), (1, 0));
    for (name, _) in others {
        assert!(report.notes.iter().any(|note| note.message.contains(name)), "{name}");
    }
}

#[test]
fn what_a_failed_command_left_in_a_folder_is_an_error_that_costs_no_other_plan() {
    let plan = text_of(HARMFUL);
    for (name, text) in [
        ("vpc.json", ""),
        ("vpc.json", &plan[..10]),
        ("vpc.json", &plan[..2000]),
        ("vpc.json", &text_of("samples/wrong-plan-event-stream.jsonl")),
        ("vpc/tfplan.json", "Error: Failed to read the given file"),
        ("vpc/tfplan.json", "{}"),
    ] {
        let inputs = folder(&[("edge.json", &plan), (name, text)]);
        let analysis = Analysis::new(&inputs).unwrap();
        assert_eq!(Vec::from_iter(analysis.errors().iter().map(|error| error.file.as_str())), [name]);
        assert!(!analysis.report().findings.is_empty());
        assert_eq!(analysis.report().partial[0].reason, PartialReason::Unreadable);
    }
}

#[test]
fn a_folder_without_plans_is_refused() {
    let errors = Analysis::new(&folder(&[("package.json", "{}")])).err().unwrap();
    assert_eq!(errors[0].problem, Problem::NoPlanFound);
}

#[test]
fn terragrunts_cache_is_read_and_terraforms_is_not() {
    assert!(is_worth_reading("prod/.terragrunt-cache/a/b/tfplan.json") && is_worth_reading(r"prod\Plan.JSON.gz"));
    assert!(!is_worth_reading("prod/.terraform/modules/modules.json") && !is_worth_reading("prod/main.tf"));
}
