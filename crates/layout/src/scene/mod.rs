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

use crate::{Folds, ShownReport, View};

/// Keeps a scene quick to draw, whatever the plan's size.
pub const MOST_NODES: usize = 500;

const NARROWEST: i32 = 300;

pub fn arrange(shown: &ShownReport, folds: &mut Folds) -> Scene {
    let mut outline = if shown.view == View::Damage { damage::outline(shown) } else { modules::outline(shown) };
    if outline.items[0].children.is_empty() {
        return Scene { message: Some(why_empty(shown).to_owned()), ..Scene::default() };
    }
    outline.add_up(shown);
    let unfolded = unfold::unfold(&outline, folds);
    let cards = cards::Cards { shown, outline: &outline };
    let width = shown.lens.width.max(NARROWEST);
    if shown.view == View::Damage {
        tree::place(&cards, &unfolded, width)
    } else {
        grid::place(&cards, &unfolded, width)
    }
}

fn why_empty(shown: &ShownReport) -> &'static str {
    match shown.view {
        _ if shown.is_filtered() => "Nothing in this view matches.",
        View::Damage => "No hidden damage to draw.",
        View::Changes => "Nothing changes.",
        View::Everything => "There are no resources.",
    }
}
