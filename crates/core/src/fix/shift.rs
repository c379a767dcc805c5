//! Fixes for an index shift. Each keeps every object with its item of the list.

use std::collections::{BTreeMap, BTreeSet};

use super::{Fix, Fixer, Stage, hcl, shell};

use crate::plan::{Action, Id, Instance, address};
use crate::prose;
use crate::prose::Prose;
use crate::simulation::shift::{List, Shift};
use crate::sort::Gather;
use crate::text::{hcl_string, list};
use crate::value::Value;

/// The new key for each index, as HCL, and the `for_each` that gives them.
struct Keys {
    by_index: BTreeMap<usize, String>,
    for_each: String,
    is_written_out: bool,
}

impl Fixer<'_> {
    /// The fixes name every item, so they stand once and the other instances point there.
    pub fn unshift(&self, id: Id, shift: &Shift) -> Vec<Fix> {
        if id != shift.lead {
            let title = prose!("Undo the index shift, as shown for `{}`", self.resource(shift.lead).address);
            return vec![Fix::new(Stage::Avoid, title, "`ignore_changes` would keep the wrong objects.")];
        }
        let names: Vec<Prose> = shift.by_index.iter().map(|name| Prose::code(self.redactor.key(name))).collect();
        let catch = match names.as_slice() {
            [] => Prose::default(),
            names => {
                prose!(
                    "Make {} follow the item too, or a moved object changes and may be replaced.",
                    Prose::list(names.to_vec())
                )
            }
        };
        self.key_by_name(shift).into_iter().chain([self.move_in_state(shift)]).map(|fix| fix.warn(&catch)).collect()
    }

    /// Terraform refuses a `moved` from an index that is still declared, so the instances need other keys.
    fn key_by_name(&self, shift: &Shift) -> Option<Fix> {
        let (first, lead) = (shift.lists[0], self.resource(shift.lead));
        let config = self.world.plans.config_of(lead);
        let is_counted =
            |list: &List| list.declaration(self.world.plans).is_some_and(|declared| declared.count.is_some());
        // The edit would change the module's other instances too, and they would get no `moved`.
        if !shift.lists.iter().all(is_counted) || first.module.contains('[') || config.shares_code(first.module) {
            return None;
        }
        let keys = self.keys_from_list(shift).unwrap_or_else(|| self.keys_from_values(shift));
        let blocks: Vec<String> = shift.lists.iter().map(|list| hcl::reference(list.block)).collect();
        let mut steps = vec![format!("# In {}, in place of count:\n{}", list(&blocks), keys.for_each)];
        for block in &blocks {
            for (new, old) in &shift.sources {
                steps.push(hcl::moved(&[format!("{block}[{old}]"), format!("{block}[{}]", keys.by_index[new])]));
            }
        }
        let catch = prose!(
            "In those blocks, write `each.value` for `count.index`. Elsewhere, pick an instance by its key, and write \
             `values({})[*]` for `{}[*]`, which comes in the order of the keys.",
            blocks[0],
            blocks[0]
        );
        let fix = Fix::new(Stage::Avoid, "Key the instances by name, and move each to its key", catch)
            .warn(if keys.is_written_out {
                "Keep the map in step with the list, or make the list such a map."
            } else {
                ""
            })
            .at(hcl::module_place(first.module), steps.join("\n\n"));
        let fix = fix.doubted("All code that picks an instance by its index must change with it.");
        let is_foreign = config.foreign_call(lead.module()).is_some_and(|(call, _)| call.len() <= first.module.len());
        Some(self.since("1.1", if is_foreign { self.in_code_of(lead, fix) } else { fix }, lead))
    }

    fn new_items(&self, shift: &Shift) -> impl Iterator<Item = (usize, Id)> {
        let stays = |id: Id| !matches!(self.resource(id).action, Action::Delete | Action::Forget);
        shift.items.iter().map(|(&index, &id)| (index, id)).filter(move |&(_, id)| stays(id))
    }

    /// Where `count` reads a root variable that lists a name for each instance.
    fn keys_from_list(&self, shift: &Shift) -> Option<Keys> {
        let (first, plans) = (shift.lists[0], self.world.plans);
        let [variable] = first.counted_by(plans)[..] else { return None };
        let workspace = &plans.workspaces[first.workspace];
        let name = variable.strip_prefix("var.").filter(|_| first.module.is_empty())?;
        let is_sensitive = workspace.config.root().variable(name).is_some_and(|declared| declared.is_sensitive);
        let items = workspace.variables.get(name).get("value").items();
        let is_read = first.declaration(plans)?.arguments.references().any(|reference| reference.as_str() == variable);
        let names: Vec<&str> =
            items.iter().filter_map(Value::as_str).filter(|name| !self.redactor.holds_secret(name)).collect();
        let fits = names.iter().copied().gather::<BTreeSet<_>>().len() == items.len()
            && self.new_items(shift).map(|(index, _)| index).eq(0..items.len());
        (fits && is_read && !is_sensitive).then(|| Keys {
            by_index: names.into_iter().map(hcl_string).enumerate().gather(),
            for_each: format!("for_each = {{ for index, item in {} : item => index }}", hcl::reference(variable)),
            is_written_out: false,
        })
    }

    /// The first value that is another for each item and may be shown, or else a number.
    fn keys_from_values(&self, shift: &Shift) -> Keys {
        let by_path = shift.paths.iter().rev().find_map(|path| {
            let key = |(index, id): (usize, Id)| {
                let spot = path.iter().fold(self.redactor.sides(self.resource(id)).1, |spot, step| spot.step(step));
                Some((index, hcl_string(&self.redactor.scalar(spot)?)))
            };
            let keys: BTreeMap<usize, String> = self.new_items(shift).map(key).collect::<Option<_>>()?;
            (keys.values().gather::<BTreeSet<_>>().len() == keys.len()).then_some(keys)
        });
        let numbered = || self.new_items(shift).map(|(index, _)| (index, format!("\"item-{index}\""))).gather();
        let by_index = by_path.unwrap_or_else(numbered);
        let width = by_index.values().map(|key| key.chars().count()).max().unwrap_or(0);
        let lines: Vec<String> = by_index.iter().map(|(index, key)| format!("{key:width$} = {index}")).collect();
        Keys { for_each: hcl::block("for_each =", &lines.join("\n")), by_index, is_written_out: true }
    }

    /// It needs no edit, so it also serves in a module of another's.
    fn move_in_state(&self, shift: &Shift) -> Fix {
        let lead = self.resource(shift.lead);
        let old: Vec<usize> =
            shift.items.iter().filter(|(_, id)| self.resource(**id).exists()).map(|(at, _)| *at).collect();
        let spare = shift.items.keys().last().map_or(0, |last| last.saturating_add(1));
        let order = moves_in_order(&old, &shift.sources, spare);
        let own = Instance::path_to(lead)
            .into_iter()
            .find(|at| (at.module, at.block) == (shift.lists[0].module, shift.lists[0].block));
        let quote = if own.is_some_and(Instance::has_named_key) { "\"" } else { "" };
        let place = |list: &List, index| {
            hcl::reference(&address::join(list.module, &format!("{}[{quote}{index}{quote}]", list.block)))
        };
        let moves =
            shift.lists.iter().flat_map(|list| order.iter().map(|&(from, to)| [place(list, from), place(list, to)]));
        let moves: Vec<[String; 2]> = moves.collect();
        let start = format!("{} state mv", self.tool(lead));
        let script = |command: fn(&str, &[String]) -> String| {
            Some(moves.iter().map(|pair| command(&start, pair)).collect::<Vec<_>>().join(" &&\n"))
        };
        let catch =
            "It changes the state at once. Plan again straight away, and let nobody apply the old list in between.";
        let fix = Fix::new(Stage::Avoid, "Move each object to its new index in the state", catch);
        Fix { shell: script(shell::posix), powershell: script(shell::powershell), ..fix }
    }
}

/// Moves that each end at a free index. What leaves the list goes past its end, where the next plan destroys it.
fn moves_in_order(old: &[usize], sources: &BTreeMap<usize, usize>, spare: usize) -> Vec<(usize, usize)> {
    let mut spares = (0..).map(|more| spare.saturating_add(more));
    let continued: BTreeSet<usize> = sources.values().copied().gather();
    let leaving = old.iter().copied().filter(|index| !continued.contains(index));
    let mut moves: Vec<(usize, usize)> = leaving.zip(spares.by_ref()).collect();
    let mut waiting: BTreeMap<usize, usize> =
        sources.iter().filter(|(new, old)| new != old).map(|(n, o)| (*n, *o)).gather();
    let mut free: Vec<usize> = waiting.keys().copied().filter(|index| !continued.contains(index)).collect();
    loop {
        while let Some((to, from)) = free.pop().and_then(|to| Some((to, waiting.remove(&to)?))) {
            moves.push((from, to));
            free.extend(waiting.contains_key(&from).then_some(from));
        }
        // Only rings are left. One item steps aside to open each.
        let (Some((&to, &from)), Some(aside)) = (waiting.first_key_value(), spares.next()) else { return moves };
        moves.push((from, aside));
        waiting.insert(to, aside);
        free.push(from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_ends_at_a_free_index_and_every_item_at_its_own() {
        for (old, new) in [("abc", "ac"), ("abc", "xabc"), ("abcd", "badc"), ("abcd", "dxb"), ("abc", "cab")] {
            let sources = new.char_indices().filter_map(|(at, item)| Some((at, old.find(item)?))).collect();
            let mut state: BTreeMap<usize, char> = old.char_indices().gather();
            for (from, to) in moves_in_order(&Vec::from_iter(0..old.len()), &sources, 4) {
                let item = state.remove(&from).unwrap();
                assert_eq!(state.insert(to, item), None, "{old} to {new}");
            }
            let kept: String = (0..new.len()).map(|at| state.get(&at).copied().unwrap_or('x')).collect();
            assert_eq!(kept, new);
        }
    }
}
