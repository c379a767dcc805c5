//! What every mechanism may read.

use std::cell::{OnceCell, RefCell};

use super::cache::Cache;
use super::triggers::Watchers;
use crate::catalog::Catalog;
use crate::crowd::FEW;
use crate::limit::{Budget, Limit};
use crate::links::{Facts, Links, Types};
use crate::plan::{Id, Plans, Resource};

pub struct World<'w> {
    pub plans: &'w Plans<'w>,
    pub catalog: &'w Catalog,
    pub types: &'w Types,
    pub links: &'w Links,
    pub(super) cache: RefCell<Cache>,
    pub(super) watchers: OnceCell<Watchers>,
    budget: Budget,
}

impl<'w> World<'w> {
    pub fn new(Facts { plans, catalog, types, links }: Facts<'w>) -> Self {
        Self {
            plans,
            catalog,
            types,
            links,
            cache: RefCell::default(),
            watchers: OnceCell::new(),
            budget: Budget::for_comparisons(plans.resources.len()),
        }
    }

    pub fn facts(&self) -> Facts<'w> {
        Facts { plans: self.plans, catalog: self.catalog, types: self.types, links: self.links }
    }

    pub fn resource(&self, id: Id) -> &'w Resource<'w> {
        &self.plans.resources[id]
    }

    pub fn is_configured(&self, id: Id, attribute: &str) -> bool {
        self.plans.configures_attribute(self.resource(id), attribute)
    }

    pub fn prevents_destroy(&self, id: Id) -> bool {
        self.plans.lifecycle(self.resource(id)).is_some_and(|lifecycle| lifecycle.prevents_destroy)
    }

    /// False where a flag such as `skip_destroy` leaves the real object alone.
    pub fn delete_is_real(&self, id: Id) -> bool {
        let resource = self.resource(id);
        let mut keeps = self.types.facts(id, self.catalog).flat_map(|facts| &facts.keeps);
        resource.managed && !keeps.any(|(path, expected)| expected.holds_at(&resource.before, &path.0))
    }

    /// Whether there is time to compare this resource with so many things. If not, the verdict says so.
    pub fn may_compare(&self, things: usize, id: Id) -> bool {
        things <= FEW || self.spend(things, id)
    }

    /// As many of the things as there is time to compare this resource with.
    pub fn comparable<T>(&self, things: impl Iterator<Item = T>, id: Id) -> impl Iterator<Item = T> {
        things.enumerate().take_while(move |(at, _)| *at < FEW || self.spend(1, id)).map(|(_, thing)| thing)
    }

    fn spend(&self, amount: usize, id: Id) -> bool {
        let may = self.budget.spend(amount);
        if !may {
            self.plans.cut(Limit::Comparisons, id);
        }
        may
    }
}
