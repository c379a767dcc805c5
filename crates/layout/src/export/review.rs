//! The single-file viewer with a report inside.

use orphanmap_core::Report;

/// `None` if `viewer` is not the viewer. The report is a data block, so the hash of the viewer's script still holds.
pub fn review(viewer: &str, report: &Report) -> Option<String> {
    let (before, after) = viewer.split_at(viewer.find("</orphan-map>")?);
    // Without `<`, nothing in the report can end the block or start a comment.
    let data = report.to_json().replace('<', "\\u003c");
    Some(format!("{before}<script type=\"application/json\">{data}</script>{after}"))
}
