//! A unified diff whose context stops short of any line that may not be shown, which no diff library offers.

use std::fmt::Write;

use super::hunks::Hunk;
use crate::source::SourceFile;

const CONTEXT: usize = 3;

fn push_line(out: &mut String, mark: char, line: &str) {
    let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
    _ = write!(out, "{mark}{line}{end}");
}

/// `file` is `None` for a new one.
pub fn diff(name: &str, file: Option<&SourceFile>, hunks: &[Hunk], may_show: &dyn Fn(usize) -> bool) -> String {
    // Without the tab, `patch` ends a name at its first space.
    let name = format!("{name}{}", if name.contains(' ') { "\t" } else { "" });
    let mut out = format!("--- {}\n+++ b/{name}\n", file.map_or("/dev/null".to_owned(), |_| format!("a/{name}")));
    let (line_count, line) = (file.map_or(0, SourceFile::line_count), |at| file.map_or("", |file| file.line(at)));
    let is_near = |a: &Hunk, b: &Hunk| b.old.start - a.old.end <= 2 * CONTEXT && (a.old.end..b.old.start).all(may_show);
    let mut growth = 0;
    for group in hunks.chunk_by(is_near) {
        let (start, end) = (group[0].old.start, group[group.len() - 1].old.end);
        // More context before than after would tell `patch` that the file ends there.
        let after = (end..end + CONTEXT).take_while(|&at| at >= line_count || may_show(at)).count();
        let before = (start.saturating_sub(after)..start).rev().take_while(|&at| may_show(at)).count();
        let old = start - before..(end + after).min(line_count);
        let (mut body, mut at, mut new_count) = (String::new(), old.start, old.len());
        for hunk in group {
            (at..hunk.old.start).for_each(|at| push_line(&mut body, ' ', line(at)));
            hunk.old.clone().for_each(|at| push_line(&mut body, '-', line(at)));
            hunk.new.split_inclusive('\n').for_each(|text| push_line(&mut body, '+', text));
            (at, new_count) = (hunk.old.end, new_count + hunk.new.lines().count() - hunk.old.len());
        }
        (at..old.end).for_each(|at| push_line(&mut body, ' ', line(at)));
        // An empty range names the line before it.
        let range = |start: usize, count: usize| format!("{},{count}", start + usize::from(count > 0));
        _ = write!(
            out,
            "@@ -{} +{} @@\n{body}",
            range(old.start, old.len()),
            range(old.start.saturating_add_signed(growth), new_count)
        );
        growth += new_count as isize - old.len() as isize;
    }
    out
}
