//! The module input that feeds an argument. Its code may be another's, or serve other calls, so a fix goes there.

use super::Fixer;
use super::edit::{Setting, settings};
use crate::plan::Resource;
use crate::plan::config::{Argument, Input};
use crate::redact::{Redacted, redacted};
use crate::simulation::cause::keys_of;
use crate::text::is_identifier;
use crate::value::{Step, Value};

/// An input of a call that the user can edit.
pub struct Feed<'f> {
    pub input: Input,
    /// What it is given, or its default, where the plan shows that.
    pub value: Option<&'f Value<'f>>,
    /// It has one value for all instances of the call.
    is_single: bool,
}

impl<'f> Fixer<'f> {
    /// The outermost of the inputs that pass the test, if they lead to the attribute in one line.
    fn feed(&self, resource: &Resource, path: &[String], counts: impl Fn(&Input) -> bool) -> Option<Feed<'f>> {
        let (plans, trace) = (self.world.plans, self.world.plans.trace(resource, path));
        let mut inputs: Vec<&Input> =
            trace.inputs.iter().filter(|input| !input.module.is_empty() && counts(input)).collect();
        inputs.dedup();
        let is_chain = inputs.windows(2).all(|pair| pair[1].module.len() < pair[0].module.len());
        let input = *inputs.last().filter(|input| is_chain && is_identifier(&input.name))?;
        let config = &plans.workspaces[resource.workspace].config;
        let is_owned =
            config.foreign_call(resource.module()).is_none_or(|(foreign, _)| input.module.len() <= foreign.len());
        let module = &config.modules[config.module_at(&input.module).filter(|_| is_owned)?];
        let default = || module.variable(&input.name)?.default.as_ref();
        let value = module.call.arguments.get(&input.name).map_or_else(default, Argument::constant);
        Some(Feed {
            input: input.clone(),
            value,
            is_single: module.call.count.is_none() && module.call.for_each.is_none(),
        })
    }

    /// The input that gave the attribute its new value, the value that would undo that, and whether the plan shows
    /// that the input arrives unchanged. An input that the call sets comes before a default.
    pub(super) fn input_behind(
        &self,
        resource: &Resource,
        path: &[Step],
        old: &Redacted,
    ) -> Option<(Input, Redacted, bool)> {
        let (keys, new) = (keys_of(path), resource.after().at_path(path));
        let Feed { input, value, is_single } =
            self.feed(resource, &keys, |input| input.is_set).or_else(|| self.feed(resource, &keys, |_| true))?;
        let Some(given) = value else { return input.is_set.then(|| (input, old.clone(), false)) };
        if given == new {
            return Some((input, old.clone(), true));
        }
        // One item of a list, as with a range for each subnet.
        let item =
            |item: &Value| if item == new { Some(old.clone()) } else { self.redactor.constant(&input.name, item) };
        let is_listed = is_single && given.items().iter().filter(|item| *item == new).count() == 1;
        let items: Vec<Redacted> = given.items().iter().filter(|_| is_listed).map(item).collect::<Option<_>>()?;
        is_listed.then(|| (input.clone(), redacted!("[", Redacted::join(items, ", "), "]"), true))
    }

    /// In a module of another's: the call and the inputs that set the snippet's arguments, if each has one.
    pub(super) fn through_inputs(&self, resource: &Resource, snippet: &str) -> Option<(String, String)> {
        self.world.plans.config_of(resource).foreign_call(resource.module())?;
        let line = |(in_lifecycle, name, setting): (bool, String, Setting)| {
            let (false, Setting::Value(text)) = (in_lifecycle, setting) else { return None };
            let path = std::slice::from_ref(&name);
            // A plan has no operators, so the input must be called like the argument, or have its value.
            let by_name = self.feed(resource, path, |input| input.name.ends_with(&name) || name.ends_with(&input.name));
            let now = resource.after().get(&name);
            let by_value = || self.feed(resource, path, |input| input.is_set).filter(|feed| feed.value == Some(now));
            let feed = by_name
                .filter(|feed| feed.value.is_none_or(|value| value == now || value.is_null()))
                .or_else(by_value)?;
            Some((feed.input.module, format!("{} = {text}", feed.input.name)))
        };
        let (calls, lines): (Vec<String>, Vec<String>) =
            settings(snippet).into_iter().map(line).collect::<Option<_>>()?;
        let call = calls.first().filter(|first| calls.iter().all(|call| call == *first))?;
        Some((call.clone(), lines.join("\n")))
    }
}
