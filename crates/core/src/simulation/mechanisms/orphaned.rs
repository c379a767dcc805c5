//! Orphaned: a delete takes children along that the plan means to keep.

use crate::order::Step;
use crate::simulation::apply::Apply;
use crate::simulation::harm::Harm;

/// A child can have several doomed parents, so the cascade shares the blame out for all steps together.
pub fn effects(apply: Apply, step: Step) -> Vec<Harm> {
    let Step::Delete(_) = step else { return Vec::new() };
    apply.cascade.losses(step).collect()
}
