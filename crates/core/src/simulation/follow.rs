//! For a what-if: would Terraform notice the parent's replacement in this child?
//!
//! It does where the child refers to a computed attribute, which the replacement makes unknown.

use super::Context;
use super::decide::Decision;
use super::memo::Side;
use crate::catalog::Effect;
use crate::links::Edge;
use crate::links::naming::has_segment;
use crate::plan::config::Target;
use crate::value::Texts;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Follows {
    No,
    /// It may be by name or by id; the plan does not show which.
    Unclear,
    Yes,
}

impl Context<'_, '_> {
    /// The paths in the child that hold the parent's identity. A nested id is not written by anyone, so for one
    /// these are the attributes that hold the parent's name or id.
    pub fn linking_paths(&self, edge: Edge, rule: Option<usize>) -> Vec<Vec<String>> {
        if let Some(inferred) = &edge.link.inferred {
            return vec![inferred.path.clone()];
        }
        let (parent, child) = (&self.plans.resources[edge.parent], &self.plans.resources[edge.child]);
        let rule = &self.catalog.rules[rule.or(edge.link.matches.first().map(|found| found.rule)).unwrap_or_default()];
        let words = &self.catalog.inference;
        let mut paths: Vec<Vec<String>> =
            rule.naming_entries().map(|(selector, _)| selector.path.0.clone()).filter(|path| path != &["id"]).collect();
        if paths.is_empty() {
            let own = |name: &str| parent.object().get(name).as_str().unwrap_or_default();
            let (id, name) = (own("id"), own("name"));
            let holds = |attribute: &str, text: &str| {
                let is_name =
                    || text == name || text.rsplit('/').next() == Some(name) || id.rsplit('/').next() == Some(text);
                !text.is_empty()
                    && attribute != "id"
                    && (text.eq_ignore_ascii_case(id)
                        || (is_name() && words.is_named_after(attribute, &parent.type_name)))
            };
            let entries = child.object().entries().iter();
            paths.extend(
                entries
                    .filter(|(name, value)| value.as_str().is_some_and(|text| holds(name, text)))
                    .map(|(name, _)| vec![name.to_string()]),
            );
        }
        // The attribute named after the parent says most, so it comes first.
        paths.sort_by_key(|path| !path.last().is_some_and(|name| words.is_named_after(name, &parent.type_name)));
        paths
    }

    pub(super) fn follows(&self, edge: Edge, decision: &Decision) -> Follows {
        let (parent, child) = (&self.plans.resources[edge.parent], &self.plans.resources[edge.child]);
        if parent.workspace != child.workspace {
            return Follows::No;
        }
        let block = parent.block();
        let has_config = !self.plans.block_of(child).is_none();
        let through = |path: &Vec<String>| {
            let trace = self.plans.trace(child, path);
            let targets: Vec<&Target> =
                trace.to(&block).filter(|target| target.key.is_empty() || target.key == parent.key()).collect();
            let is_hidden = (trace.dead_end || !has_config) && child.depends_on_block(&block);
            if targets.iter().any(|target| !target.attribute.is_empty()) && !trace.dead_end {
                let is_computed =
                    |target: &&Target| !target.attribute.is_empty() && self.is_computed(edge, &target.attribute);
                if targets.iter().any(is_computed) { Follows::Yes } else { Follows::No }
            } else if targets.is_empty() && is_hidden && trace.dead_end && self.may_be_built_from_name(edge, path) {
                Follows::Unclear
            } else if !targets.is_empty() || is_hidden {
                self.follows_by_value(edge, path)
            } else {
                Follows::No
            }
        };
        self.linking_paths(edge, decision.rule).iter().map(through).max().unwrap_or(Follows::No)
    }

    /// A local can spell out an id or an ARN, which then stays known like the name in it.
    fn may_be_built_from_name(&self, edge: Edge, path: &[String]) -> bool {
        let parent = &self.plans.resources[edge.parent];
        let values = parent.before.entries().iter().filter_map(|(_, value)| value.as_str());
        let held = values.filter(|text| self.has_text_at(edge.child, Side::Before, path, text));
        let held: Vec<String> = held.map(str::to_ascii_lowercase).collect();
        let mut is_built = false;
        self.catalog.inference.each_identity(parent, |identity, name| {
            let name = &name.to_ascii_lowercase();
            is_built |= held.iter().any(|text| has_segment(text, name)) && self.is_configured(edge.parent, identity);
        });
        is_built
    }

    fn is_computed(&self, edge: Edge, path: &[String]) -> bool {
        let parent = &self.plans.resources[edge.parent];
        let stays_known = self.types.facts(edge.parent, self.catalog).any(|facts| facts.known.contains(&path[0]));
        let is_set = self.plans.sets(parent, path).unwrap_or_else(|| {
            // A state has no configuration. What looks like an id was computed; a name was written.
            let text = parent.before.get(&path[0]).as_str().unwrap_or_default();
            path != ["id"] && !self.catalog.provider_of(&parent.type_name).is_unique(text)
        });
        !stays_known && !is_set
    }

    /// Where the reference does not name the attribute: a value that only computed attributes have came from one.
    fn follows_by_value(&self, edge: Edge, path: &[String]) -> Follows {
        let parent = &self.plans.resources[edge.parent];
        let tops = parent.before.entries().iter().filter(|(_, value)| value.scalar().is_some());
        let nested = self.catalog.inference.identities.iter().filter(|path| path.0.len() > 1);
        let all = tops.map(|(name, _)| vec![name.to_string()]).chain(nested.map(|path| path.0.clone()));
        let mut sources = all.filter(|source| {
            let mut texts = Texts::new();
            parent.before.texts(source, &mut texts);
            texts.len() == 1 && self.has_text_at(edge.child, Side::Before, path, &texts[0])
        });
        let is_computed = |source: Vec<String>| self.is_computed(edge, &source);
        if sources.next().is_some_and(is_computed) && sources.all(is_computed) {
            Follows::Yes
        } else {
            Follows::Unclear
        }
    }

    /// Whether a new value in the link replaces the child, as opposed to updating it.
    pub fn link_replaces_child(&self, edge: Edge) -> bool {
        let rules = || edge.link.matches.iter().map(|found| &self.catalog.rules[found.rule]);
        let default = || match &edge.link.inferred {
            Some(inferred) if !inferred.has_rule => !inferred.listed && inferred.effect() != Effect::Blocks,
            _ => rules().any(|rule| matches!(rule.effect, Effect::Deletes | Effect::Detaches)),
        };
        rules().find_map(|rule| rule.replaces).unwrap_or_else(default)
    }
}
