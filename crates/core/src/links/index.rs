//! Parents by the value that names them.

use std::cell::{OnceCell, RefCell};

use super::Ids;
use super::namesakes::Namesakes;
use crate::json::ByText;
use crate::plan::{Id, Plans};
use crate::sort::SmallSort;

/// The parents of one name. Changed ones come first.
#[derive(Default)]
pub struct Bucket {
    pub parents: Ids,
    /// Made once a child looks among many.
    pub namesakes: OnceCell<Box<RefCell<Namesakes>>>,
}

impl Bucket {
    pub fn holds(&self, parent: Id, plans: &Plans) -> bool {
        let rank = |id: Id| (plans.resources[id].action, id);
        self.parents.binary_search_by_key(&rank(parent), |&id| rank(id)).is_ok()
    }
}

#[derive(Default)]
pub struct Index(ByText<Bucket>);

impl Index {
    pub fn insert(&mut self, key: &str, parent: Id) {
        let parents = &mut self.0.get_or_add(key, Bucket::default).parents;
        if parents.last() != Some(&parent) {
            parents.push(parent);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&Bucket> {
        self.0.get(key)
    }

    /// Call once, after the last insert.
    pub fn seal(&mut self, plans: &Plans) {
        for bucket in self.0.values_mut().iter_mut().filter(|bucket| bucket.parents.len() > 1) {
            // A deposed object has handed its name on to the current one.
            if bucket.parents.iter().any(|&id| plans.resources[id].deposed.is_none()) {
                bucket.parents.retain(|id| plans.resources[*id].deposed.is_none());
            }
            bucket.parents.order_by_key(|&id| (plans.resources[id].action, id));
        }
    }
}
