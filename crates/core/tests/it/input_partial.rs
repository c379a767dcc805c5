//! The verdict says when it can only be partial.

use orphanmap_core::report::{Level, PartialReason};
use orphanmap_core::{Confidence, Report};
use serde_json::{Value, json};

use crate::written::{HARMFUL, entry, json_of, plan_with, report_from, text_of};

fn reasons(report: &Report) -> Vec<PartialReason> {
    report.partial.iter().map(|partial| partial.reason).collect()
}

fn reasons_for(plan: &Value) -> Vec<PartialReason> {
    reasons(&report_from(plan.to_string()))
}

#[test]
fn partial_samples_say_so_and_fail_a_strict_check() {
    for (name, reason) in [
        ("errored.json", PartialReason::Errored),
        ("errored-prevent-destroy.json", PartialReason::Errored),
        ("targeted.json", PartialReason::Targeted),
        ("targeted-destroy.json", PartialReason::Targeted),
        ("targeted-opentofu-exclude.json", PartialReason::Targeted),
        ("refresh-only.json", PartialReason::RefreshOnly),
        ("wrong-state-show.json", PartialReason::StateOnly),
        ("wrong-raw.tfstate", PartialReason::StateOnly),
    ] {
        let report = report_from(text_of(&format!("samples/{name}")));
        assert_eq!((reasons(&report), report.verdict.level), (vec![reason], Level::Incomplete), "{name}");
        assert!(report.verdict.caveats[0].starts_with("Partial"), "{name}");
        assert!(report.fails(Some(Confidence::Likely), true), "{name}");
        assert_eq!(report.fails(Some(Confidence::Likely), false), reason == PartialReason::Errored, "{name}");
    }
}

#[test]
fn whole_samples_are_not_called_partial() {
    let kitchen_sinks = ["kitchen-sink", "kitchen-sink-opentofu", "opentofu-enabled-and-ephemeral"];
    for name in ["empty", "first-apply", "no-changes", "destroy", "drift", "refresh-false"].iter().chain(&kitchen_sinks)
    {
        assert_eq!(reasons_for(&json_of(&format!("samples/{name}.json"))), [], "{name}");
    }
}

#[test]
fn children_that_were_trimmed_away_are_found_while_any_section_has_them() {
    let mut plan = json_of(HARMFUL);
    let findings = report_from(plan.to_string()).findings.len();
    plan["resource_changes"].as_array_mut().unwrap().retain(|entry| entry["change"]["actions"][0] != "no-op");
    for section in ["prior_state", "planned_values"] {
        let report = report_from(plan.to_string());
        assert_eq!((report.findings.len(), reasons(&report)), (findings, vec![PartialReason::Targeted]), "{section}");
        plan.as_object_mut().unwrap().remove(section);
    }
    assert_eq!(reasons_for(&plan), [PartialReason::Trimmed]);
}

#[test]
fn a_deferred_change_is_not_taken_for_a_target() {
    let mut plan = json_of("samples/no-changes.json");
    let deferred = plan["resource_changes"].as_array_mut().unwrap().pop();
    plan["deferred_changes"] = json!([{ "reason": "provider_config_unknown", "resource_change": deferred }]);
    plan["complete"] = json!(false);
    assert_eq!(reasons_for(&plan), [PartialReason::Deferred]);
}

#[test]
fn an_unknown_or_missing_action_is_not_taken_for_a_no_op() {
    let unknown = entry("acme_box.a", &["teleport"], json!({}));
    let missing = json!({ "address": "acme_box.a", "change": { "before": null, "after": { "id": "a" } } });
    for change in [unknown, missing] {
        assert_eq!(reasons_for(&plan_with([change])), [PartialReason::UnknownAction]);
    }
}
