//! What we know about resource types, read from TOML. `docs/rules.md` describes the format.

pub(crate) mod accept;
pub(crate) mod built_in;
pub(crate) mod citation;
pub(crate) mod condition;
mod describe;
pub(crate) mod entries;
mod family;
mod file;
pub(crate) mod key;
mod listing;
mod mechanism;
pub(crate) mod pattern;
pub(crate) mod review;
pub(crate) mod rule;
pub(crate) mod sign;
pub(crate) mod template;
pub(crate) mod usage;

use foldhash::HashMap;
use toml::Spanned;

pub use citation::Evidence;
pub use describe::{RuleSummary, TypeSummary};
pub use listing::{EntryKind, Listed};
pub use mechanism::Mechanism;
pub use rule::{Confidence, Effect, Kind};
pub use usage::Usage;

use crate::input::{InputError, Inputs, Position, Problem};
use crate::sort::SmallSort;
use crate::text::{cut_end, printable};
use accept::{Acceptance, Accepts, Day};
use citation::{Cited, id_part};
use entries::{DiffWords, InferenceWords, Provider, SecretWords, TypeFacts};
use file::RulesFile;
use key::{Guard, Key};
use pattern::Lists;
use review::{Recovery, Risk};
use rule::Rule;

/// Each file's path in the catalog, and its text.
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalog_files.rs"));

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    /// In the order in which they apply.
    pub(crate) rules: Vec<Rule>,
    pub(crate) types: Vec<TypeFacts>,
    pub(crate) keys: Vec<Key>,
    pub(crate) guards: Vec<Guard>,
    pub(crate) recoveries: Vec<Recovery>,
    pub(crate) risks: Vec<Risk>,
    pub(crate) accepted: Accepts,
    pub(crate) expired: Vec<Acceptance>,
    pub(crate) today: Option<Day>,
    pub(crate) inference: InferenceWords,
    pub(crate) secrets: SecretWords,
    pub(crate) diff: DiffWords,
    /// How many of the rules, from the first, are the users' own.
    pub(crate) own_rules: usize,
    pub(crate) own_keys: usize,
    pub(crate) own_guards: usize,
    /// The users' files that hold more than accepted findings.
    pub(crate) files_for_plans: Vec<String>,
    unread: built_in::Unread,
    lists: Lists,
    /// How many entries were given each made-up id.
    unnamed: HashMap<String, usize>,
    providers: Vec<Provider>,
    unknown_provider: Provider,
}

impl Catalog {
    /// The users' rules, then the built-in ones for the type prefixes that `wanted` picks.
    pub fn load(inputs: &Inputs, wanted: impl Fn(&str) -> bool) -> (Self, Vec<InputError>) {
        Self::load_about(inputs, &wanted, None)
    }

    /// Like [`Self::load`], without the built-in entries that can say nothing of plans with these types.
    pub(crate) fn for_types(inputs: &Inputs, types: &[&str]) -> (Self, Vec<InputError>) {
        Self::load_about(inputs, &|prefix| has_prefix(types, prefix), Some(types))
    }

    fn load_about(inputs: &Inputs, wanted: &dyn Fn(&str) -> bool, types: Option<&[&str]>) -> (Self, Vec<InputError>) {
        let own = inputs.rules.iter().map(|file| (file.name.as_str(), file.text.as_str()));
        let mut catalog = Self::default();
        let mut errors = catalog.add_all(own);
        (catalog.own_rules, catalog.own_keys) = (catalog.rules.len(), catalog.keys.len());
        catalog.own_guards = catalog.guards.len();
        catalog.expire(inputs.today);
        catalog.lists.clear();
        errors.extend(catalog.add_built_in(wanted, types));
        (catalog, errors)
    }

    /// Adds files after those already read. A file with a mistake adds nothing.
    pub fn add_all<'t>(&mut self, files: impl IntoIterator<Item = (&'t str, &'t str)>) -> Vec<InputError> {
        let known = self.rules.len();
        let failed = |(name, text): (&str, &str)| {
            Some(InputError { file: name.to_owned(), problem: self.add(name, text).err()? })
        };
        let errors = files.into_iter().filter_map(failed).collect();
        self.rules[known..].order_by_key(|rule| rule.fallback);
        errors
    }

    fn add(&mut self, name: &str, text: &str) -> Result<(), Problem> {
        let mut file = RulesFile::read(text, &mut self.lists).map_err(|(span, message)| Problem::Rules {
            line: Position::of(text, span.start).line,
            message: cut_end(&printable(&message.replace('\n', "; ")), 400),
        })?;
        self.files_for_plans.extend(file.needs_plans().then(|| name.to_owned()));
        let (mut read, mut line) = (0, 1);
        for entry in std::mem::take(&mut file.accept) {
            line += text[read..entry.span().start.max(read)].matches('\n').count();
            read = read.max(entry.span().start);
            let mut entry = entry.into_inner();
            (entry.file, entry.line) = (name.to_owned(), line);
            self.accepted.all.push(entry);
        }
        self.add_entries(name, file);
        Ok(())
    }

    fn add_entries(&mut self, name: &str, file: RulesFile) {
        let rule_id = |rule: &Rule| format!("{}.{}", id_part(&rule.parent), id_part(&rule.child));
        self.rules.extend(completed(file.rule, name, &mut self.unnamed, rule_id));
        self.keys.extend(completed(file.key, name, &mut self.unnamed, |key| id_part(&key.types) + ".key"));
        self.guards.extend(completed(file.guard, name, &mut self.unnamed, |guard| id_part(&guard.types) + ".guard"));
        self.recoveries.extend(file.recovery.into_iter().map(Spanned::into_inner));
        self.risks.extend(file.risk.into_iter().map(Spanned::into_inner));
        self.types.extend(file.r#type.into_iter().map(Spanned::into_inner));
        self.providers.extend(file.provider);
        self.diff.names.extend(file.diff.names);
        self.diff.traits.extend(file.diff.traits);
        self.diff.denials.extend(file.diff.denials);
        self.diff.output_readers.extend(file.diff.output_readers);
        self.add_words(file.inference.unwrap_or_default(), file.secrets.unwrap_or_default());
    }

    fn add_words(&mut self, inference: InferenceWords, secrets: SecretWords) {
        self.inference.extend(inference);
        self.secrets.names.extend(secrets.names);
        self.secrets.words.extend(secrets.words);
        self.secrets.harmless_starts.extend(secrets.harmless_starts);
        self.secrets.harmless_endings.extend(secrets.harmless_endings);
        self.secrets.harmless_values.extend(secrets.harmless_values);
        self.secrets.pair_names.extend(secrets.pair_names);
        if !secrets.pair_value.is_empty() {
            self.secrets.pair_value = secrets.pair_value;
        }
    }

    /// Leaves inference to work alone, to measure it.
    pub fn forget_rules(&mut self) {
        self.rules.clear();
        self.own_rules = 0;
    }

    /// The same for keys and guards.
    pub fn forget_keys(&mut self) {
        self.keys.clear();
        self.guards.clear();
        (self.own_keys, self.own_guards) = (0, 0);
    }

    pub(crate) fn provider_of(&self, type_name: &str) -> &Provider {
        let prefix = prefix_of(type_name);
        self.providers.iter().find(|provider| provider.prefix == prefix).unwrap_or(&self.unknown_provider)
    }

    /// The type's entries in `keys`. A user's own take the place of the catalog's.
    pub(crate) fn keys_of(&self, names: &[String]) -> Vec<usize> {
        let mut found: Vec<usize> = (0..self.keys.len()).filter(|&at| self.keys[at].types.matches(names)).collect();
        if found.first().is_some_and(|&first| first < self.own_keys) {
            found.retain(|&at| at < self.own_keys);
        }
        found
    }

    /// The type's name, then its older and newer names.
    pub fn names_of(&self, type_name: &str) -> Vec<String> {
        self.provider_of(type_name).names_of(type_name)
    }
}

/// Whether any of the types has this prefix.
pub(crate) fn has_prefix(types: &[&str], prefix: &str) -> bool {
    types.iter().any(|name| prefix_of(name) == prefix)
}

/// `aws` for `aws_vpc`. On so short a text, `str::split` spends most of its time setting up.
pub(crate) fn prefix_of(type_name: &str) -> &str {
    &type_name[..type_name.bytes().position(|byte| byte == b'_').unwrap_or(type_name.len())]
}

/// Of several entries for which `make_id` gives one id, the second gets `-2`.
fn completed<T: Cited>(
    entries: Vec<Spanned<T>>,
    file: &str,
    counts: &mut HashMap<String, usize>,
    make_id: impl Fn(&T) -> String,
) -> impl Iterator<Item = T> {
    entries.into_iter().map(Spanned::into_inner).map(move |mut entry| {
        entry.complete(file, |entry| {
            let id = make_id(entry);
            match *counts.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => id,
                count => format!("{id}-{count}"),
            }
        });
        entry
    })
}
