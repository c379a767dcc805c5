//! Plan bytes in, report out. No I/O, no browser.
//!
//! The stages are `input` and `source` → `plan` → `links` → `order` → `simulation` → `fix` → `review` → `report`, and each uses only those before it.
//!
//! ```
//! use orphanmap_core::{Analysis, Inputs, Origin};
//!
//! let mut inputs = Inputs::default();
//! inputs.add("plan.json", br#"{"format_version": "1.2", "resource_changes": []}"#.to_vec(), Origin::Named);
//! let analysis = Analysis::new(&inputs).unwrap();
//! assert_eq!(analysis.report().verdict.hidden, "No hidden damage found.");
//! ```

// The trials share a file with the tests in `tests/`, which know the crate by its name.
#[cfg(test)]
extern crate self as orphanmap_core;

mod analysis;
pub mod catalog;
mod crowd;
mod fix;
pub mod input;
mod limit;
mod links;
mod order;
mod plan;
pub mod prose;
mod redact;
pub mod report;
mod review;
mod simulation;
pub mod sort;
pub mod source;
pub mod text;
#[cfg(test)]
mod trials;
mod version;

use orphanmap_json::{self as json, value};

pub use analysis::{Analysis, SafeFixes, Unanswered, WhatIfError};
pub use catalog::{Catalog, Confidence, Effect, Kind, Mechanism};
pub use fix::{Fix, LineEdit, Rewrite, Stage};
pub use input::{InputError, Inputs, Origin, Problem, Use};
pub use plan::{Action, Id, address};
pub use prose::Prose;
pub use redact::Redacted;
pub use report::{Denial, Report};
pub use value::Step;
