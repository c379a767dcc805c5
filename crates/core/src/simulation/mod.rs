//! The mechanisms of harm, one file each. They know no resource type: that is the catalog's part.

pub mod aftermath;
pub mod cause;
mod decide;
mod follow;
pub mod fragile;
mod guess_strip;
mod inline;
mod memo;
mod mirror;
mod pointer;
pub mod shift;
mod strip;
pub mod unjudged;
pub mod unowned;
mod walk;
mod what_if;

use std::cell::RefCell;

use foldhash::HashSet;

use crate::catalog::rule::{Event, Rule};
use crate::catalog::{Catalog, Confidence, Kind};
use crate::crowd::FEW;
use crate::limit::{Budget, Limit};
use crate::links::{Links, Reach, Types};
use crate::plan::{Action, Id, Plans};
use memo::Memo;
use walk::Walk;

/// Why a finding is less than certain, or needs a word of explanation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remark {
    Assumption(String),
    Reach(Reach),
    /// The child's planned update has only unknown changes.
    UpdateMayBeSkipped,
    /// The child's planned update does not write it anew.
    UpdateCannotRestore,
    /// The child's planned update writes it anew, but nothing makes that wait for the parent.
    UpdateMayRunFirst,
    /// The child is pointed elsewhere, but only after the delete has taken it along.
    MovedTooLate,
    /// The holder lets go, but only after the delete.
    ReleasedTooLate,
    /// A what-if, where the plan does not show which attribute the child refers to.
    ReferenceHidden,
    /// The rule expects the link in another form.
    OtherForm,
    /// The child looks the parent up by a name that the plan does not bring back.
    NameRetired,
    /// Part of the parent's new value is not known yet.
    PartlyUnknown,
}

#[derive(Debug, Clone)]
pub struct Harm {
    pub kind: Kind,
    pub confidence: Confidence,
    /// The change to blame.
    pub parent: Id,
    /// The resource that the child is linked to: the parent, or the last of `via`.
    pub holder: Id,
    pub child: Id,
    pub via: Vec<Id>,
    /// What happens to the holder.
    pub event: Event,
    pub rule: Option<usize>,
    /// For a strip, the path in the holder that loses the child's entry.
    pub argument: Vec<String>,
    pub remarks: Vec<Remark>,
    /// The plan alone does not do this harm.
    pub is_supposed: bool,
}

impl Harm {
    pub fn is_claim(&self) -> bool {
        self.confidence != Confidence::Possible
    }
}

pub struct Context<'c, 'a> {
    pub plans: &'c Plans<'a>,
    pub catalog: &'c Catalog,
    pub types: &'c Types,
    pub links: &'c Links,
    memo: RefCell<Memo>,
    budget: Budget,
}

#[derive(Default)]
pub struct Outcome {
    pub harms: Vec<Harm>,
    /// What the plan or a what-if deletes or replaces, in order.
    pub doomed: Vec<Id>,
    /// The what-ifs and what would be replaced along with them.
    pub supposed: HashSet<Id>,
    pub unowned: Vec<unowned::Unowned>,
    /// How many of the plan's own harms a what-if would end.
    pub spared: usize,
    /// Assumptions under which a change was found harmless.
    pub assumptions: Vec<(Id, String)>,
}

impl<'c, 'a> Context<'c, 'a> {
    pub fn new(plans: &'c Plans<'a>, catalog: &'c Catalog, types: &'c Types, links: &'c Links) -> Self {
        Self {
            plans,
            catalog,
            types,
            links,
            memo: RefCell::default(),
            budget: Budget::for_comparisons(plans.resources.len()),
        }
    }

    /// Whether there is time to compare this resource with so many things. If not, the verdict says so.
    fn may_compare(&self, things: usize, id: Id) -> bool {
        let may = things <= FEW || self.budget.spend(things);
        if !may {
            self.plans.cut(Limit::Comparisons, id);
        }
        may
    }

    pub fn rule_of(&self, harm: &Harm) -> Option<&'c Rule> {
        harm.rule.map(|number| &self.catalog.rules[number])
    }

    /// False where a flag such as `skip_destroy` leaves the real object alone.
    pub fn delete_is_real(&self, id: Id) -> bool {
        let resource = &self.plans.resources[id];
        let mut keeps = self.types.facts(id, self.catalog).flat_map(|facts| &facts.keeps);
        resource.managed && !keeps.any(|(path, expected)| expected.holds_at(&resource.before, &path.0))
    }

    /// What replacing just these would harm. The work grows with their families, not with the plan.
    pub fn harms_if_replaced(&self, ids: &[Id]) -> Vec<Harm> {
        let mut walk = Walk::new(self);
        ids.iter().for_each(|&id| walk.announce(id));
        walk.add_followers();
        walk.finish().harms
    }

    /// Everything that the plan harms, if the `asked` resources were replaced as well.
    pub fn assess(&self, asked: &[Id]) -> Outcome {
        let mut outcome = self.assess_together(asked);
        if !outcome.supposed.is_empty() {
            what_if::set_apart(&mut outcome, self.assess_together(&[]).harms);
        }
        outcome.harms.sort_by_key(|harm| (harm.parent, harm.kind, harm.child));
        outcome
    }

    fn assess_together(&self, asked: &[Id]) -> Outcome {
        let resources = &self.plans.resources;
        let mut outcome = Outcome::default();
        let mut walk = Walk::new(self);
        for (id, resource) in resources.iter().enumerate() {
            if resource.action.deletes() && self.delete_is_real(id) {
                walk.announce(id);
            }
        }
        for &id in asked.iter().filter(|&&id| !resources[id].action.deletes() && self.delete_is_real(id)) {
            walk.announce(id);
        }
        walk.add_followers();
        for (id, resource) in resources.iter().enumerate().filter(|(_, resource)| resource.managed) {
            match resource.action {
                Action::Update if !walk.is_doomed(id) => self.overwrite(id, Event::Update, &mut walk, &mut outcome),
                Action::Create => self.overwrite(id, Event::Create, &mut walk, &mut outcome),
                _ => {}
            }
        }
        outcome.doomed = walk.doomed();
        outcome.supposed = outcome.doomed.iter().copied().filter(|&id| !resources[id].action.deletes()).collect();
        outcome.harms.extend(walk.finish().harms);
        outcome.assumptions.extend(self.delete_assumptions(&outcome));
        outcome
    }
}
