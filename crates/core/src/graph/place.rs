//! Where a resource lives: its workspace and provider block, its account, and the scopes of its name.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Reach;
use super::types::Types;
use crate::catalog::Catalog;
use crate::catalog::template::Template;
use crate::plan::{Estate, Id, Resource};
use crate::value::Value;

/// The index tries every subset of a resource's scopes, so their number is bounded.
const MAX_SCOPES: usize = 5;

/// One bit for each scope's name.
pub type ScopeSet = u64;
/// A workspace together with a provider alias.
pub type Home = usize;
/// Each scope's bit, with a number for its value.
pub type Scopes = SmallVec<[(ScopeSet, u32); 1]>;

#[derive(Debug, Default)]
pub struct Place {
    pub home: Home,
    pub scopes: Scopes,
}

impl Place {
    pub fn scope_set(&self) -> ScopeSet {
        self.scopes.iter().fold(0, |set, (bit, _)| set | bit)
    }

    pub fn within(&self, set: ScopeSet) -> Scopes {
        self.scopes.iter().filter(|(bit, _)| bit & set != 0).copied().collect()
    }

    /// Whether the scopes in `set` that both have are the same.
    pub fn agrees_with(&self, other: &Place, set: ScopeSet) -> bool {
        self.scopes
            .iter()
            .all(|(bit, value)| bit & set == 0 || other.scopes.iter().all(|(b, v)| b != bit || v == value))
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
    /// The unique values that a workspace's data sources have read, with their type.
    looked_up: HashSet<(usize, String, String)>,
}

#[derive(Debug, Default)]
pub struct Places {
    all: Vec<Place>,
    scope_names: Vec<String>,
    homes: HashMap<(usize, String), Home>,
    hints: OnceCell<Hints>,
}

/// Resources of different providers with the same alias, or none, belong together.
fn alias(estate: &Estate, resource: &Resource) -> String {
    let key = estate.config_of(resource).provider_key(resource);
    if key.contains(':') { key } else { key.split_once('.').map_or("", |(_, alias)| alias) }.to_owned()
}

impl Places {
    pub fn new(estate: &Estate, catalog: &Catalog) -> Self {
        let mut places = Self::default();
        let mut values = HashMap::<Cow<str>, u32>::default();
        let has_aliases: Vec<bool> = estate
            .workspaces
            .iter()
            .map(|w| w.config.providers().entries().iter().any(|(key, _)| key.contains(['.', ':'])))
            .collect();
        for resource in &estate.resources {
            let alias = if has_aliases[resource.workspace] { alias(estate, resource) } else { String::new() };
            let next = places.homes.len();
            let mut place =
                Place { home: *places.homes.entry((resource.workspace, alias)).or_insert(next), ..Place::default() };
            for (name, templates) in catalog.provider_of(&resource.type_name).scope.iter().take(MAX_SCOPES) {
                let Some(mut value) = first(templates, resource.object()) else { continue };
                if value.bytes().any(|byte| byte.is_ascii_uppercase()) {
                    value.to_mut().make_ascii_lowercase();
                }
                if !places.scope_names.contains(name) {
                    places.scope_names.push(name.clone());
                }
                let next = values.len() as u32;
                place
                    .scopes
                    .push((places.scope_set(Some(std::slice::from_ref(name))), *values.entry(value).or_insert(next)));
            }
            place.scopes.sort_unstable();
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
        let bit = |name: &String| 1u64.checked_shl(self.scope_names.iter().position(|known| known == name)? as u32);
        names.map_or(ScopeSet::MAX, |names| names.iter().filter_map(bit).fold(0, |set, bit| set | bit))
    }

    fn hints(&self, estate: &Estate, catalog: &Catalog) -> &Hints {
        self.hints.get_or_init(|| {
            let mut hints = Hints::default();
            let data = || estate.workspaces.iter().flat_map(|workspace| &workspace.data_sources);
            for source in data() {
                let values = unique_identities(source, catalog).into_iter();
                hints.looked_up.extend(values.map(|value| (source.workspace, source.type_name.to_string(), value)));
            }
            let managed = estate.resources.iter().zip(&self.all).map(|(resource, place)| (resource, place.home));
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

    /// How far a link by a bare name between two homes can be trusted. `None` if their accounts differ.
    pub fn reach(&self, estate: &Estate, catalog: &Catalog, types: &Types, parent: Id, child: Id) -> Option<Reach> {
        let hints = self.hints(estate, catalog);
        let (holder, held) = (&estate.resources[child], &estate.resources[parent]);
        let is_looked_up = |value| hints.looked_up.contains(&(holder.workspace, held.type_name.to_string(), value));
        if types.facts(parent, catalog).any(|facts| facts.unique_name)
            || unique_identities(held, catalog).into_iter().any(is_looked_up)
        {
            return Some(Reach::Proven);
        }
        let own = |id: Id| own_tenant(&estate.resources[id], catalog);
        let shared = |id: Id| hints.tenants.get(&(self.of(id).home, held.prefix().to_owned())).cloned().flatten();
        match (own(parent).or_else(|| shared(parent)), own(child).or_else(|| shared(child))) {
            (Some(theirs), Some(ours)) if theirs != ours => None,
            _ if estate.refers_to(holder, held) => Some(Reach::Proven),
            (Some(_), Some(_)) if own(child).is_some() => Some(Reach::Proven),
            (Some(_), Some(_)) => Some(Reach::SameAccount),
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
