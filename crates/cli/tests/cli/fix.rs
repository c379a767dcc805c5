//! `--source`, `fix` and SARIF, on a copy of a pull request's source.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::support::{Folder, Outcome, assert_has, fixture, in_fixtures, report, run};

const PLAN: &str = "reviews/service-inputs.json";
const SERVICE: &str = "modules/service/main.tf";
const FILES: [&str; 7] = [
    "app/audit.tf",
    "app/db.tf",
    "app/main.tf",
    "app/providers.tf",
    "app/uploads.tf",
    "modules/bucket/main.tf",
    SERVICE,
];

fn checkout(name: &str) -> Folder {
    let folder = Folder::new();
    FILES.iter().for_each(|file| _ = folder.add(file, fixture(&format!("source-cases/{name}/{file}"))));
    folder
}

fn contents(folder: &Folder) -> BTreeMap<String, String> {
    let files = walkdir::WalkDir::new(folder.path("")).into_iter().flatten().filter(|entry| entry.path().is_file());
    let name = |path: &std::path::Path| path.strip_prefix(folder.path("")).unwrap().display().to_string();
    files.map(|entry| (name(entry.path()), fs::read_to_string(entry.path()).unwrap())).collect()
}

#[cfg(unix)]
#[test]
fn the_diff_and_the_write_agree_and_a_second_run_changes_nothing() {
    for (name, place) in [("service-inputs", ""), ("refactor", "app")] {
        let (plan, written, patched) = (format!("reviews/{name}.json"), checkout(name), checkout(name));
        let untouched = contents(&patched);
        let diff = run(&["fix", &plan, "--source", &patched.path(place)]).out;
        assert_eq!(contents(&patched), untouched);
        let mut patch =
            assert_cmd::Command::from_std(in_fixtures("patch", &["-p1", "--fuzz=0", "-d", &patched.path(place)]));
        assert_eq!(Outcome::of(patch.write_stdin(diff)).status, 0);
        assert_ne!(contents(&patched), untouched);
        for said in ["Changed 1 file", "no safe fix to write"] {
            let outcome = run(&["fix", &plan, "--source", &written.path("app"), "--write"]);
            assert_has(&outcome.error, &[said]);
            assert_eq!((outcome.status, contents(&written)), (0, contents(&patched)));
        }
    }
}

#[test]
fn stale_source_and_a_saved_plan_are_refused() {
    let folder = checkout("refactor");
    let before = contents(&folder);
    run(&["fix", PLAN, "--source", &folder.path("app"), "--write"]).assert_refused(&["does not match the plan"]);
    assert_eq!(contents(&folder), before);
    run(&["fix", "order/tofu-41/plan.json", "--source", "order/tofu-41/tfplan"])
        .assert_refused(&["needs the root module's folder"]);
    run(&["check", PLAN, "--source", "nowhere"]).assert_refused(&["--source: nowhere"]);
}

#[test]
fn a_patch_that_needs_a_line_with_a_secret_is_written_and_not_shown() {
    let (case, folder, queue) = ("round-trips/trigger-in-module-list", Folder::new(), "modules/queue/main.tf");
    ["main.tf", queue].iter().for_each(|file| _ = folder.add(file, fixture(&format!("{case}/after/{file}"))));
    let text = contents(&folder)[queue].replace("Only the schema matters to it.", "The password is hunter2.");
    fs::write(folder.path(queue), text).unwrap();
    let (plan, rules) = (format!("{case}/plan.json"), format!("{case}/rules.toml"));
    let command = ["fix", &plan, "--source", &folder.path(""), "--rules", &rules];
    let outcome = run(&command);
    assert_eq!(outcome.out, "");
    assert_has(&outcome.error, &["A line of its patch may hold a secret"]);
    assert_has(&run(&[&command[..], &["--write"]].concat()).error, &["Changed 1 file"]);
}

#[test]
fn what_is_not_safe_is_listed_with_its_reason() {
    let case = "cases/aws-aurora-encryption-blocked-by-instance";
    let outcome = run(&["fix", &format!("{case}/plan.json"), "--source", &format!("{case}/after")]);
    assert_eq!((outcome.status, outcome.out.as_str()), (0, ""));
    assert_has(
        &outcome.error,
        &["Not fixed: aws_rds_cluster.", "would be destroyed", "It gives up something that the author asked for."],
    );
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let (folder, elsewhere) = (checkout("service-inputs"), checkout("service-inputs"));
    let before = contents(&elsewhere);
    fs::remove_file(folder.path(SERVICE)).unwrap();
    std::os::unix::fs::symlink(elsewhere.path(SERVICE), folder.path(SERVICE)).unwrap();
    assert_eq!(run(&["fix", PLAN, "--source", &folder.path("app"), "--write"]).out, "");
    assert_eq!(contents(&elsewhere), before);
}

#[test]
fn several_plans_find_their_saved_plans_in_a_folder() {
    let found = report(&["order/tofu-41/plan.json", "order/terraform-2/plan.json", "--source", "order"]);
    let sources = found["plans"].as_array().unwrap().iter().map(|plan| plan["source"].as_str().unwrap());
    assert_eq!(Vec::from_iter(sources), ["order/tofu-41/tfplan", "order/terraform-2/tfplan"]);
}

#[test]
fn sarif_has_rules_places_and_fixes_that_apply() {
    let sarif = |more: &[&str]| -> Value { run(&[&["check", PLAN, "--format", "sarif"], more].concat()).json() };
    let uri = |result: &Value| result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone();
    let source = ["--source", "source-cases/service-inputs/app"];
    assert_eq!(uri(&sarif(&[])["runs"][0]["results"][0]), PLAN);
    assert_eq!(uri(&sarif(&source)["runs"][0]["results"][0]), format!("../{SERVICE}"));
    let at_cause = sarif(&[&source[..], &["--sarif-at", "cause"]].concat());
    assert_eq!(uri(&at_cause["runs"][0]["results"][0]), "main.tf");
    let rooted = sarif(&[&source[..], &["--sarif-root", "source-cases/service-inputs"]].concat());
    let (rules, first) = (&rooted["runs"][0]["tool"]["driver"]["rules"], &rooted["runs"][0]["results"][0]);
    assert_eq!(
        (uri(first), &first["locations"][0]["physicalLocation"]["region"]["startLine"]),
        (SERVICE.into(), &17.into())
    );
    assert_eq!(rules[first["ruleIndex"].as_u64().unwrap() as usize]["id"], "aws.ecr_repository.lifecycle_policy");
    let replacement = &first["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert_eq!([&replacement["deletedRegion"]["startLine"], &replacement["deletedRegion"]["endLine"]], [20, 20]);
    assert_has(replacement["insertedContent"]["text"].as_str().unwrap(), &["replace_triggered_by"]);
}

#[test]
fn the_text_leads_with_the_patch_and_folds_the_other_edits() {
    let arguments = ["check", PLAN, "--source", "source-cases/service-inputs/app"];
    let (folded, whole) = (run(&arguments), run(&[&arguments[..], &["--all-fixes"]].concat()));
    folded.assert_prints(&[
        "Recommended, and safe: ",
        "+++ b/../modules/service/main.tf",
        "It is written at `main.tf:8`.",
    ]);
    assert!(whole.out.matches("+++ b/main.tf").count() > folded.out.matches("+++ b/main.tf").count());
}
