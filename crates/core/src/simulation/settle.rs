//! Harms that repeat or contradict each other.

use foldhash::{HashMap, HashSet};

use super::harm::Harm;
use crate::catalog::{Confidence, Mechanism};
use crate::plan::Id;

/// One harm for each subject. A guess gives way to a claim, a race to what is sure, and else the later to the earlier.
pub fn surest_of_each(harms: Vec<Harm>) -> Vec<Harm> {
    let (mut kept, mut places) = (Vec::<Harm>::new(), HashMap::default());
    for harm in name_second_writers(harms) {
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

/// Where a rule strips a sibling that has the same key, the two overwrite each other. The rule says which does it first.
fn name_second_writers(harms: Vec<Harm>) -> Vec<Harm> {
    let pair = |harm: &Harm| [harm.parent.min(harm.child), harm.parent.max(harm.child)];
    let (writers, mut others): (Vec<Harm>, Vec<Harm>) =
        harms.into_iter().partition(|harm| harm.mechanism == Mechanism::Overwritten);
    let by_direction: HashMap<[Id; 2], &Harm> = writers.iter().map(|harm| ([harm.parent, harm.child], harm)).collect();
    let mut told = HashSet::default();
    for strip in others.iter_mut().filter(|harm| harm.mechanism == Mechanism::Stripped && harm.is_claim()) {
        told.insert(pair(strip));
        if let Some(&writer) = by_direction.get(&[strip.parent, strip.child]).filter(|writer| writer.is_claim()) {
            *strip = Harm { confidence: strip.confidence.min(writer.confidence), ..writer.clone() };
        }
    }
    others.extend(writers.into_iter().filter(|harm| !told.contains(&pair(harm))));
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
