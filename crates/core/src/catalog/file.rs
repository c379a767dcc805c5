//! One rules file, read and checked on its own.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::accept::Acceptance;
use super::entries::{DiffWords, InferenceWords, Provider, SecretWords, TypeFacts};
use super::family::{self, Mistake};
use super::key::{Guard, Key};
use super::pattern::{Lists, TypePattern};
use super::review::{Recovery, Risk};
use super::rule::Rule;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RulesFile {
    pub rule: Vec<Spanned<Rule>>,
    pub accept: Vec<Spanned<Acceptance>>,
    pub r#type: Vec<Spanned<TypeFacts>>,
    pub key: Vec<Spanned<Key>>,
    pub guard: Vec<Spanned<Guard>>,
    pub recovery: Vec<Spanned<Recovery>>,
    pub risk: Vec<Spanned<Risk>>,
    lists: BTreeMap<String, Spanned<TypePattern>>,
    pub provider: Vec<Provider>,
    pub inference: Option<InferenceWords>,
    pub secrets: Option<SecretWords>,
    pub diff: DiffWords,
}

fn located(error: toml::de::Error) -> Mistake {
    (error.span().unwrap_or_default(), error.message().to_owned())
}

fn is_readable(version: &DeValue) -> bool {
    version.as_str().or(version.as_integer().map(|number| number.as_str())) == Some("1")
}

impl RulesFile {
    /// `lists` holds those of earlier files, and gains this one's.
    pub fn read(text: &str, lists: &mut Lists) -> Result<Self, Mistake> {
        let mut table = DeTable::parse(text).map_err(located)?;
        // The version comes first: a newer file's other keys would only confuse.
        if let Some(version) = table.get_mut().remove("format_version").filter(|found| !is_readable(found.get_ref())) {
            let message = "expected format_version = \"1\", the newest that this release reads";
            return Err((version.span(), message.to_owned()));
        }
        family::expand(table.get_mut())?;
        Self::from_table(table, lists)
    }

    /// For a file whose families are written out.
    pub fn from_table(table: Spanned<DeTable>, lists: &mut Lists) -> Result<Self, Mistake> {
        let mut file = Self::deserialize(Deserializer::from(table)).map_err(located)?;
        file.rule.iter_mut().for_each(|rule| rule.get_mut().link_the_same());
        file.check()?;
        file.expand_lists(lists)?;
        Ok(file)
    }

    fn check(&self) -> Result<(), Mistake> {
        let rules = self.rule.iter().map(|rule| (rule.span(), rule.get_ref().mistake()));
        let accepted = self.accept.iter().map(|entry| (entry.span(), entry.get_ref().mistake()));
        let keys = self.key.iter().map(|key| (key.span(), key.get_ref().mistake()));
        let risks = self.risk.iter().map(|risk| (risk.span(), risk.get_ref().mistake()));
        let lists = self.lists.values().map(|list| {
            (list.span(), (!list.get_ref().is_plain_list()).then_some("expected only types and globs in a list"))
        });
        let mut all = rules.chain(accepted).chain(keys).chain(risks).chain(lists);
        all.find_map(|(span, message)| Some((span, message?.to_owned()))).map_or(Ok(()), Err)
    }

    fn expand_lists(&mut self, lists: &mut Lists) -> Result<(), Mistake> {
        lists.extend(std::mem::take(&mut self.lists).into_iter().map(|(name, list)| (name, list.into_inner())));
        let of_rules = self.rule.iter_mut().flat_map(|rule| {
            let span = rule.span();
            rule.get_mut().type_patterns().map(move |types| (span.clone(), types))
        });
        let of_facts = self.r#type.iter_mut().flat_map(|facts| {
            let (span, TypeFacts { name, hosts, .. }) = (facts.span(), facts.get_mut());
            std::iter::once(name).chain(hosts).map(move |types| (span.clone(), types))
        });
        let of_keys = self.key.iter_mut().map(|key| (key.span(), &mut key.get_mut().types));
        let of_guards = self.guard.iter_mut().map(|guard| (guard.span(), &mut guard.get_mut().types));
        let of_recoveries = self.recovery.iter_mut().map(|entry| (entry.span(), &mut entry.get_mut().types));
        let of_risks = self.risk.iter_mut().filter_map(|risk| Some((risk.span(), risk.get_mut().types.as_mut()?)));
        let mut all = of_rules.chain(of_facts).chain(of_keys).chain(of_guards).chain(of_recoveries).chain(of_risks);
        all.try_for_each(|(span, types)| types.expand(lists).map_err(|message| (span, message)))
    }

    /// Whether it holds more than accepted findings.
    pub fn needs_plans(&self) -> bool {
        let Self { rule, r#type, provider, key, guard, recovery, risk, inference, secrets, .. } = self;
        rule.len() + r#type.len() + provider.len() + key.len() + guard.len() + recovery.len() + risk.len() > 0
            || inference.is_some()
            || secrets.is_some()
    }
}
