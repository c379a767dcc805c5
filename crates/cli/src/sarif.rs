//! The findings as SARIF 2.1.0, which forges show on a pull request's lines.

use std::collections::BTreeMap;

use orphanmap_core::report::{Finding, Report, is_web_page};
use orphanmap_core::source::{self, Location};
use orphanmap_core::{Confidence, Fix, LineEdit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

struct Writer<'w> {
    report: &'w Report,
    /// For each plan, what goes before the names of its files.
    folders: &'w [String],
}

/// In SARIF's plain text, `[a](b)` is a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", "]\u{2060}(") })
}

fn artifact(path: &str) -> Value {
    json!({ "uri": utf8_percent_encode(path, ESCAPED).to_string() })
}

fn rule_id(finding: &Finding) -> &str {
    finding.rule.as_deref().unwrap_or(finding.mechanism().word())
}

pub fn write(report: &Report, folders: &[String]) -> String {
    let writer = Writer { report, folders };
    let firsts: BTreeMap<&str, &Finding> =
        report.findings.iter().rev().map(|finding| (rule_id(finding), finding)).collect();
    let ids = Vec::from_iter(firsts.keys().copied());
    let rules = firsts.iter().map(|(id, finding)| {
        let mut rule = json!({
            "id": id,
            "shortDescription": message(&format!("{}: {id}", finding.mechanism().word())),
            "help": message(&format!("`orphanmap rules {id}` says what it rests on.")),
        });
        finding.source.iter().filter(|url| is_web_page(url)).for_each(|url| rule["helpUri"] = json!(url));
        rule
    });
    let results =
        report.findings.iter().map(|finding| writer.result(finding, ids.binary_search(&rule_id(finding)).unwrap_or(0)));
    // No result may read as good news where the check was partial.
    let unjudged = report.not_judged.iter().map(|entry| format!("Not judged: {}. {}", entry.address, entry.reason));
    let notes = report.notes.iter().map(|note| note.message.to_string());
    let said = report
        .verdict
        .caveats
        .iter()
        .chain(&report.verdict.losses)
        .map(ToString::to_string)
        .chain(unjudged)
        .chain(notes);
    let run = json!({
        "tool": { "driver": { "name": "orphanmap", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules) } },
        "invocations": [{
            "executionSuccessful": true,
            "toolExecutionNotifications": Vec::from_iter(said.map(|text| json!({ "level": "warning", "message": message(&text) }))),
        }],
        "columnKind": "unicodeCodePoints",
        "results": Vec::from_iter(results),
    });
    format!(
        "{:#}\n",
        json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] })
    )
}

impl Writer<'_> {
    fn file(&self, resource: usize, name: &str) -> Value {
        artifact(&source::join(self.folders.get(self.report.resources[resource].plan).map_or("", String::as_str), name))
    }

    fn place(&self, resource: usize) -> Option<Value> {
        let Location { file, line } = self.report.resources[resource].location.as_ref()?;
        Some(json!({ "artifactLocation": self.file(resource, file), "region": { "startLine": line } }))
    }

    fn result(&self, finding: &Finding, rule_index: usize) -> Value {
        let (report, group) = (self.report, &self.report.groups[finding.group]);
        let fix = finding.fix.and_then(|at| group.fixes.get(at));
        let advice = fix.map(|fix| format!(" Fix: {}.", fix.title)).unwrap_or_default();
        let (word, confidence) = (finding.mechanism().word(), finding.confidence.word());
        let text = format!(
            "`{}`: {} (`{}`, {word}, {confidence}). {}{advice}",
            finding.parent, group.title, finding.child, group.explanation
        );
        // A removed block has no line, so its new address or its parent stands in, or else the plan.
        let stand_ins = [finding.resource, group.resource]
            .into_iter()
            .flat_map(|id| [Some(id), report.resources[id].created_as])
            .flatten();
        let in_plan = || json!({ "artifactLocation": artifact(&source::join("", &finding.child_plan)), "region": { "startLine": 1 } });
        let mut result = json!({
            "ruleId": rule_id(finding),
            "ruleIndex": rule_index,
            "level": if finding.confidence == Confidence::Possible { "note" } else { "error" },
            "message": message(&text),
            "locations": [{
                "physicalLocation": stand_ins.filter_map(|id| self.place(id)).next().unwrap_or_else(in_plan),
                "logicalLocations": [{ "fullyQualifiedName": finding.child, "kind": "resource" }],
            }],
            "partialFingerprints": { "orphanmap/v1": format!("{} {} {} {word}", finding.child_plan, finding.parent, finding.child) },
        });
        // A pull request shows results only on the lines that it changes, which are the cause's.
        let cause = report.replacement_of(group.resource).and_then(|entry| entry.location.as_ref());
        let cause = cause.map(|Location { file, line }| json!({ "artifactLocation": self.file(group.resource, file), "region": { "startLine": line } }));
        if let Some(place) = cause.or_else(|| self.place(group.resource)) {
            result["relatedLocations"] =
                json!([{ "id": 1, "physicalLocation": place, "message": message("The change that causes it") }]);
        }
        fix.and_then(|fix| self.fix(finding.resource, fix)).into_iter().for_each(|fix| result["fixes"] = json!([fix]));
        finding
            .accepted
            .iter()
            .for_each(|reason| result["suppressions"] = json!([{ "kind": "external", "justification": reason }]));
        result
    }

    fn fix(&self, resource: usize, fix: &Fix) -> Option<Value> {
        let replacement = |LineEdit { line, removes, text, .. }: &LineEdit| {
            let region = json!({ "startLine": line, "startColumn": 1, "endLine": line + removes, "endColumn": 1 });
            json!({ "deletedRegion": region, "insertedContent": { "text": text } })
        };
        let changes = fix.edits.chunk_by(|a, b| a.file == b.file).map(|edits| {
            json!({ "artifactLocation": self.file(resource, &edits[0].file), "replacements": Vec::from_iter(edits.iter().map(replacement)) })
        });
        (!fix.edits.is_empty()).then(|| {
            json!({ "description": message(&fix.title), "artifactChanges": Vec::from_iter(changes), "properties": { "safe": fix.safe } })
        })
    }
}
