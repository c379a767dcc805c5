//! A comment for a pull request.

use orphanmap_core::report::{Ending, EndingLine, Group, Level, Lost, Replacement};
use orphanmap_core::text::{count, list, number, short_list};
use orphanmap_core::{Fix, Prose, Report};

use super::markup::{code, code_block, sentence};
use super::{markdown_changes, mermaid};
use crate::Change;
use crate::document::{Passage, SINCE_APPROVAL, Section, sections};
use crate::panels::summary::{change_counts, loaded};

/// GitHub takes 65,536 characters. The rest is for the last lines, and for what a pipeline adds.
const ROOM: usize = 60_000;
/// The verdict and the chart leave most of the room to the findings.
const LONGEST_SENTENCE: usize = 400;
const LONGEST_FIX: usize = 4_000;
const MOST_REMARKS: usize = 20;
const MOST_CHILDREN: usize = 25;

#[derive(Default)]
struct Comment {
    text: String,
    left_out: Vec<String>,
}

impl Comment {
    /// Adds the parts that fit, in order, and notes how many did not.
    fn fill(&mut self, heading: &str, noun: &str, parts: impl ExactSizeIterator<Item = String>) {
        self.fill_up_to(ROOM, heading, noun, parts);
    }

    fn fill_up_to(&mut self, room: usize, heading: &str, noun: &str, parts: impl ExactSizeIterator<Item = String>) {
        let mut missing = parts.len();
        let mut heading = heading;
        for part in parts {
            if self.text.len() + heading.len() + part.len() > room {
                break;
            }
            self.text += std::mem::take(&mut heading);
            self.text += &part;
            missing -= 1;
        }
        self.left_out.extend((missing > 0).then(|| count(missing, noun)));
    }

    /// Where the diffs do not all fit, the later passages go without theirs, so that each is at least named.
    fn section(&mut self, room: usize, section: &Section) {
        let part = |passage: &Passage, with_lines: bool| {
            let cause =
                passage.replacement.filter(|entry| !with_lines || passage.lines.is_empty() || entry.forces.is_empty());
            markdown_changes::passage(passage, with_lines) + &cause.map(self::cause).unwrap_or_default()
        };
        let mut parts = Vec::from_iter(section.passages.iter().map(|passage| part(passage, false)));
        // The riskiest keep their diffs even where not all can be named.
        let free = room.saturating_sub(self.text.len());
        let mut spare: usize = free.saturating_sub(parts.iter().map(String::len).sum::<usize>()).max(free / 3);
        let mut without = 0;
        for (short, passage) in parts.iter_mut().zip(&section.passages).filter(|(_, passage)| !passage.lines.is_empty())
        {
            let long = Some(part(passage, true)).filter(|long| long.len() <= spare + short.len());
            without += usize::from(long.is_none());
            long.into_iter().for_each(|long| (spare, *short) = (spare + short.len() - long.len(), long));
        }
        let (start, heading) = (
            self.text.len(),
            match section.is_aside {
                true => format!(
                    "\n<details><summary>{} ({})</summary>\n\n",
                    section.heading,
                    number(section.subject_count())
                ),
                false => format!("\n### {}\n\n", section.heading),
            },
        );
        self.fill_up_to(room, &heading, "edit", parts.into_iter());
        self.text.extend((section.is_aside && self.text.len() > start).then_some("</details>\n\n"));
        self.left_out.extend((without > 0).then(|| count(without, "diff")));
    }
}

pub fn markdown(report: &Report) -> String {
    let mut comment = Comment { text: verdict(report), ..Comment::default() };
    let (since, others): (Vec<_>, Vec<_>) =
        sections(report).into_iter().partition(|section| section.heading == SINCE_APPROVAL);
    since.iter().for_each(|section| comment.section(ROOM / 4, section));
    let endings = report.endings();
    comment.fill_up_to(
        ROOM / 3,
        "### What the apply does\n\n",
        "part of the apply",
        Vec::from_iter(endings.chunk_by(|a, b| a.ending == b.ending)).into_iter().map(|lines| ending(report, lines)),
    );
    let lost = report.lost();
    let line = |lost: &Lost| {
        format!(
            "- {}: {}\n",
            code(&report.located(lost.resource)),
            sentence(&Prose::join([lost.sentence.clone(), lost.remark.clone()], " "))
        )
    };
    comment.fill_up_to(ROOM / 2, "### What is lost\n\n", "lost resource", lost.iter().map(line));
    comment.text.extend((!lost.is_empty()).then_some('\n'));
    if let Some((chart, is_cut)) = mermaid::chart(report) {
        comment.fill("", "graph", [code_block("mermaid", &chart)].into_iter());
        comment.left_out.extend(is_cut.then(|| "part of the graph".to_owned()));
    }
    let groups: Vec<&Group> = report.groups.iter().filter(|group| !group.is_repeat).collect();
    comment.fill_up_to(ROOM * 3 / 4, "", "finding group", groups.into_iter().map(|each| group(report, each)));
    let unjudged = report.not_judged.iter().map(|entry| {
        let dependants = short_list(entry.dependants.iter().map(|address| code(address)), 10);
        format!("- {}: {} {dependants}\n", code(&report.located(entry.resource)), sentence(&entry.explanation()))
    });
    comment.fill_up_to(ROOM * 4 / 5, "\n### Not judged\n\n", "unjudged change", unjudged);
    let notes =
        report.notes.iter().map(|note| paragraph(&note.message) + &note.fixes.iter().map(fix).collect::<String>());
    comment.fill_up_to(ROOM * 5 / 6, "\n### Notes\n\n", "note", notes);
    for (at, section) in others.iter().enumerate() {
        // Outputs and checks must not be crowded out.
        comment.section(ROOM - 600 * (others.len() - at - 1), section);
    }
    let Comment { mut text, left_out } = comment;
    if !left_out.is_empty() {
        text +=
            &format!("\n**Left out to fit a comment:** {}. The HTML and JSON reports have it all.\n", list(&left_out));
    }
    text + &format!(
        "\n<sub>orphanmap · {} · {}</sub>\n",
        short(&Prose::plain(loaded(report))),
        short(&report.verdict.checked)
    )
}

fn short(text: &Prose) -> String {
    sentence(&text.cut_end(LONGEST_SENTENCE))
}

fn paragraph(text: &Prose) -> String {
    sentence(text) + "\n\n"
}

fn verdict(report: &Report) -> String {
    let verdict = &report.verdict;
    let sign = match verdict.level {
        Level::Damage => "✕ ",
        _ if !verdict.losses.is_empty() || !verdict.warnings.is_empty() => "⚠ ",
        Level::Incomplete => "? ",
        Level::NoneFound if report.is_reassuring() => "✓ ",
        Level::NoneFound => "",
    };
    let mut text = String::new();
    if let Some(since) = &report.since_baseline {
        let ([first, second], sign) = (since.sentences(), if since.departures.is_empty() { "=" } else { "≠" });
        text += &format!("## {sign} {}\n\n{}\n\n", short(&first), short(&second));
    }
    text += &format!("## {sign}{}\n\n", verdict.headline().map(|(sentence, _)| short(sentence)).join(" "));
    for remarks in [&verdict.losses, &verdict.warnings, &verdict.caveats] {
        text.extend(remarks.iter().take(MOST_REMARKS).map(|remark| short(remark) + "\n\n"));
        let more = remarks.len().saturating_sub(MOST_REMARKS);
        text.extend((more > 0).then(|| format!("And {} more, left out here.\n\n", number(more))));
    }
    let counts: Vec<(Change, usize)> = change_counts(report);
    if !counts.is_empty() {
        let row = |cell: &dyn Fn(&(Change, usize)) -> String| {
            format!("| {} |\n", counts.iter().map(cell).collect::<Vec<_>>().join(" | "))
        };
        text += &[row(&|(change, _)| change.title().to_owned()), row(&|_| "--:".to_owned()), row(&|(_, n)| number(*n))]
            .concat();
        text.push('\n');
    }
    text
}

/// The long lists that ask for no decision are folded.
fn ending(report: &Report, lines: &[EndingLine]) -> String {
    let line =
        |line: &EndingLine| format!("- {}: {}\n", code(&report.located(line.resource)), sentence(&line.remark()));
    let mut list: String = lines.iter().take(MOST_CHILDREN).map(line).collect();
    list.extend(
        (lines.len() > MOST_CHILDREN)
            .then(|| format!("- and {} more, left out here\n", number(lines.len() - MOST_CHILDREN))),
    );
    match lines[0].ending {
        folded @ (Ending::NeverRuns | Ending::RunsAnyway) => {
            format!("<details><summary>{}</summary>\n\n{list}\n</details>\n\n", folded.heading())
        }
        ending => format!("**{}**\n\n{list}\n", ending.heading()),
    }
}

fn group(report: &Report, group: &Group) -> String {
    let mut text =
        format!("### {} {} ({})\n\n", group.kind.symbol(), sentence(&group.title), report.standing_of(group));
    text += &format!("{}: {}", code(&report.located(group.resource)), paragraph(&group.explanation));
    for finding in report.findings_of(group).take(MOST_CHILDREN) {
        let accepted =
            finding.accepted.as_ref().map(|reason| format!(" (accepted: {})", sentence(&Prose::read(reason))));
        text += &format!(
            "- {}{}: {}{}{}\n",
            code(&report.located(finding.resource)),
            finding
                .location
                .as_ref()
                .map(|location| format!(" at {}", code(&location.to_string())))
                .unwrap_or_default(),
            sentence(&finding.label()),
            report.origin_of(finding, group).map(|origin| format!(" ({origin})")).unwrap_or_default(),
            accepted.unwrap_or_default()
        );
    }
    if group.findings.len() > MOST_CHILDREN {
        text += &format!("- and {} more, left out here\n", number(group.findings.len() - MOST_CHILDREN));
    }
    text.push('\n');
    let removed = Vec::from_iter(group.removed.iter().map(|entry| format!("- {entry}")));
    text.extend(
        (!removed.is_empty()).then(|| format!("The update removes:\n\n{}", code_block("diff", &removed.join("\n")))),
    );
    let repeats = group.repeats.iter().map(|&at| code(&report.plan_of(report.groups[at].resource).label));
    text.extend((repeats.len() > 0).then(|| format!("The same in {}.\n\n", short_list(repeats, MOST_CHILDREN))));
    if !group.is_claim() {
        return text;
    }
    text.extend(report.replacement_of(group.resource).map(|entry| format!("**Why it is replaced.** {}", cause(entry))));
    text.extend(group.left_behind.iter().map(|left| format!("**If the apply fails.** {}", paragraph(left))));
    text.extend((1..).zip(&group.steps).map(|(at, step)| format!("{at}. {}\n", sentence(step))));
    let (first, others): (Vec<&Fix>, Vec<&Fix>) = group.fixes.iter().partition(|fix| fix.recommended);
    text.extend(first.iter().map(|first| format!("\n{}", fix(first))));
    text += &format!(
        "\n<details><summary>{} and evidence</summary>\n\n",
        if first.is_empty() { "Fixes" } else { "Other fixes" }
    );
    text.extend(others.into_iter().map(fix));
    let (evidence, sources) = report.evidence_of(group);
    text += "**Evidence**\n\n";
    text.extend(evidence.iter().map(|line| format!("- {}\n", sentence(line))));
    text.extend(sources.into_iter().map(|url| format!("- <{url}>\n")));
    let accept = report.accept_snippet(group).filter(|snippet| snippet.len() <= LONGEST_FIX);
    text.extend(
        accept.map(|snippet| {
            format!("\n**To accept it,** put this in a rules file:\n\n{}", code_block("toml", &snippet))
        }),
    );
    text + "\n</details>\n\n"
}

fn cause(replacement: &Replacement) -> String {
    let mut text = paragraph(&Prose::join([&replacement.reason].into_iter().chain(&replacement.origins).cloned(), " "));
    let forces: Vec<String> =
        replacement.forces.iter().map(|force| format!("{}: {} → {}", force.path, force.before, force.after)).collect();
    text.extend((!forces.is_empty()).then(|| code_block("text", &forces.join("\n"))));
    text
}

fn fix(fix: &Fix) -> String {
    let mut text = format!("**{}:** {}", fix.heading(), paragraph(&fix.title));
    text.extend(fix.place_sentence().filter(|_| fix.patch.is_none()).map(|place| paragraph(&place)));
    // Half of a command would do harm.
    let whole = |language: &str, snippet: &str| match snippet.len() {
        0..=LONGEST_FIX => code_block(language, snippet),
        _ => format!("The {language} snippet is left out: it is too long for a comment.\n\n"),
    };
    text.extend(
        fix.patch.as_deref().map(|patch| whole("diff", patch)).or(fix.hcl.as_deref().map(|hcl| whole("hcl", hcl))),
    );
    text.extend(fix.shell.as_deref().map(|command| whole("sh", command)));
    text.extend(
        fix.plan_shell.as_deref().map(|command| format!("{}\n\n{}", Fix::FOR_SAVED_PLANS, whole("sh", command))),
    );
    let other_shell = |command| {
        format!("<details><summary>In PowerShell</summary>\n\n{}</details>\n\n", whole("powershell", command))
    };
    text.extend(fix.own_powershell().map(other_shell));
    text + &paragraph(&fix.caution())
}
