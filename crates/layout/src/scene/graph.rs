//! Places nodes and boxes as a graph. What no edge connects is laid out apart, and the parts are put in rows.

use foldhash::HashMap;
use orphanmap_core::sort::SmallSort;

use super::block::{Block, MARGIN, PADDING};
use super::cards::Cards;
use super::layers::{NODE_WIDTH, Piece, Placements, Sketch};
use super::unfold::Unfolded;
use super::{Edge, Frame, Node, Routing, Scene};

/// Between parts in a row, and between rows, where a label can stand.
const GAP: (i32, i32) = (20, 22);
/// A graph of some size is first seen at about this scale, in percent.
const SCALE: i32 = 82;
/// For the labels of a first row.
const HEADROOM: i32 = 12;

/// The ends of `edges` are items of the outline.
pub fn place(cards: &Cards, root: &Unfolded, edges: &[Edge], width: i32, placements: &mut Placements) -> Scene {
    contents(cards, root, &Vec::from_iter(edges), width * 100 / SCALE - 2 * MARGIN, placements)
        .into_scene(Routing::Layered, HEADROOM)
}

/// `edges` are all that touch anything in it, and none leaves it.
fn contents(cards: &Cards, outer: &Unfolded, edges: &[&Edge], room: i32, placements: &mut Placements) -> Block {
    let leaves = outer
        .children
        .iter()
        .enumerate()
        .flat_map(|(at, child)| child.leaves().into_iter().map(move |leaf| (leaf, at)));
    let child_of: HashMap<usize, usize> = leaves.collect();
    let mut part_of = Vec::from_iter(0..outer.children.len());
    for edge in edges {
        let [a, b] = [edge.from, edge.to].map(|end| part_of[child_of[&end]]);
        part_of.iter_mut().filter(|part| **part == a.max(b)).for_each(|part| *part = a.min(b));
    }
    let part = |first: usize| {
        let members = Vec::from_iter(
            outer.children.iter().zip(&part_of).filter(|(_, part)| **part == first).map(|(child, _)| child),
        );
        let edges = Vec::from_iter(edges.iter().copied().filter(|edge| part_of[child_of[&edge.from]] == first));
        match members[..] {
            [only] if only.is_open() => {
                let inside = contents(cards, only, &edges, room - 2 * PADDING, placements);
                inside.framed(&cards.title(only.item), cards.close(only.item), HEADROOM, room)
            }
            [only] => Block::of(cards.of(only.item, NODE_WIDTH), None),
            _ => {
                let mut drawing = Drawing::default();
                members.into_iter().for_each(|member| drawing.add(cards, member, None));
                drawing.place(&edges, placements)
            }
        }
    };
    let parts = Vec::from_iter((0..part_of.len()).filter(|&at| part_of[at] == at).map(part));
    let (widest, mut all) = (parts.iter().map(|part| part.width).fold(room, i32::max), Block::default());
    all.shelve(parts, widest, GAP);
    all
}

/// A sketch, and what is drawn for each of its nodes and boxes.
#[derive(Default)]
pub struct Drawing {
    sketch: Sketch,
    nodes: Vec<Node>,
    frames: Vec<Frame>,
    node_of: HashMap<usize, usize>,
}

impl Drawing {
    fn add(&mut self, cards: &Cards, unfolded: &Unfolded, inside: Option<usize>) {
        if !unfolded.is_open() {
            return self.add_node(cards.of(unfolded.item, NODE_WIDTH), unfolded.item, inside, None);
        }
        let own = self.frames.len();
        self.frames.push(Frame {
            rect: Default::default(),
            title: cards.title(unfolded.item),
            fold: cards.close(unfolded.item),
        });
        self.sketch.boxes.push(inside);
        unfolded.children.iter().for_each(|child| self.add(cards, child, Some(own)));
    }

    pub fn add_node(&mut self, node: Node, item: usize, inside: Option<usize>, column: Option<usize>) {
        self.node_of.insert(item, self.nodes.len());
        self.sketch.nodes.push(Piece { height: node.rect.height, inside, column });
        self.nodes.push(node);
    }

    pub fn place(mut self, edges: &[&Edge], placements: &mut Placements) -> Block {
        let mut edges = Vec::from_iter(edges.iter().map(|&edge| Edge {
            from: self.node_of[&edge.from],
            to: self.node_of[&edge.to],
            ..edge.clone()
        }));
        edges.order_by_key(|edge| (edge.from, edge.to));
        self.sketch.edges = edges.iter().map(|edge| (edge.from, edge.to)).collect();
        let placement = placements.of(self.sketch);
        self.nodes.iter_mut().zip(placement.nodes).for_each(|(node, rect)| node.rect = rect);
        self.frames.iter_mut().zip(placement.boxes).for_each(|(frame, rect)| frame.rect = rect);
        edges.iter_mut().zip(placement.routes).for_each(|(edge, points)| edge.points = points);
        Block::placed(placement.size, self.frames, self.nodes, edges)
    }
}
