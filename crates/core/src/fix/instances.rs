//! An edit to a block changes every instance of it. These questions tell whether that is harmless.

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;

use super::Fixer;
use super::relink::Readers;
use super::safety::{Harmed, Watchers};
use crate::plan::{Action, Id, Instance, Resource, address};
use crate::prose::Prose;

type AllWatchers = Option<Vec<Watchers>>;

/// What holds for a whole block is worked out once, by workspace and address, and not for each of its instances.
#[derive(Default)]
pub struct Answers {
    staying: RefCell<HashMap<(usize, String), usize>>,
    /// With what is asked of the block.
    verdicts: RefCell<HashMap<(usize, String, String), bool>>,
    pub(super) id_readers: RefCell<HashMap<(usize, String), Option<Id>>>,
    /// With whether the trigger names one instance.
    pub(super) watchers: RefCell<HashMap<(usize, String, bool), AllWatchers>>,
    /// By workspace.
    pub(super) readers: RefCell<HashMap<usize, Readers>>,
    /// By set of moves.
    pub(super) move_doubts: RefCell<HashMap<usize, Option<Prose>>>,
    pub(super) harmed: OnceCell<Harmed>,
}

impl Fixer<'_> {
    /// The block's instances that the configuration still has, those in other instances of its modules too.
    fn staying(&self, resource: &Resource) -> impl Iterator<Item = &Resource<'_>> {
        let all = self.world.plans.instances(resource.workspace, &resource.block());
        all.iter().map(|&id| self.resource(id)).filter(|other| other.action != Action::Delete)
    }

    pub(super) fn instance_count(&self, resource: &Resource) -> usize {
        let mut known = self.blocks.staying.borrow_mut();
        *known.entry((resource.workspace, resource.block())).or_insert_with(|| self.staying(resource).count())
    }

    /// Whether an edit to its block changes nothing else: it has one instance, and no other call has its module's code.
    pub(super) fn is_alone(&self, resource: &Resource) -> bool {
        self.instance_count(resource) == 1 && !self.world.plans.config_of(resource).shares_code(resource.module())
    }

    pub(super) fn dependants(&self, resource: &Resource) -> &[Id] {
        self.world.plans.dependants(resource.workspace, &resource.block())
    }

    /// Whether every instance passes the test. `question` names it, and each instance must get the same answer.
    pub(super) fn all_instances(
        &self,
        resource: &Resource,
        question: String,
        test: impl Fn(&Resource) -> bool,
    ) -> bool {
        self.remembered(resource, question, || self.staying(resource).all(test))
    }

    /// The answer to a question about the resource's block.
    pub(super) fn remembered(&self, resource: &Resource, question: String, answer: impl FnOnce() -> bool) -> bool {
        *self
            .blocks
            .verdicts
            .borrow_mut()
            .entry((resource.workspace, resource.block(), question))
            .or_insert_with(answer)
    }

    /// Whether `user` can name `source` by its own key, which is an error for a key that `source` lacks. The edit goes
    /// into every instance of their module, so it must hold in each. `inside` is the user, or a resource in it.
    pub(super) fn keys_pair_up(&self, inside: &Resource, source: Instance, user: Instance) -> bool {
        if source.key.is_empty() || source.key != user.key {
            return false;
        }
        let plans = self.world.plans;
        let depth = address::calls(user.module).count();
        let has_source = |resource: &Resource| {
            Instance::path_to(resource).get(depth).is_some_and(|user| {
                let source = Instance { module: user.module, ..source };
                let mut sources = plans.starting_with(resource.workspace, &source.with(user.key));
                sources.any(|id| self.resource(id).action != Action::Delete)
            })
        };
        self.all_instances(inside, format!("{depth} {}", source.block), has_source)
    }
}
