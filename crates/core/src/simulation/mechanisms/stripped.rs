//! Stripped: an update in place, or a new authoritative sibling, removes what a child manages.

use crate::order::Step;
use crate::simulation::apply::Apply;
use crate::simulation::harm::Harm;

/// `strips.rs` finds the entries that the write removes, and the cascade what lay in those.
pub fn effects(apply: Apply, step: Step) -> Vec<Harm> {
    let Step::Write(_) = step else { return Vec::new() };
    apply.cascade.losses(step).collect()
}
