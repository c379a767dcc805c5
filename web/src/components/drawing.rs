//! A scene as SVG elements, which `runtime/shapes.js` makes. A large one takes several rounds, so that none holds the
//! page up.

use orphanmap_layout::Act;
use orphanmap_layout::draw::{Palette, Shape, shapes};
use orphanmap_layout::scene::Scene;
use serde::{Serialize, Serializer};
use web_sys::Element;

use crate::focus::key_of;
use crate::host::Runtime;

/// Nodes in one round.
const BATCH: usize = 100;

fn size_of(scene: &Scene) -> usize {
    scene.nodes.len().max(scene.edges.len()).max(scene.frames.len())
}

pub fn batches_for(scene: &Scene) -> usize {
    size_of(scene).div_ceil(BATCH).max(1)
}

pub struct Drawing {
    /// Its children are layers.
    whole: Shape,
    size: usize,
}

impl Drawing {
    /// Its nodes are buttons.
    pub fn of(scene: &Scene) -> Self {
        let mut whole = shapes(scene, Palette::Variables);
        for shape in whole.children.iter_mut().flat_map(|layer| &mut layer.children) {
            let Some(key) = shape.act.as_ref().map(key_of) else { continue };
            shape.attributes.extend([("role", "button".to_owned()), ("tabindex", "0".to_owned()), ("data-key", key)]);
        }
        Self { whole, size: size_of(scene) }
    }

    /// It is only a picture, and stands for no resource.
    pub fn still(scene: &Scene) -> Self {
        fn strip(shape: &mut Shape) {
            shape.attributes.retain(|(name, _)| !name.starts_with("data-") && *name != "class");
            shape.children.iter_mut().for_each(strip);
        }
        let mut whole = shapes(scene, Palette::Variables);
        strip(&mut whole);
        Self { whole, size: size_of(scene) }
    }

    /// As much of it as so many batches hold.
    pub fn draw(&self, runtime: &Runtime, parent: &Element, batches: usize) {
        let most = batches * BATCH;
        let start_of = |layer| -> Described {
            let Described(tag, attributes, text, Shapes(all)) = Described::of(layer);
            let count = most.max(all.len() * most / self.size.max(1));
            Described(tag, attributes, text, Shapes(all.get(..count).unwrap_or(all)))
        };
        let layers = Vec::from_iter(self.whole.children.iter().map(start_of));
        let whole = (self.whole.tag, &self.whole.attributes, "", layers);
        runtime.draw_shapes(parent, &serde_json::to_string(&[whole]).unwrap_or_default());
    }

    /// What a click on this element does.
    pub fn act_at(&self, target: &Element) -> Option<&Act> {
        let key = target.closest("[data-key]").ok()??.get_attribute("data-key")?;
        let shapes = self.whole.children.iter().flat_map(|layer| &layer.children);
        shapes.filter_map(|shape| shape.act.as_ref()).find(|act| key_of(act) == key)
    }
}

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
