//! Moves apart what a layered layout left overlapping.
//!
//! Dagre's method does not always keep a box's sides straight, and then the box covers a stranger or misses its own.

use std::ops::RangeInclusive;

use orphanmap_core::sort::SmallSort;

use super::TITLE_HEIGHT;

/// Less space than this between two things is a clash.
const CLEARANCE: i32 = 6;
/// The space after a clash, with room for a label.
const GAP: i32 = 22;

/// A box, a node, or the lane of an edge through one column.
pub struct Slab {
    pub columns: RangeInclusive<usize>,
    pub top: i32,
    pub height: i32,
    /// The slab of the box around it, which comes before it.
    pub inside: Option<usize>,
}

impl Slab {
    pub fn bottom(&self) -> i32 {
        self.top + self.height
    }
}

/// The first `boxes` slabs are boxes. Where nothing clashes, nothing moves.
pub fn settle(slabs: &mut [Slab], boxes: usize, columns: usize) {
    let mut drops = vec![0; slabs.len()];
    for outer in (0..boxes).rev().map(Some).chain([None]) {
        let mut members = Vec::from_iter((0..slabs.len()).filter(|&at| slabs[at].inside == outer));
        members.order_by_key(|&at| slabs[at].top + slabs[at].bottom());
        let mut floors = vec![None; columns];
        for at in members {
            let (slab, floors) = (&slabs[at], &mut floors[slabs[at].columns.clone()]);
            let clash = floors.iter().flatten().max().filter(|&&floor| slab.top < floor + CLEARANCE);
            drops[at] = clash.map_or(0, |floor| floor + GAP - slab.top);
            let (top, bottom) = (slab.top + drops[at], slab.bottom() + drops[at]);
            floors.fill(Some(bottom));
            if let Some(outer) = outer.map(|outer| &mut slabs[outer]) {
                let bottom = outer.bottom().max(bottom + CLEARANCE);
                outer.top = outer.top.min(top - TITLE_HEIGHT);
                outer.height = bottom - outer.top;
            }
        }
    }
    for at in 0..slabs.len() {
        drops[at] += slabs[at].inside.map_or(0, |outer| drops[outer]);
        slabs[at].top += drops[at];
    }
}
