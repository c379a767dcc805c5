//! Runs Terraform's steps against what the catalog knows of the cloud, and finds where the end differs from the plan.

pub mod aftermath;
mod apply;
pub mod assessment;
mod cache;
mod cascade;
pub mod cause;
mod decide;
mod doomed;
mod edits;
pub mod follow;
pub mod fragile;
mod guess_strip;
pub mod harm;
mod inline;
mod mechanisms;
mod mirror;
pub mod moves;
pub mod outcome;
mod pointer;
mod run;
mod settle;
mod sharing;
pub mod shift;
mod strips;
pub mod triggers;
pub mod unjudged;
pub mod unowned;
mod values;
mod what_if;
pub mod world;

use foldhash::HashSet;

use crate::order::Order;
use crate::plan::{Action, Id};
use crate::sort::{Gather, SmallSort};
use assessment::Assessment;
use cascade::Cascade;
use doomed::Doomed;
use harm::{Harm, Remark};
pub use mechanisms::refused::has_guard;
use moves::Moves;
use outcome::Fate;
use shift::Shifts;
use world::World;

/// Simulates the apply as if the `asked` resources were replaced as well. `planned` is the order of the plan alone.
pub fn assess<'a>(world: &World<'a>, planned: &Order, asked: &[Id]) -> Assessment<'a> {
    let run_plan = |doomed: &Doomed| run::run(world, planned, doomed, &|id| world.resource(id).action);
    let mut doomed = Doomed::by_plan(world, asked);
    // With one `prevent_destroy` in the way, Terraform makes no plan, so nothing else of the what-if happens.
    let prevented = doomed.prevented(asked);
    let asked = if prevented.is_empty() { asked } else { &prevented };
    if !prevented.is_empty() {
        doomed = Doomed::by_plan(world, asked);
    }
    let actions = doomed.supposed_actions(asked);
    let own_order = (!actions.is_empty()).then(|| Order::new(world.plans, &actions));
    let action_of = |id: Id| actions.get(&id).copied().unwrap_or(world.resource(id).action);
    let mut run =
        own_order.as_ref().map_or_else(|| run_plan(&doomed), |order| run::run(world, order, &doomed, &action_of));
    let ended =
        own_order.as_ref().map(|_| what_if::set_apart(&mut run.harms, run_plan(&Doomed::by_plan(world, &[])).harms));
    run.harms.retain(|harm| prevented.is_empty() || !harm.is_supposed || harm.remarks.contains(&Remark::Prevented));
    run.harms.order_by_key(|harm| (harm.parent, harm.mechanism, harm.child));

    let deleted: Vec<Id> = doomed.sorted().into_iter().map(|(id, _)| id).collect();
    let supposed: HashSet<Id> = deleted.iter().copied().filter(|&id| doomed.is_supposed(id)).collect();
    let held_back = run.outcome.failures.values().flat_map(|failure| &failure.held_back);
    let all: Vec<&Harm> = run.harms.iter().chain(held_back).collect();
    let is_replaced = |id: &Id| world.resource(*id).action.creates() && world.resource(*id).action != Action::Create;
    Assessment {
        origins: (0..world.plans.resources.len())
            .filter(is_replaced)
            .map(|id| (id, cause::origins(world, id)))
            .gather(),
        causes: (0..world.plans.resources.len()).filter_map(|id| Some((id, cause::followed(world, id)?))).gather(),
        moves: Moves::find(world, &run.handed_over),
        shifts: Shifts::find(world.plans),
        repairs: aftermath::repairs(world),
        unjudged: unjudged::unjudged(world, &deleted, &supposed, &all),
        supposed,
        doomed: deleted,
        ended: ended.unwrap_or(0),
        harms: run.harms,
        outcome: run.outcome,
        without_key: run.without_key,
        unowned: run.unowned,
        assumptions: run.assumptions,
    }
}

/// What the plan's deletes and strips would take. Links to these matter too.
pub fn reached(world: &World, order: &Order) -> Vec<Id> {
    let doomed = Doomed::by_plan(world, &[]);
    let strips = strips::find(world, &doomed);
    Cascade::new(world, order, &doomed, &strips.all, &|_| Fate::Runs).gone.into_keys().collect()
}

/// What replacing just these would harm.
pub fn harms_if_replaced(world: &World, order: &Order, ids: &[Id]) -> Vec<Harm> {
    run::run_alone(world, order, &Doomed::new(world, ids.iter().copied(), usize::MAX)).0
}
