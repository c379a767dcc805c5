//! The welcome page's graphs are stored, so that a visit analyses nothing before the reader's own plan.

use std::fs;

use orphanmap_core::{Analysis, Inputs, Origin};
use orphanmap_layout::{Folds, Lens, ShownReport, scene};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[test]
fn the_welcome_pages_snapshots_are_what_its_first_example_gives() {
    let mut inputs = Inputs::default();
    let plan = fs::read(format!("{ROOT}/tests/cases/azure-traffic-manager-replace/plan.json")).unwrap();
    inputs.add("traffic-manager.json", plan, Origin::Named);
    let analysis = Analysis::new(&inputs).ok().unwrap();
    for (name, width) in [("narrow", 366), ("wide", 736)] {
        let lens = Lens { width, ..Lens::default() };
        let scene = scene::arrange(&ShownReport::new(analysis.report(), &lens), &mut Folds::default());
        let (path, text) = (format!("{ROOT}/web/welcome/{name}.json"), serde_json::to_string(&scene).unwrap() + "\n");
        if std::env::var("INSTA_UPDATE").as_deref() == Ok("always") {
            fs::write(&path, &text).unwrap();
        }
        let stored = fs::read_to_string(&path).unwrap();
        assert_eq!(stored, text, "Renew it: INSTA_UPDATE=always cargo test -p orphanmap-page snapshots");
    }
}
