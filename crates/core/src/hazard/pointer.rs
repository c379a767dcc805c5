//! What a child's own planned update does to its link, and whether that saves it.

use super::decide::Decision;
use super::memo::Side;
use super::{Context, Remark};
use crate::catalog::Effect;
use crate::catalog::template::{Selector, Template};
use crate::graph::Edge;
use crate::plan::{Action, Id};
use crate::value::Texts;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pointer {
    Kept,
    /// It becomes known only at apply time.
    Unknown,
    Moved,
}

impl Context<'_, '_> {
    pub(super) fn pointer(&self, edge: Edge, decision: &Decision) -> Pointer {
        let child = &self.estate.resources[edge.child];
        if child.action != Action::Update {
            return Pointer::Kept;
        }
        let gone = |path: &[String]| if child.unknown.marks(path) { Pointer::Unknown } else { Pointer::Moved };
        if let Some(inferred) = &edge.link.inferred {
            let is_kept = self.has_text_at(edge.child, Side::After, &inferred.path, &inferred.held);
            return if is_kept { Pointer::Kept } else { gone(&inferred.path) };
        }
        let entries = decision.rule.into_iter().flat_map(|rule| self.catalog.rules[rule].naming_entries());
        let pointers = entries.map(|(selector, templates)| {
            if self.still_names(edge, selector, templates) { Pointer::Kept } else { gone(&selector.path.0) }
        });
        pointers.max().unwrap_or(Pointer::Kept)
    }

    fn still_names(&self, edge: Edge, selector: &Selector, templates: &[Template]) -> bool {
        let (parent, child) = (&self.estate.resources[edge.parent], &self.estate.resources[edge.child]);
        let provider = self.catalog.provider_of(&parent.type_name);
        let normal = |text: &str| {
            let mut out = String::new();
            provider.push_normal(text, &mut out);
            out
        };
        let mut memo = self.memo.borrow_mut();
        let after = memo.pointed_at.entry((edge.child, std::ptr::from_ref(selector).addr()));
        let after = after.or_insert_with(|| selector.select(child.after()).iter().map(|text| normal(text)).collect());
        // An update never changes a child's own id, which is what nests.
        let is_own_id = selector.path.0 == ["id"];
        is_own_id
            || templates.iter().any(|template| {
                let wanted = template.fill(parent.object());
                let mut wanted = wanted.iter().map(|text| normal(text));
                wanted.any(|text| {
                    after.contains(&text)
                        || (template.nests && after.iter().any(|held| held.starts_with(&format!("{text}/"))))
                })
            })
    }

    /// Whether the value that the child holds will be the same for the parent's replacement.
    pub(super) fn identity_returns(&self, edge: Edge, decision: &Decision) -> bool {
        let parent = &self.estate.resources[edge.parent];
        let mut held = Texts::new();
        for (_, templates) in decision.rule.into_iter().flat_map(|rule| self.catalog.rules[rule].naming_entries()) {
            held.extend(templates.iter().flat_map(|template| template.fill(parent.object())));
        }
        held.extend(edge.link.inferred.iter().filter_map(|inferred| parent.object().get(&inferred.identity).scalar()));
        let stays = |name: &str| {
            parent.after().get(name) == parent.before.get(name)
                && (parent.action.deletes() || self.is_configured(edge.parent, name))
        };
        let kept_names = || {
            let identities = parent
                .before
                .entries()
                .iter()
                .filter(|(name, _)| self.catalog.inference.is_identity(name, &parent.type_name));
            identities.filter(|(name, _)| stays(name)).filter_map(|(_, value)| value.as_str())
        };
        // A new path or region changes an ARN although the name stays.
        let forced = || {
            parent
                .replace_paths
                .iter()
                .filter_map(|path| parent.before.get(path[0].key()?).as_str())
                .filter(|old| !old.is_empty())
        };
        held.iter().any(|text| {
            kept_names().any(|name| {
                text == name
                    || (text.rsplit(['/', ':']).next() == Some(name) && !forced().any(|old| text.contains(old)))
            })
        })
    }

    pub(super) fn is_configured(&self, id: Id, attribute: &str) -> bool {
        let resource = &self.estate.resources[id];
        self.estate.config_of(resource).sets(resource, &[attribute.to_owned()]) == Some(true)
    }

    /// Terraform deletes the old parent before it updates the child, and a patch finds nothing left to move.
    fn is_deleted_before_it_moves(&self, edge: Edge, decision: &Decision) -> bool {
        let (parent, child) = (&self.estate.resources[edge.parent], &self.estate.resources[edge.child]);
        // An attachment moves by attaching anew, and so does an entry of a list.
        let is_patched_in_one_parent =
            || match (decision.rule.map(|rule| &self.catalog.rules[rule]), &edge.link.inferred) {
                (Some(rule), _) => {
                    let mut paths = rule.naming_entries().map(|(selector, _)| &selector.path.0);
                    rule.effect == Effect::Deletes
                        && !rule.rewrites
                        && paths.all(|path| child.before.get(&path[0]).scalar().is_some())
                }
                // A setting is usually written whole.
                (None, Some(signs)) => {
                    decision.effect == Effect::Deletes
                        && signs.wording.extends
                        && !signs.wording.setting
                        && !signs.listed
                }
                (None, None) => false,
            };
        matches!(parent.action, Action::Replace | Action::Delete)
            && parent.deposed.is_none()
            && parent.workspace == child.workspace
            && !self.catalog.inference.is_attachment(&child.type_name)
            && is_patched_in_one_parent()
    }

    /// The decision with its remarks if the child suffers from it; `None` if its own update saves it.
    pub(super) fn suffers(&self, edge: Edge, mut decision: Decision, pointer: Pointer) -> Option<Decision> {
        let child = &self.estate.resources[edge.child];
        let is_user = decision.rule.is_none() && decision.effect != Effect::Deletes;
        if pointer != Pointer::Kept && self.is_deleted_before_it_moves(edge, &decision) {
            decision.doubt(Remark::MovedTooLate);
            return Some(decision);
        }
        if pointer == Pointer::Moved
            || (pointer == Pointer::Unknown && (is_user || !self.identity_returns(edge, &decision)))
        {
            return None;
        }
        if child.action != Action::Update && pointer == Pointer::Kept {
            return child.action.keeps_object().then_some(decision);
        }
        let has_known_change =
            *self.memo.borrow_mut().known_change.entry(edge.child).or_insert_with(|| child.has_known_change());
        let rewrites = decision.rule.is_some_and(|rule| self.catalog.rules[rule].rewrites);
        match (has_known_change, rewrites) {
            (true, true) => return None,
            (false, _) if rewrites || pointer == Pointer::Unknown => decision.doubt(Remark::UpdateMayBeSkipped),
            _ => decision.remarks.push(Remark::UpdateCannotRestore),
        }
        Some(decision)
    }
}
