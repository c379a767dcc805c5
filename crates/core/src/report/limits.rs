//! Says where a limit cut the analysis short.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Partial, PartialReason, Writer};
use crate::limit::Limit;
use crate::links::{MAX_ATTRIBUTES, MAX_NESTING};
use crate::plan::Id;
use crate::plan::config::MAX_REFERENCES;
use crate::simulation::Outcome;
use crate::text::{number, short_list};

impl Writer<'_, '_, '_> {
    /// Only what could hide a finding of this plan.
    pub(super) fn limits(&self, outcome: &Outcome) -> Vec<Partial> {
        let plans = self.context.plans;
        let lost: HashSet<Id> =
            outcome.doomed.iter().copied().chain(outcome.harms.iter().map(|harm| harm.child)).collect();
        let may_harm = |id: Id| lost.contains(&id) || self.resource(id).action.changes();
        let has_changes = (0..plans.resources.len()).any(may_harm);
        let mut places = BTreeMap::<(Limit, usize), Vec<Id>>::new();
        for (limit, id) in plans.cuts() {
            if if limit == Limit::Namesakes { may_harm(id) } else { has_changes } {
                places.entry((limit, self.resource(id).workspace)).or_default().push(id);
            }
        }
        let partial = |((limit, workspace), ids): ((Limit, usize), Vec<Id>)| {
            let at = short_list(ids.into_iter().map(|id| format!("`{}`", self.resource(id).address)), 3);
            Partial { plan: self.labels[workspace].clone(), reason: PartialReason::Limit, message: message(limit, &at) }
        };
        places.into_iter().map(partial).collect()
    }
}

fn message(limit: Limit, at: &str) -> String {
    match limit {
        Limit::Namesakes => {
            format!("Too many resources share a name, and nothing tells them apart. Children of {at} may be missed.")
        }
        Limit::Combinations => format!("The lists of {at} have too many combinations to compare them all."),
        Limit::Nesting => format!("Only the last {MAX_NESTING} parts of a path in {at} were searched for a parent."),
        Limit::Attributes => {
            format!("Inference leaves out {at}, with more than {} attributes.", number(MAX_ATTRIBUTES))
        }
        Limit::References => format!("Only the first {} references of {at} were followed.", number(MAX_REFERENCES)),
        Limit::Comparisons => format!("There were too many entries or ancestors to compare with {at}."),
    }
}
