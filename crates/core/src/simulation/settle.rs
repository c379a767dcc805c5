//! Harms that repeat or contradict each other.

use foldhash::{HashMap, HashSet};

use super::harm::Harm;
use crate::catalog::{Confidence, Kind, Mechanism};
use crate::plan::Id;

/// One harm for each subject. A guess gives way to a claim, a race to what is sure, and else the later to the earlier.
pub fn surest_of_each(harms: Vec<Harm>) -> Vec<Harm> {
    let (mut kept, mut places) = (Vec::<Harm>::new(), HashMap::default());
    for harm in name_shared_objects(harms) {
        let doubt = |harm: &Harm| (!harm.is_claim(), harm.is_race);
        let at = *places.entry(harm.subject()).or_insert(kept.len());
        match kept.get_mut(at) {
            Some(known) if doubt(&harm) < doubt(known) => *known = harm,
            Some(_) => {}
            None => kept.push(harm),
        }
    }
    kept
}

/// A rule may speak of two siblings that have one key. They then overwrite or erase each other, which takes another
/// fix than a child does. The rule says which of two writers comes first.
fn name_shared_objects(harms: Vec<Harm>) -> Vec<Harm> {
    let pair = |harm: &Harm| [harm.parent.min(harm.child), harm.parent.max(harm.child)];
    let is_shared = |harm: &Harm| matches!(harm.mechanism, Mechanism::Overwritten | Mechanism::Erased);
    let (shared, mut others): (Vec<Harm>, Vec<Harm>) = harms.into_iter().partition(is_shared);
    let claims: HashMap<_, &Harm> = shared
        .iter()
        .filter(|harm| harm.is_claim())
        .map(|harm| ((harm.kind(), harm.parent, harm.child), harm))
        .collect();
    let mut told = HashSet::default();
    for harm in others.iter_mut().filter(|harm| harm.kind() != Kind::Blocked && harm.is_claim()) {
        told.insert((harm.kind(), pair(harm)));
        if let Some(&by_key) = claims.get(&(harm.kind(), harm.parent, harm.child)).filter(|by_key| !by_key.is_race) {
            *harm = Harm { confidence: harm.confidence.min(by_key.confidence), ..by_key.clone() };
        }
    }
    others.extend(shared.into_iter().filter(|harm| !told.contains(&(harm.kind(), pair(harm)))));
    others
}

/// A child that blocks a change is not also lost to it.
pub fn without_blockers(mut damage: Vec<Harm>, failures: &[Harm]) -> Vec<Harm> {
    let blocks = failures.iter().filter(|harm| harm.mechanism == Mechanism::Blocked);
    let blocking: HashSet<(Id, Id)> = blocks.map(|block| (block.parent, block.child)).collect();
    damage.retain(|harm| !blocking.contains(&(harm.parent, harm.child)));
    damage
}

/// A delete cannot both be refused and orphan something. A rule outranks a guess, and a guessed block a guessed orphan.
pub fn settle_guesses(harms: &mut [Harm]) {
    let roots = |harms: &[Harm], mechanism: Mechanism, has_rule: bool| -> HashSet<Id> {
        let found = harms
            .iter()
            .filter(|harm| harm.mechanism == mechanism && harm.is_claim() && harm.rule.is_some() == has_rule);
        found.map(|harm| harm.parent).collect()
    };
    let (orphaning, blocked) = (roots(harms, Mechanism::Orphaned, true), roots(harms, Mechanism::Blocked, false));
    for guess in harms.iter_mut().filter(|harm| harm.rule.is_none() && blocked.contains(&harm.parent)) {
        let doubted = if orphaning.contains(&guess.parent) { Mechanism::Blocked } else { Mechanism::Orphaned };
        if guess.mechanism == doubted {
            guess.confidence = Confidence::Possible;
        }
    }
}
