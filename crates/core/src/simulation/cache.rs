//! Answers that the many edges of one resource would otherwise work out again, at a cost that grows with its size.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::plan::Id;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

/// The first instance of a block that has a value, by its key or by none.
pub type Givers = HashMap<(String, String), Id>;

/// Whether an update gives the provider a reason to write the object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writes {
    No,
    /// Only through values that are not known yet.
    Perhaps,
    Yes,
}

/// A rule's number in the catalog, and the place of a condition or of an entry of its link.
pub type RulePart = (usize, usize);

#[derive(Default)]
pub struct Cache {
    /// The conditions that ask only about the parent.
    pub conditions: HashMap<(RulePart, Id), bool>,
    pub pointed_at: HashMap<(RulePart, Id), HashSet<String>>,
    pub writes: HashMap<Id, Writes>,
    pub givers: HashMap<(usize, String), Givers>,
    pub texts: HashMap<(Id, Side, Vec<String>), Rc<[String]>>,
    pub differences: HashMap<(Id, String), bool>,
}
