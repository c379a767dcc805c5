//! Files as people have them, turned into text and JSON documents.

mod decode;
pub(crate) mod document;
mod error;
pub(crate) mod lock;
pub(crate) mod search;

pub use error::{InputError, Position, Problem};
pub use lock::FILE_NAME as LOCK_FILE;

use crate::text::printable;
use lock::Lock;

/// For all files together, after unpacking.
pub const MAX_BYTES: usize = 512 << 20;

/// How a file came to us.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The user named it. Its name tells a rules or lock file from a plan.
    Named,
    /// It lay in a folder that the user named, where not everything is a plan.
    InFolder,
    /// The user said that it holds rules.
    Rules,
}

/// What a file's name says that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Or a state, or a stored report.
    Plan,
    Rules,
    Lock,
}

impl Role {
    pub fn of(name: &str) -> Self {
        match () {
            () if name.ends_with(".toml") => Role::Rules,
            () if name.ends_with(".lock.hcl") => Role::Lock,
            () => Role::Plan,
        }
    }
}

#[derive(Debug)]
pub(crate) struct File {
    pub name: String,
    pub text: String,
    pub origin: Origin,
    /// Files that were chosen together have the same number.
    pub batch: usize,
}

impl File {
    pub fn error(&self, problem: Problem) -> InputError {
        InputError { file: self.name.clone(), problem }
    }

    pub fn folder(&self) -> &str {
        folder_of(&self.name)
    }

    /// The same for files that lie side by side.
    pub fn place(&self) -> (usize, &str) {
        (self.batch, self.folder())
    }

    /// Whether a failure to read it is worth an error rather than a remark.
    pub fn was_meant_as_plan(&self, problem: &Problem) -> bool {
        let name = self.name[self.folder().len()..].to_lowercase();
        match problem {
            _ if self.origin != Origin::InFolder => true,
            // What a failed or mistaken command leaves behind.
            Problem::Empty | Problem::CutOff(_) | Problem::TextPlan | Problem::EventStream => true,
            _ if name.starts_with("plan.") || name.contains("tfplan") => true,
            Problem::Validation | Problem::Schema | Problem::EmptyState | Problem::NotAPlan => false,
            Problem::NotJson => name.contains("plan"),
            _ => search::mentions_plan_keys(&self.text),
        }
    }
}

fn folder_of(name: &str) -> &str {
    name.rfind(['/', '\\']).map_or("", |at| &name[..=at])
}

/// Whether to look into a folder of this name.
pub fn is_worth_entering(folder: &str) -> bool {
    !matches!(folder, ".git" | ".terraform" | "node_modules")
}

/// Whether to read a file that lies in a folder.
pub fn is_worth_reading(path: &str) -> bool {
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or_default().to_lowercase();
    let unpacked = name.strip_suffix(".gz").unwrap_or(&name);
    (unpacked.ends_with(".json") || unpacked.ends_with(".tfstate") || name == LOCK_FILE) && parts.all(is_worth_entering)
}

/// The text of every file given. The analysis borrows from it.
#[derive(Debug, Default)]
pub struct Inputs {
    pub(crate) plans: Vec<File>,
    pub(crate) rules: Vec<File>,
    pub(crate) errors: Vec<InputError>,
    pub(crate) locks: Vec<(File, Lock)>,
    pub(crate) skipped: Vec<String>,
    batch: usize,
    used: usize,
}

impl Inputs {
    /// How many more bytes fit within [`MAX_BYTES`].
    pub fn room(&self) -> usize {
        MAX_BYTES - self.used
    }

    /// Takes a file. One that cannot be read becomes an error of the analysis, and costs no other file.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>, origin: Origin) {
        let text = match decode::decode(bytes, self.room()) {
            Ok(text) => text,
            Err(problem) => return self.refuse(name, problem),
        };
        self.used += text.len();
        let file = File { name: printable(name).into_owned(), text, origin, batch: self.batch };
        match if origin == Origin::Rules { Role::Rules } else { Role::of(name) } {
            Role::Rules => self.rules.push(file),
            Role::Lock => {
                let lock = Lock::parse(&file.name, &file.text);
                self.locks.push((file, lock));
            }
            Role::Plan => self.plans.push(file),
        }
    }

    /// Records a file that the caller did not read, such as one larger than [`Self::room`].
    pub fn refuse(&mut self, name: &str, problem: Problem) {
        self.errors.push(InputError { file: printable(name).into_owned(), problem });
    }

    /// The files that were refused before they were parsed.
    pub fn errors(&self) -> &[InputError] {
        &self.errors
    }

    /// Records something in a folder that the caller left out, with the reason.
    pub fn skip(&mut self, name: &str, reason: &str) {
        self.skipped.push(format!("{} {reason}.", printable(name)));
    }

    /// The files from here on come from another place than those before, even if their names are the same.
    pub fn start_batch(&mut self) {
        self.batch += 1;
    }
}
