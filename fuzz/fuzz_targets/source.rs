//! Any bytes as a saved plan, or as a file of a plan's source. A safe fix must leave a file that parses.
#![no_main]

use libfuzzer_sys::fuzz_target;
use orphanmap_core::{Analysis, Inputs, Origin};
use orphanmap_fuzz::exercise;

macro_rules! case {
    ($file:literal) => {
        include_bytes!(concat!("../../tests/round-trips/trigger-in-one-line-lifecycle/", $file)).to_vec()
    };
}

fuzz_target!(|bytes: &[u8]| {
    let mut inputs = Inputs::default();
    match bytes {
        [b'P', b'K', ..] => {
            inputs.add("plan.json", include_bytes!("../../tests/order/tofu-41/plan.json").to_vec(), Origin::Named);
            inputs.add_saved_plan("tfplan", bytes, Origin::Named);
        }
        _ => {
            inputs.add("plan.json", case!("plan.json"), Origin::Named);
            inputs.add("rules.toml", case!("rules.toml"), Origin::Rules);
            inputs.add_source(
                if bytes.starts_with(b"{") { "main.tf.json" } else { "main.tf" },
                Ok(bytes.to_vec()),
                false,
            );
        }
    }
    exercise(&inputs);
    let analysis = Analysis::new(&inputs).expect("source costs no plan");
    (0..analysis.report().resources.len()).for_each(|id| drop(analysis.excerpts(id)));
    if analysis.root_folder(0).is_some() {
        analysis.safe_fixes(0, "").expect("the safe fixes can be written together");
    }
});
