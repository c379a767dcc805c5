//! The core, tested through its public interface.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod cause;
mod recorded;
mod reported_pairs;
mod score;
mod support;
