//! Users store reports and rules files. The samples in `tests/frozen` are never edited.

use serde_json::{Value, json};

use crate::support::{FORMATS, Folder, ORPHANS, acme_plan, column, fixture, pipe, report, run};

const RULES: &str = "frozen/rules-1.toml";
const REPORT: &str = "frozen/report-1.json";

/// Everything in `stored` is still in `opened`, which may have more keys.
fn assert_kept(stored: &Value, opened: &Value, path: &str) {
    match (stored, opened) {
        (Value::Object(members), _) => {
            members.iter().for_each(|(key, member)| assert_kept(member, &opened[key], &format!("{path}.{key}")));
        }
        (Value::Array(items), Value::Array(kept)) if items.len() == kept.len() => {
            items.iter().zip(kept).for_each(|(item, kept)| assert_kept(item, kept, &format!("{path}[]")));
        }
        _ => assert_eq!(stored, opened, "{path}"),
    }
}

#[test]
fn the_frozen_report_opens_whole() {
    assert_kept(&serde_json::from_slice(&fixture(REPORT)).unwrap(), &report(&[REPORT]), "report");
}

#[test]
fn the_frozen_report_is_written_in_every_format_and_still_fails() {
    for format in FORMATS {
        let outcome = run(&["check", REPORT, "--format", format]);
        assert_eq!((outcome.status, outcome.error.as_str()), (1, ""), "{format}");
        outcome.assert_prints(&["amsterdam"]);
    }
}

#[test]
fn the_frozen_rules_file_keeps_its_meaning() {
    let folder = Folder::new();
    let report = report(&[&folder.add("plan.json", acme_plan("a")), ORPHANS, "--rules", RULES]);
    let outcomes: Vec<Value> = (report["findings"].as_array().unwrap().iter())
        .map(|finding| json!([finding["child"], finding["kind"], finding["confidence"], finding["accepted"]]))
        .collect();
    assert_eq!(outcomes.len(), 3);
    for expected in [
        json!([r#"acme_subscription.main["a"]"#, "orphaned", "certain", null]),
        json!(["azurerm_traffic_manager_endpoint.amsterdam", "orphaned", "certain", null]),
        json!(["azurerm_traffic_manager_endpoint.dublin[0]", "orphaned", "certain", "Dublin is being retired."]),
    ] {
        assert!(outcomes.contains(&expected), "{expected} is not in {outcomes:?}");
    }
    assert!(report["verdict"]["losses"].to_string().contains("1 queue"), "{}", report["verdict"]);
}

#[test]
fn every_rule_of_the_frozen_rules_file_is_read() {
    let rules = String::from_utf8(fixture(RULES)).unwrap();
    let reasons: Vec<&str> =
        rules.lines().filter_map(|line| line.strip_prefix("why = \"")?.strip_suffix('"')).collect();
    assert_eq!(reasons.len(), rules.matches("[[rule]]").count());
    run(&["rules", "acme_queue", "--rules", RULES]).assert_prints(&reasons);
}

#[test]
fn a_report_with_keys_from_a_later_release_opens() {
    let mut later = report(&[ORPHANS]);
    later["added_later"] = json!({ "any": ["thing"] });
    later["findings"][0]["added_later"] = json!(1);
    let opened = pipe(later.to_string(), &["check", "-", "--format", "json"]).json();
    assert_eq!(column(&opened, "findings", "child"), column(&later, "findings", "child"));
}

#[test]
fn a_later_format_version_is_refused_by_name() {
    let mut later = report(&[ORPHANS]);
    later["format_version"] = json!("2");
    pipe(later.to_string(), &["check", "-"]).assert_refused(&["format_version"]);
    let folder = Folder::new();
    run(&["rules", "--rules", &folder.add("later.toml", "format_version = '2'")]).assert_refused(&["format_version"]);
}

#[test]
fn a_report_with_words_from_a_later_release_opens_whole() {
    let mut later = report(&[ORPHANS]);
    later["partial"] = json!([{ "plan": ORPHANS, "reason": "added_later", "message": "It is new." }]);
    later["notes"] = json!([{ "kind": "added_later", "message": "It is new too." }]);
    assert_eq!(pipe(later.to_string(), &["check", "-", "--format", "json"]).json(), later);
}
