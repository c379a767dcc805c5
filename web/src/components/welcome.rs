//! Before a plan is loaded.

use orphanmap_core::text::list;
use orphanmap_core::{Kind, Use};
use orphanmap_layout::Tone;
use orphanmap_layout::scene::Scene;
use orphanmap_page::Joining;
use wasm_bindgen::JsValue;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::Tools;
use super::drawing::{Canvas, Drawing};
use super::fix::Snippet;
use super::header::picker;
use super::prose::sentence;
use crate::examples::{EXAMPLES, Example};
use crate::intake;
use crate::message::Event;
use crate::state::State;

const COMMANDS: &str = "terraform plan -out=tfplan\nterraform show -json tfplan > plan.json";
/// `styles/welcome.css` has the same figure.
const NARROW: i32 = 520;

pub fn welcome(tools: &Tools, state: &State) -> Html {
    let waiting = state.inputs.iter().filter(|input| {
        matches!(input.used_as, Some(Use::Rules | Use::Baseline | Use::Lock(None) | Use::Source(None)))
    });
    let companions = Vec::from_iter(waiting.map(|input| input.name.clone()));
    let example = |example: &'static Example| {
        html! {
            <button class="example" onclick={tools.on(|| Event::Given(Joining::Open, example.uploads()))}>
                <b>{ example.title }</b>{ " " }<span class="muted">{ sentence(&example.story.into()) }</span>
            </button>
        }
    };
    // A paste never gets this far, but some phone keyboards insert the clipboard as typing.
    let oninput = {
        let send = tools.send.clone();
        move |event: InputEvent| {
            let field: HtmlTextAreaElement = event.target_unchecked_into();
            if event.data().is_none_or(|typed| typed.len() > 1) && !field.value().is_empty() {
                send.emit(Event::Given(Joining::Open, intake::from_pasted_text(&JsValue::from(field.value()))).into());
                field.set_value("");
            }
        }
    };
    html! {
        <div class="welcome" tabindex="-1">
            if !state.place.fragment().is_empty() {
                <p class="miss">{ "This link leads to a place in a plan, and does not hold the plan. Open it to go there." }</p>
            }
            <h2>{ "See what a Terraform plan destroys without saying so" }</h2>
            <p class="lead">{ "Replace a parent and its children can vanish, while the plan shows them as unchanged. \
                orphanmap simulates the apply, and shows every change, where it fails, what it silently destroys, and how to fix it." }</p>
            <div class="preview"><Preview tools={tools.clone()} is_narrow={state.width < NARROW} /></div>
            <dl class="kinds">{ for Kind::ALL.map(kind) }</dl>
            <h3>{ "1. Make the plan's JSON" }</h3>
            <Snippet tools={tools.clone()} text={COMMANDS} name="the commands" />
            <h3>{ "2. Open it here" }</h3>
            <div class="drop-zone">
                <p>{ "Drop plans or a folder here" }</p>
                <div class="ways">
                    <button class="primary" onclick={picker(tools, "open")}>{ "Choose files" }</button>
                    <button onclick={picker(tools, "folder")}>{ "Choose a folder" }</button>
                    <textarea rows="1" placeholder="or paste here" aria-label="Paste a plan" spellcheck="false" autocomplete="off" {oninput} />
                </div>
                if companions.is_empty() {
                    <p class="muted">{ "It is read in this browser, and sent nowhere. OpenTofu plans, states, stored reports and rules open too." }</p>
                } else {
                    <p role="status">{ format!("{} will be used with the plan that you open next.", list(&companions)) }</p>
                }
            </div>
            <h3>{ "Or try an example" }</h3>
            <div class="examples">{ for EXAMPLES.iter().map(example) }</div>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct PreviewProps {
    tools: Tools,
    is_narrow: bool,
}

/// The first example's graph, as `crates/page/tests/it/welcome.rs` stores it.
#[component]
fn Preview(PreviewProps { tools, is_narrow }: &PreviewProps) -> Html {
    let scene = use_memo(*is_narrow, |&is_narrow| {
        let text =
            if is_narrow { include_str!("../../welcome/narrow.json") } else { include_str!("../../welcome/wide.json") };
        serde_json::from_str::<Scene>(text).unwrap_or_default()
    });
    let (svg, view_box) = (use_node_ref(), format!("0 0 {} {}", scene.width, scene.height));
    let runtime = tools.host.runtime.clone();
    use_effect_with((*is_narrow, svg.clone()), move |(_, svg)| {
        svg.cast().iter().for_each(|svg| Drawing::still(&scene).draw_batch(&runtime, svg, &mut Canvas::default(), 1))
    });
    html!(<svg ref={svg} viewBox={view_box} role="img" aria-label={EXAMPLES[0].story} />)
}

fn kind(kind: Kind) -> Html {
    let meaning = match kind {
        Kind::Orphaned => "A child goes with its replaced or deleted parent.",
        Kind::Stripped => "An update of the parent removes the child.",
        Kind::Blocked => "A child holds the parent, so the change fails.",
    };
    html! {
        <div class={Tone::of_kind(kind).word()}>
            <dt>{ format!("{} {}", kind.symbol(), kind.word()) }</dt>
            <dd>{ meaning }</dd>
        </div>
    }
}
