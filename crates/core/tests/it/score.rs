//! Every folder in `tests/cases`, scored against its truth. Run with `--nocapture` to see the figures.

use std::collections::BTreeSet;

use orphanmap_core::catalog::Evidence;
use orphanmap_core::{Catalog, Inputs};

use crate::recorded::{Case, Score, all_cases, apply_cases};

const MOST_NOISE: usize = 10;

fn assert_all_right(score: &Score) {
    println!("{score}");
    assert!(score.cases > 0 && score.right == score.cases, "not every case is right");
    assert!(score.noise.len() <= MOST_NOISE, "too much noise");
}

#[test]
fn every_case_is_right() {
    assert_all_right(&Score::of(all_cases(), |_| {}));
}

#[test]
fn every_case_is_right_when_asked_as_a_what_if() {
    assert_all_right(&Score::of(all_cases().into_iter().filter_map(Case::into_question), |_| {}));
}

#[test]
fn every_case_of_identity_and_order_is_right() {
    assert_all_right(&Score::of(apply_cases(), |_| {}));
}

/// A floor, not a goal: raise it when inference improves.
#[test]
fn inference_alone_finds_most_harms() {
    let score = Score::of(all_cases(), Catalog::forget_rules);
    println!("{score}");
    assert!(100 * score.found >= 80 * (score.found + score.missed), "it finds too little");
    assert!(100 * score.false_alarms <= 12 * score.claims, "too many of its claims are false");
}

/// Guards, ranges and generated ids need the catalog. A floor as well.
#[test]
fn inferred_keys_alone_find_half_of_the_harms() {
    let score = Score::of(apply_cases(), Catalog::forget_keys);
    println!("{score}");
    assert!(100 * score.found >= 50 * (score.found + score.missed), "it finds too little");
    assert!(100 * score.false_alarms <= 16 * score.claims, "too many of its claims are false");
}

/// The ids behind the right claims of these cases, with those behind the false ones.
fn ids_of_claims(cases: impl Iterator<Item = Case>, adjust: fn(&mut Catalog)) -> [Vec<String>; 2] {
    let score = Score::of(cases, adjust);
    [score.right_ids, score.false_ids]
}

/// A case counts if a real provider applied it, and not against our own model of a cloud.
#[test]
fn an_entry_says_applied_just_where_a_case_shows_it() {
    let cases = all_cases().into_iter().chain(apply_cases()).filter(|case| case.truth.basis == "applied");
    let [right, _] = ids_of_claims(cases, |_| {});
    let shown = BTreeSet::from_iter(right.into_iter().filter(|id| !id.starts_with("inference.")));
    let listed = Catalog::load(&Inputs::default(), |_| true).0.list_by_id("*").into_iter();
    let stated =
        BTreeSet::from_iter(listed.filter(|entry| entry.evidence == Some(Evidence::Applied)).map(|entry| entry.id));
    assert_eq!(Vec::from_iter(shown.difference(&stated)), [""; 0], "These have earned `evidence = \"applied\"`.");
    assert_eq!(Vec::from_iter(stated.difference(&shown)), [""; 0], "No case shows these.");
}

#[test]
fn the_signs_of_strips_and_keys_are_as_precise_as_they_state() {
    let by_links = ids_of_claims(all_cases().into_iter(), Catalog::forget_rules);
    let by_keys = ids_of_claims(apply_cases().into_iter(), Catalog::forget_keys);
    let protected = by_keys.each_ref().map(|ids| ids.iter().filter(|id| *id == "inference.protected").count());
    println!("inference.protected: {} of {}", protected[0], protected[0] + protected[1]);
    assert_eq!(protected, [4, 1], "Restate it in docs/detection.md.");
    for (id, claims) in [("inference.lost_entry", by_links), ("inference.same_key", by_keys)] {
        let [right, wrong] = claims.map(|ids| ids.iter().filter(|found| *found == id).count());
        println!("{id}: {right} of {}", right + wrong);
        let stated = Catalog::default().list_by_id(id)[0].precision.unwrap();
        assert!((100 * right / (right + wrong)).abs_diff(stated.into()) <= 3, "{id}: {right} right, {wrong} false");
    }
}
