//! Which source belongs to which plan.

use foldhash::{HashMap, HashSet};

use super::config::{Config, Source};
use super::shelf::{Fit, Folder, Shelf};
use super::{ID, Plans, Resource, Workspace, read};
use crate::input::{File, Inputs, Intake, Origin, Problem, Saved, Use, is_saved_plan, search};
use crate::source::{Flaw, path};
use crate::text::printable;

/// A saved plan, or a folder that may be a root module.
struct Candidate<'a> {
    root: Folder,
    label: String,
    saved: Option<&'a Saved>,
    /// Where a plan lies beside it.
    place: (usize, String),
}

struct Matcher<'a> {
    shelf: Shelf<'a>,
    candidates: Vec<Candidate<'a>>,
    beside: HashMap<(usize, String), Vec<usize>>,
    /// By the addresses in their root modules. Made only if some plan has no source beside it.
    by_outline: Option<HashMap<Vec<String>, Vec<usize>>>,
    /// Why each did not fit the first plan that it was tried on.
    refusals: HashMap<usize, String>,
}

/// The resources of a saved plan's state that are marked `create_before_destroy`.
type Late = Vec<usize>;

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
        all.sort_unstable();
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

fn outline(config: &Config) -> Vec<String> {
    let blocks = config.blocks[config.root().blocks.clone()].iter().map(|block| block.address.to_string());
    let calls = config.root().calls.iter().map(|&id| format!("module.{}", config.modules[id].name));
    let mut all = Vec::from_iter(
        blocks.chain(calls).filter(|address| !address.starts_with("data.") && !address.starts_with("ephemeral.")),
    );
    all.sort_unstable();
    all
}

/// How many words two paths share: `plans/prod.json` goes with `stacks/prod`.
fn affinity(a: &str, b: &str) -> usize {
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words(a).filter(|word| words(b).any(|other| other == *word)).count()
}

/// Twin stacks have one configuration, so the objects in the state tell a saved plan's own JSON from its twin's.
fn late_deletes(saved: &Saved, resources: &[Resource]) -> Result<Late, String> {
    let found = search::find(&saved.file.text).ok().and_then(|found| found.documents.into_iter().next());
    let stored = found.and_then(|(document, sections)| read::read(&document, sections).ok());
    let (_, stored) = stored.ok_or("its state cannot be read")?;
    let mut late = Vec::new();
    for (at, resource) in resources.iter().enumerate().filter(|(_, resource)| resource.managed && resource.exists()) {
        let own = stored
            .binary_search_by(|other| (&other.address, &other.deposed).cmp(&(&resource.address, &resource.deposed)));
        // Tools that hide secrets may have hidden an id.
        let is_same =
            |other: &&Resource| resource.before.get(ID).is_null() || other.before.get(ID) == resource.before.get(ID);
        let Some(own) = own.ok().map(|at| &stored[at]).filter(is_same).map(Some).or(resource.imported.then_some(None))
        else {
            return Err(format!("it does not match the plan in the state of `{}`", printable(&resource.address)));
        };
        late.extend(own.is_some_and(|own| own.creates_first).then_some(at));
    }
    Ok(late)
}

impl Candidate<'_> {
    fn name(&self) -> String {
        match self.label.as_str() {
            "." => "The source".to_owned(),
            label => format!("The source in {label}"),
        }
    }
}

impl<'a> Matcher<'a> {
    fn new(inputs: &'a Inputs) -> Self {
        let (shelf, all) = (Shelf::new(&inputs.sources.files), &inputs.sources.saved);
        let saved = all.iter().filter_map(|saved| {
            let place = (saved.file.batch, path::join(saved.file.folder(), ""));
            Some(Candidate {
                root: (*saved.tree.as_ref().ok()?, String::new()),
                label: saved.file.name.clone(),
                saved: Some(saved),
                place,
            })
        });
        let packed: HashSet<_> = all.iter().flat_map(|saved| &saved.tree).collect();
        let folders = shelf.folders().filter(|(tree, _)| !packed.contains(tree)).map(|root| {
            let label = if root.1.is_empty() { ".".to_owned() } else { printable(&root.1).into_owned() };
            Candidate { root: root.clone(), label, saved: None, place: root.clone() }
        });
        let candidates = Vec::from_iter(saved.chain(folders));
        let mut beside = HashMap::<_, Vec<usize>>::default();
        candidates
            .iter()
            .enumerate()
            .for_each(|(at, candidate)| beside.entry(candidate.place.clone()).or_default().push(at));
        Self { shelf, candidates, beside, by_outline: None, refusals: HashMap::default() }
    }

    fn near(&self, file: &File) -> Vec<usize> {
        self.beside.get(&(file.batch, path::join(file.folder(), ""))).cloned().unwrap_or_default()
    }

    fn alike(&mut self, config: &Config) -> Vec<usize> {
        let index = self.by_outline.get_or_insert_with(|| {
            let mut index = HashMap::<_, Vec<usize>>::default();
            for (at, candidate) in self.candidates.iter().enumerate() {
                for code in [false, true].into_iter().flat_map(|is_tofu| self.shelf.code(&candidate.root, is_tofu)) {
                    let listed =
                        code.blocks.iter().filter(|(_, block)| block.kind == "resource" || block.kind == "module");
                    let mut addresses = Vec::from_iter(listed.map(|(address, _)| address.clone()));
                    addresses.sort_unstable();
                    let known = index.entry(addresses).or_default();
                    known.extend((known.last() != Some(&at)).then_some(at));
                }
            }
            index
        });
        index.get(&outline(config)).cloned().unwrap_or_default()
    }

    /// The saved plan or the folder that fits: one beside the plan, or else the one whose path is most like its own.
    fn find(
        &mut self,
        file: &File,
        workspace: &Workspace,
        resources: &[Resource],
        is_saved: bool,
    ) -> Option<(usize, Fit<'a>, Late)> {
        let is_kind = |candidate: &Candidate| candidate.saved.is_some() == is_saved;
        if workspace.config.is_missing
            || !self.candidates.first().into_iter().chain(self.candidates.last()).any(is_kind)
        {
            return None;
        }
        let mut indices = self.near(file);
        indices.retain(|&at| is_kind(&self.candidates[at]));
        // Source that lies beside a plan is its own, even if it is stale and a twin's is not.
        if indices.is_empty() {
            indices = self.alike(&workspace.config);
            indices.retain(|&at| is_kind(&self.candidates[at]));
        }
        let name = format!("{} {}", file.name, workspace.part.as_deref().unwrap_or_default());
        let mut ranked = Vec::from_iter(
            indices.into_iter().map(|at| (usize::MAX - affinity(&name, &self.candidates[at].label), at)),
        );
        ranked.sort_unstable();
        for peers in ranked.chunk_by(|a, b| a.0 == b.0) {
            let mut fitting = peers.iter().filter_map(|&(_, at)| self.attempt(at, workspace, resources));
            match (fitting.next(), fitting.next()) {
                (Some((at, ..)), Some((other, ..))) if !is_saved => {
                    let reason =
                        format!("{} fits the plan as well. Put the plan beside its own", self.candidates[other].label);
                    self.refusals.insert(at, reason);
                    return None;
                }
                (None, _) => {}
                (found, _) => return found,
            }
        }
        None
    }

    fn attempt(&mut self, at: usize, workspace: &Workspace, resources: &[Resource]) -> Option<(usize, Fit<'a>, Late)> {
        let Candidate { root, saved, .. } = &self.candidates[at];
        let fit = self.shelf.fit(root, workspace);
        let outcome =
            fit.and_then(|fit| Ok((at, fit, saved.map_or(Ok(Vec::new()), |saved| late_deletes(saved, resources))?)));
        outcome.map_err(|reason| _ = self.refusals.entry(at).or_insert(reason)).ok()
    }

    /// Why the plan has no source, told by the candidate that was most likely meant for it.
    fn explain(&mut self, workspace: &Workspace, file: &File, used: &HashSet<usize>) -> String {
        if workspace.config.is_missing {
            return format!(
                "The source is left out for {}, which has no configuration to check it against.",
                file.name
            );
        }
        let free = (0..self.candidates.len()).filter(|at| !used.contains(at));
        let likeliest = free.min_by_key(|&at| {
            let Candidate { label, saved, .. } = &self.candidates[at];
            (
                !self.refusals.contains_key(&at),
                saved.is_none(),
                usize::MAX - affinity(&file.name, label),
                label.starts_with(".."),
                label.len(),
            )
        });
        let Some(at) = self.near(file).first().copied().or(likeliest) else {
            return format!("None of the source is that of {}.", file.name);
        };
        let reason =
            self.shelf.fit(&self.candidates[at].root, workspace).err().or_else(|| self.refusals.get(&at).cloned());
        let reason = reason.unwrap_or_else(|| "it does not match the plan".to_owned());
        format!("{} is left out for {}: {reason}.", self.candidates[at].name(), file.name)
    }
}
