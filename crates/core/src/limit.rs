//! The bounds that keep work in line with the plan. Whatever one cuts short is recorded, and makes the verdict partial.

use std::cell::Cell;

/// `docs/input.md` lists them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    /// Too many resources of one name, and nothing tells which a child means.
    Namesakes,
    Combinations,
    Nesting,
    Attributes,
    References,
    /// Too many entries or ancestors to compare with.
    Comparisons,
    /// Too many steps to search for the order of two.
    Order,
    /// Steps that wait for each other.
    Cycle,
}

/// What a stage may spend where no index narrows a search.
pub struct Budget(Cell<usize>);

impl Budget {
    /// For links, which take memory and fill the report.
    pub fn for_links(resources: usize) -> Self {
        Self(Cell::new(resources.saturating_mul(2).saturating_add(8192)))
    }

    pub fn for_comparisons(resources: usize) -> Self {
        Self(Cell::new(resources.saturating_mul(64).saturating_add(1 << 20)))
    }

    /// False if there is not that much left.
    #[must_use]
    pub fn spend(&self, amount: usize) -> bool {
        self.0.get().checked_sub(amount).map(|left| self.0.set(left)).is_some()
    }
}

/// How many combinations of lists of these lengths are tried, and whether that is all of them.
pub fn combinations(lengths: impl Iterator<Item = usize> + Clone) -> (usize, bool) {
    let all = lengths.clone().fold(1, usize::saturating_mul);
    let most = lengths.sum::<usize>().saturating_mul(64).max(4096);
    (all.min(most), all <= most)
}
