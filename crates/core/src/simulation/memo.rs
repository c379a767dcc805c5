//! Answers that the many edges of one resource would otherwise work out again, at a cost that grows with its size.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Context;
use super::pointer::Writes;
use crate::plan::Id;
use crate::value::Texts;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Before,
    After,
}

/// The first instance of a block that has a value, by its key or by none.
pub(super) type Givers = HashMap<(String, String), Id>;

/// The `usize` in a key is where a part of a rule lies in memory.
#[derive(Default)]
pub(super) struct Memo {
    /// The conditions that ask only about the parent.
    pub conditions: HashMap<(usize, Id), bool>,
    pub pointed_at: HashMap<(Id, usize), HashSet<String>>,
    pub writes: HashMap<Id, Writes>,
    pub givers: HashMap<(usize, String), Givers>,
    texts: HashMap<(Id, Side, Vec<String>), Rc<[String]>>,
    differences: HashMap<(Id, String), bool>,
}

impl Context<'_, '_> {
    /// The texts at the path, in lower case and sorted.
    pub(super) fn texts_at(&self, id: Id, side: Side, path: &[String]) -> Rc<[String]> {
        let resource = &self.plans.resources[id];
        let gather = || {
            let mut texts = Texts::new();
            if side == Side::Before { &resource.before } else { resource.after() }.texts(path, &mut texts);
            let mut texts: Vec<String> = texts.iter().map(|text| text.to_ascii_lowercase()).collect();
            texts.sort_unstable();
            texts.into()
        };
        Rc::clone(self.memo.borrow_mut().texts.entry((id, side, path.to_vec())).or_insert_with(gather))
    }

    pub(super) fn has_text_at(&self, id: Id, side: Side, path: &[String], text: &str) -> bool {
        self.texts_at(id, side, path).binary_search(&text.to_ascii_lowercase()).is_ok()
    }

    /// Whether the attribute gets another value, known or not.
    pub(super) fn attribute_changes(&self, id: Id, name: &str) -> bool {
        let resource = &self.plans.resources[id];
        let differs =
            || resource.unknown.get(name).marks_any() || resource.before.get(name) != resource.after().get(name);
        resource.action.changes()
            && *self.memo.borrow_mut().differences.entry((id, name.to_owned())).or_insert_with(differs)
    }
}
