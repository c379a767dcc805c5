//! What is loaded, and the ways in and out.

use orphanmap_page::Joining;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::Tools;
use crate::export::Export;
use crate::intake;
use crate::message::{Event, Message};

#[derive(Properties, PartialEq)]
pub struct HeaderProps {
    pub tools: Tools,
    pub loaded: Option<AttrValue>,
    /// Where Close leads, if there is anything to close.
    pub closing: Option<&'static str>,
    pub exports_diffs: bool,
    pub has_patch: bool,
    /// The list of inputs.
    pub children: Html,
}

/// A button that opens one of the header's file inputs.
pub fn picker(tools: &Tools, input: &'static str) -> Callback<MouseEvent> {
    let root = tools.host.root.clone();
    Callback::from(move |_| {
        if let Ok(Some(input)) = root.query_selector(&format!("input[name={input}]")) {
            input.unchecked_ref::<HtmlElement>().click();
        }
    })
}

fn chosen(tools: &Tools, joining: Joining) -> Callback<web_sys::Event> {
    let send = tools.send.clone();
    Callback::from(move |event: web_sys::Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(files) = input.files().filter(|files| files.length() > 0) {
            send.emit(Event::Given(joining, intake::from_list(Some(files))).into());
            // So that the same file, edited, can be chosen again.
            input.set_value("");
        }
    })
}

#[component]
pub fn Header(HeaderProps { tools, loaded, closing, exports_diffs, has_patch, children }: &HeaderProps) -> Html {
    let host = tools.host.clone();
    let export = |export: Export| entry(export.words(), tools.on(move || Message::Export(export)));
    html! {
        <div class="header">
            <input type="file" name="open" multiple=true hidden=true onchange={chosen(tools, Joining::Open)} />
            <input type="file" name="add" multiple=true hidden=true onchange={chosen(tools, Joining::Add)} />
            <input type="file" name="baseline" multiple=true hidden=true onchange={chosen(tools, Joining::Baseline)} />
            <input type="file" name="folder" webkitdirectory=true hidden=true onchange={chosen(tools, Joining::Open)} />
            if host.is_standalone() {
                <h1 class="brand">{ "orphanmap" }</h1>
            } else {
                <span class="brand">{ "orphanmap" }</span>
            }
            <span class="loaded" title={loaded.clone()}>{ loaded.clone() }</span>
            <>{ children.clone() }</>
            <span class="promise">{ "Nothing leaves this page" }</span>
            <div class="actions">
                if loaded.is_some() {
                    <Menu title="Open">
                        { entry(("Open another plan", "in place of this one"), picker(tools, "open")) }
                        { entry(("Add plan", "another workspace, a state, rules, source or a lock file"), picker(tools, "add")) }
                        { entry(("Open a folder", "every plan in it, or the source of this one"), picker(tools, "folder")) }
                        { entry(("Compare with the approved plan", "its JSON, or its report with diffs"), picker(tools, "baseline")) }
                        { closing.map(|purpose| entry(("Close", purpose), tools.on(|| Event::Close))) }
                    </Menu>
                    <Menu title="Export">
                        <>{ for Export::ALL.into_iter().filter(|each| *has_patch || *each != Export::Patch).map(export) }</>
                        // The menu stays open, for the export that this is about.
                        <label onclick={|event: MouseEvent| event.stop_propagation()}>
                            <input type="checkbox" checked={*exports_diffs} onchange={tools.on(|| Message::ToggleExportedDiffs)} />
                            <b>{ "Include the diffs" }</b>{ " " }<span class="muted">{ "secrets are hidden, and all other values shown" }</span>
                        </label>
                    </Menu>
                }
                <button onclick={tools.on(|| Message::Rules(Some(String::new())))}>{ "Rules" }</button>
                if host.is_standalone() {
                    <button aria-label="Switch theme" title="Switch theme" onclick={move |_| host.switch_theme()}>{ "◐" }</button>
                }
            </div>
        </div>
    }
}

fn entry((name, purpose): (&str, &str), onclick: Callback<MouseEvent>) -> Html {
    html!(<button {onclick}><b>{ name }</b>{ " " }<span class="muted">{ purpose }</span></button>)
}

#[derive(Properties, PartialEq)]
struct MenuProps {
    title: AttrValue,
    children: Html,
}

#[component]
fn Menu(MenuProps { title, children }: &MenuProps) -> Html {
    let (is_open, menu, opener) = (use_state_eq(|| false), use_node_ref(), use_node_ref());
    let close = {
        let (is_open, opener) = (is_open.clone(), opener.clone());
        Callback::from(move |()| {
            opener.cast::<HtmlElement>().map(|opener| opener.focus());
            is_open.set(false);
        })
    };
    let onkeydown = {
        let (close, was_open) = (close.clone(), *is_open);
        move |event: KeyboardEvent| {
            if was_open && event.key() == "Escape" {
                event.prevent_default();
                close.emit(());
            }
        }
    };
    let onfocusout = {
        let (is_open, menu) = (is_open.clone(), menu.clone());
        move |event: FocusEvent| {
            let next = event.related_target().and_then(|target| target.dyn_into::<web_sys::Node>().ok());
            if !menu.cast::<Element>().is_some_and(|menu| menu.contains(next.as_ref())) {
                is_open.set(false);
            }
        }
    };
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        // Safari does not focus a clicked button, so the menu itself takes the focus.
        <div class="menu" ref={menu} tabindex="-1" {onkeydown} {onfocusout}>
            <button ref={opener} aria-expanded={is_open.to_string()} onclick={toggle}>{ title }<span aria-hidden="true">{ " ▾" }</span></button>
            if *is_open {
                <div class="entries" onclick={close.reform(|_| ())}>{ children.clone() }</div>
            }
        </div>
    }
}
