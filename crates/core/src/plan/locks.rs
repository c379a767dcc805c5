//! Which lock file belongs to which plan.

use foldhash::{HashMap, HashSet};

use super::Workspace;
use crate::input::lock::Lock;
use crate::input::{File, Inputs, Intake, Origin, Use};
use crate::sort::SmallSort;
use crate::text::printable;

/// Gives each workspace its lock, and says why any other was not used. `files` has each workspace's file, and
/// `repeats` each file that was given again, with its first.
pub fn assign<'a>(
    inputs: &'a Inputs,
    files: &[&File],
    repeats: impl Iterator<Item = (&'a File, &'a File)>,
    workspaces: &mut [Workspace<'a>],
    intake: &mut Intake,
) {
    let mut beside = HashMap::<_, Vec<usize>>::default();
    files.iter().enumerate().for_each(|(at, file)| beside.entry(file.place()).or_default().push(at));
    for (again, first) in repeats {
        let own =
            files.partition_point(|f| f.number < first.number)..files.partition_point(|f| f.number <= first.number);
        own.for_each(|at| beside.entry(again.place()).or_default().push(at));
    }
    beside.values_mut().for_each(|near| near.order());
    let (mut chosen, mut doubted) = (vec![None::<&File>; files.len()], HashSet::default());
    // A lock that came with its plan is surer than one that came alone.
    let (together, alone): (Vec<_>, Vec<_>) =
        inputs.locks.iter().partition(|(file, _)| beside.contains_key(&file.place()));
    for (file, lock) in together.into_iter().chain(alone) {
        intake.record(file, Use::Unused("is not the only lock file for its plan".to_owned()));
        let owners = match beside.get(&file.place()) {
            _ if lock.versions.is_empty() => Err("names no provider version"),
            Some(near) => Ok(near.clone()),
            // Beside a stored report, it was only picked up on the way.
            None if file.origin == Origin::InFolder && files.is_empty() => Ok(Vec::new()),
            None if file.origin == Origin::InFolder => Err("has no plan beside it"),
            None => owner_of(file, lock, files, workspaces),
        };
        for at in owners.inspect_err(|reason| intake.skip(file, reason)).unwrap_or_default() {
            let workspace = &mut workspaces[at];
            let has_rival = beside.contains_key(&file.place())
                && workspace.lock.is_some_and(|other| other.versions != lock.versions);
            if let Some(provider) = contradiction(lock, workspace) {
                let plan = workspace.file;
                intake.skip(
                    file,
                    &format!("is not used for {plan}, whose constraint rules out its version of {provider}"),
                );
            } else if has_rival || (doubted.contains(&at) && beside.contains_key(&file.place())) {
                let plan = workspace.file;
                intake
                    .skipped
                    .push(format!("{plan} came with several lock files that differ. Add its own on its own."));
                (workspace.lock, chosen[at]) = (None, None);
                doubted.extend(has_rival.then_some(at));
            } else {
                (workspace.lock, chosen[at]) = (Some(lock), Some(file));
            }
        }
        if files.is_empty() && !lock.versions.is_empty() {
            intake.record(file, Use::Lock(None));
        }
    }
    for (lock, plan) in chosen.into_iter().zip(files).filter_map(|(lock, plan)| Some((lock?, plan))) {
        intake.record(lock, Use::Lock(Some(plan.name.clone())));
    }
}

/// The provider whose locked version the plan cannot have been made with.
fn contradiction(lock: &Lock, workspace: &Workspace) -> Option<String> {
    let found =
        lock.versions.iter().find(|(name, version)| !workspace.config.admitted_versions(name).overlaps(version));
    found.map(|(name, _)| printable(name).into_owned())
}

/// A lock on its own goes to the plan that was opened last before it, or else first after it. Plans that it fits and
/// that have none come first.
fn owner_of(file: &File, lock: &Lock, files: &[&File], workspaces: &[Workspace]) -> Result<Vec<usize>, &'static str> {
    let rank = |at: &usize| {
        let (workspace, batch) = (&workspaces[*at], files[*at].batch);
        (
            contradiction(lock, workspace).is_some(),
            workspace.lock.is_some(),
            batch > file.batch,
            batch.abs_diff(file.batch),
        )
    };
    let best = (0..files.len()).map(|at| rank(&at)).min().ok_or("has no plan to go with")?;
    let owners: Vec<usize> = (0..files.len()).filter(|at| rank(at) == best).collect();
    let is_one_file = owners.iter().all(|&at| std::ptr::eq(files[at], files[owners[0]]));
    if is_one_file { Ok(owners) } else { Err("could belong to several plans. Put it beside its own") }
}
