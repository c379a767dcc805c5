//! The report. `docs/report.schema.json` describes it, and stored ones must open in every later release:
//! add keys with `#[serde(default)]`, and never remove or rename one.
//!
//! Numbers named after a list, such as `resource`, index that list.

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

use super::apply_model::{Apply, Word};
use super::review_model::{Cause, Check, Denied, Diffs, Drift, Invoked, Output, Risk, SinceBaseline};
use crate::catalog::{Confidence, Effect, Evidence, Kind, Mechanism};
use crate::fix::Fix;
use crate::plan::{Action, Id, address};
use crate::prose::Prose;
use crate::redact::Redacted;
use crate::source::Location;
use crate::value::Step;

pub const FORMAT_VERSION: &str = "1";

pub(super) fn is_false(flag: &bool) -> bool {
    !flag
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format_version: String,
    pub verdict: Verdict,
    pub plans: Vec<Plan>,
    /// Resources that were treated as replaced on request.
    pub what_if: Vec<Id>,
    /// With a what-if: how many of the plan's own findings it would end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub what_if_spares: Option<usize>,
    #[serde(default)]
    pub data_losses: Vec<Loss>,
    /// Resources that give up a network address.
    #[serde(default)]
    pub address_losses: Vec<Loss>,
    pub findings: Vec<Finding>,
    pub groups: Vec<Group>,
    /// `None` in a report from before the apply was simulated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub apply: Option<Apply>,
    pub replacements: Vec<Replacement>,
    pub not_judged: Vec<NotJudged>,
    /// The type prefixes of changed resources for which there is no rule at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without_rules: Vec<String>,
    pub partial: Vec<Partial>,
    pub notes: Vec<Note>,
    /// How many of the notes tell of a file that was not used, or only in part.
    #[serde(default)]
    pub unused_inputs: usize,
    pub fragile: Vec<Fragile>,
    pub resources: Vec<Resource>,
    pub links: Vec<Link>,
    /// What the configuration ties together, where no link does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Link>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<Output>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drift: Vec<Drift>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invoked: Vec<Invoked>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub denied: Vec<Denied>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since_baseline: Option<SinceBaseline>,
    /// Only on request, since it holds the plan's values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diffs: Option<Diffs>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// There is a `certain` or `likely` finding that nobody accepted.
    Damage,
    /// None was found, but something is partial or not judged.
    Incomplete,
    #[default]
    NoneFound,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub level: Level,
    /// What the plan says of itself.
    pub announced: Prose,
    /// What it does not say.
    pub hidden: Prose,
    /// `hidden` starts with a failure of the apply, and is shown first.
    #[serde(default, skip_serializing_if = "is_false")]
    pub leads_with_failure: bool,
    /// Data and addresses that are lost.
    pub losses: Vec<Prose>,
    /// What deserves a look, and is no finding.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Prose>,
    /// What could not be seen or judged.
    pub caveats: Vec<Prose>,
    pub checked: Prose,
    pub counts: Counts,
}

/// The kinds count `certain` and `likely` findings that nobody accepted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub orphaned: usize,
    pub stripped: usize,
    pub blocked: usize,
    pub possible: usize,
    pub accepted: usize,
}

impl Counts {
    pub fn of(&self, kind: Kind) -> usize {
        match kind {
            Kind::Orphaned => self.orphaned,
            Kind::Stripped => self.stripped,
            Kind::Blocked => self.blocked,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub label: String,
    pub is_state: bool,
    /// "Terraform 1.15.5".
    pub tool: String,
    /// The lock file that its provider versions come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lock: Option<String>,
    /// The folder or the saved plan that its source comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Its safe fixes as one unified diff, for `patch -p1` in the root module's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    pub resources: usize,
    pub changes: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    pub address: String,
    pub resource: Id,
    /// "database".
    pub noun: String,
    /// What the cloud calls it, unless that is secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Redacted>,
    /// A new, empty one takes its place.
    pub comes_back: bool,
    /// Its delete fails or never runs, so it goes only once that is mended.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_held_back: bool,
    /// Of data: how it can be had back, going by the resource's own settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recovery: Option<Prose>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recovery_source: Option<String>,
    /// The reason that a rules file gives for accepting it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_what_if: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mechanism: Option<Word<Mechanism>>,
    /// It happens only if one of two unordered steps comes first.
    #[serde(default)]
    pub race: bool,
    /// Inference cannot tell a refusal from a loss. `kind` is its better guess.
    #[serde(default, skip_serializing_if = "is_false")]
    pub undecided: bool,
    /// In `apply.steps`: the one that fails, or that does the harm.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    pub confidence: Confidence,
    /// The change to blame.
    pub parent: String,
    /// The resources between the parent and the child; of a very long chain, the last ones.
    pub via: Vec<String>,
    pub child: String,
    pub parent_plan: String,
    pub child_plan: String,
    pub group: usize,
    /// The child.
    pub resource: Id,
    /// The first line of the child's block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// In its group's `fixes`: the one that is recommended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<usize>,
    /// The resource that the child is linked to: the parent, or the last of `via`.
    pub holder: Id,
    /// The attribute that links them.
    pub attribute: String,
    pub evidence: Vec<Prose>,
    /// The id of the rule, key, guard or sign that it rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_evidence: Option<Word<Evidence>>,
    /// The entry of a rules file that would accept it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accept: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The reason that a rules file gives for accepting it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    /// The what-if adds it; the plan alone does not have it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_what_if: bool,
}

impl Finding {
    /// An earlier release did not say, and a later one may have a word that this one lacks.
    pub fn mechanism(&self) -> Mechanism {
        self.mechanism.and_then(Word::known).unwrap_or(self.kind.into())
    }

    /// Whether it counts in the verdict.
    pub fn is_claim(&self) -> bool {
        self.accepted.is_none() && self.confidence != Confidence::Possible
    }
}

/// The findings of one mechanism that one change causes. Worst first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub kind: Kind,
    /// That of its surest finding.
    pub confidence: Confidence,
    pub accepted: bool,
    /// The parent.
    pub resource: Id,
    pub title: Prose,
    pub explanation: Prose,
    pub findings: Vec<usize>,
    /// For a strip: the entries that the update removes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Redacted>,
    /// For a block: what a failed apply leaves behind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_behind: Option<Prose>,
    /// For a block: the order that gets through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Prose>,
    pub fixes: Vec<Fix>,
    /// Later groups that have the same addresses in other plans.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeats: Vec<usize>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_repeat: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub address: String,
    pub resource: Id,
    /// Where the first forcing value is written, or else its block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    pub forced_by: Vec<Vec<Step>>,
    pub reason: Prose,
    pub forces: Vec<Force>,
    /// Attributes that differ without forcing it.
    pub other_differences: Vec<String>,
    /// Where the new value comes from, back to the first cause.
    pub origins: Vec<Prose>,
    /// Those that avoid it.
    pub fixes: Vec<Fix>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Force {
    pub path: String,
    /// Of a long value, the part that differs.
    pub before: Redacted,
    pub after: Redacted,
    pub missing_from_configuration: bool,
    /// Where the new value is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NotJudged {
    pub address: String,
    pub resource: Id,
    pub reason: Prose,
    pub dependants: Vec<String>,
    /// The reason that a rules file gives for accepting it, with all its dependants.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartialReason {
    Errored,
    Targeted,
    RefreshOnly,
    Deferred,
    Trimmed,
    UnknownAction,
    StateOnly,
    /// A file beside the others could not be read.
    Unreadable,
    /// A limit cut the analysis short.
    Limit,
    InvokedActions,
    /// A word from a later release.
    #[serde(untagged)]
    Other(ArrayString<64>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Partial {
    pub plan: String,
    pub reason: PartialReason,
    pub message: Prose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    /// A repair that the next apply will undo.
    Alternates,
    /// Something in a rules file has no effect.
    Rules,
    Repair,
    Unowned,
    Moved,
    Assumption,
    Input,
    /// A word from a later release.
    #[serde(untagged)]
    Other(ArrayString<64>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<Id>,
    pub message: Prose,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
    /// The resource's replacement has these fixes too.
    #[serde(default, skip_serializing_if = "is_false")]
    pub repeats_fixes: bool,
}

/// What replacing a resource that the plan keeps would do.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fragile {
    pub resource: Id,
    pub orphaned: usize,
    pub blocked: usize,
    /// A limit cut the count short.
    #[serde(default, skip_serializing_if = "is_false")]
    pub may_be_more: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Resource {
    pub address: String,
    pub plan: usize,
    pub action: Action,
    /// The first line of its block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// What the cloud calls an object that is deleted or replaced, unless that is secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Redacted>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deposed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub imported: bool,
    /// The attributes that an update changes, or that force a replacement.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub tags_only: bool,
    /// An update that leaves the object as it is.
    #[serde(default, skip_serializing_if = "is_false")]
    pub state_only: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub risks: Vec<Risk>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub because_of: Option<Cause>,
    /// Of a delete: the create that looks like the same object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created_as: Option<Id>,
}

impl Resource {
    pub fn module(&self) -> &str {
        address::split_module(&self.address).0
    }

    /// Its type (with `data.` for a data source), and its name with the instance key.
    pub fn type_and_name(&self) -> (&str, &str) {
        let local = address::split_module(&self.address).1;
        let mode = ["data.", "ephemeral."].iter().find(|mode| local.starts_with(*mode)).map_or(0, |mode| mode.len());
        local[mode..].find('.').map_or(("", local), |dot| (&local[..mode + dot], &local[mode + dot + 1..]))
    }

    /// Whether the plan lists it as anything but unchanged.
    pub fn is_touched(&self) -> bool {
        self.action.changes() || self.moved_from.is_some() || self.imported
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub parent: Id,
    pub child: Id,
    pub attribute: String,
    /// What the first matching rule says; missing for an inferred link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
}
