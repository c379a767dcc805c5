//! Links by rule: each child looks its parents up by the values that the rule compares.

use std::cell::RefCell;

use foldhash::HashMap;
use petgraph::Direction;
use petgraph::graph::NodeIndex;
use smallvec::SmallVec;

use super::index::Index;
use super::namesakes::{Means, Query};
use super::place::ScopeSet;
use super::types::TypeId;
use super::{Builder, Ids, Match, Reach};
use crate::catalog::entries::Provider;
use crate::catalog::rule::Rule;
use crate::catalog::template::Template;
use crate::limit::{Limit, combinations};
use crate::plan::Id;
use crate::value::Texts;

/// No cloud nests ids this deep.
pub const MAX_NESTING: usize = 128;
/// Starts the key of what lies beneath a value, as opposed to the value itself.
const BENEATH: &str = "\u{1}";
const SEPARATOR: char = '\0';

/// Rules that compare the same values, and so share an index.
struct Join {
    rules: Vec<usize>,
    parent_types: Vec<TypeId>,
}

/// A join, for one type of child.
struct Seeking<'j> {
    join: &'j Join,
    provider: &'j Provider,
    scopes: ScopeSet,
    /// Those of the join that link it to a type of parent.
    rules: RefCell<HashMap<TypeId, SmallVec<[usize; 4]>>>,
}

/// For each entry of a link, the values that it may have. A value is a marker and a text.
type Choices<'t> = SmallVec<[SmallVec<[(&'static str, &'t str); 12]>; 2]>;

/// For each template of a link's entry, whether it nests, and its texts.
type Filled<'t> = SmallVec<[(bool, Texts<'t>); 1]>;

/// Calls `found` with the key for each combination of choices, until it returns false. False if there were too many to try.
fn each_key(choices: &Choices, provider: &Provider, key: &mut String, mut found: impl FnMut(&str) -> bool) -> bool {
    let (most, is_whole) = combinations(choices.iter().map(SmallVec::len));
    for mut number in 0..most {
        key.clear();
        for values in choices {
            let (marker, text) = values[number % values.len()];
            number /= values.len();
            key.push_str(marker);
            provider.push_normal(text, key);
            key.push(SEPARATOR);
        }
        if !found(key) {
            return true;
        }
    }
    is_whole
}

impl Builder<'_, '_> {
    pub(super) fn link_by_rules(&mut self) {
        let goes_through = |join: &Join| self.catalog.rules[join.rules[0]].through.is_some();
        let (indirect, direct): (Vec<Join>, Vec<Join>) = self.joins().into_iter().partition(goes_through);
        self.link_by(&direct);
        // Those that go through another resource need the links of the others.
        indirect.chunks(1).for_each(|join| self.link_by(join));
        self.add_overrides();
    }

    /// One pass for the parents and one for the children. A pass for each join would mostly wait for memory.
    fn link_by(&mut self, joins: &[Join]) {
        let (plans, catalog, types) = (self.plans, self.catalog, self.types);
        let mut as_parent = vec![Vec::new(); types.all.len()];
        let mut as_child = Vec::from_iter(types.all.iter().map(|_| Vec::new()));
        let mut indexes = Vec::from_iter(joins.iter().map(|_| Index::default()));
        let rule_of = |join: &Join| &catalog.rules[join.rules[0]];
        let provider_of = |join: &Join| catalog.provider_of(types.all[join.parent_types[0]].name());
        for (number, join) in joins.iter().enumerate() {
            let may_be_child = |&child: &TypeId| {
                join.rules.iter().any(|&rule| catalog.rules[rule].child.may_match_child(&types.all[child].names))
            };
            let (child_types, provider) =
                (Vec::from_iter((0..types.all.len()).filter(may_be_child)), provider_of(join));
            for &parent_type in join.parent_types.iter().filter(|_| !child_types.is_empty()) {
                as_parent[parent_type].push((number, provider));
            }
            for child_type in child_types {
                let scopes = self.places.scope_set(rule_of(join).scope.as_deref());
                as_child[child_type].push((number, Seeking { join, provider, scopes, rules: RefCell::default() }));
            }
        }
        let managed = || (0..plans.resources.len()).filter(|&id| plans.resources[id].managed);
        let mut key = String::new();
        for parent in managed() {
            for &(number, provider) in &as_parent[types.id_of(parent)] {
                self.index_parent(parent, rule_of(&joins[number]), provider, &mut indexes[number], &mut key);
            }
        }
        indexes.iter_mut().for_each(|index| index.seal(plans));
        for child in managed() {
            for (number, seeking) in as_child[types.id_of(child)].iter().filter(|(at, _)| !indexes[*at].is_empty()) {
                self.link_child(child, seeking, &indexes[*number], &mut key);
            }
        }
    }

    /// A user's rule without a link speaks for every link between its types.
    fn add_overrides(&mut self) {
        let own = self.catalog.rules[..self.catalog.own_rules].iter().enumerate();
        for (number, rule) in own.filter(|(_, rule)| rule.link.is_empty()) {
            for (&(parent, child), &edge) in self.pairs.iter() {
                let [parent, child] = [parent, child].map(|id| &self.types.of(id as Id).names);
                if rule.is_about(parent, child) {
                    self.graph[edge].matches.push(Match { rule: number, reach: Reach::Home });
                }
            }
        }
    }

    fn joins(&self) -> Vec<Join> {
        let mut joins: Vec<Join> = Vec::new();
        let mut known = HashMap::default();
        for (number, rule) in self.catalog.rules.iter().enumerate().filter(|(_, rule)| !rule.link.is_empty()) {
            let parent_types: Vec<TypeId> =
                (0..self.types.all.len()).filter(|&t| self.types.all[t].is_parent_in(number)).collect();
            let Some(&first) = parent_types.first() else { continue };
            // Rules on nested ids share one index whatever their types, so that the nearest parent of all is found.
            let sharing = if rule.nests() { Vec::new() } else { parent_types.clone() };
            let provider = &self.catalog.provider_of(self.types.all[first].name()).prefix;
            let apart = rule.through.as_ref().map(|_| number);
            let at = *known.entry((&rule.link, &rule.scope, provider, sharing, apart)).or_insert(joins.len());
            if at == joins.len() {
                joins.push(Join { rules: Vec::new(), parent_types: Vec::new() });
            }
            joins[at].rules.push(number);
            joins[at].parent_types.extend(parent_types);
        }
        for join in &mut joins {
            join.parent_types.sort_unstable();
            join.parent_types.dedup();
        }
        joins
    }

    /// The resources from which the rule's templates are filled for this parent.
    fn sources(&self, rule: &Rule, parent: Id) -> Ids {
        let Some(through) = &rule.through else { return Ids::from_slice(&[parent]) };
        let above = self.graph.neighbors_directed(NodeIndex::new(parent), Direction::Incoming).map(NodeIndex::index);
        above.filter(|&id| through.matches(&self.types.of(id).names)).collect()
    }

    fn index_parent(&self, parent: Id, rule: &Rule, provider: &Provider, index: &mut Index, key: &mut String) {
        for source in self.sources(rule, parent) {
            let resource = &self.plans.resources[source];
            let may_nest = !rule.nests() || !self.catalog.inference.borrows_id(resource);
            let mut is_whole = true;
            let mut fill = |template: &Template| {
                let (texts, has_all) = template.fill_checked(resource.object());
                is_whole &= has_all;
                (template.nests, texts)
            };
            let filled: SmallVec<[Filled; 2]> = (rule.link.values())
                .map(|templates| templates.0.iter().filter(|t| may_nest || !t.nests).map(&mut fill).collect())
                .collect();
            let choices: Choices = (filled.iter())
                .map(|entry| {
                    entry
                        .iter()
                        .flat_map(|(nests, texts)| {
                            texts.iter().map(|t| (if *nests { BENEATH } else { "" }, t.as_ref()))
                        })
                        .collect()
                })
                .collect();
            is_whole &= each_key(&choices, provider, key, |key| {
                index.insert(key, parent);
                true
            });
            if !is_whole {
                self.plans.cut(Limit::Combinations, parent);
            }
        }
    }

    fn link_child(&mut self, child: Id, seeking: &Seeking, index: &Index, key: &mut String) {
        let (catalog, types, Seeking { join, provider, scopes, rules }) = (self.catalog, self.types, seeking);
        let rule = &catalog.rules[join.rules[0]];
        let rules_of = |parent: Id| {
            let is_about = |&at: &usize| catalog.rules[at].is_about(&types.of(parent).names, &types.of(child).names);
            let find = || join.rules.iter().copied().filter(is_about).collect();
            rules.borrow_mut().entry(types.id_of(parent)).or_insert_with(find).clone()
        };
        let object = self.plans.resources[child].object();
        let selected: SmallVec<[Texts; 2]> = rule.link.keys().map(|selector| selector.select(object)).collect();
        let mut choices = Choices::new();
        for (texts, templates) in selected.iter().zip(rule.link.values()) {
            let mut values = SmallVec::new();
            let [equals, nests] = [false, true].map(|nests| templates.0.iter().any(|template| template.nests == nests));
            for text in texts {
                if equals {
                    values.push(("", text.as_ref()));
                }
                if nests {
                    let mut above = memchr::memrchr_iter(b'/', text.as_bytes()).map(|end| (BENEATH, &text[..end]));
                    values.extend(above.by_ref().take(MAX_NESTING));
                    above.next().inspect(|_| self.plans.cut(Limit::Nesting, child));
                }
            }
            choices.push(values);
        }
        let nearest_only = rule.nests() && selected.iter().all(|texts| texts.len() == 1);
        let is_whole = each_key(&choices, provider, key, |key| {
            let Some(bucket) = index.get(key) else { return true };
            let mut values = key.split_terminator(SEPARATOR).map(|value| value.strip_prefix(BENEATH).unwrap_or(value));
            let is_unique = values.any(|value| provider.is_unique(value));
            let is_named = |parent: Id| {
                rule.naming_entries()
                    .any(|(_, templates)| self.reads_identity(templates, &self.plans.resources[parent]))
            };
            let means = |parent: Id| {
                (!rules_of(parent).is_empty()).then(|| if is_named(parent) { Means::OneByRule } else { Means::All })
            };
            let query = Query { child, scopes, is_unique, means: &means };
            let mut parents = self.look_up(bucket, &query, &mut |parent| !rules_of(parent).is_empty());
            if parents.len() > 1 && parents.iter().all(|&(parent, _)| is_named(parent)) {
                self.keep_meant(child, &mut parents);
            }
            for &(parent, reach) in &parents {
                self.link(parent, child).matches.extend(rules_of(parent).into_iter().map(|rule| Match { rule, reach }));
            }
            !nearest_only || parents.iter().all(|&(parent, _)| !self.plans.resources[parent].exists())
        });
        if !is_whole {
            self.plans.cut(Limit::Combinations, child);
        }
    }
}
