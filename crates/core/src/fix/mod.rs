//! What to do about a finding, ready to copy. Only fixes that work in the situation at hand are offered.

mod avoid;
mod bind;
mod edit;
mod guards;
mod hcl;
mod inputs;
mod instances;
mod model;
mod moves;
mod patch;
mod recommend;
mod recreate;
mod relay;
mod relink;
mod safety;
mod shared;
mod shell;
mod shift;
mod unblock;
mod unstrip;

use foldhash::{HashMap, HashSet};

pub(crate) use hcl::ROOT;
pub use model::{Fix, Stage};
pub(crate) use patch::Patch;
pub use patch::{LineEdit, Rewrite};
pub(crate) use recommend::SafeEdits;

use crate::catalog::{Confidence, Mechanism};
use crate::order::Order;
use crate::plan::{Action, Id, Resource};
use crate::prose;
use crate::prose::Prose;
use crate::redact::Redactor;
use crate::simulation::aftermath::Repair;
use crate::simulation::assessment::{Assessment, Family};
use crate::simulation::harm::Harm;
use crate::simulation::moves::MoveSet;
use crate::simulation::world::World;
use crate::sort::SmallSort;
use crate::version::Range;

/// What to do about one family of harms.
pub(crate) struct Remedy {
    pub fixes: Vec<Fix>,
    /// By child, the one that is recommended.
    pub chosen: HashMap<Id, usize>,
    /// The order of applies that gets through.
    pub steps: Vec<Prose>,
}

/// Each list goes with the assessment's list of the same name.
pub(crate) struct Fixes {
    /// Those that avoid each replacement.
    pub replacements: HashMap<Id, Vec<Fix>>,
    pub families: Vec<Remedy>,
    /// `None` where a finding has the fix.
    pub moves: Vec<Option<Fix>>,
    pub shifts: Vec<Vec<Fix>>,
    pub repairs: Vec<Option<Fix>>,
    pub safe: SafeEdits,
}

pub(crate) fn suggest(world: &World, order: &Order, assessment: &Assessment, redactor: &Redactor) -> Fixes {
    let fixer = Fixer { world, order, assessment, redactor, blocks: instances::Answers::default() };
    let replacements = assessment.origins.keys().map(|&id| (id, fixer.avoid_replacement(id))).collect();
    let stop_relapse = |repair: &Repair| {
        fixer.ignore_changes(repair.parent?, repair.relapse.as_ref()?.first().cloned().into_iter().collect())
    };
    let mut shown_moves = HashSet::default();
    let families = assessment.families().map(|family| fixer.remedy(&family, &replacements, &mut shown_moves)).collect();
    let unshown = |(number, set): (usize, &MoveSet)| {
        Some(Fix { recommended: true, ..fixer.moved(set.members[0]).filter(|_| !shown_moves.contains(&number))?.0 })
    };
    let mut fixes = Fixes {
        families,
        replacements,
        moves: assessment.moves.together.iter().enumerate().map(unshown).collect(),
        shifts: assessment.shifts.all.iter().map(|shift| fixer.unshift(shift.lead, shift)).collect(),
        repairs: assessment.repairs.iter().map(stop_relapse).collect(),
        safe: SafeEdits::default(),
    };
    let Fixes { replacements, families, moves, shifts, repairs, safe } = &mut fixes;
    for (family, remedy) in assessment.families().zip(families) {
        let counts = family.lead.is_claim() && !family.lead.is_accepted;
        remedy.fixes.iter_mut().for_each(|fix| fixer.finish(fix, counts, safe));
    }
    let others = replacements.values_mut().chain(shifts).flatten().chain(moves.iter_mut().chain(repairs).flatten());
    for fix in others {
        fixer.add_patch(fix);
        fixer.finish(fix, true, safe);
    }
    fixes
}

/// No fix destroys something on a guess.
fn is_guess(harms: &[&Harm]) -> bool {
    harms.iter().all(|harm| harm.confidence == Confidence::Possible)
}

struct Fixer<'f> {
    world: &'f World<'f>,
    order: &'f Order<'f>,
    assessment: &'f Assessment<'f>,
    redactor: &'f Redactor,
    blocks: instances::Answers,
}

impl<'f> Fixer<'f> {
    fn resource(&self, id: Id) -> &'f Resource<'f> {
        self.world.resource(id)
    }

    /// `shown_moves` gains the sets of moves that it gives in full.
    fn remedy(
        &self,
        Family { lead, meant, .. }: &Family,
        replacements: &HashMap<Id, Vec<Fix>>,
        shown_moves: &mut HashSet<usize>,
    ) -> Remedy {
        let (parent, Assessment { shifts, moves, .. }) = (lead.parent, self.assessment);
        let shifted = [parent]
            .into_iter()
            .chain(lead.sharing.as_ref().map(|_| lead.child))
            .find_map(|id| Some((id, shifts.of(id)?.0)));
        let moved = moves
            .destination(parent)
            .map(|_| parent)
            .or(moves.destination(lead.child).filter(|to| *to == parent).map(|_| lead.child));
        let mut fixes = match (shifted, moved) {
            (Some((id, shift)), _) => self.unshift(id, shift),
            (_, Some(from)) => Vec::from_iter(self.moved(from).map(|(fix, is_whole)| {
                let is_shown = is_whole && lead.is_claim() && !lead.is_accepted;
                shown_moves.extend(moves.of(from).filter(|_| is_shown).map(|(set, _)| set));
                fix
            })),
            _ => replacements.get(&parent).cloned().unwrap_or_default(),
        };
        let (is_avoidable, is_moved) = (!fixes.is_empty(), shifted.is_some() || moved.is_some());
        if !is_avoidable && (lead.mechanism != Mechanism::Erased || self.resource(parent).action != Action::Delete) {
            fixes = self.avoid_otherwise(parent);
        }
        let more = match lead.mechanism {
            Mechanism::Orphaned => self.recreate(parent, meant, is_avoidable),
            Mechanism::Stripped => self.unstrip(parent, meant),
            Mechanism::Blocked => self.unblock(parent, meant),
            // Any way through a shift destroys objects that the list still has.
            Mechanism::Collides if shifted.is_some() => Vec::new(),
            Mechanism::Collides => self.make_room(lead, is_moved),
            Mechanism::Refused => self.lift_guard(lead),
            Mechanism::Erased => self.keep_object(meant, is_moved),
            Mechanism::Overwritten => vec![self.one_writer(lead)],
        };
        fixes.extend(more);
        // What the caller can do comes before what only a module's authors can.
        fixes.order_by_key(|fix| (fix.module_source.is_some(), fix.stage));
        for fix in &mut fixes {
            if shifted.is_some() && fix.safe {
                *fix = fix.clone().doubted("The list has shifted, and undoing that keeps the objects.");
            }
            self.add_patch(fix);
        }
        self.try_together(meant, &mut fixes);
        let chosen = recommend::choose(&mut fixes, meant, is_moved);
        Remedy {
            fixes,
            chosen,
            steps: if lead.mechanism == Mechanism::Blocked { self.steps(meant) } else { Vec::new() },
        }
    }

    /// Says so if the resource lies in a module whose code the caller does not own.
    fn in_code_of(&self, resource: &Resource, fix: Fix) -> Fix {
        let call = self.world.plans.config_of(resource).foreign_call(resource.module());
        let Some((module, source)) = call.filter(|_| fix.module_source.is_none()) else { return fix };
        let source = self.module_source(source);
        let fix = fix.warn(prose!(
            "This code is in `{}`, which comes from `{}`: it takes a change there, or a fork.",
            module,
            source
        ));
        Fix { module_source: Some(source), ..fix }.doubted("It belongs in a module that is downloaded.")
    }

    /// Says so if the plan was made by a release from before the feature that the fix uses.
    fn since(&self, version: &str, fix: Fix, resource: &Resource) -> Fix {
        let workspace = self.world.plans.workspace_of(resource);
        let used = workspace.tool_version.as_deref().and_then(Range::parse);
        let too_old = Range::parse(&format!("<{version}"));
        if !used.zip(too_old).is_some_and(|(used, too_old)| too_old.covers(&used)) {
            return fix;
        }
        let tool = if workspace.is_opentofu { "OpenTofu" } else { "Terraform" };
        let need = prose!("It needs {} {}, and this plan is from an older release.", tool, version);
        fix.warn(&need).doubted(need)
    }

    /// A git or https source may carry a login, or a key in its query.
    fn module_source(&self, source: &str) -> String {
        let source = source.split('?').next().unwrap_or(source);
        let without_login = source
            .split_once("://")
            .and_then(|(scheme, rest)| Some(format!("{scheme}://{}", rest.rsplit_once('@')?.1)));
        self.redactor.text(without_login.as_deref().unwrap_or(source)).into()
    }

    fn tool(&self, resource: &Resource) -> &'static str {
        if self.world.plans.workspace_of(resource).is_opentofu { "tofu" } else { "terraform" }
    }

    /// The fix as a command of the tool that made this resource's plan.
    fn command(&self, fix: Fix, resource: &Resource, subcommand: &str, arguments: &[String]) -> Fix {
        let start = format!("{} {subcommand}", self.tool(resource));
        Fix {
            shell: Some(shell::posix(&start, arguments)),
            powershell: Some(shell::powershell(&start, arguments)),
            ..fix
        }
    }
}
