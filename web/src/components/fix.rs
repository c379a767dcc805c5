//! Fixes, and code that is ready to copy.

use gloo::timers::callback::Timeout;
use orphanmap_core::Fix;
use orphanmap_core::text::count;
use orphanmap_page::protocol::Command;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::Tools;
use super::prose::{aside, paragraph, sentence};
use crate::message::Event;

/// The button copies all of it.
const MOST_LINES: usize = 16;
const PATCH: &str = "the patch";

pub fn fixes(tools: &Tools, fixes: &[Fix], shows_powershell: bool) -> Html {
    let snippet =
        |text: &str, name: &'static str| html!(<Snippet tools={tools.clone()} text={text.to_owned()} {name} />);
    let one = |fix: &Fix| {
        let [command, saving] = fix.commands(shows_powershell);
        html! {
            <div class="fix">
                <p><b>{ sentence(&fix.title) }</b></p>
                if let Some(patch) = &fix.patch {
                    { snippet(patch, PATCH) }
                } else {
                    { fix.place_sentence().map(paragraph) }
                    { fix.hcl.as_deref().map(|hcl| snippet(hcl, "the HCL")) }
                }
                { command.map(|command| snippet(command, "the command")) }
                { saving.map(|command| html!(<>{ paragraph(Fix::FOR_SAVED_PLANS) }{ snippet(command, "the command that saves a plan") }</>)) }
                if fix.own_powershell().is_some() {
                    <button class="link" onclick={tools.on(|| Event::Command(Command::ToggleShell))}>
                        { if shows_powershell { "Show it for sh" } else { "Show it for PowerShell" } }
                    </button>
                }
                { aside(fix.caution()) }
            </div>
        }
    };
    let under_headings = |fixes: &[&Fix]| -> Html {
        let section =
            |alike: &[&Fix]| html!(<><h4>{ alike[0].heading() }</h4>{ for alike.iter().copied().map(one) }</>);
        fixes.chunk_by(|a, b| a.heading() == b.heading()).map(section).collect()
    };
    let (first, others) = Fix::ranked(fixes);
    html! {
        <>
            { under_headings(&first) }
            if !others.is_empty() {
                <details class="other-fixes"><summary>{ count(others.len(), "other fix") }</summary>{ under_headings(&others) }</details>
            }
        </>
    }
}

pub fn accept(tools: &Tools, snippet: &str) -> Html {
    html! {
        <details class="accept">
            <summary>{ "Accept it" }</summary>
            <Snippet tools={tools.clone()} text={snippet.to_owned()} name="the accept" />
            { aside("Put this in a `.toml` file, and drop that here or give it to `--rules`. Add `expires = YYYY-MM-DD` for a last day.") }
        </details>
    }
}

#[derive(Properties, PartialEq)]
pub struct SnippetProps {
    pub tools: Tools,
    pub text: AttrValue,
    /// Completes "Copy …".
    pub name: &'static str,
}

#[component]
pub fn Snippet(SnippetProps { tools, text, name }: &SnippetProps) -> Html {
    let lines: Vec<&str> = text.lines().collect();
    let line = |text: &&str| {
        let class = match text.get(..1).filter(|_| *name == PATCH) {
            _ if *name == PATCH && ["--- ", "+++ ", "@@"].iter().any(|start| text.starts_with(start)) => Some("muted"),
            Some("+") => Some("added"),
            Some("-") => Some("removed"),
            _ => None,
        };
        html!(<span {class}>{ *text }{ "\n" }</span>)
    };
    let shown = &lines[..lines.len().min(MOST_LINES)];
    html! {
        <div class="snippet">
            <CopyButton tools={tools.clone()} text={text.clone()} name={*name} />
            <pre class="code">{ if *name == PATCH { shown.iter().map(line).collect() } else { Html::from(shown.join("\n")) } }</pre>
            if lines.len() > MOST_LINES {
                <p class="muted">{ format!("… and {}, which Copy includes", count(lines.len() - MOST_LINES, "more line")) }</p>
            }
        </div>
    }
}

#[component]
pub fn CopyButton(SnippetProps { tools, text, name }: &SnippetProps) -> Html {
    let outcome = use_state(|| None);
    let onclick = {
        let (runtime, text, outcome) = (tools.host.runtime.clone(), text.clone(), outcome.clone());
        move |_| {
            let (copying, outcome) = (JsFuture::from(runtime.copy_text(&text)), outcome.clone());
            spawn_local(async move {
                outcome.set(Some(if copying.await.is_ok() { "Copied" } else { "Not allowed" }));
                Timeout::new(1500, move || outcome.set(None)).forget();
            });
        }
    };
    let label = outcome.is_none().then(|| format!("Copy {name}"));
    html!(<button class="copy" aria-label={label} aria-live="polite" {onclick}>{ outcome.unwrap_or("Copy") }</button>)
}
