//! Shapes that would make naive work grow with the square of the plan, or never end.

use serde_json::json;

use crate::sketch::{Sketch, judge, lines, plan, report, resource};

const SIZE: usize = 300;

const FOLDERS: &str = r#"
[[rule]]
parent = "acme_folder"
child = "acme_folder"
link = { parent = "{name}" }
effect = "deletes"
"#;

/// Folders that each lie in the one that `parent_of` gives, with the first replaced.
fn folders(parent_of: impl Fn(usize) -> usize) -> orphanmap_core::Report {
    let folder = |n: usize| {
        let values = json!({ "id": format!("f{n}"), "name": format!("f{n}"), "parent": format!("f{}", parent_of(n)) });
        let folder = resource(&format!("acme_folder.f[{n}]"), values);
        if n == 0 { folder.replaced() } else { folder }
    };
    let plan = plan(&(0..SIZE).map(folder).collect::<Vec<_>>());
    report(&[("plan.json", &plan), ("rules.toml", &json!(FOLDERS))], &[])
}

#[test]
fn a_long_chain_falls_whole_and_via_keeps_its_end() {
    let report = folders(|n| n.wrapping_sub(1));
    assert_eq!(report.findings.len(), SIZE - 1);
    let last = report.findings.iter().find(|finding| finding.child == "acme_folder.f[299]").unwrap();
    assert_eq!((last.parent.as_str(), last.via.len()), ("acme_folder.f[0]", 16));
    assert_eq!(last.via.last().unwrap(), "acme_folder.f[298]");
}

#[test]
fn a_cycle_ends_where_it_began() {
    let report = folders(|n| (n + SIZE - 1) % SIZE);
    assert_eq!(report.findings.len(), SIZE - 1);
    assert!(report.findings.iter().all(|finding| finding.child != finding.parent));
}

#[test]
fn one_name_in_many_scopes_links_only_within_each() {
    let family = |n: usize| -> [Sketch; 2] {
        let (module, project) = (format!("module.m[{n}]"), format!("p{n}"));
        let queue = resource(&format!("{module}.acme_queue.q"), json!({ "name": "jobs", "project": project }));
        let policy = resource(&format!("{module}.acme_queue_policy.p"), json!({ "queue": "jobs", "project": project }));
        [if n % 3 == 1 { queue.replaced() } else { queue }, policy.refers("queue", "acme_queue.q.name")]
    };
    let found = lines(&judge(&(0..SIZE).flat_map(family).collect::<Vec<_>>()));
    let line = |n| format!("likely orphaned: module.m[{n}].acme_queue.q -> module.m[{n}].acme_queue_policy.p");
    let mut expected: Vec<String> = (1..SIZE).step_by(3).map(line).collect();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn twins_that_differ_only_in_their_key_are_told_apart() {
    let family = |n: usize| -> [Sketch; 2] {
        let queue = resource(&format!("acme_queue.q[{n}]"), json!({ "id": format!("q{n}"), "name": "jobs" }));
        let policy = resource(&format!("acme_queue_policy.p[{n}]"), json!({ "queue": "jobs" }));
        [if n == 200 { queue.replaced() } else { queue }, policy.refers("queue", "acme_queue.q")]
    };
    let all: Vec<Sketch> = (0..SIZE).flat_map(family).collect();
    assert_eq!(lines(&judge(&all)), ["likely orphaned: acme_queue.q[200] -> acme_queue_policy.p[200]"]);
}

#[test]
fn a_resource_too_wide_to_weigh_is_not_judged() {
    let wide = (0..1001).map(|n| (format!("a{n}_queue"), json!("jobs"))).collect::<serde_json::Map<_, _>>();
    let policy = resource("acme_queue_policy.p", wide.into()).refers("a0_queue", "acme_queue.q.name");
    let report = judge(&[resource("acme_queue.q", json!({ "name": "jobs" })).replaced(), policy]);
    assert!(report.findings.is_empty());
    assert_eq!(report.not_judged[0].dependants, ["acme_queue_policy.p"]);
}
