use std::path::PathBuf;

use orphanmap_core::{Analysis, Inputs, Origin, Report};

/// A path under the repository's `tests/`.
pub fn fixture(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(path)
}

pub fn inputs_of(paths: &[&str]) -> Inputs {
    let mut inputs = Inputs::default();
    for path in paths {
        inputs.add(path, std::fs::read(fixture(path)).unwrap(), Origin::Named);
    }
    inputs
}

pub fn report_of(inputs: &Inputs) -> Report {
    Analysis::new(inputs).unwrap().complete().clone()
}
