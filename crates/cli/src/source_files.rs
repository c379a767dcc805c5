//! `--source`: saved plans, and root modules with the modules that they call.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use orphanmap_core::input::{is_saved_plan, is_worth_entering};
use orphanmap_core::source::{self, Flaw, MANIFEST, MAX_FILE_BYTES, installed_modules, is_configuration, is_values};
use orphanmap_core::{Inputs, Origin};
use walkdir::WalkDir;

/// Links can lead to one folder by endless ways.
const MOST_VISITS: usize = 16;

/// A folder that the user named.
pub struct Tree {
    /// As the plans' own names would have it, so that what lies beside a plan is known for that.
    pub name: String,
    real: PathBuf,
}

/// What has been read, by name.
#[derive(Default)]
pub struct Sources {
    pub trees: Vec<Tree>,
    pub on_disk: BTreeMap<String, PathBuf>,
    entered: BTreeSet<String>,
    visits: BTreeMap<PathBuf, usize>,
}

pub fn text_of(path: &Path) -> String {
    source::join("", &path.to_string_lossy())
}

impl Tree {
    /// Like Terraform, it takes `..` to undo the step before, whatever links that went through.
    pub fn path_of(&self, name: &str) -> PathBuf {
        let way = source::relative(&self.name, name);
        way.split('/').fold(self.real.clone(), |mut path, part| {
            if part == ".." {
                _ = path.pop()
            } else {
                path.push(part)
            }
            path
        })
    }
}

fn read_up_to(path: &Path, most: usize) -> Result<Vec<u8>, Flaw> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        .map_err(|_| Flaw::Unreadable)?;
    if bytes.len() > most { Err(Flaw::TooLarge) } else { Ok(bytes) }
}

/// The names in a folder, sorted.
fn entries(folder: &Path) -> Vec<String> {
    let all = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten();
    all.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

impl Sources {
    /// With `is_root`, a folder that has configuration is the one root module. Otherwise it is searched for them.
    pub fn read(&mut self, path: &Path, name: String, is_root: bool, inputs: &mut Inputs) -> Result<(), String> {
        let failure = |error: std::io::Error| format!("--source: {}: {error}", path.display());
        if !path.metadata().map_err(failure)?.is_dir() {
            return self.saved_plan(path, &name, Origin::Named, inputs);
        }
        path.read_dir().map_err(failure)?;
        let tree = Tree { name, real: path.canonicalize().map_err(failure)? };
        let is_root = is_root && entries(&tree.real).iter().any(|name| is_configuration(name));
        let walk = WalkDir::new(&tree.real).max_depth(if is_root { 0 } else { usize::MAX }).sort_by_file_name();
        let known = self.on_disk.len();
        for entry in walk
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || is_worth_entering(&entry.file_name().to_string_lossy()))
            .flatten()
        {
            let name =
                source::join(&tree.name, &text_of(entry.path().strip_prefix(&tree.real).unwrap_or(entry.path())));
            if entry.file_type().is_file() && is_saved_plan(&name) {
                self.saved_plan(entry.path(), &name, Origin::Named, inputs)?;
            } else if entry.file_type().is_dir() && entries(entry.path()).iter().any(|name| is_configuration(name)) {
                self.root_module(&tree, &name, inputs);
            }
        }
        if self.on_disk.len() == known && !self.entered.contains(&tree.name) {
            inputs.skip(&path.to_string_lossy(), "has no `.tf` file and no saved plan, so it is left out as source");
        }
        self.trees.push(tree);
        Ok(())
    }

    fn saved_plan(&mut self, path: &Path, name: &str, origin: Origin, inputs: &mut Inputs) -> Result<(), String> {
        if self.on_disk.insert(name.to_owned(), path.to_owned()).is_none() {
            match read_up_to(path, inputs.room()) {
                Ok(bytes) => inputs.add_saved_plan(name, &bytes, origin),
                Err(Flaw::TooLarge) => inputs.skip(name, "is over the limit of 512 MiB, so it is left out as source"),
                Err(flaw) => return Err(format!("--source: {name} {flaw}.")),
            }
        }
        Ok(())
    }

    fn root_module(&mut self, tree: &Tree, root: &str, inputs: &mut Inputs) {
        let mut waiting = vec![root.to_owned()];
        let manifest = source::join(root, MANIFEST);
        if tree.path_of(&manifest).exists() {
            let text =
                self.file(tree, &manifest, inputs, |bytes| vec![String::from_utf8_lossy(bytes).into_owned()]).concat();
            waiting.extend(installed_modules(&text).iter().map(|(_, folder)| source::join(root, folder)));
        }
        while let Some(folder) = waiting.pop() {
            let path = tree.path_of(&folder);
            let visits = self.visits.entry(path.canonicalize().unwrap_or_else(|_| path.clone())).or_default();
            if *visits == MOST_VISITS || !self.entered.insert(folder.clone()) {
                continue;
            }
            *visits += 1;
            for name in
                entries(&path).iter().filter(|name| is_configuration(name)).map(|name| source::join(&folder, name))
            {
                let called = self.file(tree, &name, inputs, |bytes| source::local_modules(&name, bytes));
                waiting.extend(called.iter().map(|written| source::join(&folder, written)));
            }
        }
        // Values for `-var-file` often have a folder of their own.
        let near = WalkDir::new(tree.path_of(root)).min_depth(1).max_depth(2).sort_by_file_name().into_iter();
        for entry in near.filter_entry(|entry| is_worth_entering(&entry.file_name().to_string_lossy())).flatten() {
            let name =
                source::join(root, &text_of(entry.path().strip_prefix(tree.path_of(root)).unwrap_or(entry.path())));
            if is_values(&name) {
                self.file(tree, &name, inputs, |_| Vec::new());
            }
        }
    }

    /// Returns what `look` finds in it, unless it has been read before.
    fn file(
        &mut self,
        tree: &Tree,
        name: &str,
        inputs: &mut Inputs,
        look: impl Fn(&[u8]) -> Vec<String>,
    ) -> Vec<String> {
        let path = tree.path_of(name);
        if path.is_dir() || self.on_disk.insert(name.to_owned(), path.clone()).is_some() {
            return Vec::new();
        }
        // Opening a pipe would wait for ever.
        let bytes = if path.is_file() { read_up_to(&path, MAX_FILE_BYTES) } else { Err(Flaw::Unreadable) };
        let found = bytes.as_deref().map(look).unwrap_or_default();
        inputs.add_source(name, bytes, path.canonicalize().ok().as_ref() != Some(&path));
        found
    }
}
