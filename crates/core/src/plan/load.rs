//! Reads every file into workspaces. A bad file costs no other.

use foldhash::HashSet;

use super::{Plans, Resource, Workspace, locks, read};
use crate::input::document::{Document, Kind};
use crate::input::{File, InputError, Inputs, Origin, Problem, search};

#[derive(Default)]
pub struct Loaded<'a> {
    pub plans: Plans<'a>,
    /// Stored reports, which a later stage opens.
    pub reports: Vec<(&'a File, Document<'a>)>,
    pub errors: Vec<InputError>,
    /// Files in a folder that were left out, each with the reason.
    pub skipped: Vec<String>,
}

type Read<'a> = (&'a File, Workspace<'a>, Vec<Resource<'a>>);

/// The allocator grows wasm memory 64 KiB at a time, and V8 answers such steps with full garbage collections.
/// Memory that is freed stays with the allocator, so this makes it one step.
fn grow_memory_once(bytes: usize) {
    let mut room = Vec::<u8>::new();
    _ = room.try_reserve_exact(bytes);
    drop(std::hint::black_box(room));
}

pub fn load(inputs: &Inputs) -> Loaded<'_> {
    if cfg!(target_family = "wasm") {
        // What is made of a plan takes about as much as its text.
        grow_memory_once(inputs.plans.iter().map(|file| file.text.len()).sum());
    }
    let mut loaded = Loaded { errors: inputs.errors.clone(), skipped: inputs.skipped.clone(), ..Loaded::default() };
    let mut all = Vec::new();
    for file in &inputs.plans {
        match read_file(file, &mut all, &mut loaded) {
            Ok(()) => {}
            Err(problem) if file.was_meant_as_plan(&problem) => loaded.errors.push(file.error(problem)),
            Err(_) => loaded.skipped.push(format!("{} is not a plan.", file.name)),
        }
    }
    let mut files = Vec::new();
    let planned: HashSet<_> = all.iter().filter(|(_, w, _)| !w.is_state).map(|(file, ..)| file.place()).collect();
    for (file, mut workspace, mut resources) in all {
        if workspace.is_state && file.origin == Origin::InFolder && planned.contains(&file.place()) {
            loaded.skipped.push(format!("{} is a state beside a plan, which already holds it.", file.name));
            continue;
        }
        let plans = &mut loaded.plans;
        files.push(file);
        for resource in resources.iter_mut().chain(&mut workspace.data_sources) {
            resource.workspace = plans.workspaces.len();
        }
        if plans.resources.is_empty() {
            plans.resources = resources;
        } else {
            plans.resources.append(&mut resources);
        }
        plans.workspaces.push(workspace);
    }
    loaded.skipped.extend(locks::assign(inputs, &files, &mut loaded.plans.workspaces));
    loaded
}

fn read_file<'a>(file: &'a File, all: &mut Vec<Read<'a>>, loaded: &mut Loaded<'a>) -> Result<(), Problem> {
    let found = search::find(&file.text)?;
    let mut skipped_lines = found.skipped();
    let several = found.documents.len() > 1;
    for (index, (document, sections)) in found.documents.into_iter().enumerate() {
        if document.kind == Kind::Report {
            match file.origin {
                Origin::InFolder => loaded.skipped.push(format!("{} is a report.", file.name)),
                _ => loaded.reports.push((file, document)),
            }
            continue;
        }
        let (mut workspace, resources) = read::read(&document, sections)?;
        let wrappers = document.wrappers.join(".");
        workspace.file = &file.name;
        workspace.remarks.extend(skipped_lines.take());
        if !wrappers.is_empty() {
            workspace.remarks.push("Skipped the JSON that wraps the plan.".to_owned());
        }
        workspace.part = several.then(|| if wrappers.is_empty() { (index + 1).to_string() } else { wrappers });
        all.push((file, workspace, resources));
    }
    Ok(())
}
