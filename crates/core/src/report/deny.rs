//! What `--deny` forbids.

use std::str::FromStr;

use super::notes::note;
use super::{Denied, NoteKind, Report, verdict};
use crate::catalog::accept::Item;
use crate::catalog::pattern::Glob;
use crate::catalog::{Catalog, built_in};
use crate::plan::{Id, address};
use crate::prose;
use crate::prose::Prose;
use crate::text::printable;

#[derive(Debug, Clone)]
pub struct Denial {
    written: String,
    /// `None` for `data-loss`.
    addresses: Option<Glob>,
}

impl FromStr for Denial {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let addresses = match text.strip_prefix("delete:") {
            None if text == "data-loss" => None,
            Some(glob) if !glob.is_empty() => Some(glob.to_owned().into()),
            _ => return Err("expected `data-loss`, or `delete:` and an address in which `*` matches anything"),
        };
        Ok(Self { written: printable(text).into_owned(), addresses })
    }
}

impl Denial {
    /// The resources that it forbids the plan to destroy, and what it cannot see.
    fn judge(&self, report: &Report) -> (Vec<Id>, Option<Prose>) {
        let resources = &report.resources;
        let is_destroyed = |id: &Id| resources[*id].action.deletes();
        let Some(glob) = &self.addresses else {
            let mut lost = Vec::from_iter(
                report.data_losses.iter().filter(|loss| loss.accepted.is_none()).map(|loss| loss.resource),
            );
            lost.dedup();
            let destroyed = (0..resources.len()).filter(is_destroyed);
            let mut unknown =
                Vec::from_iter(destroyed.filter_map(|id| resources[id].type_and_name().0.split('_').next()));
            unknown.sort_unstable();
            unknown.dedup();
            unknown.retain(|prefix| !built_in::has_provider(prefix));
            let providers = Prose::short_list(unknown.iter().map(Prose::code), 5);
            let doubt = prose!(
                "`--deny data-loss` does not know which resources of {} hold data. `--deny delete:` can name them.",
                providers
            );
            return (lost, (!unknown.is_empty()).then_some(doubt));
        };
        let is_named =
            |id: &Id| glob.matches(&resources[*id].address) || glob.matches(&address::block(&resources[*id].address));
        let named = Vec::from_iter((0..resources.len()).filter(is_named));
        let doubt = named.is_empty().then(|| prose!("`--deny {}` matches no address in the plan.", self.written));
        (named.into_iter().filter(is_destroyed).collect(), doubt)
    }
}

pub fn deny(report: &mut Report, denials: &[Denial], catalog: &Catalog) {
    report.denied.clear();
    for denial in denials {
        let (found, doubt) = denial.judge(report);
        let entry = |id: Id| Denied {
            rule: denial.written.clone(),
            address: report.resources[id].address.clone(),
            resource: id,
        };
        let denied = Vec::from_iter(
            found.into_iter().map(entry).filter(|entry| catalog.accepts(Item::Loss(&entry.address)).is_none()),
        );
        report.denied.extend(denied);
        report.notes.extend(doubt.map(|message| note(NoteKind::Assumption, None, message)));
    }
    verdict::weigh(report);
}
