//! What a rules file holds besides rules.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::condition::Expected;
use super::pattern::{Glob, TypePattern};
use super::template::{Path, Template};
use crate::json::scan::make_lower;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypeFacts {
    pub name: TypePattern,
    pub holds: Option<String>,
    pub address: Option<String>,
    #[serde(default)]
    pub keeps: BTreeMap<Path, Expected>,
    #[serde(default)]
    pub known: Vec<String>,
    #[serde(default)]
    pub unique_name: bool,
    pub hosts: Option<TypePattern>,
    #[serde(default)]
    pub secret: Vec<String>,
    /// The most characters that a prefix for its name may have.
    pub longest_prefix: Option<usize>,
    pub source: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {
    pub prefix: String,
    #[serde(default)]
    pub scope: BTreeMap<String, Vec<Template>>,
    #[serde(default)]
    pub tenant: Vec<Template>,
    #[serde(default)]
    pub unique: Vec<Glob>,
    #[serde(default)]
    pub ignore_case: bool,
    pub url_from: Option<String>,
    #[serde(default)]
    pub synonyms: BTreeMap<String, String>,
    #[serde(default)]
    pub renamed: BTreeMap<String, String>,
}

impl Provider {
    /// Appends the value in the form in which links are compared.
    pub fn push_normal(&self, mut text: &str, out: &mut String) {
        if let Some(segment) = self.url_from.as_ref().filter(|_| text.starts_with("https://") || text.starts_with("//"))
        {
            text = text.find(segment.as_str()).map_or(text, |at| &text[at..]);
        }
        let start = out.len();
        out.push_str(text);
        if self.ignore_case {
            make_lower(&mut out[start..]);
        }
    }

    /// Whether no other object anywhere is called this.
    pub fn is_unique(&self, text: &str) -> bool {
        let is_hex = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        let is_token = text.len() >= 24 && is_hex(text);
        let end = text.len().checked_sub(18).and_then(|at| text.get(at..)?.strip_prefix('-'));
        let is_prefixed_token = end.is_some_and(|end| is_hex(end) && !end.contains('-'));
        is_token || is_prefixed_token || self.unique.iter().any(|glob| glob.matches(text))
    }

    /// The type's name, then its other names.
    pub fn names_of(&self, type_name: &str) -> Vec<String> {
        let rename = |from: &str, to: &str| match from.split_once('*') {
            Some((start, end)) => Some(to.replacen('*', type_name.strip_prefix(start)?.strip_suffix(end)?, 1)),
            None => (from == type_name).then(|| to.to_owned()),
        };
        let others = self.renamed.iter().filter_map(|(old, new)| rename(new, old).or_else(|| rename(old, new)));
        std::iter::once(type_name.to_owned()).chain(others).collect()
    }
}

/// See `catalog/common/words.toml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InferenceWords {
    pub identities: Vec<Path>,
    pub real_names: Vec<Path>,
    pub local_settings: Vec<String>,
    pub link_endings: Vec<String>,
    pub attachments: Vec<String>,
    pub containers: Vec<String>,
    pub mentions: Vec<String>,
    pub tags: Vec<String>,
    pub payloads: Vec<String>,
    pub pointers: Vec<String>,
    pub guarded: Vec<String>,
    pub looked_up: Vec<String>,
    pub copied: Vec<String>,
    pub reference_blocks: Vec<String>,
    pub optional_flags: Vec<String>,
    pub hosts: Vec<String>,
    pub endpoints: Vec<String>,
    pub grants: Vec<String>,
    pub paths: Vec<String>,
    pub name_lists: Vec<String>,
    #[serde(alias = "fittings")]
    pub contents: Vec<String>,
    pub settings: Vec<String>,
    pub joints: Vec<String>,
    pub force_flags: Vec<String>,
    pub protection_flags: Vec<String>,
    pub standalone: Vec<String>,
    pub untelling: Vec<String>,
    pub uncountable: Vec<String>,
    pub abbreviations: BTreeMap<String, String>,
    pub name_prefixes: BTreeMap<Path, Path>,
}

impl InferenceWords {
    pub fn is_tag(&self, attribute: &str) -> bool {
        self.tags.iter().any(|tag| tag == attribute)
    }

    /// Whether only Terraform or the provider reads it, so that it is never written to the object.
    pub fn is_local_setting(&self, attribute: &str) -> bool {
        self.local_settings.iter().chain(&self.force_flags).any(|name| name == attribute)
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.identities.extend(more.identities);
        self.real_names.extend(more.real_names);
        self.local_settings.extend(more.local_settings);
        self.link_endings.extend(more.link_endings);
        self.attachments.extend(more.attachments);
        self.containers.extend(more.containers);
        self.mentions.extend(more.mentions);
        self.tags.extend(more.tags);
        self.payloads.extend(more.payloads);
        self.pointers.extend(more.pointers);
        self.guarded.extend(more.guarded);
        self.looked_up.extend(more.looked_up);
        self.copied.extend(more.copied);
        self.reference_blocks.extend(more.reference_blocks);
        self.optional_flags.extend(more.optional_flags);
        self.hosts.extend(more.hosts);
        self.endpoints.extend(more.endpoints);
        self.grants.extend(more.grants);
        self.paths.extend(more.paths);
        self.name_lists.extend(more.name_lists);
        self.contents.extend(more.contents);
        self.settings.extend(more.settings);
        self.joints.extend(more.joints);
        self.force_flags.extend(more.force_flags);
        self.protection_flags.extend(more.protection_flags);
        self.standalone.extend(more.standalone);
        self.untelling.extend(more.untelling);
        self.uncountable.extend(more.uncountable);
        self.name_prefixes.extend(more.name_prefixes);
        self.abbreviations.extend(more.abbreviations);
    }
}

/// See `catalog/common/secrets.toml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SecretWords {
    pub names: Vec<String>,
    pub words: Vec<String>,
    pub harmless_starts: Vec<String>,
    pub harmless_endings: Vec<String>,
    pub harmless_values: Vec<Glob>,
    pub pair_names: Vec<String>,
    pub pair_value: String,
}

/// See `catalog/common/diff.toml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiffWords {
    pub names: Vec<String>,
    pub traits: Vec<String>,
    pub denials: Vec<String>,
    pub output_readers: BTreeMap<String, Vec<String>>,
}

impl DiffWords {
    pub fn is_name(&self, key: &str) -> bool {
        self.names.iter().any(|name| name.eq_ignore_ascii_case(key))
    }

    pub fn is_trait(&self, key: &str) -> bool {
        self.traits.iter().any(|name| name.eq_ignore_ascii_case(key))
    }
}
