//! Paths to inputs: files, folders, standard input, and the lock file beside a plan.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use orphanmap_core::input::{LOCK_FILE, is_worth_entering, is_worth_reading};
use orphanmap_core::{Inputs, Origin, Problem};
use walkdir::WalkDir;

pub fn read(plans: &[PathBuf], rules: &[PathBuf]) -> Result<Inputs, String> {
    let mut reader = Reader::default();
    for path in rules {
        reader.file(path, &label(path), Origin::Rules)?;
    }
    let is_alone = plans.len() == 1;
    for path in plans {
        if path.as_os_str() == "-" {
            reader.stream("standard input", io::stdin().lock(), 0, Origin::Named)?;
        } else if path.is_dir() {
            reader.folder(path, is_alone)?;
        } else {
            reader.file(path, &label(path), Origin::Named)?;
            let lock = path.with_file_name(LOCK_FILE);
            if lock.is_file() {
                reader.file(&lock, &label(&lock), Origin::InFolder)?;
            }
        }
    }
    Ok(reader.inputs)
}

fn label(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    text.strip_prefix("./").unwrap_or(&text).to_owned()
}

#[derive(Default)]
struct Reader {
    inputs: Inputs,
    /// A plan that is named twice is still one workspace.
    seen: BTreeSet<PathBuf>,
}

impl Reader {
    fn folder(&mut self, root: &Path, is_alone: bool) -> Result<(), String> {
        let entries = WalkDir::new(root).sort_by_file_name().into_iter();
        for entry in
            entries.filter_entry(|entry| entry.depth() == 0 || is_worth_entering(&entry.file_name().to_string_lossy()))
        {
            let entry = entry.map_err(|error| error.to_string())?;
            let relative = label(entry.path().strip_prefix(root).unwrap_or(entry.path()));
            if is_worth_reading(&relative) && entry.path().is_file() {
                self.file(entry.path(), &if is_alone { relative } else { label(entry.path()) }, Origin::InFolder)?;
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, name: &str, origin: Origin) -> Result<(), String> {
        if !self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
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
