//! What must hold for any plan. The seed is fixed, so that a failure can be run again.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRng};
use serde_json::{Value, json};

use crate::support::fixture;
use crate::written::{entry, everything_shown, plan_with, report_from, unchanged};

static RECORDED: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut folders: Vec<_> = std::fs::read_dir(fixture("cases")).unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    folders.iter().filter_map(|folder| std::fs::read_to_string(folder.join("plan.json")).ok()).collect()
});

fn recorded() -> impl Strategy<Value = usize> {
    0..RECORDED.len()
}

fn plan_number(case: usize) -> Value {
    serde_json::from_str(&RECORDED[case]).unwrap()
}

fn findings(plan: &Value) -> BTreeSet<String> {
    let all = report_from(plan.to_string()).findings.into_iter();
    all.map(|f| format!("{:?} {:?} {} {}", f.kind, f.confidence, f.parent, f.child)).collect()
}

fn shuffle_resources(value: &mut Value, rng: &mut TestRng) {
    for (key, inner) in value.as_object_mut().into_iter().flatten() {
        match inner {
            Value::Array(items) if ["resource_changes", "resources", "child_modules"].contains(&key.as_str()) => {
                items.sort_by_cached_key(|_| rng.next_u32());
                items.iter_mut().for_each(|item| shuffle_resources(item, rng));
            }
            _ if ["before", "after", "expressions"].contains(&key.as_str()) => {}
            _ => shuffle_resources(inner, rng),
        }
    }
}

/// Puts a prefix, which differs from block to block, before each resource's name wherever `type.name` is written.
fn rename(text: &str, types: &BTreeSet<&str>, salt: u8) -> String {
    let mut parts = Vec::from_iter(text.split('.').map(str::to_owned));
    for at in (1..parts.len()).rev() {
        let before = parts[at - 1].rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap();
        if types.contains(before) {
            let letter = b'a' + (parts[at].as_bytes()[0] ^ salt ^ before.len() as u8) % 26;
            parts[at].insert_str(0, &format!("{}_", char::from(letter)));
        }
    }
    parts.join(".")
}

/// A value that holds the secret somewhere, and a mask that marks only that place.
fn holding_secret() -> impl Strategy<Value = (Value, Value)> {
    let leaf =
        ("[a-z :/]{0,6}", "[a-z @]{0,6}").prop_map(|(start, end)| (json!(format!("{start}§{end}")), json!(true)));
    leaf.prop_recursive(4, 8, 1, |inner| {
        (inner, "[a-m]{1,6}", 0..4).prop_map(|((value, mask), key, shape)| match shape {
            0 => (json!(["other", value]), json!([false, mask])),
            1 => (json!({ &key: value, "name": "other" }), json!({ &key: mask })),
            2 => (json!([{ &key: value }]), json!([{ &key: mask }])),
            _ => (json!(json!({ &key: value }).to_string()), json!(true)),
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_order_of_resources_changes_nothing(case in recorded(), mut rng in Just(()).prop_perturb(|(), rng| rng)) {
        let mut plan = plan_number(case);
        let before = report_from(plan.to_string());
        shuffle_resources(&mut plan, &mut rng);
        prop_assert_eq!(report_from(plan.to_string()), before);
    }

    #[test]
    fn a_consistent_renaming_changes_no_finding(case in recorded(), salt: u8) {
        let plan = plan_number(case);
        let types = plan["resource_changes"].as_array().unwrap().iter().map(|entry| entry["type"].as_str().unwrap()).collect();
        let renamed = rename(&RECORDED[case], &types, salt);
        prop_assert_ne!(&renamed, &RECORDED[case]);
        let expected: BTreeSet<String> = findings(&plan).iter().map(|finding| rename(finding, &types, salt)).collect();
        prop_assert_eq!(findings(&serde_json::from_str(&renamed).unwrap()), expected);
    }

    #[test]
    fn unrelated_resources_change_no_finding(case in recorded(), others in prop::collection::vec(("[a-z]{10}", 0..3_usize), 1..30)) {
        let mut plan = plan_number(case);
        let before = findings(&plan);
        let entries = plan["resource_changes"].as_array_mut().unwrap();
        for (at, (name, action)) in others.into_iter().enumerate() {
            let address = format!("{}.{name}", entries[at]["type"].as_str().unwrap_or("acme_box"));
            let values = json!({ "id": name, "name": name });
            let actions = [&["no-op"][..], &["update"], &["delete", "create"]][action];
            entries.push(entry(&address, actions, json!({ "before": values, "after": values })));
        }
        prop_assert_eq!(findings(&plan), before);
    }

    #[test]
    fn no_secret_survives(end in r#"[ -~é\n]{2,120}"#, (copy, _) in holding_secret(), (original, mask) in holding_secret(), as_key: bool) {
        let secret = format!("S3CRET{end}");
        let sides = json!({ "before": { "x": fill(&original, &secret) }, "before_sensitive": { "x": mask } });
        let variable = json!({ "variables": { "v": { "sensitive": true, "default": secret } } });
        let copy = if as_key { json!({ &secret: 1 }) } else { fill(&copy, &secret) };
        let forced = json!({ "before": { "id": "a", "x": copy }, "after": { "x": [copy] }, "replace_paths": [["x"]] });
        let mut plan = plan_with([
            entry("acme_box.marked", &["delete"], sides),
            entry("acme_box.forced", &["delete", "create"], forced),
            unchanged("acme_box_item.idle", json!({ "box": "a", "x": copy })),
        ]);
        plan["configuration"] = json!({ "root_module": variable });
        prop_assert!(!everything_shown(&plan).contains("S3CRET"));
    }
}

/// Puts the secret in place of `§`, escaped as often as JSON strings lie around it.
fn fill(value: &Value, secret: &str) -> Value {
    match value {
        Value::String(text) => match serde_json::from_str::<Value>(text) {
            Ok(inner) => json!(fill(&inner, secret).to_string()),
            Err(_) => json!(text.replace('§', secret)),
        },
        Value::Array(items) => items.iter().map(|item| fill(item, secret)).collect(),
        _ => value.as_object().unwrap().iter().map(|(key, inner)| (key, fill(inner, secret))).collect(),
    }
}
