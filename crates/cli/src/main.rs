//! The `orphanmap` command.

mod arguments;
mod changes_text;
mod files;
mod findings_text;
mod fix;
mod report_text;
mod rewrite;
mod rules_text;
mod sarif;
mod source_files;
mod terminal;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use orphanmap_core::text::printable;
use orphanmap_core::{Analysis, Catalog, InputError, Unanswered};
use orphanmap_layout::{Folds, Lens, export};

use arguments::{Arguments, Check, Command, Format, Html, Question, Rules, RulesFormat};
use files::Files;

/// The system's allocator slows down as the heap grows, since it scatters small blocks and later merges them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Empty unless the build was given one; see `build.rs`.
const VIEWER: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.html"));
const NO_VIEWER: &str = "this build has no viewer inside. Use a release binary, or run `scripts/build` in a checkout, \
    or install again with ORPHANMAP_VIEWER set to the absolute path of a release's orphanmap.html.";

const FOUND: u8 = 1;
const BAD_INPUT: u8 = 2;

/// One message for each thing that is wrong.
struct Refusal(Vec<String>);

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self(vec![message])
    }
}

impl From<&[InputError]> for Refusal {
    fn from(errors: &[InputError]) -> Self {
        Self(errors.iter().map(InputError::to_string).collect())
    }
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Check(arguments) => check(&arguments),
        Command::Fix(arguments) => fix::fix(&arguments),
        Command::Html(arguments) => html(&arguments),
        Command::Rules(arguments) => rules(&arguments),
    };
    outcome.unwrap_or_else(|Refusal(messages)| {
        messages.iter().for_each(|message| anstream::eprintln!("orphanmap: {}", printable(message)));
        ExitCode::from(BAD_INPUT)
    })
}

/// The plans with the rules, and the baseline.
fn read(question: &Question) -> Result<(Files, Option<Files>), Refusal> {
    if question.baseline.as_ref().is_some_and(|path| path.as_os_str() == "-" && question.plans.contains(path)) {
        return Err("standard input cannot be both a plan and the baseline.".to_owned().into());
    }
    let baseline = question.baseline.as_ref().map(|path| files::read(std::slice::from_ref(path), &[]));
    let mut files = files::read(&question.plans, &question.rules)?;
    files.add_sources(&question.source, &question.plans)?;
    Ok((files, baseline.transpose()?))
}

fn answer<'a>((files, baseline): &'a (Files, Option<Files>), question: &Question) -> Result<Analysis<'a>, Refusal> {
    let mut analysis = Analysis::answer(&files.inputs, &question.what_if).map_err(|reason| match reason {
        Unanswered::Inputs(errors) => Refusal::from(errors.as_slice()),
        Unanswered::WhatIf(error) => format!("--what-if: {error}").into(),
    })?;
    if question.diffs && !analysis.add_diffs() {
        return Err("--diffs: this stored report was made without them. Give its plans instead.".to_owned().into());
    }
    if let Some(baseline) = baseline {
        let refusal =
            |errors: Vec<InputError>| Refusal(errors.iter().map(|error| format!("--baseline: {error}")).collect());
        analysis.compare_with(&baseline.inputs).map_err(refusal)?;
    }
    Ok(analysis)
}

fn check(arguments: &Check) -> Result<ExitCode, Refusal> {
    let files = read(&arguments.question)?;
    let mut analysis = answer(&files, &arguments.question)?;
    let is_denied = analysis.deny(&arguments.deny);
    if matches!(arguments.format, Format::Markdown | Format::Svg) {
        analysis.add_links();
    }
    match arguments.format {
        Format::Text => {
            print(anstream::stdout(), &report_text::write(analysis.report(), arguments.shell, arguments.all_fixes))?
        }
        Format::Sarif => {
            let folders =
                arguments.sarif_root.as_deref().map(|root| files.0.root_folders(&analysis, root)).transpose()?;
            print(io::stdout(), &sarif::write(analysis.report(), &folders.unwrap_or_default(), arguments.sarif_at))?
        }
        Format::Json => {
            print_with(BufWriter::with_capacity(1 << 16, io::stdout()), |out| analysis.complete().write_json(out))?
        }
        Format::Markdown => print(io::stdout(), &export::markdown(analysis.report()))?,
        Format::Svg => print(io::stdout(), &export::svg(analysis.report(), &Lens::default(), &Folds::default()))?,
    }
    let fails = is_denied || analysis.report().fails(arguments.fail_on.confidence(), arguments.strict);
    // The process ends here, and freeing a large plan piece by piece is slow.
    std::mem::forget(analysis);
    Ok(if fails { ExitCode::from(FOUND) } else { ExitCode::SUCCESS })
}

/// Writing the file is the job, so findings do not change the exit status.
fn html(arguments: &Html) -> Result<ExitCode, Refusal> {
    let (files, output) = (read(&arguments.question)?, &arguments.output);
    let is_printed = output.as_os_str() == "-";
    if !is_printed && files.1.iter().chain([&files.0]).any(|files| files.include(output)) {
        return Err(format!("{}: this is one of the inputs, and would be overwritten.", output.display()).into());
    }
    let mut analysis = answer(&files, &arguments.question)?;
    let page = export::review(VIEWER, analysis.complete()).ok_or(NO_VIEWER.to_owned())?;
    if is_printed {
        print(io::stdout(), &page)?;
    } else {
        std::fs::write(output, page).map_err(|error| format!("{}: {error}", output.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn rules(arguments: &Rules) -> Result<ExitCode, Refusal> {
    let inputs = files::read(&[], &arguments.rules)?.inputs;
    let (catalog, mut errors) = Catalog::load(&inputs, |_| true);
    errors.extend_from_slice(inputs.errors());
    if !errors.is_empty() {
        return Err(errors.as_slice().into());
    }
    let asked = arguments.type_name.as_deref();
    let by_id = asked.map(|id| catalog.list_by_id(id)).filter(|found| !found.is_empty());
    // No type has a dot.
    if let Some(id) = asked.filter(|text| by_id.is_none() && text.contains('.')) {
        return Err(format!("no rule has the id `{id}`. If it is your own, give its file with --rules.").into());
    }
    let text = match (arguments.format, by_id, asked) {
        (RulesFormat::Json, Some(found), _) => rules_text::json(&found),
        (RulesFormat::Json, None, Some(type_name)) => rules_text::json(&catalog.list_by_type(type_name)),
        (RulesFormat::Json, None, None) => rules_text::json(&catalog.list_by_id("*")),
        (RulesFormat::Text, Some(found), _) => rules_text::entries(&found),
        (RulesFormat::Text, None, Some(type_name)) => rules_text::of_type(&catalog, type_name),
        (RulesFormat::Text, None, None) => rules_text::index(&catalog),
    };
    print(anstream::stdout(), &text)?;
    Ok(ExitCode::SUCCESS)
}

fn print(out: impl Write, text: &str) -> Result<(), String> {
    print_with(out, |out| out.write_all(text.as_bytes()))
}

/// A reader that has seen enough, such as `head`, does not change the exit status.
fn print_with<W: Write>(mut out: W, write: impl FnOnce(&mut W) -> io::Result<()>) -> Result<(), String> {
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}
