//! A report, arranged for people: a positioned scene, the panels around it, and the exports.
//!
//! Everything here draws from the report alone, so a stored report looks like a fresh one.

mod atlas;
pub mod draw;
pub mod export;
mod folds;
mod lens;
pub mod panels;
pub mod prose;
pub mod scene;
mod standing;

pub use atlas::Atlas;
pub use folds::{Folds, Window};
pub use lens::{Act, Change, Filter, Lens, View};
pub use standing::Tone;
