//! The core, tested through its public interface.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod applied_fixes;
mod cause;
mod child_updates;
mod crowds;
mod diff;
mod fixes;
mod inference;
mod input_folders;
mod input_forms;
mod input_limits;
mod input_partial;
mod input_refusals;
mod locks;
mod losses;
mod own_rules;
mod properties;
mod public_plans;
mod recorded;
mod reported_pairs;
mod scale;
mod score;
mod secrets;
mod settings;
mod shifts;
mod sketch;
mod snapshots;
mod support;
mod variants;
mod verdict;
mod what_if;
mod workspaces;
mod written;
