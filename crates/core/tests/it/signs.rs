//! The harms that inference finds beside a plain orphan or block, and what it says where it cannot decide.

use serde_json::{Value, json};

use crate::recorded::{Case, Score};
use crate::sketch::{NONE, Sketch, findings, judge, lines, plan, report, resource};

#[test]
fn the_reported_faults_are_right() {
    let names = [
        "bigip-node-address-blocked-by-attachment",
        "bigip-node-address-triggered-attachment-safe",
        "kubernetes-labels-update-strips-annotations",
        "kubernetes-labels-own-field-manager-safe",
    ];
    let score = Score::of(names.map(Case::read), |_| {});
    assert_eq!((score.right, score.noise.len()), (4, 0), "{score}");
}

#[test]
fn it_says_where_it_cannot_tell_a_refusal_from_a_loss() {
    let report = Case::read("bigip-node-address-blocked-by-attachment").report_with(|_| {});
    assert!(report.findings[0].undecided);
    assert_eq!(report.groups[0].title, "1 attachment blocks this replacement, or is lost");
    for text in [&report.groups[0].explanation, &report.verdict.caveats[0]] {
        assert!(text.contains("cannot tell a refusal from a loss"), "{text}");
    }
    let policy = resource("acme_queue_policy.p", json!({ "queue": "jobs" }));
    assert!(!judge(&[resource("acme_queue.q", json!({ "name": "jobs" })).replaced(), policy]).findings[0].undecided);
}

#[test]
fn a_rule_about_other_children_moves_no_guess() {
    let plan = plan(&[
        resource("acme_team.t", json!({ "name": "ops" })).replaced(),
        resource("acme_webhook.w", json!({ "team": "ops" })).refers("team", "acme_team.t.name"),
    ]);
    let rule = "[[rule]]\nparent = 'acme_team'\nchild = 'acme_rota'\nlink = { team = '{name}' }\neffect = 'blocks'\n";
    for rules in ["", rule] {
        let report = report(&[("plan.json", &plan), ("rules.toml", &json!(rules))], &[]);
        assert_eq!(lines(&report), ["likely orphaned: acme_team.t -> acme_webhook.w"]);
    }
}

#[test]
fn a_whole_list_strips_the_single_entry_that_another_resource_writes() {
    let all = || {
        resource(
            "acme_team_members.all",
            json!({ "id": "ops", "team": "ops", "role": "dev", "members": ["ada", "bo"], "condition": [] }),
        )
    };
    let one = |name: &str, team, role, user| {
        resource(&format!("acme_team_member.{name}"), json!({ "team": team, "role": role, "user": user }))
    };
    let singles = [
        one("dropped", "ops", "dev", "bo"),
        one("kept", "ops", "dev", "ada"),
        one("other_team", "web", "dev", "bo"),
        one("other_role", "ops", "admin", "bo"),
        resource(
            "acme_team_member.by_night",
            json!({ "team": "ops", "user": "bo", "condition": [{ "hours": "0-6" }] }),
        ),
    ];
    let found = |whole: Sketch| findings(&[&[whole], &singles[..]].concat());
    assert_eq!(
        found(all().updated("members", json!(["ada"]))),
        ["likely stripped: acme_team_members.all -> acme_team_member.dropped"]
    );
    assert_eq!(found(all().updated("members", json!(["ada", "bo", "cy"]))), NONE);
    assert_eq!(found(all().replaced()), NONE);
    assert_eq!(found(all().deleted()).len(), 2);
}

#[test]
fn a_part_that_is_made_anew_loses_what_was_attached_to_it() {
    let listener = |port: u16, backend: u16, certificate| json!({ "lb_port": port, "instance_port": backend, "certificate": certificate });
    for (parent, child, attribute) in [
        ("acme_lb", "acme_lb_listener_policy", "load_balancer_port"),
        ("aws_elb", "aws_load_balancer_listener_policy", "load_balancer_port"),
        ("aws_elb", "aws_lb_cookie_stickiness_policy", "lb_port"),
    ] {
        let found = |after: Value| {
            let before =
                json!({ "id": "web", "name": "web", "listener": [listener(443, 80, "a"), listener(80, 443, "")] });
            let policy = json!({ "load_balancer_name": "web", "load_balancer": "web", attribute: 443 });
            findings(&[
                resource(&format!("{parent}.a"), before).updated("listener", after),
                resource(&format!("{child}.b"), policy),
            ])
        };
        let [harm] = found(json!([listener(443, 80, "b"), listener(80, 443, "")])).try_into().unwrap();
        assert!(
            harm.ends_with(&format!("stripped: {parent}.a -> {child}.b")) && !harm.starts_with("possible"),
            "{harm}"
        );
        assert_eq!(found(json!([listener(443, 80, "a"), listener(80, 443, "b")])), NONE, "{child}");
    }
}

#[test]
fn a_part_with_a_name_is_lost_only_with_that_name() {
    let found = |name: &str, size: u8| {
        let pools = |name: &str, size: u8| json!([{ "name": name, "size": size }]);
        let cluster = resource("acme_fleet.f", json!({ "id": "f-1", "pool": pools("web", 1) }))
            .updated("pool", pools(name, size));
        let scaler = resource("acme_scaler.s", json!({ "fleet_id": "f-1", "pool_name": "web" }));
        findings(&[cluster, scaler.refers("fleet_id", "acme_fleet.f.id")])
    };
    assert_eq!(found("web", 2), NONE);
    assert_eq!(found("api", 1), ["likely stripped: acme_fleet.f -> acme_scaler.s"]);
}

#[test]
fn a_name_deep_in_a_pod_template_is_missed_once_it_is_gone() {
    let metadata = |name, namespace| json!([{ "name": name, "namespace": namespace }]);
    let secret = || resource("kubernetes_secret_v1.db", json!({ "id": "shop/db", "metadata": metadata("db", "shop") }));
    let by_key = |name, key, optional| {
        let reference = json!([{ "name": name, "key": key, "optional": optional }]);
        json!({ "container": [{ "env": [{ "name": "PASSWORD", "value_from": [{ "secret_key_ref": reference }] }] }] })
    };
    let workloads = |namespace, pod: &Value| {
        let template = json!([{ "template": [{ "spec": [pod] }] }]);
        [
            resource("kubernetes_deployment_v1.a", json!({ "metadata": metadata("api", namespace), "spec": template })),
            resource(
                "kubernetes_cron_job_v1.a",
                json!({ "metadata": metadata("api", namespace), "spec": [{ "job_template": [{ "spec": template }] }] }),
            ),
        ]
    };
    let uses = [
        by_key("db", "password", false),
        json!({ "container": [{ "env_from": [{ "secret_ref": [{ "name": "db" }] }] }] }),
        json!({ "init_container": [{ "env_from": [{ "secret_ref": [{ "name": "db" }] }] }] }),
        json!({ "volume": [{ "name": "v", "secret": [{ "secret_name": "db" }] }] }),
        json!({ "volume": [{ "name": "v", "projected": [{ "sources": [{ "secret": [{ "name": "db" }] }] }] }] }),
        json!({ "image_pull_secrets": [{ "name": "db" }] }),
    ];
    let renamed = || secret().forced_by("metadata", Some(metadata("db2", "shop")));
    for pod in &uses {
        for (workload, elsewhere) in workloads("shop", pod).into_iter().zip(workloads("blog", pod)) {
            assert_eq!(findings(&[secret().deleted(), workload.clone()]).len(), 1, "{pod}");
            assert!(findings(&[renamed(), workload.clone()])[0].starts_with("likely orphaned"), "{pod}");
            assert_eq!(findings(&[secret().replaced(), workload]), NONE, "{pod}");
            assert_eq!(findings(&[secret().deleted(), elsewhere]), NONE, "{pod}");
        }
    }
    let look_alikes = [
        by_key("other", "db", false),
        by_key("db", "password", true),
        json!({ "container": [{ "name": "db", "env": [{ "name": "db", "value": "db" }] }], "volume": [{ "name": "db" }] }),
        json!({ "container": [{ "env_from": [{ "config_map_ref": [{ "name": "db" }] }] }] }),
    ];
    for pod in &look_alikes {
        assert_eq!(findings(&[&[secret().deleted()], &workloads("shop", pod)[..]].concat()), NONE, "{pod}");
    }
    let manifest = |namespace| {
        let pod = json!({ "containers": [{ "env": [{ "name": "P", "valueFrom": { "secretKeyRef": { "name": "db", "key": "k" } } }] }] });
        let metadata = json!({ "name": "api", "namespace": namespace });
        resource(
            "kubernetes_manifest.a",
            json!({ "manifest": { "kind": "Rollout", "metadata": metadata, "spec": { "template": { "spec": pod } } } }),
        )
    };
    assert_eq!(
        findings(&[secret().deleted(), manifest("shop")]),
        ["likely orphaned: kubernetes_secret_v1.db -> kubernetes_manifest.a"]
    );
    assert_eq!(findings(&[secret().deleted(), manifest("blog")]), NONE);
}

#[test]
fn a_name_that_goes_for_good_is_missed_on_any_provider() {
    let secret = || resource("acme_secret.db", json!({ "id": "s-1", "name": "db" }));
    let task = json!({ "task": [{ "env": [{ "value_from": [{ "secret_ref": [{ "name": "db" }] }] }] }] });
    assert_eq!(
        findings(&[secret().deleted(), resource("acme_job.j", task.clone())]),
        ["likely orphaned: acme_secret.db -> acme_job.j"]
    );
    assert_eq!(findings(&[secret().replaced(), resource("acme_job.j", task)]), NONE);
    let image = resource("acme_image.base", json!({ "name": "base" })).deleted();
    assert_eq!(findings(&[image, resource("acme_server.s", json!({ "image": "base" }))]), NONE);
}

#[test]
fn a_child_that_lets_go_only_after_the_delete_likely_blocks_it() {
    let path = "/groups/5f4cc51a-4e04-4725-97b4-d6599921219e";
    let parent = |kind: &str| {
        resource(&format!("acme_{kind}.p"), json!({ "id": "p-1", "own_id": "p-1", "name": "web", "path": path }))
            .deleted()
    };
    let listing = |attribute: &str, name: &str| {
        let child = resource("acme_address_list.c", json!({ "own_id": "c-1", "rule": [{ attribute: [name, "db"] }] }));
        child.updated("rule", json!([{ attribute: ["db"] }]))
    };
    let blocks = |kind: &str| [format!("likely blocked: acme_{kind}.p -> acme_address_list.c")];
    assert_eq!(findings(&[parent("group"), listing("source_groups", path)]), blocks("group"));
    assert_eq!(findings(&[parent("user"), listing("member", path)]), blocks("user"));
    assert_eq!(findings(&[parent("role"), listing("roles", path)]), NONE);
    let named = |kind: &str| resource(&format!("acme_{kind}.p"), json!({ "name": "web" })).deleted();
    assert_eq!(findings(&[named("host"), listing("members", "web")]), blocks("host"));
    assert_eq!(findings(&[named("group"), listing("hostnames", "web")]), NONE);
    let edited = |attribute: &str, before: Value, after| {
        resource("acme_address_list.c", json!({ attribute: before })).updated(attribute, after)
    };
    assert_eq!(
        findings(&[named("address_object"), edited("addresses", json!(["web", "db"]), json!(["db"]))]),
        blocks("address_object")
    );
    let document = |after: &str| edited("body", json!(r#"{"of": ["web", "db"]}"#), json!(after));
    assert_eq!(findings(&[named("template"), document(r#"{"of": ["db"]}"#)]), blocks("template"));
    assert_eq!(findings(&[named("template"), document(r#"{"of": ["web"]}"#)]), NONE);
}

#[test]
fn a_name_beside_a_generated_id_possibly_collides_while_its_old_holder_remains() {
    let pool = |block: &str, id: &str| resource(&format!("acme_pool.{block}"), json!({ "id": id, "name": "web" }));
    let new = || resource("acme_pool.new", json!({ "name": "web" })).created();
    let report = judge(&[pool("old", "p-1").deleted(), new()]);
    assert_eq!(lines(&report), ["possible collides: acme_pool.new -> acme_pool.old"]);
    assert_eq!(report.findings[0].rule.as_deref(), Some("inference.same_name"));
    assert_eq!(findings(&[pool("old", "p-1"), new()]), NONE);
    assert_eq!(findings(&[pool("old", "p-1").deleted(), pool("twin", "p-2"), new()]), NONE);
    assert_eq!(findings(&[pool("old", "p-1").replaced_create_first()]), NONE);
}

#[test]
fn a_protection_flag_likely_refuses_the_delete_unless_the_catalog_knows_the_provider() {
    let server = |address, flag| resource(address, json!({ "name": "web", "delete_protection": flag })).deleted();
    let report = judge(&[server("acme_server.s", true)]);
    assert_eq!(lines(&report), ["likely refused: acme_server.s -> acme_server.s"]);
    assert_eq!(report.findings[0].evidence[0], "Before this change, `delete_protection` is `true`.");
    assert!(report.groups[0].fixes.iter().any(|fix| fix.hcl.as_deref() == Some("delete_protection = false")));
    assert_eq!(findings(&[server("acme_server.s", false)]), NONE);
    assert_eq!(findings(&[server("hcloud_server.s", true)]), NONE);
}

#[test]
fn a_type_in_the_plural_is_named_by_each_of_its_blocks() {
    let objects = json!({ "id": "x", "object": [{ "name": "web" }, { "name": "db" }] });
    let user = |name| {
        resource("acme_rule_group.c", json!({ "addresses": [name] }))
            .refers("addresses", "acme_address_objects.p.object")
    };
    let found = |name| findings(&[resource("acme_address_objects.p", objects.clone()).replaced(), user(name)]);
    assert_eq!(found("db"), ["likely blocked: acme_address_objects.p -> acme_rule_group.c"]);
    assert_eq!(found("mail"), NONE);
}

#[test]
fn a_resource_with_too_many_owners_to_compare_makes_the_verdict_partial() {
    let owners = (0..20).map(|number| (format!("n{number}_team"), json!(format!("t{number}"))));
    let values = Value::from_iter(owners.chain([("members".to_owned(), json!(["ada"]))]));
    let report = judge(&[resource("acme_team_members.all", values).updated("members", json!([]))]);
    assert_eq!(report.partial.len(), 1);
}

#[test]
fn words_that_are_run_together_or_followed_by_a_variant_count() {
    for (parent, child, values, kind) in [
        ("acme_server", "acme_pool_binding", json!({ "servername": "web" }), "orphaned"),
        ("acme_sslprofile", "acme_vserver", json!({ "sslprofile": "web" }), "blocked"),
        ("acme_network_routed", "acme_vm", json!({ "network": [{ "name": "web" }] }), "blocked"),
    ] {
        let attribute = values.as_object().unwrap().keys().next().unwrap().clone();
        let user = resource(&format!("{child}.c"), values).refers(&attribute, &format!("{parent}.p.name"));
        let found = findings(&[resource(&format!("{parent}.p"), json!({ "name": "web" })).replaced(), user]);
        assert_eq!(found, [format!("likely {kind}: {parent}.p -> {child}.c")]);
    }
}

fn with_provider(sketches: &[Sketch], name: &str, reference: &str) -> Value {
    let mut plan = plan(sketches);
    plan["configuration"]["provider_config"][name] =
        json!({ "name": name, "expressions": { "host": { "references": [reference] } } });
    plan
}

#[test]
fn the_guests_of_a_replaced_host_are_likely_lost() {
    let found = |host: &str, reference: &str, guest: Sketch| {
        let hosts =
            [resource(host, json!({ "id": "a" })).replaced(), resource("aws_eks_cluster.other", json!({ "id": "b" }))];
        let report = report(&[("plan.json", &with_provider(&[&hosts[..], &[guest]].concat(), "helm", reference))], &[]);
        (lines(&report), report.not_judged.len())
    };
    let release = || resource("helm_release.app", json!({ "name": "app" }));
    for (host, attribute) in [("aws_eks_cluster.main", "endpoint"), ("acme_k8s_cluster.main", "kubeconfig")] {
        let lost = vec![format!("likely orphaned: {host} -> helm_release.app")];
        assert_eq!(found(host, &format!("{host}.{attribute}"), release()), (lost, 0));
        assert_eq!(found(host, &format!("{host}.{attribute}"), release().replaced()), (vec![], 0));
        assert_eq!(found(host, "aws_eks_cluster.other.endpoint", release()), (vec![], 0));
    }
    // Behind a local, either cluster may be the one. And a login is no place to live in.
    assert_eq!(found("aws_eks_cluster.main", "local.host", release().depends_on("aws_eks_cluster.main")), (vec![], 1));
    assert_eq!(found("acme_token.ci", "acme_token.ci.value", release()), (vec![], 1));
}

#[test]
fn a_guest_in_another_workspace_is_found_through_its_data_source() {
    let cluster = |account: u8| json!({ "id": "main", "name": "main", "arn": format!("arn:aws:eks:eu-west-1:{account}:cluster/main") });
    let found = |account| {
        let mut apps = with_provider(
            &[resource("helm_release.app", json!({ "name": "app" }))],
            "helm",
            "data.aws_eks_cluster.main.endpoint",
        );
        let data = json!({ "address": "data.aws_eks_cluster.main", "mode": "data", "type": "aws_eks_cluster", "name": "main", "values": cluster(account) });
        apps["prior_state"]["values"]["root_module"]["resources"].as_array_mut().unwrap().push(data);
        let platform = plan(&[resource("aws_eks_cluster.main", cluster(1)).replaced()]);
        lines(&report(&[("platform.json", &platform), ("apps.json", &apps)], &[]))
    };
    assert_eq!(found(1), ["likely orphaned: aws_eks_cluster.main -> helm_release.app"]);
    assert_eq!(found(2), NONE);
}

#[test]
fn a_dependant_that_follows_its_parent_is_judged() {
    let parent = || resource("acme_widget.w", json!({ "id": "w-1" })).replaced();
    for (child, attribute) in [("acme_report.r", "source"), ("acme_server.s", "widget_id")] {
        let child = resource(child, json!({ attribute: "w-1" })).refers(attribute, "acme_widget.w.id");
        assert_eq!(judge(&[parent(), child.clone()]).not_judged.len(), 1);
        let report = judge(&[parent(), child.updated_to_unknown(attribute)]);
        assert!(report.not_judged.is_empty() && !report.fails(Some(orphanmap_core::Confidence::Likely), true));
    }
}

#[test]
fn silence_about_a_provider_without_rules_says_what_it_rests_on() {
    let hidden = |address| judge(&[resource(address, json!({ "name": "a" })).replaced()]);
    let report = hidden("acme_widget.w");
    assert_eq!(
        report.verdict.hidden,
        "No hidden damage found. For `acme` that rests on inference alone: there are no rules."
    );
    assert_eq!(report.without_rules, ["acme"]);
    for known in ["aws_sqs_queue.q", "random_pet.p", "terraform_data.d"] {
        assert_eq!(hidden(known).verdict.hidden, "No hidden damage found.");
    }
}
