//! Fixes as edits: which are safe, and the text that they leave.

use orphanmap_core::{Analysis, Fix, Inputs, Report};
use serde_json::json;

use crate::recorded::folder_of;
use crate::sketch::{Sketch, judge, resource};
use crate::sourced::{add_files, files_in, fixed, review, with_source, written};
use crate::support::{inputs_of, report_of};

const ROLE: &str = "resource \"aws_iam_role\" \"r\" {\n  name = \"app\"\n}\n";
const TRIGGER: &str = "replace_triggered_by = [aws_iam_role.r.id]";

fn family() -> Vec<Sketch> {
    let policy = resource("aws_iam_role_policy.p", json!({ "id": "app:p", "role": "app" }));
    vec![
        resource("aws_iam_role.r", json!({ "id": "app", "name": "app" })).replaced(),
        policy.refers("role", "aws_iam_role.r.name"),
    ]
}

fn policy(body: &str) -> String {
    format!(
        "resource \"aws_iam_role_policy\" \"p\" {}",
        body.replace("ROLE", "role = aws_iam_role.r.name").replace("TRIGGER", TRIGGER)
    )
}

fn with_policy(text: &str) -> Inputs {
    written(&family(), &[("role.tf", ROLE), ("policy.tf", text)])
}

fn recommended(report: &Report, finding: usize) -> &Fix {
    &report.groups[report.findings[finding].group].fixes[report.findings[finding].fix.unwrap()]
}

#[test]
fn a_trigger_joins_any_layout_and_a_second_run_changes_nothing() {
    for (before, after) in [
        ("{\n  ROLE\n}\n", "{\n  ROLE\n\n  lifecycle {\n    TRIGGER\n  }\n}\n"),
        ("{ ROLE } # why", "{\n  ROLE\n\n  lifecycle {\n    TRIGGER\n  }\n} # why"),
        ("{\n  ROLE\n  lifecycle {}\n}", "{\n  ROLE\n  lifecycle {\n    TRIGGER\n  }\n}"),
        (
            "{\n  lifecycle { ignore_changes = [name] } # a\n  ROLE            # b\n}",
            "{\n  lifecycle {\n    ignore_changes = [name]\n\n    TRIGGER\n  }                          # a\n  ROLE # b\n}",
        ),
        (
            "{\n  ROLE\n  lifecycle {\n    replace_triggered_by = [a_b.c]\n  }\n}",
            "{\n  ROLE\n  lifecycle {\n    replace_triggered_by = [a_b.c, aws_iam_role.r.id]\n  }\n}",
        ),
        (
            "{\n  ROLE\n  lifecycle {\n    replace_triggered_by = [\n      a_b.c # why\n    ]\n  }\n}",
            "{\n  ROLE\n  lifecycle {\n    replace_triggered_by = [\n      a_b.c, # why\n      aws_iam_role.r.id,\n    ]\n  }\n}",
        ),
    ] {
        for (mark, line_break) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let [before, after] =
                [before, after].map(|body| format!("{mark}# Größe\n{}", policy(body)).replace('\n', line_break));
            assert_eq!(fixed(&with_policy(&before)).as_ref(), Some(&after));
            assert_eq!(fixed(&with_policy(&after)), None);
        }
    }
}

#[track_caller]
fn assert_unsafe(inputs: &Inputs, words: &str) {
    assert_eq!(fixed(inputs), None);
    let report = with_source(inputs, &[]);
    let doubts = Vec::from_iter(
        report.groups.iter().flat_map(|group| &group.fixes).filter_map(|fix| fix.unsafe_because.as_ref()),
    );
    assert!(doubts.iter().any(|doubt| doubt.contains(words)), "{doubts:?}");
}

fn case(name: &str) -> Inputs {
    let folder = folder_of(name);
    add_files(inputs_of(&[&format!("{folder}/plan.json")]), &files_in(&format!("{folder}/after")))
}

#[test]
fn a_trigger_that_could_do_harm_is_not_written() {
    for (setting, words) in [("prevent_destroy", "has `prevent_destroy`"), ("create_before_destroy", "creates first")] {
        assert_unsafe(&with_policy(&policy(&format!("{{\nROLE\nlifecycle {{ {setting} = true }}\n}}"))), words);
    }
    assert_unsafe(&case("aws-aurora-encryption-blocked-by-instance"), "would be destroyed");
    assert_unsafe(&case("gcp-bigquery-location-blocked-by-tables"), "with its contents");
    assert_unsafe(&case("postgres-targeted-replace-orphans-schemas"), "outside `-target`");

    let reader = resource("acme_job.j", json!({ "id": "j", "note": "x" })).refers("note", "aws_iam_role_policy.p.id");
    let text = policy("{ ROLE }\nresource \"acme_job\" \"j\" { note = aws_iam_role_policy.p.id }");
    assert_unsafe(
        &written(&[family(), vec![reader]].concat(), &[("role.tf", ROLE), ("p.tf", &text)]),
        "could replace `acme_job.j`",
    );
}

#[test]
fn a_trigger_that_fires_another_is_not_written() {
    let text = policy(
        "{ ROLE }\nresource \"acme_db\" \"d\" {\nlifecycle { replace_triggered_by = [aws_iam_role_policy.p] }\n}",
    );
    let all = [family(), vec![resource("acme_db.d", json!({ "id": "d" }))]].concat();
    assert_unsafe(&written(&all, &[("role.tf", ROLE), ("p.tf", &text)]), "could replace `acme_db.d`");
}

#[test]
fn a_move_that_contradicts_one_in_the_source_is_not_written() {
    let role = |address| resource(address, json!({ "id": "app", "name": "app" }));
    let renamed = [role("aws_iam_role.old").deleted(), role("aws_iam_role.r").created()];
    for (from, to) in [("other", "r"), ("old", "other"), ("r", "old")] {
        let moved = format!("moved {{\nfrom = aws_iam_role.{from}\nto = aws_iam_role.{to}\n}}");
        assert_unsafe(&written(&renamed, &[("role.tf", ROLE), ("moved.tf", &moved)]), "says otherwise");
    }
}

#[test]
fn nothing_is_written_to_json_an_override_a_link_or_a_download() {
    let (plain, role) = (policy("{ ROLE }"), ("role.tf", ROLE));
    let json = r#"{"resource": {"aws_iam_role_policy": {"p": {"role": "${aws_iam_role.r.name}"}}}}"#;
    assert_unsafe(&written(&family(), &[role, ("p.tf.json", json)]), "is JSON");
    assert_unsafe(&written(&family(), &[role, ("p.tf", &plain), ("override.tf", &policy("{}"))]), "override");
    let mut linked = written(&family(), &[role]);
    linked.add_source("p.tf", Ok(plain.into_bytes()), true);
    assert_unsafe(&linked, "symbolic link");

    let folder = folder_of("vault-git-module-orphans-roles");
    let module = files_in(&format!("{folder}/module"))
        .into_iter()
        .map(|(name, text)| (format!(".terraform/modules/approle/{name}"), text));
    let manifest = r#"{"Modules": [{"Key": "approle", "Dir": ".terraform/modules/approle"}]}"#.to_owned();
    let files = Vec::from_iter(module.chain([(".terraform/modules/modules.json".to_owned(), manifest)]));
    let inputs = add_files(case("vault-git-module-orphans-roles"), &files);
    assert!(with_source(&inputs, &[]).resources.iter().all(|resource| resource.location.is_some()));
    let rewrites = Analysis::new(&inputs).unwrap().safe_fixes(0, "").unwrap().rewrites;
    assert!(rewrites.iter().all(|rewrite| !rewrite.path.contains(".terraform")), "{rewrites:?}");
}

#[test]
fn a_patch_stops_short_of_a_secret() {
    let near = policy("{\n  ROLE\n  # password: LEAK\n  #   leak\n}\n\nlocals {\n  unused = \"LEAK-Xy\"\n}\n");
    let report = with_source(&with_policy(&near), &[]);
    let expected = format!(
        "--- a/policy.tf\n+++ b/policy.tf\n@@ -5,3 +5,7 @@\n+\n+  lifecycle {{\n+    {TRIGGER}\n+  }}\n }}\n \n locals {{\n"
    );
    assert_eq!(report.plans[0].patch.as_ref(), Some(&expected));
    assert!(!report.to_json().contains("LEAK"));

    let within = with_policy(&policy("{ ROLE } # password: LEAK\n"));
    assert!(!with_source(&within, &[]).to_json().contains("LEAK"));
    assert_eq!(Analysis::new(&within).unwrap().safe_fixes(0, "").unwrap().diff, "");
    assert!(fixed(&within).unwrap().contains(TRIGGER));
}

#[test]
fn a_link_by_id_is_written_where_the_name_is_read_unless_others_read_it_there() {
    let (by_name, by_id) = ("value = aws_iam_role.this.name", "value = aws_iam_role.this.id");
    let module = fixed(&review("service-inputs", str::to_owned)).unwrap();
    assert!(module.contains(by_id) && !module.contains(by_name));
    assert_eq!(module.matches("replace_triggered_by").count(), 3);
    assert_eq!(
        fixed(&review("service-inputs", |text| if text.contains(by_name) { module.clone() } else { text.to_owned() })),
        None
    );

    let shared = |text: &str| {
        text.replace(
            "net = data.terraform_remote_state.net.outputs",
            "net = { web_sg_id = module.service[\"api\"].role_name }",
        )
    };
    assert!(fixed(&review("service-inputs", shared)).unwrap().contains(by_name));
}

#[test]
fn a_fix_that_is_not_safe_has_its_patch_too() {
    let report = with_source(&review("service-inputs", str::to_owned), &[]);
    let undo = report.groups[0].fixes.iter().find(|fix| fix.title.contains("value that it has now")).unwrap();
    assert!(!undo.safe && !undo.recommended && recommended(&report, 0).safe);
    assert_eq!((undo.edits[0].file.as_str(), undo.edits[0].line), ("main.tf", 8));
    assert!(undo.edits[0].text.contains("encryption = \"AES256\""));
}

fn moves(report: &Report) -> Vec<String> {
    let fixes =
        report.groups.iter().flat_map(|group| &group.fixes).chain(report.notes.iter().flat_map(|note| &note.fixes));
    let blocks = fixes
        .filter_map(|fix| fix.hcl.as_deref())
        .flat_map(|hcl| hcl.split("\n\n"))
        .filter(|block| block.starts_with("moved"));
    let sides =
        |block: &str| Vec::from_iter(block.lines().filter_map(|line| Some(line.split_once("= ")?.1))).join(" > ");
    std::collections::BTreeSet::from_iter(blocks.map(sides)).into_iter().collect()
}

#[test]
fn a_refactor_gets_every_move_without_source_and_one_block_for_a_module() {
    let expected = [
        "aws_cloudwatch_log_group.audit > aws_cloudwatch_log_group.audit_trail",
        "aws_dynamodb_table.t[0] > aws_dynamodb_table.t[\"orders\"]",
        "aws_dynamodb_table.t[1] > aws_dynamodb_table.t[\"carts\"]",
        "aws_dynamodb_table.t[2] > aws_dynamodb_table.t[\"payments\"]",
        "aws_s3_bucket.uploads > module.uploads.aws_s3_bucket.this",
        "aws_s3_bucket_public_access_block.uploads > module.uploads.aws_s3_bucket_public_access_block.this",
        "aws_s3_bucket_versioning.uploads > module.uploads.aws_s3_bucket_versioning.this",
        "aws_sns_topic.alerts > aws_sns_topic.ops",
        "module.assets > module.static",
    ];
    let report = report_of(&inputs_of(&["reviews/refactor.json"]));
    assert_eq!(moves(&report), expected);
    assert_eq!(report.resources.iter().filter(|resource| resource.created_as.is_some()).count(), 11);
    assert_eq!(fixed(&review("refactor", str::to_owned)).unwrap().matches("moved {").count(), expected.len());
}

#[test]
fn a_module_moves_as_one_only_if_all_of_it_goes_one_way() {
    let role = |address: &str, name| resource(address, json!({ "id": name, "name": name }));
    let renamed = |pairs: &[(&str, &str)]| {
        let all = pairs
            .iter()
            .zip(["a", "b"])
            .flat_map(|((from, to), name)| [role(from, name).deleted(), role(to, name).created()]);
        moves(&judge(&Vec::from_iter(all)))
    };
    let first = ("module.a[0].aws_iam_role.r", "module.b[0].aws_iam_role.r");
    assert_eq!(
        renamed(&[first, ("module.a[1].aws_iam_role.r", "module.b[1].aws_iam_role.r")]),
        ["module.a > module.b"]
    );
    assert_eq!(
        renamed(&[first, ("module.a[1].aws_iam_role.r", "module.c.aws_iam_role.r")]),
        ["module.a[0] > module.b[0]", "module.a[1] > module.c"]
    );
    assert_eq!(
        renamed(&[first, ("module.a[0].aws_iam_role.s", "aws_iam_role.s")])[0],
        format!("{} > {}", first.0, first.1)
    );
    assert_eq!(
        renamed(&[("aws_iam_role.a[0]", "aws_iam_role.b[0]"), ("aws_iam_role.a[1]", "aws_iam_role.b[1]")]),
        ["aws_iam_role.a > aws_iam_role.b"]
    );
}

#[test]
fn a_move_is_not_safe_if_the_parent_may_be_replaced_under_its_children() {
    let role = |name: &str, path| {
        resource(&format!("aws_iam_role.{name}"), json!({ "id": "app", "name": "app", "path": path }))
    };
    let policy = |name: &str| {
        let policy =
            resource(&format!("aws_iam_role_policy.{name}"), json!({ "id": "app:p", "name": "p", "role": "app" }));
        policy.refers("role", &format!("aws_iam_role.{name}.name"))
    };
    for (path, is_safe) in [("/", true), ("/svc/", false)] {
        let report =
            judge(&[role("a", "/").deleted(), policy("a").deleted(), role("b", path).created(), policy("b").created()]);
        assert_eq!(recommended(&report, 0).hcl.as_ref().unwrap().matches("moved {").count(), 2);
        assert_eq!(recommended(&report, 0).safe, is_safe);
    }
}

#[test]
fn a_saved_plan_and_a_peering_get_code_to_copy() {
    let report = judge(&family());
    let flags = report.groups[0].fixes.iter().find_map(|fix| fix.plan_shell.as_deref());
    assert_eq!(flags, Some("terraform plan \\\n  -replace='aws_iam_role_policy.p' \\\n  -out=tfplan"));
    let peered = report_of(&case("azure-vnet-peered-address-space"));
    let applied = files_in("cases/azure-vnet-peered-address-space-resynced/after")
        .into_iter()
        .map(|(_, text)| text)
        .collect::<String>();
    assert!(recommended(&peered, 0).hcl.as_ref().unwrap().lines().all(|line| applied.contains(line)));
}
