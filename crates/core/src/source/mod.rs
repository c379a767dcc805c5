//! The configuration as it is written: files, saved plans, and the blocks in them. It knows nothing of plans.

pub(crate) mod archive;
pub(crate) mod code;
mod comments;
mod file;
mod hcl;
mod json;
pub(crate) mod path;
pub(crate) mod syntax;

pub use code::{installed_modules, local_modules};
pub(crate) use comments::comments;
pub(crate) use file::SourceFile;
pub use file::{Flaw, Location, MANIFEST, MAX_FILE_BYTES, is_automatic, is_configuration, is_source, is_values};
pub use path::{join, relative};

/// Our own HCL. What does not parse has nothing in it.
pub(crate) fn parse_snippet(text: &str) -> syntax::Body {
    hcl::body(text, 0).unwrap_or_default()
}
