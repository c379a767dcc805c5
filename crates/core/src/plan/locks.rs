//! Which lock file belongs to which plan.

use foldhash::{HashMap, HashSet};

use super::Workspace;
use crate::input::lock::Lock;
use crate::input::{File, Inputs, Origin};
use crate::text::printable;

/// Gives each workspace its lock, and says why any other was not used. `files` has each workspace's file.
pub fn assign<'a>(inputs: &'a Inputs, files: &[&File], workspaces: &mut [Workspace<'a>]) -> Vec<String> {
    let mut beside = HashMap::<_, Vec<usize>>::default();
    files.iter().enumerate().for_each(|(at, file)| beside.entry(file.place()).or_default().push(at));
    let (mut unused, mut doubted) = (Vec::new(), HashSet::default());
    // A lock that came with its plan is surer than one that came alone.
    let (together, alone): (Vec<_>, Vec<_>) =
        inputs.locks.iter().partition(|(file, _)| beside.contains_key(&file.place()));
    for (file, lock) in together.into_iter().chain(alone) {
        let owners = match beside.get(&file.place()) {
            _ if lock.versions.is_empty() => Err("names no provider version".to_owned()),
            Some(near) => Ok(near.clone()),
            // Beside a stored report, it was only picked up on the way.
            None if file.origin == Origin::InFolder && files.is_empty() => continue,
            None if file.origin == Origin::InFolder => Err("has no plan beside it".to_owned()),
            None => owner_of(file, lock, files, workspaces),
        };
        for at in owners.unwrap_or_else(|reason| {
            unused.push(format!("{} {reason}.", file.name));
            Vec::new()
        }) {
            let workspace = &mut workspaces[at];
            let has_rival = beside.contains_key(&file.place())
                && workspace.lock.is_some_and(|other| other.versions != lock.versions);
            if let Some(provider) = contradiction(lock, workspace) {
                unused.push(format!(
                    "{} is not used for {}, whose constraint rules out its version of {provider}.",
                    file.name, workspace.file
                ));
            } else if has_rival || (doubted.contains(&at) && beside.contains_key(&file.place())) {
                unused.push(format!(
                    "{} came with several lock files that differ. Add its own on its own.",
                    workspace.file
                ));
                workspace.lock = None;
                doubted.extend(has_rival.then_some(at));
            } else {
                workspace.lock = Some(lock);
            }
        }
    }
    unused
}

/// The provider whose locked version the plan cannot have been made with.
fn contradiction(lock: &Lock, workspace: &Workspace) -> Option<String> {
    let found =
        lock.versions.iter().find(|(name, version)| !workspace.config.admitted_versions(name).overlaps(*version));
    found.map(|(name, _)| printable(name).into_owned())
}

/// A lock on its own goes to the plan that was opened last before it, or else first after it. Plans that it fits and
/// that have none come first.
fn owner_of(file: &File, lock: &Lock, files: &[&File], workspaces: &[Workspace]) -> Result<Vec<usize>, String> {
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
    if is_one_file { Ok(owners) } else { Err("could belong to several plans. Put it beside its own".to_owned()) }
}
