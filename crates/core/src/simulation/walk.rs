//! Orphans and blocks: follows each loss down through the children, then asks what refuses it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};

use super::decide::Decision;
use super::follow::Follows;
use super::pointer::Pointer;
use super::{Context, Harm, Remark};
use crate::catalog::rule::Event;
use crate::catalog::{Confidence, Effect, Kind};
use crate::links::Edge;
use crate::plan::{Action, Id};

/// `via` keeps the nearest resources of a longer chain, or a report would grow with the square of the plan.
const MAX_VIA: usize = 16;

/// A resource that ceases to exist, or loses its parent.
#[derive(Debug, Clone, Copy)]
struct Fallen {
    root: Id,
    holder: Option<Id>,
    kind: Kind,
    confidence: Confidence,
    depth: usize,
    is_deleted: bool,
    /// Its own update leaves it in place.
    is_restored: bool,
}

/// A way in which a child may fall. Of several, the surest and nearest takes the blame.
struct Offer {
    child: Id,
    fallen: Fallen,
    event: Event,
    argument: Vec<String>,
    /// `None` if the child itself comes to no harm, though what lies in it does.
    harm: Option<Decision>,
}

type Rank = Reverse<(Confidence, bool, usize, Option<usize>, Option<Id>, usize)>;

#[derive(Default)]
struct Cascade {
    offers: Vec<Offer>,
    queue: BinaryHeap<Rank>,
    fallen: HashMap<Id, Fallen>,
    harms: Vec<Harm>,
}

impl Cascade {
    fn offer(&mut self, offer: Offer) {
        let Fallen { confidence, is_deleted, depth, holder, .. } = offer.fallen;
        let rule = offer.harm.as_ref().and_then(|decision| decision.rule);
        self.queue.push(Reverse((confidence, !is_deleted, depth, rule, holder, self.offers.len())));
        self.offers.push(offer);
    }

    fn harm(&self, kind: Kind, root: Id, holder: Id, child: Id, event: Event, decision: Decision) -> Harm {
        let chain = std::iter::successors(Some(holder), |id| self.fallen.get(id)?.holder);
        let mut via: Vec<Id> = chain.take_while(|&id| id != root).take(MAX_VIA).collect();
        via.reverse();
        let inherited =
            self.fallen.get(&holder).filter(|_| holder != root).map(|fallen| fallen.confidence).unwrap_or_default();
        let Decision { confidence, rule, remarks, .. } = decision;
        Harm {
            kind,
            confidence: confidence.weakest(inherited),
            parent: root,
            holder,
            child,
            via,
            event,
            rule,
            argument: Vec::new(),
            remarks,
            is_supposed: false,
        }
    }
}

pub struct Walked {
    pub harms: Vec<Harm>,
    /// How many resources it took to find them.
    pub work: usize,
    /// There was more beneath the depth that it kept to.
    pub is_cut: bool,
}

pub struct Walk<'w, 'c, 'a> {
    context: &'w Context<'c, 'a>,
    /// What Terraform itself deletes or replaces.
    doomed: HashMap<Id, Fallen>,
    strips: Vec<(Edge<'c>, Event, Decision, Vec<String>)>,
    max_depth: usize,
}

impl<'w, 'c, 'a> Walk<'w, 'c, 'a> {
    pub fn new(context: &'w Context<'c, 'a>) -> Self {
        Self { context, doomed: HashMap::default(), strips: Vec::new(), max_depth: usize::MAX }
    }

    pub fn within(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    pub fn announce(&mut self, root: Id) {
        let fallen = Fallen {
            root,
            holder: None,
            kind: Kind::Orphaned,
            confidence: Confidence::Certain,
            depth: 0,
            is_deleted: true,
            is_restored: false,
        };
        self.doomed.insert(root, fallen);
    }

    pub fn strip(&mut self, edge: Edge<'c>, event: Event, decision: Decision, argument: Vec<String>) {
        self.strips.push((edge, event, decision, argument));
    }

    pub fn is_doomed(&self, id: Id) -> bool {
        self.doomed.contains_key(&id) || self.context.plans.resources[id].action.deletes()
    }

    pub fn doomed(&self) -> Vec<Id> {
        sorted_keys(&self.doomed)
    }

    /// Doomed by a what-if, not by the plan.
    fn is_supposed(&self, id: Id) -> bool {
        self.doomed.contains_key(&id) && !self.context.plans.resources[id].action.deletes()
    }

    /// The edges to children that exist and that Terraform means to leave in place.
    fn survivors(&self, parent: Id) -> impl Iterator<Item = Edge<'c>> {
        self.context
            .links
            .children(parent)
            .filter(|edge| self.context.plans.resources[edge.child].exists() && !self.is_doomed(edge.child))
    }

    /// Dooms the children that Terraform would replace along with a what-if.
    pub fn add_followers(&mut self) {
        let context = self.context;
        let mut pending: std::collections::VecDeque<Id> =
            self.doomed().into_iter().filter(|&id| self.is_supposed(id)).collect();
        while let Some((parent, &fallen)) = pending.pop_front().and_then(|id| Some((id, self.doomed.get(&id)?))) {
            let follows = |edge: &Edge| {
                context.link_replaces_child(*edge)
                    && context
                        .on_delete(*edge, false)
                        .is_some_and(|d| d.effect != Effect::None && context.follows(*edge, &d) == Follows::Yes)
            };
            let followers: Vec<Edge> =
                self.survivors(parent).take_while(|_| fallen.depth < self.max_depth).filter(follows).collect();
            for edge in followers {
                self.doomed.insert(edge.child, Fallen { holder: Some(parent), depth: fallen.depth + 1, ..fallen });
                pending.push_back(edge.child);
            }
        }
    }

    pub fn finish(self) -> Walked {
        // Losses come first, since a holder that a cascade removes does not block.
        let mut cascade = self.cascade(&HashSet::default());
        let blocks = self.blocks(&cascade);
        let stops_delete = |block: &&Harm| block.event == Event::Delete && block.is_claim() && block.rule.is_some();
        let refused: HashSet<Id> = blocks.iter().filter(stops_delete).map(|block| block.parent).collect();
        let work = cascade.offers.len();
        let is_cut = cascade.fallen.iter().any(|(&id, fallen)| {
            fallen.depth >= self.max_depth && fallen.is_deleted && self.survivors(id).next().is_some()
        });
        if !refused.is_empty() {
            cascade = self.cascade(&refused);
        }
        let blocking: HashSet<(Id, Id)> = blocks.iter().map(|block| (block.parent, block.child)).collect();
        let mut harms = cascade.harms;
        harms.retain(|harm| !blocking.contains(&(harm.parent, harm.child)));
        harms.extend(blocks);
        settle_guesses(&mut harms);
        Walked { harms, work, is_cut }
    }

    fn cascade(&self, refused: &HashSet<Id>) -> Cascade {
        let mut cascade = Cascade::default();
        cascade.fallen.extend(self.doomed.iter().filter(|(_, fallen)| !refused.contains(&fallen.root)));
        for id in sorted_keys(&cascade.fallen) {
            self.offer_children(id, cascade.fallen[&id], &mut cascade);
        }
        for (edge, event, decision, argument) in self.strips.iter().filter(|(edge, ..)| !refused.contains(&edge.parent))
        {
            let above = Fallen {
                root: edge.parent,
                holder: None,
                kind: Kind::Stripped,
                confidence: Confidence::Certain,
                depth: 0,
                is_deleted: false,
                is_restored: true,
            };
            let offer = self.offer(*edge, *event, above, decision.clone());
            cascade.offer(Offer { argument: argument.clone(), ..offer });
        }
        while let Some(Reverse((.., number))) = cascade.queue.pop() {
            let offer = &mut cascade.offers[number];
            let (child, fallen, event, decision, argument) =
                (offer.child, offer.fallen, offer.event, offer.harm.take(), std::mem::take(&mut offer.argument));
            if cascade.fallen.contains_key(&child) || child == fallen.root || (decision.is_none() && !fallen.is_deleted)
            {
                continue;
            }
            if let (Some(decision), Some(holder)) = (decision, fallen.holder) {
                let harm = cascade.harm(fallen.kind, fallen.root, holder, child, event, decision);
                cascade.harms.push(Harm { argument, ..harm });
            }
            cascade.fallen.insert(child, fallen);
            if fallen.is_deleted {
                self.offer_children(child, fallen, &mut cascade);
            }
        }
        cascade
    }

    fn offer_children(&self, parent: Id, above: Fallen, cascade: &mut Cascade) {
        for edge in self.survivors(parent).take_while(|_| above.depth < self.max_depth) {
            let decision = self.context.on_delete(edge, !self.doomed.contains_key(&parent));
            if let Some(decision) =
                decision.filter(|decision| matches!(decision.effect, Effect::Deletes | Effect::Detaches))
            {
                cascade.offer(self.offer(edge, Event::Delete, above, decision));
            }
        }
    }

    fn offer(&self, edge: Edge, event: Event, above: Fallen, mut decision: Decision) -> Offer {
        let mut pointer = self.context.pointer(edge, &decision);
        if self.is_supposed(edge.parent) {
            match self.context.follows(edge, &decision) {
                Follows::Yes => pointer = pointer.max(Pointer::Unknown),
                Follows::Unclear => decision.doubt(Remark::ReferenceHidden),
                Follows::No => {}
            }
        }
        let is_deleted = decision.effect == Effect::Deletes;
        let unharmed = decision.confidence;
        // A parent that is only swept along is not there for the child's update, unless its own brings it back.
        let parent = &self.context.plans.resources[edge.parent];
        let parent_returns = parent.action.replaces() || self.is_supposed(edge.parent) || above.is_restored;
        let harm = self.context.suffers(edge, decision, event, pointer, parent_returns);
        let confidence = above.confidence.weakest(harm.as_ref().map_or(unharmed, |decision| decision.confidence));
        // A child that is pointed elsewhere takes what lies in it along.
        let is_deleted = is_deleted && (harm.is_some() || pointer == Pointer::Kept);
        let fallen = Fallen {
            holder: Some(edge.parent),
            confidence,
            depth: above.depth + 1,
            is_deleted,
            is_restored: harm.is_none(),
            ..above
        };
        Offer { child: edge.child, fallen, event, argument: Vec::new(), harm }
    }

    fn blocks(&self, cascade: &Cascade) -> Vec<Harm> {
        let is_removed = |id: Id| {
            cascade.fallen.get(&id).is_some_and(|fallen| fallen.is_deleted && fallen.confidence != Confidence::Possible)
        };
        let mut blocks = Vec::new();
        let mut seen = HashSet::default();
        for (parent, fallen) in sorted_keys(&cascade.fallen).into_iter().map(|id| (id, cascade.fallen[&id])) {
            for edge in self.survivors(parent).take_while(|_| fallen.is_deleted && fallen.depth < self.max_depth) {
                if !is_removed(edge.child)
                    && edge.child != fallen.root
                    && let Some((event, decision)) = self.refusal(edge)
                    && seen.insert((fallen.root, edge.child))
                {
                    blocks.push(cascade.harm(Kind::Blocked, fallen.root, parent, edge.child, event, decision));
                }
            }
        }
        blocks
    }

    fn refusal(&self, edge: Edge) -> Option<(Event, Decision)> {
        let context = self.context;
        let action = context.plans.resources[edge.parent].action;
        let blocks = |decision: &Decision| decision.effect == Effect::Blocks;
        let Some(mut decision) = context.on_delete(edge, !self.doomed.contains_key(&edge.parent)).filter(blocks) else {
            let comes_back = action.replaces() || self.is_supposed(edge.parent);
            let decision = context.decisions(edge, Event::Replace, &mut Vec::new()).next();
            return decision
                .filter(|decision| comes_back && blocks(decision))
                .map(|decision| (Event::Replace, decision));
        };
        let creates_first = self.is_supposed(edge.parent) && context.plans.resources[edge.parent].creates_first;
        match (context.pointer(edge, &decision), action) {
            _ if creates_first && context.follows(edge, &decision) == Follows::Yes => return None,
            (Pointer::Kept, _) => {}
            (_, Action::ReplaceCreateFirst) => return None,
            (Pointer::Unknown, Action::Replace) => decision.remarks.push(Remark::ReleasedTooLate),
            // The state may remember a `create_before_destroy` that the plan does not show.
            _ => decision.doubt(Remark::ReleasedTooLate),
        }
        Some((Event::Delete, decision))
    }
}

/// A delete cannot both be refused and orphan something. A rule outranks a guess, and a guessed block a guessed orphan.
fn settle_guesses(harms: &mut [Harm]) {
    let roots = |harms: &[Harm], kind: Kind, has_rule: bool| -> HashSet<Id> {
        let found = harms.iter().filter(|harm| harm.kind == kind && harm.is_claim() && harm.rule.is_some() == has_rule);
        found.map(|harm| harm.parent).collect()
    };
    let (orphaning, blocked) = (roots(harms, Kind::Orphaned, true), roots(harms, Kind::Blocked, false));
    for guess in harms.iter_mut().filter(|harm| harm.rule.is_none() && blocked.contains(&harm.parent)) {
        let doubted = if orphaning.contains(&guess.parent) { Kind::Blocked } else { Kind::Orphaned };
        if guess.kind == doubted {
            guess.confidence = Confidence::Possible;
        }
    }
}

fn sorted_keys(map: &HashMap<Id, Fallen>) -> Vec<Id> {
    let mut keys: Vec<Id> = map.keys().copied().collect();
    keys.sort_unstable();
    keys
}
