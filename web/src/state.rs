//! What the components draw.

use std::rc::Rc;

use orphanmap_layout::Lens;
use orphanmap_wasm::protocol::{KnownRules, Picture, Progress};

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub picture: Option<Shared<Picture>>,
    pub lens: Lens,
    /// Changes when the picture is so new that the graph should start over.
    pub framing: u32,
    pub progress: Option<Progress>,
    pub errors: Vec<String>,
    /// The rules files in use, and the lock files that wait for a plan.
    pub companions: Vec<String>,
    pub is_dragging: bool,
    /// The worker owes a picture or an export.
    pub is_busy: bool,
    /// What the rules panel is open on, and the answer.
    pub rules: Option<(String, Option<Shared<KnownRules>>)>,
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
