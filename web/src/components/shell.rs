//! The whole element.

use orphanmap_core::Prose;
use orphanmap_wasm::protocol::Progress;
use yew::prelude::*;

use super::details::DetailsPanel;
use super::filters::Filters;
use super::graph::Graph;
use super::header::Header;
use super::list::List;
use super::prose::sentence;
use super::rules::RulesPanel;
use super::{Tools, verdict, welcome};
use crate::message::Message;
use crate::state::State;

const MOST_ERRORS: usize = 20;

#[derive(Properties, PartialEq)]
pub struct ShellProps {
    pub tools: Tools,
    pub state: State,
}

#[component]
pub fn Shell(ShellProps { tools, state }: &ShellProps) -> Html {
    let is_standalone = tools.host.is_standalone();
    let loaded = state.picture.as_ref().map(|picture| AttrValue::from(picture.summary.loaded.clone()));
    let body = match &state.picture {
        // A document that is about to show its report does not flash the welcome first.
        None if state.progress.is_some() && !is_standalone => html!(<div class="waiting" />),
        None => welcome::welcome(tools, &state.companions),
        Some(picture) => html! {
            <>
                { verdict::verdict(tools, picture, &state.lens.filter) }
                <div class="workspace" aria-busy={state.is_busy.to_string()}>
                    <div class="side">
                        <Filters tools={tools.clone()} picture={picture.clone()} filter={state.lens.filter.clone()} />
                        <List tools={tools.clone()} picture={picture.clone()} />
                    </div>
                    <Graph tools={tools.clone()} picture={picture.clone()} framing={state.framing} />
                    <DetailsPanel tools={tools.clone()} picture={picture.clone()} />
                </div>
            </>
        },
    };
    html! {
        <div class={classes!("app", is_standalone.then_some("standalone"))} role={if is_standalone { "main" } else { "group" }} aria-label="orphanmap">
            <Header tools={tools.clone()} {loaded} companions={state.companions.clone()} />
            { state.progress.as_ref().map(|each| progress(tools, each)) }
            { (!state.errors.is_empty()).then(|| errors(tools, &state.errors)) }
            { body }
            if let Some((type_name, known)) = &state.rules {
                <RulesPanel tools={tools.clone()} type_name={type_name.clone()} known={known.clone()} />
            }
            if state.is_dragging {
                <div class="drop-target">{ "Drop plans, a folder, a report or rules" }</div>
            }
        </div>
    }
}

fn progress(tools: &Tools, progress: &Progress) -> Html {
    html! {
        <div class="progress">
            <span role="status">{ &progress.step }{ "…" }</span>
            <progress max="100" value={progress.percent.map(|percent| percent.to_string())} aria-label="Loading" />
            <button onclick={tools.on(|| Message::Cancel)}>{ "Cancel" }</button>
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
            <button onclick={tools.on(|| Message::DismissErrors)}>{ "Dismiss" }</button>
        </div>
    }
}
