//! Any bytes as a rules file. Rules that parse are described, and applied to a plan.
#![no_main]

use libfuzzer_sys::fuzz_target;
use orphanmap_core::{Catalog, Inputs, Origin};
use orphanmap_fuzz::exercise;

const PLAN: &[u8] = include_bytes!("../../tests/cases/postgres-role-update-strips-grant-role/plan.json");

fuzz_target!(|bytes: &[u8]| {
    let mut inputs = Inputs::default();
    inputs.add("rules.toml", bytes.to_vec(), Origin::Rules);
    let (catalog, mistakes) = Catalog::load(&inputs, |_| false);
    if mistakes.is_empty() {
        for parent in catalog.parents().keys().take(4) {
            catalog.describe(parent);
        }
        inputs.add("plan.json", PLAN.to_vec(), Origin::Named);
        exercise(&inputs);
    }
});
