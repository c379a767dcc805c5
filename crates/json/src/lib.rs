//! Reads JSON into values that borrow from the text, and compares and numbers texts.
//!
//! It is a crate of its own so that it is built for speed, while most of the page is built for size.

mod cursor;
mod numbering;
pub mod scan;
pub mod value;

pub use cursor::{Cursor, Fault, MAX_DEPTH, Read, push, skip_space};
pub use numbering::{ByText, Numbering};
