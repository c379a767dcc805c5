//! The core, tested through its public interface.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod cause;
mod diff;
mod fixes;
mod input_folders;
mod input_forms;
mod input_limits;
mod input_partial;
mod input_refusals;
mod properties;
mod public_plans;
mod recorded;
mod reported_pairs;
mod score;
mod secrets;
mod support;
mod written;
