//! Says where a limit cut the analysis short.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Partial, PartialReason, Writer};
use crate::limit::Limit;
use crate::links::{MAX_ATTRIBUTES, MAX_NESTING};
use crate::plan::Id;
use crate::plan::config::MAX_REFERENCES;
use crate::prose;
use crate::prose::Prose;
use crate::text::number;

impl Writer<'_> {
    /// Only what could hide a finding of this plan.
    pub(super) fn limits(&self) -> Vec<Partial> {
        let plans = self.facts.plans;
        let lost: HashSet<Id> = self
            .assessment
            .doomed
            .iter()
            .copied()
            .chain(self.assessment.harms.iter().chain(self.assessment.held_back()).map(|harm| harm.child))
            .collect();
        let may_harm = |id: Id| lost.contains(&id) || self.resource(id).action.changes();
        let has_changes = (0..plans.resources.len()).any(may_harm);
        let mut places = BTreeMap::<(Limit, usize), Vec<Id>>::new();
        for (limit, id) in plans.cuts() {
            if if limit == Limit::Namesakes { may_harm(id) } else { has_changes } {
                places.entry((limit, self.resource(id).workspace)).or_default().push(id);
            }
        }
        let partial = |((limit, workspace), ids): ((Limit, usize), Vec<Id>)| {
            let at = Prose::short_list(ids.into_iter().map(|id| Prose::code(&self.resource(id).address)), 3);
            Partial { plan: self.labels[workspace].clone(), reason: PartialReason::Limit, message: message(limit, &at) }
        };
        places.into_iter().map(partial).collect()
    }
}

fn message(limit: Limit, at: &Prose) -> Prose {
    match limit {
        Limit::Namesakes => {
            prose!("Too many resources share a name, and nothing tells them apart. Children of {} may be missed.", at)
        }
        Limit::Combinations => prose!("The lists of {} have too many combinations to compare them all.", at),
        Limit::Nesting => prose!("Only the last {} parts of a path in {} were searched for a parent.", MAX_NESTING, at),
        Limit::Attributes => {
            prose!("Inference leaves out {}, with more than {} attributes.", at, number(MAX_ATTRIBUTES))
        }
        Limit::References => prose!("Only the first {} references of {} were followed.", number(MAX_REFERENCES), at),
        Limit::Order => prose!("There were too many steps to tell when those of {} run.", at),
        Limit::Cycle => prose!(
            "The steps of {} wait for each other, so their order is not known. Terraform may refuse the cycle.",
            at
        ),
        Limit::Comparisons => prose!("There were too many entries or ancestors to compare with {}.", at),
    }
}
