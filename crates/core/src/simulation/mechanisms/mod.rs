//! One file for each mechanism. Each says what a step would do if it ran, and knows no resource type: that is the
//! catalog's part. `docs/simulation.md` shows how to add one.

pub mod blocked;
mod collides;
mod erased;
pub mod orphaned;
mod overwritten;
pub mod refused;
mod stripped;

use super::apply::Apply;
use super::harm::Harm;
use crate::order::Step;

pub type Effects = fn(Apply, Step) -> Vec<Harm>;

/// Those that make the step fail. Where two are equally sure of one subject, the earlier counts.
pub const FAILURES: &[Effects] = &[refused::effects, collides::effects, blocked::effects];

/// Those that a step does when it succeeds.
pub const DAMAGE: &[Effects] = &[orphaned::effects, stripped::effects, erased::effects, overwritten::effects];
