//! The limits, and input that is built to be slow or deep.

use orphanmap_core::input::{MAX_BYTES, Position};
use orphanmap_core::{Origin, Problem};
use serde_json::{Value, json};

use crate::input_forms::gzip;
use crate::written::{entry, everything_shown, inputs_from, plan_with, problem_of, report_from, unchanged};

fn nested(depth: usize, inner: &str) -> String {
    format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth))
}

#[test]
fn the_size_limit_counts_all_files_after_unpacking() {
    let megabyte = gzip(&[b' '; 1 << 20]);
    let mut inputs = inputs_from("{}");
    assert_eq!(inputs.room(), MAX_BYTES - 2);
    inputs.add("bomb.json.gz", megabyte.repeat(MAX_BYTES >> 20), Origin::Named);
    inputs.add("zeros.json", vec![0; MAX_BYTES - 1], Origin::Named);
    assert_eq!(Vec::from_iter(inputs.errors().iter().map(|error| &error.problem)), [&Problem::TooLarge; 2]);
}

#[test]
fn nesting_stops_at_100_in_sections_that_are_read_and_those_that_are_skipped() {
    for section in ["configuration", "novelty"] {
        let start = format!("{{\"resource_changes\":[],\"{section}\":");
        assert_eq!(report_from(format!("{start}{}}}", nested(99, ""))).plans.len(), 1);
        for depth in [100, 1_000_000] {
            let position = Position { line: 1, column: start.len() + 100 };
            assert_eq!(problem_of(format!("{start}{}}}", nested(depth, ""))), Problem::TooDeep(position));
        }
    }
    assert!(matches!(problem_of("[".repeat(1_000_000)), Problem::TooDeep(_)));
}

#[test]
fn json_strings_may_nest_without_end() {
    let escape = |text: &str| text.replace('\\', "\\u005c").replace('"', "\\u0022");
    let innermost = r#"{"password": "S3CRET-innermost"}"#.to_owned();
    let inside_each_other = (0..200).fold(innermost, |inner, _| nested(90, &format!("\"{}\"", escape(&inner))));
    for policy in [nested(100_000, "1"), inside_each_other] {
        let sides = json!({ "before": { "id": "a", "policy": policy }, "after": { "id": "a", "policy": "{}" } });
        let shown = everything_shown(&plan_with([entry("aws_sqs_queue.a", &["update"], sides)]));
        assert!(shown.contains("policy = ") && !shown.contains("S3CRET"));
    }
}

#[test]
fn a_huge_name_is_not_copied_into_every_instance() {
    let (name, instances) = ("n".repeat(100_000), vec![json!({ "type": "acme_box" }); 1000]);
    let raw = json!({ "serial": 1, "resources": [{ "type": "acme_box", "name": name, "instances": instances }] });
    let shown =
        json!({ "format_version": "0.1", "values": { "root_module": { "address": name, "resources": instances } } });
    for state in [raw, shown] {
        assert!(matches!(problem_of(state.to_string()), Problem::WrongShape { what: "state", .. }));
    }
}

fn folder(number: usize, parent: usize, actions: &[&str]) -> Value {
    let values = json!({ "id": format!("folders/{number}"), "name": format!("folders/{number}"), "parent": format!("folders/{parent}") });
    entry(&format!("google_folder.f[{number}]"), actions, json!({ "before": values, "after": values }))
}

#[test]
fn a_chain_of_10_000_parents_and_a_cycle_end() {
    for first_parent in [usize::MAX, 9_999] {
        let chain = (1..10_000).map(|number| folder(number, number - 1, &["no-op"]));
        let report = report_from(plan_with(chain.chain([folder(0, first_parent, &["delete", "create"])])).to_string());
        assert!(report.links.len() >= 9_999 && !report.findings.is_empty());
        assert!(report.findings.iter().all(|finding| finding.parent == "google_folder.f[0]"));
    }
}

#[test]
fn ten_thousand_namesakes_do_not_link_each_with_each() {
    let roles = (0..5_000).map(|n| unchanged(&format!("aws_iam_role.r[{n}]"), json!({ "id": "app", "name": "app" })));
    let policies = (0..5_000).map(|n| unchanged(&format!("aws_iam_role_policy.p[{n}]"), json!({ "role": "app" })));
    let report = report_from(plan_with(roles.chain(policies)).to_string());
    assert!((5_000..=50_000).contains(&report.links.len()), "{}", report.links.len());
}
