//! The steps of an apply, in Terraform's order. No other module decides what runs before what.
//!
//! A write is a create or an update. `docs/simulation.md` gives the four rules: `writes.rs` has the first, and
//! `deletes.rs` the others.

mod deletes;
mod draft;
mod search;
mod waits;
mod writes;

use foldhash::{HashMap, HashSet};
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::limit::{Budget, Limit};
use crate::plan::{Action, Id, Plans, Resource};
use draft::{Draft, Strength};
use search::Labels;
use waits::Waits;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Delete(Id),
    Write(Id),
}

impl Step {
    pub fn resource(self) -> Id {
        let (Step::Delete(id) | Step::Write(id)) = self;
        id
    }
}

/// When one step runs, as seen from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Before,
    After,
    /// Nothing orders the two, and `-parallelism=1` does not either.
    Race,
    /// The plan lacks what would order them.
    Unknown,
}

/// What a what-if does to resources, in place of what the plan does.
pub type Supposed = HashMap<Id, Action>;

pub struct Order<'p> {
    plans: &'p Plans<'p>,
    /// Edges run from earlier to later, and so do the nodes' numbers. A node without a step is a join: N steps that
    /// wait for M others take N + M edges.
    graph: DiGraph<Option<Step>, ()>,
    nodes: HashMap<Step, NodeIndex>,
    labels: Labels,
    /// Steps in a cycle, and creates without a configuration.
    unplaced: HashSet<Step>,
    budget: Budget,
}

/// The work of ordering, apart from the plans, so that it can be kept beside them.
#[derive(Clone)]
pub struct Sequence {
    graph: DiGraph<Option<Step>, ()>,
    unplaced: HashSet<Step>,
}

impl Sequence {
    pub fn new(plans: &Plans, supposed: &Supposed) -> Self {
        let action_of = |id: Id| supposed.get(&id).copied().unwrap_or(plans.resources[id].action);
        let managed = || (0..plans.resources.len()).filter(|&id| plans.resources[id].managed);
        let deletes = managed().filter(|&id| action_of(id).deletes()).map(Step::Delete);
        let writes =
            managed().filter(|&id| action_of(id).creates() || action_of(id) == Action::Update).map(Step::Write);
        let mut draft = Draft::new(deletes.chain(writes).collect());

        let mut by_workspace = vec![Vec::new(); plans.workspaces.len()];
        draft.steps().iter().for_each(|&step| by_workspace[plans.resources[step.resource()].workspace].push(step));
        for (workspace, steps) in by_workspace.iter().enumerate().filter(|(_, steps)| steps.len() > 1) {
            let waits = Waits::new(plans, workspace, steps);
            writes::order(plans, &waits, steps, &mut draft);
            deletes::order(plans, &waits, steps, &action_of, &mut draft);
        }

        let is_adrift = |step: &&Step| {
            let resource = &plans.resources[step.resource()];
            !resource.exists() && plans.block_of(resource).is_none()
        };
        let mut unplaced: HashSet<Step> = draft.steps().iter().filter(is_adrift).copied().collect();
        let (graph, cyclic) = draft.finish();
        cyclic.iter().for_each(|step| plans.cut(Limit::Cycle, step.resource()));
        unplaced.extend(cyclic);
        Self { graph, unplaced }
    }
}

impl<'p> Order<'p> {
    pub fn new(plans: &'p Plans<'p>, supposed: &Supposed) -> Self {
        Self::of(plans, Sequence::new(plans, supposed))
    }

    pub fn of(plans: &'p Plans<'p>, Sequence { graph, unplaced }: Sequence) -> Self {
        Self {
            plans,
            nodes: graph.node_indices().filter_map(|node| Some((graph[node]?, node))).collect(),
            labels: Labels::new(&graph),
            graph,
            unplaced,
            budget: Budget::for_comparisons(plans.resources.len()),
        }
    }

    /// The order as it is if each write succeeds, which it does only after the step that comes with it. So all that
    /// waits for the write comes after that step too. Ask it only for timings: its positions are its own.
    pub fn given_success(&self, pairs: impl Iterator<Item = [Step; 2]>) -> Self {
        let mut draft = Draft::new(self.steps().collect());
        let starts: Vec<_> = self
            .graph
            .node_weights()
            .map(|step| step.and_then(|step| draft.node(step)).unwrap_or_else(|| draft.join()))
            .collect();
        let ends: Vec<_> = starts.iter().map(|_| draft.join()).collect();
        starts.iter().zip(&ends).for_each(|(&start, &end)| draft.order(start, end, Strength::Firm));
        for edge in self.graph.raw_edges() {
            draft.order(ends[edge.source().index()], starts[edge.target().index()], Strength::Firm);
        }
        for [first, write] in pairs {
            draft.order(draft.node(first), self.position(write).map(|at| ends[at]), Strength::Weak);
        }
        Self::of(self.plans, Sequence { graph: draft.finish().0, unplaced: HashSet::default() })
    }

    /// Every step and join, each after all that it waits for, with the positions of those.
    pub fn in_sequence(&self) -> impl Iterator<Item = (Option<Step>, impl Iterator<Item = usize>)> {
        let earlier = |node| self.graph.neighbors_directed(node, Direction::Incoming).map(NodeIndex::index);
        self.graph.node_indices().map(move |node| (self.graph[node], earlier(node)))
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.graph.node_weights().flatten().copied()
    }

    pub fn position(&self, step: Step) -> Option<usize> {
        self.nodes.get(&step).map(|node| node.index())
    }

    /// When `step` runs, as seen from `other`. It costs a search, so ask it only of steps on one object or one link.
    pub fn timing(&self, step: Step, other: Step) -> Timing {
        let (Some(&ours), Some(&theirs)) = (self.nodes.get(&step), self.nodes.get(&other)) else {
            return self.timing_if_taken(step, other);
        };
        match self.labels.leads(&self.graph, ours.min(theirs), ours.max(theirs), &self.budget) {
            Some(true) if ours < theirs => Timing::Before,
            Some(true) => Timing::After,
            Some(false) if self.unplaced.contains(&step) || self.unplaced.contains(&other) => Timing::Unknown,
            Some(false) => Timing::Race,
            None => {
                self.plans.cut(Limit::Order, step.resource());
                Timing::Unknown
            }
        }
    }

    pub fn runs_before(&self, step: Step, other: Step) -> bool {
        self.timing(step, other) == Timing::Before
    }

    /// The rules for two steps on their own, where one is not in this apply: what is fragile is asked of every
    /// resource, and cannot have an order of its own for each.
    fn timing_if_taken(&self, step: Step, other: Step) -> Timing {
        let [ours, theirs] = [step, other].map(|step| &self.plans.resources[step.resource()]);
        let (waits, is_waited_for) = (self.plans.refers_to(ours, theirs), self.plans.refers_to(theirs, ours));
        let is_late = |resource: &Resource| match resource.is_set_to_create_first {
            Some(is_set) if !resource.action.deletes() => is_set,
            _ => deletes::is_late(resource, resource.action),
        };
        let before_if = |is_first| if is_first { Timing::Before } else { Timing::After };
        match (step, other) {
            _ if !waits && !is_waited_for && step.resource() != other.resource() => Timing::Race,
            (Step::Write(_), Step::Write(_)) => before_if(is_waited_for),
            (Step::Delete(_), Step::Delete(_)) => before_if(waits),
            (Step::Delete(_), Step::Write(_)) => before_if(!is_late(ours)),
            (Step::Write(_), Step::Delete(_)) => before_if(is_late(theirs)),
        }
    }
}
