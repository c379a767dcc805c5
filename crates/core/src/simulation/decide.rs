//! Which rule speaks for a link, and on what assumptions.

use super::mirror::is_mirrored;
use super::world::World;

use std::net::IpAddr;

use ipnet::IpNet;

use super::cache::RulePart;
use super::harm::{Assumption, Remark};
use crate::catalog::condition::{Condition, Expected};
use crate::catalog::rule::{Event, Rule};
use crate::catalog::sign::Sign;
use crate::catalog::template::Path;
use crate::catalog::{Confidence, Effect};
use crate::links::{Edge, Indirect, Reach};
use crate::plan::address::short_name;
use crate::plan::provider::Setting;
use crate::plan::{Id, Resource};
use crate::sort::SmallSort;
use crate::text::printable;
use crate::value::{Texts, Value};
use crate::version::Range;

#[derive(Debug, Clone)]
pub struct Decision {
    pub effect: Effect,
    pub confidence: Confidence,
    /// `None` for inference.
    pub rule: Option<usize>,
    pub sign: Option<Sign>,
    pub remarks: Vec<Remark>,
}

impl Decision {
    pub fn by_sign(sign: Sign, effect: Effect, confidence: Confidence) -> Self {
        Self { effect, confidence, rule: None, sign: Some(sign), remarks: Vec::new() }
    }

    pub fn doubt(&mut self, remark: Remark) {
        self.confidence = self.confidence.weakest(Confidence::Likely);
        self.remarks.push(remark);
    }
}

fn reach_remark(reach: Reach) -> Vec<Remark> {
    if reach == Reach::Home { Vec::new() } else { vec![Remark::Reach(reach)] }
}

/// Each rule that applies, in order. `assumed` gathers what was assumed on the way, also to pass a rule over.
pub fn decisions<'d>(
    world: &'d World,
    edge: Edge<'d>,
    event: Event,
    assumed: &'d mut Vec<Assumption>,
) -> impl Iterator<Item = Decision> {
    edge.link.matches.iter().filter_map(move |found| {
        let rule = &world.catalog.rules[found.rule];
        if !rule.applies_on(event)
            || (event == Event::Delete && is_mirrored(world, edge, rule))
            || !conditions_hold(world, found.rule, edge, assumed)
        {
            return None;
        }
        let mut decision = Decision {
            effect: rule.effect,
            confidence: rule.confidence.weakest(found.reach.confidence()),
            rule: Some(found.rule),
            sign: None,
            remarks: reach_remark(found.reach),
        };
        if rule.by_name && event == Event::Delete && world.links.is_retired(edge.parent) {
            decision.effect = Effect::Detaches;
            decision.doubt(Remark::NameRetired);
        } else if edge.link.inferred.is_some() {
            decision.doubt(Remark::OtherForm);
        }
        assumed.iter().for_each(|assumption| decision.doubt(Remark::Assumption(assumption.clone())));
        Some(decision)
    })
}

/// What the parent's delete does to the child. A cascade does not ask a guard flag, so there `deletes` wins.
pub fn on_delete(world: &World, edge: Edge, in_cascade: bool) -> Option<Decision> {
    if let Some(inferred) = edge.link.inferred.as_ref().filter(|inferred| !inferred.has_rule) {
        let mut remarks = reach_remark(inferred.reach);
        remarks.extend(inferred.is_undecided().then_some(Remark::Undecided));
        return Some(Decision {
            remarks,
            ..Decision::by_sign(inferred.outcome_sign(), inferred.effect(), inferred.confidence())
        });
    }
    match edge.link.indirect.as_deref() {
        Some(Indirect::Guest) => return Some(Decision::by_sign(Sign::Guest, Effect::Deletes, Confidence::Likely)),
        // What an update removes says nothing of a replacement that is only supposed.
        Some(Indirect::SecondWriter { .. }) => {
            let decision = Decision::by_sign(Sign::SecondWriter, Effect::Detaches, Confidence::Likely);
            return world.resource(edge.parent).action.deletes().then_some(decision);
        }
        None => {}
    }
    let mut assumed = Vec::new();
    let mut decisions = decisions(world, edge, Event::Delete, &mut assumed);
    let first = decisions.next()?;
    if first.confidence == Confidence::Possible && world.links.is_retired(edge.parent) {
        return Some(decisions.find(|later| later.remarks.contains(&Remark::NameRetired)).unwrap_or(first));
    }
    let swept_along = in_cascade && first.effect == Effect::Blocks;
    Some(decisions.take_while(|_| swept_along).find(|later| later.effect == Effect::Deletes).unwrap_or(first))
}

fn conditions_hold(world: &World, number: usize, edge: Edge, assumed: &mut Vec<Assumption>) -> bool {
    let rule = &world.catalog.rules[number];
    let wanted = || rule.when.0.iter().map(|c| (c, true)).chain(rule.unless.0.iter().map(|c| (c, false))).enumerate();
    let may_assume = |(_, (condition, _)): &(usize, (&Condition, bool))| {
        matches!(condition, Condition::Version(_) | Condition::Provider(..))
    };
    // Those come last, so that nothing is assumed about a rule that fails anyway.
    let mut ordered = wanted().filter(|entry| !may_assume(entry)).chain(wanted().filter(may_assume));
    ordered.all(|(at, (condition, expected))| holds(world, condition, (number, at), edge, assumed) == expected)
}

fn holds(world: &World, condition: &Condition, part: RulePart, edge: Edge, assumed: &mut Vec<Assumption>) -> bool {
    let (parent, rule, key) = (world.resource(edge.parent), &world.catalog.rules[part.0], (part, edge.parent));
    let once = |work_out: &dyn Fn() -> bool| *world.cache.borrow_mut().conditions.entry(key).or_insert_with(work_out);
    match condition {
        Condition::Parent(path, expected) => once(&|| expected.holds_at(parent.object(), &path.0)),
        Condition::Child(path, expected) => expected.holds_at(world.plans.resources[edge.child].object(), &path.0),
        Condition::Provider(path, expected) => setting_is(world, parent, &path.0, expected, assumed),
        Condition::Changed(paths) => once(&|| paths.iter().any(|path| changes(parent, path))),
        Condition::Configured(paths) => once(&|| paths.iter().any(|path| world.plans.configures(parent, &path.0))),
        Condition::Has(paths) => paths.iter().any(|path| parent.object().entry(&path.0[0]).is_some()),
        Condition::Uncovers(ranges, addresses) => {
            uncovers(parent, ranges, &world.plans.resources[edge.child], addresses)
        }
        Condition::Version(range) => version_is_in(world, range, rule, parent, assumed),
        Condition::Updates(types) => {
            let is_changed =
                |id: Id| world.plans.resources[id].action.changes() && types.matches(&world.types.of(id).names);
            once(&|| world.links.children(edge.parent).any(|linked| is_changed(linked.child)))
        }
    }
}

pub fn setting_is(
    world: &World,
    resource: &Resource,
    path: &[String],
    expected: &Expected,
    assumed: &mut Vec<Assumption>,
) -> bool {
    let (holds, variable) = match world.plans.workspace_of(resource).setting(resource, path) {
        Setting::Unset => return false,
        Setting::Constant(value) => return expected.holds_at(value, &[]),
        Setting::FromVariable(name, value) => (expected.holds_at(value, &[]), Some(printable(name).into_owned())),
        Setting::Computed => (false, None),
    };
    let assumption = Assumption::Setting { path: path.join("."), variable };
    assumed.extend((!assumed.contains(&assumption)).then_some(assumption));
    holds
}

fn version_is_in(
    world: &World,
    range: &Range,
    rule: &Rule,
    resource: &Resource,
    assumed: &mut Vec<Assumption>,
) -> bool {
    let provider = printable(short_name(resource.provider()));
    let (admitted, is_locked) = world.plans.workspace_of(resource).versions(resource);
    if is_locked || range.covers(&admitted) || !range.overlaps(&admitted) {
        return range.overlaps(&admitted);
    }
    let newer_attribute =
        rule.unless.0.iter().find_map(|c| if let Condition::Has(paths) = c { paths.first() } else { None });
    let holds = newer_attribute.is_some() || range.covers_newest_of(&admitted);
    assumed.push(Assumption::Version {
        provider: provider.into_owned(),
        range: range.clone(),
        is_in: holds,
        lacks: newer_attribute.map(Path::to_string),
    });
    holds
}

/// Whether the parent's ranges contain one of the child's addresses or ranges before the change, but not after it.
fn uncovers(parent: &Resource, ranges: &Path, child: &Resource, addresses: &Path) -> bool {
    let networks = |object: &Value, path: &Path| -> Vec<IpNet> {
        let mut texts = Texts::new();
        object.texts(&path.0, &mut texts);
        texts.iter().filter_map(|text| text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).ok()).collect()
    };
    let (before, after) = (networks(&parent.before, ranges), networks(parent.after(), ranges));
    let is_in = |ranges: &[IpNet], own: &IpNet| ranges.iter().any(|range| range.contains(own));
    !parent.unknown.marks(&ranges.0)
        && networks(&child.before, addresses).iter().any(|own| is_in(&before, own) && !is_in(&after, own))
}

fn changes(resource: &Resource, path: &Path) -> bool {
    let leaves = |object: &Value| {
        let mut found = Vec::new();
        object.visit(&path.0, &mut |leaf| found.extend((!leaf.is_empty()).then(|| super::inline::canonical(leaf))));
        found.order();
        found
    };
    resource.unknown.marks(&path.0) || leaves(&resource.before) != leaves(resource.after())
}
