//! Tells what a what-if adds from what the plan does anyway.

use foldhash::HashMap;

use super::harm::Harm;

/// `own` are the harms of the plan alone. They keep their blame, even where the what-if is the nearer cause. Returns
/// how many of them the what-if would end.
pub fn set_apart(harms: &mut [Harm], own: Vec<Harm>) -> usize {
    let mut own: HashMap<_, Harm> = own.into_iter().map(|harm| (harm.subject(), harm)).collect();
    for harm in harms {
        match own.remove(&harm.subject()) {
            Some(known) if known.is_claim() || !harm.is_claim() => *harm = known,
            _ => harm.is_supposed = true,
        }
    }
    own.values().filter(|harm| harm.is_claim()).count()
}
