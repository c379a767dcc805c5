//! What a reviewer wants to know of changes that do no hidden harm: which deserve a look, and what they undo.

pub mod drift;
pub mod leaves;
pub mod outputs;
pub mod pairs;
pub mod references;
pub mod risks;

use std::collections::BTreeMap;

use crate::links::Facts;
use crate::plan::{Action, Id};
use crate::redact::Redactor;
use crate::sort::Gather;
use drift::Drifted;
use leaves::Walk;
use outputs::ChangedOutput;
use pairs::Sides;
use risks::Notice;

/// Plain data, and the same for every what-if.
#[derive(Default)]
pub struct Review {
    pub notices: BTreeMap<Id, Notice>,
    /// Updates that leave the object as it is. Sorted.
    pub state_only: Vec<Id>,
    pub drift: Vec<Drifted>,
    pub outputs: Vec<ChangedOutput>,
}

/// `causes` has the change that each follows from, and the attribute that follows.
pub fn review(facts: Facts, redactor: &Redactor, causes: &BTreeMap<Id, (Id, Option<String>)>) -> Review {
    let (resources, walk) = (&facts.plans.resources, Walk::new(redactor, &facts.catalog.diff));
    let is_state_only = |&id: &Id| {
        let is_local = |name: &String| facts.catalog.inference.is_local_setting(name);
        resources[id].action == Action::Update
            && walk.changed_attributes(Sides::of(&resources[id], redactor)).iter().all(is_local)
    };
    let notice = |id: Id| Some((id, risks::notice(facts, walk, id, causes.get(&id))?));
    Review {
        notices: (0..resources.len()).filter_map(notice).gather(),
        state_only: (0..resources.len()).filter(is_state_only).collect(),
        drift: drift::drift(facts.plans, walk),
        outputs: outputs::changed(facts.plans, &facts.catalog.diff),
    }
}
