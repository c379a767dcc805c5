//! Tells what a what-if adds from what the plan does anyway.

use foldhash::HashMap;

use super::{Harm, Outcome};
use crate::catalog::Kind;
use crate::plan::Id;

/// A child is lost once, whatever takes it. A block is one for each change that it stops.
fn subject(harm: &Harm) -> (Id, Option<Id>) {
    (harm.child, (harm.kind == Kind::Blocked).then_some(harm.parent))
}

/// `own` are the harms of the plan alone. They keep their blame, even where the what-if is the nearer cause.
pub(super) fn set_apart(outcome: &mut Outcome, own: Vec<Harm>) {
    let mut own: HashMap<_, Harm> = own.into_iter().map(|harm| (subject(&harm), harm)).collect();
    for harm in &mut outcome.harms {
        match own.remove(&subject(harm)) {
            Some(known) if known.is_claim() || !harm.is_claim() => *harm = known,
            _ => harm.is_supposed = true,
        }
    }
    outcome.spared = own.values().filter(|harm| harm.is_claim()).count();
}
