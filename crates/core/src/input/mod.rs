//! Files as people have them, turned into text and JSON documents.

mod ahead;
mod decode;
pub(crate) mod document;
mod error;
mod incoming;
mod intake;
pub(crate) mod lock;
pub(crate) mod search;
mod sources;

pub use error::{InputError, Position, Problem};
pub use incoming::Incoming;
pub(crate) use intake::Intake;
pub use intake::Use;
pub use lock::FILE_NAME as LOCK_FILE;
pub(crate) use sources::Saved;

use std::ops::Range;

use crate::catalog::accept::Day;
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
    /// A file of configuration or of values.
    Source,
}

impl Role {
    pub fn of(name: &str) -> Self {
        match () {
            () if name.ends_with(".toml") => Role::Rules,
            () if name.ends_with(".lock.hcl") => Role::Lock,
            () if crate::source::is_source(name) => Role::Source,
            () => Role::Plan,
        }
    }

    /// For text that has no name, such as a paste. Its start is enough.
    pub fn of_text(text: &str) -> Self {
        let mut lines = text.lines().map(|line| line.trim().trim_start_matches('\u{feff}'));
        match lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default() {
            first if starts_rules(first) => Role::Rules,
            first if first.starts_with("provider \"") && first.contains('/') => Role::Lock,
            _ => Role::Plan,
        }
    }
}

/// Whether this line is one that a rules file has, and other TOML does not.
fn starts_rules(line: &str) -> bool {
    const TABLES: &[&str] =
        &["rule", "accept", "type", "key", "guard", "provider", "lists", "family", "recovery", "risk"];
    let table = line.strip_prefix('[').and_then(|rest| rest.trim_start_matches('[').split_once(']'));
    table.is_some_and(|(name, _)| TABLES.contains(&name.trim()))
        || line.strip_prefix("format_version").is_some_and(|rest| rest.trim_start().starts_with('='))
}

#[derive(Debug)]
pub(crate) struct File {
    pub name: String,
    pub text: String,
    /// A value that was stepped over while the text arrived.
    pub passed: Option<Range<usize>>,
    pub origin: Origin,
    /// Files that were chosen together have the same number.
    pub batch: usize,
    /// Its place among all the files given.
    pub number: usize,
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
            Problem::CutOffReport(_) => true,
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

/// Whether a file in a folder is named as `plan -out` files usually are.
pub fn is_saved_plan(path: &str) -> bool {
    let name = path[folder_of(path).len()..].to_lowercase();
    ["tfplan", "plan.out", "plan.bin"].iter().any(|usual| name.ends_with(usual)) || name.ends_with(".plan")
}

/// The text of every file given. The analysis borrows from it.
#[derive(Debug, Default)]
pub struct Inputs {
    pub(crate) plans: Vec<File>,
    pub(crate) rules: Vec<File>,
    pub(crate) locks: Vec<(File, Lock)>,
    /// Those in folders, without their text. Each should have its JSON beside it.
    pub(crate) saved_plans: Vec<File>,
    pub(crate) sources: sources::Sources,
    /// As far as it is known before the files are parsed.
    pub(crate) intake: Intake,
    pub(crate) today: Option<Day>,
    batch: usize,
    used: usize,
}

impl Inputs {
    /// How many more bytes fit within [`MAX_BYTES`].
    pub fn room(&self) -> usize {
        MAX_BYTES - self.used
    }

    /// An RFC 3339 date or time. Until it is given, no accept that can expire applies.
    pub fn set_today(&mut self, date: &str) {
        self.today = Day::parse(date);
    }

    /// Takes a file. One that cannot be read becomes an error of the analysis, and costs no other file.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>, origin: Origin) {
        self.add_text(name, decode::decode(&bytes, self.room()), None, origin);
    }

    fn add_text(&mut self, name: &str, text: Result<String, Problem>, passed: Option<Range<usize>>, origin: Origin) {
        let text = match text {
            Ok(text) => text,
            Err(Problem::BinaryPlan) if origin == Origin::InFolder && is_saved_plan(name) => {
                let file = self.file(name, String::new(), origin, Use::Unused("has its JSON beside it".to_owned()));
                return self.saved_plans.push(file);
            }
            Err(problem) => return self.refuse(name, problem),
        };
        self.used += text.len();
        match if origin == Origin::Rules { Role::Rules } else { Role::of(name) } {
            // Many tools keep their settings in TOML.
            Role::Rules if origin == Origin::InFolder && !text.lines().map(str::trim).any(starts_rules) => {
                self.intake.uses.push(Use::Unused("is not a rules file".to_owned()));
            }
            Role::Rules => {
                let file = self.file(name, text, origin, Use::Rules);
                self.rules.push(file);
            }
            Role::Lock => {
                let file = self.file(name, text, origin, Use::Lock(None));
                let lock = Lock::parse(&file.name, &file.text);
                self.locks.push((file, lock));
            }
            Role::Plan | Role::Source => {
                let file = self.file(name, text, origin, Use::Plan(0));
                self.plans.push(File { passed, ..file });
            }
        }
    }

    fn file(&mut self, name: &str, text: String, origin: Origin, presumed: Use) -> File {
        self.intake.uses.push(presumed);
        let (name, number) = (printable(name).into_owned(), self.intake.uses.len() - 1);
        File { name, text, passed: None, origin, batch: self.batch, number }
    }

    /// Records a file that the caller did not read, such as one larger than [`Self::room`].
    pub fn refuse(&mut self, name: &str, problem: Problem) {
        self.intake.uses.push(Use::Failed(problem.to_string()));
        self.intake.errors.push(InputError { file: printable(name).into_owned(), problem });
    }

    /// The files that were refused before they were parsed.
    pub fn errors(&self) -> &[InputError] {
        &self.intake.errors
    }

    /// Records something in a folder that the caller left out, with the reason.
    pub fn skip(&mut self, name: &str, reason: &str) {
        self.intake.skipped.push(format!("{} {reason}.", printable(name)));
    }

    /// The files from here on come from another place than those before, even if their names are the same.
    pub fn start_batch(&mut self) {
        self.batch += 1;
    }
}
