//! The page's model, with a stand-in for the browser.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod browser;
mod disk;
mod embedded;
mod inputs;
mod links;
mod sequences;
mod welcome;
