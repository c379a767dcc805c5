//! A lock file belongs to one plan.

use orphanmap_core::report::NoteKind;
use orphanmap_core::{Inputs, Origin, Report};

use crate::sketch::notes;
use crate::support::{fixture, report_of};

const LOCK: &str = ".terraform.lock.hcl";

/// Each batch is files that are chosen together, as on the page: by their folder in `two-locks`, and their name.
fn opened(batches: &[&[(&str, &str)]]) -> Report {
    let mut inputs = Inputs::default();
    for batch in batches {
        inputs.start_batch();
        for (folder, name) in *batch {
            let bytes = std::fs::read(fixture(&format!("faults/two-locks/{folder}/{name}"))).unwrap();
            inputs.add(name, bytes, Origin::Named);
        }
    }
    report_of(&inputs)
}

fn locks(report: &Report) -> Vec<bool> {
    report.plans.iter().map(|plan| plan.lock.is_some()).collect()
}

#[test]
fn a_lock_goes_only_with_the_plan_that_it_came_with() {
    let (old, new, lock) = (("old", "plan.json"), ("new", "plan.json"), ("old", LOCK));
    for batches in [&[&[new][..], &[old, lock]][..], &[&[new], &[old], &[lock]]] {
        let report = opened(batches);
        assert_eq!((locks(&report), report.verdict.counts.stripped), (vec![false, true], 2));
    }
    let report = opened(&[&[old], &[new, ("new", LOCK)]]);
    assert_eq!((report.plans[0].lock.as_ref(), report.verdict.counts.stripped), (None, 2));
}

#[test]
fn a_lock_is_not_used_against_the_plans_own_constraint() {
    let report = opened(&[&[("old", "plan.json"), ("new", LOCK)]]);
    assert_eq!((locks(&report), report.verdict.counts.stripped), (vec![false], 2));
    assert!(notes(&report, NoteKind::Input)[0].ends_with("whose constraint rules out its version of azurerm."));
    assert_eq!(report.unused_inputs, 1);
}

#[test]
fn a_lock_in_a_folder_without_a_plan_is_named_and_not_used() {
    let mut inputs = Inputs::default();
    for (name, source) in [("a/plan.json", "old/plan.json"), ("b/.terraform.lock.hcl", "old/.terraform.lock.hcl")] {
        inputs.add(name, std::fs::read(fixture(&format!("faults/two-locks/{source}"))).unwrap(), Origin::InFolder);
    }
    let report = report_of(&inputs);
    assert_eq!(locks(&report), [false]);
    assert_eq!(notes(&report, NoteKind::Input), ["Skipped: b/.terraform.lock.hcl has no plan beside it."]);
}
