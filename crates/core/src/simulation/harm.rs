//! One thing that goes wrong.

use crate::catalog::citation::{Citation, Cited};
use crate::catalog::key::Key;
use crate::catalog::rule::{Event, Rule};
use crate::catalog::sign::Sign;
use crate::catalog::{Catalog, Confidence, Kind, Mechanism};
use crate::links::Reach;
use crate::links::objects::KeySource;
use crate::order::Step;
use crate::plan::Id;
use crate::version::Range;

/// What was taken for true because the plan does not show it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    /// A provider's setting equals this variable, or else has its default.
    Setting { path: String, variable: Option<String> },
    /// The provider's version is in the range, or is not. Either an attribute that the resource lacks dates it, or
    /// it is the newest that the constraint admits.
    Version { provider: String, range: Range, is_in: bool, lacks: Option<String> },
}

/// Why a finding is less than certain, or needs a word of explanation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remark {
    Assumption(Assumption),
    Reach(Reach),
    /// The child's planned update has only unknown changes.
    UpdateMayBeSkipped,
    /// The child's planned update does not write it anew.
    UpdateCannotRestore,
    /// The child's planned update writes it anew, but nothing makes that wait for the parent.
    UpdateMayRunFirst,
    /// The child's planned update waits for a step that fails.
    UpdateNeverRuns,
    /// The child is pointed elsewhere, but only after the delete has taken it along.
    MovedTooLate,
    /// The child lets go, but only after the delete.
    ReleasedTooLate,
    /// The child lets go, and nothing makes the delete wait for that.
    ReleaseRaces,
    /// The state may remember a `create_before_destroy`, which would make the delete wait.
    DeleteMayBeLate,
    /// The source has `create_before_destroy`, but only the state counts for a plain delete.
    DeleteLikelyLate,
    /// A what-if, where `prevent_destroy` stops the plan.
    Prevented,
    /// The delete is refused, but only after the provider has removed the child.
    RemovedFirst,
    /// A part of a key is not known yet, and is taken to be what its source suggests.
    KeyForeseen,
    /// The child has an update of its own, which may write the object again.
    UpdateMayRestore,
    /// The values that two writers disagree on are not known yet.
    ValuesUnknown,
    /// The plan lacks what would order the two steps.
    OrderUnknown,
    /// The two are in different plans or provider blocks, in one account.
    OtherHome,
    /// A what-if, where the plan does not show which attribute the child refers to.
    ReferenceHidden,
    /// The rule expects the link in another form.
    OtherForm,
    /// The child looks the parent up by a name that the plan does not bring back.
    NameRetired,
    /// Inference cannot tell a refusal from a loss.
    Undecided,
    /// The update deletes the part of the parent that the child is attached to, and may create it again.
    PartRecreated,
    /// Part of the parent's new value is not known yet.
    PartlyUnknown,
}

/// What the other address of a shared object does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Other {
    Stays,
    /// It leaves the state, and its object stays.
    Forgotten,
    /// It is deleted, but a flag keeps its object.
    Kept,
    /// It is deleted, or updated to another key.
    Leaves,
    /// It is created, or updated to this key.
    Arrives,
}

/// How two addresses, or the old and the new object at one, come to mean one object.
#[derive(Debug, Clone)]
pub struct Sharing {
    pub source: KeySource,
    /// The attributes that make up the key. The last is a range if `is_range`.
    pub parts: Vec<Vec<String>>,
    pub is_range: bool,
    pub other: Other,
}

#[derive(Debug, Clone)]
pub struct Harm {
    pub mechanism: Mechanism,
    pub confidence: Confidence,
    /// It happens only if one of two unordered steps comes first.
    pub is_race: bool,
    /// For a race on one object: the two steps, in the order that does no harm.
    pub good_order: Option<[Step; 2]>,
    /// The step that fails, or that does the harm.
    pub step: Step,
    /// A second step without which there is no harm.
    pub other_step: Option<Step>,
    /// The change to blame.
    pub parent: Id,
    /// The resource that the child is linked to: the parent, or the last of `via`.
    pub linked_parent: Id,
    pub child: Id,
    pub via: Vec<Id>,
    /// What happens to the linked parent.
    pub event: Event,
    /// Indices into the catalog.
    pub rule: Option<usize>,
    pub guard: Option<usize>,
    /// Where a link has no rule.
    pub sign: Option<Sign>,
    pub sharing: Option<Box<Sharing>>,
    /// The path in the linked parent that loses the child's entry, or that two writers disagree on.
    pub argument: Vec<String>,
    pub remarks: Vec<Remark>,
    /// A rules file accepts it.
    pub is_accepted: bool,
    /// The plan alone does not do this harm.
    pub is_supposed: bool,
}

impl Harm {
    /// Certain, and blamed on the step's own resource.
    pub fn new(mechanism: Mechanism, step: Step, child: Id) -> Self {
        Self {
            mechanism,
            confidence: Confidence::Certain,
            is_race: false,
            good_order: None,
            step,
            other_step: None,
            parent: step.resource(),
            linked_parent: step.resource(),
            child,
            via: Vec::new(),
            event: if let Step::Delete(_) = step { Event::Delete } else { Event::Create },
            rule: None,
            guard: None,
            sign: None,
            sharing: None,
            argument: Vec::new(),
            remarks: Vec::new(),
            is_accepted: false,
            is_supposed: false,
        }
    }

    pub fn kind(&self) -> Kind {
        self.mechanism.kind()
    }

    pub fn is_claim(&self) -> bool {
        self.confidence != Confidence::Possible
    }

    /// It comes from a link between a parent and a child, and not from a key or a guard.
    pub fn is_by_link(&self) -> bool {
        matches!(self.mechanism, Mechanism::Orphaned | Mechanism::Stripped | Mechanism::Blocked)
    }

    pub fn doubt(&mut self, remark: Remark) {
        self.confidence = self.confidence.weakest(Confidence::Likely);
        self.remarks.push(remark);
    }

    pub fn rule_in<'c>(&self, catalog: &'c Catalog) -> Option<&'c Rule> {
        self.rule.map(|number| &catalog.rules[number])
    }

    pub fn key_in<'c>(&self, catalog: &'c Catalog) -> Option<&'c Key> {
        if let KeySource::Catalog(number) = self.sharing.as_ref()?.source { catalog.keys.get(number) } else { None }
    }

    /// The rule, guard or key that it rests on.
    pub fn citation<'c>(&self, catalog: &'c Catalog) -> Option<Citation<'c>> {
        let of_guard = self.guard.map(|guard| catalog.guards[guard].citation());
        self.rule_in(catalog).map(Rule::citation).or(of_guard).or(self.key_in(catalog).map(Key::citation))
    }

    /// What it rests on, where the catalog has nothing.
    pub fn sign(&self) -> Option<Sign> {
        let guessed =
            self.sharing.as_deref().filter(|_| self.guard.is_none()).and_then(|sharing| match sharing.source {
                KeySource::Catalog(_) => None,
                KeySource::Name => Some(Sign::SameName),
                KeySource::Inferred | KeySource::Id => Some(Sign::SameKey),
            });
        self.sign.or(guessed)
    }

    /// Whether inference cannot tell a refusal from a loss.
    pub fn is_undecided(&self) -> bool {
        self.remarks.contains(&Remark::Undecided)
    }

    /// The id of what it rests on.
    pub fn rule_id<'c>(&self, catalog: &'c Catalog) -> Option<&'c str> {
        self.citation(catalog).map(|citation| citation.id).or(self.sign().map(|sign| sign.facts().id))
    }

    /// Whether its step may fail.
    pub fn is_failure(&self) -> bool {
        self.kind() == Kind::Blocked && self.is_claim() && !self.is_accepted
    }

    /// Whether we are sure enough of the failure to claim nothing behind it. A race may be won, and without a rule a
    /// block may be a loss instead.
    pub fn stops_the_rest(&self) -> bool {
        self.is_failure() && !self.is_race && (self.mechanism != Mechanism::Blocked || self.rule.is_some())
    }

    /// Harms with one subject are one finding. A child is lost once, whatever takes it.
    pub fn subject(&self) -> (Kind, Id, Option<Id>) {
        match self.kind() {
            _ if self.mechanism == Mechanism::Overwritten => {
                (Kind::Stripped, self.parent.min(self.child), Some(self.parent.max(self.child)))
            }
            Kind::Blocked => (Kind::Blocked, self.child, Some(self.parent)),
            Kind::Orphaned | Kind::Stripped => (Kind::Orphaned, self.child, None),
        }
    }
}
