//! One resource's change, line by line, as Terraform would print it.

mod lines;
mod pairs;

use serde::{Deserialize, Serialize};

use crate::plan::{Action, Resource};
use crate::redact::{Redactor, SENSITIVE, Spot};
use crate::text::{count, is_identifier};
use crate::value::{Step, Value};
use pairs::Sides;

const MAX_LINES: usize = 600;
const MAX_VALUE_LENGTH: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    Same,
    Added,
    Removed,
    Changed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub depth: usize,
    pub mark: Mark,
    pub text: String,
    pub forces_replacement: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub lines: Vec<Line>,
    /// It has more lines than these.
    pub is_cut: bool,
}

pub(crate) fn diff(resource: &Resource, redactor: &Redactor, with_unchanged: bool) -> Diff {
    let (before, after) = redactor.sides(resource);
    let after = if resource.action == Action::Forget { before } else { after };
    let mut writer = DiffWriter {
        redactor,
        with_unchanged,
        forcing: &resource.replace_paths,
        path: Vec::new(),
        depth: 0,
        is_in_json: false,
        diff: Diff::default(),
    };
    writer.members(Sides { before, after });
    writer.diff
}

struct DiffWriter<'d> {
    redactor: &'d Redactor,
    with_unchanged: bool,
    forcing: &'d [Vec<Step>],
    path: Vec<Step>,
    depth: usize,
    is_in_json: bool,
    diff: Diff,
}

impl DiffWriter<'_> {
    fn line(&mut self, mark: Mark, text: String) {
        self.diff.is_cut |= self.diff.lines.len() == MAX_LINES;
        if !self.diff.is_cut {
            self.diff.lines.push(Line { depth: self.depth, mark, text, forces_replacement: false });
        }
    }

    fn note_unchanged(&mut self, number: usize, noun: &str) {
        if number > 0 {
            self.line(Mark::Same, format!("# ({} hidden)", count(number, &format!("unchanged {noun}"))));
        }
    }

    fn enclosed(&mut self, mark: Mark, opener: String, closer: &str, write: impl FnOnce(&mut Self)) {
        self.line(mark, opener);
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.line(Mark::Same, closer.to_owned());
    }

    /// Writes what lies one step further, and flags it if it forces the replacement.
    fn beneath(&mut self, step: Step, write: impl FnOnce(&mut Self)) {
        if self.diff.is_cut {
            return;
        }
        let first = self.diff.lines.len();
        self.path.push(step);
        write(self);
        let lines = &mut self.diff.lines[first..];
        // A path may go on into what is hidden, unknown or written on one line.
        let is_shown_deeper = lines.iter().any(|line| line.forces_replacement);
        let forces = |path: &Vec<Step>| *path == self.path || (!is_shown_deeper && path.starts_with(&self.path));
        if self.forcing.iter().any(forces) {
            let own = lines.iter_mut().filter(|line| line.depth == self.depth && line.mark != Mark::Same);
            own.for_each(|line| line.forces_replacement = true);
        }
        self.path.pop();
    }

    fn folds_unchanged(&self, sides: Sides) -> bool {
        !self.with_unchanged && sides.mark() == Mark::Changed
    }

    /// The entries of two maps, or the items of two lists.
    fn members(&mut self, sides: Sides) {
        if sides.all(|side| matches!(side.value, Value::List(_))) {
            return self.items(sides, "element", |writer, item| writer.value(String::new(), item));
        }
        let folds = self.folds_unchanged(sides);
        let mut entries: Vec<(&str, Sides)> = sides.keys().into_iter().map(|key| (key, sides.key(key))).collect();
        let total = entries.len();
        // An unchanged name stays, to say which block this is.
        entries.retain(|(key, entry)| !folds || entry.mark() != Mark::Same || self.redactor.is_label(key));
        let unchanged = total - entries.len();
        let (blocks, attributes): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|(key, entry)| !self.is_in_json && is_identifier(key) && entry.are_blocks());
        for (key, entry) in attributes {
            self.beneath(Step::Key(key.to_owned()), |writer| {
                writer.value(format!("{} = ", writer.redactor.key(key)), entry)
            });
        }
        for (key, entry) in blocks {
            self.beneath(Step::Key(key.to_owned()), |writer| writer.blocks(&writer.redactor.key(key), entry));
        }
        self.note_unchanged(unchanged, "attribute");
    }

    fn blocks(&mut self, name: &str, sides: Sides) {
        self.items(sides, &format!("{name} block"), |writer, block| {
            writer.enclosed(block.mark(), format!("{name} {{"), "}", |writer| writer.members(block));
        });
    }

    fn items(&mut self, sides: Sides, noun: &str, mut write: impl FnMut(&mut Self, Sides)) {
        let folds = self.folds_unchanged(sides);
        let paired = sides.paired_items(|key| self.redactor.is_label(key));
        let mut unchanged = 0;
        for (index, item) in paired.items {
            if folds && item.mark() == Mark::Same {
                unchanged += 1;
            } else {
                self.beneath(Step::Index(index), |writer| write(writer, item));
            }
        }
        if paired.is_reordered {
            self.line(Mark::Changed, format!("# (the order of the {} changes)", crate::text::plural(noun)));
        }
        self.note_unchanged(unchanged, noun);
    }

    fn value(&mut self, label: String, sides: Sides) {
        let is_text = sides.all(|side| side.value.as_str().is_some());
        let is_short =
            |side: Spot| side.value.is_empty() || matches!(side.value.items(), [only] if only.scalar().is_some());
        match () {
            () if !sides.are_open() => self.one_line(label, sides),
            () if is_text => self.text(label, sides),
            () if sides.are_containers() && !sides.all(is_short) => self.container(label, "", sides),
            () => self.one_line(label, sides),
        }
    }

    fn container(&mut self, start: String, end: &str, sides: Sides) {
        let (open, close) =
            if sides.all(|side| matches!(side.value, Value::List(_))) { ('[', ']') } else { ('{', '}') };
        self.enclosed(sides.mark(), format!("{start}{open}"), &format!("{close}{end}"), |writer| writer.members(sides));
    }

    fn text(&mut self, label: String, sides: Sides) {
        let open = |side: Spot<'_>| side.value.is_empty() || !self.redactor.is_secret_as_a_whole(side);
        let [old, new] =
            [sides.before, sides.after].map(|side| side.embedded().or(side.value.is_empty().then_some(Value::Null)));
        if let (Some(old), Some(new)) = (&old, &new) {
            let inner = Sides { before: sides.before.holding(old), after: sides.after.holding(new) };
            if inner.are_containers() && sides.all(open) {
                if old == new && sides.mark() == Mark::Changed {
                    return self.line(
                        Mark::Changed,
                        format!("{label}jsonencode(…) # only spacing or the order of keys changes"),
                    );
                }
                let was_in_json = std::mem::replace(&mut self.is_in_json, true);
                self.container(format!("{label}jsonencode("), ")", inner);
                self.is_in_json = was_in_json;
                return;
            }
        }
        let [old, new] = [sides.before, sides.after].map(|side| side.value.as_str().unwrap_or_default());
        let by_line =
            lines::diff(old, new, self.with_unchanged).filter(|_| sides.all(|side| !self.redactor.hides_part_of(side)));
        match by_line {
            Some(lines) => self.enclosed(sides.mark(), format!("{label}<<-EOT"), "EOT", |writer| {
                lines.into_iter().for_each(|(mark, text)| writer.line(mark, text));
            }),
            None => self.one_line(label, sides),
        }
    }

    fn one_line(&mut self, label: String, sides: Sides) {
        // Items that were paired across positions have masks of their own.
        let is_hidden = !sides.all(|side| !side.is_hidden());
        let text = |side: Spot| match is_hidden && !side.is_unknown() && !side.value.is_null() {
            true => SENSITIVE.to_owned(),
            false => self.redactor.value(side, MAX_VALUE_LENGTH),
        };
        let value = match sides.mark() {
            Mark::Changed => format!("{} → {}", text(sides.before), text(sides.after)),
            Mark::Removed => text(sides.before),
            Mark::Added | Mark::Same => text(sides.after),
        };
        self.line(sides.mark(), label + &value);
    }
}
