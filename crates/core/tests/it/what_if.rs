//! What-ifs on plans and states, and the list of what is fragile.

use orphanmap_core::Analysis;
use serde_json::json;

use crate::sketch::{NONE, case_plan, inputs, lines, plan, report, resource};

const PROFILE: &str = "azurerm_traffic_manager_profile.shop";

#[test]
fn a_state_answers_a_what_if() {
    let state = &case_plan("azure-traffic-manager-replace")["prior_state"];
    let report = report(&[("state.json", state)], &[PROFILE]);
    assert_eq!(report.verdict.announced, "What if `azurerm_traffic_manager_profile.shop` is replaced?");
    assert_eq!(report.verdict.hidden, "That would orphan 2 resources.");
    assert_eq!(report.groups[0].title, "Replacing it would orphan 2 endpoints");
    assert_eq!(
        report.notes[0].message,
        "`lifecycle` is not in a plan, so without the source a `replace_triggered_by` that already protects a child cannot be seen."
    );
}

#[test]
fn a_what_if_on_a_plan_with_changes_says_that_they_count_too() {
    let report = report(&[("plan.json", &case_plan("azure-traffic-manager-update-fixed"))], &[PROFILE]);
    assert_eq!(
        report.verdict.announced,
        "The plan announces 1 update. What if `azurerm_traffic_manager_profile.shop` is replaced too?"
    );
}

#[test]
fn a_child_survives_by_a_computed_attribute_but_not_by_a_written_one() {
    let asked = |reference| {
        let role = resource("aws_iam_role.app", json!({ "id": "app", "name": "app" }));
        let policy = resource("aws_iam_role_policy.logs", json!({ "role": "app" })).depends_on("aws_iam_role.app");
        lines(&report(&[("plan.json", &plan(&[role, policy.refers("role", reference)]))], &["aws_iam_role.app"]))
    };
    assert_eq!(asked("aws_iam_role.app.id"), NONE);
    assert_eq!(asked("aws_iam_role.app.name"), ["certain orphaned: aws_iam_role.app -> aws_iam_role_policy.logs"]);
    assert_eq!(asked("local.role"), ["likely orphaned: aws_iam_role.app -> aws_iam_role_policy.logs"]);
}

#[test]
fn a_local_may_spell_out_an_id_that_has_the_name_in_it_but_no_other() {
    let asked = |id: &str| {
        let queue = resource("acme_queue.jobs", json!({ "id": id, "name": "jobs" }));
        let policy = resource("acme_queue_policy.p", json!({ "queue_id": id })).depends_on("acme_queue.jobs");
        lines(&report(&[("plan.json", &plan(&[queue, policy.refers("queue_id", "local.id")]))], &["acme_queue.jobs"]))
    };
    assert_eq!(asked("queues/jobs"), ["likely orphaned: acme_queue.jobs -> acme_queue_policy.p"]);
    assert_eq!(asked("q-7f3a"), NONE);
}

#[test]
fn an_unknown_address_names_those_like_it() {
    let inputs = inputs(&[("plan.json", &case_plan("aws-iam-role-cross-module-orphans"))]);
    assert_eq!(
        Analysis::new(&inputs).unwrap().resolve("aws_iam_role.this").unwrap_err().to_string(),
        "no resource has the address `aws_iam_role.this`. \
         There are `module.api_role.aws_iam_role.this` and `module.worker_role.aws_iam_role.this`."
    );
}

#[test]
fn what_is_fragile_comes_worst_first_and_agrees_with_its_what_if() {
    let state = &case_plan("aws-iam-role-cross-module-orphans")["prior_state"];
    let all = report(&[("state.json", state)], &[]);
    let fragile: Vec<_> =
        all.fragile.iter().map(|f| (all.resources[f.resource].address.as_str(), f.orphaned, f.blocked)).collect();
    assert_eq!(
        fragile,
        [
            ("module.api_role.aws_iam_role.this", 4, 0),
            ("module.worker_role.aws_iam_role.this", 3, 0),
            ("aws_iam_policy.tracing", 0, 2),
        ]
    );
    for (address, orphaned, blocked) in fragile {
        let counts = report(&[("state.json", state)], &[address]).verdict.counts;
        assert_eq!((counts.orphaned, counts.blocked), (orphaned, blocked));
    }
}

#[test]
fn a_what_if_answers_with_what_it_adds_to_the_plan() {
    let role = |name: &str| resource(&format!("aws_iam_role.{name}"), json!({ "id": name, "name": name }));
    let policy = |name: &str| resource(&format!("aws_iam_role_policy.{name}"), json!({ "role": name }));
    let plan = plan(&[role("a").replaced(), policy("a"), role("b"), policy("b"), role("idle")]);
    let asked = |address| report(&[("plan.json", &plan)], &[address]);

    let idle = asked("aws_iam_role.idle");
    assert_eq!(idle.verdict.hidden, "That would add no hidden damage. The plan itself orphans 1 resource.");
    let busy = asked("aws_iam_role.b");
    assert_eq!(busy.verdict.hidden, "That would orphan 1 resource. The plan itself orphans 1 resource.");
    assert_eq!(
        Vec::from_iter(busy.findings.iter().map(|finding| (finding.child.as_str(), finding.is_what_if))),
        [("aws_iam_role_policy.b", true), ("aws_iam_role_policy.a", false)]
    );
    assert_eq!(
        asked("aws_iam_role_policy.a").verdict.hidden,
        "That would add no hidden damage. It would end 1 finding of the plan."
    );
}
