//! Runs the built command as a user would. One test binary keeps linking cheap.

#![allow(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

mod check;
mod exports;
mod fix;
mod frozen;
mod help;
mod inputs;
mod review;
mod rules;
mod status;
mod support;
mod terminal;
