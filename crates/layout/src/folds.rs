//! What the reader has opened, closed and paged through.

use std::collections::BTreeMap;
use std::ops::Range;

use orphanmap_core::text::number;
use serde::{Deserialize, Serialize};

use crate::Act;

#[derive(Debug, Clone, Default)]
pub struct Folds {
    open: BTreeMap<String, bool>,
    pages: BTreeMap<String, usize>,
    latest: String,
    /// The selection is new, so whatever hides it gives way.
    pub reveals_selection: bool,
}

impl Folds {
    pub fn apply(&mut self, act: &Act) {
        match act {
            Act::Fold { key, open } => self.set(key, *open),
            Act::Page { key, page } => _ = self.pages.insert(key.clone(), *page),
            Act::Select { .. } => {}
        }
    }

    fn set(&mut self, key: &str, open: bool) {
        self.open.insert(key.to_owned(), open);
        key.clone_into(&mut self.latest);
    }

    pub fn was_opened(&self, key: &str) -> bool {
        self.open.get(key) == Some(&true)
    }

    pub(crate) fn is_open(&mut self, key: &str, by_default: bool, holds_selection: bool) -> bool {
        let is_open = self.open.get(key).copied().unwrap_or(by_default);
        let must_open = !is_open && holds_selection && self.reveals_selection;
        if must_open {
            self.set(key, true);
        }
        is_open || must_open
    }

    pub(crate) fn latest(&self) -> &str {
        &self.latest
    }

    pub(crate) fn forget_opened(&mut self, key: &str) {
        if self.was_opened(key) {
            self.open.remove(key);
        }
    }

    /// The page of `total` entries to show; `selected` is the entry that holds the selection.
    pub(crate) fn window(&mut self, key: &str, total: usize, size: usize, selected: Option<usize>) -> Window {
        if let Some(at) = selected.filter(|_| self.reveals_selection) {
            self.pages.insert(key.to_owned(), at / size);
        }
        let page = self.pages.get(key).copied().unwrap_or(0).min(total.saturating_sub(1) / size);
        Window { key: key.to_owned(), page, size, total }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Window {
    key: String,
    page: usize,
    size: usize,
    pub total: usize,
}

impl Window {
    pub fn range(&self) -> Range<usize> {
        self.page * self.size..self.total.min((self.page + 1) * self.size)
    }

    pub fn is_paged(&self) -> bool {
        self.total > self.size
    }

    /// "25–48 of 1,200".
    pub fn text(&self) -> String {
        format!("{}–{} of {}", number(self.range().start + 1), number(self.range().end), number(self.total))
    }

    /// The page before and the page after. They wrap around, so that a focused button never goes away.
    pub fn turns(&self) -> [(&'static str, &'static str, Act); 2] {
        let pages = self.total.div_ceil(self.size).max(1);
        let turn = |page: usize| Act::Page { key: self.key.clone(), page: page % pages };
        [("‹", "Previous page", turn(self.page + pages - 1)), ("›", "Next page", turn(self.page + 1))]
    }
}
