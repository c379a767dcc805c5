//! Changes to the text become changes to whole lines. Comments that stood in a column stay in one.

use std::ops::Range;

use super::splice::Splice;
use crate::sort::SmallSort;
use crate::source::SourceFile;

/// Stands for the gap before a comment until the column is known. No HCL has it outside a string.
const GAP: char = '\0';

#[derive(Debug)]
pub struct Hunk {
    /// Lines, counted from 0.
    pub old: Range<usize>,
    pub new: String,
}

impl Hunk {
    /// The lines that a diff must show. With no line after it, `git apply` puts an insertion at the file's end.
    pub fn needed(&self) -> Range<usize> {
        self.old.start..self.old.end.max(self.old.start + 1)
    }
}

/// The spaces between the code of a line and its comment.
fn gap_in(file: &SourceFile, comments: &[Range<usize>], line: usize) -> Option<Range<usize>> {
    let (start, end) = (file.start_of(line), file.start_of(line + 1));
    let comment = comments[..comments.partition_point(|comment| comment.start < end)]
        .last()
        .filter(|found| found.start > start)?;
    let code = file.text[start..comment.start].trim_end();
    (!code.is_empty() && !file.text[comment.start..].starts_with("/*")).then(|| start + code.len()..comment.start)
}

/// Lines in a row whose comments are marked get them one space after the longest.
fn aligned(text: &str) -> String {
    let lines = Vec::from_iter(text.split_inclusive('\n').map(|line| line.split_once(GAP).ok_or(line)));
    let mut out = String::new();
    for run in lines.chunk_by(|a, b| a.is_ok() == b.is_ok()) {
        let width = run.iter().flatten().map(|(code, _)| code.chars().count()).max().unwrap_or(0);
        out.extend(
            run.iter()
                .map(|line| line.map_or_else(str::to_owned, |(code, comment)| format!("{code:width$} {comment}"))),
        );
    }
    out
}

fn spliced(file: &SourceFile, lines: &Range<usize>, mut changes: Vec<(Range<usize>, String)>) -> String {
    changes.order_by_key(|(range, _)| (range.start, range.end));
    let (mut out, mut copied) = (String::new(), file.start_of(lines.start));
    for (range, text) in changes {
        out += &file.text[copied..range.start.max(copied)];
        out += &text;
        copied = range.end.max(copied);
    }
    out + &file.text[copied..file.start_of(lines.end)]
}

pub fn hunks(file: &SourceFile, comments: &[Range<usize>], mut splices: Vec<Splice>) -> Vec<Hunk> {
    splices.order_by_key(|splice| (splice.range.start, splice.range.end));
    let line_break = if file.line(0).ends_with("\r\n") { "\r\n" } else { "\n" };
    let gap = |line| gap_in(file, comments, line);
    let mut regions = Vec::<(Range<usize>, Vec<(Range<usize>, String)>)>::new();
    for Splice { range, text, .. } in splices {
        let floor = regions.last().map_or(0, |(lines, _)| lines.end);
        let mut lines = file.line_of(range.start)..(file.line_of(range.end) + 1).max(floor);
        while lines.start > floor && gap(lines.start - 1).is_some() {
            lines.start -= 1;
        }
        while gap(lines.end).is_some() {
            lines.end += 1;
        }
        let change = (range, text.replace('\n', line_break));
        match regions.last_mut() {
            Some((last, changes)) if lines.start <= last.end => {
                last.end = lines.end;
                changes.push(change);
            }
            _ => regions.push((lines, vec![change])),
        }
    }
    let hunk = |(lines, mut changes): (Range<usize>, Vec<(Range<usize>, String)>)| {
        let old = &file.text[file.start_of(lines.start)..file.start_of(lines.end)];
        let gaps = Vec::from_iter(lines.clone().filter_map(gap).map(|range| (range, GAP.to_string())));
        let was_aligned = !old.contains(GAP) && aligned(&spliced(file, &lines, gaps.clone())) == old;
        changes.extend(gaps.into_iter().filter(|_| was_aligned));
        let new = spliced(file, &lines, changes);
        narrowed(lines.start, old, &if was_aligned { aligned(&new) } else { new })
    };
    regions.into_iter().flat_map(hunk).collect()
}

/// Only the lines that differ, so that a neighbour with a secret in it stays out of the patch.
fn narrowed(first: usize, old: &str, new: &str) -> Vec<Hunk> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let hunk = Hunk { old: first + start..first + old.len() - end, new: new[start..new.len() - end].concat() };
    Vec::from_iter((!hunk.old.is_empty() || !hunk.new.is_empty()).then_some(hunk))
}
