//! Picks the part of an outline that is shown.

use super::MOST_NODES;
use super::outline::{Content, Outline};
use crate::{Folds, Window};

/// Things open by themselves until the scene has this many nodes.
const OPEN_BY_DEFAULT: usize = 110;
/// And this many more inside whatever the reader opens.
const OPEN_INSIDE: usize = 60;
/// A long chain opens this far at a time.
const DEPTH: usize = 7;

pub struct Unfolded {
    pub item: usize,
    /// `None` if it is folded or has no children.
    pub window: Option<Window>,
    pub children: Vec<Unfolded>,
}

pub fn unfold(outline: &Outline, folds: &mut Folds) -> Unfolded {
    let (unfolded, overflows) = attempt(outline, folds);
    if !overflows {
        return unfolded;
    }
    // There is no room for all that the reader has opened, so all but the latest closes.
    let latest = outline.items.iter().position(|item| item.key == folds.latest()).unwrap_or(0);
    let kept: foldhash::HashSet<usize> = outline.lineage(latest).collect();
    for (_, item) in outline.items.iter().enumerate().filter(|(at, _)| !kept.contains(at)) {
        folds.forget_opened(&item.key);
    }
    attempt(outline, folds).0
}

fn attempt(outline: &Outline, folds: &mut Folds) -> (Unfolded, bool) {
    let mut walk = Walk { outline, folds, nodes: 0, overflows: false };
    (walk.visit(0, OPEN_BY_DEFAULT, DEPTH), walk.overflows)
}

struct Walk<'w, 'r> {
    outline: &'w Outline<'r>,
    folds: &'w mut Folds,
    nodes: usize,
    overflows: bool,
}

impl Walk<'_, '_> {
    fn visit(&mut self, at: usize, mut allowance: usize, mut depth: usize) -> Unfolded {
        let (items, item) = (&self.outline.items, &self.outline.items[at]);
        let folded = Unfolded { item: at, window: None, children: Vec::new() };
        if item.children.is_empty() {
            return folded;
        }
        let selected = item.children.iter().position(|&child| items[child].whole.holds_selection);
        let window = self.folds.window(&item.key, item.children.len(), self.outline.page_size, selected);
        let page = &item.children[window.range()];
        // A folded resource needs a second node to stand for its children, and an open stack one to close it.
        let size = |&child: &usize| 1 + usize::from(!items[child].children.is_empty());
        let needed = self.nodes + page.iter().map(size).sum::<usize>();
        let by_default = at == 0 || (depth > 0 && needed <= allowance && !matches!(item.content, Content::Stack(_)));
        if !self.folds.is_open(&item.key, by_default, selected.is_some()) {
            return folded;
        }
        if needed >= MOST_NODES {
            self.overflows = true;
            return folded;
        }
        self.nodes = needed;
        if !by_default {
            (allowance, depth) = (allowance.max(needed + OPEN_INSIDE), DEPTH);
        }
        let children = page.iter().map(|&child| self.visit(child, allowance, depth.saturating_sub(1))).collect();
        Unfolded { item: at, window: Some(window), children }
    }
}
