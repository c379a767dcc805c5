//! Which source is taken for which plan, and what is left out.

use std::io::Write;

use orphanmap_core::report::NoteKind;
use orphanmap_core::{Analysis, Inputs, Origin, Problem, Report};
use serde_json::json;

use crate::recorded::{all_cases, apply_cases, folder_of};
use crate::sketch::{Sketch, inputs, lines, notes, plan, resource};
use crate::sourced::{add_files, files_in, review, with_source, written};
use crate::support::{fixture, inputs_of, report_of};

const LATE: &str = "source-cases/aws-target-group-key-renamed-late-delete-safe";

fn queue() -> [Sketch; 1] {
    [resource("acme_queue.jobs", json!({ "id": "q-1", "name": "jobs" }))]
}

const QUEUE: &str = "\nresource \"acme_queue\" \"jobs\" {\n  name = \"jobs\"\n}\n";

fn location(report: &Report) -> Option<String> {
    report.resources[0].location.as_ref().map(ToString::to_string)
}

#[track_caller]
fn assert_left_out(inputs: &Inputs, words: &str) {
    let report = report_of(inputs);
    let said = notes(&report, NoteKind::Input).join("\n");
    assert!(said.contains(words), "{said}");
    assert!(report.plans[0].source.is_none() && report.unused_inputs > 0);
}

#[test]
fn every_recorded_case_matches_its_source_and_keeps_its_findings() {
    let mut compared = 0;
    for case in all_cases().into_iter().chain(apply_cases()).filter(|case| case.plans.len() == 1) {
        let folder = folder_of(&case.name);
        if fixture(&format!("{folder}/after")).is_dir() {
            let inputs = || inputs_of(&[&format!("{folder}/plan.json")]);
            let sourced = add_files(inputs(), &files_in(&format!("{folder}/after")));
            let (analysis, alone) = (Analysis::new(&sourced).unwrap(), inputs());
            assert!(analysis.report().plans[0].source.is_some(), "{}: {:?}", case.name, analysis.report().notes);
            assert_eq!(lines(analysis.report()), lines(Analysis::new(&alone).unwrap().report()), "{}", case.name);
            analysis.safe_fixes(0, "").unwrap();
            compared += 1;
        }
    }
    assert!(compared > 200);
}

#[test]
fn a_block_is_found_in_every_syntax() {
    let json = "{\n\"resource\": {\"acme_queue\": {\n\"jobs\": {\"//\": \"x\", \"name\": \"jobs\"}}}}";
    let marked = format!("\u{feff}{}", QUEUE.replace('\n', "\r\n"));
    let stale = QUEUE.replace("= \"jobs", "= \"old");
    for (files, expected) in [
        (vec![("main.tf", QUEUE)], "main.tf:2"),
        (vec![("a b.tf", &marked), (".#a b.tf", "{")], "a b.tf:2"),
        (vec![("main.tf.json", json)], "main.tf.json:3"),
        (vec![("main.tofu", QUEUE), ("main.tf", &stale)], "main.tofu:2"),
        (vec![("main.tf", &stale), ("x_override.tf", QUEUE)], "main.tf:2"),
        (vec![("stacks/app/main.tf", QUEUE), ("stacks/db/main.tf", &stale)], "main.tf:2"),
    ] {
        assert_eq!(location(&with_source(&written(&queue(), &files), &[])).as_deref(), Some(expected));
    }
}

#[test]
fn source_that_differs_or_does_not_parse_is_named_and_left_out() {
    for (text, words) in [
        (QUEUE.replace("= \"jobs", "= \"hunter2"), "in `name` of `acme_queue.jobs` (main.tf:3)"),
        (QUEUE.replace("\"jobs\"\n", "var.name\n"), "in `name` of"),
        (QUEUE.replace("  name", "  size = 2\n  name"), "in `size` of"),
        (QUEUE.replace("  name", "  zones = [1]\n  name"), "in `zones` of"),
        (QUEUE.replace("= \"jobs\"", "= upper(\"x\")"), "in `name` of"),
        (QUEUE.replace("  name", "  depends_on = [a_b.c]\n  name"), "in `depends_on` of"),
        (QUEUE.replace("  name", "  count = 2\n  name"), "in `count` of"),
        (QUEUE.replace("  name = \"jobs\"\n", ""), "in `name` of"),
        (QUEUE.replace("\"jobs\" {", "\"other\" {"), "the plan, which has `acme_queue.jobs`"),
        (format!("{QUEUE}resource \"acme_queue\" \"b\" {{}}"), "which lacks `acme_queue.b` (main.tf:5)"),
        (QUEUE.replace("\"jobs\"\n", "hunter2 hunter2\n"), "main.tf does not parse at line 3"),
        (format!("x = {}", "[".repeat(100_000)), "main.tf does not parse at line 1"),
    ] {
        let inputs = written(&queue(), &[("main.tf", &text)]);
        assert_left_out(&inputs, words);
        assert!(!report_of(&inputs).to_json().contains("hunter2"));
    }
    for (bytes, words) in
        [(vec![0xff, 0xfe, b'a', 0], "is not in UTF-8"), (vec![b' '; (8 << 20) + 1], "over the limit")]
    {
        let mut inputs = inputs(&[("plan.json", &plan(&queue()))]);
        inputs.add_source("main.tf", Ok(bytes), false);
        assert_left_out(&inputs, words);
    }
}

#[test]
fn a_stale_module_leaves_the_verdict_of_the_json() {
    let inputs = review("service-inputs", |text| text.replace("retention_in_days = 30", "retention_in_days = 31"));
    assert_left_out(&inputs, "`module.service.aws_cloudwatch_log_group.this` (../modules/service/main.tf:");
    assert_eq!(lines(&report_of(&inputs)), lines(&report_of(&inputs_of(&["reviews/service-inputs.json"]))));
}

#[test]
fn a_reference_is_compared_in_full_and_a_local_module_by_its_folder() {
    for (old, new) in [
        ("service[\"api\"]", "service[\"mail\"]"),
        ("each.value.log_group", "module.static.arn"),
        ("modules/bucket", "modules/other"),
        ("db_sg_id", "web_sg"),
    ] {
        assert_left_out(&review("service-inputs", |text| text.replace(old, new)), "does not match the plan");
    }
}

#[test]
fn twin_stacks_each_find_their_own_folder_or_none() {
    let (twin, lower) = (plan(&queue()), format!("\n{QUEUE}"));
    let lines_of = |names: [&str; 2], files: &[(&str, &str)]| {
        let report = report_of(&add_files(inputs(&names.map(|name| (name, &twin))), files));
        Vec::from_iter(report.resources.iter().map(|resource| resource.location.as_ref().map(|found| found.line)))
    };
    let both = [("dev/main.tf", QUEUE), ("prod/main.tf", &lower)];
    assert_eq!(lines_of(["prod/plan.json", "dev/plan.json"], &both), [Some(3), Some(2)]);
    assert_eq!(lines_of(["plans/prod.json", "plans/dev.json"], &both), [Some(3), Some(2)]);
    assert_eq!(lines_of(["a.json", "b.json"], &both), [None, None]);
    assert_eq!(lines_of(["prod/plan.json", "dev/plan.json"], &[both[0], ("prod/main.tf", "")]), [None, Some(2)]);
}

fn with_saved(plan: &str, saved: &[u8]) -> Inputs {
    let mut inputs = inputs_of(&[plan]);
    inputs.add_saved_plan("tfplan", saved, Origin::Named);
    inputs
}

#[test]
fn only_the_saved_plan_shows_that_a_plain_delete_is_late() {
    let (json, saved) = (format!("{LATE}/plan.json"), std::fs::read(fixture(&format!("{LATE}/tfplan"))).unwrap());
    assert_eq!(with_source(&with_saved(&json, &saved), &[]).findings, []);
    let by_folder = with_source(&add_files(inputs_of(&[&json]), &files_in(&format!("{LATE}/after"))), &[]);
    for report in [report_of(&inputs_of(&[&json])), by_folder] {
        assert!(!report.findings[0].is_claim());
        assert!(report.findings[0].evidence.iter().any(|line| line.contains("saved plan")));
    }
}

fn archive(entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, content) in entries {
        let (mut entry, config) = writer.new_file(&name).start().unwrap();
        let mut data = config.wrap(&mut entry);
        data.write_all(&content).unwrap();
        let descriptor = data.finish().unwrap().1;
        entry.finish(descriptor).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

#[test]
fn a_saved_plan_that_cannot_be_used_is_named_and_left_out() {
    let json = format!("{LATE}/plan.json");
    let saved = std::fs::read(fixture(&format!("{LATE}/tfplan"))).unwrap();
    let manifest = ("tfconfig/modules.json".to_owned(), br#"[{"Key": "", "Dir": "."}]"#.to_vec());
    let own = files_in(&format!("{LATE}/after"))
        .into_iter()
        .map(|(name, text)| (format!("tfconfig/m-/{name}"), text.into_bytes()));
    let state = (
        "tfstate".to_owned(),
        br#"{"version": 4, "lineage": "", "serial": 1, "terraform_version": "1.15.5", "resources": []}"#.to_vec(),
    );
    for (bytes, words) in [
        (saved[..saved.len() / 2].to_vec(), "is a damaged archive"),
        (br#"{"meta": {}, "encrypted_data": "x", "encryption_version": "v0"}"#.to_vec(), "is encrypted"),
        (b"Plan: 1 to add".to_vec(), "is neither a saved plan nor a folder"),
        (archive((0..20_001).map(|number| (number.to_string(), Vec::new()))), "more than 20,000 entries"),
        (archive([manifest.clone(), ("tfconfig/m-/a.tf".to_owned(), vec![b' '; 9 << 20])]), "is over the limit"),
        (std::fs::read(fixture("order/terraform-1/tfplan")).unwrap(), "does not match the plan"),
        (archive(own.chain([manifest, state])), "does not match the plan in the state of"),
    ] {
        assert_left_out(&with_saved(&json, &bytes), words);
    }
}

#[test]
fn a_saved_plan_without_its_json_gets_the_command() {
    let mut inputs = Inputs::default();
    inputs.add_any("tfplan", std::fs::read(fixture("order/terraform-1/tfplan")).unwrap(), Origin::Named);
    assert_eq!(Analysis::new(&inputs).err().unwrap()[0].problem, Problem::BinaryPlan);
}
