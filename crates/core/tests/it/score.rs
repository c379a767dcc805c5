//! Every folder in `tests/cases`, scored against its truth. Run with `--nocapture` to see the figures.

use orphanmap_core::Catalog;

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
