//! Which addresses are taken for one object: by the catalog, by a user's rules file, and by inference.

use orphanmap_core::{Analysis, Report};
use serde_json::{Value, json};

use crate::sketch::{NONE, Sketch, findings, inputs, judge, lines, plan, report, resource};

fn with_rules(rules: &str, sketches: &[Sketch]) -> Report {
    report(&[("plan.json", &plan(sketches)), ("rules.toml", &json!(rules))], &[])
}

fn renamed(type_name: &str, values: Value) -> [Sketch; 2] {
    [
        resource(&format!("{type_name}.old"), values.clone()).deleted(),
        resource(&format!("{type_name}.new"), values).created(),
    ]
}

#[test]
fn an_id_that_is_built_from_arguments_is_a_key() {
    assert_eq!(
        findings(&renamed("acme_queue", json!({ "id": "eu/jobs", "name": "jobs", "zone": "eu" }))),
        ["likely collides: acme_queue.new -> acme_queue.old"]
    );
    assert_eq!(
        findings(&renamed("acme_queue_grant", json!({ "id": "jobs:ops", "queue": "jobs", "team": "ops" }))),
        ["likely erased: acme_queue_grant.old -> acme_queue_grant.new"]
    );
}

#[test]
fn a_name_beside_a_generated_id_is_no_key_and_the_verdict_says_so() {
    let report = judge(&renamed("acme_queue", json!({ "id": "q-4711", "name": "jobs" })));
    assert_eq!(lines(&report), ["possible collides: acme_queue.new -> acme_queue.old"]);
    assert!(report.verdict.checked.ends_with("1 create was not checked for collisions: no key is known for the type."));
}

#[test]
fn a_create_with_a_before_does_not_collide_with_itself() {
    let mut plan = plan(&[resource("aws_iam_role.new", json!({ "name": "jobs" })).created()]);
    plan["resource_changes"][0]["change"]["before"] = json!({ "name": "jobs" });
    assert_eq!(lines(&report(&[("plan.json", &plan)], &[])), NONE);
}

#[test]
fn the_providers_identity_is_a_key() {
    let mut plan = plan(&renamed("acme_queue", json!({ "id": "q-4711", "name": "jobs" })));
    plan["resource_changes"][0]["change"]["before_identity"] = json!({ "name": "jobs", "account": "main" });
    assert_eq!(lines(&report(&[("plan.json", &plan)], &[])), ["likely collides: acme_queue.new -> acme_queue.old"]);
}

#[test]
fn an_inferred_key_keeps_namesakes_in_other_places_apart() {
    let queue = |address, cluster| resource(address, json!({ "id": "jobs", "name": "jobs", "cluster_id": cluster }));
    assert_eq!(findings(&[queue("acme_queue.a", "c1"), queue("acme_queue.b", "c2").created()]), NONE);
    assert_eq!(
        findings(&[queue("acme_queue.a", "c1"), queue("acme_queue.b", "c1").created()]),
        ["likely collides: acme_queue.b -> acme_queue.a"]
    );
}

#[test]
fn two_addresses_with_one_id_are_one_object_even_without_a_key() {
    let vpc = |address| resource(address, json!({ "id": "vpc-1", "cidr_block": "10.0.0.0/16" }));
    assert_eq!(
        findings(&[vpc("aws_vpc.old").deleted(), vpc("aws_vpc.new")]),
        ["likely erased: aws_vpc.old -> aws_vpc.new"]
    );
    let number = |address| resource(address, json!({ "id": "5", "max": 9 }));
    assert_eq!(findings(&[number("random_integer.a").deleted(), number("random_integer.b")]), NONE);
}

#[test]
fn ranges_collide_where_they_overlap_in_one_network() {
    let subnet = |address, vpc, range| resource(address, json!({ "id": address, "vpc_id": vpc, "cidr_block": range }));
    let beside = |vpc, range| {
        findings(&[subnet("aws_subnet.a", "vpc-1", "10.0.4.0/22"), subnet("aws_subnet.b", vpc, range).created()])
    };
    for overlapping in ["10.0.4.0/22", "10.0.7.0/24", "10.0.0.0/16"] {
        assert_eq!(beside("vpc-1", overlapping), ["certain collides: aws_subnet.b -> aws_subnet.a"], "{overlapping}");
    }
    assert_eq!(beside("vpc-1", "10.0.8.0/24"), NONE);
    assert_eq!(beside("vpc-2", "10.0.4.0/22"), NONE);
}

#[test]
fn a_child_of_a_renamed_parent_cannot_collide_since_it_waits_for_that() {
    let group = |address| resource(address, json!({ "id": "g", "name": "shop" }));
    let plan = |address| resource(address, json!({ "id": "p", "name": "web", "resource_group_name": "shop" }));
    let found = findings(&[
        group("azurerm_resource_group.old").deleted(),
        plan("azurerm_service_plan.old").refers("resource_group_name", "azurerm_resource_group.old.name").deleted(),
        group("azurerm_resource_group.new").created(),
        plan("azurerm_service_plan.new").refers("resource_group_name", "azurerm_resource_group.new.name").created(),
    ]);
    assert_eq!(found, ["likely collides: azurerm_resource_group.new -> azurerm_resource_group.old"]);
}

#[test]
fn a_child_that_names_its_renamed_parent_by_an_unknown_id_moves_with_it() {
    let bucket = |module| {
        resource(&format!("module.{module}.aws_s3_bucket.this"), json!({ "id": "assets", "bucket": "assets" }))
    };
    let versioning = |module| {
        resource(
            &format!("module.{module}.aws_s3_bucket_versioning.this"),
            json!({ "id": "assets", "bucket": "assets" }),
        )
        .refers("bucket", "aws_s3_bucket.this.id")
    };
    let report = judge(&[
        bucket("old").deleted(),
        versioning("old").deleted(),
        bucket("new").created(),
        versioning("new").updated_to_unknown("bucket").created(),
    ]);
    let fixes =
        report.groups.iter().flat_map(|group| &group.fixes).chain(report.notes.iter().flat_map(|note| &note.fixes));
    let moves: Vec<&String> = fixes.filter_map(|fix| fix.hcl.as_ref()).collect();
    assert_eq!(moves, ["moved {\n  from = module.old\n  to   = module.new\n}"]);
    let successor =
        report.resources.iter().rfind(|old| old.address.contains("old.aws_s3_bucket_v")).unwrap().created_as;
    assert_eq!(report.resources[successor.unwrap()].address, "module.new.aws_s3_bucket_versioning.this");
}

#[test]
fn workspaces_share_keys_only_in_one_account() {
    let role = |address, name: &str, account| {
        resource(address, json!({ "id": name, "name": name, "arn": format!("arn:aws:iam::{account}:role/{name}") }))
    };
    let against = |account| {
        let (first, second) = (
            plan(&[role("aws_iam_role.a", "app", 1)]),
            plan(&[role("aws_iam_role.b", "app", account).created(), role("aws_iam_role.c", "ci", account)]),
        );
        lines(&report(&[("first.json", &first), ("second.json", &second)], &[]))
    };
    assert_eq!(against(1), ["likely collides: aws_iam_role.b -> aws_iam_role.a"]);
    assert_eq!(against(2), NONE);
}

#[test]
fn a_crowd_of_equal_writers_is_quiet_and_one_that_differs_is_found() {
    let writer = |n: usize, days| {
        resource(&format!("acme_setting.s[{n}]"), json!({ "id": "s", "box": "b", "days": days })).created()
    };
    let rules = "[[key]]\ntype = 'acme_setting'\nparts = ['box']\ntaken = 'overwrites'";
    let mut all: Vec<Sketch> = (0..500).map(|n| writer(n, 7)).collect();
    assert_eq!(
        with_rules(rules, &all).verdict.hidden,
        "No hidden damage found. For `acme` that rests on inference alone: there are no rules."
    );
    all.push(writer(999, 8));
    assert_eq!(lines(&with_rules(rules, &all)), ["certain overwritten: acme_setting.s[999] -> acme_setting.s[0]"]);
}

#[test]
fn a_rules_file_states_keys_and_guards_and_takes_the_place_of_the_catalogs_key() {
    let queue = resource("acme_queue.q", json!({ "id": "q-1", "name": "jobs", "locked": true }));
    let key = "[[key]]\ntype = 'acme_queue'\nparts = ['name']\ntaken = 'fails'";
    assert_eq!(
        lines(&with_rules(key, &[queue.clone().replaced_create_first()])),
        ["certain collides: acme_queue.q -> acme_queue.q"]
    );

    let guarded = with_rules(
        "[[guard]]\ntype = 'acme_queue'\nwhen = { locked = true }\nlift = 'locked = false'",
        &[queue.deleted()],
    );
    assert_eq!(lines(&guarded), ["certain refused: acme_queue.q -> acme_queue.q"]);
    assert!(guarded.groups[0].fixes.iter().any(|fix| fix.hcl.as_deref() == Some("locked = false")));

    let roles = renamed("aws_iam_role", json!({ "id": "app", "name": "app" }));
    assert_eq!(findings(&roles).len(), 1);
    assert_eq!(lines(&with_rules("[[key]]\ntype = 'aws_iam_role'\nparts = []", &roles)), NONE);
}

#[test]
fn a_key_with_a_mistake_is_refused_with_its_line() {
    let inputs = inputs(&[
        ("plan.json", &plan(&[])),
        ("rules.toml", &json!("\n[[key]]\ntype = 'acme_queue'\nparts = ['name']")),
    ]);
    let error = Analysis::new(&inputs).unwrap().errors()[0].to_string();
    assert_eq!(error, r#"rules.toml: line 2: expected `taken = "fails"` or `taken = "overwrites"`"#);
}

#[test]
fn a_secret_name_is_in_no_finding_or_fix() {
    let mut plan =
        plan(&[resource("aws_iam_role.app", json!({ "id": "S3CRET-name", "name": "S3CRET-name", "name_prefix": "" }))
            .replaced_create_first()]);
    for mask in ["before_sensitive", "after_sensitive"] {
        plan["resource_changes"][0]["change"][mask] = json!({ "name": true });
    }
    let report = report(&[("plan.json", &plan)], &[]);
    assert_eq!(lines(&report), ["certain collides: aws_iam_role.app -> aws_iam_role.app"]);
    assert!(!report.to_json().contains("S3CRET"));
}
