//! What differs from the plan that was approved. It compares redacted text, so nothing about a secret is kept.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::{Departed, Departure, Diffs, Report, SinceBaseline, ValueChange};
use crate::plan::{Action, Id};
use crate::prose;
use crate::prose::Prose;
use crate::redact::{Redacted, SENSITIVE, redacted};
use crate::sort::SmallSort;
use crate::text::{count, list};

/// So much of a long value stays on each side of its difference.
const CONTEXT: usize = 60;
/// Beyond so many pairs, workspaces are matched by their labels alone.
const MOST_PAIRS: usize = 2_500;

/// What a plan does to a resource or an output.
#[derive(Clone, Copy, Default)]
struct Planned<'r> {
    action: Action,
    resource: Option<Id>,
    moved_from: Option<&'r str>,
    is_imported: bool,
    changes: &'r [ValueChange],
}

/// By address, in the report's order.
type Workspace<'r> = Vec<(String, Planned<'r>)>;

fn workspaces<'r>(report: &'r Report, diffs: &'r Diffs) -> Vec<Workspace<'r>> {
    let mut all = vec![Workspace::new(); report.plans.len()];
    for (id, resource) in report.resources.iter().enumerate() {
        let values = diffs.resources.binary_search_by_key(&id, |values| values.resource).ok();
        let deposed = resource.deposed.as_ref().map(|key| format!(" (deposed {key})")).unwrap_or_default();
        let planned = Planned {
            action: resource.action,
            resource: Some(id),
            moved_from: resource.moved_from.as_deref(),
            is_imported: resource.imported,
            changes: values.map_or(&[], |at| &diffs.resources[at].changes),
        };
        all[resource.plan].push((format!("{}{deposed}", resource.address), planned));
    }
    for (output, diff) in report.outputs.iter().zip(&diffs.outputs) {
        let planned = Planned { action: output.action, changes: &diff.changes, ..Planned::default() };
        all[output.plan].push((format!("output.{}", output.name), planned));
    }
    all
}

/// For each workspace of `now`, that of `approved`. Files are often kept in another folder, or under another name.
fn partners(labels: [Vec<&str>; 2], [now, approved]: [&[Workspace]; 2]) -> Vec<Option<usize>> {
    let [own, theirs] = labels.map(|mut labels| {
        while let Some((folder, _)) = labels.first().and_then(|label| label.split_once('/')) {
            let inside = labels.iter().map(|label| label.strip_prefix(folder)?.strip_prefix('/'));
            let Some(inside) = inside.collect() else { break };
            labels = inside;
        }
        labels
    });
    let mut free: HashMap<&str, usize> = theirs.into_iter().zip(0..).collect();
    let mut partners = Vec::from_iter(own.iter().map(|label| free.remove(label)));
    let unpaired = Vec::from_iter((0..now.len()).filter(|&at| partners[at].is_none()));
    let mut pairs = Vec::new();
    for &at in unpaired.iter().filter(|_| unpaired.len() * free.len() <= MOST_PAIRS) {
        let addresses: HashSet<&String> = now[at].iter().map(|(address, _)| address).collect();
        let shared = |other: usize| approved[other].iter().filter(|(address, _)| addresses.contains(address)).count();
        pairs.extend(free.values().map(|&other| (Reverse(shared(other)), at, other)));
    }
    pairs.order();
    let mut taken = HashSet::default();
    for (_, at, other) in pairs {
        if partners[at].is_none() && taken.insert(other) {
            partners[at] = Some(other);
        }
    }
    partners
}

/// `hide` hides what only one of the two plans knows to be secret.
pub fn compare(
    now: (&Report, &Diffs),
    approved: (&Report, &Diffs),
    hide: &dyn Fn(Redacted) -> Redacted,
) -> SinceBaseline {
    let [own, theirs] = [now, approved].map(|(report, diffs)| workspaces(report, diffs));
    let labels = [now.0, approved.0].map(|report| report.plans.iter().map(|plan| plan.label.as_str()).collect());
    let partners = partners(labels, [&own, &theirs]);
    let (mut since, none) = (SinceBaseline::default(), Workspace::new());
    for ((workspace, plan), partner) in own.iter().zip(&now.0.plans).zip(&partners) {
        since.add_workspace(&plan.label, workspace, partner.map_or(&none, |at| &theirs[at]), hide);
    }
    let paired: HashSet<&usize> = partners.iter().flatten().collect();
    for (at, plan) in approved.0.plans.iter().enumerate().filter(|(at, _)| !paired.contains(at)) {
        since.add_workspace(&plan.label, &none, &theirs[at], hide);
    }
    since
}

impl Planned<'_> {
    fn is_touched(&self) -> bool {
        self.action.changes() || self.moved_from.is_some() || self.is_imported
    }
}

impl SinceBaseline {
    fn add_workspace(
        &mut self,
        label: &str,
        now: &Workspace,
        approved: &Workspace,
        hide: &dyn Fn(Redacted) -> Redacted,
    ) {
        let mut earlier: HashMap<&String, Planned> = approved.iter().map(|(address, then)| (address, *then)).collect();
        let mut pairs = Vec::from_iter(now.iter().map(|(address, now)| (address, earlier.remove(address), Some(*now))));
        pairs.extend(approved.iter().filter_map(|(address, _)| Some((address, Some(earlier.remove(address)?), None))));
        for (address, then, now) in pairs {
            let (then, now) = (then.unwrap_or_default(), now.unwrap_or_default());
            let has_secret = |planned: &Planned| planned.changes.iter().any(|change| change.is_sensitive);
            self.not_compared.extend((has_secret(&then) && has_secret(&now)).then(|| address.clone()));
            let attributes = departed(then, now, hide);
            if attributes.is_empty() && (then.action == now.action || !(then.is_touched() || now.is_touched())) {
                continue;
            }
            match (then.is_touched(), now.is_touched()) {
                _ if then.resource.or(now.resource).is_none() => {}
                (false, _) => self.added.push(address.clone()),
                (_, false) => self.removed.push(address.clone()),
                _ => self.changed.push(address.clone()),
            }
            let (address, plan) = (address.clone(), label.to_owned());
            self.departures.push(Departure {
                address,
                plan,
                resource: now.resource,
                approved: then.action,
                now: now.action,
                attributes,
            });
        }
    }

    /// The verdict's first sentences.
    pub fn sentences(&self) -> [Prose; 2] {
        let resources = self.added.len() + self.removed.len() + self.changed.len();
        let parts = [
            (self.added.len(), "new change"),
            (self.changed.len(), "altered change"),
            (self.removed.len(), "dropped change"),
            (self.departures.len().saturating_sub(resources), "altered output"),
        ];
        let parts = Vec::from_iter(parts.into_iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(n, noun)));
        let first = match parts.is_empty() {
            true => "No difference from the approved plan was found.".into(),
            false => prose!("It differs from the approved plan: {}.", list(&parts)),
        };
        let places = match Prose::short_list(self.not_compared.iter().map(Prose::code), 3) {
            none if none.is_empty() => none,
            places => prose!(" Both plans write a sensitive one in {}.", places),
        };
        [first, prose!("Sensitive values cannot be compared, nor those known only after apply.{}", places)]
    }
}

fn departed(then: Planned, now: Planned, hide: &dyn Fn(Redacted) -> Redacted) -> Vec<Departed> {
    // What the apply leaves counts, and not what it starts from.
    let result = |change: &'_ ValueChange| {
        (change.path.clone(), change.after.clone(), change.before.clone().filter(|_| change.after.is_none()))
    };
    let [only_then, only_now] = [(then, now), (now, then)].map(|(own, other)| {
        let known: HashSet<_> = other.changes.iter().map(result).collect();
        Vec::from_iter(own.changes.iter().filter(|change| !known.contains(&result(change))))
    });
    let mut earlier = HashMap::<&Redacted, Vec<&ValueChange>>::default();
    only_then.iter().rev().for_each(|change| earlier.entry(&change.path).or_default().push(change));
    let mut all = Vec::new();
    let mut add = |change: &ValueChange, values: [&Option<Redacted>; 2], is_sensitive: bool| {
        let shown = |text: Redacted| if is_sensitive { SENSITIVE.into() } else { hide(text) };
        let [approved, now] = values.map(|value| value.clone().map(shown));
        all.push(Departed { path: hide(change.path.clone()), approved, now });
    };
    for change in only_now {
        // An item that a list gains or loses takes no other's place.
        let partner = earlier.get_mut(&change.path).and_then(|all| {
            all.pop_if(|other| other.before == change.before || (other.before.is_some() && other.after.is_some()))
        });
        let is_sensitive = change.is_sensitive || partner.is_some_and(|other| other.is_sensitive);
        add(change, [partner.map_or(&change.before, |other| &other.after), &change.after], is_sensitive);
    }
    for change in only_then.iter().filter_map(|change| earlier.get_mut(&change.path)?.pop()) {
        add(change, [&change.after, &change.before], change.is_sensitive);
    }
    if then.moved_from != now.moved_from || then.is_imported != now.is_imported {
        let word = |planned: Planned, moved: &'static str| {
            planned.moved_from.map(|_| moved).or(planned.is_imported.then_some("imported")).map(Redacted::from)
        };
        let moved = if then.moved_from.is_some() { "moved from another address" } else { "moved" };
        let (approved, now) = (word(then, "moved"), word(now, moved));
        all.push(Departed { path: "(in the state)".into(), approved, now });
    }
    all
}

impl Departure {
    /// "updated, and was approved as unchanged".
    pub fn words(&self) -> String {
        match (self.approved.participle(), self.now.participle()) {
            (then, now) if then == now && self.approved != self.now => format!("{now}, but not in the approved order"),
            (then, now) if then == now => format!("{now}, but not as approved"),
            (then, now) => format!("now {now}, approved as {then}"),
        }
    }
}

impl Departed {
    /// "retention_in_days: approved 30, now 7".
    pub fn text(&self) -> Redacted {
        let [approved, now] = [&self.approved, &self.now].map(|value| value.clone().unwrap_or("(not set)".into()));
        let [approved, now] = Redacted::differences(&approved, &now, CONTEXT);
        redacted!(&self.path, ": approved ", approved, ", now ", now)
    }
}

impl Report {
    /// Those that differ alike are together.
    pub fn departures(&self) -> Vec<Vec<&Departure>> {
        let (mut alike, mut places) = (Vec::<Vec<&Departure>>::new(), HashMap::default());
        for each in self.since_baseline.iter().flat_map(|since| &since.departures) {
            let at = *places.entry((each.approved, each.now, &each.attributes)).or_insert(alike.len());
            alike.resize_with(alike.len().max(at + 1), Vec::new);
            alike[at].push(each);
        }
        let is_risky = |each: &Departure| each.resource.is_some_and(|id| !self.resources[id].risks.is_empty());
        alike.order_by_key(|alike| (!is_risky(alike[0]), alike[0].now));
        alike
    }
}
