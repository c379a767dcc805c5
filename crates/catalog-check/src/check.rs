//! Looks up each type and attribute that the catalog names.

use std::collections::{BTreeMap, BTreeSet};

use orphanmap_core::Catalog;
use orphanmap_core::catalog::Usage;
use wildmatch::WildMatch;

use crate::schemas::{Schemas, prefix_of};

/// The prefixes that may go without a schema. Any other is a typo, or a provider missing from the mirror.
const UNCHECKED: &str = include_str!("../unchecked.txt");

#[derive(Debug, Default)]
pub struct Outcome {
    pub faults: BTreeSet<String>,
    /// The prefixes of the types for which there is no schema.
    pub unchecked: BTreeSet<String>,
    /// As much of the schemas as the catalog needs to pass.
    pub extract: Schemas,
}

struct Lookup<'s> {
    schemas: &'s Schemas,
    /// Each old and new name, with the types in the schemas that go by it.
    types_by_name: BTreeMap<String, Vec<&'s str>>,
}

impl<'s> Lookup<'s> {
    fn new(catalog: &Catalog, schemas: &'s Schemas) -> Self {
        let mut types_by_name = BTreeMap::<_, Vec<_>>::new();
        for type_name in schemas.types() {
            for name in catalog.names_of(type_name) {
                types_by_name.entry(name).or_default().push(type_name);
            }
        }
        Self { schemas, types_by_name }
    }

    /// For each name that the pattern matches, the types that go by it.
    fn matches(&self, pattern: &str) -> Vec<&[&'s str]> {
        let (start, glob) = (pattern.split('*').next().unwrap_or_default(), WildMatch::new(pattern));
        let near = self.types_by_name.range(start.to_owned()..).take_while(|(name, _)| name.starts_with(start));
        near.filter(|(name, _)| glob.matches(name)).map(|(_, types)| types.as_slice()).collect()
    }

    /// The first of these types that has the path, with its entry.
    fn witness(&self, types: &[&'s str], path: &[String]) -> Option<(&'s str, &'s String)> {
        types.iter().find_map(|&type_name| Some((type_name, self.schemas.entry_for(type_name, path)?)))
    }

    /// Copies what proves the usage into the extract, and returns what is wrong with it.
    fn verify(&self, usage: &Usage, extract: &mut Schemas) -> Option<String> {
        let count_missing =
            |types: &&[&'s str]| usage.attributes.iter().filter(|path| self.witness(types, path).is_none()).count();
        let Some(closest) = self.matches(&usage.pattern).into_iter().min_by_key(count_missing) else {
            return Some(format!("no type matches `{}`", usage.pattern));
        };
        extract.add(closest.first()?, []);
        let siblings: Vec<&str> =
            usage.siblings.iter().flat_map(|pattern| self.matches(pattern)).flatten().copied().collect();
        let mut missing = BTreeSet::new();
        for path in &usage.attributes {
            match self.witness(closest, path).or_else(|| self.witness(&siblings, path)) {
                Some((type_name, entry)) => extract.add(type_name, [entry.clone()]),
                None => missing.extend([format!("`{}`", path.join("."))]),
            }
        }
        let missing = Vec::from_iter(missing).join(", ");
        (!missing.is_empty()).then(|| format!("`{}` has no {missing}", usage.pattern))
    }
}

/// A type must exist and have every path that its rule reads. A glob must match at least one such type.
pub fn check(catalog: &Catalog, schemas: &Schemas) -> Outcome {
    let lookup = Lookup::new(catalog, schemas);
    let checked = schemas.prefixes();
    let mut outcome = Outcome::default();
    for usage in catalog.usages() {
        let prefix = prefix_of(&usage.pattern);
        let fault = if checked.contains(prefix) {
            lookup.verify(&usage, &mut outcome.extract)
        } else if prefix.contains('*') {
            None
        } else if UNCHECKED.lines().any(|line| line == prefix) {
            outcome.unchecked.insert(prefix.to_owned());
            None
        } else {
            Some(format!("`{prefix}` has no schema, and is not in unchecked.txt"))
        };
        outcome.faults.extend(fault.map(|fault| format!("{}: {fault}", usage.file)));
    }
    let uncited =
        catalog.uncited().into_iter().map(|file| format!("{file}: an entry lacks a `why` or an https `source`"));
    outcome.faults.extend(uncited);
    outcome
}
