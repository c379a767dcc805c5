//! Pairs a deleted resource with a created one by their key, or by their names and values.

use foldhash::HashMap;

use super::Pairs;
use crate::crowd::{Answers, Crowd, Selection};
use crate::plan::{Action, Id, Resource};
use crate::simulation::world::World;
use crate::sort::SmallSort;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Fact<'r> {
    Identity,
    Scope(u32),
    Attribute(&'r str),
    Key,
}

/// The deleted resources of one type in one workspace.
struct Deleted<'r> {
    crowd: Crowd<Fact<'r>>,
    /// How many at the start of each group are already paired.
    passed: HashMap<usize, usize>,
}

fn answers(world: &World, fact: &Fact, id: Id) -> Answers {
    let (resource, mut answers) = (&world.plans.resources[id], Answers::new());
    match fact {
        Fact::Identity => world.catalog.inference.each_identity(resource, |_, name| answers.push(name.to_owned())),
        Fact::Scope(wanted) => {
            answers
                .extend(world.links.scopes(id).filter(|(name, _)| name == wanted).map(|(_, value)| value.to_string()));
        }
        Fact::Attribute(name) => answers.push(format!("{:?}", resource.object().get(name))),
        Fact::Key => answers.push(resource.key().to_owned()),
    }
    answers.order();
    answers.dedup();
    answers
}

impl<'r> Deleted<'r> {
    /// Those that may be the created resource's object. With `exactly`, every argument that it shows must agree.
    fn candidates(&mut self, world: &World<'r>, to: Id, exactly: bool) -> Selection {
        let (created, words) = (&world.plans.resources[to], &world.catalog.inference);
        let mut chosen = self.crowd.everyone();
        // Its name, and whatever says where it lives or what it joins, must be the same.
        let places = |name: &str| {
            words.is_identity(name, &created.type_name)
                || words.stem(name) != name
                || words.names_owner(name, &created.type_name)
                || words.containers.iter().any(|word| word == name)
        };
        let known = created.after().entries().iter().filter(|(_, value)| !value.is_empty());
        let compared = known.filter(|(name, value)| {
            // `policy` in `aws_iam_role_policy` is named like its type, but is a document and may be edited.
            (places(name) && value.embedded().is_none()) || (exactly && value.scalar().is_some())
        });
        for fact in [Fact::Identity].into_iter().chain(compared.map(|(name, _)| Fact::Attribute(name))) {
            chosen = self.crowd.saying(&chosen, &fact, &answers(world, &fact, to), |id| answers(world, &fact, id));
        }
        for fact in world.links.scopes(to).map(|(name, _)| Fact::Scope(name)) {
            chosen = self.crowd.allowing(&chosen, &fact, &answers(world, &fact, to), |id| answers(world, &fact, id));
        }
        chosen
    }

    fn first_free(&mut self, chosen: &Selection, pairs: &Pairs) -> Option<Id> {
        let firsts = self.crowd.groups(chosen).filter_map(|(group, members)| {
            let passed = self.passed.entry(group).or_default();
            *passed += members[*passed..].iter().take_while(|&&id| pairs.has(id)).count();
            members.get(*passed).copied()
        });
        firsts.min()
    }
}

pub(super) fn pair(world: &World, by_key: &[[Id; 2]]) -> Pairs {
    let resources = &world.plans.resources;
    let with = |action| {
        let all = resources.iter().enumerate();
        all.filter(move |(_, r): &(Id, &Resource)| r.action == action && r.managed && r.deposed.is_none())
    };
    let mut by_type = HashMap::<(usize, &str), Vec<Id>>::default();
    with(Action::Delete).for_each(|(id, r)| by_type.entry((r.workspace, &r.type_name)).or_default().push(id));
    let gather = |(kind, ids)| (kind, Deleted { crowd: Crowd::new(ids), passed: HashMap::default() });
    let mut deleted: HashMap<_, _> = by_type.into_iter().map(gather).collect();
    let mut pairs = Pairs::default();
    for &pair in by_key {
        let [from, to] = pair.map(|id| &resources[id]);
        let is_move = (from.action, to.action, from.workspace, &from.type_name, &from.deposed)
            == (Action::Delete, Action::Create, to.workspace, &to.type_name, &None);
        if is_move && !pair.iter().any(|&id| pairs.has(id)) {
            pairs.add(pair[0], pair[1]);
        }
    }
    // The closest pairs come first, so that no namesake takes another's object.
    for (exactly, by_key) in [(true, true), (true, false), (false, true), (false, false)] {
        for (to, created) in with(Action::Create) {
            let kind = (created.workspace, created.type_name.as_ref());
            let Some(deleted) = deleted.get_mut(&kind).filter(|_| !pairs.has(to)) else { continue };
            let mut chosen = deleted.candidates(world, to, exactly);
            if by_key {
                let key = [created.key().to_owned()];
                chosen = deleted.crowd.saying(&chosen, &Fact::Key, &key, |id| answers(world, &Fact::Key, id));
            }
            if let Some(from) = deleted.first_free(&chosen, &pairs) {
                pairs.add(from, to);
            }
        }
    }
    pairs
}
