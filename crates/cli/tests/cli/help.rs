use crate::support::{NO_CHANGES, run};

#[test]
fn help_has_the_commands_examples_and_exit_statuses() {
    let help = run(&["--help"]);
    assert_eq!((help.status, help.error.as_str()), (0, ""));
    help.assert_prints(&["check", "html", "rules", "Examples:", "orphanmap check plan.json", "Exit status:"]);
}

#[test]
fn every_flag_is_in_the_manual() {
    let manual = include_str!("../../../../docs/cli.md");
    for command in ["check", "html", "rules"] {
        let help = run(&[command, "--help"]).out;
        let (_, options) = help.split_once("Options:").unwrap();
        let words = options.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        let flags: Vec<&str> = words.filter(|word| word.starts_with("--")).collect();
        assert!(flags.contains(&"--rules"), "{help}");
        for flag in flags {
            assert!(manual.contains(flag), "docs/cli.md does not mention {command} {flag}");
        }
    }
}

#[test]
fn version_is_the_package_version() {
    let version = run(&["--version"]);
    assert_eq!((version.status, version.out), (0, format!("orphanmap {}\n", env!("CARGO_PKG_VERSION"))));
}

#[test]
fn bad_usage_is_refused_with_what_is_allowed() {
    run(&[]).assert_refused(&["Usage:"]);
    run(&["check"]).assert_refused(&["<PLAN>"]);
    run(&["chekc", NO_CHANGES]).assert_refused(&["chekc", "check"]);
    run(&["check", NO_CHANGES, "--format", "yaml"]).assert_refused(&["text, json, markdown, svg"]);
    run(&["check", NO_CHANGES, "--fail-on", "all"]).assert_refused(&["certain, likely, possible, never"]);
    run(&["html", NO_CHANGES]).assert_refused(&["--output"]);
}
