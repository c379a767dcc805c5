//! The whole element.

use orphanmap_core::{Prose, Use};
use orphanmap_page::History;
use orphanmap_page::protocol::Progress;
use web_sys::Element;
use yew::prelude::*;

use super::details::DetailsPanel;
use super::filters::Filters;
use super::graph::Graph;
use super::header::Header;
use super::inputs::Inputs;
use super::list::List;
use super::prose::sentence;
use super::rules::RulesPanel;
use super::{Tools, verdict, welcome};
use crate::message::Event;
use crate::state::State;

const MOST_ERRORS: usize = 20;

#[derive(Properties, PartialEq)]
pub struct ShellProps {
    pub tools: Tools,
    pub state: State,
}

#[component]
pub fn Shell(ShellProps { tools, state }: &ShellProps) -> Html {
    let host = &tools.host;
    let loaded = state.picture.as_ref().map(|picture| AttrValue::from(picture.summary.loaded.clone()));
    let body = match &state.picture {
        // A document that is about to show its report does not flash the welcome first.
        None if state.progress.is_some() && !host.is_standalone() => html!(<div class="waiting" />),
        None if !state.errors.is_empty() && !host.is_standalone() && host.attribute("src").is_some() => html!(),
        None => welcome::welcome(tools, state),
        Some(picture) => html! {
            <>
                { verdict::verdict(tools, picture, &state.place) }
                // The list comes just before the details, so that one Tab leads from a row to them.
                <div class={classes!("workspace", picture.sheet.is_some().then_some("reading"), picture.selected().is_none().then_some("unasked"), picture.details.is_none().then_some("brief"))}
                    // As a property, since the page's policy drops a style attribute.
                    ~style={format!("--scene-height:{}px", picture.scene.height)}
                    aria-busy={state.is_busy.to_string()} onfocusin={show_whole_pane}>
                    <Graph tools={tools.clone()} picture={picture.clone()} framing={state.framing} batches={state.drawn.batches} />
                    <div class="side" tabindex="-1">
                        <Filters tools={tools.clone()} picture={picture.clone()} filter={state.place.filter.clone()} />
                        if state.drawn.has_list {
                            <List tools={tools.clone()} picture={picture.clone()} />
                        }
                    </div>
                    if state.drawn.has_details {
                        <DetailsPanel tools={tools.clone()} picture={picture.clone()} />
                    }
                </div>
            </>
        },
    };
    let setting = match host.history() {
        History::Own => "standalone",
        History::Framed => "standalone framed guest",
        History::None => "embedded guest",
    };
    let closing = (!state.has_only_authors_inputs()).then_some(match state.has_home {
        true => "back to this page's own report",
        false => "back to the start and the examples",
    });
    html! {
        <div class={classes!("app", setting)} role={if host.is_standalone() { "main" } else { "group" }} aria-label="orphanmap" tabindex="-1">
            <Header tools={tools.clone()} {loaded} {closing} exports_diffs={state.exports_diffs}
                has_patch={state.picture.as_ref().is_some_and(|picture| picture.has_patch)}>
                if !state.has_only_authors_inputs() {
                    <Inputs tools={tools.clone()} inputs={state.inputs.clone()} />
                }
            </Header>
            <div class="notices">
                if let Some(each) = &state.progress {
                    { progress(tools, each) }
                }
                if state.errors.is_empty() {
                    { failed_inputs(state) }
                } else {
                    { errors(tools, &state.errors) }
                }
            </div>
            <>{ body }</>
            if let Some((type_name, known)) = &state.rules {
                <RulesPanel tools={tools.clone()} type_name={type_name.clone()} known={known.clone()} />
            }
            if host.is_guest() {
                <p class="scroll-hint" aria-hidden="true">{ "Click to scroll inside" }</p>
            }
            if state.is_dragging {
                <div class="drop-target">{ "Drop plans, a folder, a report or rules" }</div>
            }
        </div>
    }
}

/// In a narrow column of someone's page, a long pane shows only its start until the reader turns to it.
fn show_whole_pane(event: FocusEvent) {
    let pane = event.target_dyn_into::<Element>().and_then(|target| target.closest(".side, .details").ok()?);
    pane.iter().for_each(|pane| _ = pane.set_attribute("data-whole", ""));
}

/// For screen readers. Others see the same in the list of inputs.
fn failed_inputs(state: &State) -> Option<Html> {
    let failures = state.inputs.iter().filter_map(|input| match &input.used_as {
        Some(Use::Failed(problem)) => Some(format!("{}: {}", input.name, Prose::read(problem).without_marks())),
        _ => None,
    });
    let failures = Vec::from_iter(failures.take(MOST_ERRORS));
    (!failures.is_empty()).then(|| html!(<p class="unseen" role="alert">{ failures.join(" ") }</p>))
}

fn progress(tools: &Tools, progress: &Progress) -> Html {
    html! {
        <div class="progress">
            <span role="status">{ &progress.step }{ "…" }</span>
            <progress max="100" value={progress.percent.map(|percent| percent.to_string())} aria-label="Loading" />
            <button onclick={tools.on(|| Event::Cancel)}>{ "Cancel" }</button>
        </div>
    }
}

fn errors(tools: &Tools, errors: &[String]) -> Html {
    let more = errors.len().saturating_sub(MOST_ERRORS);
    html! {
        <div class="errors">
            <div role="alert">
                { for errors.iter().take(MOST_ERRORS).map(|error| html!(<p>{ sentence(&Prose::read(error)) }</p>)) }
                if more > 0 {
                    <p>{ format!("And {more} more.") }</p>
                }
            </div>
            <button onclick={tools.on(|| Event::DismissErrors)}>{ "Dismiss" }</button>
        </div>
    }
}
