use serde_json::Value;

use crate::support::{FORMATS, Folder, ORPHANS, Outcome, acme_plan, acme_rule, orphanmap, pipe, report, run};

const ESCAPE: char = '\x1b';
/// Sets the window title, clears the screen in both encodings, rewinds the line and reverses the text.
const CONTROLS: &str = "\x1b]0;title\x07\x1b[2J\u{9b}2J\r\x08\x7f\u{202e}";

/// With colour on, the escapes of the input would pass the filter that strips ours from a pipe.
fn in_colour(input: &str, arguments: &[&str]) -> Outcome {
    Outcome::of(orphanmap(arguments).env("CLICOLOR_FORCE", "1").write_stdin(input))
}

#[track_caller]
fn assert_only_colours(text: &str) {
    assert!(!text.is_empty());
    for (at, c) in text.char_indices().filter(|&(_, c)| CONTROLS.contains(c) && !c.is_ascii_graphic()) {
        let code = text[at..].strip_prefix("\x1b[").map(|code| code.trim_start_matches(|c| "0123456789;".contains(c)));
        assert!(code.is_some_and(|rest| rest.starts_with('m')), "{c:?} after {:?}", text[..at].lines().last());
    }
}

#[test]
fn a_pipe_gets_no_colour_unless_it_is_forced() {
    assert!(!run(&["check", ORPHANS]).out.contains(ESCAPE));
    assert!(!run(&["rules", "aws_route"]).out.contains(ESCAPE));
    assert!(!run(&["--help"]).out.contains(ESCAPE));
    assert!(in_colour("", &["check", ORPHANS]).out.contains(ESCAPE));
}

#[test]
#[cfg(unix)]
fn a_terminal_gets_colour_in_text_only_and_not_with_no_color() {
    let has_colour = |format: &str, no_color: &str| {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let arguments = ["check", ORPHANS, "--format", format];
        let mut command = crate::support::in_fixtures(env!("CARGO_BIN_EXE_orphanmap"), &arguments);
        let mut child = command.env("NO_COLOR", no_color).stdout(terminal.slave).spawn().unwrap();
        drop(command);
        let mut shown = Vec::new();
        // Linux ends a terminal's output with an error.
        let _ = std::io::Read::read_to_end(&mut std::fs::File::from(terminal.master), &mut shown);
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert!(!shown.is_empty());
        String::from_utf8(shown).unwrap().contains(ESCAPE)
    };
    assert_eq!(FORMATS.map(|format| has_colour(format, "")), [true, false, false, false]);
    assert!(!has_colour("text", "1"));
}

#[test]
fn control_characters_in_a_plan_never_reach_the_terminal() {
    let folder = Folder::new();
    let rules = folder.add("acme.toml", acme_rule("certain"));
    for format in FORMATS {
        let shown = in_colour(&acme_plan(CONTROLS), &["check", "-", "--rules", &rules, "--format", format]);
        shown.assert_prints(&["acme_subscription", "title"]);
        assert_only_colours(&shown.out);
    }
}

/// Appends to every string but the words of enumerations.
fn taint(value: &mut Value) {
    match value {
        Value::String(text) if text.contains(['.', ' ']) => text.push_str(CONTROLS),
        Value::Array(items) => items.iter_mut().for_each(taint),
        Value::Object(members) => members.values_mut().for_each(taint),
        _ => {}
    }
}

#[test]
fn control_characters_in_a_stored_report_never_reach_the_terminal() {
    let mut stored = report(&[
        ORPHANS,
        "cases/aws-s3-replace-blocked-by-object/plan.json",
        "cases/elastic-traffic-filter-aftermath/plan.json",
        "samples/errored.json",
    ]);
    taint(&mut stored);
    for format in FORMATS {
        let shown = in_colour(&stored.to_string(), &["check", "-", "--format", format]);
        shown.assert_prints(&["title"]);
        assert_only_colours(&shown.out);
    }
}

#[test]
fn control_characters_in_rules_and_in_errors_never_reach_the_terminal() {
    let folder = Folder::new();
    let rules = folder.add("acme.toml", acme_rule("certain").replace("Acme deletes", r"\u001b[2J\u009b"));
    assert_only_colours(&in_colour("", &["rules", "acme_queue", "--rules", &rules]).out);
    assert_only_colours(&in_colour("", &["check", &format!("absent{CONTROLS}.json")]).error);
    assert_only_colours(&in_colour(&acme_plan("a"), &["check", "-", "--what-if", CONTROLS]).error);
    let future = serde_json::json!({ "format_version": format!("9{CONTROLS}"), "resource_changes": [] });
    assert_only_colours(&pipe(future.to_string(), &["check", "-"]).error);
}
