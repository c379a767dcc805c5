//! Finds the plans, states and reports in a file, among log lines and under wrapper keys.

use std::ops::Range;

use memchr::memmem;

use super::document::{Document, Outline, Sections};
use super::{File, Position, Problem, Role};
use crate::json::{Cursor, Fault, Read, skip_space};
use crate::text::count;

/// Each false start may scan to the end of the file, so their number is bounded.
const MAX_FALSE_STARTS: usize = 16;
/// A longer key is left out of a label. Cut short, it might show part of a secret.
const MAX_WRAPPER_LENGTH: usize = 80;
/// Every plan, state and report has one of these.
const PLAN_KEYS: [&str; 5] =
    ["\"format_version\"", "\"terraform_version\"", "\"resource_changes\"", "\"planned_values\"", "\"prior_state\""];
/// What a plan may start with once a tool has sorted its keys.
const SORTED_FIRST_KEYS: [&str; 3] = ["\"applyable\"", "\"checks\"", "\"configuration\""];
/// How GitHub Actions starts the lines in which it repeats a command's output.
const ECHOES: [&str; 3] = ["::debug::", "::set-output ", "##[debug]"];
const TEXT_PLAN_PHRASES: [&str; 3] =
    ["will perform the following actions", "Your infrastructure matches the configuration", " to add, "];

pub struct Found<'a, S> {
    pub documents: Vec<(Document<'a>, S)>,
    file: &'a str,
    passed: Option<Range<usize>>,
    skipped_lines: usize,
    false_starts: usize,
    /// What the first JSON that was no plan turned out to be.
    first_problem: Option<Problem>,
    /// The first line that was skipped although it holds a plan's section.
    lost_plan: Option<usize>,
}

pub fn find<'a, S: Sections<'a>>(File { text: file, passed, .. }: &'a File) -> Result<Found<'a, S>, Problem> {
    search(file, passed.clone()).map_err(|problem| match problem {
        Problem::CutOff(position) if starts_report(file) => Problem::CutOffReport(position),
        _ if Role::of_text(file) == Role::Rules => Problem::MisnamedRules,
        _ => problem,
    })
}

/// A report's second key is `verdict`, which no plan has.
fn starts_report(file: &str) -> bool {
    let start = &file[..file.floor_char_boundary(80)];
    start.contains("\"format_version\"") && start.contains("\"verdict\"")
}

fn search<'a, S: Sections<'a>>(file: &'a str, passed: Option<Range<usize>>) -> Result<Found<'a, S>, Problem> {
    let (documents, first_problem, lost_plan) = Default::default();
    let mut found = Found { documents, file, passed, skipped_lines: 0, false_starts: 0, first_problem, lost_plan };
    let mut at = skip_space(file.as_bytes(), 0);
    if at == file.len() {
        return Err(Problem::Empty);
    }
    while at < file.len() {
        at = skip_space(file.as_bytes(), found.read_from(at)?);
    }
    match (found.lost_plan, found.first_problem.take()) {
        (Some(at), _) => Err(Problem::PlanInLog(Position::of(file, at))),
        _ if !found.documents.is_empty() => Ok(found),
        (_, Some(Problem::EventStream)) => Err(Problem::EventStream),
        // A JSON file may quote a plan's summary without being one.
        (_, Some(problem)) if found.skipped_lines == 1 => Err(problem),
        _ if TEXT_PLAN_PHRASES.iter().any(|phrase| contains(file, phrase)) => Err(Problem::TextPlan),
        (_, problem) => Err(problem.unwrap_or(Problem::NotJson)),
    }
}

impl<'a, S: Sections<'a>> Found<'a, S> {
    pub fn skipped(&self) -> Option<String> {
        (self.skipped_lines > 0).then(|| format!("Skipped {} around the JSON.", count(self.skipped_lines, "log line")))
    }

    fn outline_at(&self, start: usize) -> Read<(Outline<'a>, S)> {
        Outline::read(Cursor::new(self.file, start).knowing(self.passed.clone()), mentions_plan_keys)
    }

    /// Reads one JSON value or log line, and returns its end.
    fn read_from(&mut self, at: usize) -> Result<usize, Problem> {
        let (file, known) = (self.file, self.documents.len());
        let start = json_start(file, at).filter(|&start| known == 0 || !is_echo(&file[at..start]));
        let end = match start.map(|start| self.outline_at(start)) {
            None => line_end(file, at),
            Some(Ok((outline, sections))) => {
                let end = outline.span.end;
                self.unwrap(outline, sections, &mut Vec::new()).map_err(|fault| Problem::of(fault, file, "plan"))?;
                end
            }
            Some(Err(fault)) => self.false_start(at, fault)?,
        };
        if self.documents.len() == known {
            self.skipped_lines += 1;
            if self.lost_plan.is_none() && holds_section(&file[at..end]) && !is_echo(&file[at..end]) {
                self.lost_plan = Some(at);
            }
            return Ok(end);
        }
        self.skipped_lines += usize::from(start != Some(at));
        match skip_space(file.as_bytes(), end) {
            // Stray punctuation means that a bracket closed the plan early.
            after if file[after..].starts_with([',', ']', '}']) => Err(Problem::Malformed(Position::of(file, after))),
            _ => Ok(end),
        }
    }

    /// Passes over a log line that only looked like JSON.
    fn false_start(&mut self, at: usize, fault: Fault) -> Result<usize, Problem> {
        let end = line_end(self.file, at);
        let line = self.file[at..end].trim_end();
        let problem = Problem::of(fault, self.file, "plan");
        let may_be_a_plan = mentions_plan_keys(line) || line.ends_with(['{', '[']);
        self.false_starts += 1;
        if may_be_a_plan
            || matches!(problem, Problem::CutOff(_) | Problem::OutOfMemory)
            || self.false_starts > MAX_FALSE_STARTS
        {
            return Err(problem);
        }
        self.first_problem.get_or_insert(problem);
        Ok(end)
    }

    fn unwrap(&mut self, outline: Outline<'a>, sections: S, wrappers: &mut Vec<String>) -> Result<(), Fault> {
        let problem = match outline.recognise() {
            Ok(kind) => {
                self.documents
                    .push((Document { kind, wrappers: wrappers.clone(), outline, file: self.file }, sections));
                return Ok(());
            }
            Err(problem) => problem,
        };
        for member in outline.members.iter().filter(|m| m.text.starts_with(['{', '[']) && mentions_plan_keys(m.text)) {
            let (inner, sections) = self.outline_at(member.start)?;
            wrappers.push(if member.key.len() > MAX_WRAPPER_LENGTH { "…" } else { &member.key }.to_owned());
            self.unwrap(inner, sections, wrappers)?;
            wrappers.pop();
        }
        if wrappers.is_empty() {
            self.first_problem.get_or_insert(problem);
        }
        Ok(())
    }
}

fn contains(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

pub fn mentions_plan_keys(text: &str) -> bool {
    text.len() > 12 && PLAN_KEYS.iter().any(|key| contains(text, key))
}

/// Whether a plan's list of changes starts in this text, also inside a JSON string.
fn holds_section(text: &str) -> bool {
    const KEY: &str = "resource_changes";
    let is_list = |rest: &str| rest.strip_prefix("\":").is_some_and(|rest| rest.trim_start().starts_with('['));
    text.len() > KEY.len()
        && memmem::find_iter(text.as_bytes(), KEY).any(|at| is_list(text[at + KEY.len()..].trim_start_matches('\\')))
}

/// A time stamp may stand before the mark.
fn is_echo(line: &str) -> bool {
    ECHOES.iter().any(|echo| line[..line.floor_char_boundary(64)].contains(echo))
}

fn line_end(text: &str, from: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[from..]).map_or(text.len(), |at| from + at)
}

/// Where JSON starts on the rest of this line, if it does.
fn json_start(text: &str, from: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let after = |at: usize| &bytes[skip_space(bytes, at + 1)..];
    let starts_plan =
        |at: &usize| PLAN_KEYS.iter().chain(&SORTED_FIRST_KEYS).any(|key| after(*at).starts_with(key.as_bytes()));
    match (bytes[from], after(from)) {
        (b'{', [] | [b'"' | b'}', ..]) | (b'[', [] | [b'{' | b'[' | b']', ..]) => Some(from),
        // After a prefix such as Terragrunt's, only a plan counts.
        _ => (memchr::memchr2_iter(b'{', b'\n', &bytes[from..]).map(|at| from + at))
            .take_while(|&at| bytes[at] == b'{')
            .find(starts_plan),
    }
}
