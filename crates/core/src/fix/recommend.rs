//! Which fix to show first, and the patches of those that are edits.

use foldhash::{HashMap, HashSet};

use super::edit::Edit;
use super::patch::Patch;
use super::{Fix, Fixer};
use crate::plan::Id;
use crate::simulation::harm::Harm;
use crate::sort::SmallSort;

/// The edits of the safe fixes that are recommended, by workspace.
#[derive(Default)]
pub struct SafeEdits {
    pub all: Vec<(usize, Edit)>,
    /// Those whose lines hold a secret. They are written, and never shown.
    pub unshown: Vec<(usize, Edit)>,
    seen: HashSet<(usize, Edit)>,
}

impl SafeEdits {
    pub fn of(edits: &[(usize, Edit)], workspace: usize) -> impl Iterator<Item = Edit> {
        edits.iter().filter(move |(own, _)| *own == workspace).map(|(_, edit)| edit.clone())
    }
}

/// For each child, a safe fix. Where none has one, the first fix, since that avoids the harm and destroys nothing.
/// With `is_moved`, the plan is a slip, and only undoing it is right.
pub fn choose(fixes: &mut [Fix], harms: &[&Harm], is_moved: bool) -> HashMap<Id, usize> {
    let has_safe = !is_moved && fixes.iter().any(|fix| fix.safe);
    let mut ranked = Vec::from_iter(0..fixes.len());
    ranked.order_by_key(|&at| {
        let Fix { safe, module_source, work, .. } = &fixes[at];
        (!(has_safe && *safe), module_source.is_some(), has_safe && work.covers.is_empty(), at)
    });
    let (mut open, mut chosen): (HashSet<Id>, _) = (harms.iter().map(|harm| harm.child).collect(), HashMap::default());
    for at in ranked {
        let covers = &fixes[at].work.covers;
        let own = Vec::from_iter(if covers.is_empty() {
            open.drain().collect()
        } else {
            Vec::from_iter(covers.iter().copied().filter(|id| open.remove(id)))
        });
        // A safe fix may be for what the others would otherwise orphan.
        fixes[at].recommended = !own.is_empty() || (has_safe && fixes[at].safe);
        chosen.extend(own.into_iter().map(|child| (child, at)));
    }
    chosen
}

impl Fixer<'_> {
    /// A fix that cannot be written is not safe, and neither is what needs it.
    pub(super) fn add_patch(&self, fix: &mut Fix) {
        let plans = self.world.plans;
        let Some(source) =
            plans.workspaces[fix.work.workspace].config.source.as_ref().filter(|_| !fix.work.edits.is_empty())
        else {
            return;
        };
        match Patch::new(plans, self.redactor, fix.work.workspace, &fix.work.edits) {
            Err(reason) if fix.safe => (fix.safe, fix.unsafe_because) = (false, Some(reason)),
            Err(_) => {}
            Ok(patch) if patch.is_empty() => {
                fix.is_written = true;
                *fix = fix.clone().warn("The source already has it, so plan again.");
            }
            Ok(patch) if patch.holds_secret() => {
                *fix = fix.clone().warn("Its patch is not shown, since a line of it may hold a secret.")
            }
            Ok(patch) => (fix.patch, fix.edits) = (Some(patch.diff(&source.root)), patch.line_edits(&source.root)),
        }
    }

    /// Makes the fix ready for the report. With `counts`, a safe one that is recommended goes into the whole patch.
    pub(super) fn finish(&self, fix: &mut Fix, counts: bool, safe: &mut SafeEdits) {
        let work = std::mem::take(&mut fix.work);
        let edits = work.edits.into_iter().map(|edit| (work.workspace, edit));
        if counts && fix.safe && fix.recommended && !fix.is_written {
            let new = Vec::from_iter(edits.filter(|edit| safe.seen.insert(edit.clone())));
            if fix.patch.is_some() { &mut safe.all } else { &mut safe.unshown }.extend(new);
        }
    }
}
