//! Lays connected nodes out in columns, from left to right.
//!
//! `dugong` gives each node its column and its height. The edges are drawn here: level through the lane that it kept
//! free in each column, and bent only between columns, so that none can meet a node.

use std::ops::Range;

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, NodeLabel, RankDir};
use foldhash::HashMap;
use orphanmap_core::sort::SmallSort;

use super::block::PADDING;
use super::settle::{Slab, settle};
use super::{Rect, TITLE_HEIGHT};

pub const NODE_WIDTH: i32 = 216;
pub const GUTTER: i32 = 52;
/// Between nodes, with room for a label; and between edges.
const GAPS: (f64, f64) = (22.0, 10.0);
/// How far an edge within one column swings out.
pub const SWING: i32 = 20;
/// Nodes without an edge stand so many in a row.
const LOOSE_IN_A_ROW: usize = 3;
const MOST_REMEMBERED: usize = 64;

/// All that a layout depends on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Sketch {
    pub nodes: Vec<Piece>,
    /// The box around each box, which comes before it.
    pub boxes: Vec<Option<usize>>,
    pub edges: Vec<(usize, usize)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece {
    pub height: i32,
    pub inside: Option<usize>,
    /// Either every node has its column, and then there are no boxes, or none has.
    pub column: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Placement {
    pub size: (i32, i32),
    pub nodes: Vec<Rect>,
    pub boxes: Vec<Rect>,
    pub routes: Vec<Vec<(i32, i32)>>,
}

/// Those that were worked out lately. A selection changes no layout, and like modules share theirs.
#[derive(Debug, Clone, Default)]
pub struct Placements(HashMap<Sketch, Placement>);

impl Placements {
    pub fn of(&mut self, sketch: Sketch) -> Placement {
        if self.0.len() > MOST_REMEMBERED {
            self.0.clear();
        }
        self.0.entry(sketch).or_insert_with_key(place).clone()
    }
}

type Layered = Graph<NodeLabel, EdgeLabel, GraphLabel>;

fn node_name(at: usize) -> String {
    format!("n{at}")
}

fn box_name(at: usize) -> String {
    format!("b{at}")
}

/// The ends of an edge as the layout gets it, and how many columns it must span. `None` within a given column.
fn forward(sketch: &Sketch, (from, to): (usize, usize)) -> Option<(usize, usize, usize)> {
    match sketch.nodes[from].column.zip(sketch.nodes[to].column) {
        None => Some((from, to, 1)),
        Some((start, end)) if start < end => Some((from, to, end - start)),
        Some((start, end)) => (start > end).then(|| (to, from, start - end)),
    }
}

fn layered(sketch: &Sketch) -> Layered {
    let mut graph = Layered::new(GraphOptions { multigraph: true, compound: true, directed: true });
    graph.set_graph(GraphLabel { rankdir: RankDir::LR, nodesep: GAPS.0, edgesep: GAPS.1, ..GraphLabel::default() });
    let connect = |graph: &mut Layered, from: String, to: usize, minlen: usize| {
        graph.set_edge_with_label(from, node_name(to), EdgeLabel { minlen, weight: 1.0, ..EdgeLabel::default() });
    };
    for (at, outer) in sketch.boxes.iter().enumerate() {
        graph.set_node(box_name(at), NodeLabel::default());
        outer.iter().for_each(|&outer| _ = graph.set_parent(box_name(at), box_name(outer)));
    }
    for (at, piece) in sketch.nodes.iter().enumerate() {
        graph.set_node(
            node_name(at),
            NodeLabel { width: NODE_WIDTH.into(), height: piece.height.into(), ..NodeLabel::default() },
        );
        piece.inside.iter().for_each(|&outer| _ = graph.set_parent(node_name(at), box_name(outer)));
    }
    let (mut is_reached, mut is_tied) = (vec![false; sketch.nodes.len()], vec![false; sketch.nodes.len()]);
    for (from, to, span) in sketch.edges.iter().filter_map(|&ends| forward(sketch, ends)) {
        connect(&mut graph, node_name(from), to, span);
        (is_reached[to], is_tied[from], is_tied[to]) = (true, true, true);
    }
    // Edges that are never drawn hold a node in its given column, or keep loose nodes from making one tall column.
    let mut loose = std::collections::BTreeMap::<Option<usize>, Vec<usize>>::new();
    for (at, piece) in sketch.nodes.iter().enumerate() {
        match piece.column {
            Some(column) if !is_reached[at] => {
                graph.set_node("start", NodeLabel::default());
                connect(&mut graph, "start".to_owned(), at, column + 1);
            }
            None if !is_tied[at] => loose.entry(piece.inside).or_default().push(at),
            _ => {}
        }
    }
    let rows = loose.values().flat_map(|nodes| nodes.chunks(nodes.len().div_ceil(2).min(LOOSE_IN_A_ROW)));
    rows.flat_map(|row| row.windows(2)).for_each(|pair| connect(&mut graph, node_name(pair[0]), pair[1], 1));
    dugong::layout_dagreish(&mut graph);
    graph
}

/// The middle of a node or a box, and its height.
fn found(graph: &Layered, name: &str) -> (i32, i32, i32) {
    let whole = |number: Option<f64>| number.unwrap_or_default().round() as i32;
    graph.node(name).map(|node| (whole(node.x), whole(node.y), whole(Some(node.height)))).unwrap_or_default()
}

fn place(sketch: &Sketch) -> Placement {
    let graph = layered(sketch);
    let middles = Vec::from_iter((0..sketch.nodes.len()).map(|at| found(&graph, &node_name(at))));
    let mut centres = Vec::from_iter(middles.iter().map(|middle| middle.0));
    centres.order();
    centres.dedup();
    let columns = Vec::from_iter(middles.iter().map(|middle| centres.partition_point(|&x| x < middle.0)));
    let spans = spans(sketch, &columns);
    let (lefts, width) = column_lefts(centres.len(), &spans);

    // The layout leaves no room for titles, so everything beneath the top of a box moves down.
    let heights = Vec::from_iter((0..sketch.boxes.len()).map(|at| found(&graph, &box_name(at))));
    let mut tops = Vec::from_iter(heights.iter().map(|(_, y, height)| y - height / 2));
    tops.order();
    tops.dedup();
    let lowered = |y: i32| y + (TITLE_HEIGHT - 4) * i32::try_from(tops.partition_point(|&top| top < y)).unwrap_or(0);

    let mut slabs = Vec::new();
    for ((span, (_, y, height)), &inside) in spans.iter().zip(&heights).zip(&sketch.boxes) {
        let top = lowered(y - height / 2);
        slabs.push(Slab { columns: span.first..=span.last, top, height: lowered(y + height / 2) - top, inside });
    }
    slabs.extend(sketch.nodes.iter().zip(&columns).zip(&middles).map(|((piece, &column), middle)| Slab {
        columns: column..=column,
        top: lowered(middle.1) - piece.height / 2,
        height: piece.height,
        inside: piece.inside,
    }));
    let (first_node, mut lanes) = (spans.len(), Vec::new());
    for &(from, to) in &sketch.edges {
        let edge = forward(sketch, (from, to)).and_then(|(a, b, _)| graph.edge(&node_name(a), &node_name(b), None));
        let (points, first) = (edge.map_or(&[][..], |edge| &edge.points), slabs.len());
        let passed = centres.iter().enumerate().take(columns[from].max(columns[to]));
        for (column, centre) in passed.skip(columns[from].min(columns[to]) + 1) {
            let point = points.iter().min_by_key(|point| (point.x.round() as i32 - centre).abs());
            let top = lowered(point.map_or(middles[from].1, |point| point.y.round() as i32));
            let is_around = |slab: &Slab| slab.columns.contains(&column) && (slab.top..slab.bottom()).contains(&top);
            let inside = slabs[..first_node].iter().rposition(is_around);
            slabs.push(Slab { columns: column..=column, top, height: 0, inside });
        }
        lanes.push(first..slabs.len());
    }
    settle(&mut slabs, first_node, centres.len());

    let rect = |slab: &Slab, before: i32, after: i32| {
        let x = lefts[*slab.columns.start()] - before;
        Rect { x, y: slab.top, width: lefts[*slab.columns.end()] + NODE_WIDTH + after - x, height: slab.height }
    };
    let boxes = Vec::from_iter(slabs.iter().zip(&spans).map(|(slab, span)| rect(slab, span.before, span.after)));
    let nodes = Vec::from_iter(slabs[first_node..][..columns.len()].iter().map(|slab| rect(slab, 0, 0)));
    let route = |(&(from, to), lanes): (&(usize, usize), Range<usize>)| {
        let (left, right) = if columns[from] <= columns[to] { (from, to) } else { (to, from) };
        let (start, end) = ((nodes[left].right(), nodes[left].middle()), (nodes[right].x, nodes[right].middle()));
        if columns[from] == columns[to] {
            return vec![start, (start.0 + SWING, start.1), (start.0 + SWING, end.1), (start.0, end.1)];
        }
        let mut points = vec![start];
        for lane in slabs[lanes].iter().map(|slab| rect(slab, 0, 0)) {
            points.extend([(lane.x, lane.y), (lane.right(), lane.y)]);
        }
        points.push(end);
        if left != from {
            points.reverse();
        }
        points
    };
    let routes = sketch.edges.iter().zip(lanes).map(route).collect();
    trimmed(Placement { size: (width, 0), nodes, boxes, routes })
}

/// The columns that a box covers, and how far it reaches beyond them.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    last: usize,
    before: i32,
    after: i32,
}

fn spans(sketch: &Sketch, columns: &[usize]) -> Vec<Span> {
    let mut spans = vec![Span { first: usize::MAX, last: 0, before: 0, after: 0 }; sketch.boxes.len()];
    let enclose = |outer: &mut Span, inner: Span| {
        (outer.first, outer.before) = std::cmp::min_by_key(
            (outer.first, outer.before),
            (inner.first, inner.before + PADDING),
            |&(first, before)| (first, -before),
        );
        (outer.last, outer.after) = (outer.last, outer.after).max((inner.last, inner.after + PADDING));
    };
    for (piece, &column) in sketch.nodes.iter().zip(columns) {
        piece
            .inside
            .iter()
            .for_each(|&outer| enclose(&mut spans[outer], Span { first: column, last: column, before: 0, after: 0 }));
    }
    for (at, outer) in sketch.boxes.iter().enumerate().rev() {
        let inner = spans[at];
        outer.iter().for_each(|&outer| enclose(&mut spans[outer], inner));
    }
    spans
}

/// Where each column starts, and where the last ends.
fn column_lefts(count: usize, spans: &[Span]) -> (Vec<i32>, i32) {
    let (mut lefts, mut x) = (Vec::new(), -GUTTER);
    for column in 0..count {
        x += GUTTER + spans.iter().filter(|span| span.first == column).map(|span| span.before).max().unwrap_or(0);
        lefts.push(x);
        x += NODE_WIDTH + spans.iter().filter(|span| span.last == column).map(|span| span.after).max().unwrap_or(0);
    }
    (lefts, x)
}

/// Moves it up to its first row, and gives it its height.
fn trimmed(mut placement: Placement) -> Placement {
    let rects = placement.nodes.iter().chain(&placement.boxes).flat_map(|rect| [rect.y, rect.bottom()]);
    let all = rects.chain(placement.routes.iter().flatten().map(|point| point.1));
    let (top, bottom) = (all.clone().min().unwrap_or(0), all.max().unwrap_or(0));
    placement.nodes.iter_mut().chain(&mut placement.boxes).for_each(|rect| rect.y -= top);
    placement.routes.iter_mut().flatten().for_each(|point| point.1 -= top);
    placement.size.1 = bottom - top;
    placement
}
