//! Why each resource is replaced.

use super::{Force, Replacement, Writer};
use crate::plan::{Action, Id, Reason, Resource};
use crate::prose;
use crate::prose::Prose;
use crate::redact::{Redacted, path_text};
use crate::simulation::cause::{Origin, keys_of};
use crate::text::{count, printable};
use crate::value::{Step, Value};

const MAX_VALUE_LENGTH: usize = 200;
/// So much of a long value stays on each side of its change.
const CONTEXT: usize = 30;
const MAX_FORCES: usize = 20;

impl Writer<'_> {
    pub(super) fn replacements(&self) -> Vec<Replacement> {
        self.assessment.origins.iter().map(|(&id, origins)| self.replacement(id, origins)).collect()
    }

    fn replacement(&self, id: Id, origins: &[Origin]) -> Replacement {
        let resource = self.resource(id);
        let mut forced_by: Vec<Vec<Step>> =
            resource.replace_paths.iter().map(|path| self.redactor.path(resource, path)).collect();
        forced_by.dedup();
        let forces: Vec<Force> = forced_by.iter().take(MAX_FORCES).map(|path| self.force(resource, path)).collect();
        let forcing: foldhash::HashSet<&str> = forced_by.iter().filter_map(|path| path.first()?.key()).collect();
        let mut others = resource.changed_attributes();
        others.retain(|name| !forcing.contains(name) && self.differs(resource, name));

        Replacement {
            address: resource.address.to_string(),
            resource: id,
            location: forces
                .iter()
                .find_map(|force| force.location.clone())
                .or_else(|| self.facts.plans.location(resource)),
            reason: reason(resource, &forces, forced_by.len() - forces.len()),
            forced_by,
            forces,
            other_differences: others.into_iter().map(|name| self.redactor.key(name).into()).collect(),
            origins: self.shift_cause(id).into_iter().chain(self.chain(origins)).collect(),
            fixes: self.fixes.replacements.get(&id).cloned().unwrap_or_default(),
        }
    }

    /// Whether the attribute really differs, as opposed to being written anew for a new object.
    fn differs(&self, resource: &Resource, name: &str) -> bool {
        let (before, after) = (resource.before.get(name), resource.after().get(name));
        let is_unset = self.facts.plans.sets(resource, &[name.to_owned()]) == Some(false);
        match before {
            _ if resource.unknown.get(name).marks_any() => false,
            Value::Null if is_unset => false,
            // Terraform prints `ip_tags = {} -> null`, and readers take it for the cause.
            Value::Map(_) if after.is_null() => true,
            _ => !says_the_same(before, after),
        }
    }

    fn force(&self, resource: &Resource, path: &[Step]) -> Force {
        let (before, after) = self.redactor.sides(resource);
        let [before, after] = [before, after].map(|side| path.iter().fold(side, |spot, step| spot.step(step)));
        let is_dropped = !before.value.is_empty() && (after.value.is_empty() || path.len() == 1);
        // Dynamic blocks leave no trace in the configuration, so a block's absence there proves nothing.
        let is_blocks = before.value.at(0).entries().len() + after.value.at(0).entries().len() > 0;
        let plans = self.facts.plans;
        let keys = keys_of(path);
        let is_unset = plans.sets(resource, &keys) == Some(false)
            && (keys.len() < 2 || plans.sets(resource, &keys[..keys.len() - 1]) == Some(true));
        let values = [before, after].map(|side| self.redactor.value(side));
        let is_long = values.iter().any(|value| value.len() > MAX_VALUE_LENGTH);
        let [old, new] = if is_long { Redacted::differences(&values[0], &values[1], CONTEXT) } else { values };
        Force {
            path: path_text(path),
            location: plans
                .config_of(resource)
                .source
                .as_ref()
                .zip(plans.place_of(resource, path))
                .map(|(source, place)| source.location(place.span)),
            before: old.cut_end(MAX_VALUE_LENGTH),
            after: new.cut_end(MAX_VALUE_LENGTH),
            missing_from_configuration: is_dropped && is_unset && (!is_blocks || after.value.is_empty()),
        }
    }

    /// Once the chain has reached another resource, it is that one's value that is followed.
    fn chain(&self, origins: &[Origin]) -> Vec<Prose> {
        let upstream = origins.iter().position(|origin| matches!(origin, Origin::Resource(_) | Origin::Trigger(_)));
        let subject = |at| if upstream.is_some_and(|upstream| at > upstream) { "That" } else { "The new value" };
        let mut at = 0;
        let of_one_module =
            |a: &Origin, b: &Origin| matches!((a, b), (Origin::Input(a), Origin::Input(b)) if a.module == b.module);
        let sentence = |alike: &[Origin]| {
            at += alike.len();
            self.origin(alike, subject(at - alike.len()))
        };
        origins.chunk_by(of_one_module).map(sentence).collect()
    }

    /// Only inputs of one module come several at a time.
    fn origin(&self, alike: &[Origin], subject: &str) -> Prose {
        let changed = |id: Id| {
            let upstream = self.resource(id);
            let forcing =
                upstream.replace_paths.iter().map(|path| Prose::code(path_text(&self.redactor.path(upstream, path))));
            let because = match upstream.reason {
                Some(Reason::Tainted) => " because it is tainted".into(),
                Some(Reason::Requested) => " on request".into(),
                Some(Reason::Triggered) => " by a trigger".into(),
                _ if forcing.len() > 0 => prose!(" because of {}", Prose::short_list(forcing, 3)),
                _ => Prose::default(),
            };
            match upstream.action {
                Action::Read => prose!("`{}`, which is read only at apply time", upstream.address),
                action => prose!("`{}`, which is {}{}", upstream.address, action.participle(), because),
            }
        };
        let name = |origin: &Origin| {
            if let Origin::Input(input) = origin { Some(Prose::code(printable(&input.name))) } else { None }
        };
        let names = Prose::join(alike.iter().filter_map(name), " or ");
        match &alike[0] {
            Origin::Input(input) if input.module.is_empty() => prose!("{} comes from the variable {}.", subject, names),
            Origin::Input(input) => {
                prose!("{} comes through the input {} of `{}`.", subject, names, printable(&input.module))
            }
            Origin::Resource(id) => prose!("{} follows {}.", subject, changed(*id)),
            Origin::Trigger(id) if self.facts.plans.lifecycle(self.resource(*id)).is_some() => {
                prose!("The trigger is {}.", changed(*id))
            }
            Origin::Trigger(id) => prose!("The trigger is probably {}.", changed(*id)),
            Origin::Lookup(block) => prose!("{} uses `{}`, whose answer may have changed.", subject, printable(block)),
            Origin::Local => prose!("{} passes through a local value, whose definition is not in the plan.", subject),
            Origin::Inputs(more) => prose!("{} also uses {}.", subject, count(*more, "other input")),
            Origin::Further(id) => prose!("The cause of `{}` tells the rest.", self.resource(*id).address),
        }
    }
}

/// Equal, but for a provider's ways of writing "not set".
fn says_the_same(a: &Value, b: &Value) -> bool {
    let is_blank = |value: &Value| value.is_empty() || matches!(value, Value::Bool(false) | Value::Number("0"));
    let covers = |a: &Value, b: &Value| a.entries().iter().all(|(name, inner)| says_the_same(inner, b.get(name)));
    match (a, b) {
        (Value::Map(_), Value::Map(_)) => {
            covers(a, b) && b.entries().iter().all(|(name, inner)| a.entry(name).is_some() || is_blank(inner))
        }
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| says_the_same(a, b)),
        _ => a == b || (is_blank(a) && is_blank(b)),
    }
}

fn reason(resource: &Resource, forces: &[Force], more: usize) -> Prose {
    let paths = |only_missing: bool| {
        let chosen = forces.iter().filter(|force| force.missing_from_configuration || !only_missing);
        Prose::list(chosen.map(|force| Prose::code(&force.path)))
    };
    let mut text = match resource.reason {
        Some(Reason::Tainted) => "It is tainted.".into(),
        Some(Reason::Requested) => "It was named in `-replace`.".into(),
        Some(Reason::Triggered) => "Its `replace_triggered_by` fired.".into(),
        _ if forces.is_empty() => "The plan does not say why; Terraform before 0.15 never does.".into(),
        _ if more > 0 => prose!("{} cannot be changed in place, nor can {}.", paths(false), count(more, "other")),
        _ => prose!("{} cannot be changed in place.", paths(false)),
    };
    if forces.iter().any(|force| force.missing_from_configuration) {
        text.push(&prose!(
            " The configuration does not set {}, so this change may be unintended. A provider upgrade can cause that.",
            paths(true)
        ));
    }
    text
}
