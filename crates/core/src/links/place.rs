//! Where a resource lives: its workspace and provider block, its account, and the scopes of its name.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Reach;
use super::types::Types;
use crate::catalog::Catalog;
use crate::catalog::template::Template;
use crate::json::Numbering;
use crate::plan::{Id, Plans, Resource};
use crate::value::Value;

/// A workspace together with a provider alias.
pub type Home = usize;
/// The numbers of a scope's name and of its value.
pub type Scope = (u32, u32);

/// The scopes that must agree.
#[derive(Debug, Clone)]
pub enum ScopeSet {
    All,
    Only(SmallVec<[u32; 2]>),
}

#[derive(Debug, Default)]
pub struct Place {
    pub home: Home,
    scopes: SmallVec<[Scope; 1]>,
}

impl Place {
    pub fn within(&self, set: &ScopeSet) -> impl Iterator<Item = Scope> {
        self.scopes.iter().copied().filter(move |(name, _)| match set {
            ScopeSet::All => true,
            ScopeSet::Only(names) => names.contains(name),
        })
    }

    pub fn value_of(&self, name: u32) -> Option<u32> {
        self.scopes.iter().find(|(own, _)| *own == name).map(|(_, value)| *value)
    }

    /// Whether the scopes in `set` that both have are the same.
    pub fn agrees_with(&self, other: &Place, set: &ScopeSet) -> bool {
        self.within(set).all(|(name, value)| other.value_of(name).is_none_or(|theirs| theirs == value))
    }
}

fn first<'v>(templates: &[Template], object: &'v Value) -> Option<Cow<'v, str>> {
    templates.iter().find_map(|template| template.fill(object).into_iter().next())
}

/// What each home shows of its account, needed only where a link leaves its home.
#[derive(Debug, Default)]
struct Hints {
    /// By home and type prefix; `None` where its resources disagree.
    tenants: HashMap<(Home, String), Option<String>>,
    /// By type and unique value, the workspaces whose data sources have read it.
    looked_up: HashMap<(String, String), BTreeSet<usize>>,
}

#[derive(Debug, Default)]
pub struct Places {
    all: Vec<Place>,
    scope_names: Vec<String>,
    homes: HashMap<(usize, String), Home>,
    hints: OnceCell<Hints>,
}

/// Resources of different providers with the same alias, or none, belong together.
fn alias(plans: &Plans, resource: &Resource) -> String {
    let key = plans.workspace_of(resource).provider_key(resource);
    if key.contains(':') { key } else { key.split_once('.').map_or("", |(_, alias)| alias) }.to_owned()
}

impl Places {
    pub fn new(plans: &Plans, catalog: &Catalog) -> Self {
        let mut places = Self::default();
        let mut values = Numbering::default();
        let has_aliases: Vec<bool> = plans
            .workspaces
            .iter()
            .map(|w| w.config.providers.iter().any(|block| block.key.contains(['.', ':'])))
            .collect();
        for resource in &plans.resources {
            let alias = if has_aliases[resource.workspace] { alias(plans, resource) } else { String::new() };
            let next = places.homes.len();
            let mut place =
                Place { home: *places.homes.entry((resource.workspace, alias)).or_insert(next), ..Place::default() };
            for (name, templates) in catalog.provider_of(&resource.type_name).scope.iter() {
                let Some(mut value) = first(templates, resource.object()) else { continue };
                if value.bytes().any(|byte| byte.is_ascii_uppercase()) {
                    value.to_mut().make_ascii_lowercase();
                }
                let known = places.scope_names.iter().position(|known| known == name);
                let number = known.unwrap_or(places.scope_names.len()) as u32;
                places.scope_names.extend(known.is_none().then(|| name.clone()));
                place.scopes.push((number, values.number(&value) as u32));
            }
            places.all.push(place);
        }
        places
    }

    pub fn of(&self, resource: Id) -> &Place {
        &self.all[resource]
    }

    pub fn has_several_homes(&self) -> bool {
        self.homes.len() > 1
    }

    /// The named scopes, or all.
    pub fn scope_set(&self, names: Option<&[String]>) -> ScopeSet {
        let number = |name: &String| Some(self.scope_names.iter().position(|known| known == name)? as u32);
        names.map_or(ScopeSet::All, |names| ScopeSet::Only(names.iter().filter_map(number).collect()))
    }

    fn hints(&self, plans: &Plans, catalog: &Catalog) -> &Hints {
        self.hints.get_or_init(|| {
            let mut hints = Hints::default();
            let data = || plans.workspaces.iter().flat_map(|workspace| &workspace.data_sources);
            for source in data() {
                for value in unique_identities(source, catalog) {
                    hints.looked_up.entry((source.type_name.to_string(), value)).or_default().insert(source.workspace);
                }
            }
            let managed = plans.resources.iter().zip(&self.all).map(|(resource, place)| (resource, place.home));
            for (resource, home) in managed {
                if let Some(tenant) = own_tenant(resource, catalog) {
                    let agreed = hints
                        .tenants
                        .entry((home, resource.prefix().to_owned()))
                        .or_insert_with(|| Some(tenant.clone()));
                    agreed.take_if(|agreed| *agreed != tenant);
                }
            }
            hints
        })
    }

    /// The workspaces in which a data source reads this very object.
    pub fn readers(&self, plans: &Plans, catalog: &Catalog, id: Id) -> Vec<&BTreeSet<usize>> {
        let (hints, resource) = (self.hints(plans, catalog), &plans.resources[id]);
        let values = unique_identities(resource, catalog).into_iter();
        values.filter_map(|value| hints.looked_up.get(&(resource.type_name.to_string(), value))).collect()
    }

    /// The account that the provider's resources in this home agree on.
    pub fn tenant_of_home(&self, plans: &Plans, catalog: &Catalog, home: Home, prefix: &str) -> Option<String> {
        self.hints(plans, catalog).tenants.get(&(home, prefix.to_owned()))?.clone()
    }

    /// The resource's own account, or else the one that the provider's resources in its home agree on.
    pub fn tenant(&self, plans: &Plans, catalog: &Catalog, id: Id, prefix: &str) -> Option<String> {
        let shared = || self.tenant_of_home(plans, catalog, self.of(id).home, prefix);
        own_tenant(&plans.resources[id], catalog).or_else(shared)
    }

    /// How far a link by a bare name between two homes can be trusted. `None` if their accounts differ.
    pub fn reach(&self, plans: &Plans, catalog: &Catalog, types: &Types, parent: Id, child: Id) -> Option<Reach> {
        let (user, used) = (&plans.resources[child], &plans.resources[parent]);
        if types.facts(parent, catalog).any(|facts| facts.unique_name)
            || self.readers(plans, catalog, parent).iter().any(|readers| readers.contains(&user.workspace))
        {
            return Some(Reach::Proven);
        }
        match [parent, child].map(|id| self.tenant(plans, catalog, id, used.prefix())) {
            [Some(theirs), Some(ours)] if theirs != ours => None,
            _ if plans.refers_to(user, used) => Some(Reach::Proven),
            [Some(_), Some(_)] if own_tenant(user, catalog).is_some() => Some(Reach::Proven),
            [Some(_), Some(_)] => Some(Reach::SameAccount),
            _ => Some(Reach::NameOnly),
        }
    }
}

fn own_tenant(resource: &Resource, catalog: &Catalog) -> Option<String> {
    first(&catalog.provider_of(&resource.type_name).tenant, resource.object()).map(|tenant| tenant.to_lowercase())
}

fn unique_identities(resource: &Resource, catalog: &Catalog) -> Vec<String> {
    let provider = catalog.provider_of(&resource.type_name);
    let mut values = Default::default();
    catalog.inference.identities.iter().for_each(|path| resource.object().texts(&path.0, &mut values));
    values.iter().filter(|value| provider.is_unique(value)).map(|value| value.to_lowercase()).collect()
}
