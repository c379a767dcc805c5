//! The list beside the graph, and the rows that the details use too.

use orphanmap_core::text::number;
use orphanmap_layout::panels::Row;
use orphanmap_layout::panels::list::Section;
use orphanmap_layout::scene::Emphasis;
use orphanmap_layout::{Act, Window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::prose::{address, sentence};
use super::windowed::Windowed;
use super::{PictureProps, Tools};
use crate::focus::{all_in, key_of};
use crate::scrolling;

/// In a long list, every row is as high as one with the most lines.
const LINE_HEIGHT: usize = 19;
const ROW_PADDING: usize = 12;

#[component]
pub fn List(PictureProps { tools, picture }: &PictureProps) -> Html {
    let list = use_node_ref();
    let selected = picture.selected().map(|details| details.resource);
    use_effect_with((selected, picture.filtering.clone(), list.clone()), |(selected, _, list)| {
        _ = selected.and_then(|_| scrolling::to_selection_in(&list.cast()?))
    });
    let rove = {
        let list = list.clone();
        move || list.cast::<Element>().iter().for_each(leave_one_tab_stop)
    };
    use_effect(rove.clone());
    html! {
        <div class="list" ref={list} role="group" aria-label="List. Up and Down move in it." tabindex="-1"
            onkeydown={|event| _ = step(&event)} onfocusin={move |_| rove()}>
            <>{ for picture.sections.iter().map(|each| section(tools, each)) }</>
            <p class="keys" aria-hidden="true">{ "↑ ↓ move · Enter selects · Tab: details" }</p>
        </div>
    }
}

fn leave_one_tab_stop(list: &Element) {
    let wanted = ["button:focus", "button.selected", "button.related", "button.row", "button"];
    let stop = wanted.into_iter().find_map(|wanted| list.query_selector(wanted).ok()?);
    for button in all_in(list, "button") {
        let _ = button.set_attribute("tabindex", if Some(&button) == stop.as_ref() { "0" } else { "-1" });
    }
}

fn step(event: &KeyboardEvent) -> Option<()> {
    let current = event.target_dyn_into::<Element>().filter(|_| !(event.alt_key() || event.meta_key()))?;
    let side = current.closest(".side").ok()??;
    let stops = all_in(&side, ".search, .list button");
    let at = stops.iter().position(|stop| *stop == current).unwrap_or(0);
    let next = match event.key().as_str() {
        "ArrowDown" => stops.get(at + 1),
        "ArrowUp" => stops.get(at.saturating_sub(1)),
        "Home" => stops.get(1),
        "End" => stops.last(),
        _ => return None,
    };
    event.prevent_default();
    next?.unchecked_ref::<HtmlElement>().focus().ok()
}

/// It folds what is beneath it.
pub fn heading(tools: &Tools, title: &str, total: Option<usize>, toggle: &Act) -> Html {
    let is_open = matches!(toggle, Act::Fold { open: false, .. });
    html! {
        <h3>
            <button aria-expanded={is_open.to_string()} data-key={key_of(toggle)} onclick={tools.acting(toggle)}>
                <span aria-hidden="true">{ if is_open { "▾ " } else { "▸ " } }</span>
                { title }{ " " }
                <span class="total">{ total.map(number) }</span>
            </button>
        </h3>
    }
}

fn section(tools: &Tools, section: &Section) -> Html {
    html! {
        <div class="section" key={section.title.clone()}>
            { heading(tools, &section.title, section.total, &section.toggle) }
            if let Some(window) = &section.window {
                { rows(tools, &section.rows, window) }
                if section.rows.is_empty() {
                    <p class="muted">{ "None found." }</p>
                }
            }
        </div>
    }
}

pub fn rows(tools: &Tools, rows: &[Row], window: &Window) -> Html {
    let lines = |row: &Row| [&*row.title, &row.address, &row.place].iter().filter(|line| !line.is_empty()).count();
    let row_height = rows.iter().map(lines).max().unwrap_or(1) * LINE_HEIGHT + ROW_PADDING;
    let item = |(each, at): (&Row, usize)| html!(<li key={at} aria-posinset={(at + 1).to_string()} aria-setsize={window.total.to_string()}>{ row(tools, each) }</li>);
    html! {
        <Windowed tools={tools.clone()} window={window.clone()} {row_height}>
            <ul class="rows">{ for rows.iter().zip(window.range()).map(item) }</ul>
        </Windowed>
    }
}

fn row(tools: &Tools, row: &Row) -> Html {
    let content = html! {
        <>
            <span class="title">{ sentence(&row.title) }</span>
            { (!row.address.is_empty()).then(|| address(&row.address)) }
            { (!row.place.is_empty()).then(|| address(&row.place)) }
        </>
    };
    let class = classes!("row", row.tone.word(), row.emphasis.word());
    match &row.act {
        Some(act) => {
            let current = (row.emphasis == Emphasis::Selected).then_some("true");
            html!(<button {class} aria-current={current} data-key={key_of(act)} onclick={tools.acting(act)}>{ content }</button>)
        }
        None => html!(<div {class}>{ content }</div>),
    }
}
