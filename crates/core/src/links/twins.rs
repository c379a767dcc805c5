//! Tells which of several resources with one name a child means.

use std::collections::BTreeSet;

use super::naming::{has_segment, is_among};
use super::{Builder, Found};
use crate::catalog::entries::InferenceWords;
use crate::json::ByText;
use crate::plan::{ID, Id, Plans, Resource, address};

/// The instance keys that the child's references to the parent's block spell out, or else its own.
pub fn meant_keys(plans: &Plans, child: &Resource, path: &[String], parent: &Resource) -> Vec<String> {
    let (trace, block) = (plans.trace(child, path), parent.block());
    let written: Vec<String> =
        trace.to(&block).map(|target| target.key.clone()).filter(|key| !key.is_empty()).collect();
    if written.is_empty() { vec![child.key().to_owned()] } else { written }
}

/// How near the parent is: the module calls that the two share, and whether it has a key that the child means.
pub fn nearness(plans: &Plans, parent: &Resource, child: &Resource, path: &[String]) -> (usize, bool) {
    let calls = address::calls(parent.module()).zip(address::calls(child.module()));
    (
        calls.take_while(|(a, b)| a == b).count(),
        meant_keys(plans, child, path, parent).iter().any(|key| key == parent.key()),
    )
}

/// The value of the attribute, if that says where the resource lives, as a queue's virtual host does.
pub fn container<'r>(resource: &'r Resource, name: &str, words: &InferenceWords) -> Option<&'r str> {
    resource.object().get(name).as_str().filter(|text| !text.is_empty() && is_container(resource, name, text, words))
}

/// The attributes that say so for any of these resources, which are of one type.
pub fn container_names(plans: &Plans, ids: &[Id], words: &InferenceWords) -> BTreeSet<String> {
    let (mut found, mut is_open) = (BTreeSet::new(), ByText::default());
    for resource in ids.iter().map(|&id| &plans.resources[id]) {
        let texts = resource.object().entries().iter().filter_map(|(name, value)| Some((name, value.as_str()?)));
        for (name, text) in texts.filter(|(_, text)| !text.is_empty()) {
            // Once the words have been asked, only the id can still show it.
            let mut is_new = false;
            let is_open = is_open.get_or_add(name, || {
                is_new = true;
                !words.is_identity(name, &resource.type_name)
            });
            if *is_open && ((is_new && is_container_by_name(name, words)) || is_in_id(resource, text)) {
                *is_open = false;
                found.insert(name.to_string());
            }
        }
    }
    found
}

fn is_container_by_name(name: &str, words: &InferenceWords) -> bool {
    is_among(words.stem(name), &words.containers)
}

fn is_in_id(resource: &Resource, text: &str) -> bool {
    has_segment(resource.object().get(ID).as_str().unwrap_or_default(), text)
}

fn is_container(resource: &Resource, name: &str, text: &str, words: &InferenceWords) -> bool {
    (is_container_by_name(name, words) || is_in_id(resource, text)) && !words.is_identity(name, &resource.type_name)
}

/// Whether they lie in different instances of one module call, which cannot refer to each other.
pub fn in_twin_modules(a: &Resource, b: &Resource) -> bool {
    let mut calls = address::calls(a.module()).zip(address::calls(b.module()));
    a.workspace == b.workspace && calls.find(|(a, b)| a != b).is_some_and(|(a, b)| a.name == b.name)
}

impl Builder<'_, '_> {
    /// Two queues called `jobs` in different virtual hosts: what both say of their container must agree.
    pub(super) fn containers_agree(&self, parent: &Resource, child: &Resource, link: &str) -> bool {
        parent.object().entries().iter().all(|(name, theirs)| {
            let (Some(theirs), Some(ours)) = (theirs.as_str(), child.object().get(name).as_str()) else {
                return true;
            };
            let differ = !theirs.is_empty() && !ours.is_empty() && !theirs.eq_ignore_ascii_case(ours);
            !differ || name == link || !is_container(parent, name, theirs, &self.catalog.inference)
        })
    }

    /// Of different objects that a rule cannot tell apart, keeps those that the child's configuration leads to.
    pub(super) fn keep_meant(&self, child: Id, found: &mut Found) {
        let resources = &self.plans.resources;
        if self.plans.have_one_id(found.iter().map(|&(id, _)| id)) {
            return;
        }
        let child = &resources[child];
        let rank = |parent: &Resource| {
            let is_referred = self.plans.refers_to(child, parent) && !in_twin_modules(parent, child);
            let nearness = is_referred.then(|| nearness(self.plans, parent, child, &[]));
            parent.exists().then(|| (self.containers_agree(parent, child, ""), nearness))
        };
        let best = found.iter().map(|&(id, _)| rank(&resources[id])).max().flatten();
        found.retain(|(id, _)| rank(&resources[*id]).is_none_or(|own| Some(own) == best));
    }
}
