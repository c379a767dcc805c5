//! An index shift, in words.

use super::{Note, NoteKind, Writer};
use crate::plan::{Id, address};
use crate::simulation::shift::Shift;
use crate::text::{count, short_list};

impl Writer<'_, '_, '_> {
    /// Why a resource in a shifted list changes.
    pub(super) fn shift_cause(&self, id: Id) -> Option<String> {
        let (shift, index) = self.fixer.shifts.of(id)?;
        let list = list_address(shift);
        Some(match shift.sources.get(&index) {
            Some(old) => format!(
                "This is an index shift: index {index} of `{list}` takes over the item that was at index {old}."
            ),
            None => {
                format!("This is an index shift: a new item takes index {index} of `{list}`, and the old one moves.")
            }
        })
    }

    pub(super) fn shift_note(&self, shift: &Shift) -> Note {
        let continued: foldhash::HashSet<usize> = shift.sources.values().copied().collect();
        let named = |index: &usize| {
            let id = shift.items[index];
            self.real_name(id).map_or_else(|| format!("`{}`", self.resource(id).address), |name| format!("`{name}`"))
        };
        let old = shift.items.iter().filter(|(_, id)| self.resource(**id).exists());
        let leaving: Vec<String> =
            old.filter(|(index, _)| !continued.contains(index)).map(|(at, _)| named(at)).collect();
        let moving: Vec<&usize> = shift.sources.iter().filter(|(new, old)| new != old).map(|(_, old)| old).collect();
        let is_destroyed = |index: &&&usize| self.resource(shift.items[**index]).action.deletes();
        let destroyed: Vec<String> = moving.iter().filter(is_destroyed).map(|index| named(index)).collect();
        let mut message = format!("The indices of `{}` shift", list_address(shift));
        if !leaving.is_empty() {
            message += &format!(", as the list loses {}", short_list(leaving.into_iter(), 3));
        }
        message += &if destroyed.is_empty() {
            format!(", so {} of it will be changed into another.", count(moving.len(), "item"))
        } else {
            format!(". That destroys {}, which the list still has.", short_list(destroyed.into_iter(), 3))
        };
        Note {
            kind: NoteKind::Moved,
            resource: Some(shift.lead),
            message,
            fixes: self.fixer.unshift(shift.lead, shift),
        }
    }
}

fn list_address(shift: &Shift) -> String {
    address::join(shift.lists[0].module, shift.lists[0].block)
}
