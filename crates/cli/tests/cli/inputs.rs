use crate::support::{ENDPOINTS, Folder, NO_CHANGES, ORPHANS, acme_rule, column, fixture, pipe, report, run};

#[test]
fn a_dash_is_standard_input() {
    let piped = pipe(fixture(ORPHANS), &["check", "-", "--format", "json"]);
    assert_eq!(piped.status, 1);
    assert_eq!(column(&piped.json(), "findings", "child"), ENDPOINTS);
}

#[test]
fn an_empty_pipe_is_not_a_pass() {
    pipe("", &["check", "-"]).assert_refused(&["standard input", "empty"]);
}

#[test]
fn plans_are_read_together() {
    let plans =
        ["plan.json", "shipper-plan.json"].map(|name| format!("cases/elastic-traffic-filter-cross-state/{name}"));
    let together = report(&[&plans[0], &plans[1]]);
    assert_eq!(column(&together, "findings", "parent_plan"), [&plans[0]; 2]);
    assert_eq!(column(&together, "findings", "child_plan"), plans);
}

#[test]
fn a_plan_that_is_named_twice_is_read_once() {
    assert_eq!(report(&[ORPHANS, &format!("./{ORPHANS}")]), report(&[ORPHANS]));
}

#[test]
fn a_folder_gives_the_plans_beneath_it_and_nothing_else() {
    let folder = Folder::new();
    folder.add("prod/edge/tfplan.json", fixture(ORPHANS));
    folder.add("dev/tfplan.json", fixture(NO_CHANGES));
    folder.add("dev/.terraform/modules/example/plan.json", fixture(ORPHANS));
    folder.add("dev/policy.json", r#"{"Version": "2012-10-17"}"#);
    folder.add("dev/main.tf", "");
    assert_eq!(column(&report(&[&folder.path("")]), "plans", "label"), ["dev/tfplan.json", "prod/edge/tfplan.json"]);
}

#[test]
fn a_folder_without_plans_is_not_a_pass() {
    let folder = Folder::new();
    run(&["check", &folder.path("")]).assert_refused(&["no plan"]);
    folder.add("package.json", "{}");
    run(&["check", &folder.path("")]).assert_refused(&["no plan"]);
}

#[test]
fn a_plan_that_is_cut_off_in_a_folder_is_not_a_pass() {
    let folder = Folder::new();
    folder.add("dev.json", fixture(NO_CHANGES));
    folder.add("prod.json", &fixture(ORPHANS)[..4000]);
    run(&["check", &folder.path("")]).assert_refused(&["prod.json", "cut off"]);
}

#[test]
fn the_lock_file_beside_a_plan_settles_the_provider_version() {
    let folder = Folder::new();
    let plan = folder.add("plan.json", fixture("cases/azure-traffic-manager-update-unpinned/plan.json"));
    assert_eq!(column(&report(&[&plan]), "findings", "confidence"), ["likely"; 2]);
    let lock = "provider \"registry.terraform.io/hashicorp/azurerm\" {\n  version = \"1.44.0\"\n}\n";
    folder.add(".terraform.lock.hcl", lock);
    for path in [plan, folder.path("")] {
        assert_eq!(column(&report(&[&path]), "findings", "confidence"), ["certain"; 2], "{path}");
    }
}

#[test]
fn every_bad_file_among_several_is_named_and_no_report_is_written() {
    let refused = run(&["check", "samples/wrong-plan-text.txt", ORPHANS, "samples/wrong-binary-plan.tfplan"]);
    refused.assert_refused(&["wrong-plan-text.txt: ", "wrong-binary-plan.tfplan: ", "terraform show -json"]);
    assert_eq!(refused.error.lines().count(), 2);
}

#[test]
fn a_missing_file_is_named() {
    run(&["check", ORPHANS, "absent.json"]).assert_refused(&["absent.json: "]);
    run(&["check", ORPHANS, "--rules", "absent.toml"]).assert_refused(&["absent.toml: "]);
}

#[test]
fn a_stored_report_opens_only_on_its_own() {
    pipe(report(&[ORPHANS]).to_string(), &["check", "-", NO_CHANGES]).assert_refused(&["stored report"]);
}

#[cfg(unix)]
#[test]
fn links_in_a_folder_are_followed_once_and_one_to_nothing_is_not_a_pass() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    folder.add("elsewhere/plan.json", fixture(ORPHANS));
    folder.add("plans/dev/plan.json", fixture(NO_CHANGES));
    symlink(folder.path("elsewhere"), folder.path("plans/prod")).unwrap();
    symlink(folder.path("plans"), folder.path("plans/dev/loop")).unwrap();
    assert_eq!(column(&report(&[&folder.path("plans")]), "plans", "label"), ["dev/plan.json", "prod/plan.json"]);

    symlink(folder.path("absent"), folder.path("plans/plan.json")).unwrap();
    run(&["check", &folder.path("plans")]).assert_refused(&["plan.json: this is a link to nothing"]);
}

#[test]
fn no_input_is_overwritten() {
    let folder = Folder::new();
    let plan = folder.add("d/plan.json", fixture(ORPHANS));
    for output in [plan.clone(), folder.path("d/../d/plan.json")] {
        run(&["html", &folder.path("d"), "-o", &output]).assert_refused(&["would be overwritten"]);
    }
    assert_eq!(std::fs::read(plan).unwrap(), fixture(ORPHANS));
}

#[test]
fn rules_accept_the_findings_of_a_stored_report_and_say_what_they_cannot_do() {
    let folder = Folder::new();
    let stored = folder.add("report.json", report(&[ORPHANS]).to_string());
    let accept = folder.add("accept.toml", "[[accept]]\nchild = '*'\nreason = 'The pipeline applies twice.'");
    assert_eq!(run(&["check", &stored, "--rules", &accept]).status, 0);
    assert_eq!(report(&[&stored, "--rules", &accept]), report(&[ORPHANS, "--rules", &accept]));

    let rule = folder.add("rule.toml", acme_rule("certain"));
    run(&["check", &stored, "--rules", &rule]).assert_prints(&["1 input not used", "The rest needs the plan."]);
}
