//! Finds the parents that a child means by a name.

use smallvec::SmallVec;

use super::index::Bucket;
use super::namesakes::{Query, Seeker};
use super::place::ScopeSet;
use super::{Builder, Found, Ids, Reach};
use crate::crowd::FEW;
use crate::plan::Id;

impl Builder<'_, '_> {
    /// One in the child's own home rules out all others: dev and prod share names.
    pub(super) fn look_up(&self, bucket: &Bucket, query: &Query, fits: &mut dyn FnMut(Id) -> bool) -> Found {
        let at_home = self.candidates(bucket, query, true).into_iter();
        let mut found: Found = at_home.filter(|&parent| fits(parent)).map(|id| (id, Reach::Home)).collect();
        if self.places.has_several_homes() && !found.iter().any(|&(parent, _)| self.plans.resources[parent].exists()) {
            let reach = |parent| match query.is_unique {
                true => Some(Reach::Proven),
                false => self.places.reach(self.plans, self.catalog, self.types, parent, query.child),
            };
            let abroad = self.candidates(bucket, query, false).into_iter().filter(|&parent| fits(parent));
            let abroad: Found = abroad.filter_map(|id| Some((id, reach(id)?))).collect();
            let best = abroad.iter().map(|(_, reach)| *reach).min();
            found.extend(abroad.into_iter().filter(|(_, reach)| Some(*reach) == best));
        }
        found
    }

    /// The parents whose scopes agree with the child's: in its home, or else in the others.
    fn candidates(&self, bucket: &Bucket, query: &Query, at_home: bool) -> Ids {
        let (place, no_scopes) = (self.places.of(query.child), ScopeSet::Only(SmallVec::new()));
        let scopes = if query.is_unique { &no_scopes } else { query.scopes };
        let mut found = if bucket.parents.len() <= FEW {
            bucket.parents.clone()
        } else {
            let Self { plans, catalog, types, places, budgets, .. } = self;
            Seeker { plans, catalog, types, places, budgets, query }.narrow(
                &bucket.parents,
                &bucket.namesakes,
                scopes,
                at_home,
            )
        };
        found.retain(|parent| {
            let theirs = self.places.of(*parent);
            *parent != query.child && (theirs.home == place.home) == at_home && theirs.agrees_with(place, scopes)
        });
        found
    }
}
