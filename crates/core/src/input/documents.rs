//! Finds the plans, states and reports in a file, among log lines and under wrapper keys.

use serde::Deserialize;

use super::Problem;
use super::error::Position;
use super::scan::{self, Container, Fault, Member};
use crate::text::count;

const MAX_WRAPPERS: usize = 6;
/// Each false start may scan to the end of the file, so their number is bounded.
const MAX_FALSE_STARTS: usize = 16;
const PLAN_KEYS: [&str; 4] =
    ["\"format_version\"", "\"terraform_version\"", "\"resource_changes\"", "\"planned_values\""];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plan,
    /// From `show -json` without a plan.
    State,
    /// A `.tfstate` file.
    RawState,
    Report,
}

#[derive(Debug)]
pub struct Document<'a> {
    pub kind: Kind,
    /// The keys that it stood under.
    pub wrappers: Vec<String>,
    pub body: Container<'a>,
    file: &'a str,
}

impl<'a> Document<'a> {
    /// One top-level section, or the default where it is missing.
    pub fn section<T: Deserialize<'a> + Default>(&self, key: &str) -> Result<T, Problem> {
        self.body.member(key).map_or_else(|| Ok(T::default()), |member| self.parse(member))
    }

    pub fn whole<T: Deserialize<'a>>(&self) -> Result<T, Problem> {
        self.parse(Member { key: "", text: &self.file[self.body.start..self.body.end], start: self.body.start })
    }

    fn parse<T: Deserialize<'a>>(&self, member: Member<'a>) -> Result<T, Problem> {
        // serde's own message can quote a value, so only its position is kept.
        serde_json::from_str(member.text).map_err(|error| {
            let lines: usize =
                member.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let position = Position::of(self.file, member.start + lines + error.column().saturating_sub(1));
            let what = match self.kind {
                Kind::Plan => "plan",
                Kind::State | Kind::RawState => "state",
                Kind::Report => "report",
            };
            if error.is_data() { Problem::WrongShape { what, position } } else { Problem::Malformed(position) }
        })
    }

    /// For a fault in a part that was opened on its own, where only the document's start is known.
    pub fn malformed(&self) -> Problem {
        Problem::WrongShape { what: "state", position: Position::of(self.file, self.body.start) }
    }

    /// Refuses a major version that may mean something else by the same keys.
    pub fn check_format(&self) -> Result<(), Problem> {
        let version = self.body.member("format_version").map_or("", |member| member.text.trim_matches('"'));
        if matches!(version.split('.').next(), Some("" | "0" | "1")) {
            return Ok(());
        }
        let is_number = version.len() < 12 && version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        Err(Problem::UnknownFormat(if is_number { version } else { "(not a number)" }.to_owned()))
    }
}

#[derive(Debug, Default)]
pub struct Found<'a> {
    pub documents: Vec<Document<'a>>,
    skipped_lines: usize,
    /// What the first JSON that was no plan turned out to be.
    first_problem: Option<Problem>,
}

impl<'a> Found<'a> {
    pub fn skipped(&self) -> Option<String> {
        (self.skipped_lines > 0).then(|| format!("Skipped {} around the JSON.", count(self.skipped_lines, "log line")))
    }

    fn unwrap_into(&mut self, file: &'a str, body: Container<'a>, wrappers: &[String]) {
        match recognise(&body) {
            Ok(kind) => self.documents.push(Document { kind, wrappers: wrappers.to_vec(), body, file }),
            Err(Problem::NotAPlan) if wrappers.len() < MAX_WRAPPERS => {
                for (index, member) in body.members.iter().enumerate().filter(|(_, m)| m.text.starts_with(['{', '['])) {
                    if let Ok(inner) = scan::container(file, member.start) {
                        let key = if member.key.is_empty() { (index + 1).to_string() } else { member.key.to_owned() };
                        self.unwrap_into(file, inner, &[wrappers, &[key]].concat());
                    }
                }
                if wrappers.is_empty() {
                    self.first_problem.get_or_insert(Problem::NotAPlan);
                }
            }
            Err(problem) if wrappers.is_empty() => drop(self.first_problem.get_or_insert(problem)),
            Err(_) => {}
        }
    }
}

fn recognise(body: &Container) -> Result<Kind, Problem> {
    let has = |key| body.has(key);
    match () {
        () if has("planned_values") || has("resource_changes") || has("prior_state") => Ok(Kind::Plan),
        () if has("findings") && has("format_version") => Ok(Kind::Report),
        () if has("values") && has("format_version") => Ok(Kind::State),
        () if has("serial") && has("modules") => Err(Problem::OldState),
        () if has("resources") && (has("serial") || has("lineage")) => Ok(Kind::RawState),
        () if has("@level") => Err(Problem::EventStream),
        () if has("valid") && has("diagnostics") => Err(Problem::Validation),
        () if has("provider_schemas") => Err(Problem::Schema),
        () if has("format_version") && has("terraform_version") && body.members.len() > 2 => Ok(Kind::Plan),
        () if has("format_version") && body.members.len() <= 2 => Err(Problem::EmptyState),
        () => Err(Problem::NotAPlan),
    }
}

pub fn mentions_plan_keys(text: &str) -> bool {
    PLAN_KEYS.iter().any(|key| text.contains(key))
}

/// Where JSON starts on the line that begins at `from`, if it does.
fn json_start(text: &str, from: usize, line_end: impl FnOnce() -> usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let next = |at: usize| bytes.get(scan::skip_space(bytes, at + 1)).copied();
    match bytes.get(from)? {
        b'{' if matches!(next(from), Some(b'"' | b'}') | None) => Some(from),
        b'[' if matches!(next(from), Some(b'{' | b'[' | b']') | None) => Some(from),
        // GitHub's workflow commands repeat the whole output.
        b':' if text[from..].starts_with("::") => None,
        // After a prefix such as Terragrunt's, only a plan counts.
        _ => memchr::memchr_iter(b'{', &bytes[from..line_end()]).map(|at| from + at).find(|&at| {
            PLAN_KEYS.iter().any(|key| bytes[scan::skip_space(bytes, at + 1)..].starts_with(key.as_bytes()))
        }),
    }
}

pub fn find(text: &str) -> Result<Found<'_>, Problem> {
    let bytes = text.as_bytes();
    let line_end = |from: usize| memchr::memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |at| from + at);
    let mut found = Found::default();
    let mut false_starts = 0;
    let mut at = scan::skip_space(bytes, 0);
    if at == bytes.len() {
        return Err(Problem::Empty);
    }
    while at < bytes.len() {
        let known = found.documents.len();
        let end = match json_start(text, at, || line_end(at)).map(|start| scan::container(text, start)) {
            None => line_end(at),
            Some(Ok(body)) => {
                let (prefixed, end) = (body.start > at, body.end);
                found.unwrap_into(text, body, &[]);
                let after = scan::skip_space(bytes, end);
                // Stray punctuation means that a bracket closed the plan early.
                if found.documents.len() > known && bytes.get(after).is_some_and(|byte| b",]}".contains(byte)) {
                    return Err(Fault::Malformed(after).problem(text));
                }
                found.skipped_lines += usize::from(prefixed);
                end
            }
            Some(Err(fault)) => {
                let line = text[at..line_end(at)].trim_end();
                let may_be_a_plan =
                    mentions_plan_keys(line) || line.ends_with(['{', '[']) || line_end(at) + 1 >= bytes.len();
                false_starts += 1;
                if may_be_a_plan || false_starts > MAX_FALSE_STARTS {
                    return Err(fault.problem(text));
                }
                found.first_problem.get_or_insert_with(|| fault.problem(text));
                line_end(at)
            }
        };
        found.skipped_lines += usize::from(found.documents.len() == known);
        at = scan::skip_space(bytes, end);
    }
    if !found.documents.is_empty() {
        return Ok(found);
    }
    let phrases = ["will perform the following actions", "Your infrastructure matches the configuration", " to add, "];
    Err(match found.first_problem {
        Some(Problem::EventStream) => Problem::EventStream,
        _ if phrases.iter().any(|phrase| text.contains(phrase)) => Problem::TextPlan,
        problem => problem.unwrap_or(Problem::NotJson),
    })
}
