//! What became of each file.

use serde::{Deserialize, Serialize};

use super::{File, InputError, Problem};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Use {
    /// With the number of workspaces in it.
    Plan(usize),
    State,
    Report,
    Rules,
    /// The approved plan, which the others are compared with.
    Baseline,
    /// With the file of a plan that it goes with. `None` while there is no plan.
    Lock(Option<String>),
    /// With the file of a plan whose source it is part of.
    Source(Option<String>),
    SavedPlan(Option<String>),
    /// With the reason, such as "is not a plan".
    Unused(String),
    Failed(String),
}

impl Use {
    /// Nothing in the file counts.
    pub fn is_none(&self) -> bool {
        matches!(self, Use::Unused(_) | Use::Failed(_))
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Intake {
    pub errors: Vec<InputError>,
    /// What was left out, each with the reason. The verdict counts these.
    pub skipped: Vec<String>,
    /// By the file's number.
    pub uses: Vec<Use>,
}

impl Intake {
    pub fn record(&mut self, file: &File, outcome: Use) {
        self.uses[file.number] = outcome;
    }

    pub fn fail(&mut self, file: &File, problem: Problem) {
        self.record(file, Use::Failed(problem.to_string()));
        self.errors.push(file.error(problem));
    }

    pub fn skip(&mut self, file: &File, reason: &str) {
        self.record(file, Use::Unused(reason.to_owned()));
        self.skipped.push(format!("{} {reason}.", file.name));
    }
}
