//! What the source adds: places, causes behind locals, and `lifecycle`.

use orphanmap_core::report::NoteKind;
use orphanmap_core::{Action, Analysis, Confidence, Report};
use serde_json::json;

use crate::sketch::{NONE, Sketch, inputs, lines, notes, plan, resource};
use crate::sourced::{add_files, files_in, review, with_source, written};
use crate::support::inputs_of;

fn place(report: &Report) -> String {
    report.replacements[0].location.as_ref().unwrap().to_string()
}

#[test]
fn a_value_is_followed_through_a_module_and_each_to_its_local() {
    let report = with_source(&review("service-inputs", str::to_owned), &[]);
    assert!(report.replacements.iter().all(|entry| entry.location.as_ref().unwrap().to_string() == "main.tf:8"));
    let finding = report.findings.iter().find(|finding| finding.child.ends_with("lifecycle_policy.this")).unwrap();
    assert_eq!(finding.location.as_ref().unwrap().to_string(), "../modules/service/main.tf:17");
    assert!(report.resources.iter().all(|resource| resource.location.is_some()));
}

#[test]
fn a_value_is_followed_to_where_it_is_written() {
    let queue = resource("acme_queue.q", json!({ "id": "q-1", "tier": "old-a" })).refers("tier", "local.tier");
    let queue = [queue.forced_by("tier", Some(json!("new-a")))];
    for (locals, line) in [
        ("tier = \"new-a\"", 5),
        ("tier = \"${local.age}-a\"\nage = \"new\"", 6),
        ("tier = local.all.b.tier\nall = {\na = { tier = \"new-a\" }\nb = { tier = \"new-a\" }\n}", 8),
        ("tier = lookup(merge(local.a, {}), \"k\", null)\na = {\nk = true ? \"new-a\" : \"x\"\n}", 7),
        ("tier = [for v in local.all : v.t][0]\nall = [\n{ t = \"new-a\" }\n]", 7),
        ("tier = merge(local.a, local.b).k\na = { k = \"new-a\" }\nb = { k = \"new-a\" }", 7),
        ("tier = local.on ? \"new-a\" : \"old-a\"\non = true", 6),
        ("tier = local.other\nother = local.tier", 2),
    ] {
        let text = format!("resource \"acme_queue\" \"q\" {{\ntier = local.tier\n}}\nlocals {{\n{locals}\n}}\n");
        assert_eq!(
            place(&with_source(&written(&queue, &[("main.tf", &text)]), &[])),
            format!("main.tf:{line}"),
            "{locals}"
        );
    }
}

#[test]
fn a_variable_is_found_in_the_file_that_has_the_plans_value() {
    let queue = resource("acme_queue.q", json!({ "id": "q-1", "tier": "old" })).refers("tier", "var.tier");
    let mut plan = plan(&[queue.forced_by("tier", Some(json!("new")))]);
    plan["variables"] = json!({ "tier": { "value": "new" } });
    plan["configuration"]["root_module"]["variables"] = json!({ "tier": {} });
    let files = [
        ("main.tf", "resource \"acme_queue\" \"q\" { tier = var.tier }\nvariable \"tier\" {}"),
        ("terraform.tfvars", "tier = \"old\""),
        ("envs/prod.tfvars", "\ntier = \"new\""),
    ];
    assert_eq!(place(&with_source(&add_files(inputs(&[("plan.json", &plan)]), &files), &[])), "envs/prod.tfvars:2");
}

#[test]
fn a_cause_is_followed_through_a_dynamic_block() {
    let queue = resource("acme_queue.q", json!({ "id": "q-1" })).replaced();
    let feed = resource("acme_feed.f", json!({ "id": "f-1", "from": [{ "of": "q-1" }] })).without_expression("from");
    let text = r#"resource "acme_queue" "q" {}
        locals { all = [{ id = acme_queue.q.id }] }
        resource "acme_feed" "f" {
          dynamic "from" {
            for_each = local.all
            iterator = one
            content { of = one.value.id }
          }
        }"#;
    let report = with_source(&written(&[queue, feed.forced_by("from", None)], &[("main.tf", text)]), &[]);
    assert_eq!(report.replacements[0].origins, ["The new value follows `acme_queue.q`, which is replaced."]);
    assert_eq!(place(&report), "main.tf:2");
}

fn role_and_policy() -> Vec<Sketch> {
    let policy = resource("aws_iam_role_policy.p", json!({ "id": "app:p", "role": "app" }));
    vec![
        resource("aws_iam_role.r", json!({ "id": "app", "name": "app" })),
        policy.refers("role", "aws_iam_role.r.name"),
    ]
}

fn suppose(sketches: &[Sketch], [of_role, of_policy, more]: [&str; 3]) -> Report {
    let text = format!(
        "resource \"aws_iam_role\" \"r\" {{\nname = \"app\"\nlifecycle {{ {of_role} }}\n}}\n\
         resource \"aws_iam_role_policy\" \"p\" {{\nrole = aws_iam_role.r.name\nlifecycle {{ {of_policy} }}\n}}\n{more}"
    );
    with_source(&written(sketches, &[("main.tf", &text)]), &["aws_iam_role.r"])
}

#[test]
fn a_what_if_honours_a_trigger_that_fires() {
    let orphaned = ["certain orphaned: aws_iam_role.r -> aws_iam_role_policy.p"];
    for (watched, is_protected) in
        [("aws_iam_role.r.id", true), ("aws_iam_role.r", true), ("aws_iam_role.r.name", false)]
    {
        let report = suppose(&role_and_policy(), ["", &format!("replace_triggered_by = [{watched}]"), ""]);
        assert_eq!(lines(&report), orphaned[usize::from(is_protected)..], "{watched}");
        assert_eq!(report.fragile.is_empty(), is_protected, "{watched}");
        assert_eq!(notes(&report, NoteKind::Assumption), NONE);
    }
    let relay =
        resource("terraform_data.relay", json!({ "id": "x", "input": "app" })).refers("input", "aws_iam_role.r.id");
    let block = "resource \"terraform_data\" \"relay\" { input = aws_iam_role.r.id }";
    let (all, ignoring) = (
        [role_and_policy(), vec![relay]].concat(),
        block.replace("{ input", "{\nlifecycle { ignore_changes = [input] }\ninput").replace("id }", "id\n}"),
    );
    for (watched, block, is_protected) in [("", block, true), (".id", block, false), ("", &ignoring, false)] {
        let report = suppose(&all, ["", &format!("replace_triggered_by = [terraform_data.relay{watched}]"), block]);
        assert_eq!(lines(&report), orphaned[usize::from(is_protected)..], "{watched} {block}");
    }
}

#[test]
fn a_what_if_honours_creating_first_also_by_inheritance() {
    for lifecycles in [["create_before_destroy = true", "", ""], ["", "create_before_destroy = true", ""]] {
        assert_eq!(
            lines(&suppose(&role_and_policy(), lifecycles)),
            ["certain collides: aws_iam_role.r -> aws_iam_role.r"]
        );
    }
}

#[test]
fn a_what_if_stops_at_prevent_destroy_and_leaves_nothing_deleted() {
    let triggered = "\nprevent_destroy = true\nreplace_triggered_by = [aws_iam_role.r.id]\n";
    for (lifecycles, refusing) in
        [(["prevent_destroy = true", "", ""], "aws_iam_role.r"), (["", triggered, ""], "aws_iam_role_policy.p")]
    {
        let report = suppose(&role_and_policy(), lifecycles);
        assert_eq!(lines(&report), [format!("certain refused: {refusing} -> {refusing}")]);
        assert!(report.groups[0].explanation.contains("`prevent_destroy`"));
        assert_eq!(report.groups[0].fixes[0].hcl.as_deref(), Some("lifecycle {\n  prevent_destroy = false\n}"));
        assert_eq!(report.apply.unwrap().left_deleted, NONE);
    }
}

#[test]
fn the_source_shows_a_negated_setting() {
    let setting = "features {\nresource_group {\nprevent_deletion_if_contains_resources = !var.allow_destroy\n}\n}";
    let mut files = files_in("cases/azure-resource-group-replace-guarded/after");
    files.iter_mut().for_each(|(_, text)| *text = text.replace("features {}", setting));
    files.push(("variables.tf".to_owned(), "variable \"allow_destroy\" { default = false }".to_owned()));
    let report = with_source(&add_files(inputs_of(&["faults/negated-setting.json"]), &files), &[]);
    assert_eq!((report.verdict.counts.blocked, report.verdict.counts.orphaned), (2, 0));
    assert!(report.findings.iter().all(|finding| finding.confidence == Confidence::Certain));
}

#[test]
fn the_lines_of_a_block_hide_every_secret_and_show_the_rest() {
    let values = json!({ "id": "d-1", "tier": "Gold-XL", "password": "left-right-secret", "note": "x" });
    let database = resource("acme_db.d", values).refers("password", "local.left").without_expression("note");
    let text = r#"resource "acme_db" "d" {
          tier     = "Gold-XL" # was leak
          password = "${local.left}-right-secret"
          provisioner "local-exec" {
            command     = "login -pleak"
            environment = { API_TOKEN = "leak" }
          }
          connection { private_key = <<-KEY
            leak
            KEY
          }
        }
        locals { left = "left" }"#
        .replace("connection { ", "connection {\n");
    let inputs = written(&[database], &[("main.tf", &text)]);
    assert_eq!(with_source(&inputs, &[]).resources[0].action, Action::NoOp);
    let shown = Analysis::new(&inputs)
        .unwrap()
        .excerpts(0)
        .remove(0)
        .lines
        .iter()
        .map(|line| line.to_lowercase())
        .collect::<String>();
    assert!(shown.contains("\"gold-xl\"") && shown.contains("local.left"), "{shown}");
    assert!(!shown.contains("leak") && !shown.contains("right"), "{shown}");
}
