//! One resource's change, line by line, as Terraform would print it.

mod lines;
mod pairs;

use serde::{Deserialize, Serialize};

use crate::catalog::entries::DiffWords;
use crate::plan::{Action, Resource};
use crate::redact::{Redacted, Redactor, SENSITIVE, Spot, redacted};
use crate::text::is_identifier;
use crate::value::{Step, Value};
use pairs::Sides;

/// How many lines a diff has until the reader asks for more.
pub const FIRST_LINES: usize = 600;
/// Until the reader asks for what is unchanged, so much of a value stays on each side of its change.
const CONTEXT: usize = 100;
/// A longer value does not share a line with what takes its place.
const LONG: usize = 200;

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
    pub text: Redacted,
    pub forces_replacement: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub lines: Vec<Line>,
    /// It has more lines than were asked for.
    pub is_cut: bool,
}

pub(crate) fn diff(
    resource: &Resource,
    redactor: &Redactor,
    words: &DiffWords,
    with_unchanged: bool,
    most_lines: usize,
) -> Diff {
    let (before, after) = redactor.sides(resource);
    let after = if resource.action == Action::Forget { before } else { after };
    let mut writer = DiffWriter {
        redactor,
        words,
        with_unchanged,
        most_lines,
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
    words: &'d DiffWords,
    with_unchanged: bool,
    most_lines: usize,
    forcing: &'d [Vec<Step>],
    path: Vec<Step>,
    depth: usize,
    is_in_json: bool,
    diff: Diff,
}

impl DiffWriter<'_> {
    fn line(&mut self, mark: Mark, text: Redacted) {
        self.diff.is_cut |= self.diff.lines.len() == self.most_lines;
        if !self.diff.is_cut {
            self.diff.lines.push(Line { depth: self.depth, mark, text, forces_replacement: false });
        }
    }

    fn note_unchanged(&mut self, number: usize, noun: &Redacted) {
        if number > 0 {
            self.line(
                Mark::Same,
                redacted!("# (", Redacted::count(number, &redacted!("unchanged ", noun)), " hidden)"),
            );
        }
    }

    fn enclosed(&mut self, mark: Mark, opener: Redacted, closer: Redacted, write: impl FnOnce(&mut Self)) {
        self.line(mark, opener);
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.line(Mark::Same, closer);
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
            return self.items(sides, &"element".into(), |writer, item| writer.value(Redacted::default(), item));
        }
        let folds = self.folds_unchanged(sides);
        let mut entries: Vec<(&str, Sides)> = sides.keys().into_iter().map(|key| (key, sides.key(key))).collect();
        let total = entries.len();
        let says_which_block = |key: &str| self.words.is_name(key) || self.words.is_trait(key);
        entries.retain(|(key, entry)| !folds || entry.mark() != Mark::Same || says_which_block(key));
        let unchanged = total - entries.len();
        let (blocks, attributes): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|(key, entry)| !self.is_in_json && is_identifier(key) && entry.are_blocks());
        for (key, entry) in attributes {
            self.beneath(Step::Key(key.to_owned()), |writer| {
                writer.value(redacted!(writer.redactor.key(key), " = "), entry)
            });
        }
        for (key, entry) in blocks {
            self.beneath(Step::Key(key.to_owned()), |writer| writer.blocks(&writer.redactor.key(key), entry));
        }
        self.note_unchanged(unchanged, &"attribute".into());
    }

    fn blocks(&mut self, name: &Redacted, sides: Sides) {
        self.items(sides, &redacted!(name, " block"), |writer, block| {
            writer.enclosed(block.mark(), redacted!(name, " {"), "}".into(), |writer| writer.members(block));
        });
    }

    fn items(&mut self, sides: Sides, noun: &Redacted, mut write: impl FnMut(&mut Self, Sides)) {
        let paired = sides.paired_items(self.words);
        let folds = self.folds_unchanged(sides);
        let mut unchanged = 0;
        for (index, item) in paired.items {
            if folds && item.mark() == Mark::Same {
                unchanged += 1;
            } else {
                self.beneath(Step::Index(index), |writer| write(writer, item));
            }
        }
        if let Some(order) = paired.old_order {
            let places = Redacted::join(order.into_iter().map(|at| (at + 1).into()), ", ");
            self.line(
                Mark::Changed,
                redacted!("# (the order changes: what stood at ", places, " now comes in that order)"),
            );
        }
        self.note_unchanged(unchanged, noun);
    }

    fn value(&mut self, label: Redacted, sides: Sides) {
        let is_text = sides.all(|side| side.value.as_str().is_some());
        let is_short =
            |side: Spot| side.value.is_empty() || matches!(side.value.items(), [only] if only.scalar().is_some());
        match () {
            () if sides.after.is_unknown() && self.needs_lines(sides.before) => self.one_after_the_other(label, sides),
            () if !sides.are_open() || self.is_reordered_row(sides) => self.one_line(label, sides),
            () if is_text => self.text(label, sides),
            () if sides.are_containers() && !sides.all(is_short) => self.container(label, "", sides),
            () => self.one_line(label, sides),
        }
    }

    /// Whether it is a document or a large collection.
    fn needs_lines(&self, side: Spot) -> bool {
        let is_document = |text: &str| text.trim_end().contains('\n') || side.embedded().is_some();
        !side.is_hidden() && side.value.as_str().map_or_else(|| self.redactor.value(side).len() > LONG, is_document)
    }

    /// Of plain values, such as a command's arguments, both orders are best read side by side.
    fn is_reordered_row(&self, sides: Sides) -> bool {
        sides.all(|side| side.value.items().iter().all(|item| item.entries().is_empty() && !item.is_null()))
            && sides.paired_items(self.words).old_order.is_some()
            && sides.all(|side| !self.redactor.hides_part_of(side))
    }

    fn one_after_the_other(&mut self, label: Redacted, Sides { before, after }: Sides) {
        self.value(label.clone(), Sides { before, after: after.nothing() });
        self.value(label, Sides { before: before.nothing(), after });
    }

    fn container(&mut self, start: Redacted, end: &'static str, sides: Sides) {
        let (open, close) =
            if sides.all(|side| matches!(side.value, Value::List(_))) { ("[", "]") } else { ("{", "}") };
        self.enclosed(sides.mark(), redacted!(start, open), redacted!(close, end), |writer| writer.members(sides));
    }

    fn text(&mut self, label: Redacted, sides: Sides) {
        let open = |side: Spot<'_>| side.value.is_empty() || !self.redactor.is_secret_as_a_whole(side);
        let [old, new] =
            [sides.before, sides.after].map(|side| side.embedded().or(side.value.is_empty().then_some(Value::Null)));
        if let (Some(old), Some(new)) = (&old, &new) {
            let inner = Sides { before: sides.before.holding(old), after: sides.after.holding(new) };
            if inner.are_containers() && sides.all(open) {
                if old == new && sides.mark() == Mark::Changed {
                    return self.line(
                        Mark::Changed,
                        redacted!(label, "jsonencode(…) # only spacing or the order of keys changes"),
                    );
                }
                let was_in_json = std::mem::replace(&mut self.is_in_json, true);
                self.container(redacted!(label, "jsonencode("), ")", inner);
                self.is_in_json = was_in_json;
                return;
            }
        }
        match lines::diff(sides, self.redactor, self.with_unchanged || sides.mark() == Mark::Same) {
            Some(lines) => self.enclosed(sides.mark(), redacted!(label, "<<-EOT"), "EOT".into(), |writer| {
                lines.into_iter().for_each(|(mark, text)| writer.line(mark, text));
            }),
            None => self.one_line(label, sides),
        }
    }

    fn one_line(&mut self, label: Redacted, sides: Sides) {
        // Items that were paired across positions have masks of their own.
        let is_hidden = !sides.all(|side| !side.is_hidden());
        let text = |side: Spot| match is_hidden && !side.is_unknown() && !side.value.is_null() {
            true => SENSITIVE.into(),
            false => self.redactor.value(side),
        };
        let value = match sides.mark() {
            Mark::Changed => {
                let (old, new) = (text(sides.before), text(sides.after));
                let both = if self.with_unchanged { [old, new] } else { Redacted::differences(&old, &new, CONTEXT) };
                Redacted::join(both, " → ")
            }
            Mark::Removed => text(sides.before),
            Mark::Added | Mark::Same => text(sides.after),
        };
        self.line(sides.mark(), redacted!(label, value));
    }
}
