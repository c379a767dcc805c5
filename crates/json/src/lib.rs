//! Reads JSON into values that borrow from the text.
//!
//! It is a crate of its own so that it is built for speed, while most of the page is built for size.

mod cursor;
pub mod scan;
pub mod value;

pub use cursor::{Cursor, Fault, MAX_DEPTH, Read, push, skip_space};
