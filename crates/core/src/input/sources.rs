//! Takes the source of plans: loose files, and saved plans.

use super::{File, Inputs, Origin, Use};
use crate::source::archive::{self, Unpacked};
use crate::source::{Flaw, SourceFile};

/// For all the configuration together.
const MAX_SOURCE_BYTES: usize = 64 << 20;

#[derive(Debug)]
pub(crate) struct Saved {
    /// Its text is the state.
    pub file: File,
    /// That of its files, unless it cannot be read.
    pub tree: Result<usize, Flaw>,
}

#[derive(Debug, Default)]
pub(crate) struct Sources {
    pub files: Vec<SourceFile>,
    pub saved: Vec<Saved>,
    used: usize,
}

/// Batches count up from 0, so saved plans count down.
fn tree_of_saved(number: usize) -> usize {
    usize::MAX - number
}

impl Inputs {
    /// Takes a `.tf` or `.tfvars` file or the like. Those of one batch lie in one tree of folders. With `is_linked`,
    /// no fix is written to it.
    pub fn add_source(&mut self, path: &str, bytes: Result<Vec<u8>, Flaw>, is_linked: bool) {
        let room = MAX_SOURCE_BYTES - self.sources.used;
        let mut file = SourceFile::new(
            path,
            bytes.and_then(|bytes| if bytes.len() > room { Err(Flaw::TooLarge) } else { Ok(bytes) }),
        );
        (file.tree, file.number, file.is_linked) = (self.batch, self.intake.uses.len(), is_linked);
        self.intake.uses.push(Use::Source(None));
        self.sources.used += file.text.len();
        self.sources.files.push(file);
    }

    /// Takes what `plan -out` wrote, as the source of a plan's JSON.
    pub fn add_saved_plan(&mut self, name: &str, bytes: &[u8], origin: Origin) {
        let mut file = self.file(name, String::new(), origin, Use::SavedPlan(None));
        let unpacked = archive::unpack(bytes, MAX_SOURCE_BYTES - self.sources.used, self.room());
        let tree = unpacked.map(|Unpacked { files, state }| {
            for mut inner in files {
                (inner.tree, inner.number) = (tree_of_saved(file.number), file.number);
                self.sources.used = MAX_SOURCE_BYTES.min(self.sources.used + inner.text.len());
                self.sources.files.push(inner);
            }
            self.used += state.len();
            file.text = state;
            tree_of_saved(file.number)
        });
        self.sources.saved.push(Saved { file, tree });
    }

    /// Takes a file whose role nobody has said, as on the page: source goes with the plans.
    pub fn add_any(&mut self, name: &str, bytes: Vec<u8>, origin: Origin) {
        match () {
            () if crate::source::is_source(name) => self.add_source(name, Ok(bytes), false),
            () if archive::is_archive(&bytes) || (super::is_saved_plan(name) && archive::is_encrypted(&bytes)) => {
                self.add_saved_plan(name, &bytes, origin)
            }
            () => self.add(name, bytes, origin),
        }
    }
}
