//! The scene, drawn, with its views and its zoom.

use orphanmap_layout::View;
use orphanmap_layout::draw::{Palette, Shape, shapes};
use orphanmap_layout::scene::Emphasis;
use orphanmap_wasm::protocol::Picture;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;
use yew::virtual_dom::VTag;

use super::Tools;
use super::stage::{STEP, Stage};
use crate::camera::Camera;
use crate::message::Message;
use crate::state::Shared;

#[derive(Properties, PartialEq)]
pub struct GraphProps {
    pub tools: Tools,
    pub picture: Shared<Picture>,
    pub framing: u32,
}

#[component]
pub fn Graph(GraphProps { tools, picture, framing }: &GraphProps) -> Html {
    let stage = use_memo((), |()| Stage::default());
    let scene = &picture.scene;
    {
        let (stage, is_standalone) = (stage.clone(), tools.host.is_standalone());
        use_effect_with((), move |()| {
            let listeners = stage.listen(is_standalone);
            || drop(listeners)
        });
    }
    {
        let stage = stage.clone();
        let selection = picture.details.as_ref().filter(|details| details.is_selected).map(|details| details.resource);
        let selected = scene.nodes.iter().find(|node| node.emphasis == Emphasis::Selected).map(|node| node.rect);
        let (size, framing) = ((scene.width, scene.height), *framing);
        use_effect(move || stage.follow(size, framing, selection.zip(selected)));
    }
    let view = |view: View| html!(<button aria-pressed={(view == picture.view).to_string()} onclick={tools.on(move || Message::SetView(view))}>{ view.title() }</button>);
    let moving = |action: fn(&mut Camera)| {
        let stage = stage.clone();
        move |_| stage.move_camera(action)
    };
    let root = tools.host.root.clone();
    let skip = move |_| {
        _ = root.query_selector(".details").ok().flatten().map(|panel| panel.unchecked_ref::<HtmlElement>().focus())
    };
    html! {
        // As a property, since the page's policy drops a style attribute.
        <div class="graph" ~style={format!("--scene-height:{}px", scene.height)}>
            <div class="toolbar">
                <div class="views" role="group" aria-label="View">{ for View::ALL.map(view) }</div>
                <button aria-label="Zoom out" onclick={moving(|camera| camera.zoom_on_middle(1.0 / STEP))}>{ "−" }</button>
                <button aria-label="Zoom in" onclick={moving(|camera| camera.zoom_on_middle(STEP))}>{ "+" }</button>
                <button onclick={moving(Camera::fit)}>{ "Fit" }</button>
                <button class="skip" onclick={skip}>{ "Skip to the details" }</button>
            </div>
            <div class="stage" ref={stage.viewport.clone()} tabindex="0" role="group"
                aria-label="Graph. Arrow keys pan, plus and minus zoom, 0 fits.">
                <svg><g ref={stage.canvas.clone()}>{ element(tools, shapes(scene, Palette::Variables)) }</g></svg>
                if let Some(message) = &scene.message {
                    <p class="empty">{ message }</p>
                }
            </div>
        </div>
    }
}

fn element(tools: &Tools, shape: Shape) -> Html {
    let mut tag = VTag::new(shape.tag);
    shape.attributes.into_iter().for_each(|(name, value)| tag.add_attribute(name, value));
    if let Some(act) = &shape.act {
        tag.add_attribute("role", "button");
        tag.add_attribute("tabindex", "0");
        tag.add_listener(std::rc::Rc::new(yew::html::onclick::Wrapper::new(tools.acting(act))));
    }
    if !shape.text.is_empty() {
        tag.add_child(shape.text.into());
    }
    shape.children.into_iter().for_each(|child| tag.add_child(element(tools, child)));
    tag.into()
}
