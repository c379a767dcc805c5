//! The plan's changes in the order in which a reviewer should read them.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::{Edit, Report, Resource};
use crate::plan::{Action, Id};
use crate::sort::SmallSort;
use crate::text::natural_order;

pub const REVERTS: &str = "reverts a change made outside Terraform";

/// Riskiest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It does hidden damage, fails, or loses data.
    Harmful,
    Flagged,
    Destroys,
    Updates,
    Adds,
    TagsOnly,
    StateOnly,
}

#[derive(Debug, Clone)]
pub struct Entry<'r> {
    pub edit: Cow<'r, Edit>,
    /// The edit's, in natural order.
    pub resources: Vec<Id>,
    pub rank: Rank,
    /// "turns a protection off".
    pub flags: Vec<&'r str>,
}

/// An edit, and those that follow from it.
#[derive(Debug, Clone)]
pub struct Chapter<'r> {
    pub rank: Rank,
    pub lead: Entry<'r>,
    pub followers: Vec<Entry<'r>>,
}

impl<'r> Chapter<'r> {
    pub fn entries(&self) -> impl Iterator<Item = &Entry<'r>> {
        std::iter::once(&self.lead).chain(&self.followers)
    }
}

impl Entry<'_> {
    /// "~ 5 updated: retention_in_days".
    pub fn title(&self, report: &Report) -> String {
        let first = &report.resources[self.resources[0]];
        let are_all = |test: fn(&Resource) -> bool| self.resources.iter().all(|&id| test(&report.resources[id]));
        let (sign, word) = match first.action {
            Action::Read => (first.action.symbol(), "read at apply"),
            action if action.changes() => (action.symbol(), action.participle()),
            _ if are_all(|resource| resource.imported) => ("←", "imported"),
            _ if are_all(|resource| !resource.imported) => ("→", "moved"),
            _ => ("→", "moved or imported"),
        };
        let number = Some(self.resources.len()).filter(|&n| n > 1).map(|n| crate::text::number(n) + " ");
        let names = Some(&self.edit.attributes).filter(|names| !names.is_empty());
        let names = names.map(|names| format!(": {}", crate::text::short_list(names.iter().cloned(), 8)));
        format!("{sign} {}{word}{}", number.unwrap_or_default(), names.unwrap_or_default())
    }
}

impl Report {
    /// Every change has a part in it. Without diffs, the edits have no lines.
    pub fn chapters(&self) -> Vec<Chapter<'_>> {
        let entries = self.entries();
        let mut first_entry = HashMap::<Id, usize>::default();
        for (at, entry) in entries.iter().enumerate() {
            entry.resources.iter().for_each(|&id| _ = first_entry.entry(id).or_insert(at));
        }
        let origins = self.first_causes();
        let lead_of = |(at, entry): (usize, &Entry)| {
            let lead = |&id: &Id| {
                let attribute = self.resources[id].because_of.as_ref().and_then(|cause| cause.attribute.as_ref());
                let follows = origins[id] != id && attribute.is_none_or(|name| entry.edit.attributes.contains(name));
                first_entry.get(&origins[id]).copied().filter(|_| follows)
            };
            let first = lead(&entry.resources[0]);
            first.filter(|_| entry.resources.iter().all(|id| lead(id) == first)).unwrap_or(at)
        };
        let leads = Vec::from_iter(entries.iter().enumerate().map(lead_of));
        let is_lead = |at: usize| leads[at] == at || leads[leads[at]] != leads[at];
        let (mut chapters, mut followers) = (Vec::new(), HashMap::<usize, Vec<Entry>>::default());
        for (at, entry) in entries.into_iter().enumerate() {
            if is_lead(at) { chapters.push((at, entry)) } else { followers.entry(leads[at]).or_default().push(entry) }
        }
        let mut chapters = Vec::from_iter(chapters.into_iter().map(|(at, lead)| {
            let followers = followers.remove(&at).unwrap_or_default();
            let worst = followers.iter().map(|entry| entry.rank).filter(|rank| *rank <= Rank::Destroys);
            Chapter { rank: worst.fold(lead.rank, Rank::min), lead, followers }
        }));
        chapters.order_by_key(|chapter| chapter.rank);
        chapters
    }

    /// For each resource, the change at the start of its chain of causes. A create follows the delete that it matches.
    pub fn first_causes(&self) -> Vec<Id> {
        let mut causes =
            Vec::from_iter(self.resources.iter().map(|resource| Some(resource.because_of.as_ref()?.resource)));
        for (id, resource) in self.resources.iter().enumerate() {
            resource.created_as.iter().for_each(|&create| causes[create] = Some(id));
        }
        let mut origins = Vec::from_iter(0..causes.len());
        for start in 0..causes.len() {
            let mut chain = vec![start];
            // Taking each cause away ends a cycle, and keeps a chain from being walked twice.
            while let Some(cause) = chain.last().and_then(|&id| causes[id].take()) {
                chain.push(cause);
            }
            let origin = origins[chain[chain.len() - 1]];
            chain.into_iter().for_each(|id| origins[id] = origin);
        }
        origins
    }

    /// Riskiest first.
    fn entries(&self) -> Vec<Entry<'_>> {
        let claims = self.groups.iter().filter(|group| group.is_claim()).map(|group| group.resource);
        let harmful: HashSet<Id> = claims.chain(self.data_losses.iter().map(|loss| loss.resource)).collect();
        let reverted: HashMap<Id, &Vec<String>> =
            self.drift.iter().filter_map(|drift| Some((drift.resource?, &drift.reverted))).collect();
        let edits = match &self.diffs {
            Some(diffs) => diffs.edits.iter().map(Cow::Borrowed).collect(),
            None => Vec::from_iter(self.edits_by_name(&reverted).into_iter().map(Cow::Owned)),
        };
        let tags: HashSet<&String> = self.resources.iter().filter(|r| r.tags_only).flat_map(|r| &r.changed).collect();
        let order = |a: &Id, b: &Id| self.natural_order(*a, *b);
        let mut entries = Vec::from_iter(edits.into_iter().map(|edit| {
            let mut resources = edit.resources.clone();
            resources.order_by(order);
            let action = self.resources[resources[0]].action;
            let names: HashSet<&String> = edit.attributes.iter().collect();
            let is_in_edit = |name: &String| action != Action::Update || names.contains(name);
            let risks = resources.iter().flat_map(|&id| &self.resources[id].risks);
            let mut flags =
                Vec::from_iter(risks.filter(|risk| is_in_edit(&risk.attribute)).map(|risk| risk.label.as_str()));
            flags.order();
            flags.dedup();
            flags.extend(
                resources
                    .iter()
                    .filter_map(|id| reverted.get(id))
                    .any(|names| names.iter().any(is_in_edit))
                    .then_some(REVERTS),
            );
            let rank = match action {
                _ if edit.is_cosmetic => Rank::StateOnly,
                _ if resources.iter().any(|id| harmful.contains(id)) => Rank::Harmful,
                _ if !flags.is_empty() => Rank::Flagged,
                _ if resources.iter().all(|&id| self.resources[id].state_only) => Rank::StateOnly,
                Action::Update if !names.is_empty() && names.is_subset(&tags) => Rank::TagsOnly,
                Action::Update | Action::Other | Action::Forget | Action::ForgetAndCreate => Rank::Updates,
                Action::Create | Action::Read => Rank::Adds,
                Action::NoOp | Action::Unplanned => Rank::StateOnly,
                Action::Delete | Action::Replace | Action::ReplaceCreateFirst => Rank::Destroys,
            };
            drop(names);
            Entry { edit, resources, rank, flags }
        }));
        let rank = |entry: &Entry| {
            (
                entry.rank,
                std::cmp::Reverse(entry.flags.len()),
                self.resources[entry.resources[0]].action != Action::Delete,
            )
        };
        entries.order_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| order(&a.resources[0], &b.resources[0])));
        entries
    }

    /// Without values, changes are alike if they do the same to attributes of the same names, for the same reason.
    fn edits_by_name(&self, reverted: &HashMap<Id, &Vec<String>>) -> Vec<Edit> {
        let (mut edits, mut places, origins) = (Vec::<Edit>::new(), HashMap::default(), self.first_causes());
        let harmful: HashSet<Id> = self.groups.iter().map(|group| group.resource).collect();
        let leads: HashSet<Id> =
            origins.iter().enumerate().filter(|(id, origin)| id != *origin).map(|(_, origin)| *origin).collect();
        for (id, resource) in self.resources.iter().enumerate().filter(|(_, resource)| resource.is_touched()) {
            let is_follower = origins[id] != id;
            // What follows a replacement is forced by whatever names its parent.
            let names = if is_follower && resource.action != Action::Update { &[][..] } else { &resource.changed };
            let origin = (is_follower || leads.contains(&id)).then_some((origins[id], is_follower));
            let cause = self.replacement_of(id).filter(|_| !is_follower).map(|entry| {
                (entry.reason.as_str(), Vec::from_iter(entry.forces.iter().map(|force| (&force.before, &force.after))))
            });
            let risks = Vec::from_iter(resource.risks.iter().map(|risk| &risk.label));
            let standing = (
                risks,
                resource.state_only,
                harmful.contains(&id) && !is_follower,
                reverted.get(&id).is_some_and(|names| !names.is_empty()),
            );
            let at = *places.entry((resource.action, names, origin, cause, standing)).or_insert(edits.len());
            edits.extend((at == edits.len()).then(|| Edit { attributes: names.to_vec(), ..Edit::default() }));
            edits[at].resources.push(id);
        }
        edits
    }

    /// By workspace and address, with `_2` before `_10`.
    pub fn natural_order(&self, a: Id, b: Id) -> std::cmp::Ordering {
        let (a, b) = (&self.resources[a], &self.resources[b]);
        a.plan.cmp(&b.plan).then_with(|| natural_order(&a.address, &b.address))
    }

    /// The address, and what else happens to it than its action says.
    pub fn mention(&self, id: Id) -> String {
        let resource = &self.resources[id];
        let moved = resource.moved_from.as_ref().map(|from| format!(" (moved from {from})"));
        let imported = (resource.imported && resource.action.changes()).then_some(" (imported)");
        format!("{}{}{}", self.located(id), moved.unwrap_or_default(), imported.unwrap_or_default())
    }
}
