//! The order while it is being built, with many joins that say nothing. Finishing it takes those out.

use foldhash::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

use super::Step;
use crate::sort::SmallSort;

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
    /// What each node waits for. A graph's linked lists would scatter a large order over memory.
    earlier: Vec<SmallVec<[(Node, Strength); 3]>>,
}

impl Draft {
    pub fn new(steps: Vec<Step>) -> Self {
        let nodes = steps.iter().enumerate().map(|(at, &step)| (step, Node::new(at))).collect();
        Self { earlier: vec![SmallVec::new(); steps.len()], steps, nodes }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn node(&self, step: Step) -> Option<Node> {
        self.nodes.get(&step).copied()
    }

    pub fn join(&mut self) -> Node {
        self.earlier.push(SmallVec::new());
        Node::new(self.earlier.len() - 1)
    }

    /// Does nothing unless both are there.
    pub fn order(&mut self, earlier: impl Into<Option<Node>>, later: impl Into<Option<Node>>, strength: Strength) {
        if let Some((earlier, later)) = earlier.into().zip(later.into()).filter(|(earlier, later)| earlier != later) {
            self.earlier[later.index()].push((earlier, strength));
        }
    }

    /// The graph, and the steps that lay in a cycle.
    pub fn finish(mut self) -> (DiGraph<Option<Step>, ()>, Vec<Step>) {
        let mut cyclic = Vec::new();
        let sorted = self.sorted().or_else(|| {
            self.open_cycles(Some(Strength::Weak));
            cyclic = self.open_cycles(None);
            self.sorted()
        });
        let sorted = sorted.unwrap_or_default();
        let waits = self.without_idle_joins(&sorted);

        // In waves, as a reader would step through them.
        let mut wave = vec![0; waits.len()];
        for &node in &sorted {
            let after = |&earlier: &usize| wave[earlier] + usize::from(earlier < self.steps.len());
            wave[node] = waits[node].iter().map(after).max().unwrap_or(0);
        }
        let mut kept: Vec<usize> =
            sorted.into_iter().filter(|&node| node < self.steps.len() || !waits[node].is_empty()).collect();
        kept.order_by_key(|&node| (wave[node], self.steps.get(node).copied()));

        let (mut graph, mut numbers) = (DiGraph::new(), vec![NodeIndex::end(); waits.len()]);
        for node in kept {
            numbers[node] = graph.add_node(self.steps.get(node).copied());
            waits[node].iter().for_each(|&earlier| _ = graph.add_edge(numbers[earlier], numbers[node], ()));
        }
        (graph, cyclic)
    }

    /// Each node after all that it waits for. `None` if there is a cycle.
    fn sorted(&self) -> Option<Vec<usize>> {
        let mut users = vec![0_usize; self.earlier.len()];
        self.earlier.iter().flatten().for_each(|(earlier, _)| users[earlier.index()] += 1);
        let mut free: Vec<usize> = (0..users.len()).filter(|&node| users[node] == 0).collect();
        let mut sorted = Vec::with_capacity(users.len());
        while let Some(node) = free.pop() {
            sorted.push(node);
            for (earlier, _) in &self.earlier[node] {
                users[earlier.index()] -= 1;
                free.extend((users[earlier.index()] == 0).then_some(earlier.index()));
            }
        }
        sorted.reverse();
        (sorted.len() == users.len()).then_some(sorted)
    }

    /// Removes the edges within cycles, all or those of one strength. Returns the steps in those cycles.
    fn open_cycles(&mut self, only: Option<Strength>) -> Vec<Step> {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<Node> = self.earlier.iter().map(|_| graph.add_node(())).collect();
        for (&later, all) in nodes.iter().zip(&self.earlier) {
            graph.extend_with_edges(all.iter().map(|(earlier, _)| (*earlier, later)));
        }
        let (mut component, mut cyclic) = (vec![0; nodes.len()], Vec::new());
        for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
            members.iter().for_each(|node| component[node.index()] = number);
            cyclic.extend(members.iter().filter(|_| members.len() > 1).filter_map(|node| self.steps.get(node.index())));
        }
        for (later, all) in self.earlier.iter_mut().enumerate() {
            all.retain(|(earlier, strength)| {
                component[earlier.index()] != component[later] || only.is_some_and(|only| only != *strength)
            });
        }
        cyclic
    }

    /// What each node waits for. A join is kept only between several earlier and several later nodes.
    fn without_idle_joins(&self, sorted: &[usize]) -> Vec<Vec<usize>> {
        let is_join = |node: usize| node >= self.steps.len();
        let mut waits = vec![Vec::new(); self.earlier.len()];
        for &node in sorted {
            let mut own = Vec::new();
            for earlier in self.earlier[node].iter().map(|(earlier, _)| earlier.index()) {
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
