//! Fixes for a resource that leaves the configuration, while its object could stay.

use foldhash::HashMap;

use super::{Fix, Fixer, Stage, hcl};
use crate::hazard::Context;
use crate::plan::{Action, Id, Resource};
use crate::value::Entry;

/// Deleted resources whose very object the plan creates again under another address.
pub struct Moves(pub Vec<(Id, Id)>);

impl Moves {
    pub fn find(context: &Context) -> Self {
        let resources = &context.estate.resources;
        let words = &context.catalog.inference;
        let with = |action| {
            resources
                .iter()
                .enumerate()
                .filter(move |(_, r): &(Id, &Resource)| r.action == action && r.managed && r.deposed.is_none())
        };
        let mut deleted = HashMap::<(usize, &str, &str), Vec<Id>>::default();
        for (id, resource) in with(Action::Delete) {
            words.each_identity(resource, |_, name| {
                deleted.entry((resource.workspace, &resource.type_name, name)).or_default().push(id)
            });
        }
        let mut moves = HashMap::<Id, Id>::default();
        for (to, created) in with(Action::Create).filter(|_| !deleted.is_empty()) {
            let mut candidates: Vec<Id> = Vec::new();
            words.each_identity(created, |_, name| {
                candidates
                    .extend(deleted.get(&(created.workspace, &created.type_name, name)).into_iter().flatten().take(8))
            });
            // Its name, and whatever says where it lives or what it joins, must be the same.
            let places = |name: &str| {
                words.is_identity(name, &created.type_name)
                    || words.stem(name) != name
                    || words.containers.iter().any(|word| word == name)
            };
            let is_same = |from: Id| {
                let agrees =
                    |(name, new): &Entry| new.is_empty() || new == resources[from].before.get(name) || !places(name);
                created.after().entries().iter().all(agrees) && context.graph.share_scopes(from, to)
            };
            let from = candidates.into_iter().find(|&from| !moves.contains_key(&from) && is_same(from));
            moves.extend(from.map(|from| (from, to)));
        }
        let mut moves: Vec<(Id, Id)> = moves.into_iter().collect();
        moves.sort_unstable();
        Self(moves)
    }

    pub fn destination(&self, from: Id) -> Option<Id> {
        self.0.binary_search_by_key(&from, |(from, _)| *from).ok().map(|at| self.0[at].1)
    }
}

impl Fixer<'_, '_, '_> {
    pub fn moved(&self, from: Id, to: Id) -> Fix {
        let (from, to) = (self.resource(from), self.resource(to));
        let catch = "If an argument that forces replacement changed too, the new plan still replaces it.";
        let lines = format!("from = {}\nto   = {}", hcl::reference(&from.address), hcl::reference(&to.address));
        let fix = Fix::new(Stage::Avoid, "Record that it only moved", catch).at(hcl::ROOT, hcl::block("moved", &lines));
        self.since("1.1", fix, from)
    }

    /// A `removed` block takes no instance key, so it serves only where the whole block is gone.
    pub(super) fn forget(&self, resource: &Resource) -> Option<Fix> {
        let block = hcl::reference(&resource.block());
        let lines = format!("from = {block}\n\n{}", hcl::lifecycle("destroy = false"));
        let catch = "The object stays in use and on the bill, and nothing manages it.";
        let fix = Fix::new(Stage::Avoid, "Keep the object, and only drop it from the state", catch)
            .at(hcl::ROOT, hcl::block("removed", &lines));
        let version = if self.context.estate.workspace_of(resource).is_opentofu { "1.10" } else { "1.7" };
        (resource.reason.as_deref() == Some("delete_because_no_resource_config"))
            .then(|| self.since(version, fix, resource))
    }
}
