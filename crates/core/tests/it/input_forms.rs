//! A plan gives the same result however it was saved.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use orphanmap_core::report::NoteKind;
use orphanmap_core::{Action, Inputs, Origin, Report};
use serde_json::{Value, json};

use crate::support::{inputs_of, report_of};
use crate::written::{HARMFUL, entry, json_of, plan_with, report_from, text_of, unchanged};

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

/// Checks that only the notes on the input set it apart from the clean plan, and returns those.
#[track_caller]
fn notes_beside_clean_result(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    let mut report = report_from(bytes);
    let notes =
        report.notes.extract_if(.., |note| note.kind == NoteKind::Input).map(|note| note.message.into()).collect();
    assert!(!report.findings.is_empty());
    assert_eq!(report, report_from(text_of(HARMFUL)));
    notes
}

fn labels(report: &Report) -> Vec<&str> {
    report.plans.iter().map(|plan| plan.label.as_str()).collect()
}

#[test]
fn encodings_and_layouts_change_nothing() {
    let plain = text_of(HARMFUL);
    let marked = format!("\u{feff}{plain}\r\n");
    let forms = [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        format!("{:#}", json_of(HARMFUL)).into_bytes(),
        format!("{:#}\n", json_of(HARMFUL)).replace('\n', "\r\n").into_bytes(),
        gzip(plain.as_bytes()),
        gzip(&utf16(&marked, u16::to_le_bytes)),
        [gzip(&plain.as_bytes()[..100]), gzip(&plain.as_bytes()[100..])].concat(),
    ];
    for form in forms {
        assert_eq!(notes_beside_clean_result(form), [""; 0]);
    }
}

#[test]
fn the_github_wrapper_repeats_a_plan_without_making_it_two() {
    let plan = text_of(HARMFUL);
    let lines = [
        "[command]/home/runner/work/_temp/terraform-bin show -json tfplan",
        &plan,
        "::debug::Terraform exited with code 0.",
        &format!("::debug::stdout: {plan}%0A"),
        &format!("::set-output name=stdout::{plan}%0A"),
    ];
    assert_eq!(notes_beside_clean_result(lines.join("\n")), ["plan.json: Skipped 4 log lines around the JSON."]);
    let stamped =
        lines.map(|line| format!("2025-03-01T10:00:00.1234567Z {}\r\n", line.replace("::debug::", "##[debug]")));
    assert_eq!(notes_beside_clean_result(stamped.concat()).len(), 1);
}

#[test]
fn logs_may_hold_colour_json_braces_and_other_code_pages() {
    let (plan, sorted) = (text_of(HARMFUL), json_of(HARMFUL));
    for log in [
        format!("\u{1b}[0;90m10:00:00.000\u{1b}[0m STDOUT [edge] terraform: {plan}\n").into_bytes(),
        format!("terraform: {sorted:#}").into_bytes(),
        format!("{{\"level\":\"info\",\"msg\":\"init\"}}\n{{\"half\" of it}}\n[INFO] {{x}}\n{plan}\n[1] done")
            .into_bytes(),
        format!("+ jq '.resource_changes[]'\n{plan}Releasing state lock.").into_bytes(),
        [b"Gr\xfc\xdfe\n", plan.as_bytes()].concat(),
    ] {
        assert!(notes_beside_clean_result(log)[0].contains("log line"));
    }
}

#[test]
fn a_plan_is_found_under_wrapper_keys() {
    let plan = json_of(HARMFUL);
    for wrapped in [
        json!({ "plan": plan }),
        json!([plan]),
        json!({ "resource_changes": 4, "run": { "id": 7, "steps": [null, { "tfplan": plan }] } }),
        json!({ "format_version": "3", "terraform_version": "1.9.0", "plan": plan }),
        (0..20).fold(plan.clone(), |inner, _| json!({ "data": inner })),
    ] {
        assert_eq!(
            notes_beside_clean_result(wrapped.to_string()),
            ["plan.json: Skipped the JSON that wraps the plan."]
        );
    }
}

#[test]
fn several_plans_in_one_file_are_several_workspaces() {
    let (harmful, quiet) = (text_of(HARMFUL), text_of("samples/no-changes.json"));
    let numbered = ["plan.json#1", "plan.json#2"];
    for (file, expected) in [
        (format!("{quiet}\n{harmful}\n"), numbered),
        (format!("{quiet}{harmful}"), numbered),
        (format!("\u{feff}{quiet}\n\u{feff}{harmful}"), numbered),
        (format!("[dev] {quiet}\n[prod] {harmful}"), numbered),
        (format!("[{quiet},{harmful}]"), numbered),
        (format!(r#"{{"dev":{quiet},"prod":{{"plan":{harmful}}}}}"#), ["plan.json#dev", "plan.json#prod.plan"]),
    ] {
        let report = report_from(file);
        assert_eq!(labels(&report), expected);
        assert_eq!(report.findings[0].parent_plan, expected[1]);
    }
}

#[test]
fn every_version_gives_the_same_changes() {
    let changes = |report: &Report| Vec::from_iter(report.resources.iter().map(|r| (r.address.clone(), r.action)));
    let newest = report_of(&inputs_of(&["samples/converted-utf16le-bom.json"]));
    for (tool, version) in [
        ("Terraform", "0.12.31"),
        ("Terraform", "0.13.7"),
        ("Terraform", "1.3.9"),
        ("Terraform", "1.5.7"),
        ("Terraform", "1.15.5"),
        ("OpenTofu", "1.11.5"),
    ] {
        let report = report_of(&inputs_of(&[&format!("samples/version-{}-{version}.json", tool.to_lowercase())]));
        assert_eq!(report.plans[0].tool, format!("{tool} {version}"));
        assert_eq!((changes(&report), report.partial.len()), (changes(&newest), 0), "{version}");
    }
}

#[test]
fn a_plan_opens_without_any_one_section_or_with_its_changes_alone() {
    let plan = json_of(HARMFUL);
    let pairs =
        |plan: &Value| Vec::from_iter(report_from(plan.to_string()).findings.into_iter().map(|f| (f.parent, f.child)));
    let whole = pairs(&plan);
    for key in plan.as_object().unwrap().keys().filter(|key| *key != "resource_changes") {
        let mut trimmed = plan.clone();
        trimmed[key] = Value::Null;
        assert_eq!(pairs(&trimmed), whole, "null {key}");
        trimmed.as_object_mut().unwrap().remove(key);
        assert_eq!(pairs(&trimmed), whole, "no {key}");
    }
    assert_eq!(pairs(&json!({ "resource_changes": plan["resource_changes"] })), whole);
}

#[test]
fn unknown_keys_and_minor_versions_are_tolerated() {
    let mut plan = json_of(HARMFUL);
    plan["format_version"] = json!("1.99");
    plan["novelty"] = json!({ "resource_changes": [1], "format_version": "9" });
    plan["resource_changes"][0]["novelty"] = json!([{}]);
    plan["resource_changes"][0]["change"]["novelty"] = json!(1.5);
    assert_eq!(notes_beside_clean_result(plan.to_string()), [""; 0]);
}

#[test]
fn a_missing_address_is_built_from_its_parts() {
    let parts = json!({ "module_address": "module.a", "type": "acme_box", "name": "b", "index": "x\"${y}" });
    let lookup = entry("data.acme_box.c", &["read"], json!({}));
    let report = report_from(plan_with([parts, lookup]).to_string());
    let listed = Vec::from_iter(report.resources.iter().map(|r| (r.address.as_str(), r.action)));
    assert_eq!(listed, [("data.acme_box.c", Action::Read), (r#"module.a.acme_box.b["x\"$${y}"]"#, Action::NoOp)]);
}

#[test]
fn a_placeholder_may_stand_for_all_of_a_resources_values() {
    for placeholder in [json!("REDACTED"), json!(["REDACTED"])] {
        let parent = entry("acme_box.a", &["delete"], json!({ "before": { "id": "REDACTED" } }));
        let report = report_from(plan_with([parent, unchanged("acme_box_item.b", placeholder)]).to_string());
        assert_eq!((report.resources.len(), report.links.len()), (2, 0));
    }
}

#[test]
fn control_characters_in_an_address_are_escaped() {
    let report = report_from(plan_with([entry("a_b.c[\"\u{1b}[2J\n\u{202e}\"]", &["create"], json!({}))]).to_string());
    assert_eq!(report.resources[0].address, r#"a_b.c["\u001b[2J\n\u202e"]"#);
}

#[test]
fn a_raw_state_links_through_a_dynamic_attribute_and_keeps_a_block_that_only_looks_like_one() {
    let manifest = json!({ "kind": "Widget", "metadata": { "name": "w", "namespace": "shop" } });
    let attributes = json!({
        "manifest": { "value": manifest, "type": ["object", { "kind": "string" }] },
        "parameter": [{ "type": "string", "value": "x" }],
    });
    let entry =
        |kind: &str, attributes| json!({ "type": kind, "name": "a", "instances": [{ "attributes": attributes }] });
    let namespace = entry("kubernetes_namespace_v1", json!({ "id": "shop", "metadata": [{ "name": "shop" }] }));
    let state = json!({ "serial": 1, "resources": [entry("kubernetes_manifest", attributes), namespace] });
    let inputs = crate::written::inputs_from(state.to_string());
    let report = crate::recorded::answer(&inputs, &["kubernetes_namespace_v1.a"], |_| {});
    assert_eq!(crate::sketch::lines(&report), ["certain orphaned: kubernetes_namespace_v1.a -> kubernetes_manifest.a"]);
    let shown = crate::written::diff_text(&orphanmap_core::Analysis::new(&inputs).unwrap(), 0, true);
    assert!(shown.contains("type = \"string\""), "{shown}");
}

#[test]
fn a_file_reads_the_same_in_chunks_of_any_size() {
    let text = format!("\u{feff}{}", text_of(HARMFUL).replace("larkspur", "lärk😀"));
    let latin1 = text.replace("ä", "\u{1}").bytes().map(|byte| if byte == 1 { 0xe4 } else { byte }).collect();
    for bytes in [utf16(&text, u16::to_be_bytes), gzip(text.as_bytes()), latin1, text.into_bytes()] {
        let mut whole = Inputs::default();
        whole.add("plan.json", bytes.clone(), Origin::Named);
        for size in [1, 3, 1000, bytes.len()] {
            let mut inputs = Inputs::default();
            let mut file = inputs.expect("plan.json", bytes.len());
            bytes.chunks(size).for_each(|chunk| file.push(chunk));
            inputs.add_arrived("plan.json", file, Origin::Named, Inputs::add_any);
            assert_eq!(inputs.plan_text(0).unwrap(), whole.plan_text(0).unwrap());
            assert!(inputs.plan_text(0).unwrap().contains("rk😀"));
            assert_eq!(outcome(&inputs), outcome(&whole));
        }
    }
}

/// The report, or the errors.
fn outcome(inputs: &Inputs) -> Result<String, Vec<String>> {
    let analysis = orphanmap_core::Analysis::new(inputs);
    analysis.map(|it| it.report().to_json()).map_err(|errors| errors.iter().map(ToString::to_string).collect())
}

#[test]
fn a_fault_in_the_planned_values_gives_the_same_error_in_chunks() {
    let text = text_of(HARMFUL);
    let copy = text.find("\"planned_values\"").unwrap();
    let inside = copy + text[copy..].find("\"resources\"").unwrap();
    let deep = format!("\"a\":{}{},", "[".repeat(99), "]".repeat(99));
    let faulty = ["]", "\"", "{", &deep].map(|fault| [&text[..inside], fault, &text[inside..]].concat());
    for text in faulty.iter().map(String::as_str).chain([&text[..inside], &text[..text.len() - 9]]) {
        let (mut whole, mut inputs) = (Inputs::default(), Inputs::default());
        whole.add("plan.json", text.into(), Origin::Named);
        let mut file = inputs.expect("plan.json", text.len());
        text.as_bytes().chunks(100).for_each(|chunk| file.push(chunk));
        inputs.add_arrived("plan.json", file, Origin::Named, Inputs::add_any);
        assert_eq!(outcome(&inputs).unwrap_err(), outcome(&whole).unwrap_err());
    }
}
