//! What is not a plan is named for what it is.

use orphanmap_core::Problem;
use orphanmap_core::input::Position;
use serde_json::json;

use crate::input_forms::gzip;
use crate::support::fixture;
use crate::written::{HARMFUL, json_of, problem_of, report_from, text_of};

#[test]
fn each_wrong_sample_is_named_with_the_right_command() {
    for (name, expected) in [
        ("binary-plan.tfplan", Problem::BinaryPlan),
        ("plan-text.txt", Problem::TextPlan),
        ("plan-text-colour.txt", Problem::TextPlan),
        ("plan-event-stream.jsonl", Problem::EventStream),
        ("validate.json", Problem::Validation),
        ("providers-schema.json", Problem::Schema),
        ("state-show-empty.json", Problem::EmptyState),
    ] {
        assert_eq!(problem_of(std::fs::read(fixture(&format!("samples/wrong-{name}"))).unwrap()), expected);
        assert!(expected.to_string().contains("terraform show -json tfplan"), "{name}");
    }
}

#[test]
fn other_files_are_refused_by_cause() {
    let packed = gzip(text_of(HARMFUL).as_bytes());
    for (bytes, expected) in [
        (&b""[..], Problem::Empty),
        (b"\xef\xbb\xbf \r\n", Problem::Empty),
        (b"\xff\xfe", Problem::Empty),
        (b"resource \"a\" \"b\" {}", Problem::NotJson),
        (b"\x00\x00\x89\xff", Problem::NotJson),
        (b"{\"name\": 1}", Problem::NotAPlan),
        (b"[]", Problem::NotAPlan),
        (b"{\"version\": 3, \"serial\": 1, \"modules\": []}", Problem::OldState),
        (&packed[..packed.len() / 2], Problem::BadGzip),
    ] {
        assert_eq!(problem_of(bytes), expected);
    }
}

#[test]
fn a_plan_that_is_cut_anywhere_says_where() {
    let plan = text_of("samples/version-terraform-1.15.5.json");
    for cut in (1..plan.len()).step_by(7).filter(|&cut| !plan[..cut].ends_with(' ')) {
        assert_eq!(problem_of(&plan[..cut]), Problem::CutOff(Position { line: 1, column: cut + 1 }));
    }
    let lines = format!("{:#}", json_of(HARMFUL)).lines().take(40).collect::<Vec<_>>().join("\n");
    assert!(matches!(problem_of(lines), Problem::CutOff(Position { line: 40, .. })));
}

#[test]
fn a_second_plan_is_never_dropped_in_silence() {
    let plan = text_of(HARMFUL);
    let cut = &plan[..plan.find("trafficManagerProfiles").unwrap()];
    assert!(matches!(problem_of(format!("{cut}\n{plan}")), Problem::CutOff(Position { line: 1, .. })));
    assert!(matches!(problem_of(format!("{plan}\n[prod] {cut}\ndone")), Problem::CutOff(Position { line: 2, .. })));
    let on_line_two = Problem::PlanInLog(Position { line: 2, column: 1 });
    assert_eq!(problem_of(format!("{plan}\n{}", json!({ "level": "stdout", "msg": plan }))), on_line_two);
    assert!(matches!(problem_of(format!("{plan}\n{}", &plan[40..])), Problem::Malformed(Position { line: 2, .. })));
}

#[test]
fn an_unknown_major_version_is_refused_by_name_whatever_its_shape() {
    for version in [json!("2.0"), json!(2.0)] {
        let plan = json!({ "format_version": version, "resource_changes": { "a": 1 } });
        assert_eq!(problem_of(plan.to_string()), Problem::UnknownFormat("2.0".to_owned()));
    }
}

#[test]
fn changes_of_another_shape_are_not_taken_for_none() {
    for changes in
        ["{\"a\": {}}", "7", "[7]", "[{}]", "[{\"address\": \"a.b\", \"change\": {\"actions\": \"delete\"}}]"]
    {
        let problem = problem_of(format!("{{\"format_version\": \"1.2\",\n\"resource_changes\": {changes}}}"));
        assert!(matches!(problem, Problem::WrongShape { position: Position { line: 2, .. }, .. }), "{changes}");
    }
}

#[test]
fn a_stored_report_that_points_outside_itself_is_refused() {
    let report = serde_json::to_value(report_from(text_of(HARMFUL))).unwrap();
    for pointer in
        ["/findings/0/resource", "/findings/0/group", "/groups/0/findings/0", "/links/0/child", "/resources/0/plan"]
    {
        let mut broken = report.clone();
        *broken.pointer_mut(pointer).unwrap() = json!(9999);
        assert_eq!(problem_of(broken.to_string()), Problem::BrokenReport, "{pointer}");
    }
}
