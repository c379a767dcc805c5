//! The data and the network addresses that go, whether the plan announces it or not.

use std::collections::{BTreeMap, BTreeSet};

use super::{Loss, Report, Writer};
use crate::catalog::accept::Item;
use crate::catalog::review::Recovery;
use crate::catalog::template::Path;
use crate::catalog::{Effect, Kind};
use crate::links::Facts;
use crate::plan::{Action, ID, Id};
use crate::prose;
use crate::prose::Prose;
use crate::redact::{Redacted, Redactor, SENSITIVE, Spot};
use crate::simulation::harm::Harm;
use crate::sort::{Gather, SmallSort};
use crate::text::{count, list, printable};

const LONGEST_NAME: usize = 120;

/// The value at a path, through the first item of each list on the way.
fn spot_at<'v>(start: Spot<'v>, path: &Path) -> Spot<'v> {
    path.0.iter().fold(start, |spot, key| spot.items().next().unwrap_or(spot).key(key))
}

/// What the cloud calls the object. `None` if that is secret.
pub(crate) fn real_name(facts: Facts, redactor: &Redactor, id: Id) -> Option<Redacted> {
    let (resource, words) = (&facts.plans.resources[id], &facts.catalog.inference);
    let (before, after) = redactor.sides(resource);
    let object = if resource.exists() { before } else { after };
    let own = || {
        let mut own = Vec::new();
        words.each_identity(resource, |attribute, _| own.push(attribute));
        own.order_by_key(|attribute| (!words.names_own_type(attribute, &resource.type_name), *attribute != ID));
        own.into_iter().map(|attribute| object.key(attribute))
    };
    let is_name = |spot: &Spot| {
        spot.value.scalar().is_some_and(|text| text.contains(char::is_alphanumeric)) && spot.embedded().is_none()
    };
    let name =
        words.real_names.iter().map(|path| spot_at(object, path)).find(is_name).or_else(|| own().find(is_name))?;
    Some(redactor.scalar(name)?.cut_end(LONGEST_NAME))
}

impl Writer<'_> {
    /// How its data can be had back, and who says so.
    fn recovery(&self, id: Id, is_swept: bool) -> (Prose, Option<String>) {
        let (resource, names) = (self.resource(id), &self.facts.types.of(id).names);
        let before = self.redactor.sides(resource).0;
        let told = |recovery: &Recovery| {
            let mut text = String::new();
            for (words, path) in &recovery.how.0 {
                text += &printable(words);
                if let Some(spot) = path.as_ref().map(|path| spot_at(before, path)) {
                    spot.value.scalar()?;
                    let value = self.redactor.scalar(spot).unwrap_or(SENSITIVE.into()).cut_end(LONGEST_NAME);
                    // It must not end the code that it stands in.
                    text += &value.replace('`', "'");
                }
            }
            Some((
                Prose::join([Prose::read(text.replace(" 1 days", " 1 day")), self.lost_along(id)], " "),
                recovery.source.clone(),
            ))
        };
        // The settings speak of its own delete, and not of its parent's.
        let fits = |entry: &&Recovery| !is_swept && entry.types.matches(names) && entry.applies_to(&resource.before);
        let found = self.facts.catalog.recoveries.iter().filter(fits).find_map(told);
        found.unwrap_or(("The plan shows no way to get it back.".into(), None))
    }

    /// A snapshot is of no use without its key, nor a backup without its server.
    fn lost_along(&self, id: Id) -> Prose {
        let holds_data =
            |parent: &Id| self.facts.types.facts(*parent, self.facts.catalog).any(|facts| facts.holds.is_some());
        let parents = self.facts.links.parents(id).map(|edge| edge.parent);
        let gone =
            parents.filter(|parent| self.assessment.doomed.binary_search(parent).is_ok()).filter(holds_data).min();
        gone.map(|parent| {
            prose!(
                "It depends on `{}`, which is destroyed too: that may rule out any way back.",
                self.resource(parent).address
            )
        })
        .unwrap_or_default()
    }

    pub(super) fn add_losses(&self, report: &mut Report) {
        let is_deleted = |harm: &&Harm| {
            harm.is_claim()
                && harm.kind() != Kind::Blocked
                && harm.rule_in(self.facts.catalog).is_some_and(|rule| rule.effect == Effect::Deletes)
        };
        let swept = self.assessment.harms.iter().filter(is_deleted).map(|harm| (harm.child, harm.is_supposed));
        let doomed = self.assessment.doomed.iter().map(|&id| (id, self.assessment.supposed.contains(&id)));
        let gone: BTreeSet<(Id, bool)> = doomed.chain(swept).gather();
        for (id, is_what_if) in gone {
            let (resource, facts) = (self.resource(id), || self.facts.types.facts(id, self.facts.catalog));
            let loss = |noun: &String| Loss {
                address: resource.address.to_string(),
                resource: id,
                noun: printable(noun).into_owned(),
                name: real_name(self.facts, self.redactor, id),
                recovery: None,
                recovery_source: None,
                accepted: self.facts.catalog.accepts(Item::Loss(&resource.address)),
                comes_back: resource.action != Action::Delete || self.assessment.moves.destination(id).is_some(),
                is_held_back: self.assessment.outcome.spared.contains(&id),
                is_what_if,
            };
            report.data_losses.extend(facts().find_map(|facts| facts.holds.as_ref()).map(|noun| {
                let (how, recovery_source) = self.recovery(id, self.assessment.doomed.binary_search(&id).is_err());
                Loss { recovery: Some(how), recovery_source, ..loss(noun) }
            }));
            report.address_losses.extend(facts().find_map(|facts| facts.address.as_ref()).map(loss));
        }
    }
}

/// "Destroys 3 databases." What a what-if adds is told apart from what the plan does.
pub(super) fn sentences(report: &Report) -> Vec<Prose> {
    let with_data: BTreeSet<Id> = report.data_losses.iter().map(|loss| loss.resource).gather();
    let mut sentences = Vec::new();
    let own = if report.what_if.is_empty() { "Destroys" } else { "The plan itself destroys" };
    for (is_what_if, is_held_back, destroys, will) in [
        (true, false, "Would destroy", "would"),
        (true, true, "Once the apply gets through, it would destroy", "would later"),
        (false, false, own, "will"),
        (false, true, "Once the apply gets through, it destroys", "will later"),
    ] {
        let tally = |losses: &mut dyn Iterator<Item = &Loss>| {
            let mut nouns = BTreeMap::<String, usize>::new();
            losses
                .filter(|loss| (loss.is_what_if, loss.is_held_back) == (is_what_if, is_held_back))
                .for_each(|loss| *nouns.entry(loss.noun.clone()).or_default() += 1);
            nouns
        };
        let released =
            report.address_losses.iter().filter(|loss| !loss.comes_back && !with_data.contains(&loss.resource));
        let things = tally(&mut report.data_losses.iter().chain(released));
        let things: Vec<String> = things.into_iter().map(|(noun, n)| count(n, &noun)).collect();

        sentences.extend((!things.is_empty()).then(|| prose!("{} {}.", destroys, list(&things))));
        let renumbered = tally(&mut report.address_losses.iter().filter(|loss| loss.comes_back));
        sentences.extend(renumbered.into_iter().map(|(noun, n)| match n {
            1 => prose!("The {} {} get a new address.", noun, will),
            _ => prose!("{} {} get new addresses.", count(n, &noun), will),
        }));
    }
    sentences
}
