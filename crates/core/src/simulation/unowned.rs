//! What an update removes that no loaded resource manages: a child in another workspace may.

use super::world::World;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::inline::{self, Entries, Tuple, parent_selectors};

use crate::catalog::rule::Inline;
use crate::catalog::template::{ENTRY_SEPARATOR, Selector};
use crate::plan::Id;

#[derive(Debug)]
pub struct Unowned {
    pub parent: Id,
    pub argument: String,
    /// The key fields of each, not yet redacted.
    pub entries: Vec<String>,
}

/// `owned` has, by argument, the removed entries that belonged to a child.
pub fn unowned(world: &World, id: Id, owned: &HashMap<String, Vec<Tuple>>) -> Vec<Unowned> {
    let parent = &world.plans.resources[id];
    let provider = world.catalog.provider_of(&parent.type_name);
    let mut by_argument = BTreeMap::<&str, (usize, Vec<String>)>::new();
    for rule in world.types.of(id).inline_rules.iter().map(|&rule| &world.catalog.rules[rule]) {
        let Some(Inline::Keyed(fields)) = &rule.inline else { continue };
        let selectors = parent_selectors(fields);
        let argument = selectors[0].path.0[0].as_str();
        let (before, after) = (parent.before.get(argument), parent.after().get(argument));
        // A scalar that takes another value was edited, not removed.
        let is_edit = before.as_str().is_some() && !after.is_empty();
        let is_tags = world.catalog.inference.is_mention(argument);
        if before == after || is_edit || is_tags || parent.unknown.marks_all(&selectors[0].path.0) {
            continue;
        }
        let keys = |object| only_keys(Entries::new(object, &selectors, provider));
        let before = keys(&parent.before);
        // Rules for different children key an argument by different fields. The fullest describes it best.
        let fullness = before.all.iter().flatten().filter(|values| !values.is_empty()).count();
        if by_argument.get(argument).is_none_or(|(known, _)| fullness > *known) {
            let owned = owned.get(argument).map_or(&[][..], Vec::as_slice);
            by_argument.insert(argument, (fullness, removed(&before, keys(parent.after()), &selectors, owned)));
        }
    }
    let found = by_argument.into_iter().filter(|(_, (_, entries))| !entries.is_empty());
    found.map(|(argument, (_, entries))| Unowned { parent: id, argument: argument.to_owned(), entries }).collect()
}

fn map_key(value: &str) -> &str {
    value.split(ENTRY_SEPARATOR).next().unwrap_or(value)
}

/// Drops what does not name an entry: a map's values, and flags that are off.
fn only_keys(mut entries: Entries) -> Entries {
    for values in entries.all.iter_mut().flatten() {
        values.retain(|value| value != "false");
        values.iter_mut().for_each(|value| value.truncate(map_key(value).len()));
    }
    entries
}

fn removed(before: &Entries, mut after: Entries, selectors: &[&Selector], owned: &[Tuple]) -> Vec<String> {
    let owned_values: HashSet<&str> = owned.iter().flatten().map(|value| map_key(value)).collect();
    let enough = owned.iter().map(Vec::len).min().unwrap_or(usize::MAX);
    let is_owned = |tuple: &Tuple| {
        tuple.iter().filter(|value| owned_values.contains(value.as_str())).count() >= enough.min(tuple.len())
    };
    let mut removed = Vec::new();
    for fields in &before.all {
        let used = inline::used(fields);
        let names = || selectors.iter().zip(&used).filter(|(_, used)| **used).filter_map(|(s, _)| s.path.0.last());
        for tuple in inline::tuples(fields, &used).iter().filter(|tuple| !after.hold(&used, tuple) && !is_owned(tuple))
        {
            let named = || names().zip(tuple).map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>();
            removed.push(if selectors.len() == 1 { tuple.concat() } else { named().join(" ") });
        }
    }
    removed
}
