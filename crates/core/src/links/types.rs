//! What the catalog says about each type in the plans, looked up once.

use std::cell::OnceCell;

use super::wording::TypeWording;
use crate::catalog::Catalog;
use crate::catalog::entries::TypeFacts;
use crate::catalog::rule::Rule;
use crate::json::ByText;
use crate::plan::{Id, Plans};

pub type TypeId = usize;

#[derive(Debug)]
pub struct TypeInfo {
    /// Its own name, then its older and newer ones.
    pub names: Vec<String>,
    /// Indices into the catalog's `[[type]]` entries.
    facts: Vec<usize>,
    /// The rules whose parent it may be.
    rules: Vec<usize>,
    /// The rules by which an update of it can strip a child.
    pub inline_rules: Vec<usize>,
    /// Indices into the catalog's keys and guards.
    pub keys: Vec<usize>,
    pub guards: Vec<usize>,
    /// Its managed resources.
    pub resources: Vec<Id>,
    wording: OnceCell<TypeWording>,
}

impl TypeInfo {
    pub fn name(&self) -> &str {
        &self.names[0]
    }

    pub(super) fn wording(&self, catalog: &Catalog) -> &TypeWording {
        self.wording.get_or_init(|| TypeWording::new(&catalog.inference, self.name()))
    }

    /// The rules about it as a parent of this type, in their order, with their indices.
    pub fn rules_for<'c>(&self, child: &TypeInfo, catalog: &'c Catalog) -> impl Iterator<Item = (usize, &'c Rule)> {
        let rules = self.rules.iter().map(|&at| (at, &catalog.rules[at]));
        rules.filter(|(_, rule)| rule.child.matches_child(&child.names, &self.names))
    }

    pub fn is_parent_in(&self, rule: usize) -> bool {
        self.rules.binary_search(&rule).is_ok()
    }

    /// The same for its older and newer names.
    pub fn family(&self) -> &str {
        self.names.iter().min().unwrap_or(&self.names[0])
    }
}

#[derive(Debug, Default)]
pub struct Types {
    pub all: Vec<TypeInfo>,
    of_resource: Vec<TypeId>,
}

impl Types {
    pub fn new(plans: &Plans, catalog: &Catalog) -> Self {
        let mut types = Self::default();
        let mut ids = ByText::default();
        for (id, resource) in plans.resources.iter().enumerate() {
            let type_id = *ids.get_or_add(&resource.type_name, || {
                let names = catalog.names_of(&resource.type_name);
                let facts = (0..catalog.types.len()).filter(|&at| catalog.types[at].name.matches(&names)).collect();
                let rules =
                    Vec::from_iter((0..catalog.rules.len()).filter(|&at| catalog.rules[at].parent.matches(&names)));
                let inline_rules = rules.iter().copied().filter(|&at| catalog.rules[at].inline.is_some()).collect();
                let keys = catalog.keys_of(&names);
                let guards = (0..catalog.guards.len()).filter(|&at| catalog.guards[at].types.matches(&names)).collect();
                let (resources, wording) = Default::default();
                types.all.push(TypeInfo { names, facts, rules, inline_rules, keys, guards, resources, wording });
                types.all.len() - 1
            });
            types.of_resource.push(type_id);
            types.all[type_id].resources.extend(resource.managed.then_some(id));
        }
        types
    }

    pub fn id_of(&self, resource: Id) -> TypeId {
        self.of_resource[resource]
    }

    pub fn of(&self, resource: Id) -> &TypeInfo {
        &self.all[self.id_of(resource)]
    }

    pub fn facts<'c>(&self, resource: Id, catalog: &'c Catalog) -> impl Iterator<Item = &'c TypeFacts> {
        self.of(resource).facts.iter().map(|&at| &catalog.types[at])
    }
}
