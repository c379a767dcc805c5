//! Tells which of several resources with one name a child means.

use smallvec::SmallVec;

use super::naming::{has_segment, is_among};
use super::{Builder, Reach};
use crate::plan::{Id, Resource, address};

/// How near two addresses are: the module calls that they share, and whether they have the same key.
pub fn nearness(a: &Resource, b: &Resource) -> (usize, bool) {
    let shared = address::calls(a.module()).zip(address::calls(b.module())).take_while(|(a, b)| a == b).count();
    (shared, a.key() == b.key())
}

/// Whether they lie in different instances of one module call, which cannot refer to each other.
pub fn in_twin_modules(a: &Resource, b: &Resource) -> bool {
    let mut calls = address::calls(a.module()).zip(address::calls(b.module()));
    a.workspace == b.workspace && calls.find(|(a, b)| a != b).is_some_and(|(a, b)| a.name == b.name)
}

impl Builder<'_, '_> {
    /// Two queues called `jobs` in different virtual hosts: what both say of their container must agree.
    pub(super) fn containers_agree(&self, parent: &Resource, child: &Resource, link: &str) -> bool {
        let words = &self.catalog.inference;
        let parent_id = parent.object().get("id").as_str().unwrap_or_default();
        parent.object().entries().iter().all(|(name, theirs)| {
            let (Some(theirs), Some(ours)) = (theirs.as_str(), child.object().get(name).as_str()) else {
                return true;
            };
            let is_container = || is_among(words.stem(name), &words.containers) || has_segment(parent_id, theirs);
            let is_own = || name == link || words.is_identity(name, &parent.type_name);
            theirs.is_empty() || ours.is_empty() || theirs.eq_ignore_ascii_case(ours) || is_own() || !is_container()
        })
    }

    /// Of different objects that a rule cannot tell apart, keeps those that the child's configuration leads to.
    pub(super) fn keep_meant(&self, child: Id, found: &mut SmallVec<[(Id, Reach); 2]>) {
        let resources = &self.estate.resources;
        let mut ids = found.iter().map(|&(id, _)| resources[id].before.get("id")).filter(|id| !id.is_null());
        if ids.next().is_none_or(|first| ids.all(|id| id == first)) {
            return;
        }
        let child = &resources[child];
        let rank = |parent: &Resource| {
            let is_referred = self.estate.refers_to(child, parent) && !in_twin_modules(parent, child);
            parent.exists().then(|| (self.containers_agree(parent, child, ""), is_referred))
        };
        let best = found.iter().map(|&(id, _)| rank(&resources[id])).max().flatten();
        found.retain(|(id, _)| rank(&resources[*id]).is_none_or(|own| Some(own) == best));
    }
}
