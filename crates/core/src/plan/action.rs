//! What the plan does to a resource.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Delete,
    Replace,
    /// A replacement with `create_before_destroy`.
    ReplaceCreateFirst,
    Update,
    Create,
    /// Leaves the state; the real object stays.
    Forget,
    /// A replacement that keeps the old object.
    ForgetAndCreate,
    Read,
    #[default]
    NoOp,
    /// In the state, but not in the plan.
    Unplanned,
    /// An action that this release does not know.
    #[serde(other)]
    Other,
}

impl Action {
    pub(super) fn from_words(words: &[&str]) -> Self {
        match words {
            [] | ["no-op"] => Action::NoOp,
            ["create"] => Action::Create,
            ["update"] => Action::Update,
            ["delete"] => Action::Delete,
            ["delete", "create"] | ["replace"] => Action::Replace,
            ["create", "delete"] => Action::ReplaceCreateFirst,
            ["forget"] => Action::Forget,
            ["create", "forget"] | ["forget", "create"] => Action::ForgetAndCreate,
            ["read"] | ["open"] => Action::Read,
            _ => Action::Other,
        }
    }

    pub fn deletes(self) -> bool {
        self == Action::Delete || self.replaces()
    }

    pub fn replaces(self) -> bool {
        matches!(self, Action::Replace | Action::ReplaceCreateFirst)
    }

    /// A new object is made at its address.
    pub fn creates(self) -> bool {
        self.replaces() || matches!(self, Action::Create | Action::ForgetAndCreate)
    }

    pub fn changes(self) -> bool {
        !matches!(self, Action::NoOp | Action::Unplanned)
    }

    /// Terraform goes on believing in the object that exists now.
    pub fn keeps_object(self) -> bool {
        matches!(self, Action::NoOp | Action::Unplanned | Action::Update | Action::Other)
    }

    /// The sign that Terraform prints.
    pub fn symbol(self) -> &'static str {
        match self {
            Action::Delete => "−",
            Action::Replace => "−/+",
            Action::ReplaceCreateFirst => "+/−",
            Action::Update => "~",
            Action::Create => "+",
            Action::Forget => ".",
            Action::ForgetAndCreate => "./+",
            Action::Read => "<=",
            Action::Other => "?",
            Action::NoOp | Action::Unplanned => "=",
        }
    }

    /// Completes "It is …".
    pub fn participle(self) -> &'static str {
        match self {
            Action::Delete => "deleted",
            Action::Replace | Action::ReplaceCreateFirst => "replaced",
            Action::Update => "updated",
            Action::Create => "created",
            Action::Forget | Action::ForgetAndCreate => "forgotten",
            Action::Read => "read",
            Action::Other => "changed in an unknown way",
            Action::NoOp => "unchanged",
            Action::Unplanned => "not in the plan",
        }
    }
}

/// Why the plan deletes or replaces a resource, where no changed attribute says it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Tainted,
    /// By `-replace`.
    Requested,
    /// By `replace_triggered_by`.
    Triggered,
    /// Its whole block has left the configuration.
    BlockRemoved,
}

impl Reason {
    pub(super) fn from_word(word: &str) -> Option<Self> {
        match word {
            "replace_because_tainted" => Some(Reason::Tainted),
            "replace_by_request" => Some(Reason::Requested),
            "replace_by_triggers" => Some(Reason::Triggered),
            "delete_because_no_resource_config" => Some(Reason::BlockRemoved),
            _ => None,
        }
    }
}
