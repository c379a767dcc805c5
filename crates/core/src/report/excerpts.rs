//! The lines of source that a reviewer wants beside a resource. They hold values, so no report stores them.

use serde::{Deserialize, Serialize};

use crate::plan::{Id, Plans};
use crate::redact::{Redacted, Redactor};
use crate::source::Location;
use crate::source::syntax::Span;

const MOST_LINES: usize = 40;
const MOST_PLACES: usize = 4;
const LONGEST_LINE: usize = 400;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub location: Location,
    /// A value that forces the replacement is written here. Otherwise it is the resource's block.
    pub is_cause: bool,
    /// None for JSON, whose lines say nothing of its blocks.
    pub lines: Vec<Redacted>,
    pub left_out: usize,
}

/// Its block, and the places outside that where the forcing values are written.
pub(crate) fn excerpts(plans: &Plans, redactor: &Redactor, id: Id) -> Vec<Excerpt> {
    let Some((resource, (source, block))) =
        plans.resources.get(id).and_then(|found| Some((found, plans.written(found)?)))
    else {
        return Vec::new();
    };
    let excerpt = |span: Span, is_cause| {
        let (file, veil) = (&source.files[span.file], redactor.veil(plans, source.files, span.file));
        let lines =
            if file.is_json() { 0..0 } else { file.line_of(span.start)..file.line_of(span.end.saturating_sub(1)) + 1 };
        Excerpt {
            location: source.location(span),
            is_cause,
            left_out: lines.len().saturating_sub(MOST_LINES),
            lines: lines.take(MOST_LINES).map(|line| veil.line(file, line).cut_end(LONGEST_LINE)).collect(),
        }
    };
    let places = resource.replace_paths.iter().take(MOST_PLACES).filter_map(|path| plans.place_of(resource, path));
    let mut all =
        Vec::from_iter(places.filter(|place| !block.span.contains(place.span)).map(|place| excerpt(place.span, true)));
    all.dedup();
    all.push(excerpt(block.span, false));
    all
}
