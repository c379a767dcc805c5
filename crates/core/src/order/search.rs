//! Whether one node leads to another, without walking the whole order for each question.

use std::collections::VecDeque;
use std::iter::Peekable;

use foldhash::HashSet;
use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, Neighbors, NodeIndex};

use super::Step;
use crate::limit::Budget;
use crate::sort::SmallSort;

type Graph = DiGraph<Option<Step>, ()>;

/// How many of a node's edges a search follows before the other nodes have their turn.
const EDGES_AT_A_TIME: usize = 16;

/// By node, and then by direction: a bit for each run of steps that has one on that side, the node itself included.
/// What leads to a node has all of its later runs, which rules most pairs out at once.
pub struct Labels(Vec<[u128; 2]>);

/// A search from one end.
struct Front<'a> {
    direction: Direction,
    waiting: VecDeque<Peekable<Neighbors<'a, ()>>>,
    seen: HashSet<NodeIndex>,
    spent: usize,
}

impl Labels {
    pub fn new(graph: &Graph) -> Self {
        let mut sides = vec![[0; 2]; graph.node_count()];
        let mut steps: Vec<NodeIndex> = graph.node_indices().filter(|&node| graph[node].is_some()).collect();
        steps.order_by_key(|&node| graph[node]);
        for (bit, run) in steps.chunks(steps.len().div_ceil(u128::BITS as usize).max(1)).enumerate() {
            run.iter().for_each(|node| sides[node.index()] = [1 << bit; 2]);
        }
        // Edges are stored in the order of their later ends. Reading them so is far quicker than node by node.
        let edges = graph.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()));
        for (earlier, later) in edges.clone() {
            sides[later][Incoming.index()] |= sides[earlier][Incoming.index()];
        }
        for (earlier, later) in edges.rev() {
            sides[earlier][Outgoing.index()] |= sides[later][Outgoing.index()];
        }
        Self(sides)
    }

    fn may_lead(&self, from: NodeIndex, to: NodeIndex) -> bool {
        let runs = |node: NodeIndex, direction: Direction| self.0[node.index()][direction.index()];
        let covers = |outer, inner, direction| runs(inner, direction) & !runs(outer, direction) == 0;
        from <= to && covers(from, to, Outgoing) && covers(to, from, Incoming)
    }

    /// `None` if the budget ends first. It searches from both ends, and goes deep before it goes wide, so that a join
    /// with many edges is met or crossed, and not walked.
    pub fn leads(&self, graph: &Graph, from: NodeIndex, to: NodeIndex, budget: &Budget) -> Option<bool> {
        if from == to || !self.may_lead(from, to) {
            return Some(false);
        }
        let neighbours = |node, direction| graph.neighbors_directed(node, direction).peekable();
        let start = |node, direction| Front {
            direction,
            waiting: VecDeque::from([neighbours(node, direction)]),
            seen: HashSet::from_iter([node]),
            spent: 0,
        };
        let (mut forward, mut backward) = (start(from, Outgoing), start(to, Incoming));
        loop {
            let (front, other) =
                if forward.spent <= backward.spent { (&mut forward, &backward) } else { (&mut backward, &forward) };
            let Some(mut edges) = front.waiting.pop_back() else { return Some(false) };
            for next in edges.by_ref().take(EDGES_AT_A_TIME) {
                if other.seen.contains(&next) {
                    return Some(true);
                }
                if !budget.spend(1) {
                    return None;
                }
                front.spent += 1;
                if self.may_lead(from, next) && self.may_lead(next, to) && front.seen.insert(next) {
                    front.waiting.push_back(neighbours(next, front.direction));
                }
            }
            if edges.peek().is_some() {
                front.waiting.push_front(edges);
            }
        }
    }
}
