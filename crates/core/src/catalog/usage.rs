//! Every type and attribute that the catalog names, so that they can be checked against providers' schemas.

use std::collections::BTreeSet;

use super::Catalog;
use super::citation::{Citation, Cited};
use super::condition::Condition;
use super::key::{Guard, Key};
use super::pattern::{Glob, TypePattern};
use super::rule::{Inline, Rule};
use super::template::Path;
use crate::sort::Gather;

/// One type or glob, with the attributes that an entry expects of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Usage {
    pub file: String,
    pub pattern: String,
    pub attributes: Vec<Vec<String>>,
    /// A `[[type]]` lists attributes for its types together, so each need only exist on one.
    pub siblings: Vec<String>,
}

/// An attribute that a rule, key or guard reads.
pub(crate) struct Reading<'c> {
    pub citation: Citation<'c>,
    pub types: &'c TypePattern,
    /// Where `types` are a rule's children.
    pub parents: Option<&'c TypePattern>,
    pub path: &'c Path,
}

/// Types, and the attributes that an entry reads of them.
struct Side<'c> {
    citation: Citation<'c>,
    types: &'c TypePattern,
    parents: Option<&'c TypePattern>,
    paths: Vec<&'c Path>,
    /// Those that the entry expects only in some versions of the provider.
    dating: Vec<&'c Path>,
}

impl<'c> Side<'c> {
    fn new(entry: &'c impl Cited, types: &'c TypePattern, paths: impl IntoIterator<Item = &'c Path>) -> Self {
        Self { citation: entry.citation(), types, parents: None, paths: Vec::from_iter(paths), dating: Vec::new() }
    }

    fn of_rule(rule: &'c Rule) -> Vec<Self> {
        let placeholders = rule.link.values().flat_map(|templates| &templates.0).flat_map(|template| template.paths());
        let mut parent = Self::new(rule, &rule.parent, rule.inline.iter().flat_map(Inline::paths));
        let mut child = Self::new(rule, &rule.child, rule.link.keys().map(|selector| &selector.path));
        let mut others = Vec::new();
        match &rule.through {
            Some(types) => others.push(Self::new(rule, types, placeholders)),
            None => parent.paths.extend(placeholders),
        }
        if let Some(Inline::Keyed(fields)) = &rule.inline {
            child.paths.extend(fields.iter().map(|(_, selector)| &selector.path));
        }
        for condition in rule.when.0.iter().chain(&rule.unless.0) {
            match condition {
                Condition::Parent(path, _) => parent.paths.push(path),
                Condition::Child(path, _) => child.paths.push(path),
                Condition::Uncovers(ranges, addresses) => {
                    parent.paths.push(ranges);
                    child.paths.push(addresses);
                }
                Condition::Changed(paths) | Condition::Configured(paths) => parent.paths.extend(paths),
                Condition::Has(paths) => parent.dating.extend(paths),
                Condition::Updates(types) => others.push(Self::new(rule, types, [])),
                Condition::Provider(..) | Condition::Version(_) => {}
            }
        }
        [parent, Self { parents: Some(&rule.parent), ..child }].into_iter().chain(others).collect()
    }

    fn of_all(rules: &'c [Rule], keys: &'c [Key], guards: &'c [Guard]) -> impl Iterator<Item = Self> {
        let of_key =
            |key: &'c Key| Self::new(key, &key.types, key.paths().chain(key.when.keys()).chain(key.unless.keys()));
        let of_guard = |guard: &'c Guard| Self::new(guard, &guard.types, guard.paths());
        rules.iter().flat_map(Self::of_rule).chain(keys.iter().map(of_key)).chain(guards.iter().map(of_guard))
    }
}

/// The types that a pattern takes in, with `{parent}` spelled out for each of these parents.
fn spelled_out(types: &TypePattern, parents: &[Glob]) -> Vec<String> {
    let extend = |end: &Glob| parents.iter().map(|parent| [parent.as_str(), end.as_str()].concat()).collect::<Vec<_>>();
    types.included.iter().map(|glob| glob.as_str().to_owned()).chain(types.extensions.iter().flat_map(extend)).collect()
}

impl Usage {
    fn all_of(file: &str, types: &TypePattern, parents: &[Glob], attributes: &[Vec<String>]) -> Vec<Self> {
        let usage = |pattern: String, attributes: &[Vec<String>]| Self {
            file: file.to_owned(),
            pattern,
            attributes: attributes.to_vec(),
            siblings: Vec::new(),
        };
        let excluded = types.excluded.iter().map(|glob| usage(glob.as_str().to_owned(), &[]));
        spelled_out(types, parents).into_iter().map(|pattern| usage(pattern, attributes)).chain(excluded).collect()
    }
}

impl Catalog {
    pub fn usages(&self) -> Vec<Usage> {
        let mut all = Vec::new();
        let steps = |paths: Vec<&Path>| paths.into_iter().map(|path| path.0.clone()).collect::<Vec<_>>();
        for Side { citation, types, parents, paths, dating } in Side::of_all(&self.rules, &self.keys, &self.guards) {
            let parents = parents.map_or(&[][..], |parents| &parents.included);
            all.extend(Usage::all_of(citation.file, types, parents, &steps([paths, dating].concat())));
        }
        for facts in &self.types {
            let mut attributes = steps(facts.keeps.keys().collect());
            attributes.extend(facts.known.iter().chain(&facts.secret).map(|name| vec![name.clone()]));
            let siblings = spelled_out(&facts.name, &[]);
            let usages = Usage::all_of("[[type]]", &facts.name, &[], &attributes);
            all.extend(usages.into_iter().map(|usage| Usage { siblings: siblings.clone(), ..usage }));
        }
        for recovery in &self.recoveries {
            all.extend(Usage::all_of("[[recovery]]", &recovery.types, &[], &steps(recovery.paths().collect())));
        }
        all
    }

    /// What the users' own entries read.
    pub(crate) fn own_readings(&self) -> Vec<Reading<'_>> {
        let sides =
            Side::of_all(&self.rules[..self.own_rules], &self.keys[..self.own_keys], &self.guards[..self.own_guards]);
        let readings = sides.flat_map(|Side { citation, types, parents, paths, .. }| {
            paths.into_iter().map(move |path| Reading { citation, types, parents, path })
        });
        readings.collect()
    }

    /// The attributes that let a delete take the parent's contents along.
    pub fn force_flags(&self) -> &[String] {
        &self.inference.force_flags
    }

    /// The types that a rule names in full, and that no `[[key]]` speaks of.
    pub fn types_without_key(&self) -> BTreeSet<&str> {
        let named = self.rules.iter().flat_map(|rule| rule.parent.included.iter().chain(&rule.child.included));
        let named: BTreeSet<&str> = named.filter(|glob| glob.is_literal()).map(Glob::as_str).gather();
        named.into_iter().filter(|name| self.keys_of(&self.names_of(name)).is_empty()).collect()
    }

    /// The files of entries that lack an https `source`, or, but for keys, a `why`.
    pub fn uncited(&self) -> Vec<&str> {
        let rules = self.rules.iter().map(|rule| (&rule.file, rule.why.is_some(), &rule.source));
        let guards = self.guards.iter().map(|guard| (&guard.file, guard.why.is_some(), &guard.source));
        let keys = self.keys.iter().map(|key| (&key.file, true, &key.source));
        let is_cited = |source: &Option<String>| source.as_ref().is_some_and(|url| url.starts_with("https://"));
        let lacking = rules.chain(guards).chain(keys).filter(|(_, has_why, source)| !has_why || !is_cited(source));
        let recoveries = self.recoveries.iter().filter(|entry| !is_cited(&entry.source)).map(|_| "[[recovery]]");
        lacking.map(|(file, ..)| file.as_str()).chain(recoveries).collect()
    }
}
