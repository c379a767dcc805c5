//! Plans with their source.

use std::path::Path;

use orphanmap_core::report::NoteKind;
use orphanmap_core::source::is_source;
use orphanmap_core::{Analysis, Inputs, Report};

use crate::recorded::answer;
use crate::sketch::{Sketch, inputs, notes, plan};
use crate::support::{fixture, inputs_of};

pub type Files = Vec<(String, String)>;

fn gather(folder: &Path, prefix: &str, files: &mut Files) {
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            gather(&entry.path(), &format!("{name}/"), files);
        } else if is_source(&name) {
            files.push((name, std::fs::read_to_string(entry.path()).unwrap()));
        }
    }
}

/// The source in a folder under `tests/`.
pub fn files_in(folder: &str) -> Files {
    let mut files = Files::new();
    gather(&fixture(folder), "", &mut files);
    files.sort();
    files
}

pub fn add_files(mut inputs: Inputs, files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Inputs {
    files.iter().for_each(|(name, text)| inputs.add_source(name.as_ref(), Ok(text.as_ref().into()), false));
    inputs
}

/// A pull request with its source, in which `edit` has changed the text of every file.
pub fn review(name: &str, edit: impl Fn(&str) -> String) -> Inputs {
    let files = files_in(&format!("source-cases/{name}")).into_iter().map(|(name, text)| (name, edit(&text)));
    add_files(inputs_of(&[&format!("reviews/{name}.json")]), &Vec::from_iter(files))
}

pub fn written(sketches: &[Sketch], files: &[(&str, &str)]) -> Inputs {
    add_files(inputs(&[("plan.json", &plan(sketches))]), files)
}

/// The report, in which the source must have been used.
#[track_caller]
pub fn with_source(inputs: &Inputs, what_if: &[&str]) -> Report {
    let report = answer(inputs, what_if, |_| {});
    assert!(report.plans[0].source.is_some(), "{:?}", notes(&report, NoteKind::Input));
    report
}

/// The one file that the safe fixes change, as they leave it.
#[track_caller]
pub fn fixed(inputs: &Inputs) -> Option<String> {
    with_source(inputs, &[]);
    let mut rewrites = Analysis::new(inputs).unwrap().safe_fixes(0, "").unwrap().rewrites;
    assert!(rewrites.len() <= 1, "{rewrites:?}");
    rewrites.pop().map(|rewrite| rewrite.new)
}
