//! Edits become a patch: new lines for the files, and a unified diff that shows no secret.

mod hunks;
mod splice;
mod unified;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::edit::Edit;
use crate::plan::Plans;
use crate::prose::Prose;
use crate::redact::Redactor;
use crate::sort::SmallSort;
use crate::source::{SourceFile, path};
use hunks::Hunk;
use splice::{Splice, Target};

/// Whole lines that take the place of others.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineEdit {
    /// From the root module's folder.
    pub file: String,
    /// The first, counted from 1.
    pub line: usize,
    pub removes: usize,
    pub text: String,
}

/// A file as the edits leave it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rewrite {
    /// As the file was given, or beside those that were.
    pub path: String,
    /// `None` for a new file.
    pub old: Option<String>,
    pub new: String,
}

struct FilePatch<'p> {
    path: String,
    /// `None` for a new file.
    id: Option<usize>,
    file: Option<&'p SourceFile>,
    hunks: Vec<Hunk>,
}

pub struct Patch<'p> {
    plans: &'p Plans<'p>,
    redactor: &'p Redactor,
    files: Vec<FilePatch<'p>>,
}

impl<'p> Patch<'p> {
    /// The error says why the edits cannot be written.
    pub fn new(plans: &'p Plans<'p>, redactor: &'p Redactor, workspace: usize, edits: &[Edit]) -> Result<Self, Prose> {
        let config = &plans.workspaces[workspace].config;
        let source = config.source.as_ref().ok_or("It needs the source.")?;
        let mut by_file = BTreeMap::<Target, Vec<Splice>>::new();
        splice::splices(config, source, edits)?
            .into_iter()
            .for_each(|splice| by_file.entry(splice.target).or_default().push(splice));
        let patch = |(target, splices): (Target, Vec<Splice>)| match target {
            Target::File(id) => {
                let (file, veil) = (&source.files[id], redactor.veil(plans, source.files, id));
                FilePatch {
                    path: file.path.clone(),
                    id: Some(id),
                    file: Some(file),
                    hunks: hunks::hunks(file, &veil.comments, splices),
                }
            }
            Target::NewMoves => {
                let hunks = vec![Hunk { old: 0..0, new: splices.into_iter().map(|splice| splice.text).collect() }];
                FilePatch { path: path::join(&source.root, splice::MOVES_FILE), id: None, file: None, hunks }
            }
        };
        let mut files = Vec::from_iter(by_file.into_iter().map(patch).filter(|file| !file.hunks.is_empty()));
        files.order_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { plans, redactor, files })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    fn may_show(&self, patch: &FilePatch, line: usize, is_needed: bool) -> bool {
        let files = self
            .plans
            .workspaces
            .iter()
            .find_map(|workspace| workspace.config.source.as_ref())
            .map_or(&[][..], |source| source.files);
        patch.id.is_none_or(|id| self.redactor.veil(self.plans, files, id).shows_line(&files[id], line, is_needed))
    }

    /// Whether a line that it cannot do without has something hidden in it.
    pub fn holds_secret(&self) -> bool {
        self.files
            .iter()
            .any(|patch| patch.hunks.iter().flat_map(Hunk::needed).any(|line| !self.may_show(patch, line, true)))
    }

    /// For `patch -p1` in this folder.
    pub fn diff(&self, folder: &str) -> String {
        let one = |patch: &FilePatch| {
            let needed: foldhash::HashSet<usize> = patch.hunks.iter().flat_map(Hunk::needed).collect();
            unified::diff(&path::relative(folder, &patch.path), patch.file, &patch.hunks, &|line| {
                self.may_show(patch, line, needed.contains(&line))
            })
        };
        self.files.iter().map(one).collect()
    }

    pub fn line_edits(&self, folder: &str) -> Vec<LineEdit> {
        let hunks = self.files.iter().flat_map(|patch| patch.hunks.iter().map(move |hunk| (patch, hunk)));
        let edit = |(patch, Hunk { old, new }): (&FilePatch, &Hunk)| LineEdit {
            file: path::relative(folder, &patch.path),
            line: old.start + 1,
            removes: old.len(),
            text: new.clone(),
        };
        hunks.map(edit).collect()
    }

    /// The error has a file that would no longer parse.
    pub fn rewrites(&self) -> Result<Vec<Rewrite>, String> {
        let rewrite = |FilePatch { path, file, hunks, .. }: &FilePatch| {
            let (mut new, mut copied) = (String::new(), 0);
            for hunk in hunks {
                new.extend(file.map(|file| &file.text[copied..file.start_of(hunk.old.start)]));
                new += &hunk.new;
                copied = file.map_or(0, |file| file.start_of(hunk.old.end));
            }
            new.extend(file.map(|file| &file.text[copied..]));
            SourceFile::new(path, Ok(new.clone().into_bytes())).parse(0).map_err(|_| path.clone())?;
            Ok(Rewrite { path: path.clone(), old: file.map(|file| file.text.clone()), new })
        };
        self.files.iter().map(rewrite).collect()
    }
}
