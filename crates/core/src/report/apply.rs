//! Writes the steps and the failures.

use super::{Apply, ApplyStep, Failure, LaterHarm, StepAction, StepOutcome, Word, Writer};
use crate::catalog::rule::Event;
use crate::order::Step;
use crate::plan::Action;
use crate::prose;
use crate::prose::Prose;
use crate::simulation::harm::Harm;
use crate::simulation::outcome::{self, Entry, Fate};
use crate::text::count;

impl Writer<'_> {
    pub(super) fn apply(&self) -> Apply {
        let outcome = &self.assessment.outcome;
        let mut left: Vec<_> = outcome.failures.values().flat_map(|failure| &failure.left_deleted).collect();
        left.sort_unstable();
        Apply {
            steps: outcome.entries.iter().map(|entry| self.step(entry)).collect(),
            left_deleted: left.into_iter().map(|&id| self.resource(id).address.to_string()).collect(),
            failures: outcome.failures.iter().map(|(&step, failure)| self.failure(step, failure)).collect(),
            unknown: self.unknown_order(),
        }
    }

    fn step(&self, Entry { step, is_create, after, fate }: &Entry) -> ApplyStep {
        let action = |step| match step {
            Step::Delete(_) => StepAction::Delete,
            Step::Write(_) if *is_create => StepAction::Create,
            Step::Write(_) => StepAction::Update,
        };
        ApplyStep {
            address: step.map(|step| self.resource(step.resource()).address.to_string()),
            action: step.map(action),
            resource: step.map(Step::resource),
            after: after.clone(),
            outcome: match fate {
                Fate::Runs => None,
                Fate::Fails => Some(StepOutcome::Fails),
                Fate::NeverRuns => Some(StepOutcome::NeverRuns),
            },
        }
    }

    fn failure(&self, step: usize, failure: &outcome::Failure) -> Failure {
        let later = |harm: &Harm| {
            let [parent, child] = [harm.parent, harm.child].map(|id| self.resource(id).address.to_string());
            let later = LaterHarm {
                mechanism: Word::Known(harm.mechanism),
                confidence: harm.confidence,
                parent,
                child,
                resource: harm.child,
                rule: harm.rule_id(self.facts.catalog).map(str::to_owned),
                accepted: None,
            };
            LaterHarm { accepted: later.item().and_then(|item| self.facts.catalog.accepts(item)), ..later }
        };
        Failure {
            step,
            left_deleted: failure.left_deleted.clone(),
            never_runs: failure.never_run.clone(),
            then: failure.held_back.iter().map(later).collect(),
        }
    }

    fn unknown_order(&self) -> Vec<Prose> {
        let plans = self.facts.plans;
        let creates = |number| {
            plans.resources[plans.starting_with(number, "")].iter().any(|resource| resource.action == Action::Create)
        };
        let bare =
            (0..plans.workspaces.len()).filter(|&number| plans.workspaces[number].config.is_missing && creates(number));
        bare.map(|number| {
            prose!("{} has no configuration, so it does not show what its new resources wait for.", self.labels[number])
        })
        .collect()
    }

    /// What the failure of this harm's step leaves.
    pub(super) fn left_behind(&self, harm: &Harm) -> Prose {
        if harm.remarks.contains(&crate::simulation::harm::Remark::Prevented) {
            return "Nothing: the plan itself fails, so no step runs.".into();
        }
        let resource = self.resource(harm.step.resource());
        let own = match (harm.step, resource.action) {
            _ if harm.event == Event::Replace => "The old object is already deleted, and the new one is not created.",
            (Step::Write(_), Action::Update) => "It keeps its old settings.",
            (Step::Write(_), Action::ReplaceCreateFirst) => "The old object stays, and the new one is not created.",
            (Step::Write(_), _) => "The new object is not created.",
            (Step::Delete(_), Action::ReplaceCreateFirst) => {
                "The old object stays, deposed, beside whatever was created."
            }
            (Step::Delete(_), _) => "The old object stays.",
        };
        let mut sentences = vec![Prose::from(own)];
        let outcome = &self.assessment.outcome;
        if let Some(failure) = outcome.position(harm.step).and_then(|at| outcome.failures.get(&at)) {
            let skipped = failure.never_run.len();
            sentences.extend((skipped > 0).then(|| prose!("Terraform skips {} behind it.", count(skipped, "step"))));
            let gone = failure.left_deleted.iter().map(|&id| Prose::code(&self.resource(id).address));
            sentences.extend((gone.len() > 0).then(|| prose!("That leaves {} deleted.", Prose::short_list(gone, 3))));
        }
        Prose::join(sentences, " ")
    }
}
