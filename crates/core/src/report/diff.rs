//! One resource's change, line by line, as Terraform would print it.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::plan::{Action, Resource};
use crate::redact::{Redactor, Spot};
use crate::value::{NULL, Step, Value};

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
    let with_unchanged = with_unchanged || std::ptr::eq(before.value, after.value);
    let mut writer = DiffWriter {
        redactor,
        with_unchanged,
        forcing: &resource.replace_paths,
        path: Vec::new(),
        diff: Diff::default(),
    };
    writer.members(before, after, 0);
    writer.diff
}

struct DiffWriter<'d> {
    redactor: &'d Redactor,
    with_unchanged: bool,
    forcing: &'d [Vec<Step>],
    path: Vec<Step>,
    diff: Diff,
}

fn is_absent(spot: Spot) -> bool {
    spot.value.is_null() && !spot.is_unknown()
}

fn mark_of(before: Spot, after: Spot) -> Mark {
    match (is_absent(before), is_absent(after)) {
        (true, false) => Mark::Added,
        (false, true) => Mark::Removed,
        _ if before.value == after.value && !after.has_unknown() => Mark::Same,
        _ => Mark::Changed,
    }
}

impl DiffWriter<'_> {
    fn line(&mut self, depth: usize, mark: Mark, text: String, may_force: bool) {
        self.diff.is_cut |= self.diff.lines.len() == MAX_LINES;
        if !self.diff.is_cut {
            self.diff.lines.push(Line {
                depth,
                mark,
                text,
                forces_replacement: may_force && self.forcing.contains(&self.path),
            });
        }
    }

    /// The entries of two maps, or the items of two lists.
    fn members(&mut self, before: Spot, after: Spot, depth: usize) {
        let mut keys = [before.keys(), after.keys()].concat();
        keys.sort_unstable();
        keys.dedup();
        let entries = keys.into_iter().map(|key| (Step::Key(key.to_owned()), before.key(key), after.key(key)));
        let mut unchanged = 0;
        let is_changing = mark_of(before, after) == Mark::Changed;
        for (step, old, new) in entries.chain(paired_items(before, after)) {
            if self.diff.is_cut {
                return;
            }
            if is_changing && !self.with_unchanged && mark_of(old, new) == Mark::Same {
                unchanged += 1;
                continue;
            }
            let label = step.key().map(|key| format!("{} = ", self.redactor.key(key))).unwrap_or_default();
            self.path.push(step);
            self.value(label, old, new, depth);
            self.path.pop();
        }
        if unchanged > 0 {
            self.line(depth, Mark::Same, format!("# ({unchanged} unchanged)"), false);
        }
    }

    fn value(&mut self, label: String, before: Spot, after: Spot, depth: usize) {
        let mark = mark_of(before, after);
        let sides = || [before, after].into_iter().filter(|side| !is_absent(*side));
        let is_open = sides().all(|side| !side.is_hidden() && !side.is_unknown());
        if is_open && sides().all(|side| side.value.as_str().is_some()) {
            let inner =
                [before, after].map(|side| if is_absent(side) { Some(Value::Null) } else { side.value.embedded() });
            if let [Some(old), Some(new)] = &inner
                && depth < 50
                && !sides().any(|side| self.redactor.is_secret_as_a_whole(side))
            {
                return self.nested(
                    format!("{label}jsonencode("),
                    ")",
                    mark,
                    (before.holding(old), after.holding(new)),
                    depth,
                );
            }
        }
        let is_flat = |side: Spot| {
            side.value.is_empty() || (side.value.items().len() == 1 && side.value.at(0).scalar().is_some())
        };
        let all_are = |kind: fn(&Value) -> bool| sides().all(|side| kind(side.value));
        if is_open
            && !sides().all(is_flat)
            && (all_are(|v| matches!(v, Value::Map(_))) || all_are(|v| matches!(v, Value::List(_))))
        {
            return self.nested(label, "", mark, (before, after), depth);
        }
        let text = |side| self.redactor.value(side, MAX_VALUE_LENGTH);
        let value = match mark {
            Mark::Changed => format!("{} → {}", text(before), text(after)),
            Mark::Removed => text(before),
            Mark::Added | Mark::Same => text(after),
        };
        self.line(depth, mark, label + &value, true);
    }

    fn nested(&mut self, start: String, end: &str, mark: Mark, (before, after): (Spot, Spot), depth: usize) {
        let is_list = [before, after].iter().any(|side| matches!(side.value, Value::List(_)));
        let (open, close) = if is_list { ('[', ']') } else { ('{', '}') };
        self.line(depth, mark, format!("{start}{open}"), true);
        self.members(before, after, depth + 1);
        self.line(depth, Mark::Same, format!("{close}{end}"), false);
    }
}

/// Pairs equal items wherever they stand, as in a set, and then the remaining blocks in order.
fn paired_items<'v>(before: Spot<'v>, after: Spot<'v>) -> Vec<(Step, Spot<'v>, Spot<'v>)> {
    let mut places = HashMap::<&Value, Vec<usize>>::default();
    for (at, item) in before.value.items().iter().enumerate().rev() {
        places.entry(item).or_default().push(at);
    }
    let mut partners: Vec<Option<usize>> =
        after.items().map(|item| places.get_mut(item.value).filter(|_| !item.has_unknown())?.pop()).collect();
    let mut left: Vec<usize> = places.into_values().flatten().collect();
    left.sort_unstable();
    let is_block = |spot: Spot| matches!(spot.value, Value::Map(_));
    // Blocks are edits of each other only where as many go as come; otherwise some are new and some are gone.
    if left.len() == partners.iter().filter(|partner| partner.is_none()).count()
        && before.items().chain(after.items()).all(is_block)
    {
        partners
            .iter_mut()
            .filter(|partner| partner.is_none())
            .zip(left.drain(..))
            .for_each(|(partner, at)| *partner = Some(at));
    }
    let nothing = before.holding(&NULL);
    let removed = left.into_iter().map(|at| (Step::Index(at), before.index(at), nothing));
    let rest = partners.into_iter().enumerate().map(|(at, partner)| {
        let (old, new) = (partner.map_or(nothing, |old| before.index(old)), after.index(at));
        (Step::Index(at), old, new)
    });
    removed.chain(rest).collect()
}
