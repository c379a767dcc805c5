//! The Diff view.

use gloo::render::request_animation_frame;
use orphanmap_layout::panels::sheet::{Content, SheetRow};
use orphanmap_page::protocol::Picture;
use yew::prelude::*;

use super::prose::{aside, breakable, sentence};
use super::windowed::Windowed;
use super::{Tools, diff};
use crate::focus::key_of;
use crate::scrolling;
use crate::state::Shared;

const ROW_HEIGHT: usize = 22;
/// So many rows are laid out together, once they come near the screen.
const STRETCH: usize = 40;

#[derive(Properties, PartialEq)]
pub struct SheetProps {
    pub tools: Tools,
    pub picture: Shared<Picture>,
    pub framing: u32,
}

#[component]
pub fn SheetView(SheetProps { tools, picture, framing }: &SheetProps) -> Html {
    let pane = use_node_ref();
    let selected = picture.selected().map(|details| details.resource);
    use_effect_with((selected, *framing, pane.clone()), |(.., pane)| {
        // It measures, which now would lay all the rows out within the task that made them.
        let pane = pane.clone();
        let frame =
            request_animation_frame(move |_| _ = pane.cast().and_then(|pane| scrolling::to_selection_in(&pane)));
        || drop(frame)
    });
    let Some(sheet) = &picture.sheet else { return html!() };
    let rows = Vec::from_iter(sheet.rows.iter().zip(sheet.window.range()));
    let stretch = |rows: &[(&SheetRow, usize)]| {
        // As a property, since the page's policy drops a style attribute.
        let (number, height) = (rows[0].1 / STRETCH, format!("--height:{}px", rows.len() * ROW_HEIGHT));
        html!(<div key={number} class="stretch" ~style={height}>{ for rows.iter().map(|(each, at)| row(tools, each, *at)) }</div>)
    };
    html! {
        <div class="sheet" ref={pane} tabindex="0" role="group" aria-label="Diff">
            if !sheet.has_values {
                { aside("This report was stored without diffs, so it only names what changes. Make it with `--diffs` for the values.") }
            }
            <Windowed tools={tools.clone()} window={sheet.window.clone()} row_height={ROW_HEIGHT}>
                <div>{ for rows.chunk_by(|a, b| a.1 / STRETCH == b.1 / STRETCH).map(stretch) }</div>
            </Windowed>
            if sheet.rows.is_empty() {
                { aside(if picture.filtering.is_some() { "Nothing in this view matches." } else { "Nothing changes." }) }
            }
        </div>
    }
}

fn row(tools: &Tools, SheetRow { is_follower, content }: &SheetRow, at: usize) -> Html {
    let (class, inside) = match content {
        Content::Heading { text, total, toggle } => {
            ("section", super::list::heading(tools, text, Some(*total), toggle))
        }
        Content::Title { text, tone, flags } => (
            "edit",
            html! {
                <h4 class={tone.word()}>
                    { is_follower.then(|| html!(<span class="muted">{ "because of that, " }</span>)) }
                    <span>{ text }</span>
                    { for flags.iter().map(|flag| html!(<>{ " " }<span class="flag">{ "⚠ " }{ flag }</span></>)) }
                </h4>
            },
        ),
        Content::Subject { name, act: Some(act), is_selected } => {
            let (class, current) = (classes!(is_selected.then_some("selected")), is_selected.then_some("true"));
            (
                "subject",
                html!(<button {class} aria-current={current} data-key={key_of(act)} onclick={tools.acting(act)}>{ breakable(name) }</button>),
            )
        }
        Content::Subject { name, .. } => ("subject", html!(<span>{ breakable(name) }</span>)),
        Content::More(text, act) => {
            ("more", html!(<button class="link" data-key={key_of(act)} onclick={tools.acting(act)}>{ text }</button>))
        }
        Content::Remark(text, tone) => ("remark", html!(<p class={tone.word()}>{ sentence(text) }</p>)),
        Content::Line(line) => ("lines", diff::line(line)),
    };
    html!(<div key={at} class={classes!(class, is_follower.then_some("follower"))}>{ inside }</div>)
}
