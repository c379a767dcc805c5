//! Applies a rule to a link that is written in another form than it expects: an ARN for a name, `x_id` for `x_name`.

use super::Builder;
use super::naming::same_word;
use super::signs::Inferred;
use crate::catalog::rule::Rule;
use crate::catalog::template::{Selector, Template};
use crate::plan::Resource;

impl Builder<'_, '_> {
    /// Whether the rule's link holds once `signs` stands in for the entry that names the parent.
    pub(super) fn holds_in_other_form(
        &self,
        rule: &Rule,
        parent: &Resource,
        child: &Resource,
        signs: &Inferred,
    ) -> bool {
        let is_replaced = |(selector, templates): &(&Selector, &[Template])| {
            // A template with more to it than the parent's name has failed for a reason of its own.
            let is_plain = |template: &Template| !template.nests && (signs.unique || template.paths().count() == 1);
            self.reads_identity(templates, parent)
                && templates.iter().any(is_plain)
                && self.is_same_argument(selector, child, &signs.path)
        };
        let Some((replaced, _)) = rule.naming_entries().find(is_replaced).filter(|_| signs.is_proven()) else {
            return false;
        };
        let sides = |selector: &Selector| {
            let templates = rule.link[selector].0.iter();
            let wanted: Vec<_> = templates.flat_map(|template| template.fill(parent.object())).collect();
            (selector.select(child.object()), wanted)
        };
        let holds = |selector: &Selector| {
            let (held, wanted) = sides(selector);
            held.iter().any(|text| wanted.iter().any(|other| other.eq_ignore_ascii_case(text)))
        };
        // What only narrows a name may be left to a default, and is not needed beside a unique id in its place.
        let is_pinned = || signs.unique && !holds(replaced);
        let may_be_left_out = |selector: &Selector, templates: &[Template]| {
            let (held, wanted) = sides(selector);
            templates.iter().any(|template| template.paths().next().is_some())
                && !self.reads_identity(templates, parent)
                && (is_pinned() || held.is_empty() || wanted.is_empty())
        };
        let mut others = rule.link.iter().filter(|(selector, _)| *selector != replaced);
        others.all(|(selector, templates)| holds(selector) || may_be_left_out(selector, &templates.0))
    }

    pub(super) fn reads_identity(&self, templates: &[Template], parent: &Resource) -> bool {
        let words = &self.catalog.inference;
        let mut paths = templates.iter().flat_map(Template::paths);
        paths.any(|path| words.is_common_identity(&path.0) || words.names_own_type(&path.0[0], &parent.type_name))
    }

    /// The path itself, or one that the child fills in its place.
    fn is_same_argument(&self, selector: &Selector, child: &Resource, path: &[String]) -> bool {
        let words = &self.catalog.inference;
        let (Some((expected, blocks)), Some((found, own_blocks))) = (selector.path.0.split_last(), path.split_last())
        else {
            return false;
        };
        let is_variant =
            || same_word(words.stem(expected), words.stem(found)) && selector.select(child.object()).is_empty();
        blocks == own_blocks && (expected == found || is_variant())
    }
}
