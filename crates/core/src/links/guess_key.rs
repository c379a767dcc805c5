//! A key for a type that the catalog does not know, from what its objects in the plan show.

use super::keys::has_text;
use super::naming::{has_segment, is_among};
use super::objects::KeySource;
use super::types::TypeInfo;
use crate::catalog::Confidence;
use crate::catalog::entries::InferenceWords;
use crate::catalog::key::{Key, Taken};
use crate::catalog::sign::Sign;
use crate::catalog::template::Selector;
use crate::plan::{ID, Plans, Resource};
use crate::value::Entry;

/// The key by which existing objects are told apart where a user chooses none.
pub fn by_id() -> Key {
    Key {
        parts: vec![Selector::of_attribute(ID, false)],
        taken: Some(Taken::Fails),
        confidence: Confidence::Likely,
        ..Key::default()
    }
}

/// The arguments in the provider's `identity` or at the end of an id. Failing that, the name, as a weak guess.
pub fn guess(plans: &Plans, words: &InferenceWords, of_type: &TypeInfo) -> Option<(Key, KeySource)> {
    let all = || of_type.resources.iter().map(|&id| &plans.resources[id]);
    let sample = all().filter(|resource| resource.exists()).min_by_key(|resource| resource.action)?;
    let written = all()
        .filter(|resource| plans.block_of(resource).is_some() || resource.action.creates())
        .min_by_key(|resource| resource.action)?;
    let is_argument = |name: &str| {
        name != ID && plans.sets(written, &[name.to_owned()]).unwrap_or_else(|| !written.after().get(name).is_empty())
    };
    let shown = from_identity(sample, &is_argument).or_else(|| from_id(sample, &is_argument));
    let (source, sign) =
        if shown.is_some() { (KeySource::Inferred, Sign::SameKey) } else { (KeySource::Name, Sign::SameName) };
    let names = words.real_names.iter().filter(|path| path.0.len() == 1).map(|path| path.0[0].as_str());
    let name = || names.into_iter().find(|name| has_text(&sample.before, &[(*name).to_owned()]) && is_argument(name));
    let mut parts = shown.or_else(|| Some(vec![name()?]))?;
    let (required, type_name) = (parts.len(), &sample.type_name);
    let is_named = parts.iter().any(|name| words.is_own_name(&[(*name).to_owned()], sample));
    let is_put =
        words.is_attachment(type_name) || words.borrows_id(sample) || (words.is_setting(type_name) && !is_named);

    // An id may leave out where the object lives. Two that differ in that are not taken for one.
    let places = |name: &str| {
        is_among(words.stem(name), &words.containers)
            || words.names_owner(name, type_name)
            || !["", name].contains(&words.stem(name))
    };
    let names = sample.before.entries().iter().map(|(name, _)| name.as_ref());
    let others: Vec<&str> = names.filter(|name| places(name) && !parts.contains(name) && is_argument(name)).collect();
    parts.extend(others);
    let key = Key {
        parts: parts.iter().enumerate().map(|(at, name)| Selector::of_attribute(name, at >= required)).collect(),
        taken: Some(if is_put { Taken::Overwrites } else { Taken::Fails }),
        confidence: sign.confidence(),
        ..Key::default()
    };
    (source == KeySource::Inferred || !is_put).then_some((key, source))
}

fn from_identity<'r>(sample: &'r Resource, is_argument: &dyn Fn(&str) -> bool) -> Option<Vec<&'r str>> {
    let identity = sample.identity();
    let is_part = |(name, value): &&Entry| !value.is_empty() && identity.get(name) == value;
    let parts: Vec<&str> = sample.before.entries().iter().filter(is_part).map(|(name, _)| name.as_ref()).collect();
    (!parts.is_empty() && parts.iter().all(|name| is_argument(name))).then_some(parts)
}

fn from_id<'r>(sample: &'r Resource, is_argument: &dyn Fn(&str) -> bool) -> Option<Vec<&'r str>> {
    let id = sample.before.get(ID).as_str()?;
    let texts = sample.before.entries().iter().filter_map(|(name, value)| Some((name.as_ref(), value.as_str()?)));
    let parts: Vec<(&str, &str)> = texts.filter(|(name, text)| has_segment(id, text) && is_argument(name)).collect();
    parts.iter().any(|(_, text)| id.ends_with(text)).then(|| parts.into_iter().map(|(name, _)| name).collect())
}
