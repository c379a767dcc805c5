//! Fixes that make Terraform replace the children along with their parent.

use std::collections::BTreeMap;

use super::{Fix, Fixer, Stage, lifecycle};
use crate::catalog::Effect;
use crate::hazard::Harm;
use crate::plan::{Action, Id, Resource, address};
use crate::text::{count, short_list};

/// More edits than this are not copied one by one.
const MAX_EDITS: usize = 12;
/// How many instances of a block are checked before a key expression is trusted.
const MAX_INSTANCES: usize = 64;
const NO_CONTENTS: &str = "Recreating a resource does not restore its contents.";

impl Fixer<'_, '_, '_> {
    pub(super) fn recreate(&self, parent: Id, harms: &[&Harm]) -> Vec<Fix> {
        let resource = self.resource(parent);
        if resource.action == Action::Delete {
            let children = short_list(harms.iter().map(|harm| format!("`{}`", self.resource(harm.child).address)), 3);
            let title = format!("Remove {children} from the configuration, or point at something that stays");
            let catch = format!("If the same object is created again, a second apply brings them back. {NO_CONTENTS}");
            return vec![Fix::new(Stage::ForGood, title, catch)];
        }
        let (near, rest): (Vec<&Harm>, Vec<&Harm>) = harms.iter().partition(|harm| self.can_recreate(harm));
        let (ordered, unordered): (Vec<&Harm>, Vec<&Harm>) = near.iter().partition(|harm| self.can_name_in_flag(harm));
        let mut fixes = Vec::from_iter(self.replace_flags(parent, &ordered, NO_CONTENTS));
        fixes.extend(self.apply_again(resource, &[unordered, rest].concat()));
        fixes.extend(self.bind(&near, NO_CONTENTS));
        fixes
    }

    /// A child that is only cut off and can be pointed back in place must not be destroyed for it.
    pub(super) fn can_recreate(&self, harm: &Harm) -> bool {
        let is_gone = self.context.rule_of(harm).is_some_and(|rule| rule.effect == Effect::Deletes);
        let replaces = self
            .context
            .graph
            .between(harm.holder, harm.child)
            .is_some_and(|edge| self.context.link_replaces_child(edge));
        self.resource(harm.child).workspace == self.resource(harm.parent).workspace && (is_gone || replaces)
    }

    /// Without a reference, `-replace` recreates the child before the parent takes it away again.
    pub(super) fn can_name_in_flag(&self, harm: &Harm) -> bool {
        let child = self.resource(harm.child);
        let is_left_out = child.action == Action::Unplanned && !self.context.estate.workspace_of(child).is_state;
        !is_left_out && self.context.estate.refers_to(child, self.resource(harm.parent))
    }

    pub(super) fn replace_flags(&self, parent: Id, harms: &[&Harm], catch: &str) -> Option<Fix> {
        let resource = self.resource(parent);
        let needs_flag = !resource.action.replaces() || resource.reason.as_deref() == Some("replace_by_request");
        let addresses = needs_flag.then_some(parent).into_iter().chain(harms.iter().map(|harm| harm.child));
        let flags: Vec<String> = addresses.map(|id| format!("-replace={}", self.resource(id).address)).collect();
        let title = format!(
            "Replace {} in the same apply",
            if harms.len() == 1 { "the child".to_owned() } else { format!("the {} children", harms.len()) }
        );
        let fix = Fix::new(
            Stage::ThisApply,
            title,
            format!("It holds for this apply only; keep the other flags that you planned with. {catch}"),
        );
        (!harms.is_empty()).then(|| self.command(fix, resource, "apply", &flags))
    }

    /// One fix for each workspace whose children only a later apply can bring back.
    pub(super) fn apply_again(&self, parent: &Resource, harms: &[&Harm]) -> Vec<Fix> {
        let mut by_workspace = BTreeMap::<usize, Vec<&Resource>>::new();
        for child in harms.iter().map(|harm| self.resource(harm.child)) {
            by_workspace.entry(child.workspace).or_default().push(child);
        }
        let fix = |(workspace, children): (usize, Vec<&Resource>)| {
            let title = match &self.context.estate.workspaces[workspace] {
                other if workspace != parent.workspace => {
                    format!("Straight afterwards, plan and apply the workspace of `{}`", other.file)
                }
                _ if children.iter().any(|child| child.action == Action::Unplanned) => {
                    "Straight afterwards, apply again without `-target`".to_owned()
                }
                _ => "Straight afterwards, plan and apply again".to_owned(),
            };
            let catch = format!("Until then, you are without {}. {NO_CONTENTS}", count(children.len(), "resource"));
            self.command(Fix::new(Stage::ThisApply, title, catch), children[0], "apply", &[])
        };
        by_workspace.into_iter().take(MAX_EDITS).map(fix).collect()
    }

    /// Edits that tie each child's block to its parent's replacement. Like edits are merged.
    pub(super) fn bind(&self, harms: &[&Harm], catch: &str) -> Vec<Fix> {
        let mut blocks = BTreeMap::<(String, String), &Harm>::new();
        for harm in harms {
            blocks.entry((self.resource(harm.child).block(), self.resource(harm.holder).block())).or_insert(harm);
        }
        let mut fixes: Vec<Fix> = Vec::new();
        for fix in blocks.into_values().filter_map(|harm| self.binding(harm, catch)) {
            let is_full = fixes.len() == MAX_EDITS;
            match fixes
                .iter_mut()
                .find(|known| (&known.hcl, &known.title, &known.catch) == (&fix.hcl, &fix.title, &fix.catch))
            {
                Some(known) if known.place.last() != fix.place.last() => known.place.extend(fix.place),
                None if !is_full => fixes.push(fix),
                _ => {}
            }
        }
        fixes
    }

    fn binding(&self, harm: &Harm, catch: &str) -> Option<Fix> {
        let child = self.resource(harm.child);
        // `replace_triggered_by` sees only its own module.
        let mut chain = std::iter::once(harm.parent).chain(harm.via.iter().copied());
        if let Some(anchor) = chain.find(|&id| self.resource(id).module() == child.module()) {
            let (reference, limit) = self.trigger(anchor, harm);
            let fix = Fix::new(Stage::ForGood, "Replace it whenever the parent is replaced", format!("{catch}{limit}"));
            return Some(self.edit(fix, child, lifecycle(&format!("replace_triggered_by = [{reference}]"))));
        }
        let holder = self.resource(harm.holder);
        let id = holder.before.get("id").as_str()?;
        let edge = self.context.graph.between(harm.holder, harm.child)?;
        let paths = self.context.linking_paths(edge, harm.rule);
        let takes_id = |path: &&Vec<String>| path.len() == 1 && child.before.get(&path[0]).as_str() == Some(id);
        let reference = format!("{}.id", holder.local_address());
        if let Some(path) = paths.iter().find(takes_id).filter(|_| self.context.link_replaces_child(edge)) {
            let title = format!("Hand the parent's `id`, not its name, to `{}` of `{}`", path[0], child.block());
            let catch = format!(
                "Use it in the output, local or module argument that carries the name now; the value is the same. {catch}"
            );
            let mut fix = self.edit(Fix::new(Stage::ForGood, title, catch), holder, reference);
            fix.place = vec![module_name(holder)];
            return Some(fix);
        }
        let name = format!("{}_id", crate::text::noun(&holder.type_name));
        let source =
            if child.module().is_empty() { format!("{}.{name}", holder.module()) } else { format!("var.{name}") };
        let declaration = if child.module().is_empty() {
            String::new()
        } else {
            format!("variable \"{name}\" {{\n  type = string\n}}\n\n")
        };
        let trigger = lifecycle(&format!("replace_triggered_by = [terraform_data.{name}]"));
        let hcl = format!(
            "# In {}:\n{declaration}resource \"terraform_data\" \"{name}\" {{\n  input = {source}\n}}\n\n# In the resource:\n{trigger}",
            module_name(child)
        );
        let catch = format!(
            "Pass `{reference}` from {} to `{source}`. The relay must be applied before the replacement is planned: it does nothing in the apply that creates it. {catch}",
            module_name(holder)
        );
        Some(self.edit(
            Fix::new(Stage::ForGood, "Relay the parent's `id` across the module boundary", catch),
            child,
            hcl,
        ))
    }

    /// The reference for `replace_triggered_by`, and a sentence on its limits.
    fn trigger(&self, anchor: Id, harm: &Harm) -> (String, &'static str) {
        let (parent, child) = (self.resource(anchor), self.resource(harm.child));
        let id_changes = parent.before.entry("id").is_some()
            && (!parent.action.replaces() || parent.before.get("id") != parent.after().get("id"));
        let (attribute, limit) =
            if id_changes { (".id", "") } else { ("", " It also fires when the parent is only updated.") };
        if !parent.key().is_empty() && parent.key() == child.key() && self.keys_pair_up(parent, child) {
            return (format!("{}{}{attribute}", parent.local_block(), each_key(parent)), limit);
        }
        let is_partial = !parent.key().is_empty() && !child.key().is_empty();
        let limit = if is_partial {
            " The keys differ, so it watches this one parent, and replaces every instance of the block."
        } else {
            limit
        };
        (format!("{}{attribute}", parent.local_address()), limit)
    }

    /// `parent[each.key]` is an error for a child whose key the parent lacks.
    fn keys_pair_up(&self, parent: &Resource, child: &Resource) -> bool {
        let estate = self.context.estate;
        let instances = |resource: &Resource, rest: &str| {
            estate.starting_with(
                child.workspace,
                &address::join(child.module(), &format!("{}{rest}", resource.local_block())),
            )
        };
        let children = instances(child, "[");
        children.len() <= instances(parent, "[").len()
            && children.take(MAX_INSTANCES).all(|id| !instances(parent, estate.resources[id].key()).is_empty())
    }
}

fn each_key(resource: &Resource) -> &'static str {
    match resource.key() {
        "" => "",
        key if key.starts_with("[\"") => "[each.key]",
        _ => "[count.index]",
    }
}

fn module_name(resource: &Resource) -> String {
    if resource.module().is_empty() { "the root module".to_owned() } else { address::block(resource.module()) }
}
