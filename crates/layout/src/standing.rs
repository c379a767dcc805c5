//! How a resource stands, in a few words and a tone.

use orphanmap_core::report::{Finding, Group, Resource};
use orphanmap_core::{Action, Confidence, Id, Kind};
use serde::{Deserialize, Serialize};

use crate::{Change, ShownReport};

/// Worst first. Words and signs always say the same as the colour.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tone {
    Orphaned,
    Stripped,
    Blocked,
    /// Deleted or replaced.
    Destroyed,
    Changed,
    Created,
    /// A possible or accepted finding.
    Doubtful,
    #[default]
    Quiet,
}

impl Tone {
    pub fn word(self) -> &'static str {
        match self {
            Tone::Orphaned => "orphaned",
            Tone::Stripped => "stripped",
            Tone::Blocked => "blocked",
            Tone::Destroyed => "destroyed",
            Tone::Changed => "changed",
            Tone::Created => "created",
            Tone::Doubtful => "doubtful",
            Tone::Quiet => "quiet",
        }
    }

    pub fn of_kind(kind: Kind) -> Self {
        match kind {
            Kind::Orphaned => Tone::Orphaned,
            Kind::Stripped => Tone::Stripped,
            Kind::Blocked => Tone::Blocked,
        }
    }

    pub(crate) fn of_finding(finding: &Finding) -> Self {
        if finding.is_claim() { Self::of_kind(finding.kind) } else { Tone::Doubtful }
    }

    pub(crate) fn of_group(group: &Group) -> Self {
        if group.is_claim() { Self::of_kind(group.kind) } else { Tone::Doubtful }
    }

    pub(crate) fn of_change(resource: &Resource) -> Self {
        match Change::of(resource) {
            Change::Replace | Change::Delete => Tone::Destroyed,
            Change::Create | Change::Import => Tone::Created,
            Change::None => Tone::Quiet,
            _ => Tone::Changed,
        }
    }
}

/// "−/+ replaced · zones".
pub(crate) fn change_text(resource: &Resource) -> String {
    let mut parts = Vec::new();
    if resource.action.changes() || !resource.is_touched() {
        parts.push(format!("{} {}", resource.action.symbol(), resource.action.participle()));
    }
    parts.extend(resource.deposed.as_ref().map(|_| "deposed".to_owned()));
    parts.extend(resource.moved_from.as_ref().map(|_| "→ moved".to_owned()));
    parts.extend(resource.imported.then(|| "← imported".to_owned()));
    parts.extend((!resource.changed.is_empty()).then(|| resource.changed.join(", ")));
    parts.join(" · ")
}

fn harm_text(finding: &Finding, child: &Resource) -> String {
    let (sign, kind) = (finding.kind.symbol(), finding.kind.word());
    let announced = match child.action {
        Action::NoOp => "plan says no change".to_owned(),
        Action::Unplanned => "not in the plan".to_owned(),
        action => format!("plan says {}", action.participle()),
    };
    match (finding.kind, finding.confidence) {
        _ if finding.accepted.is_some() => format!("{sign} {kind} · accepted"),
        (Kind::Blocked, Confidence::Certain) => format!("{sign} blocks the change"),
        (Kind::Blocked, Confidence::Likely) => format!("{sign} likely blocks the change"),
        (Kind::Blocked, Confidence::Possible) => "? may block the change".to_owned(),
        (_, Confidence::Certain) => format!("{sign} {kind} · {announced}"),
        (_, Confidence::Likely) => format!("{sign} likely {kind}"),
        (_, Confidence::Possible) => format!("? may be {kind}"),
    }
}

impl ShownReport<'_> {
    pub(crate) fn tone(&self, id: Id) -> Tone {
        match self.worst_harm(id) {
            _ if self.is_supposed(id) => Tone::Destroyed,
            Some(finding) => Tone::of_finding(finding),
            None => Tone::of_change(&self.report.resources[id]),
        }
    }

    pub(crate) fn status(&self, id: Id) -> String {
        let resource = &self.report.resources[id];
        match self.worst_harm(id) {
            _ if self.is_supposed(id) => "−/+ what if it is replaced".to_owned(),
            Some(finding) => harm_text(finding, resource),
            None => change_text(resource),
        }
    }
}
