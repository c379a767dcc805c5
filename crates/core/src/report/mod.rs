//! Findings in words. Plan values reach the report only through [`crate::redact`].

mod accept;
pub mod diff;
mod evidence;
mod groups;
mod limits;
mod losses;
mod model;
mod notes;
mod reading;
mod replacements;
mod shifts;
mod stored;
mod verdict;

pub(crate) use accept::accept;
pub use model::*;
pub use reading::{Lost, is_web_page};
pub(crate) use stored::open;

use crate::catalog::Confidence;
use crate::fix::{Fixer, Moves};
use crate::input::InputError;
use crate::plan::{self, Action, Id};
use crate::redact::Redactor;
use crate::simulation::{Context, Outcome};

/// What the reader could not take in.
#[derive(Default)]
pub(crate) struct Intake {
    pub errors: Vec<InputError>,
    pub skipped: Vec<String>,
}

pub(crate) struct Writer<'w, 'c, 'a> {
    context: &'w Context<'c, 'a>,
    redactor: &'w Redactor,
    fixer: Fixer<'w, 'c, 'a>,
    labels: Vec<String>,
}

impl<'w, 'c, 'a> Writer<'w, 'c, 'a> {
    pub fn new(context: &'w Context<'c, 'a>, redactor: &'w Redactor) -> Self {
        let label = |workspace: &plan::Workspace| match &workspace.part {
            Some(part) => format!("{}#{}", workspace.file, redactor.text(part)),
            None => workspace.file.to_owned(),
        };
        let mut labels: Vec<String> = context.plans.workspaces.iter().map(label).collect();
        // Files dropped from different folders can have one name.
        let mut seen = foldhash::HashMap::<String, usize>::default();
        for label in &mut labels {
            let number = *seen.entry(label.clone()).and_modify(|number| *number += 1).or_insert(1);
            if number > 1 {
                *label += &format!(" ({number})");
            }
        }
        Self { context, redactor, fixer: Fixer::new(context, redactor), labels }
    }

    fn resource(&self, id: Id) -> &'c plan::Resource<'a> {
        &self.context.plans.resources[id]
    }

    /// All but `links` and `fragile`, which the first picture does not need.
    pub fn write(&self, outcome: &Outcome, asked: &[Id], intake: &Intake) -> Report {
        let moves = Moves::find(self.context);
        let mut report = Report {
            format_version: FORMAT_VERSION.to_owned(),
            plans: self.plans(),
            what_if: asked.iter().copied().filter(|&id| !self.resource(id).action.deletes()).collect(),
            replacements: self.replacements(),
            not_judged: self.not_judged(outcome),
            unused_inputs: intake.skipped.len(),
            notes: self.notes(outcome, &moves, intake),
            resources: (0..self.context.plans.resources.len()).map(|id| self.entry(id)).collect(),
            ..Report::default()
        };
        self.add_findings(&mut report, outcome, &moves);
        self.add_losses(&mut report, outcome, &moves);
        report.what_if_spares = (!report.what_if.is_empty()).then_some(outcome.spared);
        // Last, since every stage may have met a limit.
        report.partial = self.partial(outcome, asked, intake);
        self.add_verdict(&mut report, outcome);
        report
    }

    pub fn links(&self) -> Vec<Link> {
        let is_shown = |edge: &crate::links::Edge| {
            edge.link.inferred.as_ref().is_none_or(|signs| signs.confidence() != Confidence::Possible)
        };
        let link = |edge: crate::links::Edge| Link {
            parent: edge.parent,
            child: edge.child,
            attribute: self.attribute(edge, None),
            effect: edge.link.matches.first().map(|found| self.context.catalog.rules[found.rule].effect),
        };
        let mut links: Vec<Link> = self.context.links.edges().filter(is_shown).map(link).collect();
        links.sort_unstable_by_key(|link| (link.parent, link.child));
        links
    }

    pub fn fragile(&self) -> Vec<Fragile> {
        let all = self.context.fragile().into_iter();
        all.map(|entry| Fragile {
            resource: entry.resource,
            orphaned: entry.orphaned,
            blocked: entry.blocked,
            may_be_more: entry.may_be_more,
        })
        .collect()
    }

    fn plans(&self) -> Vec<Plan> {
        let plans = self.context.plans;
        let plan = |(number, workspace): (usize, &plan::Workspace)| {
            let resources = &plans.resources[plans.starting_with(number, "")];
            let tool = if workspace.is_opentofu { "OpenTofu" } else { "Terraform" };
            let version = workspace.tool_version.as_ref().map(|version| format!(" {}", self.redactor.text(version)));
            Plan {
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
        let is_tag = |name: &&str| self.context.catalog.inference.tags.iter().any(|tag| tag == name);
        Resource {
            address: resource.address.to_string(),
            plan: resource.workspace,
            action: resource.action,
            name: resource.action.deletes().then(|| self.real_name(id)).flatten(),
            deposed: resource.deposed.as_deref().map(str::to_owned),
            moved_from: resource.moved_from.as_deref().map(str::to_owned),
            imported: resource.imported,
            tags_only: resource.action == Action::Update && !changed.is_empty() && changed.iter().all(is_tag),
            changed: changed.into_iter().map(|name| self.redactor.key(name).into()).collect(),
        }
    }
}
