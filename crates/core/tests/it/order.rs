//! The steps' order, against Terraform's own apply graph and in shapes that no recording has.

use std::collections::BTreeSet;

use orphanmap_core::report::{Level, PartialReason};
use orphanmap_core::{Origin, Report};
use serde::Deserialize;
use serde_json::json;

use crate::recorded::{folders_in, read_json};
use crate::sketch::{Sketch, judge, lines, plan, report, resource};
use crate::support::{fixture, inputs_of, report_of};

type Pairs = BTreeSet<(String, String)>;

#[derive(Deserialize)]
struct Recorded {
    steps: BTreeSet<String>,
    before: Pairs,
}

fn step_names(report: &Report) -> Vec<Option<String>> {
    let steps = report.apply.as_ref().unwrap().steps.iter();
    let deposed = |id: usize| if report.resources[id].deposed.is_some() { " (deposed)" } else { "" };
    steps
        .map(|step| Some(format!("{} {}{}", step.action?.word(), step.address.as_ref()?, deposed(step.resource?))))
        .collect()
}

/// Every two steps of which the first runs before the second.
pub fn ordered_pairs(report: &Report) -> Pairs {
    let (names, mut earlier, mut pairs) = (step_names(report), Vec::<BTreeSet<usize>>::new(), Pairs::new());
    for (step, name) in report.apply.as_ref().unwrap().steps.iter().zip(&names) {
        let all: BTreeSet<usize> = step.after.iter().flat_map(|&at| earlier[at].iter().copied().chain([at])).collect();
        pairs.extend(all.iter().filter_map(|&at| names[at].clone().zip(name.clone())));
        earlier.push(all);
    }
    pairs
}

/// The shares of Terraform's pairs that are found, and that are added, in percent.
fn score(is_wanted: fn(&str) -> bool) -> (f64, f64) {
    let (mut wanted, mut found, mut extra) = (0, 0, 0);
    for name in folders_in("order").into_iter().filter(|name| is_wanted(name)) {
        let recorded: Recorded = serde_json::from_value(read_json(&format!("order/{name}/order.json"))).unwrap();
        let report = report_of(&inputs_of(&[&format!("order/{name}/plan.json")]));
        assert_eq!(BTreeSet::from_iter(step_names(&report).into_iter().flatten()), recorded.steps, "{name}");
        assert_eq!(report.partial, [], "{name}");
        let pairs = ordered_pairs(&report);
        wanted += recorded.before.len();
        found += pairs.intersection(&recorded.before).count();
        extra += pairs.difference(&recorded.before).count();
    }
    println!("{found} of {wanted} pairs, and {extra} more");
    (100.0 * found as f64 / wanted as f64, 100.0 * extra as f64 / wanted as f64)
}

#[test]
fn the_order_is_nearly_that_of_terraform() {
    let (found, extra) = score(|name| !name.starts_with("extended-"));
    assert!(found >= 97.0 && extra <= 3.0, "{found}% found, {extra}% extra");
}

#[test]
fn with_the_saved_plan_the_order_is_that_of_terraform() {
    let names = Vec::from_iter(folders_in("order").into_iter().filter(|name| !name.starts_with("extended-")));
    for name in &names {
        let recorded: Recorded = serde_json::from_value(read_json(&format!("order/{name}/order.json"))).unwrap();
        let mut inputs = inputs_of(&[&format!("order/{name}/plan.json")]);
        inputs.add_saved_plan(
            "tfplan",
            &std::fs::read(fixture(&format!("order/{name}/tfplan"))).unwrap(),
            Origin::Named,
        );
        assert_eq!(ordered_pairs(&report_of(&inputs)), recorded.before, "{name}");
    }
    assert_eq!(names.len(), 48);
}

/// These have more new blocks behind locals, and more deletes that only the saved plan shows to be late. A floor.
#[test]
fn it_holds_with_repeated_modules_reads_deposed_objects_and_providers() {
    let (found, extra) = score(|name| name.starts_with("extended-"));
    assert!(found >= 89.0 && extra <= 8.0, "{found}% found, {extra}% extra");
}

fn queue(address: &str) -> Sketch {
    resource(address, json!({ "id": address, "size": 1, "next": "" }))
}

#[test]
fn many_that_wait_for_many_cost_their_sum() {
    let first = (0..200).map(|n| queue(&format!("acme_a.a[{n}]")).replaced());
    let second = (0..300).map(|n| queue(&format!("acme_b.b[{n}]")).refers("next", "acme_a.a").replaced());
    let steps = judge(&first.chain(second).collect::<Vec<_>>()).apply.unwrap().steps;
    let edges: usize = steps.iter().map(|step| step.after.len()).sum();
    assert_eq!(steps.iter().filter(|step| step.address.is_some()).count(), 1000);
    assert!(edges < 4000, "{edges} edges");
}

/// Only the state leads from `last` to `middle`, and from there to `first`.
#[test]
fn the_state_stands_in_again_for_a_block_that_only_the_state_led_to() {
    let is_ordered = |between: Sketch| {
        let update = |address| queue(address).updated("size", json!(2));
        let report = judge(&[
            update("acme_a.first"),
            between.refers("next", "local.hidden"),
            queue("acme_c.middle").refers("next", "acme_b.between.id").depends_on("acme_a.first"),
            update("acme_d.last").refers("next", "local.hidden").depends_on("acme_c.middle"),
        ]);
        ordered_pairs(&report).contains(&("update acme_a.first".to_owned(), "update acme_d.last".to_owned()))
    };
    assert!(is_ordered(queue("acme_b.between").created()));
    // A stored block has dependencies of its own to stand in for its local.
    assert!(!is_ordered(queue("acme_b.between").updated("size", json!(2))));
}

#[test]
fn a_what_if_has_steps_too() {
    let parent = resource("aws_vpc.main", json!({ "id": "vpc-0123456789abcdef0", "cidr_block": "10.0.0.0/16" }));
    let child = resource("aws_subnet.a", json!({ "id": "subnet-1", "vpc_id": "vpc-0123456789abcdef0" }));
    let report =
        report(&[("plan.json", &plan(&[parent, child.refers("vpc_id", "aws_vpc.main.id")]))], &["aws_vpc.main"]);
    let names: Vec<String> = step_names(&report).into_iter().flatten().collect();
    assert_eq!(names, ["delete aws_subnet.a", "delete aws_vpc.main", "create aws_vpc.main", "create aws_subnet.a"]);
    assert_eq!(ordered_pairs(&report).len(), 6);
}

#[test]
fn a_cycle_is_named_and_the_rest_is_ordered() {
    let update = |address, next| queue(address).updated("size", json!(2)).refers("next", next);
    let report =
        judge(&[update("acme_a.a", "acme_b.b.id"), update("acme_b.b", "acme_a.a.id"), queue("acme_c.c").replaced()]);
    assert_eq!((report.verdict.level, report.partial[0].reason), (Level::Incomplete, PartialReason::Limit));
    assert!(report.partial[0].message.starts_with("The steps of `acme_a.a` and `acme_b.b` wait for each other"));
    assert_eq!(ordered_pairs(&report), Pairs::from([("delete acme_c.c".to_owned(), "create acme_c.c".to_owned())]));
}

#[test]
fn without_a_configuration_the_state_orders_what_it_can_and_the_rest_is_named() {
    let role = |address| resource(address, json!({ "id": "app", "name": "app" }));
    let update = |address| queue(address).updated("size", json!(2));
    let mut bare = plan(&[
        role("aws_iam_role.old").deleted(),
        role("aws_iam_role.new").created(),
        update("acme_a.a"),
        update("acme_b.b").depends_on("acme_a.a"),
    ]);
    bare.as_object_mut().unwrap().remove("configuration");
    let report = report(&[("plan.json", &bare)], &[]);
    assert_eq!(ordered_pairs(&report), Pairs::from([("update acme_a.a".to_owned(), "update acme_b.b".to_owned())]));
    assert_eq!(lines(&report), ["likely collides: aws_iam_role.new -> aws_iam_role.old"]);
    assert!(report.findings[0].evidence.iter().any(|line| line.contains("does not show which of the two steps")));
    assert!(report.verdict.caveats.iter().any(|line| line.contains("plan.json has no configuration")));
}
