use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const ORPHANS: &str = "cases/azure-traffic-manager-replace/plan.json";
pub const PROFILE: &str = "azurerm_traffic_manager_profile.shop";
pub const ENDPOINTS: [&str; 2] =
    ["azurerm_traffic_manager_endpoint.amsterdam", "azurerm_traffic_manager_endpoint.dublin[0]"];
pub const NO_CHANGES: &str = "samples/no-changes.json";
pub const FORMATS: [&str; 4] = ["text", "json", "markdown", "svg"];

fn fixtures() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../tests")
}

pub fn fixture(path: &str) -> Vec<u8> {
    fs::read(fixtures().join(path)).unwrap()
}

/// The command, in the repository's `tests/`, with nothing in its environment that asks for colour.
pub fn orphanmap(arguments: &[&str]) -> Command {
    Command::from_std(in_fixtures(env!("CARGO_BIN_EXE_orphanmap"), arguments))
}

pub fn in_fixtures(program: &str, arguments: &[&str]) -> std::process::Command {
    let mut command = std::process::Command::new(program);
    command.args(arguments).current_dir(fixtures()).env("TERM", "xterm");
    for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        command.env_remove(name);
    }
    command
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub error: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), out: text(output.stdout), error: text(output.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.error, "");
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub fn assert_prints(&self, phrases: &[&str]) {
        assert_has(&self.out, phrases);
    }

    /// Exit status 2, these words on standard error, and nothing that could pass for a report.
    #[track_caller]
    pub fn assert_refused(&self, phrases: &[&str]) {
        assert_eq!((self.status, self.out.as_str()), (2, ""), "{}", self.error);
        assert_has(&self.error, phrases);
    }
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

pub fn run(arguments: &[&str]) -> Outcome {
    Outcome::of(&mut orphanmap(arguments))
}

pub fn pipe(input: impl Into<Vec<u8>>, arguments: &[&str]) -> Outcome {
    Outcome::of(orphanmap(arguments).write_stdin(input))
}

/// The JSON report of `check` with these arguments.
pub fn report(arguments: &[&str]) -> Value {
    run(&[&["check", "--format", "json"], arguments].concat()).json()
}

/// One key of every entry of a list in a report.
pub fn column<'r>(report: &'r Value, list: &str, key: &str) -> Vec<&'r str> {
    report[list].as_array().unwrap().iter().map(|entry| entry[key].as_str().unwrap()).collect()
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file, and gives its path.
    pub fn add(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self.path(name)
    }
}

/// A plan for types that no catalog knows: it replaces a queue and keeps the subscription that names it.
pub fn acme_plan(name: &str) -> String {
    let change = |kind: &str, actions: Value, before: Value, after: Value| {
        json!({
            "address": format!("{kind}.main[\"{name}\"]"), "mode": "managed", "type": kind, "name": "main",
            "index": name, "provider_name": "example.com/acme/acme",
            "change": { "actions": actions, "before": before, "after": after, "replace_paths": [["tier"]] },
        })
    };
    let queue = |tier: &str| json!({ "id": "queue-1138", "name": "orders-inbound", "tier": format!("{tier} {name}") });
    let subscription = json!({ "id": "subscription-2187", "feed": "orders-inbound" });
    json!({
        "format_version": "1.2",
        "terraform_version": "1.9.0",
        "resource_changes": [
            change("acme_queue", json!(["delete", "create"]), queue("basic"), queue("premium")),
            change("acme_subscription", json!(["no-op"]), subscription.clone(), subscription),
        ],
    })
    .to_string()
}

/// The rule by which [`acme_plan`] orphans its subscription.
pub fn acme_rule(confidence: &str) -> String {
    format!(
        r#"format_version = "1"
        [[rule]]
        parent = "acme_queue"
        child = "acme_subscription"
        link = {{ feed = "{{name}}" }}
        effect = "deletes"
        confidence = "{confidence}"
        why = "Acme deletes a queue's subscriptions with it."
        "#
    )
}
