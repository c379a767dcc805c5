//! Plans of real modules, and what their applies did. The modules' licence differs, so they lie beside the checkout.

use std::collections::BTreeSet;

use orphanmap_core::Report;

use crate::support::{fixture, inputs_of, report_of};

fn open(name: &str) -> Option<Report> {
    let path = format!("../../shared/module-plans/{name}.json");
    if !fixture(&path).exists() {
        eprintln!("skipped: there is no ../shared/module-plans beside the checkout");
        return None;
    }
    Some(report_of(&inputs_of(&[&path])))
}

fn claims(report: &Report) -> BTreeSet<String> {
    let claims = report.findings.iter().filter(|finding| finding.is_claim());
    claims.map(|finding| format!("{} {}", finding.mechanism().word(), finding.parent)).collect()
}

#[test]
fn a_fix_in_a_registry_module_goes_through_an_input_and_only_inputs_that_are_set_are_blamed() {
    for (name, call, line) in [
        ("iam-replace-user", "module.user", "force_destroy = true"),
        ("vpc-cidr", "module.vpc", r#"cidr = "10.0.0.0/16""#),
        ("vpc-db-subnet-cidr", "module.vpc", r#"database_subnets = ["10.0.21.0/24", "10.0.22.0/24"]"#),
    ] {
        let Some(report) = open(name) else { return };
        let mut fixes = report.groups.iter().flat_map(|group| &group.fixes);
        let fix = fixes.find(|fix| fix.hcl.as_deref() == Some(line)).unwrap();
        assert_eq!((fix.place[0].as_str(), &fix.module_source), (call, &None));
        let origins = Vec::from_iter(report.replacements.iter().flat_map(|entry| &entry.origins));
        assert!(!origins.iter().any(|origin| origin.contains("use_ipam_pool") || origin.contains("ipv6_native")));
    }
}

#[test]
fn plans_that_went_through_have_no_claim() {
    for report in ["vpc-db-subnet-cidr", "vpc-nat-per-az", "vpc-tags"].into_iter().filter_map(open) {
        assert_eq!(claims(&report), BTreeSet::new());
    }
}

#[test]
fn plans_that_failed_have_what_happened() {
    for (name, expected) in [
        ("vpc-add-az-first", &["collides module.vpc.aws_subnet.public[2]"][..]),
        (
            "iam-replace-user",
            &["blocked module.user.aws_iam_user.this[0]", "orphaned module.user.aws_iam_user.this[0]"],
        ),
        (
            "eight-edits",
            &[
                "collides module.fn.aws_iam_role.lambda[0]",
                r#"collides module.alb.aws_lb_target_group.this["app"]"#,
                "orphaned module.ecr.aws_ecr_repository.this[0]",
                "overwritten module.logs.aws_s3_bucket_policy.this[0]",
            ],
        ),
        (
            "six-edits",
            &[
                "collides module.fn.aws_lambda_function.this[0]",
                "collides module.table.aws_dynamodb_table.this[0]",
                r#"blocked module.events.aws_cloudwatch_event_rule.this["orders"]"#,
            ],
        ),
    ] {
        let Some(found) = open(name).as_ref().map(claims) else { continue };
        assert!(expected.iter().all(|claim| found.contains(*claim)), "{name}: {found:#?}");
        assert!(
            !found
                .iter()
                .any(|claim| claim.starts_with("orphaned module.fn") || claim.starts_with("blocked module.alb")),
            "{name}: {found:#?}"
        );
    }
}

#[test]
fn one_more_zone_leaves_the_gateway_deleted() {
    let Some(report) = open("vpc-add-az-first") else { return };
    assert!(report.apply.unwrap().left_deleted.contains(&"module.vpc.aws_nat_gateway.this[0]".to_owned()));
}
