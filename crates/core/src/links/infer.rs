//! Finds links without a rule: a child holds a parent's identity, and names or references say that it means it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::index::{Bucket, Index};
use super::mentions::{Leaf, Steps, pieces, referenced_attributes};
use super::namesakes::{Means, Query};
use super::naming::{is_email, name_in};
use super::place::ScopeSet;
use super::sieve::Sieve;
use super::signs::Inferred;
use super::twins::nearness;
use super::types::TypeId;
use super::wording::{Naming, Wording};
use super::{Builder, Match, Reach};
use crate::catalog::rule::Rule;
use crate::crowd::FEW;
use crate::json::scan::make_lower;
use crate::limit::{Budget, Limit};
use crate::plan::{Action, Id, Resource};

/// No provider's schema is this wide, and weighing a link walks both objects.
pub const MAX_ATTRIBUTES: usize = 1000;

/// What is known of one type's attribute as a link to another type.
struct Prospect {
    wording: Wording,
    /// The rules that link the two types.
    rules: Vec<usize>,
    /// One of them reads this attribute, and so has had its say.
    is_ruled: bool,
    /// The rule that calls the pair harmless only while some parent has the name.
    by_name: Option<usize>,
}

/// One run of inference.
struct Search<'r> {
    /// The parents in question, sorted; `None` for all. Their namesakes are indexed only to be preferred to them.
    given: Option<Vec<Id>>,
    /// By identity, in lower case.
    index: Index,
    /// `None` where the attribute cannot be such a link.
    prospects: RefCell<Prospects<'r>>,
    /// The child in hand, with all that rules lead to from it.
    ancestors: RefCell<Option<(Id, HashSet<Id>)>>,
    budget: Budget,
}

type Prospects<'r> = HashMap<(TypeId, TypeId, Steps<'r>), Option<Rc<Prospect>>>;

fn is_inferable(resource: &Resource) -> bool {
    resource.managed && resource.object().entries().len() <= MAX_ATTRIBUTES
}

fn lower(text: &str) -> Cow<'_, str> {
    let mut lower = Cow::Borrowed(text);
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        make_lower(lower.to_mut());
    }
    lower
}

impl<'c> Builder<'c, '_> {
    /// Links children to these parents, which are sorted, where no rule has.
    pub(super) fn link_by_inference(&mut self, parents: &[Id]) {
        let (plans, words) = (self.plans, &self.catalog.inference);
        for (id, resource) in plans.resources.iter().enumerate().filter(|_| !parents.is_empty()) {
            if resource.managed && !is_inferable(resource) {
                plans.cut(Limit::Attributes, id);
            }
        }
        let Some((index, sieve)) = self.index_identities(parents) else { return };
        let given = (parents.len() < plans.resources.len()).then(|| parents.to_vec());
        let budget = Budget::for_comparisons(plans.resources.len());
        let search = Search { given, index, prospects: RefCell::default(), ancestors: RefCell::default(), budget };
        let blocks: HashSet<String> = parents.iter().map(|&id| plans.resources[id].block()).collect();
        // Nothing can refer to a resource in another workspace, or to one that has left the configuration. And what
        // still holds a name that is going away does not refer to its owner.
        let is_going = |id: &Id| plans.resources[*id].action == Action::Delete || self.retired.contains(id);
        let hides_references = plans.workspaces.len() > 1 || parents.iter().any(is_going);
        let in_only_workspace = blocks.iter().filter(|_| !hides_references).map(|block| (0, block.as_str()));
        let is_dependant = plans.depend_on_any(in_only_workspace);
        for (child, resource) in plans.resources.iter().enumerate().filter(|(_, resource)| is_inferable(resource)) {
            let refers = || plans.trace(resource, &[]).targets.iter().any(|target| blocks.contains(&target.block));
            let is_deep =
                hides_references || if resource.depends_on.is_null() { refers() } else { is_dependant[child] };
            words.each_leaf(resource, is_deep, &sieve, &mut |leaf| {
                let pieces = is_deep.then(|| pieces(leaf.text, &sieve));
                let pieces = pieces.filter(|all| !all.is_empty() && self.may_be_built(resource, leaf));
                let texts = std::iter::once(leaf.text).chain(pieces.into_iter().flatten());
                let texts = texts.chain(leaf.dropped_strings().filter(|_| hides_references));
                texts.filter(|text| sieve.may_hold(text)).for_each(|text| self.infer_from(&search, child, leaf, text));
            });
        }
    }

    /// Whether the text is made from references.
    fn may_be_built(&self, resource: &Resource, leaf: &Leaf) -> bool {
        let path: Vec<String> = leaf.path.iter().map(|step| (*step).to_owned()).collect();
        let trace = self.plans.trace(resource, &path);
        trace.dead_end || !trace.targets.is_empty()
    }

    /// Indexes the given parents, and every other resource that shares an identity with one.
    fn index_identities(&self, parents: &[Id]) -> Option<(Index, Sieve)> {
        let (resources, words) = (&self.plans.resources, &self.catalog.inference);
        let is_real = |id: &Id| is_inferable(&resources[*id]) && resources[*id].exists();
        let given: Vec<Id> = parents.iter().copied().filter(is_real).collect();
        given.first()?;
        let referenced = self.referenced.get_or_init(|| referenced_attributes(self.plans));
        let identities = |id: Id, is_wanted: &dyn Fn(&str) -> bool| {
            let resource = &resources[id];
            let read = referenced.get(resource.type_name.as_ref()).into_iter().flatten();
            let mut all: Vec<&str> =
                read.filter_map(|name| name_in(resource.before.get(name))).filter(|text| is_wanted(text)).collect();
            words.each_identity_among(resource, is_wanted, |_, value| all.push(value));
            all
        };
        let mut index = Index::default();
        let mut wanted = HashSet::default();
        for &id in &given {
            for value in identities(id, &|_| true) {
                index.insert(&lower(value), id);
                wanted.insert(value);
            }
        }
        let sieve = Sieve::new(wanted.iter().copied());
        let is_wanted = |text: &str| sieve.may_hold(text) && wanted.contains(text);
        for id in (0..resources.len()).filter(|id| is_real(id) && given.binary_search(id).is_err()) {
            if resources[id].before.entries().iter().filter_map(|(_, value)| value.as_str()).any(is_wanted) {
                identities(id, &is_wanted).iter().for_each(|value| index.insert(&lower(value), id));
            }
        }
        index.seal(self.plans);
        Some((index, sieve))
    }

    fn prospect(&self, search: &Search<'c>, parent: Id, child: Id, path: &Steps<'c>) -> Option<Rc<Prospect>> {
        let (catalog, types) = (self.catalog, self.types);
        let key = (types.id_of(parent), types.id_of(child), path.clone());
        let work_out = || {
            let (parent, child) = (types.of(parent), types.of(child));
            let about = Vec::from_iter(parent.rules_for(child, catalog));
            let about = about.iter().copied();
            let is_harmless = |rule: &Rule| rule.link.is_empty() && rule.when.0.is_empty() && rule.unless.0.is_empty();
            // A rule that calls the pair harmless ends the list.
            let rules: Vec<usize> =
                about.clone().take_while(|(_, rule)| !is_harmless(rule)).map(|(at, _)| at).collect();
            let reads = |rule: &Rule| rule.link.keys().any(|selector| selector.path.0.iter().eq(path));
            let wording = Wording::new(&catalog.inference, parent.wording(catalog), child.wording(catalog), path);
            // Of two resources of one type, one may hold the other, but their shared values say nothing more.
            let may_hold_peer = wording.holds() && wording.naming == Naming::Exact && !wording.own_name;
            let is_ruled = (parent.name() == child.name() && !may_hold_peer)
                || about.clone().any(|(_, rule)| is_harmless(rule) || reads(rule));
            let may_hold_otherwise =
                rules.iter().any(|&rule| !catalog.rules[rule].fallback || reads(&catalog.rules[rule]));
            // The user's own word on the pair is final.
            let by_name = (about.clone().filter(|(_, rule)| is_harmless(rule)))
                .find(|(at, rule)| rule.by_name || *at < catalog.own_rules)
                .and_then(|(at, rule)| rule.by_name.then_some(at));
            (may_hold_otherwise || by_name.is_some() || (wording.may_link() && !is_ruled))
                .then(|| Rc::new(Prospect { wording, rules, is_ruled, by_name }))
        };
        search.prospects.borrow_mut().entry(key).or_insert_with(work_out).clone()
    }

    /// Links the child to the parents that it means by `value`, which is the leaf's text or a piece of it.
    fn infer_from(&mut self, search: &Search<'c>, child: Id, leaf: &Leaf<'c>, value: &str) {
        let (resources, words) = (&self.plans.resources, &self.catalog.inference);
        let Some(bucket) = search.index.get(&lower(value)) else { return };
        if bucket.parents.len() > FEW && self.has_explaining_parent(bucket, child, leaf) {
            return;
        }
        let provider = self.catalog.provider_of(&resources[child].type_name);
        let is_unique =
            provider.is_unique(value) || value.rsplit_once('/').is_some_and(|(_, end)| provider.is_unique(end));
        // A resource that merely shares its own name or its folder with another does not belong to it.
        let is_own_name = words.is_common_identity(&leaf.path)
            && leaf.path.last().is_some_and(|name| words.stem(name).is_empty() && !words.is_path(name));
        let is_own_folder = words.is_path(leaf.path[0]) && value.len() == leaf.text.len();
        if is_own_folder || (is_own_name && !is_unique && !words.is_attachment(&resources[child].type_name)) {
            return;
        }
        let means = Means::OneByInference { path: &leaf.path, ignores_containers: is_unique || is_email(value) };
        let means = |parent| self.prospect(search, parent, child, &leaf.path).map(|_| means);
        let query = Query { child, scopes: &ScopeSet::All, is_unique, means: &means };
        if let Some(given) = &search.given
            && self.look_up(bucket, &query, &mut |parent| given.binary_search(&parent).is_ok()).is_empty()
        {
            return;
        }
        let mut weighed = Vec::new();
        let mut is_explained = false;
        let found = self.look_up(bucket, &query, &mut |parent| {
            if self.is_linked_by_rule(parent, child) {
                is_explained |= self.explains(parent, child, leaf);
                return is_explained;
            }
            let outcome = self.prospect(search, parent, child, &leaf.path).and_then(|prospect| {
                let signs = self.signs(prospect.wording, parent, child, leaf, value, is_unique)?;
                self.weigh(search, &prospect, parent, child, signs)
            });
            outcome.map(|(signs, rules)| weighed.push((parent, signs, rules))).is_some()
        });
        let found: HashMap<Id, Reach> = found.into_iter().collect();
        // Of several things with one name, rules, references, words and addresses tell which is meant, in that order.
        let (plans, is_alone) = (self.plans, weighed.len() == 1);
        let rank = |(parent, signs, rules): &(Id, Inferred, Vec<usize>)| {
            let Wording { naming, extends, kinship, .. } = signs.wording;
            let near = (!is_alone).then(|| nearness(plans, &resources[*parent], &resources[child], &signs.path));
            (signs.tie, !rules.is_empty(), naming, extends, kinship, near)
        };
        let best = weighed.iter().map(rank).max();
        let meant = weighed.into_iter().filter(|entry| !is_explained && Some(rank(entry)) == best);
        for (parent, signs, rules) in meant {
            let Some(&reach) = found.get(&parent) else { continue };
            let signs = Inferred { reach, ..signs };
            let worth = |signs: &Inferred| (!signs.has_rule, signs.confidence(), signs.effect());
            let link = self.link(parent, child);
            if link.inferred.as_ref().is_none_or(|known| worth(&signs) < worth(known)) {
                link.matches = rules.into_iter().map(|rule| Match { rule, reach }).collect();
                (link.inferred, link.indirect) = (Some(Box::new(signs)), None);
            }
        }
    }

    /// The signs if they make a link, with the rules that cover it in this other form.
    fn weigh(
        &self,
        search: &Search,
        prospect: &Prospect,
        parent: Id,
        child: Id,
        signs: Inferred,
    ) -> Option<(Inferred, Vec<usize>)> {
        let resources = &self.plans.resources;
        let holds_in_other_form = |rule: &usize| {
            self.holds_in_other_form(&self.catalog.rules[*rule], &resources[parent], &resources[child], &signs)
        };
        let by_name = prospect.by_name.filter(|_| self.retired.contains(&parent) && signs.names_parent());
        let rules: Vec<usize> = prospect.rules.iter().copied().filter(holds_in_other_form).chain(by_name).collect();
        let stands_alone = || !prospect.is_ruled && signs.is_link() && !self.is_ancestor_by_rule(search, parent, child);
        (!rules.is_empty() || stands_alone()).then_some((Inferred { has_rule: !rules.is_empty(), ..signs }, rules))
    }

    fn is_linked_by_rule(&self, parent: Id, child: Id) -> bool {
        self.pairs.get(&(parent as u32, child as u32)).is_some_and(|&edge| self.graph[edge].is_by_rule())
    }

    /// Whether a rule links the two by this path, as the place where the child names the parent.
    fn rule_reads(&self, parent: Id, child: Id, path: &[&str]) -> bool {
        let matches =
            self.pairs.get(&(parent as u32, child as u32)).into_iter().flat_map(|&edge| &self.graph[edge].matches);
        matches.flat_map(|found| self.catalog.rules[found.rule].naming_entries()).any(|(selector, templates)| {
            selector.path.0.iter().eq(path) && self.reads_identity(templates, &self.plans.resources[parent])
        })
    }

    /// Whether the rule that links the two already accounts for the leaf.
    fn explains(&self, parent: Id, child: Id, leaf: &Leaf) -> bool {
        self.catalog.inference.is_named_after(leaf.path[0], &self.plans.resources[parent].type_name)
            || self.rule_reads(parent, child, &leaf.path)
    }

    fn has_explaining_parent(&self, bucket: &Bucket, child: Id, leaf: &Leaf) -> bool {
        let mut parents = self.parents_by_rule(child).filter(|&parent| bucket.holds(parent, self.plans));
        parents.any(|parent| self.is_linked_by_rule(parent, child) && self.explains(parent, child, leaf))
    }

    fn parents_by_rule(&self, child: Id) -> impl Iterator<Item = Id> {
        let edges = self.graph.edges_directed(NodeIndex::new(child), Direction::Incoming);
        edges.filter(|edge| !edge.weight().matches.is_empty()).map(|edge| edge.source().index())
    }

    /// A subnet names its resource group too, but the rules already lead there through its network.
    fn is_ancestor_by_rule(&self, search: &Search, ancestor: Id, child: Id) -> bool {
        let mut known = search.ancestors.borrow_mut();
        known.take_if(|(of, _)| *of != child);
        let (_, ancestors) = known.get_or_insert_with(|| {
            let (mut seen, mut waiting) = (HashSet::default(), vec![child]);
            while let Some(next) = waiting.pop() {
                for parent in self.parents_by_rule(next) {
                    if !search.budget.spend(1) {
                        self.plans.cut(Limit::Comparisons, child);
                        return (child, seen);
                    }
                    waiting.extend(seen.insert(parent).then_some(parent));
                }
            }
            (child, seen)
        });
        ancestors.contains(&ancestor)
    }
}
