//! Text of several lines, such as a script, compared line by line.

use similar::algorithms::{Capture, Replace, myers};
use similar::{ChangeTag, DiffOp};

use super::{MAX_VALUE_LENGTH, Mark};
use crate::text::{count, cut_end, printable};

/// The comparison is quadratic at worst.
const MAX_COMPARED: usize = 2000;
/// Unchanged lines that stay on each side of a change.
const CONTEXT: usize = 2;
/// Of lines that are all alike, so many are shown: a certificate must not crowd out the other attributes.
const MAX_RUN: usize = 60;

/// `None` where the texts are better shown as quoted strings. The caller has found no secret in them.
pub fn diff(old: &str, new: &str, with_unchanged: bool) -> Option<Vec<(Mark, String)>> {
    let [old_lines, new_lines] = [old, new].map(|text| text.lines().take(MAX_COMPARED + 1).collect::<Vec<_>>());
    let differ_only_in_line_ends = old != new && old_lines == new_lines;
    if !(2..=MAX_COMPARED).contains(&old_lines.len().max(new_lines.len())) || differ_only_in_line_ends {
        return None;
    }
    let mut capture = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut capture, &old_lines, 0..old_lines.len(), &new_lines, 0..new_lines.len());
    let runs: Vec<DiffOp> = capture.into_inner().into_ops();
    let mut lines = Vec::new();
    for (tag, run) in runs.iter().flat_map(|run| run.iter_slices(&old_lines[..], &new_lines[..])) {
        let mark = match tag {
            ChangeTag::Equal => Mark::Same,
            ChangeTag::Delete => Mark::Removed,
            ChangeTag::Insert => Mark::Added,
        };
        let kept = if mark == Mark::Same && !with_unchanged && old != new { CONTEXT } else { MAX_RUN / 2 };
        let show = |line: &&str| (mark, cut_end(&printable(line), MAX_VALUE_LENGTH));
        match run.len().saturating_sub(2 * kept) {
            0 | 1 => lines.extend(run.iter().map(show)),
            left_out => {
                lines.extend(run[..kept].iter().map(show));
                lines.push((mark, format!("# ({} hidden)", count(left_out, "line"))));
                lines.extend(run[run.len() - kept..].iter().map(show));
            }
        }
    }
    Some(lines)
}
