//! Many resources that answer to one name, narrowed down by one fact at a time.
//!
//! Each split is made once and kept, so a search costs as much as what it finds, however large the crowd.

use std::hash::Hash;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use crate::plan::Id;

/// Up to this many resources are simply compared one by one.
pub const FEW: usize = 16;

/// What a resource says on one fact. Most say one thing, or nothing.
pub type Answers = SmallVec<[String; 1]>;

/// Some of the crowd, as the numbers of their groups.
#[derive(Debug, Clone, Default)]
pub struct Selection(SmallVec<[usize; 2]>);

#[derive(Default)]
struct Split {
    by_answer: HashMap<String, usize>,
    silent: Option<usize>,
}

pub struct Crowd<Fact> {
    /// The first is everyone. Each keeps the order in which they were given.
    groups: Vec<Vec<Id>>,
    splits: HashMap<(usize, Fact), Split>,
}

impl<Fact: Clone + Eq + Hash> Crowd<Fact> {
    pub fn new(members: Vec<Id>) -> Self {
        Self { groups: vec![members], splits: HashMap::default() }
    }

    pub fn everyone(&self) -> Selection {
        Selection(smallvec![0])
    }

    /// Each group with its number. A resource with several answers can be in more than one.
    pub fn groups<'s>(&'s self, selection: &'s Selection) -> impl Iterator<Item = (usize, &'s [Id])> {
        selection.0.iter().map(|&group| (group, self.groups[group].as_slice()))
    }

    pub fn count(&self, selection: &Selection) -> usize {
        self.groups(selection).map(|(_, members)| members.len()).sum()
    }

    /// Those that give one of these answers.
    pub fn saying(
        &mut self,
        from: &Selection,
        fact: &Fact,
        wanted: &[String],
        ask: impl Fn(Id) -> Answers,
    ) -> Selection {
        let mut chosen = Selection::default();
        for &group in &from.0 {
            let split = self.split(group, fact, &ask);
            chosen.0.extend(wanted.iter().filter_map(|answer| split.by_answer.get(answer).copied()));
        }
        chosen
    }

    /// Those that give one of these answers, or none at all.
    pub fn allowing(
        &mut self,
        from: &Selection,
        fact: &Fact,
        wanted: &[String],
        ask: impl Fn(Id) -> Answers,
    ) -> Selection {
        let mut chosen = self.saying(from, fact, wanted, &ask);
        chosen.0.extend(from.0.iter().filter_map(|&group| self.split(group, fact, &ask).silent));
        chosen
    }

    /// Takes out each group whose members all give this answer.
    pub fn drop_unanimous(&mut self, chosen: &mut Selection, fact: &Fact, answer: &str, ask: impl Fn(Id) -> Answers) {
        chosen.0.retain(|&mut group| {
            let agreeing = self.split(group, fact, &ask).by_answer.get(answer).copied();
            agreeing.is_none_or(|agreeing| self.groups[agreeing].len() < self.groups[group].len())
        });
    }

    fn split(&mut self, group: usize, fact: &Fact, ask: &impl Fn(Id) -> Answers) -> &Split {
        let groups = &mut self.groups;
        self.splits.entry((group, fact.clone())).or_insert_with(|| {
            let mut split = Split::default();
            for at in 0..groups[group].len() {
                let member = groups[group][at];
                let mut join = |known: Option<usize>| {
                    let number = known.unwrap_or(groups.len());
                    groups.resize_with(groups.len().max(number + 1), Vec::new);
                    groups[number].push(member);
                    number
                };
                let answers = ask(member);
                if answers.is_empty() {
                    split.silent = Some(join(split.silent));
                }
                for answer in answers {
                    let number = join(split.by_answer.get(&answer).copied());
                    split.by_answer.insert(answer, number);
                }
            }
            split
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrows_by_one_fact_after_another() {
        let mut crowd = Crowd::new((0..12).collect());
        let rest = |divisor: usize| move |id: Id| Answers::from_iter((id > 0).then(|| (id % divisor).to_string()));
        let odd = crowd.allowing(&crowd.everyone(), &2, &["1".to_owned()], rest(2));
        assert_eq!(crowd.count(&odd), 7);
        let chosen = crowd.saying(&odd, &3, &["0".to_owned()], rest(3));
        assert_eq!(Vec::from_iter(crowd.groups(&chosen).flat_map(|(_, ids)| ids.to_vec())), [3, 9]);
    }
}
