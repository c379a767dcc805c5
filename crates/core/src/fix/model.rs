//! A fix, as the report stores it.

use serde::{Deserialize, Serialize};

use super::LineEdit;
use super::edit::Work;
use crate::prose::Prose;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    Avoid,
    ThisApply,
    ForGood,
}

impl Stage {
    pub fn heading(self) -> &'static str {
        match self {
            Stage::Avoid => "Avoid it",
            Stage::ThisApply => "Fix this apply",
            Stage::ForGood => "Fix it for good",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub stage: Stage,
    pub title: Prose,
    /// The blocks that `hcl` goes in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub place: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hcl: Option<String>,
    /// For POSIX shells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shell: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub powershell: Option<String>,
    pub catch: Prose,
    /// The source of the registry or git module that `place` lies in, whose code the caller cannot edit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub module_source: Option<String>,
    /// The command for a pipeline that applies saved plans, for POSIX shells and for PowerShell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan_shell: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan_powershell: Option<String>,
    /// It is the fix of some finding in its group.
    #[serde(default, skip_serializing_if = "is_false")]
    pub recommended: bool,
    /// It keeps what the author asked for, and destroys nothing more.
    #[serde(default)]
    pub safe: bool,
    /// Why one of a safe kind is not safe here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsafe_because: Option<Prose>,
    /// The source has it already, and the plan is older.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_written: bool,
    /// A unified diff for `patch -p1` in the root module's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// The same, as data.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<LineEdit>,
    #[serde(skip)]
    pub(super) work: Work,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl Fix {
    pub(super) fn new(stage: Stage, title: impl Into<Prose>, catch: impl Into<Prose>) -> Self {
        Self { stage, title: title.into(), catch: catch.into(), ..Self::default() }
    }

    pub(super) fn at(self, place: impl Into<String>, hcl: String) -> Self {
        Self { place: vec![place.into()], hcl: Some(hcl), ..self }
    }

    /// Adds a sentence to the catch.
    pub(super) fn warn(self, sentence: impl Into<Prose>) -> Self {
        Self { catch: Prose::join([self.catch, sentence.into()], " "), ..self }
    }
}
