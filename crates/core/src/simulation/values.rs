//! Questions about a resource's values that each of its many edges asks.

use std::rc::Rc;

use super::cache::Side;
use super::world::World;
use crate::plan::Id;
use crate::sort::SmallSort;
use crate::value::Texts;

/// The texts at the path, in lower case and sorted.
pub fn texts_at(world: &World, id: Id, side: Side, path: &[String]) -> Rc<[String]> {
    let resource = &world.plans.resources[id];
    let gather = || {
        let mut texts = Texts::new();
        if side == Side::Before { &resource.before } else { resource.after() }.texts(path, &mut texts);
        let mut texts: Vec<String> = texts.iter().map(|text| text.to_ascii_lowercase()).collect();
        texts.order();
        texts.into()
    };
    Rc::clone(world.cache.borrow_mut().texts.entry((id, side, path.to_vec())).or_insert_with(gather))
}

pub fn has_text_at(world: &World, id: Id, side: Side, path: &[String], text: &str) -> bool {
    texts_at(world, id, side, path).binary_search(&text.to_ascii_lowercase()).is_ok()
}

/// Whether the attribute gets another value, known or not.
pub fn attribute_changes(world: &World, id: Id, name: &str) -> bool {
    let resource = &world.plans.resources[id];
    let differs = || resource.unknown.get(name).marks_any() || resource.before.get(name) != resource.after().get(name);
    resource.action.changes()
        && *world.cache.borrow_mut().differences.entry((id, name.to_owned())).or_insert_with(differs)
}
