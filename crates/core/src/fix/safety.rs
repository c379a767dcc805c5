//! Whether a fix that has Terraform replace children destroys nothing more than the plan already does.

use foldhash::HashSet;

use super::{Fix, Fixer};
use crate::catalog::{Confidence, Effect, Kind};
use crate::links::naming::ends_in;
use crate::plan::{Action, Id, Resource, address};
use crate::prose;
use crate::prose::Prose;
use crate::simulation::follow::stays_known;
use crate::simulation::harm::Harm;
use crate::simulation::triggers::fired_by;
use crate::simulation::{harms_if_replaced, has_guard};

/// The children of all claims.
pub struct Harmed {
    pub ids: HashSet<Id>,
    /// With their workspaces: the blocks whose harmed instances may all be replaced.
    pub blocks: HashSet<(usize, String)>,
}

/// What a trigger watches.
pub struct Watch<'w> {
    pub block: &'w str,
    /// `None` for the child's own.
    pub key: Option<&'w str>,
    pub fires_on_update: bool,
}

/// Instances whose trigger would watch the same resource, so that many parents need not each ask them all.
pub struct Watchers {
    first: Id,
    /// Those that the trigger must not replace.
    unharmed: Vec<Id>,
}

impl Fixer<'_> {
    pub(super) fn harmed(&self) -> &Harmed {
        self.blocks.harmed.get_or_init(|| {
            let all = self.assessment.harms.iter().chain(self.assessment.held_back());
            let claims = Vec::from_iter(all.filter(|harm| harm.is_claim() && harm.is_by_link()));
            let block = |harm: &&Harm| (self.resource(harm.child).workspace, self.resource(harm.child).block());
            let mut blocks: HashSet<_> = claims.iter().map(block).collect();
            claims
                .iter()
                .filter(|harm| self.cost_of_replacing(harm).is_some())
                .for_each(|harm| _ = blocks.remove(&block(harm)));
            Harmed { ids: claims.iter().map(|harm| harm.child).collect(), blocks }
        })
    }

    /// Why the child should not be replaced without a person's word.
    pub(super) fn doubt_about_child(&self, harm: &Harm) -> Option<Prose> {
        let reason = self.cost_of_replacing(harm).map(Prose::from).or_else(|| {
            let is_spared = |id: &Id| {
                let user = self.resource(*id);
                user.action.keeps_object()
                    && !(self.harmed().ids.contains(id)
                        && self.harmed().blocks.contains(&(user.workspace, user.block())))
            };
            let user = fired_by(self.world, harm.child)
                .into_iter()
                .find(is_spared)
                .or_else(|| self.reader_of_id(harm.child))?;
            Some(prose!("would get a new id, which could replace `{}`", self.resource(user).block()))
        })?;
        Some(prose!("`{}` {}.", self.resource(harm.child).address, reason))
    }

    /// Completes "The child …".
    fn cost_of_replacing(&self, harm: &Harm) -> Option<&'static str> {
        let (world, child, words) = (self.world, self.resource(harm.child), &self.world.catalog.inference);
        let (rule, lifecycle) = (harm.rule_in(world.catalog), world.plans.lifecycle(child));
        let holds_data =
            world.types.facts(harm.child, world.catalog).any(|facts| facts.holds.is_some() || facts.address.is_some());
        let is_gone = harm.kind() != Kind::Blocked && rule.is_some_and(|rule| rule.effect == Effect::Deletes);
        let is_a = |endings: &[String]| endings.iter().any(|ending| ends_in(&child.type_name, ending));
        let is_link = words.is_attachment(&child.type_name) || is_a(&words.settings) || is_a(&words.joints);
        // What the cloud removes anyway loses nothing more, and neither does a mere link.
        let is_cheap = match holds_data {
            true => is_gone && harm.confidence == Confidence::Certain,
            false => is_gone || is_link || (harm.kind() != Kind::Blocked && rule.is_some() && !is_a(&words.standalone)),
        };
        Some(match () {
            () if !is_cheap && holds_data => "would be destroyed, with its contents",
            () if !is_cheap => "would be destroyed, and the plan may not do that as it is",
            () if lifecycle.is_some_and(|lifecycle| lifecycle.prevents_destroy) => "has `prevent_destroy`",
            () if child.is_set_to_create_first.unwrap_or(child.creates_first) => {
                "creates first, and could collide with itself"
            }
            () if has_guard(world, harm.child) => "has a setting that would refuse its replacement",
            () if world.plans.leaves_out(child) => "is outside `-target`",
            () => return None,
        })
    }

    /// An unharmed resource that reads something of the child that its replacement makes unknown.
    fn reader_of_id(&self, id: Id) -> Option<Id> {
        let (child, mut known) = (self.resource(id), self.blocks.id_readers.borrow_mut());
        let block = child.block();
        *known.entry((child.workspace, block.clone())).or_insert_with(|| {
            self.dependants(child).iter().copied().find(|&user| {
                let user = self.resource(user);
                let trace = self.world.plans.trace(user, &[]);
                let reads = || {
                    trace.dead_end
                        || trace.to(&block).any(|target| {
                            target.attribute.is_empty() || !stays_known(self.world, id, &target.attribute)
                        })
                };
                user.action.keeps_object() && !self.harmed().blocks.contains(&(user.workspace, user.block())) && reads()
            })
        })
    }

    /// A trigger goes into every instance of the block, in every call of its module's code. In each, what it watches
    /// must exist, and it may fire only for a child that is harmed.
    pub(super) fn doubt_about_trigger(&self, child: &Resource, watch: &Watch, harms: &[&Harm]) -> Option<Prose> {
        let question = format!("{} {:?} {}", watch.block, watch.key, watch.fires_on_update);
        let own: HashSet<Id> = harms.iter().map(|harm| harm.child).collect();
        let holds_for = |Watchers { first, unharmed }: &Watchers| {
            let (plans, user) = (self.world.plans, self.resource(*first));
            let watched = address::join(user.module(), &format!("{}{}", watch.block, watch.key.unwrap_or(user.key())));
            let Some(watched) = plans.find(user.workspace, &watched).map(|id| self.resource(id)) else { return false };
            let fires = watched.action.creates() || (watch.fires_on_update && watched.action == Action::Update);
            watched.action != Action::Delete && (!fires || unharmed.iter().all(|id| own.contains(id)))
        };
        let holds = self.remembered(child, question, || {
            let (mut known, watches_one) = (self.blocks.watchers.borrow_mut(), watch.key.is_some());
            let all = known.entry((child.workspace, child.block(), watches_one));
            all.or_insert_with(|| self.watchers(child, watches_one))
                .as_ref()
                .is_some_and(|all| all.iter().all(holds_for))
        });
        (!holds).then(|| "It could replace other instances of the block, or fail in them.".into())
    }

    /// The instances that an edit to the child's block reaches. `None` if not all calls of its code are known.
    fn watchers(&self, child: &Resource, watches_one: bool) -> Option<Vec<Watchers>> {
        let (plans, config) = (self.world.plans, self.world.plans.config_of(child));
        let modules = config.callers_of_code(child.module())?.into_iter();
        let blocks = modules.map(|module| address::join(&config.address_of(module), child.local_block()));
        let all = blocks.flat_map(|block| plans.instances(child.workspace, &block)).copied();
        let staying = Vec::from_iter(all.filter(|&id| self.resource(id).action != Action::Delete));
        let is_unharmed = |id: &Id| self.resource(*id).action.keeps_object() && !self.harmed().ids.contains(id);
        let alike = staying.chunk_by(|&a, &b| watches_one && self.resource(a).module() == self.resource(b).module());
        Some(
            alike
                .map(|ids| Watchers { first: ids[0], unharmed: ids.iter().copied().filter(is_unharmed).collect() })
                .collect(),
        )
    }

    /// Takes the safety from fixes that are safe only together with one that is not. Then it simulates the rest.
    pub(super) fn try_together(&self, harms: &[&Harm], fixes: &mut [Fix]) {
        let is_tried = |fix: &Fix| fix.safe && fix.work.replaces;
        let Some(lead) = harms.first().filter(|_| fixes.iter().any(is_tried)) else { return };
        let covered: HashSet<Id> =
            fixes.iter().filter(|fix| is_tried(fix)).flat_map(|fix| fix.work.covers.iter().copied()).collect();
        let is_blocked = lead.kind() == Kind::Blocked;
        // A block lifts only once every child is out of the way, and a child cannot be created in what is still missing.
        let needed = harms.iter().flat_map(|harm| {
            let above = harm.via.iter().filter(|&&id| covered.contains(&harm.child) && self.harmed().ids.contains(&id));
            above.copied().chain(is_blocked.then_some(harm.child))
        });
        let mut needed = needed.filter(|id| !covered.contains(id));
        let doubt = needed.next().map(|id| prose!("It works only if `{}` is replaced too.", self.resource(id).address));
        let doubt = doubt.or_else(|| {
            let parent = (lead.kind() != Kind::Stripped).then_some(lead.parent);
            let after =
                harms_if_replaced(self.world, self.order, &Vec::from_iter(covered.iter().copied().chain(parent)));
            let is_new =
                |harm: &&Harm| harm.is_claim() && (harm.is_failure() || !self.harmed().ids.contains(&harm.child));
            let harm = after.iter().filter(is_new).min_by_key(|harm| harm.child)?;
            let verb = if harm.is_failure() { "be blocked by" } else { "orphan" };
            Some(prose!("The apply would then {} `{}`.", verb, self.resource(harm.child).address))
        });
        for fix in fixes.iter_mut().filter(|fix| is_tried(fix) && doubt.is_some()) {
            (fix.safe, fix.unsafe_because) = (false, doubt.clone());
        }
    }
}
