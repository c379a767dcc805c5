//! The browser's history. Opening plans starts a visit, and Back returns to the inputs of the one before.

use super::opening::Intent;
use super::{Effect, Entry, History, Page};
use crate::Place;
use crate::files::{Giver, Input};

/// Each holds whole plans.
const MOST_KEPT: usize = 4;

pub struct Visits<C> {
    history: History,
    current: u64,
    latest: u64,
    /// The inputs of those that were left, oldest first.
    kept: Vec<(u64, Vec<Input<C>>)>,
}

impl<C> Visits<C> {
    pub fn new(history: History, first: u64) -> Self {
        Self { history, current: first, latest: first, kept: Vec::new() }
    }

    pub fn has_url(&self) -> bool {
        self.history != History::None
    }

    pub fn forget(&mut self) {
        self.kept.clear();
    }
}

impl<C: Clone> Page<C> {
    pub(super) fn record(&mut self, is_new_step: bool) {
        let source = self.givers().find_map(|giver| match giver {
            Giver::Link(url) => Some(url.clone()),
            _ => None,
        });
        let entry = Entry { visit: self.visits.current, source, fragment: self.sight.place.fragment() };
        self.effects.extend(match self.visits.history {
            History::Own if is_new_step => Some(Effect::Push(entry)),
            History::Own | History::Framed => Some(Effect::Replace(entry)),
            History::None => None,
        });
    }

    /// Keeps the inputs for Back, and starts a new visit.
    pub(super) fn leave(&mut self) {
        let visits = &mut self.visits;
        if visits.history == History::Own && !self.inputs.is_empty() {
            visits.kept.retain(|(visit, _)| *visit != visits.current);
            visits.kept.drain(..visits.kept.len().saturating_sub(MOST_KEPT - 1));
            visits.kept.push((visits.current, self.inputs.clone()));
        }
        visits.latest += 1;
        visits.current = visits.latest;
    }

    pub(super) fn navigated(&mut self, visit: Option<u64>, source: Option<String>, mut place: Place) {
        let Some(visit) = visit.filter(|visit| *visit != self.visits.current) else {
            place.filter.search = std::mem::take(&mut self.sight.place.filter.search);
            self.reframes |= (&place.filter, &place.what_if) != (&self.sight.place.filter, &self.sight.place.what_if);
            self.sight.place = place;
            // The entry may name a linked plan that has been removed since.
            self.record(false);
            return self.show(None);
        };
        let kept = self.visits.kept.iter().find(|(left, _)| *left == visit).map(|(_, inputs)| inputs.clone());
        self.leave();
        self.arrivals.clear();
        self.clear(Vec::new());
        (self.visits.current, self.sight.place) = (visit, place);
        self.effects.push(Effect::ScrollToTop);
        match (kept, source) {
            (Some(inputs), _) => self.begin(inputs, Intent::Edit),
            (None, Some(url)) => self.fetch(url.clone(), Giver::Link(url)),
            (None, None) if self.has_home() => self.begin(self.home.0.clone(), Intent::Home),
            (None, None) => {}
        }
    }
}
