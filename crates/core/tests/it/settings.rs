//! What a plan shows only in part: providers' settings, dynamic blocks, actions and the tool that made it.

use orphanmap_core::report::{NoteKind, PartialReason};
use orphanmap_core::{Confidence, Report};
use serde_json::{Value, json};

use crate::sketch::{NONE, case_plan, lines, notes, plan, report, resource};
use crate::support::{inputs_of, report_of};
use crate::written::json_of;

fn judged(plan: &Value) -> Report {
    report(&[("plan.json", plan)], &[])
}

#[test]
fn a_setting_that_is_no_constant_gives_no_certain_claim() {
    let report = report_of(&inputs_of(&["faults/negated-setting.json"]));
    assert!(!report.findings.is_empty());
    for finding in &report.findings {
        assert_eq!(finding.confidence, Confidence::Likely);
    }
    assert!(
        report
            .findings
            .iter()
            .flat_map(|finding| &finding.evidence)
            .any(|line| line.contains("equals `var.allow_destroy`"))
    );
}

#[test]
fn a_dynamic_block_counts_as_configured() {
    let rule = json!(
        "[[rule]]\nparent = 'acme_net'\nchild = 'acme_range'\nlink = { net = '{name}' }\neffect = 'deletes'\n\
         on = 'update'\ninline = { 'range.name' = 'name' }\nwhen = { configured = 'range' }"
    );
    let net = || resource("acme_net.n", json!({ "name": "n", "range": [{ "name": "a" }, { "name": "b" }] }));
    let found = |net: crate::sketch::Sketch| {
        let plan =
            plan(&[net.without_expression("range"), resource("acme_range.b", json!({ "net": "n", "name": "b" }))]);
        lines(&report(&[("plan.json", &plan), ("rules.toml", &rule)], &[]))
    };
    assert_eq!(
        found(net().updated("range", json!([{ "name": "a" }]))),
        ["certain stripped: acme_net.n -> acme_range.b"]
    );
    assert_eq!(found(net().updated_to_unknown("range")), NONE);
}

#[test]
fn an_invoked_action_is_announced_and_makes_the_verdict_partial() {
    let mut plan = json_of("samples/no-changes.json");
    plan["action_invocations"] = json!([{ "address": "action.aws_lambda_invoke.migrate" }]);
    let report = judged(&plan);
    assert_eq!(report.verdict.announced, "The plan announces 1 invoked action.");
    assert_eq!(report.partial[0].reason, PartialReason::InvokedActions);
    assert!(report.fails(None, true));
}

#[test]
fn a_replacement_that_keeps_the_old_object_has_its_cause() {
    let mut plan = plan(&[resource("acme_box.b", json!({ "zone": "a" })).forced_by("zone", Some(json!("b")))]);
    plan["resource_changes"][0]["change"]["actions"] = json!(["create", "forget"]);
    assert_eq!(judged(&plan).replacements[0].reason, "`zone` cannot be changed in place.");
}

#[test]
fn opentofu_is_recognised_whatever_registry_its_providers_come_from() {
    let text = case_plan("vault-tainted-mount-awkward-keys-opentofu").to_string();
    let plan = serde_json::from_str(&text.replace("registry.opentofu.org", "registry.terraform.io")).unwrap();
    assert!(judged(&plan).plans[0].tool.starts_with("OpenTofu"));
}

#[test]
fn a_version_is_that_of_the_resources_own_provider() {
    let rule = json!(
        "[[rule]]\nparent = 'acme_net'\nchild = 'acme_range'\nlink = { net = '{name}' }\neffect = 'deletes'\n\
         when = { version = '<2' }"
    );
    let mut plan = plan(&[
        resource("acme_net.n", json!({ "name": "n" })).replaced(),
        resource("acme_range.b", json!({ "net": "n" })),
    ]);
    plan["resource_changes"][0]["provider_name"] = json!("example.com/acme/acme-beta");
    plan["configuration"]["provider_config"] = json!({
        "acme": { "name": "acme", "full_name": "example.com/acme/acme", "version_constraint": "3.0.0" },
        "next": { "name": "next", "full_name": "example.com/acme/acme-beta", "version_constraint": "1.0.0" },
    });
    let found = lines(&report(&[("plan.json", &plan), ("rules.toml", &rule)], &[]));
    assert_eq!(found, ["certain orphaned: acme_net.n -> acme_range.b"]);
}

#[test]
fn a_tainted_resource_in_a_raw_state_is_named() {
    let instance = json!({ "status": "tainted", "attributes": { "id": "b" } });
    let state = json!({ "version": 4, "serial": 1, "resources": [{ "type": "acme_box", "name": "b", "instances": [instance] }] });
    assert!(notes(&judged(&state), NoteKind::Input)[0].starts_with("`acme_box.b` is tainted"));
}
