//! `orphanmap fix`: the safe fixes as a diff, and why the others are left.

use std::io;
use std::process::ExitCode;

use orphanmap_core::report::{NoteKind, Report};
use orphanmap_core::text::{count, printable};
use orphanmap_core::{Fix, SafeFixes};

use crate::arguments::{Mend, Question};
use crate::{Refusal, answer, print, read, rewrite};

const BEYOND_FOLDER: &str = "The diff reaches a module outside the folder, where `patch` does not go. Use --write, or \
    give --source a folder that holds the module too.";

pub fn fix(Mend { plan, source, rules, write }: &Mend) -> Result<ExitCode, Refusal> {
    if source.exists() && !source.is_dir() {
        return Err("--source: `fix` needs the root module's folder, since it cannot write to a saved plan."
            .to_owned()
            .into());
    }
    let question = Question {
        plans: vec![plan.clone()],
        source: vec![source.clone()],
        rules: rules.clone(),
        ..Question::default()
    };
    let files = read(&question)?;
    let analysis = answer(&files, &question)?;
    let report = analysis.report();
    if analysis.is_stored() || report.plans.len() != 1 || report.plans[0].is_state {
        return Err("`fix` takes the JSON of one plan.".to_owned().into());
    }
    let remarks = report.notes.iter().filter(|note| note.kind == NoteKind::Input).map(|note| note.message.to_string());
    let Some(tree) = files.0.sources.trees.first().filter(|_| analysis.root_folder(0).is_some()) else {
        return Err(Refusal(
            remarks.chain(["Nothing is fixed without the source that the plan was made from.".to_owned()]).collect(),
        ));
    };
    let SafeFixes { diff, rewrites } = analysis.safe_fixes(0, &tree.name)?;
    if *write {
        rewrite::write_all(&Vec::from_iter(rewrites.iter().map(|rewrite| (tree.path_of(&rewrite.path), rewrite))))?;
    }
    print(io::stdout(), &diff)?;
    let name = |path: &str| orphanmap_core::source::relative(&tree.name, path);
    let mut lines = Vec::from_iter(remarks.chain(left_out(report, *write)));
    lines.extend(report.partial.iter().map(|partial| partial.message.to_string()));
    lines.extend(
        (!write && rewrites.iter().any(|rewrite| name(&rewrite.path).starts_with("../")))
            .then(|| BEYOND_FOLDER.to_owned()),
    );
    lines.push(match (rewrites.len(), write) {
        (0, _) => "There is no safe fix to write.".to_owned(),
        (files, true) => format!("Changed {}. Plan again, and check the new plan.", count(files, "file")),
        (files, false) => format!("The safe fixes change {}. --write applies them.", count(files, "file")),
    });
    lines.iter().for_each(|line| anstream::eprintln!("{}", printable(line)));
    Ok(ExitCode::SUCCESS)
}

/// What the diff does not hold, each with its reason.
fn left_out(report: &Report, is_written: bool) -> Vec<String> {
    let about = |subject: &str, fix: &Fix| match fix {
        Fix { safe: false, .. } => {
            Some(format!("Not fixed: {subject}\n  \"{}\" is left to you. {}", fix.title, fix.reason_to_leave()))
        }
        Fix { patch: None, is_written: false, .. } if !is_written => Some(format!(
            "Not shown: {subject}\n  {}. A line of its patch may hold a secret. --write applies it.",
            fix.title
        )),
        _ => None,
    };
    let mut lines = Vec::new();
    for group in report.groups.iter().filter(|group| !group.accepted) {
        let subject = format!("{}: {}", report.located(group.resource), group.title);
        if !group.is_claim() {
            lines.push(format!("Not fixed: {subject}\n  It is only possible, and nothing is changed on a guess."));
        } else if group.fixes.is_empty() {
            lines.push(format!("Not fixed: {subject}\n  It takes several applies, which `orphanmap check` lists."));
        }
        // One that is usually safe comes first, since its reason is the news.
        let is_open = group.is_claim() && group.fixes.iter().any(|fix| fix.recommended && !fix.safe);
        let doubted = group.fixes.iter().filter(|fix| is_open && fix.unsafe_because.is_some() && !fix.recommended);
        let listed = doubted.chain(group.fixes.iter().filter(|fix| fix.recommended && group.is_claim()));
        lines.extend(listed.filter_map(|fix| about(&subject, fix)));
    }
    for note in &report.notes {
        lines.extend(report.own_fixes(note).first().and_then(|fix| about(&note.message, fix)));
    }
    let later = report.apply.iter().flat_map(|apply| &apply.failures).flat_map(|failure| &failure.then).count();
    lines.extend((later > 0).then(|| {
        format!("Not fixed: {} behind a step that fails. Plan again once that is mended.", count(later, "harm"))
    }));
    let mut last_subject = None;
    let mut lines = Vec::from_iter(lines.iter().flat_map(|text| text.splitn(2, '\n')));
    lines.retain(|line| line.starts_with(' ') || last_subject.replace(*line) != Some(*line));
    lines.into_iter().map(str::to_owned).collect()
}
