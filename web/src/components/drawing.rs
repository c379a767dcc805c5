//! A scene as SVG elements, which `runtime/shapes.js` makes. A large one takes several rounds, so that none holds the
//! page up.

use std::rc::Rc;

use orphanmap_layout::Act;
use orphanmap_layout::draw::{Palette, Shape, shapes};
use orphanmap_layout::scene::Scene;
use serde::{Serialize, Serializer};
use web_sys::Element;

use crate::focus::key_of;
use crate::host::Runtime;

/// Nodes in one round.
const BATCH: usize = 60;

pub fn batches_for(scene: &Scene) -> usize {
    scene.nodes.len().max(scene.edges.len()).max(scene.frames.len()).div_ceil(BATCH).max(1)
}

pub struct Drawing {
    /// It holds the layers.
    outer: Shape,
    layers: Vec<Layer>,
    batches: usize,
}

struct Layer {
    outer: Shape,
    shapes: Vec<Rc<Shape>>,
}

/// The shapes that each layer's elements show now.
#[derive(Default)]
pub struct Canvas(Vec<Vec<Rc<Shape>>>);

impl Drawing {
    /// Its nodes are buttons.
    pub fn of(scene: &Scene) -> Self {
        let mut whole = shapes(scene, Palette::Variables);
        for shape in whole.children.iter_mut().flat_map(|layer| &mut layer.children) {
            let Some(key) = shape.act.as_ref().map(key_of) else { continue };
            shape.attributes.extend([("role", "button".to_owned()), ("tabindex", "0".to_owned()), ("data-key", key)]);
        }
        Self::in_batches(whole, batches_for(scene))
    }

    /// It is only a picture, and stands for no resource.
    pub fn still(scene: &Scene) -> Self {
        fn strip(shape: &mut Shape) {
            shape.attributes.retain(|(name, _)| !name.starts_with("data-") && *name != "class");
            shape.children.iter_mut().for_each(strip);
        }
        let mut whole = shapes(scene, Palette::Variables);
        strip(&mut whole);
        Self::in_batches(whole, 1)
    }

    fn in_batches(mut outer: Shape, batches: usize) -> Self {
        let layer = |mut outer: Shape| Layer { shapes: outer.children.drain(..).map(Rc::new).collect(), outer };
        Self { layers: outer.children.drain(..).map(layer).collect(), outer, batches }
    }

    /// Draws the next batch of the shapes that differ from the canvas. After a fold, the first are those beside it.
    ///
    /// The other elements stay for now, so that the scene does not blink. The last batch draws all that is left.
    pub fn draw_batch(&self, runtime: &Runtime, parent: &Element, Canvas(canvas): &mut Canvas, number: usize) {
        canvas.resize(self.layers.len(), Vec::new());
        let most = |layer: &Layer| {
            if number < self.batches { layer.shapes.len().div_ceil(self.batches).max(BATCH) } else { usize::MAX }
        };
        let layers = self.layers.iter().zip(canvas).map(|(layer, shown)| layer.next_batch(shown, most(layer)));
        let batch = (Described::of(&self.outer), Vec::from_iter(layers));
        runtime.draw_shapes(parent, &serde_json::to_string(&batch).unwrap_or_default());
    }

    /// What a click on this element does.
    pub fn act_at(&self, target: &Element) -> Option<&Act> {
        let key = target.closest("[data-key]").ok()??.get_attribute("data-key")?;
        let shapes = self.layers.iter().flat_map(|layer| &layer.shapes);
        shapes.filter_map(|shape| shape.act.as_ref()).find(|act| key_of(act) == key)
    }
}

impl Layer {
    fn next_batch(&self, shown: &mut Vec<Rc<Shape>>, most: usize) -> Batch<'_> {
        shown.truncate(self.shapes.len());
        let mut changes = Vec::new();
        for (at, shape) in self.shapes.iter().enumerate() {
            match shown.get_mut(at) {
                _ if changes.len() == most => break,
                Some(old) if Rc::ptr_eq(old, shape) || old == shape => continue,
                Some(old) => *old = shape.clone(),
                None => shown.push(shape.clone()),
            }
            changes.push((at, Described::of(shape)));
        }
        Batch(Described::of(&self.outer), shown.len(), changes)
    }
}

/// `Batch` in `runtime/shapes.js`.
#[derive(Serialize)]
struct Batch<'s>(Described<'s>, usize, Vec<(usize, Described<'s>)>);

/// `Shape` in `runtime/shapes.js`.
#[derive(Serialize)]
struct Described<'s>(&'s str, &'s [(&'s str, String)], &'s str, Shapes<'s>);

impl<'s> Described<'s> {
    fn of(shape: &'s Shape) -> Self {
        Self(shape.tag, &shape.attributes, &shape.text, Shapes(&shape.children))
    }
}

struct Shapes<'s>(&'s [Shape]);

impl Serialize for Shapes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Described::of))
    }
}
