//! What is known about a type.

use orphanmap_core::catalog::{Evidence, Listed, RuleSummary};
use orphanmap_core::text::count;
use orphanmap_core::{Prose, prose};
use orphanmap_page::protocol::KnownRules;
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::Tools;
use super::prose::{aside, paragraph, source};
use crate::message::Message;
use crate::state::Shared;

#[derive(Properties, PartialEq)]
pub struct RulesProps {
    pub tools: Tools,
    pub type_name: String,
    pub known: Option<Shared<KnownRules>>,
}

#[component]
pub fn RulesPanel(RulesProps { tools, type_name, known }: &RulesProps) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    let oninput = tools
        .send
        .reform(|event: InputEvent| Message::Rules(Some(event.target_unchecked_into::<HtmlInputElement>().value())));
    // Closing it the browser's way gives the focus back.
    let close = {
        let dialog = dialog.clone();
        Callback::from(move |()| dialog.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close))
    };
    // A search field would spend the key on clearing itself.
    let onkeydown = {
        let close = close.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                event.prevent_default();
                close.emit(());
            }
        }
    };
    html! {
        <dialog class="rules" ref={dialog} aria-label="Rules" onclose={tools.on(|| Message::Rules(None))}>
            <div class="bar">
                <input type="search" aria-label="Resource type" placeholder="A resource type, such as aws_s3_bucket, or a rule's id" spellcheck="false"
                    value={type_name.clone()} {oninput} {onkeydown} />
                <button onclick={close.reform(|_| ())}>{ "Close" }</button>
            </div>
            <div class="answer" role="group" aria-label="What is known" tabindex="0">{ known.as_ref().map(|known| answer(tools, known)) }</div>
        </dialog>
    }
}

fn answer(tools: &Tools, KnownRules { rule_count, summary, by_id, similar, left_out }: &KnownRules) -> Html {
    let suggestion = |name: &String| {
        let chosen = name.clone();
        html!(<button onclick={tools.on(move || Message::Rules(Some(chosen.clone())))}>{ name }</button>)
    };
    let side = |title: &str, rules: &[RuleSummary]| {
        (!rules.is_empty()).then(|| html!(<><h3>{ title }</h3>{ for rules.iter().map(rule) }</>))
    };
    let is_unknown =
        summary.as_parent.is_empty() && summary.as_child.is_empty() && similar.is_empty() && by_id.is_empty();
    html! {
        <>
            { for by_id.iter().map(entry) }
            { for summary.facts.iter().map(paragraph) }
            { side("As the parent of", &summary.as_parent) }
            { side("As a child of", &summary.as_child) }
            { is_unknown.then(|| paragraph("No rule names this type. Its dependants are judged by inference, or listed as not judged.")) }
            <div class="similar">{ for similar.iter().map(suggestion) }</div>
            { (*left_out > 0).then(|| aside(prose!("{} more match. Type more of the name to see them.", *left_out))) }
            { aside(prose!("orphanmap knows {}. Drop your own `.toml` file on the page to add to them.", count(*rule_count, "rule"))) }
        </>
    }
}

fn rule(rule: &RuleSummary) -> Html {
    html! {
        <div class="rule">
            { paragraph(Prose::short_list(rule.types.iter().map(Prose::code), 12)) }
            { rule.why.as_ref().map(paragraph) }
            { aside(&rule.behaviour) }
            { aside(named(&rule.id, rule.evidence)) }
            { source(rule.source.as_ref().unwrap_or(&rule.file)) }
        </div>
    }
}

fn named(id: &str, evidence: Option<Evidence>) -> Prose {
    let how = evidence.map(|evidence| prose!(" is {}: {}", evidence.word(), evidence.meaning()));
    prose!("`{}`{}", id, how.unwrap_or_default())
}

fn entry(entry: &Listed) -> Html {
    html! {
        <div class="rule">
            { paragraph(named(&entry.id, entry.evidence)) }
            { for entry.sentences().iter().map(aside) }
            { source(entry.source.as_ref().unwrap_or(&entry.file)) }
        </div>
    }
}
