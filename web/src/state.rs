//! What the components draw.

use std::rc::Rc;

use orphanmap_core::Use;
use orphanmap_core::text::printable;
use orphanmap_page::files::Giver;
use orphanmap_page::protocol::{KnownRules, Picture, Progress};
use orphanmap_page::{Page, Place};
use orphanmap_wasm::protocol::Content;

use crate::rounds::Drawn;

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub picture: Option<Shared<Picture>>,
    pub place: Place,
    pub framing: u32,
    pub drawn: Drawn,
    pub progress: Option<Progress>,
    pub errors: Vec<String>,
    pub inputs: Vec<Input>,
    /// Closing returns to what the author gave.
    pub has_home: bool,
    pub is_dragging: bool,
    pub exports_diffs: bool,
    /// The room that a scene has, in pixels.
    pub width: i32,
    /// The worker owes a picture or an export, or the scene is not all drawn.
    pub is_busy: bool,
    /// What the rules panel is open on, and the answer.
    pub rules: Option<(String, Option<Shared<KnownRules>>)>,
}

#[derive(Clone, PartialEq)]
pub struct Input {
    pub id: u32,
    pub name: String,
    pub giver: Giver,
    pub used_as: Option<Use>,
    /// For a file of source, a number that all have that came with it.
    pub tree: Option<u32>,
}

impl State {
    pub fn of(page: &Page<Content>) -> Self {
        let listed = page.inputs().iter().map(|input| Input {
            id: input.id,
            name: printable(&input.upload.name).into_owned(),
            giver: input.giver.clone(),
            used_as: input.used_as.clone(),
            tree: input.upload.tree(),
        });
        Self {
            picture: page.picture().cloned().map(Shared),
            place: page.sight().place.clone(),
            framing: page.framing(),
            width: page.sight().width,
            progress: page.progress(),
            errors: page.errors().to_vec(),
            inputs: listed.collect(),
            has_home: page.has_home(),
            ..Self::default()
        }
    }

    pub fn has_only_authors_inputs(&self) -> bool {
        self.inputs.iter().all(|input| input.giver == Giver::Author)
    }
}

/// Compared by identity, since a picture is large and never changes.
pub struct Shared<T>(pub Rc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
