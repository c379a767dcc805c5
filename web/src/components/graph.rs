//! The views, and the scene or the document that the chosen one shows.

use std::collections::BTreeSet;
use std::rc::Rc;

use orphanmap_core::sort::Gather;
use orphanmap_layout::scene::{EdgeKind, Scene};
use orphanmap_layout::{Filter, View};
use orphanmap_page::protocol::Picture;
use yew::prelude::*;

use super::Tools;
use super::drawing::Drawing;
use super::prose::sentence;
use super::sheet::SheetView;
use super::stage::{STEP, Stage};
use crate::camera::Camera;
use crate::message::Event;
use crate::state::Shared;

#[derive(Properties, PartialEq)]
pub struct GraphProps {
    pub tools: Tools,
    pub picture: Shared<Picture>,
    pub framing: u32,
    /// How much of the scene is drawn.
    pub batches: usize,
}

#[component]
pub fn Graph(GraphProps { tools, picture, framing, batches }: &GraphProps) -> Html {
    let stage = use_memo((), |()| Stage::default());
    let (scene, is_drawn) = (&picture.scene, picture.sheet.is_none());
    {
        let (stage, takes_wheel) = (stage.clone(), !tools.host.is_guest());
        use_effect_with(is_drawn, move |_| {
            let listeners = stage.clone().listen(takes_wheel);
            move || {
                drop(listeners);
                stage.forget();
            }
        });
    }
    let drawing = use_memo(picture.clone(), |picture| Drawing::of(&picture.scene));
    {
        let (stage, drawing, runtime) = (stage.clone(), drawing.clone(), tools.host.runtime.clone());
        use_effect_with((picture.clone(), *framing, *batches), move |(picture, framing, batches)| {
            if *batches > 0 {
                stage.show(picture, *framing, |parent, canvas| drawing.draw_batch(&runtime, parent, canvas, *batches));
            }
        });
    }
    let click = tools.send.filter_reform(move |event: MouseEvent| {
        Some(Event::Act(drawing.act_at(&event.target_dyn_into()?)?.clone()).into())
    });
    let view = |view: View| html!(<button aria-pressed={(view == picture.view).to_string()} onclick={tools.on(move || Event::SetView(view))}>{ view.title() }</button>);
    html! {
        <div class="graph">
            <div class="toolbar">
                <div class="views" role="group" aria-label="View">{ for View::ALL.map(view) }</div>
                <div class="controls">
                    { (scene.wave_count > 0).then(|| stepper(tools, scene)) }
                    { is_drawn.then(|| zoom(&stage)) }
                </div>
                <button class="skip" onclick={tools.focusing(&[".list [tabindex='0']", ".search"])}>{ "Skip to the list" }</button>
            </div>
            if let Some(filtering) = &picture.filtering {
                <p class="filtering">
                    <span>{ sentence(filtering) }</span>
                    <button class="link" onclick={tools.on(|| Event::SetFilter(Filter::default()))}>{ "Show all" }</button>
                </p>
            }
            <p class="caption" aria-live="polite">{ scene.caption.clone() }</p>
            if is_drawn {
                <div class="stage" ref={stage.viewport.clone()} tabindex="0" role="group"
                    aria-label="Graph. Arrow keys pan, plus and minus zoom, 0 fits.">
                    <svg onclick={move |event| _ = click.emit(event)}><g ref={stage.canvas.clone()} /></svg>
                    if let Some(message) = &scene.message {
                        <p class="empty">{ message }</p>
                    }
                    { legend(scene) }
                </div>
            } else {
                <SheetView tools={tools.clone()} picture={picture.clone()} framing={*framing} />
            }
        </div>
    }
}

fn zoom(stage: &Rc<Stage>) -> Html {
    let moving = |action: fn(&mut Camera)| {
        let stage = stage.clone();
        move |_| stage.move_camera(action)
    };
    html! {
        <>
            <button aria-label="Zoom out" onclick={moving(|camera| camera.zoom_on_middle(1.0 / STEP))}>{ "−" }</button>
            <button aria-label="Zoom in" onclick={moving(|camera| camera.zoom_on_middle(STEP))}>{ "+" }</button>
            <button onclick={moving(Camera::fit)}>{ "Fit" }</button>
        </>
    }
}

/// Before the first wave and after the last, the whole apply is shown.
fn stepper(tools: &Tools, scene: &Scene) -> Html {
    let go = |wave: usize| {
        let wave = (1..=scene.wave_count).contains(&wave).then_some(wave);
        tools.on(move || Event::SetWave(wave))
    };
    let (back, words, next) = match scene.current_wave {
        None => (scene.wave_count, "Step through", 1),
        Some(wave) => (wave - 1, if wave == scene.wave_count { "Show all waves" } else { "Next wave" }, wave + 1),
    };
    html! {
        <>
            <button aria-label="Previous wave" onclick={go(back)}>{ "‹" }</button>
            <button class="next" onclick={go(next)}>{ words }<span aria-hidden="true">{ " ›" }</span></button>
        </>
    }
}

fn legend(scene: &Scene) -> Option<Html> {
    let kinds = scene.edges.iter().map(|edge| edge.kind).gather::<BTreeSet<_>>();
    let entry = |kind: &EdgeKind| {
        let words = match kind {
            EdgeKind::Pair => "the same object",
            EdgeKind::Race => "a race",
            EdgeKind::Cause => "changes because of it",
            EdgeKind::Order => "then",
            EdgeKind::Link => "link",
            EdgeKind::Harm => return None,
        };
        Some(html!(<span class={kind.word()}>{ words }</span>))
    };
    let entries = Vec::from_iter(kinds.iter().filter_map(entry));
    (entries.len() > 1).then(|| html!(<p class="legend" aria-hidden="true">{ for entries }</p>))
}
