//! Narrows many parents of one name down to those that a child can mean, without walking the others.
//!
//! It asks what `lookup`, `twins` and `infer` then ask of each parent that is left, so a crowd gives the links that a
//! few would.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::Ids;
use super::place::{Places, ScopeSet};
use super::twins::{container, container_names, meant_keys};
use super::types::Types;
use crate::catalog::Catalog;
use crate::crowd::{Answers, Crowd, FEW, Selection};
use crate::limit::{Budget, Limit};
use crate::plan::{Id, Plans, address};
use crate::sort::{Gather, SmallSort};

/// So many of a crowd are linked whatever the budget.
const ALWAYS_LINKED: usize = 4;

pub struct Query<'q> {
    pub child: Id,
    pub scopes: &'q ScopeSet,
    /// No other object anywhere is called this, so scopes and accounts do not matter.
    pub is_unique: bool,
    /// Asked of one parent for all of its type. `None` if the child cannot be linked to that type.
    pub means: &'q dyn Fn(Id) -> Option<Means<'q>>,
}

#[derive(Clone, Copy)]
pub enum Means<'q> {
    /// Siblings share a key without being named by it, and all of them count.
    All,
    /// A rule names one object, which may have several addresses.
    OneByRule,
    /// The value at this path names one object.
    OneByInference { path: &'q [&'q str], ignores_containers: bool },
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Fact {
    Home,
    Scope(u32),
    Account,
    Readers,
    Container(String),
    Block,
    Dependency,
    /// The module instance, so many calls deep.
    Module(usize),
    Key,
}

/// The parents of one type that exist, or those that do not yet.
struct Peers {
    first: Id,
    crowd: Crowd<Fact>,
    containers: BTreeSet<String>,
    /// The groups that were cut short, so that each is recorded once.
    cut: HashSet<usize>,
}

pub struct Namesakes {
    peers: Vec<Peers>,
    are_one_object: bool,
}

/// Unchanged parents matter only to a what-if, so they must not use up what the changed ones need.
pub struct Budgets {
    changed: Budget,
    unchanged: Budget,
}

impl Budgets {
    pub fn new(resources: usize) -> Self {
        Self { changed: Budget::for_links(resources), unchanged: Budget::for_links(resources) }
    }
}

pub struct Seeker<'s, 'a, 'q> {
    pub plans: &'s Plans<'a>,
    pub catalog: &'s Catalog,
    pub types: &'s Types,
    pub places: &'s Places,
    pub budgets: &'s Budgets,
    pub query: &'s Query<'q>,
}

impl Seeker<'_, '_, '_> {
    pub fn narrow(
        &self,
        parents: &[Id],
        gathered: &OnceCell<Box<RefCell<Namesakes>>>,
        scopes: &ScopeSet,
        at_home: bool,
    ) -> Ids {
        let namesakes = gathered.get_or_init(|| Box::new(RefCell::new(self.gather(parents))));
        let Namesakes { peers, are_one_object } = &mut *namesakes.borrow_mut();
        let mut found = Ids::new();
        for peers in peers {
            let Some(means) = (self.query.means)(peers.first) else { continue };
            let mut chosen = self.in_reach(peers, scopes, at_home);
            match means {
                Means::All => {}
                Means::OneByRule if *are_one_object => {}
                Means::OneByRule => self.keep_meant(peers, &mut chosen),
                Means::OneByInference { path, ignores_containers } => {
                    if !ignores_containers {
                        chosen = self.in_containers(peers, &chosen, path[0]);
                    }
                    let path: Vec<String> = path.iter().map(|step| (*step).to_owned()).collect();
                    self.keep_referred(peers, &mut chosen, &path);
                    self.keep_nearest(peers, &mut chosen, &path);
                    self.drop_dependants(peers, &mut chosen);
                }
            }
            self.take(peers, &chosen, &mut found);
        }
        found.order_by_key(|&id| (self.plans.resources[id].action, id));
        found.dedup();
        found
    }

    fn gather(&self, parents: &[Id]) -> Namesakes {
        let resources = &self.plans.resources;
        let mut by_type = BTreeMap::<_, Vec<Id>>::new();
        parents
            .iter()
            .for_each(|&id| by_type.entry((self.types.id_of(id), resources[id].exists())).or_default().push(id));
        let peers = |ids: Vec<Id>| Peers {
            first: ids[0],
            containers: container_names(self.plans, &ids, &self.catalog.inference),
            crowd: Crowd::new(ids),
            cut: HashSet::default(),
        };
        let are_one_object = self.plans.have_one_id(parents.iter().copied());
        Namesakes { peers: by_type.into_values().map(peers).collect(), are_one_object }
    }

    fn answers(&self, fact: &Fact, id: Id) -> Answers {
        let (resource, place) = (&self.plans.resources[id], self.places.of(id));
        let only = match fact {
            Fact::Home => Some(place.home.to_string()),
            Fact::Scope(name) => place.value_of(*name).map(|value| value.to_string()),
            // A data source proves a link whatever the accounts are, and so does a name that is unique across them.
            Fact::Account if self.types.facts(id, self.catalog).any(|facts| facts.unique_name) => None,
            Fact::Account => {
                let tenant = self.places.tenant(self.plans, self.catalog, id, resource.prefix());
                let readers = tenant.is_some().then(|| self.answers(&Fact::Readers, id));
                return tenant.into_iter().chain(readers.into_iter().flatten()).collect();
            }
            Fact::Readers => {
                let readers = self.places.readers(self.plans, self.catalog, id).into_iter().flatten();
                return readers
                    .gather::<BTreeSet<_>>()
                    .into_iter()
                    .map(|&workspace| in_workspace(workspace, ""))
                    .collect();
            }
            Fact::Container(wanted) => {
                container(resource, wanted, &self.catalog.inference).map(str::to_ascii_lowercase)
            }
            Fact::Block => Some(in_workspace(resource.workspace, &resource.block())),
            Fact::Dependency => {
                let mut blocks: Answers =
                    resource.dependencies().map(|it| in_workspace(resource.workspace, it)).collect();
                blocks.dedup();
                return blocks;
            }
            Fact::Module(depth) => address::outer_module(resource.module(), *depth).map(str::to_owned),
            Fact::Key => Some(resource.key().to_owned()),
        };
        only.into_iter().collect()
    }

    fn allow(&self, peers: &mut Peers, from: &Selection, fact: Fact, wanted: &[String]) -> Selection {
        peers.crowd.allowing(from, &fact, wanted, |id| self.answers(&fact, id))
    }

    /// Keeps those that give one of these answers, if any do.
    fn prefer(&self, peers: &mut Peers, chosen: &mut Selection, fact: Fact, wanted: &[String]) -> bool {
        let fewer = peers.crowd.saying(chosen, &fact, wanted, |id| self.answers(&fact, id));
        let has_any = peers.crowd.count(&fewer) > 0;
        if has_any {
            *chosen = fewer;
        }
        has_any
    }

    fn in_reach(&self, peers: &mut Peers, scopes: &ScopeSet, at_home: bool) -> Selection {
        let (child, mut chosen) = (self.query.child, peers.crowd.everyone());
        for (name, value) in self.places.of(child).within(scopes) {
            chosen = self.allow(peers, &chosen, Fact::Scope(name), &[value.to_string()]);
        }
        if at_home {
            return self.allow(peers, &chosen, Fact::Home, &self.answers(&Fact::Home, child));
        }
        if !self.query.is_unique {
            let reader = in_workspace(self.plans.resources[child].workspace, "");
            match self.places.tenant(self.plans, self.catalog, child, self.plans.resources[peers.first].prefix()) {
                Some(tenant) => chosen = self.allow(peers, &chosen, Fact::Account, &[tenant, reader]),
                None => _ = self.prefer(peers, &mut chosen, Fact::Readers, &[reader]),
            }
        }
        chosen
    }

    fn in_containers(&self, peers: &mut Peers, from: &Selection, link: &str) -> Selection {
        let mut chosen = from.clone();
        for (name, value) in self.plans.resources[self.query.child].object().entries() {
            let is_shared = name != link && peers.containers.contains(name.as_ref());
            if let Some(text) = value.as_str().filter(|text| is_shared && !text.is_empty()) {
                chosen = self.allow(peers, &chosen, Fact::Container(name.to_string()), &[text.to_ascii_lowercase()]);
            }
        }
        chosen
    }

    fn keep_meant(&self, peers: &mut Peers, chosen: &mut Selection) {
        let agreeing = self.in_containers(peers, chosen, "");
        if peers.crowd.count(&agreeing) > 0 {
            *chosen = agreeing;
        }
        if self.keep_referred(peers, chosen, &[]) {
            self.keep_nearest(peers, chosen, &[]);
        }
    }

    /// Whether the child refers to any of them.
    fn keep_referred(&self, peers: &mut Peers, chosen: &mut Selection, path: &[String]) -> bool {
        if peers.crowd.count(chosen) <= FEW {
            return false;
        }
        let child = &self.plans.resources[self.query.child];
        let trace = self.plans.trace(child, path);
        let written: Vec<&str> = trace.targets.iter().map(|target| target.block.as_str()).collect();
        let stored: Vec<&str> = child.dependencies().collect();
        // The attribute's own reference says more than the state's list. For the whole block they say as much.
        let tiers = if path.is_empty() { vec![[written, stored].concat()] } else { vec![written, stored] };
        tiers.into_iter().any(|blocks| {
            let blocks = blocks
                .into_iter()
                .gather::<BTreeSet<_>>()
                .into_iter()
                .map(|block| in_workspace(child.workspace, block));
            self.prefer(peers, chosen, Fact::Block, &blocks.collect::<Vec<_>>())
        })
    }

    fn keep_nearest(&self, peers: &mut Peers, chosen: &mut Selection, path: &[String]) {
        let child = &self.plans.resources[self.query.child];
        let modules = (1..).map_while(|depth| Some((depth, address::outer_module(child.module(), depth)?)));
        for (depth, module) in modules {
            if peers.crowd.count(chosen) <= FEW
                || !self.prefer(peers, chosen, Fact::Module(depth), &[module.to_owned()])
            {
                break;
            }
        }
        let first = peers.crowd.groups(chosen).find_map(|(_, members)| members.first().copied());
        if let Some(first) = first.filter(|_| peers.crowd.count(chosen) > FEW) {
            let keys = meant_keys(self.plans, child, path, &self.plans.resources[first]);
            self.prefer(peers, chosen, Fact::Key, &keys);
        }
    }

    /// A container lists the names of what lies in it, and that is no link to them.
    fn drop_dependants(&self, peers: &mut Peers, chosen: &mut Selection) {
        if peers.crowd.count(chosen) > FEW {
            let child = &self.plans.resources[self.query.child];
            let block = in_workspace(child.workspace, &child.block());
            peers.crowd.drop_unanimous(chosen, &Fact::Dependency, &block, |id| self.answers(&Fact::Dependency, id));
        }
    }

    /// All that are left, as far as the budgets allow.
    fn take(&self, peers: &mut Peers, chosen: &Selection, found: &mut Ids) {
        for (group, members) in peers.crowd.groups(chosen) {
            let changed = members.partition_point(|&id| self.plans.resources[id].action.changes());
            let ends: [(usize, &Budget); 2] =
                [(changed, &self.budgets.changed), (members.len(), &self.budgets.unchanged)];
            let mut taken = members.len().min(ALWAYS_LINKED);
            for (end, budget) in ends {
                if !budget.spend(end.saturating_sub(taken)) {
                    break;
                }
                taken = taken.max(end);
            }
            found.extend_from_slice(&members[..taken]);
            // Each group is recorded at most twice: without its changed parents, and with them.
            if taken < members.len() && peers.cut.insert(2 * group + usize::from(taken < changed)) {
                members[taken..].iter().for_each(|&id| self.plans.cut(Limit::Namesakes, id));
            }
        }
    }
}

fn in_workspace(workspace: usize, block: &str) -> String {
    format!("{workspace}\0{block}")
}
