//! The order while it is being built, with many joins that say nothing. Finishing it takes those out.

use foldhash::HashMap;
use petgraph::Direction;
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, NodeIndex};

use super::Step;

pub type Node = NodeIndex;

/// Which edges give way in a cycle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    /// From the state, which may be stale, or between providers, where Terraform itself gives way.
    Weak,
    Firm,
}

pub struct Draft {
    /// The first nodes. All others are joins.
    steps: Vec<Step>,
    nodes: HashMap<Step, Node>,
    graph: DiGraph<(), Strength>,
}

impl Draft {
    pub fn new(steps: Vec<Step>) -> Self {
        let mut graph = DiGraph::new();
        let nodes = steps.iter().map(|&step| (step, graph.add_node(()))).collect();
        Self { steps, nodes, graph }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn node(&self, step: Step) -> Option<Node> {
        self.nodes.get(&step).copied()
    }

    pub fn join(&mut self) -> Node {
        self.graph.add_node(())
    }

    /// Does nothing unless both are there.
    pub fn order(&mut self, earlier: impl Into<Option<Node>>, later: impl Into<Option<Node>>, strength: Strength) {
        if let Some((earlier, later)) = earlier.into().zip(later.into()).filter(|(earlier, later)| earlier != later) {
            self.graph.add_edge(earlier, later, strength);
        }
    }

    /// The graph, and the steps that lay in a cycle.
    pub fn finish(mut self) -> (DiGraph<Option<Step>, ()>, Vec<Step>) {
        let mut cyclic = Vec::new();
        let sorted = toposort(&self.graph, None).or_else(|_| {
            self.open_cycles(Some(Strength::Weak));
            cyclic = self.open_cycles(None);
            toposort(&self.graph, None)
        });
        let sorted: Vec<usize> = sorted.unwrap_or_default().into_iter().map(NodeIndex::index).collect();
        let waits = self.without_idle_joins(&sorted);

        // In waves, as a reader would step through them.
        let mut wave = vec![0; waits.len()];
        for &node in &sorted {
            let after = |&earlier: &usize| wave[earlier] + usize::from(earlier < self.steps.len());
            wave[node] = waits[node].iter().map(after).max().unwrap_or(0);
        }
        let mut kept: Vec<usize> =
            sorted.into_iter().filter(|&node| node < self.steps.len() || !waits[node].is_empty()).collect();
        kept.sort_by_key(|&node| (wave[node], self.steps.get(node).copied()));

        let (mut graph, mut numbers) = (DiGraph::new(), vec![NodeIndex::end(); waits.len()]);
        for node in kept {
            numbers[node] = graph.add_node(self.steps.get(node).copied());
            waits[node].iter().for_each(|&earlier| _ = graph.add_edge(numbers[earlier], numbers[node], ()));
        }
        (graph, cyclic)
    }

    /// Removes the edges within cycles, all or those of one strength. Returns the steps in those cycles.
    fn open_cycles(&mut self, only: Option<Strength>) -> Vec<Step> {
        let (mut component, mut cyclic) = (vec![0; self.graph.node_count()], Vec::new());
        for (number, members) in kosaraju_scc(&self.graph).into_iter().enumerate() {
            members.iter().for_each(|node| component[node.index()] = number);
            cyclic.extend(members.iter().filter(|_| members.len() > 1).filter_map(|node| self.steps.get(node.index())));
        }
        let stays = |edge, strength: &Strength| {
            let (from, to) = self.graph.edge_endpoints(edge)?;
            let is_inside = component[from.index()] == component[to.index()];
            (!is_inside || only.is_some_and(|only| only != *strength)).then_some(*strength)
        };
        self.graph = self.graph.filter_map(|_, ()| Some(()), stays);
        cyclic
    }

    /// What each node waits for. A join is kept only between several earlier and several later nodes.
    fn without_idle_joins(&self, sorted: &[usize]) -> Vec<Vec<usize>> {
        let is_join = |node: usize| node >= self.steps.len();
        let mut waits = vec![Vec::new(); self.graph.node_count()];
        for &node in sorted {
            let mut own = Vec::new();
            for earlier in
                self.graph.neighbors_directed(NodeIndex::new(node), Direction::Incoming).map(NodeIndex::index)
            {
                if is_join(earlier) && waits[earlier].len() <= 1 {
                    own.extend(&waits[earlier])
                } else {
                    own.push(earlier)
                }
            }
            own.sort_unstable();
            own.dedup();
            waits[node] = own;
        }
        let mut users = vec![0_usize; waits.len()];
        for &node in sorted.iter().rev() {
            if is_join(node) && users[node] == 0 {
                waits[node].clear();
            }
            waits[node].iter().for_each(|&earlier| users[earlier] += 1);
        }
        for &node in sorted.iter().rev() {
            let (mut pending, mut own) = (std::mem::take(&mut waits[node]), Vec::new());
            while let Some(earlier) = pending.pop() {
                if is_join(earlier) && users[earlier] == 1 {
                    pending.append(&mut waits[earlier])
                } else {
                    own.push(earlier)
                }
            }
            own.sort_unstable();
            own.dedup();
            waits[node] = own;
        }
        waits
    }
}
