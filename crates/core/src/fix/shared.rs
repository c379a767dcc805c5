//! Fixes for two addresses, or an old and a new object, that mean one object.

use super::{Fix, Fixer, Stage, hcl};
use crate::catalog::Effect;
use crate::links::Edge;
use crate::plan::{Action, ID, Id};
use crate::prose;
use crate::simulation::harm::{Harm, Other, Remark};
use crate::text::{hcl_string, is_identifier};

/// Providers add 26 characters to a prefix, and few names may be longer than 63.
const LONGEST_PREFIX: usize = 32;

impl Fixer<'_> {
    /// For a collision. With `is_moved`, a move that ends it has been offered already.
    pub(super) fn make_room(&self, harm: &Harm, is_moved: bool) -> Vec<Fix> {
        let Some(other) = harm.sharing.as_ref().map(|sharing| sharing.other) else { return Vec::new() };
        let (asking, holding) = (self.resource(harm.parent), self.resource(harm.child));
        let mut fixes = Vec::new();
        match other {
            _ if is_moved => {}
            Other::Leaves if harm.parent == harm.child => {
                fixes.extend(self.new_name(harm).chain(self.delete_first(harm.parent)))
            }
            Other::Leaves => fixes.push(self.forget_and_import(harm).unwrap_or_else(|| {
                Fix::new(
                    Stage::ThisApply,
                    prose!("Change `{}` first, in an apply of its own", holding.address),
                    prose!(
                        "Leave `{}` as it is for that apply. Between the two, neither has the object.",
                        asking.address
                    ),
                )
            })),
            Other::Forgotten | Other::Kept => {
                fixes.extend(
                    self.pin_unknowns(harm.parent).into_iter().filter(|_| harm.remarks.contains(&Remark::KeyForeseen)),
                );
                fixes.extend(self.import(harm).into_iter().chain(self.new_name(harm)));
            }
            Other::Stays | Other::Arrives => {
                let title = prose!("Keep one of `{}` and `{}`, or make them differ", holding.address, asking.address);
                fixes.push(Fix::new(
                    Stage::Avoid,
                    title,
                    "Do not import the object to a second address: a delete at either would erase it.",
                ));
                fixes.extend(self.new_name(harm));
            }
        }
        if harm.is_race && other == Other::Leaves {
            let fix = Fix::new(
                Stage::ThisApply,
                "Apply again if it fails",
                "The old object is destroyed, with its contents, and the new one is missing between the two applies.",
            );
            fixes.push(self.command(fix, asking, "apply", &[]));
        }
        fixes
    }

    /// For an erasure.
    pub(super) fn keep_object(&self, harms: &[&Harm], is_moved: bool) -> Vec<Fix> {
        let Some(harm) = harms.first() else { return Vec::new() };
        let deleted = self.resource(harm.parent);
        let mut fixes = Vec::new();
        if harm.parent == harm.child {
            fixes.extend(self.delete_first(harm.parent));
        } else if !is_moved && deleted.action == Action::Delete && deleted.deposed.is_none() {
            let by_block =
                self.forget(deleted).map(|fix| Fix { catch: "The other address goes on managing it.".into(), ..fix });
            fixes.push(by_block.unwrap_or_else(|| {
                let fix = Fix::new(
                    Stage::Avoid,
                    "Drop the old address from the state, and keep the object",
                    "It changes the state at once. Plan again afterwards.",
                );
                self.command(fix, deleted, "state rm", &[hcl::reference(&deleted.address)])
            }));
        }
        fixes.extend(self.apply_again(deleted, harms));
        fixes
    }

    /// For two writers. The one that is only about to be added gives way.
    pub(super) fn one_writer(&self, harm: &Harm) -> Fix {
        let [ours, theirs] = [harm.parent, harm.child].map(|id| self.resource(id));
        let (dropped, kept) = if ours.exists() && !theirs.exists() { (theirs, ours) } else { (ours, theirs) };
        let title =
            prose!("Keep one writer: put what `{}` sets into `{}`, and take it out", dropped.address, kept.address);
        if !dropped.exists() {
            return Fix::new(Stage::ForGood, title, "It does not exist yet, so taking it out deletes nothing.");
        }
        let fix = Fix::new(
            Stage::ForGood,
            title,
            "Drop it from the state as you take it out. Deleting it would erase the object that both write.",
        );
        self.command(fix, dropped, "state rm", &[hcl::reference(&dropped.address)])
    }

    /// Another name, and a prefix where the provider can make names up. A constant suits only a block of one instance.
    pub(super) fn new_name(&self, harm: &Harm) -> impl Iterator<Item = Fix> {
        let (resource, words) = (self.resource(harm.parent), &self.world.catalog.inference);
        let parts = harm.sharing.iter().flat_map(|sharing| &sharing.parts);
        let named = parts
            .filter(|path| words.is_own_name(path, resource) && path.iter().all(|step| is_identifier(step)))
            .find_map(|path| {
                let old = path
                    .iter()
                    .fold(self.redactor.sides(resource).1, |spot, key| spot.items().next().unwrap_or(spot).key(key));
                Some((path, old.value.as_str().filter(|_| !self.redactor.hides_part_of(old))?))
            });
        let catch = "Whatever has the old name written out must change too. Plan again: what refers to the name is updated or replaced.";
        let edit = move |title: &'static str, path: &[String], name: String| {
            let (last, blocks) = path.split_last()?;
            let text = blocks
                .iter()
                .rev()
                .fold(format!("{last} = {}", hcl_string(&name)), |body, block| hcl::block(block, &body));
            Some(self.edit(Fix::new(Stage::ThisApply, title, catch), resource, text))
        };
        named.filter(|_| self.instance_count(resource) == 1).into_iter().flat_map(move |(path, name)| {
            let longest = self
                .world
                .types
                .facts(harm.parent, self.world.catalog)
                .find_map(|facts| facts.longest_prefix)
                .unwrap_or(LONGEST_PREFIX);
            let start: String = name.chars().take(longest.saturating_sub(1)).collect();
            let by_prefix = words.prefix_for(path, resource).filter(|_| harm.parent == harm.child).and_then(|prefix| {
                let fix = edit(
                    "Let the provider make the name up, so that each new one has its own",
                    prefix,
                    format!("{}-", start.trim_end_matches('-')),
                )?;
                Some(Fix { stage: Stage::ForGood, ..fix }.warn(prose!("Take `{}` out.", path.join("."))))
            });
            edit("Give the new one another name", path, format!("{name}2")).into_iter().chain(by_prefix)
        })
    }

    /// Only where nothing lives in it or holds it: with the delete first, that would be lost, or block.
    fn delete_first(&self, id: Id) -> Option<Fix> {
        let (world, resource) = (self.world, self.resource(id));
        let matters = |edge: Edge| {
            edge.link.inferred.is_some()
                || edge.link.matches.iter().any(|found| world.catalog.rules[found.rule].effect != Effect::None)
        };
        let is_its_own = |edge: &Edge| world.resource(edge.child).exists();
        let catch = "The object is missing for a moment. If the new plan still shows `+/-`, it inherits the setting from a resource that depends on it: take it out there too.";
        let fix = Fix::new(Stage::ForGood, "Delete the old one first", catch);
        let is_free =
            resource.action == Action::ReplaceCreateFirst && !world.links.children(id).filter(is_its_own).any(matters);
        is_free.then(|| self.edit(fix, resource, hcl::lifecycle("create_before_destroy = false")))
    }

    /// Between a type and its newer name, where `moved` may not work.
    fn forget_and_import(&self, harm: &Harm) -> Option<Fix> {
        let (forget, import) = (self.forget(self.resource(harm.child))?, self.import(harm)?);
        let hcl = forget.hcl.zip(import.hcl).map(|(forget, import)| format!("{forget}\n\n{import}"));
        Some(Fix { title: "Hand the object over to the new address".into(), hcl, ..import })
    }

    /// The object that stays can serve the new address, if its id is what its provider imports by.
    fn import(&self, harm: &Harm) -> Option<Fix> {
        let (asking, holding) = (self.resource(harm.parent), self.resource(harm.child));
        let id = self.redactor.sides(holding).0.key(ID);
        let is_alike = self.world.types.of(harm.parent).family() == self.world.types.of(harm.child).family();
        let is_plain =
            !self.world.catalog.inference.is_attachment(&holding.type_name) && !self.redactor.hides_part_of(id);
        let id = id.value.as_str().filter(|_| is_plain && asking.action == Action::Create && is_alike)?;
        let catch = "A few types are imported by another id: see the provider's page. If an argument that forces replacement differs, the new plan replaces it.";
        let lines = format!("to = {}\nid = {}", hcl::reference(&asking.address), hcl_string(id));
        let fix = Fix::new(Stage::Avoid, "Import the object that is already there", catch)
            .at(hcl::ROOT, hcl::block("import", &lines));
        Some(self.since("1.5", fix, asking))
    }
}
