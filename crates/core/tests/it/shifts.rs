//! An item leaves or joins a counted list, and the instances after it take over each other's values.

use orphanmap_core::Report;
use orphanmap_core::report::NoteKind;
use serde_json::json;

use crate::sketch::{NONE, judge, notes, resource};
use crate::support::{inputs_of, report_of};

/// A block with one table for each name, before and after.
fn tables(old: &[&str], new: &[&str]) -> Report {
    let table = |at: usize| {
        let named = |name: &str| resource(&format!("acme_table.t[{at}]"), json!({ "id": name, "name": name }));
        match (old.get(at), new.get(at)) {
            (Some(old), Some(new)) if old == new => named(old),
            (Some(old), Some(new)) => named(old).forced_by("name", Some(json!(new))),
            (Some(old), None) => named(old).deleted(),
            (None, new) => named(new.unwrap()).created(),
        }
    };
    judge(&Vec::from_iter((0..old.len().max(new.len())).map(table)))
}

fn code(report: &Report) -> String {
    let fixes = report.replacements.iter().flat_map(|entry| &entry.fixes);
    fixes.flat_map(|fix| [&fix.hcl, &fix.shell]).flatten().map(|code| format!("{code}\n")).collect()
}

#[test]
fn a_shift_is_named_with_what_leaves_and_what_it_destroys() {
    let report = report_of(&inputs_of(&["faults/index-shift/plan.json"]));
    assert_eq!(
        notes(&report, NoteKind::Moved),
        ["The indices of `aws_dynamodb_table.this` shift, as the list loses `shop-carts`. \
          That destroys `shop-payments`, which the list still has."]
    );
    assert!(report.replacements[0].origins[0].starts_with("This is an index shift: index 1 of"));
}

#[test]
fn the_old_values_are_never_kept_at_the_wrong_index() {
    let lists: [(&[&str], &[&str]); 4] = [
        (&["a", "b", "c"], &["a", "c"]),
        (&["a", "b"], &["x", "a", "b"]),
        (&["a", "b"], &["b", "a"]),
        (&["a", "b", "c"], &["a", "d"]),
    ];
    for (old, new) in lists {
        let code = code(&tables(old, new));
        assert!(!code.contains("ignore_changes") && !code.contains("name ="), "{old:?} to {new:?}: {code}");
    }
}

#[test]
fn what_leaves_is_moved_past_the_end_and_the_rest_follow() {
    assert_eq!(
        code(&tables(&["a", "b", "c"], &["a", "c"])),
        "terraform state mv 'acme_table.t[1]' 'acme_table.t[3]' &&\n\
         terraform state mv 'acme_table.t[2]' 'acme_table.t[1]'\n"
    );
}

#[test]
fn an_edit_in_place_is_no_shift() {
    assert_eq!(notes(&tables(&["a", "b", "c"], &["a", "x", "c"]), NoteKind::Moved), NONE);
    assert_eq!(notes(&tables(&["a", "b", "c"], &["a", "b"]), NoteKind::Moved), NONE);
}

#[test]
fn values_that_only_partly_move_are_an_edit_or_a_catch() {
    let subnet =
        |at: usize, zone: &str| resource(&format!("acme_subnet.s[{at}]"), json!({ "zone": zone, "range": at }));
    let moved = |at: usize, old: &str, new: &str| subnet(at, old).forced_by("zone", Some(json!(new)));
    assert_eq!(notes(&judge(&[moved(0, "a", "c"), moved(1, "b", "a")]), NoteKind::Moved), NONE);
    let shorter = judge(&[moved(0, "a", "b"), subnet(1, "b").deleted()]);
    assert!(shorter.replacements[0].fixes[0].catch.contains("Make `range` follow the item too"));
}
