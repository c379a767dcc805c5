//! Which addresses mean one object in the cloud, before the apply and after it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet};
use ipnet::IpNet;

use super::keys::{KeyReader, KeyValue, KeyValues, Slot, scopes_of};
use super::place::Home;
use super::realms::{Realm, Realms};
use super::types::TypeInfo;
use super::{Facts, guess_key};
use crate::catalog::key::{Key, Taken};
use crate::catalog::template::{Path, Template};
use crate::plan::{Action, ID, Id, Plans};
use crate::sort::SmallSort;

/// Where a key comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeySource {
    Catalog(usize),
    Inferred,
    /// Its ids are generated, but its names may have to be unique.
    Name,
    /// The type has no key that a user chooses, but existing objects have ids.
    Id,
}

/// An address that means an object.
#[derive(Debug, Clone, Copy)]
pub struct Member {
    pub resource: Id,
    /// For [`Objects::key`].
    key: usize,
    /// A part of its key is not known yet.
    pub is_foreseen: bool,
    pub home: Home,
}

/// A resource that is replaced under the same key both leaves and takes it.
#[derive(Debug, Default)]
pub struct Object {
    pub keepers: Vec<Member>,
    pub leavers: Vec<Member>,
    pub takers: Vec<Member>,
    /// The nearest object whose range contains this one's, and those within this one's.
    outer: Option<usize>,
    inner: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Keeps,
    Leaves,
    Takes,
}

#[derive(Default)]
pub struct Objects<'c> {
    keys: Vec<(Cow<'c, Key>, KeySource)>,
    realms: Realms<'c>,
    all: Vec<Object>,
    /// New resources of a type whose key is neither known nor shown by the plan.
    pub without_key: usize,
    of_resource: HashMap<Id, Vec<(usize, Role, Member)>>,
}

struct Claim {
    member: Member,
    role: Role,
    value: KeyValue,
}

impl<'c> Objects<'c> {
    /// `action_of` gives what happens to a resource, a what-if included.
    pub fn find(facts: Facts<'c>, action_of: &dyn Fn(Id) -> Action) -> Self {
        let mut objects = Self { realms: Realms::new(facts), ..Self::default() };
        let is_touched = |&id: &Id| action_of(id).changes() || facts.plans.resources[id].imported;
        let mut spaces = BTreeMap::<String, (bool, Vec<(usize, &TypeInfo)>)>::new();
        for of_type in &facts.types.all {
            let has_changes = of_type.resources.iter().any(is_touched);
            let keys = keys_of(facts, of_type, has_changes);
            if of_type.keys.is_empty()
                && keys.iter().all(|(_, source)| matches!(source, KeySource::Id | KeySource::Name))
            {
                objects.without_key += of_type.resources.iter().filter(|&&id| action_of(id).creates()).count();
            }
            for (key, source) in keys {
                let space = key
                    .space
                    .clone()
                    .unwrap_or_else(|| format!("{}\0{:?}{:?}", of_type.family(), key.parts, key.range));
                let (is_active, entries) = spaces.entry(space).or_default();
                *is_active |= has_changes;
                entries.push((objects.keys.len(), of_type));
                objects.keys.push((key, source));
            }
        }
        for (_, entries) in spaces.into_values().filter(|(is_active, _)| *is_active) {
            let mut claims = Vec::new();
            for (key, of_type) in entries {
                of_type.resources.iter().for_each(|&id| objects.claim(facts, key, id, action_of(id), &mut claims));
            }
            objects.fill_defaults(facts, &mut claims);
            objects.add_space(facts, claims);
        }
        // Of several keys that tell of one harm, the surest and then the catalog's first gives the words.
        for shared in objects.of_resource.values_mut() {
            shared.order_by_key(|(_, _, member)| (objects.keys[member.key].0.confidence, member.key));
        }
        objects
    }

    pub fn key(&self, member: Member) -> (&Key, KeySource) {
        let (key, source) = &self.keys[member.key];
        (key, *source)
    }

    /// The objects that the resource shares, with what it does to each.
    pub fn of(&self, resource: Id) -> impl Iterator<Item = (&Object, Role, Member)> {
        self.of_resource.get(&resource).into_iter().flatten().map(|&(at, role, member)| (&self.all[at], role, member))
    }

    /// For each object that one address gives up and another takes, those two. A range does not make it the same object.
    pub fn handed_over(&self) -> impl Iterator<Item = [Id; 2]> {
        self.all.iter().filter_map(|object| match (object.leavers.as_slice(), object.takers.as_slice()) {
            ([from], [to]) if self.key(*to).0.range.is_none() && self.key(*to).1 != KeySource::Name => {
                Some([from.resource, to.resource])
            }
            _ => None,
        })
    }

    /// The object itself, and those whose range overlaps its own.
    pub fn overlapping<'o>(&'o self, object: &'o Object) -> impl Iterator<Item = &'o Object> {
        std::iter::successors(Some(object), |inner| inner.outer.map(|at| &self.all[at]))
            .chain(&self.all[object.inner.clone()])
    }

    fn claim(&self, facts: Facts, key: usize, id: Id, action: Action, claims: &mut Vec<Claim>) {
        let Facts { plans, catalog, links, .. } = facts;
        let (resource, (entry, source)) = (&plans.resources[id], &self.keys[key]);
        let reader = KeyReader { plans, catalog, key: entry, id };
        // Plans that other programs write can give a create a `before`.
        let has_object = resource.exists() && action != Action::Create;
        let before = if has_object { reader.before() } else { KeyValues::default() };
        let mut add = |role, values: KeyValues| {
            let member = Member { resource: id, key, is_foreseen: values.is_foreseen, home: links.places.of(id).home };
            claims.extend(values.all.into_iter().map(|value| Claim { member, role, value }));
        };
        let is_supposed = !resource.action.creates();
        let taken = (action.creates() && *source != KeySource::Id)
            .then(|| if is_supposed { before.clone() } else { reader.after() });
        match action {
            // An entry that applies on one side only says nothing of what the update moves.
            Action::Update
                if *source != KeySource::Id
                    && entry.applies_to(&resource.before)
                    && entry.applies_to(resource.after()) =>
            {
                let after = reader.after();
                let [old, new] = [&before, &after].map(|values| HashSet::from_iter(&values.all));
                add(Role::Keeps, before.only(&|value| new.contains(value)));
                // An unknown value may be the old one.
                add(
                    Role::Leaves,
                    before.only(&|value| !after.is_unknown && !after.is_foreseen && !new.contains(value)),
                );
                add(Role::Takes, after.only(&|value| !old.contains(value)));
            }
            _ if action.keeps_object() => add(Role::Keeps, before),
            _ => add(Role::Leaves, before),
        }
        if let Some(taken) = taken.filter(|taken| !taken.all.is_empty() && (!is_supposed || reader.comes_back())) {
            add(Role::Takes, taken);
        }
    }

    /// What a new resource leaves to the provider is taken from its own old object, or else from an existing one that
    /// agrees in all the rest and leaves the same to the provider.
    fn fill_defaults(&self, facts: Facts, claims: &mut [Claim]) {
        let is_gap = |slot: &Slot| matches!(slot, Slot::Default(_));
        let mut by_gaps = BTreeMap::<Vec<bool>, Vec<usize>>::new();
        for (at, claim) in claims.iter().enumerate().filter(|(_, claim)| claim.value.slots.iter().any(is_gap)) {
            by_gaps.entry(claim.value.slots.iter().map(is_gap).collect()).or_default().push(at);
        }
        for (gaps, waiting) in by_gaps {
            let rest = |claim: &Claim| {
                Vec::from_iter(
                    claim.value.slots.iter().zip(&gaps).filter(|(_, is_gap)| !**is_gap).map(|(slot, _)| slot.clone()),
                )
            };
            let mut donors = HashMap::default();
            for (at, claim) in claims
                .iter()
                .enumerate()
                .filter(|(_, claim)| claim.role != Role::Takes && claim.value.slots.len() == gaps.len())
            {
                let Member { resource, home, .. } = claim.member;
                donors.insert((home, Some(resource), rest(claim)), at);
                if !self.writes_any(facts, claim.member, &gaps) {
                    donors.entry((home, None, rest(claim))).or_insert(at);
                }
            }
            for at in waiting {
                let Member { resource, home, .. } = claims[at].member;
                let donor =
                    [Some(resource), None].into_iter().find_map(|own| donors.get(&(home, own, rest(&claims[at]))));
                let known =
                    |slot: &Slot| if let Slot::Default(text) = slot { Slot::Known(text.clone()) } else { slot.clone() };
                claims[at].value.slots = claims[donor.copied().unwrap_or(at)].value.slots.iter().map(known).collect();
            }
        }
    }

    /// Whether its configuration sets any of the chosen parts and scopes.
    fn writes_any(&self, facts: Facts, member: Member, chosen: &[bool]) -> bool {
        let (resource, (key, _)) = (&facts.plans.resources[member.resource], self.key(member));
        let is_set = |path: &Path| facts.plans.sets(resource, &path.0) == Some(true);
        let scopes = scopes_of(facts.catalog.provider_of(&resource.type_name), key);
        let scopes = scopes.map(|templates| templates.iter().flat_map(Template::paths).any(is_set));
        key.parts
            .iter()
            .map(|part| is_set(&part.path))
            .chain(scopes)
            .zip(chosen)
            .any(|(is_set, is_chosen)| is_set && *is_chosen)
    }

    fn realm(&self, facts: Facts<'c>, Claim { member, value, .. }: &Claim) -> Realm {
        let provider = facts.catalog.provider_of(&facts.plans.resources[member.resource].type_name);
        let (parts, scopes) = value.slots.split_at(self.key(*member).0.parts.len());
        let is_placed = scopes.iter().all(|slot| !slot.text().is_empty())
            || parts.iter().any(|slot| provider.is_unique(slot.text()));
        self.realms.of(facts, member.resource, is_placed)
    }

    fn add_space(&mut self, facts: Facts<'c>, claims: Vec<Claim>) {
        let mut numbers = HashMap::with_capacity(claims.len());
        let mut alike = Vec::<Vec<(Option<IpNet>, Role, Member)>>::new();
        for claim in claims {
            let number = *numbers.entry((self.realm(facts, &claim), claim.value.slots)).or_insert(alike.len());
            alike.resize_with(alike.len().max(number + 1), Vec::new);
            alike[number].push((claim.value.range, claim.role, claim.member));
        }
        for mut members in alike.into_iter().filter(|members| members.len() > 1) {
            // Ranges are nested or apart, and sort with the outer one first.
            members.order_by_key(|(range, ..)| *range);
            let mut open: Vec<(IpNet, usize)> = Vec::new();
            for members in members.chunk_by(|a, b| a.0 == b.0) {
                let (range, at, mut object) = (members[0].0, self.all.len(), Object::default());
                members.iter().for_each(|&(_, role, member)| object.add(role, member));
                if self.is_disproved(facts.plans, &object) {
                    continue;
                }
                open.retain(|(outer, _)| range.is_some_and(|range| outer.contains(&range)));
                open.iter().for_each(|&(_, outer)| self.all[outer].inner.end = at + 1);
                (object.outer, object.inner) = (open.last().map(|(_, outer)| *outer), at + 1..at + 1);
                open.extend(range.map(|range| (range, at)));
                object.members().for_each(|(role, member)| {
                    self.of_resource.entry(member.resource).or_default().push((at, role, member))
                });
                self.all.push(object);
            }
        }
    }

    /// Two objects with different ids exist under a key that should admit one, so something else tells them apart.
    fn is_disproved(&self, plans: &Plans, object: &Object) -> bool {
        let admits_one = |member: &&Member| {
            let (key, source) = self.key(**member);
            key.taken == Some(Taken::Fails) || source == KeySource::Inferred
        };
        let existing = object.keepers.iter().chain(&object.leavers).filter(admits_one);
        let mut ids = existing.map(|member| plans.resources[member.resource].before.get(ID));
        ids.next().is_some_and(|first| ids.any(|id| id != first))
    }
}

impl Object {
    fn add(&mut self, role: Role, member: Member) {
        let members = match role {
            Role::Keeps => &mut self.keepers,
            Role::Leaves => &mut self.leavers,
            Role::Takes => &mut self.takers,
        };
        // A list may name an element twice.
        if members.last().is_none_or(|last| last.resource != member.resource) {
            members.push(member);
        }
    }

    pub fn members(&self) -> impl Iterator<Item = (Role, Member)> {
        let lists = [(Role::Keeps, &self.keepers), (Role::Leaves, &self.leavers), (Role::Takes, &self.takers)];
        lists.into_iter().flat_map(|(role, members)| members.iter().map(move |member| (role, *member)))
    }
}

fn keys_of<'c>(facts: Facts<'c>, of_type: &TypeInfo, has_changes: bool) -> Vec<(Cow<'c, Key>, KeySource)> {
    let Facts { plans, catalog, .. } = facts;
    let known = of_type.keys.iter().map(|&at| (Cow::Borrowed(&catalog.keys[at]), KeySource::Catalog(at)));
    let mut keys: Vec<_> = known.filter(|(key, _)| key.taken.is_some()).collect();
    if keys.is_empty() && has_changes {
        let guessed = of_type.keys.is_empty().then(|| guess_key::guess(plans, &catalog.inference, of_type)).flatten();
        // Where the catalog has a provider's keys, a type without one most likely needs none.
        let has_keys = || catalog.has_keys_for(of_type.name().split('_').next().unwrap_or_default());
        let guessed = guessed.filter(|(_, source)| *source == KeySource::Inferred || !has_keys());
        if guessed.as_ref().is_none_or(|(_, source)| *source == KeySource::Name) {
            keys.push((Cow::Owned(guess_key::by_id()), KeySource::Id));
        }
        keys.extend(guessed.map(|(key, source)| (Cow::Owned(key), source)));
    }
    keys
}
