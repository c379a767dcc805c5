//! What an apply takes away is named, and nothing reassures beside it.

use orphanmap_core::Report;
use serde_json::json;

use crate::recorded::all_cases;
use crate::sketch::{case_plan, judge, plan, report, resource};

fn lost(report: &Report) -> Vec<String> {
    report.lost().iter().map(|lost| format!("{}: {}", report.located(lost.resource), lost.sentence)).collect()
}

#[test]
fn each_loss_has_its_address_and_its_real_name() {
    let report = judge(&[
        resource("aws_dynamodb_table.t", json!({ "id": "carts", "name": "carts" })).replaced(),
        resource("acme_widget.w", json!({ "id": "w-1", "name": "left" })).deleted(),
    ]);
    assert_eq!(
        lost(&report),
        ["aws_dynamodb_table.t: The table `carts` is replaced, without its data.", "acme_widget.w: `left` is deleted."]
    );
    assert_eq!(Vec::from_iter(report.data_losses.iter().map(|loss| loss.address.as_str())), ["aws_dynamodb_table.t"]);
}

#[test]
fn a_secret_name_is_left_out() {
    let mut plan = plan(&[resource("aws_dynamodb_table.t", json!({ "name": "S3CRET-table" })).deleted()]);
    plan["resource_changes"][0]["change"]["before_sensitive"] = json!({ "name": true });
    let report = report(&[("plan.json", &plan)], &[]);
    assert_eq!(lost(&report), ["aws_dynamodb_table.t: The table is deleted."]);
    assert!(!report.to_json().contains("S3CRET"));
}

#[test]
fn no_recorded_case_reassures_beside_a_delete() {
    for case in all_cases() {
        let report = case.report_with(|_| {});
        let destroys = report.resources.iter().any(|resource| resource.action.deletes());
        assert!(!(destroys && report.is_reassuring()), "{}", case.name);
    }
    assert!(report(&[("plan.json", &case_plan("aws-parents-updated-in-place-safe"))], &[]).is_reassuring());
}
