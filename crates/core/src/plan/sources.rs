//! Gives each plan its source, and accounts for the rest.

use foldhash::HashSet;

use super::config::Source;
use super::matcher::Matcher;
use super::shelf::Fit;
use super::{Plans, Resource, Workspace};
use crate::input::{File, Inputs, Intake, Origin, Problem, Saved, Use, is_saved_plan};
use crate::sort::SmallSort;
use crate::source::Flaw;
use crate::text::printable;

/// Gives each workspace its source, and says why any other was not used. `files` has each workspace's file.
pub fn assign<'a>(inputs: &'a Inputs, files: &[&File], plans: &mut Plans<'a>, intake: &mut Intake) {
    let (mut matcher, mut used) = (Matcher::new(inputs), HashSet::default());
    let mut lacking = Vec::new();
    for (at, file) in files.iter().enumerate().filter(|_| !matcher.candidates.is_empty()).collect::<Vec<_>>() {
        let own = plans.starting_with(at, "");
        let (workspace, resources) = (&mut plans.workspaces[at], &mut plans.resources[own]);
        let [saved, folder] = [true, false].map(|is_saved| matcher.find(file, workspace, resources, is_saved));
        for &index in saved.iter().chain(&folder).map(|(index, ..)| index) {
            used.insert(index);
            matcher.candidates[index]
                .saved
                .inspect(|saved| intake.record(&saved.file, Use::SavedPlan(Some(file.name.clone()))));
        }
        let (saved, folder) =
            (saved.map(|(index, fit, late)| ((index, fit), late)), folder.map(|(index, fit, _)| (index, fit)));
        let (saved, late) = saved.unzip();
        // The folder has the values and can be written to, but only the saved plan is surely what was planned.
        let chosen = match (saved, folder) {
            (Some(saved), Some(folder)) if !has_same_text(&saved.1.source, &folder.1.source) => {
                intake.skipped.push(format!(
                    "{} differs from the saved plan, which is read in its place.",
                    matcher.candidates[folder.0].name()
                ));
                Some(saved)
            }
            (saved, folder) => folder.or(saved),
        };
        let Some((index, Fit { source, gaps, is_relinked })) = chosen else {
            lacking.extend((!workspace.is_state).then_some(at));
            continue;
        };
        let candidate = &matcher.candidates[index];
        intake.skipped.extend(gaps.iter().map(|gap| format!("{} {gap}.", candidate.name())));
        let relinked = "The source reads an `id` where the plan reads a name, so it is newer. Plan again.";
        workspace.remarks.extend(is_relinked.then(|| relinked.to_owned()));
        let ids = source.code.iter().flatten().flat_map(|code| code.files.iter().copied());
        for id in ids.chain(source.values.values().map(|entry| entry.span.file)).filter(|_| candidate.saved.is_none()) {
            intake.uses[source.files[id].number] = Use::Source(Some(file.name.clone()));
        }
        workspace.config.attach(Source {
            label: candidate.label.clone(),
            is_saved_plan: candidate.saved.is_some(),
            ..source
        });
        workspace.knows_late_deletes = late.is_some();
        late.into_iter().flatten().for_each(|at| resources[at].creates_first = true);
        inherit_creating_first(workspace, resources);
    }
    for &at in &lacking {
        let reason = matcher.explain(&plans.workspaces[at], files[at], &used);
        intake.skipped.push(reason);
    }
    leave_out_saved(inputs, files, &matcher, &used, !lacking.is_empty(), intake);
    if matcher.candidates.is_empty() && !inputs.sources.files.is_empty() && !files.is_empty() {
        let lone = printable(&inputs.sources.files[0].path);
        intake.skipped.push(format!("{lone} is left out: no `.tf` file of a root module came with it."));
    }
}

/// With `is_explained`, a note has already said why one does not fit.
fn leave_out_saved(
    inputs: &Inputs,
    files: &[&File],
    matcher: &Matcher,
    used: &HashSet<usize>,
    is_explained: bool,
    intake: &mut Intake,
) {
    let planned: HashSet<_> = files.iter().map(|file| file.place()).collect();
    let mut index = 0;
    for Saved { file, tree } in &inputs.sources.saved {
        let is_alone = files.is_empty()
            || (file.origin == Origin::InFolder && is_saved_plan(&file.name) && !planned.contains(&file.place()));
        match tree {
            Ok(_) if used.contains(&index) => {}
            // A plan may be open already, which it could join.
            Ok(_) if files.is_empty() => intake.errors.push(file.error(Problem::BinaryPlan)),
            Ok(_) | Err(Flaw::NotSaved | Flaw::Damaged) if is_alone => intake.fail(file, Problem::BinaryPlan),
            Ok(_) => {
                let reason = format!(
                    "is left out: {}",
                    matcher.refusals.get(&index).map_or("it matches no plan", String::as_str)
                );
                let reason = reason + ". To check it as a plan, give its JSON, from `terraform show -json`";
                if is_explained { intake.record(file, Use::Unused(reason)) } else { intake.skip(file, &reason) }
            }
            Err(flaw) => intake.skip(file, &format!("{flaw}, so it is left out as source")),
        }
        index += usize::from(tree.is_ok());
    }
}

fn has_same_text(saved: &Source, folder: &Source) -> bool {
    let words = |source: &Source, code: &crate::source::code::Code| {
        let mut all = Vec::from_iter(code.files.iter().map(|&id| source.files[id].text.replace('\r', "")));
        all.order();
        all
    };
    saved.code.iter().zip(&folder.code).all(|pair| match pair {
        (Some(ours), Some(theirs)) => words(saved, ours) == words(folder, theirs),
        (ours, _) => ours.is_none(),
    })
}

/// A block creates first if it says so, or if one that depends on it does.
fn inherit_creating_first(workspace: &Workspace, resources: &mut [Resource]) {
    let says = |resource: &Resource| Some(workspace.block(resource)?.lifecycle.as_ref()?.creates_first);
    let first = resources.iter().filter(|resource| says(resource) == Some(true));
    let needed: HashSet<String> = first.flat_map(|resource| resource.dependencies().map(str::to_owned)).collect();
    for resource in resources {
        resource.is_set_to_create_first =
            says(resource).map(|says| says || (!needed.is_empty() && needed.contains(&resource.block())));
    }
}
