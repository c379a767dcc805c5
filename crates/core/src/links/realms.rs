//! Which provider blocks reach the same objects. Keys are compared only within those.

use foldhash::HashMap;

use super::Facts;
use super::place::Home;
use crate::catalog::template::{Selector, Template};
use crate::plan::Id;
use crate::plan::config::ROOT_MODULE;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Realm {
    Home(Home),
    /// A home, and those that log in as it does.
    Login(Home),
    Account(String),
}

/// By home and type prefix. Empty where there is only one home.
#[derive(Default)]
pub struct Realms<'p>(HashMap<(Home, &'p str), Realm>);

impl<'p> Realms<'p> {
    pub fn new(Facts { plans, catalog, links, .. }: Facts<'p>) -> Self {
        let (mut firsts, mut logins, mut accounts) = (HashMap::default(), HashMap::default(), HashMap::default());
        for (id, resource) in plans.resources.iter().enumerate().filter(|_| links.places.has_several_homes()) {
            let (home, prefix) = (links.places.of(id).home, resource.prefix());
            firsts.entry((home, prefix)).or_insert_with(|| {
                // Blocks that differ only in a scope that each resource shows, such as its region, use one account.
                let scopes = &catalog.provider_of(&resource.type_name).scope;
                let is_scope = |name: &str| {
                    scopes.get(name).is_some_and(|templates| {
                        !templates.iter().flat_map(Template::selectors).any(Selector::is_optional)
                    })
                };
                let block =
                    plans.workspace_of(resource).provider(resource).filter(|block| block.module == Some(ROOT_MODULE));
                let login =
                    block.map(|block| Vec::from_iter(block.arguments.arguments().filter(|(name, _)| !is_scope(name))));
                let first =
                    login.map_or(home, |login| *logins.entry((resource.workspace, prefix, login)).or_insert(home));
                let account = links.places.tenant_of_home(plans, catalog, home, prefix);
                if let Some(account) = &account {
                    accounts.entry((first, prefix)).or_insert(account.clone());
                }
                (first, account)
            });
        }
        let realm = |prefix, (first, own): (Home, Option<String>)| {
            own.or_else(|| accounts.get(&(first, prefix)).cloned()).map_or(Realm::Login(first), Realm::Account)
        };
        Self(firsts.into_iter().map(|((home, prefix), found)| ((home, prefix), realm(prefix, found))).collect())
    }

    /// `is_placed` says that the key shows all its scopes. Two blocks may differ in a region that the plan does not show.
    pub fn of(&self, facts: Facts<'p>, id: Id, is_placed: bool) -> Realm {
        let home = facts.links.places.of(id).home;
        self.0
            .get(&(home, facts.plans.resources[id].prefix()))
            .filter(|_| is_placed)
            .cloned()
            .unwrap_or(Realm::Home(home))
    }
}
