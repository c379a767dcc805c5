//! The graph, positioned. `damage` and `modules` build an outline, `unfold` picks what of it is shown,
//! and `tree` and `grid` place that.

mod block;
mod cards;
mod damage;
mod grid;
mod model;
mod modules;
mod outline;
mod tree;
mod unfold;

pub use model::*;

use crate::{Atlas, Folds, View};

/// Keeps a scene quick to draw, whatever the plan's size.
pub const MOST_NODES: usize = 500;

const NARROWEST: i32 = 300;

pub fn arrange(atlas: &Atlas, folds: &mut Folds) -> Scene {
    let mut outline = if atlas.view == View::Damage { damage::outline(atlas) } else { modules::outline(atlas) };
    if outline.items[0].children.is_empty() {
        return Scene { message: Some(why_empty(atlas).to_owned()), ..Scene::default() };
    }
    outline.add_up(atlas);
    let shown = unfold::unfold(&outline, folds);
    let cards = cards::Cards { atlas, outline: &outline };
    let width = atlas.lens.width.max(NARROWEST);
    if atlas.view == View::Damage { tree::place(&cards, &shown, width) } else { grid::place(&cards, &shown, width) }
}

fn why_empty(atlas: &Atlas) -> &'static str {
    match atlas.view {
        _ if atlas.is_filtered() => "Nothing in this view matches.",
        View::Damage => "No hidden damage to draw.",
        View::Changes => "Nothing changes.",
        View::Everything => "There are no resources.",
    }
}
