//! The files that the picture is of, each with its role or its error.

use orphanmap_core::sort::SmallSort;
use orphanmap_core::text::{count, number};
use orphanmap_core::{Prose, Use, prose};
use orphanmap_page::files::Giver;
use yew::prelude::*;

use super::Tools;
use super::prose::sentence;
use crate::message::Event;
use crate::state::Input;

const SHOWN_AT_FIRST: usize = 8;

#[derive(Properties, PartialEq)]
pub struct InputsProps {
    pub tools: Tools,
    pub inputs: Vec<Input>,
}

#[component]
pub fn Inputs(InputsProps { tools, inputs }: &InputsProps) -> Html {
    let shows_all = use_state_eq(|| false);
    let mut inputs = rows(inputs);
    // What needs attention comes first, so that a long list hides only plans that were read.
    inputs.order_by_key(|(input, _)| match input.used_as {
        Some(Use::Failed(_)) => 0,
        Some(Use::Rules) => 1,
        _ => 2,
    });
    let (hidden, all) = (inputs.len().saturating_sub(SHOWN_AT_FIRST), *shows_all);
    let not_used = inputs
        .iter()
        .skip(SHOWN_AT_FIRST)
        .filter(|(input, _)| input.used_as.as_ref().is_some_and(Use::is_none))
        .count();
    let more = match () {
        () if all => "Show fewer".to_owned(),
        () if not_used > 0 => format!("Show {} more, of which {} not used", number(hidden), number(not_used)),
        () => format!("Show {} more", number(hidden)),
    };
    let shown = inputs.into_iter().take(if all { usize::MAX } else { SHOWN_AT_FIRST });
    html! {
        <div class="inputs" role="group" aria-label="Inputs" tabindex="-1">
            <ul>{ for shown.map(|(input, files)| entry(tools, input, files)) }</ul>
            if hidden > 0 {
                <button class="link" aria-expanded={all.to_string()} onclick={move |_| shows_all.set(!all)}>{ more }</button>
            }
        </div>
    }
}

/// Each with how many files it stands for: source that came together has one row, that of a file that is used.
fn rows(inputs: &[Input]) -> Vec<(&Input, usize)> {
    let mut rows = Vec::<(&Input, usize)>::new();
    let mut tree: Option<(u32, usize)> = None;
    for input in inputs {
        match tree.filter(|(batch, _)| Some(*batch) == input.tree) {
            Some((_, at)) if matches!(rows[at].0.used_as, Some(Use::Source(Some(_)))) => rows[at].1 += 1,
            Some((_, at)) => rows[at] = (input, rows[at].1 + 1),
            None => {
                tree = input.tree.zip(Some(rows.len())).or(tree);
                rows.push((input, 1));
            }
        }
    }
    rows
}

fn entry(tools: &Tools, input: &Input, files: usize) -> Html {
    let name = if files > 1 { count(files, "file") } else { input.name.clone() };
    let (class, role) = match &input.used_as {
        Some(Use::Plan(1)) | None => ("", "plan".into()),
        Some(Use::Plan(workspaces)) => ("", Prose::plain(count(*workspaces, "plan"))),
        Some(Use::State) => ("", "state".into()),
        Some(Use::Report) => ("", "stored report".into()),
        Some(Use::Rules) => ("", "rules".into()),
        Some(Use::Baseline) => ("", "approved plan".into()),
        Some(Use::Lock(Some(plan))) => ("", prose!("lock file of {}", plan)),
        Some(Use::Lock(None)) => ("", "lock file, not used without a plan".into()),
        Some(Use::Source(Some(plan))) => ("", prose!("source of {}", plan)),
        Some(Use::SavedPlan(Some(plan))) => ("", prose!("saved plan of {}", plan)),
        Some(Use::Source(None) | Use::SavedPlan(None)) => ("unused", "source, not used for any plan".into()),
        Some(Use::Unused(reason)) => ("unused", prose!("not used: it {}", reason)),
        Some(Use::Failed(problem)) => ("failed", prose!("not read: {}", Prose::read(problem))),
    };
    let id = input.id;
    html! {
        <li key={id} {class}>
            <span><b>{ &name }</b>{ " " }<span class="role">{ sentence(&role) }</span></span>
            if input.giver != Giver::Author {
                <button aria-label={format!("Remove {name}")} title="Remove" onclick={tools.on(move || Event::Remove(id))}>{ "✕" }</button>
            }
        </li>
    }
}
