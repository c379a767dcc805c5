//! The findings as SARIF 2.1.0, which forges show on a pull request's lines.

use std::collections::{BTreeMap, BTreeSet};

use orphanmap_core::report::{Finding, Report, is_web_page};
use orphanmap_core::source::{self, Location};
use orphanmap_core::{Confidence, Fix, LineEdit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::arguments::Anchor;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

struct Writer<'w> {
    report: &'w Report,
    /// For each plan, what goes before the names of its files.
    folders: &'w [String],
    anchor: Anchor,
    /// Where each block starts, by plan and file.
    starts: BTreeSet<(usize, &'w str, usize)>,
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

pub fn write(report: &Report, folders: &[String], anchor: Anchor) -> String {
    let located = report.resources.iter().filter_map(|resource| Some((resource.plan, resource.location.as_ref()?)));
    let starts = located.map(|(plan, place)| (plan, place.file.as_str(), place.line)).collect();
    let writer = Writer { report, folders, anchor, starts };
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
        let cause = report.replacement_of(group.resource).and_then(|entry| entry.location.as_ref());
        let cause = cause.map(|Location { file, line }| json!({ "artifactLocation": self.file(group.resource, file), "region": { "startLine": line } }));
        let parents = [Some(group.resource), report.resources[group.resource].created_as];
        if let Some(mut other) = cause.or_else(|| parents.into_iter().flatten().find_map(|id| self.place(id))) {
            let mut role = "The change that causes it";
            if self.anchor == Anchor::Cause {
                std::mem::swap(&mut other, &mut result["locations"][0]["physicalLocation"]);
                role = "What it affects";
            }
            result["relatedLocations"] = json!([{ "id": 1, "physicalLocation": other, "message": message(role) }]);
        }
        fix.and_then(|fix| self.fix(finding, fix)).into_iter().for_each(|fix| result["fixes"] = json!([fix]));
        finding
            .accepted
            .iter()
            .for_each(|reason| result["suppressions"] = json!([{ "kind": "external", "justification": reason }]));
        result
    }

    /// Of a fix for many blocks, each result has its own block's part. Another long one stands with the first result.
    fn own_edits<'f>(&self, finding: &Finding, fix: &'f Fix) -> &'f [LineEdit] {
        const LONGEST_REPEATED: usize = 4_000;
        let plan = self.report.resources[finding.resource].plan;
        if let Some(Location { file, line }) = finding.location.as_ref().filter(|_| fix.place.len() > 1) {
            let next = self.starts.range((plan, file.as_str(), line + 1)..=(plan, file.as_str(), usize::MAX)).next();
            let own =
                fix.edits.iter().position(|edit| edit.file == *file && edit.line >= *line).unwrap_or(fix.edits.len());
            let is_within = |edit: &&LineEdit| edit.file == *file && next.is_none_or(|(.., end)| edit.line < *end);
            return &fix.edits[own..own + fix.edits[own..].iter().take_while(is_within).count()];
        }
        let is_first = || {
            self.report.findings_of(&self.report.groups[finding.group]).find(|other| other.fix == finding.fix)
                == Some(finding)
        };
        if fix.patch.as_ref().is_some_and(|patch| patch.len() <= LONGEST_REPEATED) || is_first() {
            &fix.edits
        } else {
            &[]
        }
    }

    fn fix(&self, finding: &Finding, fix: &Fix) -> Option<Value> {
        let (resource, edits) = (finding.resource, self.own_edits(finding, fix));
        let title = if fix.safe {
            fix.title.to_string()
        } else {
            format!("Not safe: {}. {}", fix.title, fix.reason_to_leave())
        };
        let replacement = |LineEdit { line, removes, text, .. }: &LineEdit| {
            let region = json!({ "startLine": line, "startColumn": 1, "endLine": line + removes, "endColumn": 1 });
            json!({ "deletedRegion": region, "insertedContent": { "text": text } })
        };
        let changes = edits.chunk_by(|a, b| a.file == b.file).map(|edits| {
            json!({ "artifactLocation": self.file(resource, &edits[0].file), "replacements": Vec::from_iter(edits.iter().map(replacement)) })
        });
        (!edits.is_empty()).then(|| {
            json!({ "description": message(&title), "artifactChanges": Vec::from_iter(changes), "properties": { "safe": fix.safe } })
        })
    }
}
