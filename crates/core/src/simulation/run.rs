//! Runs the steps: first as if none failed, to find those that do, and then for what the others leave.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::apply::Apply;
use super::cascade::Cascade;
use super::decide::decisions;
use super::doomed::Doomed;
use super::harm::{Assumption, Harm};
use super::mechanisms::{DAMAGE, Effects, FAILURES, blocked, orphaned};
use super::outcome::{Ending, Fate, Outcome};
use super::settle::{settle_guesses, surest_of_each, without_blockers};
use super::strips;
use super::unowned::Unowned;
use super::world::World;
use crate::catalog::Effect;
use crate::catalog::accept::Item;
use crate::catalog::rule::Event;
use crate::links::objects::Objects;
use crate::order::{Order, Step};
use crate::plan::{Action, Id};

pub struct Run {
    pub harms: Vec<Harm>,
    pub outcome: Outcome,
    /// Objects that one address gives up and another takes.
    pub handed_over: Vec<[Id; 2]>,
    pub without_key: usize,
    pub unowned: Vec<Unowned>,
    /// Under which a change was found harmless.
    pub assumptions: Vec<(Id, Assumption)>,
}

pub fn run(world: &World, order: &Order, doomed: &Doomed, action_of: &dyn Fn(Id) -> Action) -> Run {
    let (objects, strips) = (Objects::find(world.facts(), action_of), strips::find(world, doomed));
    let all = Cascade::new(world, order, doomed, &strips.all, &|_| Fate::Runs);
    let apply = Apply { world, order, objects: &objects, doomed, cascade: &all };
    let mut failures = effects(apply, FAILURES);
    failures.extend(strips.blocks.into_iter().map(|harm| with_acceptance(world, harm)));
    // In a renamed module, a child's create waits for its parent's, which works only once the old parent and so the old
    // child are gone.
    let won: Vec<[Step; 2]> =
        failures.iter().filter(|harm| harm.is_claim()).filter_map(|harm| harm.good_order).collect();
    let if_won = (!won.is_empty()).then(|| order.given_success(won.into_iter()));
    let can_happen = |harm: &Harm| {
        harm.good_order.zip(if_won.as_ref()).is_none_or(|([first, second], order)| !order.runs_before(first, second))
    };
    failures.retain(can_happen);
    let failures = surest_of_each(failures);
    let sure = Ending::new(order, failures.iter().filter(|harm| harm.stops_the_rest()));

    let (mut harms, mut held_back): (Vec<Harm>, Vec<Harm>) =
        failures.into_iter().partition(|harm| sure.fate(harm.step) != Fate::NeverRuns);
    let damage_by =
        |cascade| Vec::from_iter(effects(Apply { cascade, ..apply }, DAMAGE).into_iter().filter(can_happen));
    let mut damage = damage_by(&all);
    let real;
    if harms.iter().any(Harm::stops_the_rest) {
        // A child that a stopped step would have taken may still go with another.
        real = Cascade::new(world, order, doomed, &strips.all, &|step| sure.fate(step));
        let planned = std::mem::replace(&mut damage, damage_by(&real));
        damage.retain(|harm| {
            harm.is_by_link()
                || std::iter::once(harm.step).chain(harm.other_step).all(|step| sure.fate(step) == Fate::Runs)
        });
        let done: HashSet<_> = damage.iter().map(Harm::subject).collect();
        held_back.extend(
            without_blockers(surest_of_each(planned), &harms)
                .into_iter()
                .filter(|harm| !done.contains(&harm.subject())),
        );
    }
    harms.extend(without_blockers(surest_of_each(damage), &harms));
    settle_guesses(&mut harms);
    held_back.retain(Harm::is_claim);

    let harmed: HashSet<Id> = harms.iter().chain(&held_back).map(|harm| harm.child).collect();
    let assumptions = strips.assumptions.into_iter().chain(delete_assumptions(world, doomed, &harmed)).collect();
    Run {
        outcome: Outcome::new(world, &sure, &harms, held_back, action_of),
        harms,
        handed_over: objects.handed_over().collect(),
        without_key: objects.without_key,
        unowned: strips.unowned,
        assumptions,
    }
}

fn effects(apply: Apply, mechanisms: &[Effects]) -> Vec<Harm> {
    let all = mechanisms.iter().flat_map(|effects| apply.order.steps().flat_map(move |step| effects(apply, step)));
    all.map(|harm| with_acceptance(apply.world, harm)).collect()
}

fn with_acceptance(world: &World, harm: Harm) -> Harm {
    let [parent, child] = [harm.parent, harm.child].map(|id| &world.resource(id).address);
    let item = Item::Finding { mechanism: harm.mechanism, rule: harm.rule_id(world.catalog), parent, child };
    Harm { is_accepted: world.catalog.accepted.covering(item).next().is_some(), ..harm }
}

/// What replacing just these would do to their children. The work grows with their families, not with the plan, so
/// it goes by the links between them, without keys, guards or an order of its own.
pub fn run_alone(world: &World, order: &Order, doomed: &Doomed) -> (Vec<Harm>, Cascade) {
    let (objects, steps) =
        (Objects::default(), Vec::from_iter(doomed.sorted().into_iter().map(|(id, _)| Step::Delete(id))));
    let all = Cascade::new(world, order, doomed, &[], &|_| Fate::Runs);
    let apply = Apply { world, order, objects: &objects, doomed, cascade: &all };
    let mut harms = surest_of_each(steps.iter().flat_map(|&step| blocked::effects(apply, step)).collect());

    // A parent's delete waits for those of the children that follow it.
    let failing: HashSet<Step> = harms.iter().filter(|harm| harm.stops_the_rest()).map(|harm| harm.step).collect();
    let mut waiting = HashSet::default();
    for &step in failing.iter().filter(|step| matches!(step, Step::Delete(_))) {
        let above = std::iter::successors(Some(step.resource()), |&id| doomed.get(id)?.parent).skip(1);
        above.take_while(|&id| waiting.insert(Step::Delete(id))).for_each(drop);
    }
    let fate_of = |step| match () {
        () if waiting.contains(&step) => Fate::NeverRuns,
        () if failing.contains(&step) => Fate::Fails,
        () => Fate::Runs,
    };
    harms.retain(|harm| fate_of(Step::Delete(harm.step.resource())) != Fate::NeverRuns);
    let real = (!failing.is_empty()).then(|| Cascade::new(world, order, doomed, &[], &fate_of));
    let apply = Apply { cascade: real.as_ref().unwrap_or(&all), ..apply };
    harms.extend(without_blockers(steps.iter().flat_map(|&step| orphaned::effects(apply, step)).collect(), &harms));
    settle_guesses(&mut harms);
    (harms, all)
}

/// What was assumed about deletes that were then found to harm nothing.
fn delete_assumptions(world: &World, doomed: &Doomed, harmed: &HashSet<Id>) -> BTreeSet<(Id, Assumption)> {
    let mut all = BTreeSet::new();
    for edge in doomed.sorted().into_iter().flat_map(|(parent, _)| doomed.survivors(parent)) {
        if world.resource(edge.child).action.keeps_object() && !harmed.contains(&edge.child) {
            let mut assumed = Vec::new();
            let decision = decisions(world, edge, Event::Delete, &mut assumed).next();
            let is_harmless = decision.is_none_or(|decision| decision.effect == Effect::None);
            all.extend(assumed.into_iter().filter(|_| is_harmless).map(|assumption| (edge.parent, assumption)));
        }
    }
    all
}
