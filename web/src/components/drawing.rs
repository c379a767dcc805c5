//! A scene as SVG elements. A large one takes several rounds, so that none holds the page up.

use std::rc::Rc;

use orphanmap_layout::draw::{Palette, Shape, shapes};
use orphanmap_layout::scene::Scene;
use orphanmap_page::protocol::Picture;
use yew::prelude::*;
use yew::virtual_dom::VTag;

use super::Tools;
use crate::focus;
use crate::state::Shared;

/// Of each layer, in one round.
const BATCH: usize = 28;

pub fn rounds_for(scene: &Scene) -> usize {
    scene.nodes.len().max(scene.edges.len()).max(scene.frames.len()).div_ceil(BATCH).max(1)
}

#[derive(Properties, PartialEq)]
pub struct DrawingProps {
    pub tools: Tools,
    pub picture: Shared<Picture>,
    /// How many of them are drawn.
    pub rounds: usize,
}

#[component]
pub fn Drawing(DrawingProps { tools, picture, rounds }: &DrawingProps) -> Html {
    let parts = use_memo(picture.clone(), |picture| {
        let mut whole = shapes(&picture.scene, Palette::Variables);
        let cut = |mut layer: Shape| {
            let size = layer.children.len().div_ceil(rounds_for(&picture.scene)).max(BATCH);
            let mut rest = std::mem::take(&mut layer.children).into_iter();
            let batches = std::iter::repeat_with(|| Rc::new(Vec::from_iter(rest.by_ref().take(size))));
            (layer, Vec::from_iter(batches.take_while(|batch| !batch.is_empty())))
        };
        let layers = Vec::from_iter(std::mem::take(&mut whole.children).into_iter().map(cut));
        (whole, layers)
    });
    let mut whole = tag(Some(tools), &parts.0);
    for (layer, batches) in &parts.1 {
        let mut layer = tag(Some(tools), layer);
        layer.add_children(batches.iter().take(*rounds).map(|shapes| html!(<Batch tools={tools.clone()} {shapes} />)));
        whole.add_child(layer.into());
    }
    whole.into()
}

#[derive(Properties, PartialEq)]
struct BatchProps {
    tools: Tools,
    shapes: Rc<Vec<Shape>>,
}

/// A new picture leaves it alone if its shapes are the same.
#[component]
fn Batch(BatchProps { tools, shapes }: &BatchProps) -> Html {
    shapes.iter().map(|shape| Html::from(tag(Some(tools), shape))).collect()
}

/// Without tools it is only a picture, and stands for no resource.
pub fn tag(tools: Option<&Tools>, shape: &Shape) -> VTag {
    let mut own = VTag::new(shape.tag);
    let attributes =
        shape.attributes.iter().filter(|(name, _)| tools.is_some() || !(name.starts_with("data-") || *name == "class"));
    attributes.for_each(|(name, value)| own.add_attribute(name, Rc::<str>::from(value.as_str())));
    if let Some((tools, act)) = tools.zip(shape.act.as_ref()) {
        own.add_attribute("role", "button");
        own.add_attribute("tabindex", "0");
        own.add_attribute("data-key", focus::key_of(act));
        own.add_listener(Rc::new(yew::html::onclick::Wrapper::new(tools.acting(act))));
    }
    if !shape.text.is_empty() {
        own.add_child(shape.text.as_str().into());
    }
    shape.children.iter().for_each(|child| own.add_child(tag(tools, child).into()));
    own
}
