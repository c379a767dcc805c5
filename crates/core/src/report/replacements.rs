//! Why each resource is replaced.

use super::{Force, Replacement, Writer};
use crate::hazard::cause::{Origin, keys_of};
use crate::plan::{Action, Id, Resource};
use crate::redact::path_text;
use crate::text::{list, printable, short_list};
use crate::value::Step;

const MAX_VALUE_LENGTH: usize = 200;
const MAX_FORCES: usize = 20;

impl Writer<'_, '_, '_> {
    pub(super) fn replacements(&self) -> Vec<Replacement> {
        let resources = self.context.estate.resources.iter().enumerate();
        resources
            .filter(|(_, resource)| resource.action.replaces())
            .map(|(id, resource)| self.replacement(id, resource))
            .collect()
    }

    fn replacement(&self, id: Id, resource: &Resource) -> Replacement {
        let mut forced_by: Vec<Vec<Step>> =
            resource.replace_paths.iter().map(|path| self.redactor.path(resource, path)).collect();
        forced_by.dedup();
        let forces: Vec<Force> = forced_by.iter().take(MAX_FORCES).map(|path| self.force(resource, path)).collect();
        let forcing: foldhash::HashSet<&str> = forced_by.iter().filter_map(|path| path.first()?.key()).collect();
        let mut others = resource.changed_attributes();
        // Computed values turn unknown because of the replacement, and are no difference of their own.
        others.retain(|name| !forcing.contains(name) && !resource.unknown.get(name).marks_any());
        let origins = self.context.origins(id);
        Replacement {
            address: resource.address.to_string(),
            resource: id,
            reason: reason(resource, &forces),
            forced_by,
            forces,
            other_differences: others.into_iter().map(|name| self.redactor.key(name)).collect(),
            origins: origins.iter().map(|origin| self.origin(origin)).collect(),
            fixes: self.fixer.avoid_replacement(id, &origins),
        }
    }

    fn force(&self, resource: &Resource, path: &[Step]) -> Force {
        let (before, after) = self.redactor.sides(resource);
        let [before, after] = [before, after].map(|side| path.iter().fold(side, |spot, step| spot.step(step)));
        let is_dropped = !before.value.is_empty() && (after.value.is_empty() || path.len() == 1);
        // Dynamic blocks leave no trace in the configuration, so a block's absence there proves nothing.
        let is_blocks = before.value.at(0).entries().len() + after.value.at(0).entries().len() > 0;
        let config = self.context.estate.config_of(resource);
        let keys = keys_of(path);
        let is_unset = config.sets(resource, &keys) == Some(false)
            && (keys.len() < 2 || config.sets(resource, &keys[..keys.len() - 1]) == Some(true));
        Force {
            path: path_text(path),
            before: self.redactor.value(before, MAX_VALUE_LENGTH),
            after: self.redactor.value(after, MAX_VALUE_LENGTH),
            missing_from_configuration: is_dropped && is_unset && (!is_blocks || after.value.is_empty()),
        }
    }

    fn origin(&self, origin: &Origin) -> String {
        let changed = |id: Id| {
            let upstream = self.resource(id);
            let forcing = upstream
                .replace_paths
                .iter()
                .map(|path| format!("`{}`", path_text(&self.redactor.path(upstream, path))));
            let because = match upstream.reason.as_deref() {
                Some("replace_because_tainted") => " because it is tainted".to_owned(),
                Some("replace_by_request") => " on request".to_owned(),
                Some("replace_by_triggers") => " by a trigger".to_owned(),
                _ if forcing.len() > 0 => format!(" because of {}", short_list(forcing, 3)),
                _ => String::new(),
            };
            match upstream.action {
                Action::Read => format!("`{}`, which is read only at apply time", upstream.address),
                action => format!("`{}`, which is {}{because}", upstream.address, action.participle()),
            }
        };
        match origin {
            Origin::Input(input) if input.module.is_empty() => {
                format!("It comes from the variable `{}`.", printable(&input.name))
            }
            Origin::Input(input) => {
                format!("It comes through the input `{}` of `{}`.", printable(&input.name), printable(&input.module))
            }
            Origin::Resource(id) => format!("It follows {}.", changed(*id)),
            Origin::Trigger(id) => format!("The trigger is probably {}.", changed(*id)),
            Origin::Lookup(block) => format!("It uses `{}`, whose answer may have changed.", printable(block)),
            Origin::Local => "It passes through a local value, which the plan does not show.".to_owned(),
        }
    }
}

fn reason(resource: &Resource, forces: &[Force]) -> String {
    let paths = |only_missing: bool| {
        let chosen = forces.iter().filter(|force| force.missing_from_configuration || !only_missing);
        list(&chosen.map(|force| format!("`{}`", force.path)).collect::<Vec<_>>())
    };
    let mut text = match resource.reason.as_deref() {
        Some("replace_because_tainted") => "It is tainted.".to_owned(),
        Some("replace_by_request") => "It was named in `-replace`.".to_owned(),
        Some("replace_by_triggers") => "Its `replace_triggered_by` fired.".to_owned(),
        _ if forces.is_empty() => "The plan does not say why; Terraform before 0.15 never does.".to_owned(),
        _ => format!("{} cannot be changed in place.", paths(false)),
    };
    if forces.iter().any(|force| force.missing_from_configuration) {
        text += &format!(
            " The configuration does not set {}: as after a provider upgrade, nobody may have meant this change.",
            paths(true)
        );
    }
    text
}
