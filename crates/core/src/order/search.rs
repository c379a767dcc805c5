//! Whether one node leads to another, without walking the whole order for each question.

use foldhash::HashSet;
use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};

use super::Step;
use crate::limit::Budget;

type Graph = DiGraph<Option<Step>, ()>;

/// What lies on one side of a node.
#[derive(Clone, Copy, Default)]
struct Side {
    /// A bit for each run of steps that has one there, the node itself included.
    runs: u128,
    neighbours: usize,
}

/// By node, and then by direction. What leads to a node has all of its later runs, which rules most pairs out at once.
pub struct Labels(Vec<[Side; 2]>);

/// A search from one end.
struct Front {
    direction: Direction,
    waiting: Vec<NodeIndex>,
    seen: HashSet<NodeIndex>,
    spent: usize,
}

impl Labels {
    pub fn new(graph: &Graph) -> Self {
        let mut sides = vec![[Side::default(); 2]; graph.node_count()];
        let mut steps: Vec<NodeIndex> = graph.node_indices().filter(|&node| graph[node].is_some()).collect();
        steps.sort_unstable_by_key(|&node| graph[node]);
        for (bit, run) in steps.chunks(steps.len().div_ceil(u128::BITS as usize).max(1)).enumerate() {
            run.iter().for_each(|node| sides[node.index()] = [Side { runs: 1 << bit, neighbours: 0 }; 2]);
        }
        let both_ways = graph
            .node_indices()
            .map(|node| (node, Incoming))
            .chain(graph.node_indices().rev().map(|node| (node, Outgoing)));
        for (node, direction) in both_ways {
            for neighbour in graph.neighbors_directed(node, direction) {
                let beyond = sides[neighbour.index()][direction.index()].runs;
                let side = &mut sides[node.index()][direction.index()];
                *side = Side { runs: side.runs | beyond, neighbours: side.neighbours + 1 };
            }
        }
        Self(sides)
    }

    fn side(&self, node: NodeIndex, direction: Direction) -> Side {
        self.0[node.index()][direction.index()]
    }

    fn may_lead(&self, from: NodeIndex, to: NodeIndex) -> bool {
        let covers =
            |outer, inner, direction| self.side(inner, direction).runs & !self.side(outer, direction).runs == 0;
        from <= to && covers(from, to, Outgoing) && covers(to, from, Incoming)
    }

    /// `None` if the budget ends first. It searches from both ends, so that a join with many edges is met and not walked.
    pub fn leads(&self, graph: &Graph, from: NodeIndex, to: NodeIndex, budget: &Budget) -> Option<bool> {
        if from == to || !self.may_lead(from, to) {
            return Some(false);
        }
        let start =
            |node, direction| Front { direction, waiting: vec![node], seen: HashSet::from_iter([node]), spent: 0 };
        let (mut forward, mut backward) = (start(from, Outgoing), start(to, Incoming));
        loop {
            let cost =
                |front: &Front| Some(front.spent + self.side(*front.waiting.last()?, front.direction).neighbours);
            let (Some(ahead), Some(behind)) = (cost(&forward), cost(&backward)) else { return Some(false) };
            let (front, other) = if ahead <= behind { (&mut forward, &backward) } else { (&mut backward, &forward) };
            if !budget.spend(ahead.min(behind) - front.spent) {
                return None;
            }
            front.spent = ahead.min(behind);
            for next in graph.neighbors_directed(front.waiting.pop()?, front.direction) {
                if other.seen.contains(&next) {
                    return Some(true);
                }
                if self.may_lead(from, next) && self.may_lead(next, to) && front.seen.insert(next) {
                    front.waiting.push(next);
                }
            }
        }
    }
}
