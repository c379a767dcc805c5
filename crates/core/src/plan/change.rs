//! The entries of `resource_changes`, `resource_drift` and `deferred_changes`.

use smallvec::SmallVec;

use super::naming::{Naming, clean};
use super::{Action, Reason, Resource};
use crate::json::{Cursor, Fault, Read, push};
use crate::value::{Step, Value};

pub fn changes<'a>(json: &mut Cursor<'a>) -> Read<Vec<Resource<'a>>> {
    let mut resources = Vec::new();
    json.list(|json| push(&mut resources, change(json)?))?;
    Ok(resources)
}

pub fn deferred_changes<'a>(json: &mut Cursor<'a>) -> Read<Vec<Resource<'a>>> {
    let mut resources = Vec::new();
    json.list(|json| {
        let mut resource = Resource::default();
        json.object(|json, key| match key.as_ref() {
            "resource_change" => change(json).map(|deferred| resource = deferred),
            _ => json.skip().map(drop),
        })?;
        push(&mut resources, resource)
    })?;
    Ok(resources)
}

fn change<'a>(json: &mut Cursor<'a>) -> Read<Resource<'a>> {
    let start = json.offset();
    let (mut naming, mut resource) = (Naming::default(), Resource::default());
    json.object(|json, key| match key.as_ref() {
        "change" => sides(json, &mut resource),
        "previous_address" => json.value().map(|address| resource.moved_from = clean(address)),
        "provider_name" => json.common_value().map(|name| resource.provider = name.into_text()),
        "action_reason" => json.value().map(|reason| resource.reason = reason.as_str().and_then(Reason::from_word)),
        _ => naming.read(&key, json),
    })?;
    if naming.is_blank() {
        return Err(Fault::WrongShape(start));
    }
    let name = naming.finish();
    resource.managed = name.managed && resource.action != Action::Read;
    (resource.address, resource.deposed, resource.type_name) = (name.address, name.deposed, name.type_name);
    Ok(resource)
}

fn sides<'a>(json: &mut Cursor<'a>, resource: &mut Resource<'a>) -> Read {
    let (mut before_text, mut mask_text) = ("", "");
    // Without its actions, a change must not pass for a no-op.
    let mut has_actions = false;
    resource.after = Some(Value::Null);
    json.object(|json, key| {
        match key.as_ref() {
            "actions" => (resource.action, has_actions) = (action(json)?, true),
            "before" => (resource.before, before_text) = json.spanned(attributes)?,
            "after" => resource.after = if json.take_repeat(before_text) { None } else { Some(attributes(json)?) },
            "after_unknown" => resource.unknown = mask(json)?,
            "before_sensitive" => (resource.before_sensitive, mask_text) = json.spanned(mask)?,
            "after_sensitive" if json.take_repeat(mask_text) => {
                resource.after_sensitive = resource.before_sensitive.clone();
            }
            "after_sensitive" => resource.after_sensitive = mask(json)?,
            "replace_paths" => resource.replace_paths = paths(&json.value()?),
            "before_identity" => resource.identity = json.skip()?,
            "importing" => resource.imported = json.skip()? != "null",
            _ => drop(json.skip()?),
        }
        Ok(())
    })?;
    resource.after.take_if(|after| *after == resource.before);
    if !has_actions && resource.after.is_some() {
        resource.action = Action::Other;
    }
    // Tools that trim plans may keep only one side of a no-op.
    if resource.action == Action::NoOp && (resource.before.is_null() || resource.after().is_null()) {
        let after = resource.after.take().unwrap_or_default();
        if resource.before.is_null() {
            resource.before = after;
        }
    }
    Ok(())
}

fn action(json: &mut Cursor) -> Read<Action> {
    let mut words = SmallVec::<[&str; 2]>::new();
    json.list(|json| json.skip().map(|word| words.push(word.trim_matches('"'))))?;
    Ok(Action::from_words(&words))
}

fn paths(written: &Value) -> Vec<Vec<Step>> {
    let steps = |path: &Value| path.items().iter().map_while(Step::from_value).collect::<Vec<_>>();
    written.items().iter().map(steps).filter(|path| !path.is_empty()).collect()
}

/// A resource's values: a map, or null. Sanitisers put a placeholder here, which is an object of which nothing is known.
pub fn attributes<'a>(json: &mut Cursor<'a>) -> Read<Value<'a>> {
    let value = json.value()?;
    Ok(if matches!(value, Value::Null | Value::Map(_)) { value } else { Value::Map(Box::default()) })
}

/// Most masks only repeat the value's shape, and are not built.
pub fn mask<'a>(json: &mut Cursor<'a>) -> Read<Value<'a>> {
    let text = json.skip()?;
    if !text.as_bytes().windows(4).any(|word| word == b"true") {
        return Ok(Value::Null);
    }
    Value::parse(text).ok_or(Fault::WrongShape(json.offset() - text.len()))
}
