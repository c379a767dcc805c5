//! What becomes of each step once some fail: those that wait for a failed one never run, and all others do.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::harm::Harm;
use super::world::World;
use crate::order::{Order, Step};
use crate::plan::{Action, Id};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Runs,
    Fails,
    NeverRuns,
}

/// One way in which the apply can end.
pub struct Ending<'e> {
    order: &'e Order<'e>,
    /// By position in the order: the failed step that stops it, which may be itself.
    stopped_by: Vec<Option<usize>>,
}

impl<'e> Ending<'e> {
    /// A step that waits for a failed one cannot fail itself.
    pub fn new<'h>(order: &'e Order<'e>, failures: impl Iterator<Item = &'h Harm>) -> Self {
        let failing: HashSet<Step> = failures.map(|harm| harm.step).collect();
        let mut stopped_by: Vec<Option<usize>> = Vec::new();
        for (at, (step, earlier)) in order.in_sequence().enumerate() {
            let own = step.filter(|step| failing.contains(step)).map(|_| at);
            stopped_by.push(earlier.filter_map(|earlier| stopped_by[earlier]).min().or(own));
        }
        Self { order, stopped_by }
    }

    /// The position of the failed step that stops this one.
    fn cause(&self, step: Step) -> Option<usize> {
        self.stopped_by[self.order.position(step)?]
    }

    pub fn fate(&self, step: Step) -> Fate {
        match self.cause(step) {
            None => Fate::Runs,
            cause if cause == self.order.position(step) => Fate::Fails,
            Some(_) => Fate::NeverRuns,
        }
    }

    /// The failed step because of which the resource's delete runs and its create does not.
    fn leaves_deleted(&self, id: Id) -> Option<usize> {
        self.order.position(Step::Delete(id))?;
        self.cause(Step::Write(id)).filter(|_| self.fate(Step::Delete(id)) == Fate::Runs)
    }
}

/// A step of the apply, or a join.
#[derive(Debug)]
pub struct Entry {
    pub step: Option<Step>,
    /// The step is a write that makes a new object.
    pub is_create: bool,
    /// The positions of those that it waits for.
    pub after: Vec<usize>,
    /// If every race is lost.
    pub fate: Fate,
}

#[derive(Debug, Default)]
pub struct Failure {
    pub left_deleted: Vec<Id>,
    /// The positions of the steps that wait for it. One that waits for several failures is listed under the first.
    pub never_run: Vec<usize>,
    /// What follows once the step is mended.
    pub held_back: Vec<Harm>,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub entries: Vec<Entry>,
    positions: HashMap<Step, usize>,
    /// By the position of the step that fails.
    pub failures: BTreeMap<usize, Failure>,
    /// Resources whose delete surely fails, or never runs.
    pub spared: HashSet<Id>,
}

impl Outcome {
    /// If every race is lost.
    pub fn fate(&self, step: Step) -> Option<Fate> {
        self.position(step).map(|at| self.entries[at].fate)
    }

    pub fn position(&self, step: Step) -> Option<usize> {
        self.positions.get(&step).copied()
    }

    /// `sure` has the failures that stop the rest. The other failures among the harms may happen too.
    pub fn new(
        world: &World,
        sure: &Ending,
        harms: &[Harm],
        held_back: Vec<Harm>,
        action_of: &dyn Fn(Id) -> Action,
    ) -> Self {
        let failures = || harms.iter().filter(|harm| harm.is_failure());
        let worst = Ending::new(sure.order, failures());
        let mut outcome = Self::default();
        outcome
            .failures
            .extend(failures().filter_map(|harm| sure.order.position(harm.step)).map(|at| (at, Failure::default())));
        for (at, (step, earlier)) in sure.order.in_sequence().enumerate() {
            let fate = match step.zip(sure.stopped_by[at].or(worst.stopped_by[at])) {
                None => Fate::Runs,
                Some(_) if outcome.failures.contains_key(&at) => Fate::Fails,
                Some((_, cause)) => {
                    outcome.failures.entry(cause).or_default().never_run.push(at);
                    Fate::NeverRuns
                }
            };
            match step {
                Some(Step::Delete(id)) => outcome.spared.extend(sure.stopped_by[at].map(|_| id)),
                Some(Step::Write(id)) => {
                    if let Some(cause) =
                        sure.leaves_deleted(id).or(worst.leaves_deleted(id)).filter(|_| world.delete_is_real(id))
                    {
                        outcome.failures.entry(cause).or_default().left_deleted.push(id);
                    }
                }
                None => {}
            }
            outcome.positions.extend(step.map(|step| (step, at)));
            let mut after = Vec::from_iter(earlier);
            after.sort_unstable();
            outcome.entries.push(Entry {
                step,
                is_create: matches!(step, Some(Step::Write(id)) if action_of(id).creates()),
                after,
                fate,
            });
        }
        for harm in held_back {
            if let Some(cause) = std::iter::once(harm.step).chain(harm.other_step).find_map(|step| sure.cause(step)) {
                outcome.failures.entry(cause).or_default().held_back.push(harm);
            }
        }
        outcome
    }
}
