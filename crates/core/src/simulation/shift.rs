//! Recognises an index shift: an item leaves or joins a counted list, and the instances after it take over each
//! other's values.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::plan::config::{Declaration, Reference};
use crate::plan::{Action, Id, Instance, Plans, Resource};
use crate::sort::Gather;
use crate::value::{Entry, Step, Value};

/// A counted block or module call, in one instance of its module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct List<'e> {
    pub workspace: usize,
    pub module: &'e str,
    pub block: &'e str,
}

/// Which old index each new one continues.
pub type Sources = BTreeMap<usize, usize>;

pub struct Shift<'e> {
    /// The one that shows the shift, and then those that are counted by the same list.
    pub lists: Vec<List<'e>>,
    /// One resource of the first list at each index, old or new.
    pub items: BTreeMap<usize, Id>,
    /// The values that tell the items apart.
    pub paths: Vec<Vec<Step>>,
    pub sources: Sources,
    /// Arguments that go by the index and not by the item, so that they change in an object that is moved.
    pub by_index: Vec<&'e str>,
    /// The resource under which the shift and its fixes are told.
    pub lead: Id,
}

#[derive(Default)]
pub struct Shifts<'e> {
    pub all: Vec<Shift<'e>>,
    /// For each changed resource in a shifted list: the shift, and its index there.
    members: HashMap<Id, (usize, usize)>,
    /// Lists that get longer or shorter, shifted or not.
    resized: BTreeSet<List<'e>>,
}

impl<'e> List<'e> {
    pub fn at(self, key: &'e str) -> Instance<'e> {
        Instance { module: self.module, block: self.block, key }
    }

    fn around(resource: &'e Resource) -> impl Iterator<Item = Self> {
        let counted = Instance::path_to(resource).into_iter().filter(|instance| instance.position().is_some());
        counted.map(|Instance { module, block, .. }| Self { workspace: resource.workspace, module, block })
    }

    /// Each resource in it, with its index and the rest of its address.
    fn members(self, plans: &'e Plans) -> impl Iterator<Item = (Id, usize, &'e str)> {
        let start = self.at("").with("[");
        plans.starting_with(self.workspace, &start).filter_map(move |id| {
            let resource = &plans.resources[id];
            let (key, rest) = resource.address[start.len()..].split_once(']')?;
            let index = key.trim_matches('"').parse().ok()?;
            (resource.managed && resource.deposed.is_none()).then_some((id, index, rest))
        })
    }

    /// The indices before and after the change.
    fn indices(self, plans: &'e Plans) -> [BTreeSet<usize>; 2] {
        let with = |has: fn(&Resource) -> bool| {
            self.members(plans).filter(|(id, ..)| has(&plans.resources[*id])).map(|(_, index, _)| index).collect()
        };
        [with(|resource| resource.exists()), with(stays)]
    }

    pub fn declaration<'a>(self, plans: &'e Plans<'a>) -> Option<&'e Declaration<'a>> {
        plans.workspaces[self.workspace].config.declaration(self.module, self.block)
    }

    /// What its `count` refers to.
    pub fn counted_by(self, plans: &'e Plans) -> Vec<&'e str> {
        let count = self.declaration(plans).and_then(|declared| declared.count.as_ref());
        count.iter().flat_map(|count| &count.references).map(Reference::as_str).collect()
    }

    fn goes_with(self, other: Self, plans: &'e Plans) -> bool {
        let own = self.counted_by(plans);
        let declared = self.declaration(plans).into_iter();
        let repeated = declared
            .clone()
            .flat_map(|declared| declared.count.iter().chain(&declared.for_each))
            .flat_map(|by| &by.references);
        let found: Vec<&str> = declared
            .flat_map(|declared| declared.arguments.references())
            .chain(repeated)
            .map(Reference::as_str)
            .collect();
        let is_other = |reference: &&str| {
            reference.strip_prefix(other.block).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        (!own.is_empty() && own == other.counted_by(plans)) || found.iter().any(is_other)
    }
}

fn stays(resource: &Resource) -> bool {
    !matches!(resource.action, Action::Delete | Action::Forget)
}

impl<'e> Shifts<'e> {
    pub fn find(plans: &'e Plans) -> Self {
        let comes_or_goes = |resource: &&Resource| resource.action.deletes() || resource.action == Action::Create;
        let lists: BTreeSet<List> = plans.resources.iter().filter(comes_or_goes).flat_map(List::around).gather();
        let mut shifts = Self::default();
        let mut alike = BTreeMap::<_, Vec<List>>::new();
        for list in lists {
            let indices = list.indices(plans);
            shifts.resized.extend((indices[0] != indices[1]).then_some(list));
            alike.entry((list.workspace, list.module, indices)).or_default().push(list);
        }
        for lists in alike.into_values() {
            let (mut shifted, mut others) = (BTreeMap::<Sources, Shift>::new(), Vec::new());
            for list in lists {
                match shift_in(list, plans) {
                    Some(shift) => shifted.entry(shift.sources.clone()).or_insert(shift).lists.push(list),
                    None => others.push(list),
                }
            }
            for mut shift in shifted.into_values() {
                // A child that follows by an unknown id shows no shift of its own, but must move with its parent.
                let mut next = 0;
                while let Some(&known) = shift.lists.get(next) {
                    shift.lists.extend(others.extract_if(.., |list| list.goes_with(known, plans)));
                    next += 1;
                }
                let members = shift.lists.iter().flat_map(|list| list.members(plans));
                let changed = members.filter(|(id, ..)| plans.resources[*id].action.changes());
                shifts.members.extend(changed.map(|(id, index, _)| (id, (shifts.all.len(), index))));
                shifts.all.push(shift);
            }
        }
        shifts
    }

    /// The shift that changes this resource, with the resource's index. An item that keeps its place has none.
    pub fn of(&self, id: Id) -> Option<(&Shift<'e>, usize)> {
        let &(number, index) = self.members.get(&id)?;
        Some((&self.all[number], index)).filter(|(shift, _)| shift.sources.get(&index) != Some(&index))
    }

    pub fn is_in_resized_list(&self, resource: &'e Resource) -> bool {
        List::around(resource).any(|list| self.resized.contains(&list))
    }
}

/// In a counted module, the resource that shows most of the shift speaks for all.
fn shift_in<'e>(list: List<'e>, plans: &'e Plans) -> Option<Shift<'e>> {
    let mut by_rest = BTreeMap::<&str, BTreeMap<usize, Id>>::new();
    list.members(plans).for_each(|(id, index, rest)| _ = by_rest.entry(rest).or_default().insert(index, id));
    let shifts = by_rest.into_values().rev().filter_map(|items| shift_among(items, plans));
    shifts.max_by_key(|shift| {
        let moved = shift.sources.iter().filter(|(new, old)| new != old).count();
        (moved, plans.resources[shift.lead].action.replaces())
    })
}

fn shift_among<'e>(items: BTreeMap<usize, Id>, plans: &'e Plans) -> Option<Shift<'e>> {
    let all = || items.iter().map(|(&index, &id)| (index, &plans.resources[id]));
    let paths = telling_paths(&all().map(|(_, resource)| resource).collect::<Vec<_>>());
    let values = |object: &'e Value<'e>| paths.iter().map(|path| object.at_path(path)).collect::<Vec<_>>();
    // Two items with the same values cannot be told apart.
    let mut old = HashMap::<_, Option<usize>>::default();
    for (index, resource) in all().filter(|(_, resource)| resource.exists() && !paths.is_empty()) {
        old.entry(values(&resource.before)).and_modify(|known| *known = None).or_insert(Some(index));
    }
    let staying = || all().filter(|(_, resource)| stays(resource));
    let mut sources: Sources =
        staying().filter_map(|(index, resource)| Some((index, old.remove(&values(resource.after()))??))).gather();
    sources.iter().find(|(new, old)| new != old)?;
    // An item that is edited where it stands continues itself.
    let continued: BTreeSet<usize> = sources.values().copied().gather();
    for (index, _) in staying().filter(|(index, resource)| resource.exists() && !continued.contains(index)) {
        sources.entry(index).or_insert(index);
    }
    let by_index = arguments_by_index(&items, &sources, plans);
    // In a list that keeps its length, values that only partly move are an edit.
    if !by_index.is_empty() && all().all(|(_, resource)| resource.exists() && stays(resource)) {
        return None;
    }
    let moved = all().filter(|(index, resource)| resource.action.changes() && sources.get(index) != Some(index));
    let (lead, _) = moved.min_by_key(|(_, resource)| !resource.action.replaces())?;
    Some(Shift { lists: Vec::new(), lead: items[&lead], items, paths, sources, by_index })
}

fn arguments_by_index<'e>(items: &BTreeMap<usize, Id>, sources: &Sources, plans: &'e Plans) -> Vec<&'e str> {
    let mut names = BTreeSet::new();
    for (new, old) in sources.iter().filter(|(new, old)| new != old) {
        let [place, item] = [new, old].map(|index| &plans.resources[items[index]]);
        let stays_behind = |(name, value): &&Entry| {
            value.scalar().is_some() && value == place.before.get(name) && value != item.before.get(name)
        };
        names.extend(
            place
                .after()
                .entries()
                .iter()
                .filter(|_| place.action.replaces())
                .filter(stays_behind)
                .map(|(name, _)| name.as_ref()),
        );
    }
    names.into_iter().collect()
}

/// What forces the replacements, or else what the updates edit, where it is known and differs from item to item.
fn telling_paths(items: &[&Resource]) -> Vec<Vec<Step>> {
    let mut paths: BTreeSet<Vec<Step>> = items.iter().flat_map(|item| item.replace_paths.clone()).gather();
    if paths.is_empty() {
        let edited =
            items.iter().filter(|item| item.action == Action::Update).flat_map(|item| item.changed_attributes());
        paths.extend(edited.map(|name| vec![Step::Key(name.to_owned())]));
    }
    let is_unknown = |item: &&Resource, path: &[Step]| {
        item.unknown.at_path(path).marks_any()
            || (0..path.len()).any(|end| item.unknown.at_path(&path[..end]).is_true())
    };
    let tells = |path: &Vec<Step>| {
        let mut old = items.iter().filter(|item| item.exists()).map(|item| item.before.at_path(path));
        // With one old item there is nothing to differ from, and any of its values may come back at another index.
        let differs = old.next().is_some_and(|first| old.clone().next().is_none() || old.any(|value| value != first));
        differs && !items.iter().any(|item| is_unknown(item, path))
    };
    paths.into_iter().filter(tells).collect()
}
