//! Links without a rule: a child holds a parent's identity, and names or references say that it means it.

use foldhash::{HashMap, HashSet};
use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::index::Index;
use super::naming::{extends, has_segment};
use super::place::ScopeSet;
use super::types::TypeId;
use super::{Builder, Reach};
use crate::catalog::Confidence;
use crate::catalog::rule::Rule;
use crate::plan::{Id, Resource};
use crate::value::Value;

/// How far up, and through how many parents at each step, to look for a path by rules.
const MAX_ANCESTRY: usize = 4;

/// The signs that a child belongs to a parent.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Inferred {
    /// The child's top-level attribute.
    pub attribute: String,
    /// The parent's attribute that it equals.
    pub identity: String,
    /// The attribute is named after the parent's type.
    pub named: bool,
    /// The child's type extends the parent's.
    pub extends: bool,
    /// The child's type is a grant, a binding or the like.
    pub attachment: bool,
    /// The child's own id is built from the value.
    pub in_id: bool,
    /// The child's configuration or state refers to the parent's block.
    pub referenced: bool,
    /// The attribute is a list, as of things that are used.
    pub listed: bool,
    pub reach: Reach,
}

impl Inferred {
    /// The child looks like a part of the parent, not like a user of it.
    pub fn is_part(&self) -> bool {
        self.extends || self.attachment || self.in_id
    }

    /// `None` where the signs are too weak to speak of a link.
    fn strength(&self) -> Option<Confidence> {
        let parts = [self.extends, self.attachment, self.in_id].into_iter().filter(|sign| *sign).count();
        match (self.named, self.referenced) {
            (true, _) if self.extends || parts == 2 => Some(Confidence::Likely),
            (true, true) if parts > 0 || !self.listed => Some(Confidence::Likely),
            (false, true) if self.attachment || parts == 2 => Some(Confidence::Likely),
            (true, true) => Some(Confidence::Possible),
            (true, false) | (false, true) if parts > 0 => Some(Confidence::Possible),
            _ => None,
        }
    }

    pub fn confidence(&self) -> Confidence {
        self.strength().unwrap_or(Confidence::Possible).max(self.reach.confidence())
    }
}

/// The rules about a pair of types, worked out once.
type PairRules<'c> = HashMap<(TypeId, TypeId), Vec<&'c Rule>>;

impl<'c> Builder<'c, '_> {
    /// Indexes the given parents, and every other resource that shares an identity with one.
    fn index_identities(&self, parents: &[Id]) -> Index {
        let resources = &self.estate.resources;
        let is_real = |resource: &Resource| resource.managed && resource.exists();
        let mut wanted = HashSet::default();
        for resource in parents.iter().map(|&id| &resources[id]).filter(|resource| is_real(resource)) {
            self.catalog.inference.each_identity(resource, |_, value| _ = wanted.insert(value));
        }
        let is_wanted = |value: &Value| value.as_str().is_some_and(|text| wanted.contains(text));
        let mut index = Index::default();
        let mut given = parents.iter().peekable();
        for (id, resource) in resources.iter().enumerate() {
            let is_given = given.next_if_eq(&&id).is_some();
            if is_real(resource) && (is_given || resource.object().entries().iter().any(|(_, value)| is_wanted(value)))
            {
                self.catalog.inference.each_identity(resource, |_, value| {
                    if wanted.contains(value) {
                        index.insert(value, id)
                    }
                });
            }
        }
        index
    }

    /// Links children to these parents, which are sorted, where no rule has.
    pub(super) fn link_by_inference(&mut self, parents: &[Id]) {
        let estate = self.estate;
        if parents.is_empty() {
            return;
        }
        let mut index = self.index_identities(parents);
        index.seal(estate, self.places);
        let mut pair_rules = PairRules::default();
        for (child, resource) in estate.resources.iter().enumerate().filter(|(_, resource)| resource.managed) {
            for (attribute, value) in resource.object().entries().iter().filter(|(name, _)| name != "id") {
                let values = if let Value::List(items) = value { items } else { std::slice::from_ref(value) };
                for text in values.iter().filter_map(Value::as_str) {
                    // A name may be written as the end of a path: `projects/p/queues/orders`.
                    let last = text.rsplit('/').next().filter(|last| last.len() < text.len() && !text.starts_with('/'));
                    for key in [Some(text), last].into_iter().flatten().filter(|key| index.has(key)) {
                        self.infer_from(&index, child, attribute, key, key.len() == text.len(), &mut pair_rules);
                    }
                }
            }
        }
    }

    fn infer_from(
        &mut self,
        index: &Index,
        child: Id,
        attribute: &str,
        value: &str,
        is_whole: bool,
        pair_rules: &mut PairRules<'c>,
    ) {
        let (catalog, types) = (self.catalog, self.types);
        let reads = |rule: &Rule| rule.link.keys().any(|selector| selector.path.0[0] == attribute);
        if catalog.inference.is_mention(attribute) {
            return;
        }
        let provider = catalog.provider_of(&self.estate.resources[child].type_name);
        let mut signs_by_parent = Vec::new();
        let mut fits = |parent: Id| {
            let rules = pair_rules.entry((types.id_of(parent), types.id_of(child))).or_insert_with(|| {
                let (parent, child) = (&types.of(parent).names, &types.of(child).names);
                catalog
                    .rules
                    .iter()
                    .filter(|rule| rule.parent.matches(parent) && rule.child.matches_child(child, parent))
                    .collect()
            });
            // A rule that reads this attribute, or calls the pair harmless, has had its say.
            if rules.iter().any(|rule| rule.link.is_empty() || reads(rule)) {
                return false;
            }
            if self.is_ancestor_by_rule(parent, child, MAX_ANCESTRY) {
                return false;
            }
            let signs = self
                .signs(parent, child, attribute, value)
                .filter(|signs| is_whole || (signs.named && signs.referenced));
            signs.map(|signs| signs_by_parent.push((parent, signs))).is_some()
        };
        let mut found = self.look_up(index, value, child, ScopeSet::MAX, || provider.is_unique(value), &mut fits);
        // Of several things with one name, the reference tells which is meant.
        let is_referenced = |parent: Id| signs_by_parent.iter().any(|(id, signs)| *id == parent && signs.referenced);
        if found.iter().any(|&(parent, _)| is_referenced(parent)) {
            found.retain(|(parent, _)| is_referenced(*parent));
        }
        for (parent, signs) in signs_by_parent {
            let Some(&(_, reach)) = found.iter().find(|(id, _)| *id == parent) else { continue };
            let signs = Inferred { reach, ..signs };
            let link = self.link(parent, child);
            if link.matches.is_empty()
                && link.inferred.as_ref().is_none_or(|known| signs.confidence() < known.confidence())
            {
                link.inferred = Some(Box::new(signs));
            }
        }
    }

    /// A subnet names its resource group too, but the rules already lead there through its network.
    fn is_ancestor_by_rule(&self, ancestor: Id, child: Id, steps: usize) -> bool {
        let edges = self.links.edges_directed(NodeIndex::new(child), Direction::Incoming).take(MAX_ANCESTRY);
        let mut parents = edges.filter(|edge| !edge.weight().matches.is_empty()).map(|edge| edge.source().index());
        steps > 0 && parents.any(|parent| parent == ancestor || self.is_ancestor_by_rule(ancestor, parent, steps - 1))
    }

    fn signs(&self, parent_id: Id, child_id: Id, attribute: &str, value: &str) -> Option<Inferred> {
        let (parent, child) = (&self.estate.resources[parent_id], &self.estate.resources[child_id]);
        let words = &self.catalog.inference;
        let extends = extends(&child.type_name, &parent.type_name);
        let attachment = words.is_attachment(&child.type_name);
        let named = words.is_named_after(attribute, &parent.type_name);
        // A resource that merely shares its own name with another does not belong to it.
        let is_own_name = words.is_identity(attribute, &child.type_name) && !(extends && attachment);
        let in_id = child.object().get("id").as_str().is_some_and(|id| has_segment(id, value));
        if parent.type_name == child.type_name
            || (is_own_name && !extends)
            || !(named || extends || attachment || in_id)
            || !self.containers_agree(parent, child, attribute, value)
        {
            return None;
        }
        let mut identity = None;
        self.catalog.inference.each_identity(parent, |name, text| {
            identity = identity.filter(|known| *known != "id").or((text == value).then_some(name)).or(identity)
        });
        let signs = Inferred {
            attribute: attribute.to_owned(),
            identity: identity?.to_owned(),
            named,
            extends,
            attachment,
            in_id: in_id && !is_own_name,
            referenced: self.attribute_refers_to(child, attribute, parent)?,
            listed: matches!(child.object().get(attribute), Value::List(_)),
            reach: Reach::Home,
        };
        signs.strength().map(|_| signs)
    }

    /// `None` where the configuration shows that the attribute is not a link to this parent at all.
    fn attribute_refers_to(&self, child: &Resource, attribute: &str, parent: &Resource) -> Option<bool> {
        let path = [attribute.to_owned()];
        let block = parent.block();
        let depends = child.workspace == parent.workspace && child.depends_on_block(&block);
        match self.estate.config_of(child).sets(child, &path) {
            // The provider only mirrors it into the state.
            Some(false) => None,
            None => Some(depends),
            Some(true) => {
                let trace = self.estate.trace(child, &path);
                let is_direct = child.workspace == parent.workspace && trace.to(&block).next().is_some();
                let lookup = format!("data.{}.", parent.type_name);
                let is_looked_up = trace.targets.iter().any(|target| target.block.contains(&lookup));
                Some(is_direct || is_looked_up || (trace.dead_end && depends))
            }
        }
    }

    /// Two queues called `jobs` in different virtual hosts: what both say of their container must agree.
    fn containers_agree(&self, parent: &Resource, child: &Resource, attribute: &str, value: &str) -> bool {
        let words = &self.catalog.inference;
        let parent_id = parent.object().get("id").as_str().unwrap_or_default();
        self.catalog.provider_of(&parent.type_name).is_unique(value)
            || parent.object().entries().iter().all(|(name, theirs)| {
                let (Some(theirs), Some(ours)) = (theirs.as_str(), child.object().get(name).as_str()) else {
                    return true;
                };
                let is_container =
                    || words.containers.iter().any(|word| word == words.stem(name)) || has_segment(parent_id, theirs);
                let is_own = name == attribute || words.is_identity(name, &parent.type_name);
                theirs.is_empty() || ours.is_empty() || theirs.eq_ignore_ascii_case(ours) || is_own || !is_container()
            })
    }
}
