//! Every folder in `tests/cases`, scored against its truth. Run with `--nocapture` to see the figures.

use crate::recorded::{Case, Score, all_cases};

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
