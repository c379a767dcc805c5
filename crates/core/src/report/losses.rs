//! The data and the network addresses that go, whether the plan announces it or not.

use std::collections::{BTreeMap, BTreeSet};

use super::{Loss, Report, Writer};
use crate::catalog::{Effect, Kind};
use crate::plan::{Action, ID, Id};
use crate::prose;
use crate::prose::Prose;
use crate::redact::Redacted;
use crate::simulation::harm::Harm;
use crate::text::{count, list, printable};

const LONGEST_NAME: usize = 120;

impl Writer<'_> {
    /// What the cloud calls the object. `None` if that is secret.
    pub(super) fn real_name(&self, id: Id) -> Option<Redacted> {
        let (resource, words) = (self.resource(id), &self.facts.catalog.inference);
        let (before, _) = self.redactor.sides(resource);
        let listed = words
            .real_names
            .iter()
            .map(|path| path.0.iter().fold(before, |spot, key| spot.items().next().unwrap_or(spot).key(key)));
        let mut own = Vec::new();
        words.each_identity(resource, |attribute, _| own.push(attribute));
        own.sort_by_key(|attribute| (!words.names_own_type(attribute, &resource.type_name), *attribute != ID));
        let mut spots = listed.chain(own.into_iter().map(|attribute| before.key(attribute)));
        let name = spots.find(|spot| spot.value.scalar().is_some() && spot.embedded().is_none())?;
        Some(self.redactor.scalar(name)?.cut_end(LONGEST_NAME))
    }

    pub(super) fn add_losses(&self, report: &mut Report) {
        let is_deleted = |harm: &&Harm| {
            harm.is_claim()
                && harm.kind() != Kind::Blocked
                && harm.rule_in(self.facts.catalog).is_some_and(|rule| rule.effect == Effect::Deletes)
        };
        let swept = self.assessment.harms.iter().filter(is_deleted).map(|harm| (harm.child, harm.is_supposed));
        let doomed = self.assessment.doomed.iter().map(|&id| (id, self.assessment.supposed.contains(&id)));
        let gone: BTreeSet<(Id, bool)> = doomed.chain(swept).collect();
        for (id, is_what_if) in gone {
            let (resource, facts) = (self.resource(id), || self.facts.types.facts(id, self.facts.catalog));
            let loss = |noun: &String| Loss {
                address: resource.address.to_string(),
                resource: id,
                noun: printable(noun).into_owned(),
                name: self.real_name(id),
                comes_back: resource.action != Action::Delete || self.assessment.moves.destination(id).is_some(),
                is_held_back: self.assessment.outcome.spared.contains(&id),
                is_what_if,
            };
            report.data_losses.extend(facts().find_map(|facts| facts.holds.as_ref()).map(loss));
            report.address_losses.extend(facts().find_map(|facts| facts.address.as_ref()).map(loss));
        }
    }
}

/// "Destroys 3 databases." What a what-if adds is told apart from what the plan does.
pub(super) fn sentences(report: &Report) -> Vec<Prose> {
    let with_data: BTreeSet<Id> = report.data_losses.iter().map(|loss| loss.resource).collect();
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
