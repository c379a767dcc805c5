use serde_json::json;

use crate::support::{ENDPOINTS, FORMATS, NO_CHANGES, ORPHANS, PROFILE, column, pipe, report, run};

const UPDATE_ONLY: &str = "cases/azure-traffic-manager-update-fixed/plan.json";

#[test]
fn text_is_the_default_and_has_the_damage_its_cause_the_evidence_and_a_fix() {
    let text = run(&["check", ORPHANS]);
    text.assert_prints(&["orphans 2", PROFILE, ENDPOINTS[0], ENDPOINTS[1], "relative_name", "Evidence", "-replace="]);
    assert_eq!(text, run(&["check", ORPHANS, "--format", "text"]));
}

#[test]
fn no_findings_says_what_was_checked_and_never_safe() {
    let text = run(&["check", UPDATE_ONLY]).out.to_lowercase();
    assert!(text.contains("no hidden damage found") && text.contains("checked") && !text.contains("safe"), "{text}");
}

#[test]
fn json_has_the_keys_that_scripts_rely_on() {
    let report = report(&[ORPHANS]);
    assert_eq!(report["format_version"], "1");
    assert_eq!(column(&report, "findings", "child"), ENDPOINTS);
    assert_eq!(column(&report, "findings", "parent"), [PROFILE; 2]);
    assert_eq!(column(&report, "findings", "kind"), ["orphaned"; 2]);
    assert_eq!(column(&report, "findings", "confidence"), ["certain"; 2]);
    assert_eq!(report["findings"][0]["via"], json!([]));
    assert_eq!(column(&report, "replacements", "address"), [PROFILE]);
    assert_eq!(report["replacements"][0]["forced_by"], json!([["dns_config", 0, "relative_name"]]));
    assert_eq!(report["not_judged"], json!([]));
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    for format in FORMATS {
        let arguments = ["check", ORPHANS, "samples/kitchen-sink.json", "--format", format];
        assert_eq!(run(&arguments), run(&arguments), "{format}");
    }
}

#[test]
fn a_stored_report_reads_as_its_plan_did_in_every_format() {
    let stored = run(&["check", ORPHANS, "--format", "json"]).out;
    for format in FORMATS {
        let from_plan = run(&["check", ORPHANS, "--format", format]);
        assert_eq!(pipe(stored.clone(), &["check", "-", "--format", format]), from_plan, "{format}");
    }
}

#[test]
fn no_format_shows_a_secret() {
    for format in FORMATS {
        let output = run(&["check", "samples/secrets.json", "--format", format]);
        assert!(output.error.is_empty() && !output.out.is_empty(), "{output:?}");
        // An instance key is part of an address, which Terraform itself prints.
        assert!(!output.out.replace("S3CRET-instance-key", "").contains("S3CRET"), "{}", output.out);
    }
}

#[test]
fn what_if_treats_a_resource_as_replaced() {
    assert_eq!(report(&[UPDATE_ONLY])["findings"], json!([]));
    let supposed = report(&[UPDATE_ONLY, "--what-if", PROFILE]);
    assert_eq!(column(&supposed, "findings", "parent"), [PROFILE; 2]);
    assert_eq!(column(&supposed, "findings", "kind"), ["orphaned"; 2]);
    assert_eq!(run(&["check", UPDATE_ONLY, "--what-if", PROFILE]).status, 1);
}

#[test]
fn what_if_can_be_repeated() {
    let supposed = report(&[ORPHANS, "--what-if", ENDPOINTS[0], "--what-if", ENDPOINTS[1]]);
    assert_eq!(supposed["what_if"].as_array().unwrap().len(), 2);
    assert_eq!(supposed["findings"], json!([]));
}

#[test]
fn what_if_refuses_an_unknown_address_and_a_stored_report() {
    run(&["check", NO_CHANGES, "--what-if", "aws_vpc.absent"]).assert_refused(&["--what-if", "aws_vpc.absent"]);
    let stored = report(&[UPDATE_ONLY]).to_string();
    pipe(stored, &["check", "-", "--what-if", PROFILE]).assert_refused(&["--what-if", "report"]);
}
