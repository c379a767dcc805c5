//! Edits that make Terraform replace a child whenever it replaces the parent.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::safety::Watch;
use super::{Fix, Fixer, Stage, hcl};
use crate::catalog::rule::Event;
use crate::links::linking_paths;
use crate::plan::{ID, Id, Instance, Resource};
use crate::prose;

use crate::simulation::follow::link_replaces_child;
use crate::simulation::harm::Harm;
use crate::text::count;

/// Only a value that a replacement makes unknown lets Terraform see it.
pub fn id_changes(resource: &Resource) -> bool {
    resource.before.entry(ID).is_some()
        && (!resource.action.replaces() || resource.before.get(ID) != resource.after().get(ID))
}

pub fn triggered_by(reference: &str) -> String {
    hcl::lifecycle(&format!("replace_triggered_by = [{reference}]"))
}

impl Fixer<'_> {
    /// One edit for each block of children. Like edits are merged.
    pub(super) fn bind(&self, harms: &[&Harm], catch: &'static str) -> Vec<Fix> {
        let mut blocks = BTreeMap::<(String, String), Vec<&Harm>>::new();
        for harm in harms {
            let pair = (self.resource(harm.child).block(), self.resource(harm.linked_parent).block());
            blocks.entry(pair).or_default().push(harm);
        }
        let mut fixes: Vec<Fix> = Vec::new();
        let mut places = HashMap::default();
        for fix in blocks.values().filter_map(|harms| self.binding(harms, catch)) {
            let at = *places.entry((fix.hcl.clone(), fix.catch.to_string(), fix.safe)).or_insert(fixes.len());
            let Some(known) = fixes.get_mut(at) else {
                fixes.push(fix);
                continue;
            };
            let is_new = known.place.last() != fix.place.last();
            known.place.extend(fix.place.into_iter().filter(|_| is_new));
            known.work.edits.extend(fix.work.edits);
            known.work.covers.extend(fix.work.covers);
        }
        fixes
    }

    /// The edit for instances of one block.
    fn binding(&self, harms: &[&Harm], catch: &'static str) -> Option<Fix> {
        let harm = *harms.first()?;
        let child = self.resource(harm.child);
        // A parent that refers to its child cannot also come before it.
        if self.world.plans.refers_to(self.resource(harm.parent), child) {
            return None;
        }
        // `replace_triggered_by` sees only its own module.
        let mut chain = std::iter::once(harm.parent).chain(harm.via.iter().copied());
        let fix = match chain.find(|&id| self.resource(id).module() == child.module()) {
            Some(anchor) => self.trigger(anchor, harms),
            None if harm.event == Event::Update => None,
            None => self.link_by_id(harm).or_else(|| self.relay(harms)),
        }?;
        let is_left_out = harms.iter().any(|harm| self.world.plans.leaves_out(self.resource(harm.child)));
        let mut fix = fix.covering(harms.iter().map(|harm| harm.child));
        fix.work.replaces = true;
        let fix = fix.warn(if is_left_out { "Plan without `-target`, or it has no effect." } else { "" }).warn(catch);
        let doubt = harms.iter().find_map(|harm| self.doubt_about_child(harm));
        Some(Fix { unsafe_because: doubt.or(fix.unsafe_because), ..fix }.safe_unless(None))
    }

    fn trigger(&self, anchor: Id, harms: &[&Harm]) -> Option<Fix> {
        let harm = *harms.first()?;
        let (parent, child) = (self.resource(anchor), self.resource(harm.child));
        let is_paired = harms.iter().all(|harm| self.resource(harm.child).key() == parent.key())
            && self.keys_pair_up(child, Instance::of(parent), Instance::of(child));
        let bystanders = if is_paired { 0 } else { self.bystanders(Instance::of(child), harms) };
        if let Some(by_id) = (bystanders > 0).then(|| self.link_by_id(harm)).flatten() {
            return Some(by_id);
        }
        let reference = if is_paired {
            hcl::reference(parent.local_block()) + Instance::of(parent).own_key()
        } else {
            hcl::reference(parent.local_address())
        };
        let (title, attribute, limit) = match harm.event {
            Event::Update => ("Replace it whenever the parent changes", "", ""),
            _ if id_changes(parent) => ("Replace it whenever the parent is replaced", ".id", ""),
            _ => ("Replace it whenever the parent changes", "", "It also fires when the parent is only updated."),
        };
        let fix = self.spare(bystanders, harm, Fix::new(Stage::ForGood, title, limit))?;
        let watch = Watch {
            block: parent.local_block(),
            key: (!is_paired).then(|| parent.key()),
            fires_on_update: attribute.is_empty(),
        };
        let fix = self.since("1.2", self.edit(fix, child, triggered_by(&(reference + attribute))), child);
        Some(fix.safe_unless(self.doubt_about_trigger(child, &watch, harms)))
    }

    /// How many instances of the children's block, or of the module call that holds them, are unharmed.
    pub(super) fn bystanders(&self, user: Instance, harms: &[&Harm]) -> usize {
        let Some(child) = harms.first().map(|harm| self.resource(harm.child)) else { return 0 };
        let instances = if user.module == child.module() {
            self.world.plans.starting_with(child.workspace, &user.with("[")).len()
        } else {
            self.instance_count(child)
        };
        instances.saturating_sub(harms.len())
    }

    /// A trigger that replaces unharmed instances says so, and is not offered if they hold data.
    pub(super) fn spare(&self, bystanders: usize, harm: &Harm, fix: Fix) -> Option<Fix> {
        let holds_data = self.world.types.facts(harm.child, self.world.catalog).any(|facts| facts.holds.is_some());
        let others = match bystanders {
            0 => return Some(fix),
            _ if holds_data => return None,
            known => count(known, "other instance"),
        };
        Some(fix.warn(prose!("It watches this one parent, and also replaces the block's {}.", others)))
    }

    /// Where the child's argument holds what is also the parent's `id`, reading it from there is all it takes.
    fn link_by_id(&self, harm: &Harm) -> Option<Fix> {
        let (linked, child) = (self.resource(harm.linked_parent), self.resource(harm.child));
        let id = linked.before.get(ID).as_str().filter(|_| id_changes(linked) && harm.event != Event::Update)?;
        let edge = self.world.links.between(harm.linked_parent, harm.child)?;
        let paths = linking_paths(self.world.plans, self.world.catalog, edge, harm.rule);
        let takes_id = |path: &&Vec<String>| path.len() == 1 && child.before.get(&path[0]).as_str() == Some(id);
        let path = paths.iter().find(takes_id).filter(|_| link_replaces_child(self.world, edge))?;
        let title = "Link by the parent's `id`, not by its name";
        let config = self.world.plans.config_of(child);
        if let Some((source, relink)) = config.source.as_ref().zip(self.relink(linked, child, path)) {
            let catch = prose!(
                "It takes the place of the name at {}. The value stays the same, so this edit changes nothing by itself.",
                source.location(relink.span).to_string()
            );
            // A key in the reference may be a secret.
            let text = if relink.text.contains('"') { self.redactor.text(&relink.text).into() } else { relink.text };
            let fix =
                Fix::new(Stage::ForGood, title, catch).at(hcl::module_place(&config.address_of(relink.module)), text);
            return Some(fix.with_edits(child, relink.edits).safe_unless(relink.doubt));
        }
        let catch = prose!(
            "Write it where the name is read now: in the argument, output, local or module call that feeds `{}`. \
             The value stays the same, so this edit changes nothing by itself.",
            self.redactor.key(&path[0])
        );
        let doubt = match config.source {
            Some(_) => "No single reference in your own code gives the name.",
            None => "Only the source shows where the name is read, and what else reads it there.",
        };
        let fix = Fix::new(Stage::ForGood, title, catch).doubted(doubt);
        let with_key = |fix: Fix, source: Instance| {
            fix.warn(if source.key.is_empty() {
                ""
            } else {
                "If an expression picks the instance now, keep it in place of the key shown here."
            })
        };
        Some(match self.export(linked, child).filter(|export| export.new_outputs.is_empty()) {
            Some(export) if linked.module() != export.source.module => {
                let text = export.expression(&hcl::index(export.source.key));
                with_key(fix, export.source).at(hcl::module_place(export.source.module), text)
            }
            _ => {
                let text = hcl::reference(linked.local_address()) + ".id";
                self.in_code_of(
                    linked,
                    with_key(fix, Instance::of(linked)).at(hcl::module_place(linked.module()), text),
                )
            }
        })
    }
}
