//! The recorded cases, rewritten as other people would have written their configurations. The truth stays.

use std::collections::BTreeSet;

use orphanmap_core::Mechanism;
use orphanmap_core::report::Finding;
use serde_json::{Value, json};

use crate::recorded::{Case, Harm, Score, all_cases};

/// Calls `edit` on every object in the value, innermost first.
fn each_object(value: &mut Value, edit: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_object(item, edit)),
        Value::Object(entries) => {
            entries.values_mut().for_each(|inner| each_object(inner, edit));
            edit(value);
        }
        _ => {}
    }
}

fn rewrite_references(plan: &mut Value, expression: &Value) {
    each_object(&mut plan["configuration"]["root_module"], &mut |object| {
        if object["references"].is_array() {
            *object = expression.clone();
        }
    });
}

fn changes(plan: &mut Value) -> &mut Vec<Value> {
    plan["resource_changes"].as_array_mut().unwrap()
}

fn assert_truth_holds(cases: impl IntoIterator<Item = Case>, edit: impl Fn(&mut Value)) {
    let edited = |mut case: Case| {
        case.plans.iter_mut().for_each(&edit);
        case
    };
    let score = Score::of(cases.into_iter().map(edited), |_| {});
    assert!(score.cases > 0 && score.right == score.cases, "{score}");
}

/// Cases in which nothing changes but the replaced parents and what follows them, and children are orphaned.
fn plain_orphanings() -> impl Iterator<Item = Case> {
    let is_plain = |case: &Case| {
        !case.truth.harm.is_empty() && case.truth.harm.iter().all(|harm| harm.mechanism == Mechanism::Orphaned)
    };
    all_cases().into_iter().filter(move |case| is_plain(case) && case.clone().into_question().is_some())
}

#[test]
fn links_through_locals() {
    assert_truth_holds(all_cases(), |plan| rewrite_references(plan, &json!({ "references": ["local.value"] })));
}

#[test]
fn literal_names_without_any_dependency() {
    // Only references made this policy's update wait for the new role, and the old address's delete for the
    // interface's update. Without them, they race.
    let with_race = |mut case: Case| {
        if case.name == "aws-iam-role-replace-updated-policy" {
            case.truth.harm.push(Harm { child: "aws_iam_role_policy.lake".to_owned(), ..case.truth.harm[0].clone() });
        }
        if case.name == "azure-public-ip-rename-create-first" {
            let (parent, child) =
                ("azurerm_public_ip.gateway".to_owned(), "azurerm_network_interface.gateway".to_owned());
            case.truth.harm.push(Harm { mechanism: Mechanism::Blocked, parent, child });
        }
        case
    };
    assert_truth_holds(all_cases().into_iter().map(with_race), |plan| {
        rewrite_references(plan, &json!({ "constant_value": "literal" }));
        each_object(&mut plan["prior_state"], &mut |object| _ = object.as_object_mut().unwrap().remove("depends_on"));
    });
}

#[test]
fn deletes_instead_of_replacements() {
    let without_causes = plain_orphanings().map(|mut case| {
        case.truth.forced_by.clear();
        case
    });
    assert_truth_holds(without_causes, |plan| {
        for entry in changes(plan).iter_mut().filter(|entry| entry["change"]["actions"] == json!(["delete", "create"]))
        {
            entry["change"] = json!({ "actions": ["delete"], "before": entry["change"]["before"], "after": null });
        }
    });
}

#[test]
fn create_before_destroy() {
    // Most of these parents keep their name, so that their create now fails. Their orphans then wait behind that.
    for mut case in plain_orphanings() {
        let plan = &mut case.plans[0];
        for entry in changes(plan).iter_mut().filter(|entry| entry["change"]["actions"] == json!(["delete", "create"]))
        {
            entry["change"]["actions"] = json!(["create", "delete"]);
        }
        let report = case.report_with(|_| {});
        let claims = || report.findings.iter().filter(|finding| finding.is_claim());
        let orphaned =
            claims().filter(|finding| finding.mechanism() == Mechanism::Orphaned).map(|finding| &finding.child);
        let later = report.apply.iter().flat_map(|apply| &apply.failures).flat_map(|failure| &failure.then);
        let later = later.filter(|harm| harm.mechanism.known() == Some(Mechanism::Orphaned)).map(|harm| &harm.child);
        let found: BTreeSet<&String> =
            orphaned.chain(later).filter(|child| !case.truth.unsure.contains(child)).collect();
        assert_eq!(found, case.truth.harm.iter().map(|harm| &harm.child).collect(), "{}", case.name);
        let with_itself = |finding: &Finding| {
            finding.parent == finding.child && [Mechanism::Collides, Mechanism::Erased].contains(&finding.mechanism())
        };
        assert!(
            claims().all(|finding| finding.mechanism() == Mechanism::Orphaned || with_itself(finding)),
            "{}",
            case.name
        );
    }
}

#[test]
fn azure_ids_in_another_case() {
    let azure = all_cases().into_iter().filter(|case| case.name.starts_with("azure-"));
    assert_truth_holds(azure, |plan| {
        for entry in changes(plan).iter_mut().filter(|entry| entry["change"]["actions"] == json!(["no-op"])) {
            let lowered = entry["change"].to_string().replace("/resourceGroups/", "/resourcegroups/");
            entry["change"] = serde_json::from_str(&lowered.replace("/Microsoft.", "/microsoft.")).unwrap();
        }
    });
}

#[test]
fn every_resource_with_a_provider_alias_of_its_own() {
    // Between aliases a bare name proves nothing, so a child needs its reference.
    let by_reference =
        plain_orphanings().filter(|case| case.name.starts_with("aws-") && !case.name.ends_with("shared-variable"));
    assert_truth_holds(by_reference, |plan| {
        let mut aliases = Vec::new();
        each_object(&mut plan["configuration"]["root_module"], &mut |block| {
            if block["provider_config_key"] == "aws" {
                aliases.push(format!("aws.a{}", aliases.len()));
                block["provider_config_key"] = json!(aliases.last());
            }
        });
        let providers = &mut plan["configuration"]["provider_config"];
        aliases.iter().for_each(|alias| providers[alias] = providers["aws"].clone());
    });
}
