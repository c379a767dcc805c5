//! What a report says of an apply that fails.

use orphanmap_core::report::{Ending, Level};
use orphanmap_core::{Confidence, Report};
use serde_json::{Value, json};

use crate::recorded::Case;
use crate::sketch::{NONE, lines, plan, report, resource};

const ACCEPT: &str = "[[accept]]\nparent = '*'\nmechanism = 'collides'\nreason = 'The pipeline renames it first.'";

fn endings(report: &Report) -> Vec<(Ending, String)> {
    report
        .endings()
        .into_iter()
        .map(|line| (line.ending, format!("{} {}", report.located(line.resource), line.remark())))
        .collect()
}

/// The role's create fails, so its delete never takes the policy.
fn role_that_creates_first() -> Value {
    let role = resource("aws_iam_role.app", json!({ "id": "app", "name": "app" })).replaced_create_first();
    let policy = resource("aws_iam_role_policy.logs", json!({ "id": "app:logs", "name": "logs", "role": "app" }));
    plan(&[role, policy.refers("role", "aws_iam_role.app.name")])
}

#[test]
fn the_verdict_leads_with_the_failure_and_each_step_has_its_ending() {
    let report = Case::read("aws-protected-table-items-deleted-first").report_with(|_| {});
    assert_eq!(report.verdict.headline()[0].0, "The apply fails halfway, and leaves 1 resource deleted.");
    assert_eq!(report.verdict.losses, ["Once the apply gets through, it destroys 1 table."]);
    let expected = [
        (Ending::Fails, "aws_dynamodb_table.flags delete is refused"),
        (Ending::LeftDeleted, "aws_dynamodb_table_item.checkout deleted, and not created again"),
        (Ending::NeverRuns, "aws_dynamodb_table.flags create"),
        (Ending::NeverRuns, "aws_dynamodb_table_item.checkout create"),
        (Ending::RunsAnyway, "aws_dynamodb_table_item.checkout delete"),
    ];
    assert_eq!(endings(&report), expected.map(|(ending, line)| (ending, line.to_owned())));
}

#[test]
fn a_race_is_likely_and_says_that_it_is_one() {
    let report = Case::read("aws-iam-role-renamed-collides").report_with(|_| {});
    assert_eq!((report.findings[0].race, report.findings[0].confidence), (true, Confidence::Likely));
    assert_eq!(report.verdict.hidden, "The apply can fail halfway, in a race.");
}

#[test]
fn harm_behind_a_failure_is_no_claim_but_is_told() {
    let report = report(&[("plan.json", &role_that_creates_first())], &[]);
    assert_eq!(lines(&report), ["certain collides: aws_iam_role.app -> aws_iam_role.app"]);
    assert_eq!(report.verdict.hidden, "The apply fails.");
    assert_eq!(report.verdict.caveats, ["Once the apply gets through, there will be 1 more finding."]);
    assert!(
        endings(&report)
            .contains(&(Ending::OnceMended, "aws_iam_role_policy.logs orphaned by `aws_iam_role.app`".to_owned()))
    );
}

#[test]
fn an_update_that_never_runs_brings_nothing_back() {
    let found = |taken: &str| {
        let role = resource("aws_iam_role.app", json!({ "id": "app", "name": "app" })).replaced();
        let policy = resource(
            "aws_iam_role_policy.logs",
            json!({ "id": "app:logs", "name": "logs", "role": "app", "policy": "{}" }),
        );
        let policy = policy
            .refers("role", "aws_iam_role.app.name")
            .updated("policy", json!("{ \"new\": 1 }"))
            .refers("policy", "aws_s3_bucket.new.arn");
        let bucket = |address, name| resource(address, json!({ "id": name, "bucket": name }));
        lines(&report(
            &[(
                "plan.json",
                &plan(&[
                    role,
                    policy,
                    bucket("aws_s3_bucket.old", taken),
                    bucket("aws_s3_bucket.new", "logs").created(),
                ]),
            )],
            &[],
        ))
    };
    assert_eq!(found("assets"), NONE);
    assert_eq!(
        found("logs"),
        [
            "certain collides: aws_s3_bucket.new -> aws_s3_bucket.old",
            "certain orphaned: aws_iam_role.app -> aws_iam_role_policy.logs"
        ]
    );
}

#[test]
fn an_accepted_failure_hides_nothing_behind_it() {
    let fresh = report(&[("plan.json", &role_that_creates_first()), ("rules.toml", &json!(ACCEPT))], &[]);
    assert!(fresh.findings.iter().any(|finding| finding.is_claim() && finding.child == "aws_iam_role_policy.logs"));
    assert_eq!(endings(&fresh), []);

    let stored = json!(report(&[("plan.json", &role_that_creates_first())], &[]).to_json());
    let reopened = report(&[("report.json", &stored), ("rules.toml", &json!(ACCEPT))], &[]);
    assert_eq!((reopened.verdict.level, reopened.fails(Some(Confidence::Likely), false)), (Level::Damage, true));
    assert_eq!(reopened.verdict.hidden, "The accepted failures uncover 1 more finding.");

    let both = format!("{ACCEPT}\n[[accept]]\nchild = 'aws_iam_role_policy.logs'\nreason = 'It applies twice.'");
    assert!(
        !report(&[("report.json", &stored), ("rules.toml", &json!(both))], &[]).fails(Some(Confidence::Likely), false)
    );
}

#[test]
fn a_what_if_meets_guards_too() {
    let table = |is_protected| {
        plan(&[resource(
            "aws_dynamodb_table.t",
            json!({ "id": "t", "name": "t", "deletion_protection_enabled": is_protected }),
        )])
    };
    let protected = report(&[("plan.json", &table(true))], &["aws_dynamodb_table.t"]);
    assert_eq!(protected.verdict.hidden, "The apply would fail.");
    assert_eq!(lines(&report(&[("plan.json", &table(false))], &["aws_dynamodb_table.t"])), NONE);
}

#[test]
fn a_stored_report_whose_steps_lead_nowhere_is_refused() {
    let stored = serde_json::to_value(report(&[("plan.json", &role_that_creates_first())], &[])).unwrap();
    for place in [
        "/apply/failures/0/step",
        "/apply/steps/0/resource",
        "/apply/steps/1/after/0",
        "/apply/failures/0/then/0/resource",
        "/findings/0/step",
    ] {
        let mut broken = stored.clone();
        *broken.pointer_mut(place).unwrap() = json!(99);
        let inputs = crate::sketch::inputs(&[("report.json", &broken)]);
        assert_eq!(
            orphanmap_core::Analysis::new(&inputs).err().unwrap()[0].problem,
            orphanmap_core::Problem::BrokenReport,
            "{place}"
        );
    }
}
