//! Paths to inputs: files, folders, standard input, and the lock file beside a plan.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use orphanmap_core::input::{LOCK_FILE, Role, is_worth_entering, is_worth_reading};
use orphanmap_core::{Analysis, Inputs, Origin, Problem, source};
use same_file::{Handle, is_same_file};
use walkdir::WalkDir;

use crate::source_files::{Sources, text_of};

const DANGLING: &str = "is a link to nothing";

/// What was read, and from where.
#[derive(Default)]
pub struct Files {
    pub inputs: Inputs,
    pub sources: Sources,
    /// A plan that is named twice is still one workspace.
    seen: BTreeSet<PathBuf>,
    has_standard_input: bool,
}

pub fn read(plans: &[PathBuf], rules: &[PathBuf]) -> Result<Files, String> {
    let mut reader = Files::default();
    reader.inputs.set_today(&humantime::format_rfc3339_seconds(SystemTime::now()).to_string());
    for path in rules {
        reader.file(path, &label(path), Origin::Rules)?;
    }
    let is_alone = plans.len() == 1;
    for path in plans {
        if path.as_os_str() == "-" {
            reader.has_standard_input = true;
            reader.stream("standard input", io::stdin().lock(), 0, Origin::Named)?;
        } else if path.is_dir() {
            reader.folder(path, is_alone)?;
        } else {
            reader.file(path, &label(path), Origin::Named)?;
            let lock = path.with_file_name(LOCK_FILE);
            if lock.is_file() {
                reader.file(&lock, &label(&lock), Origin::InFolder)?;
            } else if lock.is_symlink() {
                reader.inputs.skip(&label(&lock), DANGLING);
            }
        }
    }
    Ok(reader)
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn label(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    text.strip_prefix("./").unwrap_or(&text).to_owned()
}

impl Files {
    /// Source is named from where the plans are named from.
    pub fn add_sources(&mut self, paths: &[PathBuf], plans: &[PathBuf]) -> Result<(), String> {
        let base = match plans {
            [folder] if folder.is_dir() => Some(folder.as_path()),
            [first, ..] if first.is_absolute() => None,
            _ => Some(Path::new(".")),
        };
        let is_one_plan = matches!(plans, [plan] if !plan.is_dir());
        for path in paths {
            let whole = |path: &Path| text_of(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
            let name = base.map_or_else(|| whole(path), |base| source::relative(&whole(base), &whole(path)));
            self.sources.read(path, name, is_one_plan, &mut self.inputs)?;
        }
        Ok(())
    }

    /// The way from `from` to each plan's root module. A saved plan is taken to lie in that.
    pub fn root_folders(&self, analysis: &Analysis, from: &Path) -> Result<Vec<String>, String> {
        let from = from.canonicalize().map_err(|error| format!("--sarif-root: {}: {error}", from.display()))?;
        let folder = |(number, plan): (usize, &orphanmap_core::report::Plan)| {
            let beside = analysis.root_folder(number).map(|root| {
                let mut files = self.sources.on_disk.range(root.to_owned()..);
                files.find(|(name, _)| !source::relative(root, name).contains('/')).map(|(_, path)| path)
            });
            let file = beside.unwrap_or_else(|| self.sources.on_disk.get(plan.source.as_ref()?))?;
            Some(source::relative(&text_of(&from), &text_of(&real_path(std::path::absolute(file).ok()?.parent()?))))
        };
        Ok(analysis.report().plans.iter().enumerate().map(|plan| folder(plan).unwrap_or_default()).collect())
    }

    /// Whether writing there would overwrite something that was read, by whatever name.
    pub fn include(&self, path: &Path) -> bool {
        let is_piped_in = || Handle::stdin().ok().is_some_and(|input| Handle::from_path(path).ok() == Some(input));
        let is_same = |seen: &PathBuf| seen.is_file() && is_same_file(seen, path).unwrap_or(false);
        path.is_file()
            && (self.seen.iter().chain(self.sources.on_disk.values()).any(is_same)
                || (self.has_standard_input && is_piped_in()))
    }

    fn folder(&mut self, root: &Path, is_alone: bool) -> Result<(), String> {
        let relative = |path: &Path| label(path.strip_prefix(root).unwrap_or(path));
        let name = |path: &Path| if is_alone { relative(path) } else { label(path) };
        // Links can lead to one folder by many ways.
        let mut entered = BTreeSet::new();
        let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let is_wanted = entry.depth() == 0 || is_worth_entering(&entry.file_name().to_string_lossy());
            is_wanted && (!entry.file_type().is_dir() || entered.insert(real_path(entry.path())))
        });
        for entry in entries {
            match entry {
                Ok(entry) if entry.file_type().is_dir() || !is_worth_reading(&relative(entry.path())) => {}
                Ok(entry) if entry.file_type().is_file() => {
                    self.file(entry.path(), &name(entry.path()), Origin::InFolder)?
                }
                Ok(entry) => self.inputs.skip(&name(entry.path()), "is not a regular file"),
                // The folder that it leads back to is being read.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                    Some(path) if is_worth_reading(&relative(path)) && Role::of(&relative(path)) == Role::Plan => {
                        return Err(format!("{}: this {DANGLING}.", name(path)));
                    }
                    Some(path) => self.inputs.skip(&name(path), DANGLING),
                    None => return Err(error.to_string()),
                },
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, name: &str, origin: Origin) -> Result<(), String> {
        // Units often link to one lock file, and each needs it.
        let shared_lock = path.parent().zip(path.file_name()).filter(|_| Role::of(name) == Role::Lock);
        if !self.seen.insert(shared_lock.map_or_else(|| real_path(path), |(folder, name)| real_path(folder).join(name)))
        {
            return Ok(());
        }
        let file = File::open(path).map_err(|error| format!("{name}: {error}"))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        self.stream(name, file, usize::try_from(size).unwrap_or(usize::MAX), origin)
    }

    fn stream(&mut self, name: &str, source: impl Read, size: usize, origin: Origin) -> Result<(), String> {
        match read_at_most(source, size, self.inputs.room()).map_err(|error| format!("{name}: {error}"))? {
            Some(bytes) => self.inputs.add(name, bytes, origin),
            None => self.inputs.refuse(name, Problem::TooLarge),
        }
        // Past the limit, there is no use in reading or judging the rest.
        let too_large = self.inputs.errors().last().filter(|error| error.problem == Problem::TooLarge);
        too_large.map_or(Ok(()), |error| Err(error.to_string()))
    }
}

/// `None` if there is more than `room`. The buffer never outgrows that, as one that doubles would.
fn read_at_most(mut source: impl Read, expected: usize, room: usize) -> io::Result<Option<Vec<u8>>> {
    if expected > room {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    let mut limit = expected.max(1 << 16).min(room) + 1;
    loop {
        let wanted = limit - bytes.len();
        bytes.try_reserve_exact(wanted)?;
        if (&mut source).take(wanted as u64).read_to_end(&mut bytes)? < wanted {
            bytes.shrink_to_fit();
            return Ok(Some(bytes));
        }
        if limit > room {
            return Ok(None);
        }
        limit = (limit * 2).min(room + 1);
    }
}
