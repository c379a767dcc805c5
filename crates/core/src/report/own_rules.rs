//! What in a user's rules file can have no effect. Its silence would read as good news.

use super::notes::note;
use super::{NoteKind, Report, Writer};
use crate::catalog::Catalog;
use crate::catalog::accept::{Acceptance, Item};
use crate::catalog::usage::Reading;
use crate::plan::Resource;
use crate::prose;
use crate::prose::Prose;
use crate::sort::SmallSort;
use crate::value::Value;

/// How alike two names must be for one to pass as a slip for the other.
const LIKENESS: f64 = 0.85;

/// Whether the value has the path, or does not show: a string may hold JSON, and an empty list hides its fields.
fn may_have(value: &Value, path: &[String]) -> Option<bool> {
    let Some((name, rest)) = path.split_first() else { return Some(true) };
    match value {
        Value::Map(entries) if !entries.is_empty() => {
            value.entry(name).map_or(Some(false), |inner| may_have(inner, rest))
        }
        Value::List(items) => items.iter().map(|item| may_have(item, path)).max().flatten(),
        _ => None,
    }
}

impl Writer<'_> {
    pub(super) fn misnamed_attributes(&self) -> impl Iterator<Item = Prose> {
        let mut seen = foldhash::HashSet::default();
        let readings = self.facts.catalog.own_readings().into_iter();
        readings.filter_map(|reading| self.misnamed(&reading)).filter(move |text| seen.insert(text.to_string()))
    }

    fn misnamed(&self, Reading { citation, types, parents, path }: &Reading) -> Option<Prose> {
        let all = &self.facts.types.all;
        let is_meant = |names: &[String]| match parents {
            Some(parents) if !types.extensions.is_empty() => {
                all.iter().any(|parent| parents.matches(&parent.names) && types.matches_child(names, &parent.names))
            }
            _ => types.matches(names),
        };
        let loaded = Vec::from_iter(all.iter().filter(|found| !found.resources.is_empty() && is_meant(&found.names)));
        let resources = || loaded.iter().flat_map(|found| &found.resources).map(|&id| self.resource(id));
        let has = |resource: &Resource| {
            let is_unknown = may_have(&resource.unknown, &path.0).filter(|has| *has);
            may_have(&resource.before, &path.0).max(may_have(resource.after(), &path.0)).max(is_unknown)
        };
        // A resource without any tag of that name is no sign of a slip.
        let is_tag = path.0.len() > 1 && self.facts.catalog.inference.is_tag(&path.0[path.0.len() - 2]);
        if is_tag || resources().map(has).max().flatten() != Some(false) {
            return None;
        }
        let names = resources().next()?.object().entries().iter().map(|(name, _)| name);
        let nearest = names.map(|name| (strsim::jaro(name, &path.0[0]), name)).max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = nearest.filter(|(likeness, name)| *likeness >= LIKENESS && **name != path.0[0]);
        Some(prose!(
            "{}: `{}` reads `{}`, which no loaded {} has.{}",
            citation.file,
            citation.id,
            crate::text::printable(&path.to_string()),
            Prose::short_list(loaded.iter().map(|found| Prose::code(found.name())), 2),
            hint.map(|(_, name)| prose!(" Is it `{}`?", self.redactor.key(name))).unwrap_or_default()
        ))
    }
}

/// Notes the accepts that have expired or match nothing. Returns whether that adds a note.
pub(super) fn add_idle_accepts(report: &mut Report, catalog: &Catalog) -> bool {
    let accepts = &catalog.accepted;
    let items = items(report).take_while(|_| !accepts.all.is_empty());
    let used: foldhash::HashSet<usize> = items.flat_map(|item| accepts.covering(item)).collect();
    let about = |entry: &Acceptance, what| prose!("{}, line {}: this `[[accept]]` {}.", entry.file, entry.line, what);
    let idle = accepts.all.iter().enumerate().filter(|(at, _)| !used.contains(at));
    let idle = idle.map(|(_, entry)| about(entry, "matches nothing".to_owned()));
    let expired = catalog.expired.iter().map(|entry| match catalog.today.and(entry.expires) {
        Some(day) => about(entry, format!("expired after {day}, and no longer applies")),
        None => about(entry, "can expire, and does not apply, since today's date was not given".to_owned()),
    });
    // A stored report may have been made with the same file.
    let known: foldhash::HashSet<&str> = report.notes.iter().map(|note| note.message.as_str()).collect();
    let new = Vec::from_iter(expired.chain(idle).filter(|message| !known.contains(message.as_str())));
    let is_changed = !new.is_empty();
    report.notes.extend(new.into_iter().map(|message| note(NoteKind::Rules, None, message)));
    if is_changed {
        report.notes.order_by_key(|note| note.kind);
    }
    is_changed
}

/// All that could be accepted.
fn items(report: &Report) -> impl Iterator<Item = Item<'_>> {
    let later = report.apply.iter().flat_map(|apply| &apply.failures).flat_map(|failure| &failure.then);
    let destroyed = report.resources.iter().filter(|resource| resource.action.deletes()).map(|entry| &entry.address);
    let lost = report.data_losses.iter().chain(&report.address_losses).map(|loss| &loss.address);
    (report.findings.iter().map(|finding| finding.item()))
        .chain(later.filter_map(|harm| harm.item()))
        .chain(report.not_judged.iter().flat_map(|entry| entry.items()))
        .chain(destroyed.chain(lost).map(|address| Item::Loss(address)))
}
