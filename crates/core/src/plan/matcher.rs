//! Searches the saved plans and the folders for those that a plan was made from.

use foldhash::{HashMap, HashSet};

use super::config::Config;
use super::shelf::{Fit, Folder, Shelf};
use super::{ID, Resource, Workspace, read};
use crate::input::{File, Inputs, Saved, search};
use crate::sort::SmallSort;
use crate::source::path;
use crate::text::printable;

/// A saved plan, or a folder that may be a root module.
pub struct Candidate<'a> {
    root: Folder,
    pub label: String,
    pub saved: Option<&'a Saved>,
    /// Where a plan lies beside it.
    place: (usize, String),
}

pub struct Matcher<'a> {
    shelf: Shelf<'a>,
    pub candidates: Vec<Candidate<'a>>,
    beside: HashMap<(usize, String), Vec<usize>>,
    /// By the addresses in their root modules. Made only if some plan has no source beside it.
    by_outline: Option<HashMap<Vec<String>, Vec<usize>>>,
    /// Why each did not fit the first plan that it was tried on.
    pub refusals: HashMap<usize, String>,
}

/// The resources of a saved plan's state that are marked `create_before_destroy`.
pub type Late = Vec<usize>;

fn outline(config: &Config) -> Vec<String> {
    let blocks = config.blocks[config.root().blocks.clone()].iter().map(|block| block.address.to_string());
    let calls = config.root().calls.iter().map(|&id| format!("module.{}", config.modules[id].name));
    let mut all = Vec::from_iter(
        blocks.chain(calls).filter(|address| !address.starts_with("data.") && !address.starts_with("ephemeral.")),
    );
    all.order();
    all
}

/// How many words two paths share: `plans/prod.json` goes with `stacks/prod`.
fn affinity(a: &str, b: &str) -> usize {
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words(a).filter(|word| words(b).any(|other| other == *word)).count()
}

/// Twin stacks have one configuration, so the objects in the state tell a saved plan's own JSON from its twin's.
fn late_deletes(saved: &Saved, resources: &[Resource]) -> Result<Late, String> {
    let found = search::find(&saved.file).ok().and_then(|found| found.documents.into_iter().next());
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
    pub fn name(&self) -> String {
        match self.label.as_str() {
            "." => "The source".to_owned(),
            label => format!("The source in {label}"),
        }
    }
}

impl<'a> Matcher<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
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
    pub fn find(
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
        ranked.order();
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
    pub fn explain(&mut self, workspace: &Workspace, file: &File, used: &HashSet<usize>) -> String {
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
