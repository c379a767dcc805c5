//! The entries that a strip takes away, shown even in a report without diffs.

use std::collections::BTreeSet;

use super::Writer;
use crate::redact::{Redacted, redacted};
use crate::review::leaves::Walk;
use crate::review::pairs::{Mark, Sides};
use crate::simulation::harm::Harm;
use crate::sort::Gather;

const MOST: usize = 12;
const LONGEST: usize = 400;

impl Writer<'_> {
    /// From the arguments in which the children have their entries. An entry that gives way to a new one reads as an
    /// edit, so where nothing is plainly removed, these are the old values.
    pub(super) fn removed_entries(&self, harms: &[&Harm]) -> Vec<Redacted> {
        let arguments =
            harms.iter().filter_map(|harm| Some((harm.parent, harm.argument.first()?))).gather::<BTreeSet<_>>();
        let walk = Walk::new(self.redactor, &self.facts.catalog.diff).with_paths().keeping_removed_whole();
        let (mut whole, mut parts) = (Vec::new(), Vec::new());
        for (parent, argument) in arguments {
            let sides = Sides::of(self.resource(parent), self.redactor).key(argument);
            walk.one(argument, sides, &mut |trail, leaf| {
                if !leaf.before.value.is_empty() && !leaf.after.is_unknown() {
                    let is_block = leaf.mark() == Mark::Removed && !leaf.before.value.entries().is_empty();
                    let entry = redacted!(trail.path(), " = ", self.without_blanks(leaf)).cut_end(LONGEST);
                    if is_block { whole.push(entry) } else { parts.push(entry) }
                }
            });
        }
        let mut entries = if whole.is_empty() { parts } else { whole };
        let more = entries.drain(MOST.min(entries.len())..).count();
        entries.extend((more > 0).then(|| redacted!("# and ", more, " more")));
        entries
    }

    /// The old value. Of a block, only what is set.
    fn without_blanks(&self, leaf: Sides) -> Redacted {
        if leaf.before.value.entries().is_empty() || !leaf.are_open() {
            let [old, _] = leaf.texts(self.redactor);
            return old.unwrap_or_default();
        }
        let set = leaf.before.entries().filter(|(_, spot)| !spot.value.is_empty());
        let fields = set.map(|(key, spot)| redacted!(self.redactor.key(key), " = ", self.redactor.value(spot)));
        redacted!("{ ", Redacted::join(fields, ", "), " }")
    }
}
