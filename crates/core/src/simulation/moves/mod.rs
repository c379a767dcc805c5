//! Recognises a resource that is deleted at one address and created at another, and what must move with it.

mod alike;
mod children;
mod statements;

use foldhash::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;

use super::world::World;
use crate::plan::Id;
use crate::sort::SmallSort;

/// The `from` and the `to` of a `moved` block: of an instance, a block, or a module.
pub type Statement = [String; 2];

/// Deleted resources whose very object the plan creates again under another address.
pub struct Moves {
    /// Sorted.
    pairs: Vec<(Id, Id)>,
    statements: HashMap<Id, Statement>,
    /// By old address, an index into `together`.
    sets: HashMap<Id, usize>,
    pub together: Vec<MoveSet>,
}

/// Once a parent stays, nothing orders the deletes and creates of its children, so these move in one apply.
#[derive(Default)]
pub struct MoveSet {
    /// The old addresses, a topmost parent first.
    pub members: Vec<Id>,
    /// The members that others depend on.
    pub parents: Vec<Id>,
    pub statements: Vec<Statement>,
}

#[derive(Default)]
struct Pairs {
    all: Vec<(Id, Id)>,
    /// Both ways round.
    partner: HashMap<Id, Id>,
}

impl Pairs {
    fn add(&mut self, from: Id, to: Id) {
        self.all.push((from, to));
        self.partner.extend([(from, to), (to, from)]);
    }

    fn has(&self, id: Id) -> bool {
        self.partner.contains_key(&id)
    }
}

impl Moves {
    /// `by_key` has pairs that share a key. Others are told by their names and values, or by their parents.
    pub fn find(world: &World, by_key: &[[Id; 2]]) -> Self {
        let mut pairs = alike::pair(world, by_key);
        let family = children::follow(world, &mut pairs);
        let statements = statements::condense(world, &mut pairs);
        pairs.all.order();
        let place = |from: Id| pairs.all.binary_search_by_key(&from, |(from, _)| *from).ok();
        let (mut joined, mut first_with) = (UnionFind::new(pairs.all.len()), HashMap::default());
        for (parent, child) in family.iter().filter_map(|&(parent, child)| place(parent).zip(place(child))) {
            joined.union(parent, child);
        }
        for (at, (from, _)) in pairs.all.iter().enumerate() {
            joined.union(at, *first_with.entry((world.resource(*from).workspace, &statements[from])).or_insert(at));
        }
        let family = family.into_iter().filter(|(_, child)| pairs.has(*child));
        let (parents, children): (HashSet<Id>, HashSet<Id>) = family.unzip();
        let (mut together, mut numbers, mut sets) = (Vec::<MoveSet>::new(), HashMap::default(), HashMap::default());
        let in_order =
            [false, true].into_iter().flat_map(|is_child| (0..pairs.all.len()).map(move |at| (at, is_child)));
        for (at, _) in in_order.filter(|&(at, is_child)| children.contains(&pairs.all[at].0) == is_child) {
            let (from, number) = (pairs.all[at].0, *numbers.entry(joined.find_mut(at)).or_insert(together.len()));
            together.resize_with(together.len().max(number + 1), MoveSet::default);
            let is_first = first_with.remove(&(world.resource(from).workspace, &statements[&from])).is_some();
            together[number].members.push(from);
            together[number].parents.extend(parents.contains(&from).then_some(from));
            together[number].statements.extend(is_first.then(|| statements[&from].clone()));
            sets.insert(from, number);
        }
        drop(first_with);
        Self { pairs: pairs.all, statements, sets, together }
    }

    pub fn destination(&self, from: Id) -> Option<Id> {
        self.pairs.binary_search_by_key(&from, |(from, _)| *from).ok().map(|at| self.pairs[at].1)
    }

    /// The index of its set, and the statement that moves it.
    pub fn of(&self, from: Id) -> Option<(usize, &Statement)> {
        Some((*self.sets.get(&from)?, self.statements.get(&from)?))
    }
}
