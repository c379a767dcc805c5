//! A report, arranged for people: a positioned scene, the panels around it, and the exports.
//!
//! Everything here draws from the report alone, so a stored report looks like a fresh one.

pub mod columns;
pub mod document;
pub mod draw;
pub mod export;
mod folds;
mod lens;
mod paging;
pub mod panels;
pub mod scene;
mod search;
mod shown;
mod standing;
mod ties;

pub use folds::{Folds, Window};
pub use lens::{Act, Change, Filter, Lens, View};
pub use search::in_damage;
pub use shown::ShownReport;
pub use standing::Tone;

#[deprecated = "it is called `ShownReport`"]
pub type Atlas<'r> = ShownReport<'r>;
