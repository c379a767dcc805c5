//! Parents by the value that names them. A name can repeat thousands of times, so a lookup never walks its twins.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::place::{Home, Places, ScopeSet, Scopes};
use crate::plan::{Estate, Id, Resource, address};

/// Up to this many parents of one name are compared one by one; more are indexed by scope.
const FEW: usize = 8;
/// How many parents with the same name in the same scope a child is compared with. Changed ones come first.
const MAX_TWINS: usize = 16;

pub type Ids = SmallVec<[Id; 2]>;

/// A module instance, with or without the key of a resource in it.
type Family = (usize, String, String);

/// Narrowest first. The instance is the innermost one that has a key, or else the outermost call.
fn families(resource: &Resource) -> [Family; 2] {
    let module = resource.module();
    let outermost = || address::calls(module).next().map_or("", |call| call.name);
    let instance = module.rfind(']').map_or_else(outermost, |end| &module[..=end]);
    [resource.key(), ""].map(|key| (resource.workspace, instance.to_owned(), key.to_owned()))
}

#[derive(Default)]
struct Crowd {
    /// Which scopes its parents have.
    shapes: Vec<ScopeSet>,
    /// Each parent stands under every subset of its scopes, since a child may lack any; with its home and without.
    by_place: HashMap<(ScopeSet, Scopes, Option<Home>), Ids>,
    /// Where no scope tells them apart, the twin that a child means is in its own module instance, or has its key.
    by_family: HashMap<Family, Ids>,
}

#[derive(Default)]
struct Bucket {
    parents: Ids,
    crowd: Option<Box<Crowd>>,
}

#[derive(Default)]
pub struct Index(HashMap<Box<str>, Bucket>);

impl Index {
    pub fn insert(&mut self, key: &str, parent: Id) {
        let parents = &mut self.0.entry(key.into()).or_default().parents;
        if parents.last() != Some(&parent) {
            parents.push(parent);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Call once, after the last insert.
    pub fn seal(&mut self, estate: &Estate, places: &Places) {
        for bucket in self.0.values_mut().filter(|bucket| bucket.parents.len() > 1) {
            // A deposed object has handed its name on to the current one.
            if bucket.parents.iter().any(|&id| estate.resources[id].deposed.is_none()) {
                bucket.parents.retain(|id| estate.resources[*id].deposed.is_none());
            }
            bucket.parents.sort_by_key(|&id| (estate.resources[id].action, id));
            if bucket.parents.len() > FEW {
                bucket.crowd = Some(Box::new(Crowd::new(&bucket.parents, estate, places)));
            }
        }
    }

    /// The parents under this key whose `scopes` agree with the child's: in its home, or else in the others.
    pub fn find(
        &self,
        key: &str,
        child: Id,
        scopes: impl FnOnce() -> ScopeSet,
        at_home: bool,
        estate: &Estate,
        places: &Places,
    ) -> Ids {
        let Some(bucket) = self.0.get(key) else { return Ids::new() };
        let (place, scopes) = (places.of(child), scopes());
        let agrees = |parent: &Id| places.of(*parent).agrees_with(place, scopes);
        let mut found = match &bucket.crowd {
            None => bucket.parents.iter().copied().filter(agrees).collect(),
            Some(crowd) => {
                let under = |&shape: &ScopeSet| {
                    crowd.by_place.get(&(shape, place.within(shape & scopes), at_home.then_some(place.home)))
                };
                let mut found: Ids = crowd.shapes.iter().filter_map(under).flatten().copied().collect();
                if found.len() >= MAX_TWINS {
                    let near =
                        families(&estate.resources[child]).into_iter().find_map(|family| crowd.by_family.get(&family));
                    let more: Ids =
                        near.into_iter().flatten().copied().filter(|id| agrees(id) && !found.contains(id)).collect();
                    found.extend(more);
                }
                found
            }
        };
        found.retain(|parent| *parent != child && (places.of(*parent).home == place.home) == at_home);
        found
    }
}

impl Crowd {
    fn new(parents: &[Id], estate: &Estate, places: &Places) -> Self {
        let mut crowd = Self::default();
        for &parent in parents {
            for family in families(&estate.resources[parent]).into_iter().filter(|_| parents.len() > MAX_TWINS) {
                let twins = crowd.by_family.entry(family).or_default();
                twins.extend((twins.len() < MAX_TWINS).then_some(parent));
            }
            let place = places.of(parent);
            let shape = place.scope_set();
            if !crowd.shapes.contains(&shape) {
                crowd.shapes.push(shape);
            }
            for subset in std::iter::successors(Some(shape), |&set| (set != 0).then(|| (set - 1) & shape)) {
                for home in [Some(place.home), None].into_iter().take(1 + usize::from(places.has_several_homes())) {
                    let twins = crowd.by_place.entry((shape, place.within(subset), home)).or_default();
                    twins.extend((twins.len() < MAX_TWINS).then_some(parent));
                }
            }
        }
        crowd
    }
}
