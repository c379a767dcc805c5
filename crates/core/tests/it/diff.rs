//! A resource's change reads as Terraform prints it.

use orphanmap_core::Analysis;
use serde_json::{Value, json};

use crate::support::inputs_of;
use crate::written::{diff_text, entry, inputs_from, plan_with};

fn diff_of(change: Value, with_unchanged: bool) -> String {
    let inputs = inputs_from(plan_with([entry("acme_box.a", &["update"], change)]).to_string());
    format!("\n{}", diff_text(&Analysis::new(&inputs).unwrap(), 0, with_unchanged))
}

fn edit(before: Value, after: Value) -> String {
    diff_of(json!({ "before": { "x": before }, "after": { "x": after } }), false)
}

#[test]
fn says_what_forces_what_is_unknown_and_what_is_sensitive() {
    let change = json!({
        "before": { "id": "a", "name": "n", "pin": "1", "size": 1, "zones": ["1"], "dns": [{ "host": "a", "ttl": 5 }] },
        "after": { "name": "n", "pin": "2", "size": 1, "zones": ["2"], "dns": [{ "host": "b", "ttl": 5 }] },
        "after_unknown": { "id": true },
        "after_sensitive": { "pin": true },
        "replace_paths": [["dns", 0, "host"], ["zones", 0]],
    });
    let expected = r#"
~ id = "a" → (known after apply)
  name = "n"
~ pin = (sensitive) → (sensitive)
~ zones = ["1"] → ["2"] # forces replacement
~ dns {
~   host = "a" → "b" # forces replacement
    # (1 unchanged attribute hidden)
  }
  # (1 unchanged attribute hidden)
"#;
    assert_eq!(diff_of(change.clone(), false), expected);
    let whole = diff_of(change, true);
    assert!(whole.contains("  size = 1\n") && whole.contains("    ttl = 5\n") && !whole.contains("hidden"));
}

#[test]
fn blocks_of_a_set_pair_by_value_and_then_by_name() {
    let rule = |name: &str, port: u16| json!({ "name": name, "port": port });
    let change = json!({
        "before": { "rule": [rule("ftp", 21), rule("ssh", 22), rule("web", 80)] },
        "after": { "rule": [rule("ssh", 22), rule("web", 443)] },
        "replace_paths": [["rule"]],
    });
    let expected = r#"
- rule { # forces replacement
-   name = "ftp"
-   port = 21
  }
~ rule { # forces replacement
    name = "web"
~   port = 80 → 443
  }
  # (1 unchanged rule block hidden)
"#;
    assert_eq!(diff_of(change, false), expected);
}

#[test]
fn lists_show_what_goes_what_comes_and_a_new_order() {
    let expected = "\n~ x = [\n-   2\n+   5\n    # (2 unchanged elements hidden)\n  ]\n";
    assert_eq!(edit(json!([1, 2, 3]), json!([1, 5, 3])), expected);
    assert_eq!(edit(json!([1, 2]), json!([2, 1])), "\n~ x = [1, 2] → [2, 1]\n");
    assert!(edit(json!([{ "a": 1 }, { "a": 2 }]), json!([{ "a": 2 }, { "a": 1 }])).contains("what stood at 2, 1 now"));
    let unknown =
        json!({ "before": { "x": [1] }, "after": { "x": [1, null] }, "after_unknown": { "x": [false, true] } });
    assert!(diff_of(unknown, false).contains("+   (known after apply)"));
}

#[test]
fn json_strings_are_opened() {
    let policy = |actions: Value| json!(json!({ "Statement": [{ "Action": actions, "Effect": "Allow" }] }).to_string());
    let expected = r#"
~ x = jsonencode({
~   Statement = [
~     {
~       Action = [
+         "s3:Put"
          # (1 unchanged element hidden)
        ]
        Effect = "Allow"
      }
    ]
  })
"#;
    assert_eq!(edit(policy(json!(["s3:Get"])), policy(json!(["s3:Get", "s3:Put"]))), expected);
    assert!(edit(json!("{\"a\":1}"), json!("{ \"a\": 1 }")).contains("only spacing"));
    assert_eq!(edit(json!("{}"), json!("[1]")), "\n~ x = \"{}\" → \"[1]\"\n");
}

#[test]
fn scripts_are_compared_by_line() {
    let expected = "\n~ x = <<-EOT\n    a\n    b\n    # (2 lines hidden)\n    e\n    f\n-   g\n+   \\u001bG\n  EOT\n";
    assert_eq!(edit(json!("a\nb\nc\nd\ne\nf\ng\n"), json!("a\nb\nc\nd\ne\nf\n\u{1b}G\n")), expected);
    assert_eq!(edit(json!("a\nb"), json!("a\r\nb")), "\n~ x = \"a\\nb\" → \"a\\r\\nb\"\n");
}

#[test]
fn keys_and_values_stay_text_and_numbers_stay_exact() {
    let expected = "\n+ x = {\n+   \"a b\" = \"$${c}\"\n+   big = 18446744073709551615\n  }\n";
    assert_eq!(edit(Value::Null, json!({ "a b": "${c}", "big": u64::MAX })), expected);
}

#[test]
fn a_huge_diff_is_cut_until_more_is_asked_for() {
    let change = json!({ "after": { "x": Vec::from_iter(0..100_000) } });
    let inputs = inputs_from(plan_with([entry("acme_box.a", &["create"], change)]).to_string());
    let diff = Analysis::new(&inputs).unwrap().diff(0, true).unwrap();
    assert!(diff.is_cut && diff.lines.len() == 600);
    let whole = Analysis::new(&inputs).unwrap().diff_up_to(0, true, usize::MAX).unwrap();
    assert!(!whole.is_cut && whole.lines[100_000].text == "99999");
}

fn recorded(file: &str, address: &str) -> String {
    let inputs = inputs_of(&[&format!("faults/{file}")]);
    let analysis = Analysis::new(&inputs).unwrap();
    diff_text(&analysis, analysis.report().find(address).unwrap(), false)
}

#[track_caller]
fn assert_shows(diff: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(diff.contains(phrase), "{phrase:?} is not in:\n{diff}"));
}

#[test]
fn no_changed_line_is_folded_away() {
    assert_shows(&recorded("diffs-1.json", "aws_ssm_document.f_script"), &["| sh"]);
    let removed = recorded("diffs-2.json", "aws_ssm_document.f_del");
    assert!(!removed.lines().any(|line| line.starts_with('-') && line.contains("hidden")), "{removed}");
    assert_shows(&removed, &["-   line 100\n"]);
}

#[test]
fn a_very_long_text_shows_just_its_changed_lines() {
    let old: Vec<String> = (0..9000).map(|n| format!("line {n}\n")).collect();
    let mut new = old.clone();
    new[8000] = "edited\n".to_owned();
    new.splice(10..10, ["added\n".to_owned()]);
    let diff = edit(json!(old.concat()), json!(new.concat()));
    let changed: Vec<&str> = diff.lines().filter(|line| line.starts_with(['+', '-'])).collect();
    assert_eq!(changed, ["+   added", "-   line 8000", "+   edited"]);
}

#[test]
fn a_line_end_that_changes_beside_another_change_is_shown() {
    assert_shows(
        &edit(json!("a\nb\nc"), json!("a\r\nb\nC\n")),
        &["+   a\\r", "+   C", "+   # (a line break at the end)"],
    );
}

#[test]
fn a_long_value_shows_the_part_that_differs() {
    let long = |middle: &str| json!(format!("{0}{middle}{0}", "x".repeat(5000)));
    let near = "x".repeat(100);
    assert_eq!(edit(long("old"), long("new")), format!("\n~ x = …{near}old{near}… → …{near}new{near}…\n"));
    assert_shows(&edit(Value::Null, long("new")), &["new"]);
    assert_shows(&edit(json!(format!("a\n{}", long("old"))), json!(format!("a\n{}", long("new")))), &["old", "new"]);
}

#[test]
fn what_tells_a_rule_or_a_statement_apart_stays_in_view() {
    assert_shows(&recorded("diffs-1.json", "aws_security_group.e_sg"), &["from_port = 22", "protocol = \"tcp\""]);
    assert_shows(&recorded("diffs-2.json", "aws_iam_policy.d_deny"), &["Effect = \"Deny\"", "Sid = \"DenyDanger\""]);
    let swapped = recorded("diffs-2.json", "aws_iam_policy.e_sid");
    assert_shows(&swapped, &["\"s3:X\"", "\"s3:Y\""]);
    assert!(!swapped.contains('→'), "{swapped}");
}

#[test]
fn a_policy_is_shown_as_a_document_with_its_conditions() {
    let unknown = recorded("diffs-1.json", "aws_iam_policy.n_unknown");
    assert_shows(&unknown, &["- policy = jsonencode({", "Action = \"s3:GetObject\"", "+ policy = (known after apply)"]);
    assert_shows(&recorded("diffs-1.json", "aws_iam_policy.d_secretsmanager"), &["\"dev\" → \"prod\"", "\"repo:*\""]);
}
