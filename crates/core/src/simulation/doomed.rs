//! What Terraform itself deletes or replaces: by the plan, or by a what-if and what would follow it.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::decide::on_delete;
use super::follow::{Follows, follows, link_replaces_child};
use super::triggers::fired_by;
use super::world::World;
use crate::catalog::Effect;
use crate::links::Edge;
use crate::order::Supposed;
use crate::plan::{Action, Id};
use crate::sort::SmallSort;

#[derive(Debug, Clone, Copy)]
pub struct Doom {
    /// The change to blame: itself, or the what-if that it follows.
    pub root: Id,
    /// The parent that it follows.
    pub parent: Option<Id>,
    pub depth: usize,
}

pub struct Doomed<'d> {
    world: &'d World<'d>,
    all: HashMap<Id, Doom>,
    /// How far beneath a root anything is followed.
    pub max_depth: usize,
}

impl<'d> Doomed<'d> {
    pub fn new(world: &'d World<'d>, roots: impl Iterator<Item = Id>, max_depth: usize) -> Self {
        let mut doomed =
            Self { world, all: roots.map(|root| (root, Doom { root, parent: None, depth: 0 })).collect(), max_depth };
        let mut pending: VecDeque<(Id, Doom)> =
            doomed.sorted().into_iter().filter(|(id, _)| doomed.is_supposed(*id)).collect();
        while let Some((parent, doom)) = pending.pop_front() {
            let replaces = |edge: &Edge| link_replaces_child(world, *edge) && follows_by_id(world, *edge);
            if doom.depth >= max_depth || world.prevents_destroy(parent) {
                continue;
            }
            let by_id = Vec::from_iter(doomed.survivors(parent).filter(replaces).map(|edge| edge.child));
            for child in by_id.into_iter().chain(fired_by(world, parent)) {
                let own = Doom { parent: Some(parent), depth: doom.depth + 1, ..doom };
                if !doomed.contains(child) {
                    doomed.all.insert(child, own);
                    pending.push_back((child, own));
                }
            }
        }
        doomed
    }

    /// The plan's own deletes, and the asked resources.
    pub fn by_plan(world: &'d World<'d>, asked: &[Id]) -> Self {
        let planned = (0..world.plans.resources.len()).filter(|&id| world.resource(id).action.deletes());
        Self::new(world, planned.chain(asked.iter().copied()).filter(|&id| world.delete_is_real(id)), usize::MAX)
    }

    /// What the what-if would replace, although its `lifecycle` forbids that.
    pub fn prevented(&self, asked: &[Id]) -> Vec<Id> {
        let all = self.sorted().into_iter().map(|(id, _)| id).chain(asked.iter().copied());
        let mut prevented = Vec::from_iter(
            all.filter(|&id| !self.world.resource(id).action.deletes() && self.world.prevents_destroy(id)),
        );
        prevented.sort_unstable();
        prevented.dedup();
        prevented
    }

    pub fn get(&self, id: Id) -> Option<Doom> {
        self.all.get(&id).copied()
    }

    pub fn sorted(&self) -> Vec<(Id, Doom)> {
        let mut all: Vec<(Id, Doom)> = self.all.iter().map(|(id, doom)| (*id, *doom)).collect();
        all.order_by_key(|(id, _)| *id);
        all
    }

    /// Also true where the delete leaves the real object alone.
    pub fn contains(&self, id: Id) -> bool {
        self.all.contains_key(&id) || self.world.resource(id).action.deletes()
    }

    /// Doomed by a what-if, not by the plan.
    pub fn is_supposed(&self, id: Id) -> bool {
        self.all.contains_key(&id) && !self.world.resource(id).action.deletes()
    }

    /// The edges to children that exist and that Terraform means to leave in place.
    pub fn survivors(&self, parent: Id) -> impl Iterator<Item = Edge<'d>> {
        self.world
            .links
            .children(parent)
            .filter(|edge| self.world.resource(edge.child).exists() && !self.contains(edge.child))
    }

    /// What a what-if replaces, and the children that it would update in place.
    pub fn supposed_actions(&self, asked: &[Id]) -> Supposed {
        let world = self.world;
        let mut actions = Supposed::default();
        for id in self.all.keys().chain(asked).copied().filter(|&id| !world.resource(id).action.deletes()) {
            let resource = world.resource(id);
            let creates_first =
                resource.is_set_to_create_first.unwrap_or(resource.creates_first) && !world.prevents_destroy(id);
            actions.insert(id, if creates_first { Action::ReplaceCreateFirst } else { Action::Replace });
            for edge in self
                .survivors(id)
                .filter(|edge| world.resource(edge.child).action.keeps_object() && follows_by_id(world, *edge))
            {
                actions.entry(edge.child).or_insert(Action::Update);
            }
        }
        actions
    }
}

fn follows_by_id(world: &World, edge: Edge) -> bool {
    on_delete(world, edge, false)
        .is_some_and(|decision| decision.effect != Effect::None && follows(world, edge, &decision) == Follows::Yes)
}
