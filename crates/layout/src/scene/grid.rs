//! Places modules as nested grids, with edges for the selection only.

use foldhash::HashMap;
use orphanmap_core::Id;

use super::block::{Block, MARGIN, PADDING};
use super::cards::Cards;
use super::outline::Content;
use super::unfold::Unfolded;
use super::{Routing, Scene};
use crate::Tone;

const NODE_WIDTHS: (i32, i32) = (216, 340);
/// Between columns, and between rows, where a label can stand.
const GAP: (i32, i32) = (12, 28);
/// For the labels of a first row.
const HEADROOM: i32 = 18;

pub fn place(cards: &Cards, root: &Unfolded, width: i32) -> Scene {
    let mut all = contents(cards, root, width - 2 * MARGIN);
    if let Some(selected) = cards.shown.selected {
        tie_selection(cards, &mut all, selected);
    }
    all.into_scene(Routing::Free, HEADROOM - 4)
}

fn contents(cards: &Cards, unfolded: &Unfolded, room: i32) -> Block {
    let columns = ((room + GAP.0) / (NODE_WIDTHS.0 + GAP.0)).max(1);
    let width = ((room + GAP.0) / columns - GAP.0).clamp(NODE_WIDTHS.0, NODE_WIDTHS.1);
    let cell = |child: &Unfolded| match (&cards.outline.items[child.item].content, &child.window) {
        (Content::Frame(title) | Content::Stack(title), Some(_)) => {
            contents(cards, child, room - 2 * PADDING).framed(title, cards.close(child.item), HEADROOM, room)
        }
        _ => Block::of(cards.of(child.item, width), Some(child.item)),
    };
    let pager = unfolded.window.as_ref().filter(|window| window.is_paged());
    let mut block = Block::default();
    block.shelve(pager.map(|window| Block::of(cards.pager(window, None, width), None)), room, GAP);
    // Frames get rows of their own, since a row is as tall as its tallest cell.
    for run in unfolded.children.chunk_by(|a, b| a.window.is_some() == b.window.is_some()) {
        block.shelve(run.iter().map(cell), room, GAP);
    }
    block
}

/// An edge to a folded resource goes to the node that stands for it.
fn tie_selection(cards: &Cards, all: &mut Block, selected: Id) {
    let resource_of = |(at, item): (usize, &super::outline::Item)| match item.content {
        Content::Resource(id) => Some((id, at)),
        _ => None,
    };
    let items: HashMap<Id, usize> = cards.outline.items.iter().enumerate().filter_map(resource_of).collect();
    let nodes = all.nodes_by_item();
    let node_of = |id: Id| cards.outline.lineage(*items.get(&id)?).find_map(|item| nodes.get(&item).copied());
    let Some(from) = node_of(selected) else { return };
    for tie in cards.shown.children(selected).iter().chain(cards.shown.parents(selected)) {
        if let Some(to) = node_of(tie.to).filter(|&to| to != from && all.node(to).label.is_empty()) {
            tie.attribute.clone_into(&mut all.node(to).label);
            let harm = cards.shown.worst_harm(tie.to).filter(|finding| finding.holder == selected);
            all.connect(from, to, harm.map_or(Tone::Quiet, Tone::of_finding));
        }
    }
}
