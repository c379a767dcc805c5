//! The plan in a sentence.

use orphanmap_core::Kind;
use orphanmap_core::report::Level;
use orphanmap_core::text::number;
use orphanmap_layout::{Filter, Tone};
use orphanmap_wasm::protocol::{Command, Picture};
use yew::prelude::*;

use super::Tools;
use super::prose::sentence;
use crate::message::Message;

pub fn verdict(tools: &Tools, picture: &Picture, filter: &Filter) -> Html {
    let verdict = &picture.summary.verdict;
    let level = match verdict.level {
        Level::Damage => "damage",
        Level::Incomplete => "incomplete",
        Level::NoneFound if picture.summary.is_reassuring => "none-found",
        Level::NoneFound => "losing",
    };
    let chip = |kind: Kind| {
        let is_chosen = filter.kind == Some(kind);
        let next = Filter { kind: (!is_chosen).then_some(kind), ..filter.clone() };
        let word = if kind == Kind::Blocked { "blocking" } else { kind.word() };
        html! {
            <button class={classes!("chip", Tone::of_kind(kind).word())} aria-pressed={is_chosen.to_string()} title="Show only these"
                onclick={tools.on(move || Message::SetFilter(next.clone()))}>
                { format!("{} {} {word}", kind.symbol(), number(verdict.counts.of(kind))) }
            </button>
        }
    };
    let remark = |class: &'static str| move |text: &String| html!(<><span {class}>{ sentence(text) }</span>{ " " }</>);
    html! {
        <div class="verdict">
            <div class="sentences" aria-live="polite">
                <h2>{ sentence(&verdict.announced) }{ " " }<span class={level}>{ sentence(&verdict.hidden) }</span></h2>
                if !(verdict.losses.is_empty() && verdict.caveats.is_empty()) {
                    <p>{ for verdict.losses.iter().map(remark("loss")) }{ for verdict.caveats.iter().map(remark("muted")) }</p>
                }
                if verdict.level != Level::Damage {
                    <p class="muted">{ &verdict.checked }</p>
                }
            </div>
            <div class="chips">
                { for Kind::ALL.into_iter().filter(|kind| verdict.counts.of(*kind) > 0).map(chip) }
                if picture.summary.is_what_if && !picture.is_stored {
                    <button onclick={tools.on(|| Message::Command(Command::StopSupposing))}>{ "Back to the plan" }</button>
                }
            </div>
        </div>
    }
}
