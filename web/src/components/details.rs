//! The panel about one resource.

use orphanmap_core::report::diff::{Line, Mark};
use orphanmap_core::report::{Excerpt, Force, Note, Replacement};
use orphanmap_core::text::{count, number};
use orphanmap_core::{Fix, Prose, Redacted, prose};
use orphanmap_layout::panels::details::{Details, Harm, Rows};
use orphanmap_layout::{Act, Change, Filter};
use orphanmap_page::protocol::Picture;
use web_sys::Element;
use yew::prelude::*;

use super::fix::{CopyButton, accept, fixes};
use super::prose::{aside, breakable, items, paragraph, sentence, source};
use super::{PictureProps, Tools, diff, list};
use crate::message::{Event, Message};

#[component]
pub fn DetailsPanel(PictureProps { tools, picture }: &PictureProps) -> Html {
    let panel = use_node_ref();
    let subject = picture.details.as_ref().map(|details| details.resource);
    // When the subject changes. At first it is at the top anyway, and scrolling would force a layout.
    use_effect_with((subject, panel.clone()), |(_, panel)| {
        let panel = panel.clone();
        move || panel.cast::<Element>().iter().for_each(|panel| panel.scroll_to_with_x_and_y(0.0, 0.0))
    });
    html! {
        <div class="details" ref={panel} role="group" aria-label="Details" tabindex="0">
            <button class="link way-back" onclick={tools.on(|| Message::LeaveDetails)}>{ "↑ Back" }</button>
            { picture.details.as_ref().map_or_else(|| overview(tools, picture), |details| resource(tools, picture, details)) }
        </div>
    }
}

fn overview(tools: &Tools, picture: &Picture) -> Html {
    let count = |&(change, n): &(Change, usize)| {
        let only = move || Event::SetFilter(Filter { change: Some(change), ..Filter::default() });
        html!(<button title="Show only these" onclick={tools.on(only)}><b>{ number(n) }</b>{ " " }{ change.title().to_lowercase() }</button>)
    };
    html! {
        <>
            <h3>{ "At a glance" }</h3>
            <div class="counts">{ for picture.summary.changes.iter().map(count) }</div>
            { aside("Select a resource for its diff and what it holds, or to ask what replacing it would do.") }
        </>
    }
}

fn resource(tools: &Tools, picture: &Picture, details: &Details) -> Html {
    // The cause belongs after the first harm's story; its fixes are among that harm's.
    let mut cause = details.replacement.as_ref().map(cause);
    let avoidance = details.replacement.as_ref().filter(|_| details.harms.is_empty());
    let fixes = |all: &[Fix]| fixes(tools, all, picture.shows_powershell);
    let harms: Html = details.harms.iter().map(|each| harm(tools, each, cause.take(), fixes(&each.fixes))).collect();
    let note = |note: &Note| columns(html!(<><h4>{ "Note" }</h4>{ paragraph(&note.message) }</>), fixes(&note.fixes));
    html! {
        <>
            { identity(tools, details) }
            if !details.warnings.is_empty() {
                <p class="warning">{ sentence(&Prose::join(details.warnings.iter().cloned(), " ")) }</p>
            }
            if let Some((words, lines)) = &details.departure {
                <h4>{ "Since the approved plan: " }{ words }</h4>{ diff::lines(lines) }
            }
            <>{ harms }</>
            <>{ cause.map(|cause| columns(cause, avoidance.map(|replacement| fixes(&replacement.fixes)).unwrap_or_default())) }</>
            if let Some((reason, dependants)) = &details.not_judged {
                <h4>{ "Not judged" }</h4>{ paragraph(reason) }{ paragraph(dependants) }
                { details.accept_not_judged.as_deref().map(|snippet| accept(tools, snippet)) }
            }
            <>{ for details.notes.iter().map(note) }</>
            <>{ diff::diff(tools, picture) }</>
            <>{ for picture.excerpts.iter().map(excerpt) }</>
            <div class="columns">
                { related(tools, "It changes because of", &details.cause) }
                { related(tools, "What changes because of it", &details.followers) }
                { related(tools, "It holds", &details.holds) }
                { related(tools, "It is held by", &details.held_by) }
            </div>
            { questions(tools, picture, details) }
        </>
    }
}

fn excerpt(Excerpt { location, is_cause, lines, left_out }: &Excerpt) -> Html {
    let width = (location.line + lines.len()).to_string().len();
    let line = |(number, text): (usize, &Redacted)| html!(<><span class="muted">{ format!("{number:width$}  ") }</span>{ text.as_str() }{ "\n" }</>);
    html! {
        <div class="excerpt">
            <h4>{ if *is_cause { "The new value · " } else { "Its block · " } }<code>{ location.to_string() }</code></h4>
            if !lines.is_empty() {
                <div class="snippet"><pre class="code">{ for (location.line..).zip(lines).map(line) }</pre></div>
            }
            { (*left_out > 0).then(|| aside(prose!("… and {}.", count(*left_out, "more line")))) }
        </div>
    }
}

/// Side by side, where the details are wide.
fn columns(story: Html, fixes: Html) -> Html {
    html!(<div class="columns"><div>{ story }</div><div>{ fixes }</div></div>)
}

fn identity(tools: &Tools, details: &Details) -> Html {
    let prefix = details.address.strip_suffix(&details.name).unwrap_or(&details.type_name);
    html! {
        <div class="identity">
            <CopyButton tools={tools.clone()} text={details.address.clone()} name="the address" />
            <h3><span class="prefix">{ breakable(prefix) }</span>{ &details.name }</h3>
            <p class={classes!("status", details.tone.word())}>{ &details.status }</p>
            { details.real_name.as_ref().map(|name| aside(prose!("Called `{}`.", name))) }
            { details.plan.as_ref().map(|plan| aside(prose!("In `{}`.", plan))) }
            { details.location.as_ref().map(|location| aside(prose!("Written at `{}`.", location))) }
            { details.moved_from.as_ref().map(|address| aside(prose!("Moved from `{}`.", address))) }
            { what_if(tools, details) }
        </div>
    }
}

fn what_if(tools: &Tools, details: &Details) -> Option<Html> {
    let is_asked = details.what_if?;
    let onclick = tools.on(move || Event::Suppose(!is_asked));
    Some(
        html!(<button {onclick}>{ if is_asked { "Stop supposing that it is replaced" } else { "What if this is replaced?" } }</button>),
    )
}

fn questions(tools: &Tools, picture: &Picture, details: &Details) -> Html {
    let type_name = details.type_name.clone();
    let select = Act::Select { key: details.key.clone(), view: picture.view };
    html! {
        <div class="questions">
            { picture.is_stored.then(|| aside("A what-if needs the plan, and this is a stored report.")) }
            if !details.is_selected {
                <button class="link" onclick={tools.acting(&select)}>{ "Show what it holds and what holds it" }</button>
            }
            <button class="link" onclick={tools.on(move || Message::Rules(Some(type_name.clone())))}>{ "Rules for this type" }</button>
        </div>
    }
}

fn related(tools: &Tools, title: &str, rows: &Option<Rows>) -> Option<Html> {
    rows.as_ref().map(|Rows { window, rows }| html!(<div><h4>{ title }</h4><div class="ties">{ list::rows(tools, rows, window) }</div></div>))
}

fn harm(tools: &Tools, harm: &Harm, cause: Option<Html>, fixes: Html) -> Html {
    let removed = harm.removed.iter().map(|text| Line {
        depth: 0,
        mark: Mark::Removed,
        text: text.clone(),
        forces_replacement: false,
    });
    let story = html! {
        <>
            <h4 class={classes!("headline", harm.tone.word())}>{ sentence(&harm.title) }</h4>
            { paragraph(&harm.explanation) }
            { for harm.remarks.iter().map(paragraph) }
            if !harm.removed.is_empty() {
                <h4>{ "The update removes" }</h4><div class="lines gone">{ for removed.map(|line| diff::line(&line)) }</div>
            }
            { cause }
            <h4>{ "Evidence · " }{ &harm.standing }</h4>
            <ul>{ items(&harm.evidence) }</ul>
            { for harm.sources.iter().map(|url| source(url)) }
            if let Some(left_behind) = &harm.left_behind {
                <h4>{ "What a failed apply leaves behind" }</h4>{ paragraph(left_behind) }
            }
            { related(tools, &harm.others_title, &harm.others) }
        </>
    };
    let remedy = html! {
        <>
            if !harm.steps.is_empty() {
                <h4>{ "The order that gets through" }</h4><ol>{ items(&harm.steps) }</ol>
            }
            { fixes }
            { harm.accept.as_deref().map(|snippet| accept(tools, snippet)) }
        </>
    };
    html!(<div class="harm">{ columns(story, remedy) }</div>)
}

fn cause(replacement: &Replacement) -> Html {
    let force = |force: &Force| html!(<div class="snippet"><pre>{ format!("{}\n  {} → {}", force.path, force.before, force.after) }</pre></div>);
    html! {
        <>
            <h4>{ "Why it is replaced" }</h4>
            { for replacement.forces.iter().map(force) }
            { paragraph(&replacement.reason) }
            { replacement.place_sentence().map(paragraph) }
            { for replacement.origins.iter().map(paragraph) }
            { replacement.others_sentence().map(aside) }
        </>
    }
}
