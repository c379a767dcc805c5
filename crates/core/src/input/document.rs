//! One JSON object in a file, and what its keys say that it is.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::DeserializeOwned;

use super::Problem;
use crate::json::{Cursor, Fault, Read};
use crate::value::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plan,
    /// From `show -json` without a plan.
    State,
    /// A `.tfstate` file.
    RawState,
    Report,
}

/// A value in an object or a list.
#[derive(Debug)]
pub struct Member<'a> {
    /// In a list, its position from 1.
    pub key: Cow<'a, str>,
    pub text: &'a str,
    pub start: usize,
}

/// Takes the large sections of a plan as the search passes them, so that their text is read only once.
pub trait Sections<'a>: Default {
    /// Reads or skips the value under this top-level key.
    fn read(&mut self, key: &str, json: &mut Cursor<'a>) -> Read;
}

/// An object or a list, opened one level deep.
#[derive(Debug)]
pub struct Outline<'a> {
    pub members: Vec<Member<'a>>,
    pub span: Range<usize>,
    /// The first place where a section is not shaped as in a plan.
    misshapen: Option<usize>,
}

impl<'a> Outline<'a> {
    /// No document has more keys. Beyond them, only those that are read and members that `may_wrap` are kept.
    const MAX_KEYS: usize = 64;
    const READ_KEYS: &'static str = "action_invocations complete configuration deferred_action_invocations \
        deferred_changes errored findings format_version lineage output_changes outputs planned_values prior_state \
        resource_changes resource_drift resources serial terraform_version values variables";

    pub fn read<S: Sections<'a>>(mut json: Cursor<'a>, may_wrap: fn(&str) -> bool) -> Read<(Self, S)> {
        let start = json.offset();
        let (mut members, mut sections, mut misshapen) = (Vec::new(), S::default(), None);
        if json.peek() == Some(b'[') {
            let mut position = 0_usize;
            json.list(|json| {
                let text = json.skip()?;
                position += 1;
                let member = || Member { key: position.to_string().into(), text, start: json.offset() - text.len() };
                members.extend(may_wrap(text).then(member));
                Ok(())
            })?;
        } else {
            json.object(|json, key| {
                let (wrong_at, text) = json.spanned(|json| json.attempt(|json| sections.read(&key, json)))?;
                misshapen = misshapen.or(wrong_at);
                if members.len() < Self::MAX_KEYS
                    || Self::READ_KEYS.split(' ').any(|read| read == key)
                    || may_wrap(text)
                {
                    members.push(Member { key, text, start: json.offset() - text.len() });
                }
                Ok(())
            })?;
        }
        Ok((Self { members, span: start..json.offset(), misshapen }, sections))
    }

    pub fn recognise(&self) -> Result<Kind, Problem> {
        let has = |key: &str| self.members.iter().any(|member| member.key == key);
        let has_section = |key| self.member(key).is_some_and(|member| member.text.starts_with(['{', '[']));
        let has_version = has("format_version");
        match () {
            () if ["planned_values", "resource_changes", "prior_state"].into_iter().any(has_section) => Ok(Kind::Plan),
            () if has_version && has("findings") => Ok(Kind::Report),
            () if has_version && has("values") => Ok(Kind::State),
            () if has("serial") && has("modules") => Err(Problem::OldState),
            () if has("resources") && (has("serial") || has("lineage")) => Ok(Kind::RawState),
            () if has("@level") => Err(Problem::EventStream),
            () if has("valid") && has("diagnostics") => Err(Problem::Validation),
            () if has("provider_schemas") => Err(Problem::Schema),
            () if has_version && ["resource_changes", "configuration", "errored"].into_iter().any(has) => {
                Ok(Kind::Plan)
            }
            () if has_version && self.members.len() == 1 + usize::from(has("terraform_version")) => {
                Err(Problem::EmptyState)
            }
            () => Err(Problem::NotAPlan),
        }
    }

    fn member(&self, key: &str) -> Option<&Member<'a>> {
        self.members.iter().rfind(|member| member.key == key)
    }
}

#[derive(Debug)]
pub struct Document<'a> {
    pub kind: Kind,
    /// The keys that it stood under.
    pub wrappers: Vec<String>,
    pub(super) outline: Outline<'a>,
    pub(super) file: &'a str,
}

impl<'a> Document<'a> {
    /// The text of a top-level section, or nothing.
    pub fn text_of(&self, key: &str) -> &'a str {
        self.outline.member(key).map_or("", |member| member.text)
    }

    /// Reads a top-level section, or gives the default where it is missing.
    pub fn section<T: Default>(&self, key: &str, read: impl FnOnce(&mut Cursor<'a>) -> Read<T>) -> Result<T, Problem> {
        self.read_at(self.outline.member(key).map(|member| member.start), read)
    }

    /// Reads what was skipped at this offset, or gives the default.
    pub fn read_at<T: Default>(
        &self,
        offset: Option<usize>,
        read: impl FnOnce(&mut Cursor<'a>) -> Read<T>,
    ) -> Result<T, Problem> {
        offset.map_or_else(|| Ok(T::default()), |at| read(&mut Cursor::new(self.file, at))).map_err(|f| self.problem(f))
    }

    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        let text = &self.file[self.outline.span.clone()];
        // serde's own message can quote a value, so only its position is kept.
        serde_json::from_str(text).map_err(|error| {
            let lines: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let at = self.outline.span.start + lines + error.column().saturating_sub(1);
            self.problem(if error.is_data() { Fault::WrongShape(at) } else { Fault::Malformed(at) })
        })
    }

    fn problem(&self, fault: Fault) -> Problem {
        let what = match self.kind {
            Kind::Plan => "plan",
            Kind::State | Kind::RawState => "state",
            Kind::Report => "report",
        };
        Problem::of(fault, self.file, what)
    }

    /// Refuses a major version that may mean something else by the same keys, and then sections of another shape.
    pub fn check_format(&self) -> Result<(), Problem> {
        let version: Value = self.section("format_version", Cursor::value)?;
        let version = version.scalar().unwrap_or_default();
        if !matches!(version.split('.').next(), Some("" | "0" | "1")) {
            let is_number = version.len() < 12 && version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            return Err(Problem::UnknownFormat(if is_number { &version } else { "(not a number)" }.to_owned()));
        }
        self.outline.misshapen.map_or(Ok(()), |at| Err(self.problem(Fault::WrongShape(at))))
    }
}
