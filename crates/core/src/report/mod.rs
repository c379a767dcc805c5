//! Findings in words. Plan values reach the report only through [`crate::redact`].

mod accept;
mod apply;
mod apply_model;
mod baseline;
mod deny;
pub mod diff;
mod document;
mod edits;
mod evidence;
mod excerpts;
mod failures;
mod groups;
mod inventory;
mod limits;
mod losses;
mod model;
mod notes;
mod own_rules;
mod reading;
mod removed;
mod replacements;
mod review_model;
mod shared;
mod shifts;
mod snippet;
mod stored;
mod surroundings;
mod verdict;
mod warnings;

pub(crate) use accept::accept;
pub use apply_model::*;
pub(crate) use baseline::compare;
pub use deny::Denial;
pub(crate) use deny::deny;
pub use document::{Chapter, Entry, REVERTS, Rank};
pub(crate) use edits::diffs;
pub use excerpts::Excerpt;
pub(crate) use excerpts::excerpts;
pub use failures::{Ending, EndingLine};
pub(crate) use inventory::{fragile, links, references};
pub(crate) use losses::real_name;
pub use model::*;
pub use reading::{Lost, is_web_page};
pub use review_model::*;
pub(crate) use stored::open;

use crate::fix::{Fixes, Patch, SafeEdits};
use crate::input::Intake;
use crate::links::Facts;
use crate::plan::{self, Action, Id};
use crate::redact::Redactor;
use crate::review::Review;
use crate::simulation::assessment::Assessment;

/// Puts an assessment and its fixes into words. It reads the facts only for names and values to show.
pub(crate) struct Writer<'w> {
    facts: Facts<'w>,
    redactor: &'w Redactor,
    assessment: &'w Assessment<'w>,
    fixes: &'w Fixes,
    review: &'w Review,
    labels: Vec<String>,
}

impl<'w> Writer<'w> {
    pub fn new(
        facts: Facts<'w>,
        redactor: &'w Redactor,
        assessment: &'w Assessment<'w>,
        fixes: &'w Fixes,
        review: &'w Review,
    ) -> Self {
        let label = |workspace: &plan::Workspace| match &workspace.part {
            Some(part) => format!("{}#{}", workspace.file, redactor.text(part)),
            None => workspace.file.to_owned(),
        };
        let mut labels: Vec<String> = facts.plans.workspaces.iter().map(label).collect();
        // Files dropped from different folders can have one name.
        let mut seen = foldhash::HashMap::<String, usize>::default();
        for label in &mut labels {
            let number = *seen.entry(label.clone()).and_modify(|number| *number += 1).or_insert(1);
            if number > 1 {
                *label += &format!(" ({number})");
            }
        }
        Self { facts, redactor, assessment, fixes, review, labels }
    }

    fn resource(&self, id: Id) -> &'w plan::Resource<'w> {
        &self.facts.plans.resources[id]
    }

    fn path(&self, path: &[String]) -> String {
        inventory::dotted(self.redactor, path)
    }

    /// All but `links` and `fragile`, which the first picture does not need.
    pub fn write(&self, asked: &[Id], intake: &Intake) -> Report {
        let mut report = Report {
            format_version: FORMAT_VERSION.to_owned(),
            plans: self.plans(),
            what_if: asked.iter().copied().filter(|&id| !self.resource(id).action.deletes()).collect(),
            replacements: self.replacements(),
            not_judged: self.not_judged(),
            without_rules: self.without_rules(),
            unused_inputs: intake.skipped.len(),
            notes: self.notes(intake),
            apply: Some(self.apply()),
            resources: (0..self.facts.plans.resources.len()).map(|id| self.entry(id)).collect(),
            ..Report::default()
        };
        self.add_findings(&mut report);
        self.add_losses(&mut report);
        self.add_surroundings(&mut report);
        report.what_if_spares = (!report.what_if.is_empty()).then_some(self.assessment.ended);
        own_rules::add_idle_accepts(&mut report, self.facts.catalog);
        // Last, since every stage may have met a limit.
        report.partial = self.partial(asked, intake);
        self.add_verdict(&mut report);
        report
    }

    fn plans(&self) -> Vec<Plan> {
        let plans = self.facts.plans;
        let plan = |(number, workspace): (usize, &plan::Workspace)| {
            let resources = &plans.resources[plans.starting_with(number, "")];
            let tool = if workspace.is_opentofu { "OpenTofu" } else { "Terraform" };
            let version = workspace.tool_version.as_ref().map(|version| format!(" {}", self.redactor.text(version)));
            let source = workspace.config.source.as_ref();
            let patch = source.and_then(|source| {
                let edits = Vec::from_iter(SafeEdits::of(&self.fixes.safe.all, number));
                let patch = Patch::new(plans, self.redactor, number, &edits).ok()?;
                (!patch.is_empty() && !patch.holds_secret()).then(|| patch.diff(&source.root))
            });
            Plan {
                source: source.map(|source| source.label.clone()),
                patch,
                label: self.labels[number].clone(),
                is_state: workspace.is_state,
                lock: workspace.lock.map(|lock| lock.file.clone()),
                tool: format!("{tool}{}", version.unwrap_or_default()),
                resources: resources.iter().filter(|resource| resource.managed).count(),
                changes: resources
                    .iter()
                    .filter(|r| r.managed && (r.action.changes() || r.imported || r.moved_from.is_some()))
                    .count(),
            }
        };
        plans.workspaces.iter().enumerate().map(plan).collect()
    }

    fn entry(&self, id: Id) -> Resource {
        let resource = self.resource(id);
        let mut changed = match resource.action {
            Action::Update => resource.changed_attributes(),
            _ => resource.replace_paths.iter().filter_map(|path| path[0].key()).collect(),
        };
        changed.dedup();
        let is_tag = |name: &&str| self.facts.catalog.inference.is_tag(name);
        let risk = |(attribute, risk): &(String, usize)| Risk {
            attribute: self.redactor.key(attribute).into(),
            label: crate::text::printable(&self.facts.catalog.risks[*risk].label).into_owned(),
        };
        Resource {
            address: resource.address.to_string(),
            plan: resource.workspace,
            action: resource.action,
            location: self.facts.plans.location(resource),
            name: resource.action.deletes().then(|| losses::real_name(self.facts, self.redactor, id)).flatten(),
            deposed: resource.deposed.as_deref().map(str::to_owned),
            moved_from: resource.moved_from.as_deref().map(str::to_owned),
            imported: resource.imported,
            tags_only: resource.action == Action::Update && !changed.is_empty() && changed.iter().all(is_tag),
            state_only: self.review.state_only.binary_search(&id).is_ok(),
            risks: self.review.notices.get(&id).into_iter().flat_map(|notice| &notice.risks).map(risk).collect(),
            because_of: self.assessment.causes.get(&id).map(|(resource, attribute)| Cause {
                resource: *resource,
                attribute: attribute.as_ref().map(|name| self.redactor.key(name).into()),
            }),
            created_as: self.assessment.moves.destination(id),
            changed: changed.into_iter().map(|name| self.redactor.key(name).into()).collect(),
        }
    }
}
