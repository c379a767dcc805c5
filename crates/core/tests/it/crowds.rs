//! Many resources of one name. Each is found however many there are, or the verdict says that it was not.

use std::collections::BTreeSet;

use orphanmap_core::Report;
use orphanmap_core::report::{Level, NoteKind, PartialReason};
use serde_json::{Value, json};

use crate::sketch::{Sketch, judge, lines, plan, report, resource};

const MANY: usize = 40;

fn role(address: &str, name: &str, account: usize) -> Sketch {
    resource(address, json!({ "id": name, "name": name, "arn": format!("arn:aws:iam::{account:012}:role/{name}") }))
}

/// In each account, one workspace replaces the role `deploy`, and another has a policy on it.
fn accounts(has_policy: impl Fn(usize) -> bool) -> Report {
    let mut files: Vec<(String, Value)> = Vec::new();
    for account in 0..MANY {
        let replaced = role("aws_iam_role.deploy", "deploy", account).replaced();
        files.push((format!("{account}/iam.json"), plan(&[replaced])));
        let policy = resource("aws_iam_role_policy.logs", json!({ "role": "deploy" }));
        let app = plan(&[role("aws_iam_role.own", "app", account), policy]);
        files.extend(has_policy(account).then(|| (format!("{account}/app.json"), app)));
    }
    report(&Vec::from_iter(files.iter().map(|(name, plan)| (name.as_str(), plan))), &[])
}

#[test]
fn every_account_has_its_own_finding() {
    let report = accounts(|_| true);
    let pairs = BTreeSet::from_iter(report.findings.iter().map(|f| (f.parent_plan.clone(), f.child_plan.clone())));
    assert_eq!(pairs, (0..MANY).map(|n| (format!("{n}/iam.json"), format!("{n}/app.json"))).collect());
    assert!(report.findings.iter().all(|finding| finding.is_claim()) && report.partial.is_empty());
}

#[test]
fn the_last_account_is_not_passed_over() {
    let report = accounts(|account| account == MANY - 1);
    assert_eq!(Vec::from_iter(report.findings.iter().map(|f| f.parent_plan.as_str())), ["39/iam.json"]);
}

#[test]
fn twins_without_a_rule_are_told_apart_by_their_container() {
    let family = |n: usize| {
        let values =
            |id: &str, key: &str| json!({ "id": format!("t{n}/{id}"), key: "main", "project": format!("t{n}") });
        let grant = resource(&format!("acme_database_grant.g[\"t{n}/ro\"]"), values("main/ro", "database"));
        [
            resource(&format!("acme_database.d[\"t{n}\"]"), values("main", "name")).replaced(),
            grant.refers("database", "acme_database.d"),
        ]
    };
    let line = |n| format!("likely orphaned: acme_database.d[\"t{n}\"] -> acme_database_grant.g[\"t{n}/ro\"]");
    let found = lines(&judge(&Vec::from_iter((0..MANY).flat_map(family))));
    assert_eq!(BTreeSet::from_iter(found), (0..MANY).map(line).collect());
}

#[test]
fn a_removed_entry_is_found_among_many_that_share_each_of_its_values() {
    let entry =
        |n: usize| json!({ "cidr": format!("10.0.{}.0/24", n / MANY), "port": 8000 + n % MANY, "protocol": "tcp" });
    let entries: Vec<Value> = (0..MANY * MANY).map(entry).collect();
    let mut own = entry(MANY * MANY - 1);
    own["firewall_id"] = json!("fw-1");
    let firewall = resource("acme_firewall.f", json!({ "id": "fw-1", "rule": entries }));
    let report = judge(&[
        firewall.updated("rule", json!(entries[..entries.len() - 1])),
        resource("acme_firewall_rule.r", own).refers("firewall_id", "acme_firewall.f.id"),
    ]);
    assert_eq!(lines(&report), ["likely stripped: acme_firewall.f -> acme_firewall_rule.r"]);
}

#[test]
fn each_cluster_has_its_own_guest() {
    let family = |n: usize| {
        [
            resource(&format!("module.c[{n}].aws_eks_cluster.k"), json!({ "name": format!("k{n}") })).replaced(),
            resource(&format!("module.c[{n}].helm_release.h"), json!({ "name": "app" }))
                .depends_on("module.c.aws_eks_cluster.k"),
        ]
    };
    let report = judge(&Vec::from_iter((0..MANY).flat_map(family)));
    assert_eq!(report.not_judged.len(), MANY);
    for entry in &report.not_judged {
        assert_eq!(entry.dependants, [entry.address.replace("aws_eks_cluster.k", "helm_release.h")]);
    }
}

#[test]
fn every_renamed_namesake_gets_its_own_moved_block() {
    let family = |n: usize| {
        let values = json!({ "name": "jobs", "project": format!("p{n}") });
        let at = |name: &str| resource(&format!("acme_queue.{name}[\"{name}{n}\"]"), values.clone());
        [at("old").deleted(), at("new").created()]
    };
    let report = judge(&Vec::from_iter((0..MANY).flat_map(family)));
    let notes = report.notes.iter().filter(|note| note.kind == NoteKind::Moved).flat_map(|note| &note.fixes);
    let offered: BTreeSet<_> =
        notes.chain(report.groups.iter().flat_map(|group| &group.fixes)).filter_map(|fix| fix.hcl.clone()).collect();
    let block = |n| format!("moved {{\n  from = acme_queue.old[\"old{n}\"]\n  to   = acme_queue.new[\"new{n}\"]\n}}");
    assert_eq!(offered, (0..MANY).map(block).collect());
}

#[test]
fn a_trigger_by_key_is_offered_only_if_every_key_has_a_parent() {
    let is_offered = |extra_key: Option<&str>| {
        let policy = |key: &str, role: usize| {
            resource(&format!("aws_iam_role_policy.p[\"{key}\"]"), json!({ "role": format!("app{role}") }))
                .refers("role", "aws_iam_role.r")
        };
        let mut all = Vec::from_iter(extra_key.map(|key| policy(key, 1)));
        for n in 0..300 {
            let role = role(&format!("aws_iam_role.r[\"k{n:03}\"]"), &format!("app{n}"), 1);
            all.extend([if n == 0 { role.replaced() } else { role }, policy(&format!("k{n:03}"), n)]);
        }
        judge(&all).groups[0].fixes.iter().filter_map(|fix| fix.hcl.as_ref()).any(|hcl| hcl.contains("[each.key]"))
    };
    assert_eq!((is_offered(None), is_offered(Some("k298-extra"))), (true, false));
}

#[track_caller]
fn assert_cut_short(report: &Report, words: &str) {
    let mut limits = report.partial.iter().filter(|partial| partial.reason == PartialReason::Limit);
    assert!(limits.any(|partial| partial.message.contains(words)), "{:?}", report.partial);
    assert!(report.verdict.caveats.iter().any(|caveat| caveat.contains(words)));
    assert!(report.verdict.level != Level::NoneFound && report.fails(None, true));
}

#[test]
fn namesakes_that_nothing_tells_apart_make_the_verdict_partial() {
    let pair = |n: usize| {
        [
            role(&format!("aws_iam_role.r[{n}]"), "app", 1).replaced(),
            resource(&format!("aws_iam_role_policy.p[{n}]"), json!({ "role": "app" })),
        ]
    };
    assert_cut_short(&judge(&Vec::from_iter((0..400).flat_map(pair))), "Too many resources share a name");
}

#[test]
fn containers_that_list_children_of_one_name_leave_the_verdict_whole() {
    const GROUPS: usize = 400;
    let hub =
        resource("azurerm_resource_group.hub", json!({ "id": "/subscriptions/0/resourceGroups/hub", "name": "hub" }));
    let family = |n: usize| {
        let (id, name) = (format!("/subscriptions/0/resourceGroups/hub/providers/network/nsg-{n}"), format!("nsg-{n}"));
        let group =
            json!({ "id": id, "name": name, "resource_group_name": "hub", "security_rule": [{ "name": "web" }] });
        let rule = json!({
            "id": format!("{id}/securityRules/web"), "name": "web",
            "resource_group_name": "hub", "network_security_group_name": name,
        });
        [
            resource(&format!("azurerm_network_security_group.g[\"{n}\"]"), group)
                .depends_on("azurerm_resource_group.hub"),
            resource(&format!("azurerm_network_security_rule.r[\"{n}/web\"]"), rule)
                .depends_on("azurerm_network_security_group.g")
                .depends_on("azurerm_resource_group.hub"),
        ]
    };
    let mut input = plan(&Vec::from_iter((0..GROUPS).flat_map(family).chain([hub.replaced()])));
    let guard = json!({ "prevent_deletion_if_contains_resources": { "constant_value": false } });
    input["configuration"]["provider_config"]["azurerm"] =
        json!({ "name": "azurerm", "expressions": { "features": [{ "resource_group": [guard] }] } });
    let report = report(&[("plan.json", &input)], &[]);
    assert!(report.partial.is_empty(), "{:?}", report.partial);
    assert_eq!(report.findings.len(), 2 * GROUPS);
}

#[test]
fn every_other_limit_makes_the_verdict_partial() {
    let queue = || resource("acme_queue.q", json!({ "id": "q", "name": "jobs" })).replaced();
    let wide: serde_json::Map<_, _> = (0..1001).map(|n| (format!("a{n}"), json!(1))).collect();
    assert_cut_short(&judge(&[queue(), resource("acme_box.b", wide.into())]), "more than 1,000 attributes");

    let with_rule = |link: &str, child: Value| {
        let rule = format!("[[rule]]\nparent = 'acme_queue'\nchild = 'acme_box'\nlink = {link}\neffect = 'deletes'");
        report(&[("plan.json", &plan(&[queue(), resource("acme_box.b", child)])), ("rules.toml", &json!(rule))], &[])
    };
    assert_cut_short(&with_rule("{ id = '{id}/**' }", json!({ "id": format!("q{}", "/x".repeat(200)) })), "128 parts");
    let list = Vec::from_iter((0..200).map(|n| n.to_string()));
    assert_cut_short(&with_rule("{ a = '{id}', b = '{name}' }", json!({ "a": list, "b": list })), "combinations");

    let mut tangled = plan(&[queue().forced_by("name", Some(json!("tasks")))]);
    tangled["configuration"]["root_module"]["resources"][0]["expressions"]["name"] =
        json!({ "references": Vec::from_iter((0..5000).map(|n| format!("var.v{n}x"))) });
    assert_cut_short(&report(&[("plan.json", &tangled)], &[]), "4,096 references");
}
