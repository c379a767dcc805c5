//! One file of source.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::syntax::Body;
use super::{hcl, json, path};

/// The parser takes some fifty times a file's size while it reads it.
pub const MAX_FILE_BYTES: usize = 8 << 20;

/// Where `init` lists the modules that it has downloaded.
pub const MANIFEST: &str = ".terraform/modules/modules.json";

/// Why source cannot be used. It completes "main.tf …", and quotes nothing, since source holds secrets.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("does not parse at line {0}")]
    Syntax(usize),
    #[error("is not in UTF-8, which Terraform requires")]
    Encoding,
    #[error("is over the limit of 8 MiB for a file of source, or of 64 MiB for all")]
    TooLarge,
    #[error("could not be read")]
    Unreadable,
    #[error("is encrypted")]
    Encrypted,
    #[error("is neither a saved plan nor a folder")]
    NotSaved,
    #[error("is a damaged archive")]
    Damaged,
    #[error("is an archive with more than 20,000 entries")]
    TooManyEntries,
}

/// A place in the source, for people.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// From the root module's folder.
    pub file: String,
    pub line: usize,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Debug, Default)]
pub struct SourceFile {
    pub path: String,
    /// The files that were chosen together, or that one saved plan holds, have the same number.
    pub tree: usize,
    /// Its place among all the files given, or that of its saved plan.
    pub number: usize,
    /// As it is on disk, with any byte order mark.
    pub text: String,
    pub flaw: Option<Flaw>,
    /// A link leads to it, so a write could land anywhere.
    pub is_linked: bool,
    line_starts: OnceLock<Vec<usize>>,
}

/// Editors leave hidden copies, which Terraform passes over.
fn has_ending(path: &str, endings: [&str; 2]) -> bool {
    let name = path::split(path).1;
    !name.starts_with('.') && endings.iter().any(|ending| name.strip_suffix(".json").unwrap_or(name).ends_with(ending))
}

pub fn is_configuration(path: &str) -> bool {
    has_ending(path, [".tf", ".tofu"])
}

pub fn is_values(path: &str) -> bool {
    has_ending(path, [".tfvars", ".tofuvars"])
}

/// Whether Terraform reads this file of values unasked. `name` is from the root module's folder.
pub fn is_automatic(name: &str) -> bool {
    !name.contains('/') && (name.starts_with("terraform.") || name.contains(".auto."))
}

pub fn is_source(path: &str) -> bool {
    is_configuration(path) || is_values(path) || path.ends_with(MANIFEST)
}

impl SourceFile {
    pub fn new(path: &str, bytes: Result<Vec<u8>, Flaw>) -> Self {
        let bytes = bytes.and_then(|bytes| if bytes.len() > MAX_FILE_BYTES { Err(Flaw::TooLarge) } else { Ok(bytes) });
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).map_err(|_| Flaw::Encoding));
        let flaw = text.as_ref().err().cloned();
        Self { path: path::join("", path), text: text.unwrap_or_default(), flaw, ..Self::default() }
    }

    pub fn is_json(&self) -> bool {
        self.path.ends_with(".json")
    }

    /// `id` is what its spans call it.
    pub fn parse(&self, id: usize) -> Result<Body, Flaw> {
        self.flaw.clone().map_or(Ok(()), Err)?;
        // Spaces in place of a byte order mark keep every offset.
        let unmarked = self.text.strip_prefix('\u{feff}').map(|rest| format!("   {rest}"));
        let text = unmarked.as_deref().unwrap_or(&self.text);
        let body = if self.is_json() { json::body(text, id, is_values(&self.path)) } else { hcl::body(text, id) };
        body.map_err(|offset| Flaw::Syntax(self.line_of(offset) + 1))
    }

    fn line_starts(&self) -> &[usize] {
        let ends = || memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(ends()).collect())
    }

    /// Counted from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// The end of the text, for a line past the last.
    pub fn start_of(&self, line: usize) -> usize {
        self.line_starts().get(line).copied().unwrap_or(self.text.len())
    }

    /// With its line break.
    pub fn line(&self, line: usize) -> &str {
        &self.text[self.start_of(line)..self.start_of(line + 1)]
    }

    pub fn line_count(&self) -> usize {
        self.line_starts().len() - usize::from(self.text.is_empty() || self.text.ends_with('\n'))
    }
}
