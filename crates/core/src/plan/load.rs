//! Reads every file into workspaces. A bad file costs no other.

use foldhash::{HashMap, HashSet};

use super::{Plans, Resource, Workspace, locks, read, sources};
use crate::input::document::{Document, Kind};
use crate::input::{File, Inputs, Intake, Origin, Problem, Use, search};

#[derive(Default)]
pub struct Loaded<'a> {
    pub plans: Plans<'a>,
    /// Stored reports, which a later stage opens.
    pub reports: Vec<(&'a File, Document<'a>)>,
    pub intake: Intake,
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
    let mut loaded = Loaded { intake: inputs.intake.clone(), ..Loaded::default() };
    let (mut all, repeats) = (Vec::new(), repeats(&inputs.plans));
    for file in inputs.plans.iter().filter(|file| !repeats.contains_key(&file.number)) {
        match read_file(file, &mut all, &mut loaded) {
            Ok(()) => {}
            Err(problem) if file.was_meant_as_plan(&problem) => loaded.intake.fail(file, problem),
            Err(_) => loaded.intake.skip(file, "is not a plan"),
        }
    }
    for (file, first) in repeats.values() {
        loaded.intake.record(file, Use::Unused(format!("is the same as {}", first.name)));
    }
    let plans = all.iter().filter(|(_, workspace, _)| !workspace.is_state).map(|(file, ..)| *file);
    let planned: HashSet<_> = plans.chain(repeats.values().map(|(file, _)| *file)).map(File::place).collect();
    for file in inputs.saved_plans.iter().filter(|file| !planned.contains(&file.place())) {
        loaded.intake.fail(file, Problem::BinaryPlan);
    }
    let mut files = Vec::new();
    for (file, mut workspace, mut resources) in all {
        if workspace.is_state && file.origin == Origin::InFolder && planned.contains(&file.place()) {
            loaded.intake.skip(file, "is a state beside a plan, which already holds it");
            continue;
        }
        let outcome = match loaded.intake.uses[file.number] {
            Use::Plan(0) | Use::State if workspace.is_state => Use::State,
            Use::Plan(workspaces) => Use::Plan(workspaces + 1),
            _ => Use::Plan(1),
        };
        loaded.intake.record(file, outcome);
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
    locks::assign(inputs, &files, repeats.values().copied(), &mut loaded.plans.workspaces, &mut loaded.intake);
    if loaded.reports.is_empty() {
        sources::assign(inputs, &files, &mut loaded.plans, &mut loaded.intake);
    } else if !inputs.sources.files.is_empty() || !inputs.sources.saved.is_empty() {
        loaded.intake.skipped.push("The source is left out: it goes with a plan, not with a stored report.".to_owned());
    }
    loaded
}

/// The files that were given a second time, by their numbers, each with its first. Files that were chosen together
/// are different files, whatever they hold.
fn repeats(files: &[File]) -> HashMap<usize, (&File, &File)> {
    if files.first().map(|file| file.batch) == files.last().map(|file| file.batch) {
        return HashMap::default();
    }
    let mut first_with = HashMap::<&str, &File>::default();
    let pairs = files.iter().map(|file| (file, *first_with.entry(&file.text).or_insert(file)));
    pairs.filter(|(file, first)| file.batch != first.batch).map(|pair| (pair.0.number, pair)).collect()
}

fn read_file<'a>(file: &'a File, all: &mut Vec<Read<'a>>, loaded: &mut Loaded<'a>) -> Result<(), Problem> {
    let found = search::find(file)?;
    let mut skipped_lines = found.skipped();
    let several = found.documents.len() > 1;
    for (index, (document, sections)) in found.documents.into_iter().enumerate() {
        if document.kind == Kind::Report {
            match file.origin {
                Origin::InFolder => loaded.intake.skip(file, "is a report"),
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
