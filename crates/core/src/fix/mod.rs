//! What to do about a finding, ready to copy. Only fixes that work in the situation at hand are offered.

mod avoid;
mod bind;
mod hcl;
mod instances;
mod moves;
mod recreate;
mod relay;
mod shell;
mod shift;
mod unblock;
mod unstrip;

use serde::{Deserialize, Serialize};

pub(crate) use hcl::ROOT;
pub(crate) use moves::Moves;
pub(crate) use unblock::Dependants;

use crate::catalog::{Confidence, Kind};
use crate::plan::{Id, Resource};
use crate::redact::Redactor;
use crate::simulation::shift::Shifts;
use crate::simulation::{Context, Harm};
use crate::version::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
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

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub stage: Stage,
    pub title: String,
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
    pub catch: String,
    /// The source of the registry or git module that `place` lies in, whose code the caller cannot edit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub module_source: Option<String>,
}

impl Fix {
    fn new(stage: Stage, title: impl Into<String>, catch: impl Into<String>) -> Self {
        let (title, catch) = (title.into(), catch.into());
        Self { stage, title, place: Vec::new(), hcl: None, shell: None, powershell: None, catch, module_source: None }
    }

    fn at(self, place: impl Into<String>, hcl: String) -> Self {
        Self { place: vec![place.into()], hcl: Some(hcl), ..self }
    }

    /// Adds a sentence to the catch.
    fn warn(mut self, sentence: &str) -> Self {
        if !sentence.is_empty() {
            self.catch = format!("{} {sentence}", self.catch).trim_start().to_owned();
        }
        self
    }
}

/// No fix destroys something on a guess.
fn is_guess(harms: &[&Harm]) -> bool {
    harms.iter().all(|harm| harm.confidence == Confidence::Possible)
}

pub(crate) struct Fixer<'f, 'c, 'a> {
    context: &'f Context<'c, 'a>,
    redactor: &'f Redactor,
    blocks: instances::Answers,
    pub shifts: Shifts<'c>,
}

impl<'f, 'c, 'a> Fixer<'f, 'c, 'a> {
    pub fn new(context: &'f Context<'c, 'a>, redactor: &'f Redactor) -> Self {
        Self { context, redactor, blocks: instances::Answers::default(), shifts: Shifts::find(context.plans) }
    }

    fn resource(&self, id: Id) -> &'c Resource<'a> {
        &self.context.plans.resources[id]
    }

    /// The fixes for one change's harms of one kind, after those in `avoid`.
    pub fn for_harms(&self, harms: &[&Harm], avoid: &[Fix]) -> Vec<Fix> {
        let Some(first) = harms.first() else { return Vec::new() };
        let mut fixes = if avoid.is_empty() { self.avoid_otherwise(first.parent) } else { avoid.to_vec() };
        fixes.extend(match first.kind {
            Kind::Orphaned => self.recreate(first.parent, harms, !avoid.is_empty()),
            Kind::Stripped => self.unstrip(first.parent, harms),
            Kind::Blocked => self.unblock(first.parent, harms),
        });
        // What the caller can do comes before what only a module's authors can.
        fixes.sort_by_key(|fix| (fix.module_source.is_some(), fix.stage));
        fixes
    }

    /// The fix as an edit of this resource's block.
    fn edit(&self, fix: Fix, resource: &Resource, hcl: String) -> Fix {
        self.in_code_of(resource, fix.at(resource.block(), hcl))
    }

    /// Says so if the resource lies in a module whose code the caller does not own.
    fn in_code_of(&self, resource: &Resource, fix: Fix) -> Fix {
        let call = self.context.plans.config_of(resource).foreign_call(resource.module());
        let Some((module, source)) = call.filter(|_| fix.module_source.is_none()) else { return fix };
        let source = self.module_source(source);
        let fix = fix.warn(&format!(
            "This code is in `{module}`, which comes from `{source}`: it takes a change there, or a fork."
        ));
        Fix { module_source: Some(source), ..fix }
    }

    /// Says so if the plan was made by a release from before the feature that the fix uses.
    fn since(&self, version: &str, fix: Fix, resource: &Resource) -> Fix {
        let workspace = self.context.plans.workspace_of(resource);
        let used = workspace.tool_version.as_deref().and_then(Range::parse);
        let too_old = Range::parse(&format!("<{version}"));
        if !used.zip(too_old).is_some_and(|(used, too_old)| too_old.covers(used)) {
            return fix;
        }
        let tool = if workspace.is_opentofu { "OpenTofu" } else { "Terraform" };
        fix.warn(&format!("It needs {tool} {version}, and this plan is from an older release."))
    }

    /// A git or https source may carry a login, or a key in its query.
    fn module_source(&self, source: &str) -> String {
        let source = source.split('?').next().unwrap_or(source);
        let without_login = source
            .split_once("://")
            .and_then(|(scheme, rest)| Some(format!("{scheme}://{}", rest.rsplit_once('@')?.1)));
        self.redactor.text(without_login.as_deref().unwrap_or(source)).into()
    }

    fn tool(&self, resource: &Resource) -> &'static str {
        if self.context.plans.workspace_of(resource).is_opentofu { "tofu" } else { "terraform" }
    }

    /// The fix as a command of the tool that made this resource's plan.
    fn command(&self, fix: Fix, resource: &Resource, subcommand: &str, arguments: &[String]) -> Fix {
        let start = format!("{} {subcommand}", self.tool(resource));
        Fix {
            shell: Some(shell::posix(&start, arguments)),
            powershell: Some(shell::powershell(&start, arguments)),
            ..fix
        }
    }
}
