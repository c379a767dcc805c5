//! Which resource holds which. Values decide; references only corroborate.

mod guess_key;
pub mod hosts;
mod index;
mod infer;
mod join;
mod keys;
mod lookup;
mod mentions;
mod namesakes;
pub mod naming;
pub mod objects;
mod observe;
mod other_form;
mod paths;
mod place;
mod realms;
mod retired;
mod siblings;
mod sieve;
mod signs;
mod twins;
mod types;
mod unknown;
mod wording;

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use smallvec::SmallVec;

pub use infer::MAX_ATTRIBUTES;
pub use join::MAX_NESTING;
pub use keys::has_text;
pub use paths::linking_paths;
pub use signs::Inferred;
pub use types::Types;

use crate::catalog::{Catalog, Confidence};
use crate::plan::{Id, Ids, Plans};
use crate::sort::SmallSort;
use mentions::Referenced;
use namesakes::Budgets;
use place::{Places, ScopeSet};

/// The parents that a child means.
type Found = SmallVec<[(Id, Reach); 2]>;

/// What shows that a name means the same thing on both sides.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The same plan and provider block.
    #[default]
    Home,
    /// An id, an ARN or a data source.
    Proven,
    /// The resources around both are in one account.
    SameAccount,
    NameOnly,
}

impl Reach {
    pub fn confidence(self) -> Confidence {
        match self {
            Reach::Home | Reach::Proven => Confidence::Certain,
            Reach::SameAccount => Confidence::Likely,
            Reach::NameOnly => Confidence::Possible,
        }
    }
}

/// A rule whose link holds. Its conditions are checked later.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    pub rule: usize,
    pub reach: Reach,
}

#[derive(Debug)]
pub enum Indirect {
    /// The child's provider is pointed at the parent.
    Guest,
    /// Both name one object, the child in `attribute`, and the parent's `argument` loses the child's entry.
    SecondWriter { attribute: String, argument: String },
}

#[derive(Debug, Default)]
pub struct Link {
    /// In the order in which the rules apply.
    pub matches: SmallVec<[Match; 1]>,
    /// Only where no rule's own comparison holds. Any `matches` then expect it in another form.
    pub inferred: Option<Box<Inferred>>,
    /// Only where no value of the child names the parent.
    pub indirect: Option<Box<Indirect>>,
}

impl Link {
    fn is_by_rule(&self) -> bool {
        self.inferred.is_none() && self.indirect.is_none()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Edge<'g> {
    pub parent: Id,
    pub child: Id,
    pub link: &'g Link,
}

/// What the stages up to here have found. Later ones only read it.
#[derive(Clone, Copy)]
pub struct Facts<'f> {
    pub plans: &'f Plans<'f>,
    pub catalog: &'f Catalog,
    pub types: &'f Types,
    pub links: &'f Links,
}

/// Edges run from parent to child. A node's index is its resource's id.
#[derive(Debug)]
pub struct Links {
    graph: DiGraph<(), Link>,
    pairs: HashMap<(u32, u32), EdgeIndex>,
    places: Places,
    referenced: OnceCell<Referenced>,
    retired: HashSet<Id>,
}

impl Links {
    /// Links by rule. Inference is costly, so it is added only for the parents in question.
    pub fn new(plans: &Plans, catalog: &Catalog, types: &Types) -> Self {
        let mut graph = DiGraph::with_capacity(plans.resources.len(), plans.resources.len());
        for _ in &plans.resources {
            graph.add_node(());
        }
        let mut links = Self {
            graph,
            pairs: HashMap::default(),
            places: Places::new(plans, catalog),
            referenced: OnceCell::new(),
            retired: retired::retired(plans, &catalog.inference, types),
        };
        links.builder(plans, catalog, types).link_by_rules();
        for link in links.graph.edge_weights_mut() {
            link.matches.order();
            link.matches.dedup_by_key(|found| found.rule);
        }
        links
    }

    /// Adds the links that inference finds to these parents.
    pub fn infer(&mut self, plans: &Plans, catalog: &Catalog, types: &Types, parents: &[Id]) {
        let mut builder = self.builder(plans, catalog, types);
        builder.link_by_inference(parents);
        builder.link_guests(parents);
        builder.link_second_writers(parents);
    }

    fn builder<'c, 'a>(&'c mut self, plans: &'c Plans<'a>, catalog: &'c Catalog, types: &'c Types) -> Builder<'c, 'a> {
        Builder {
            plans,
            catalog,
            types,
            places: &self.places,
            referenced: &self.referenced,
            retired: &self.retired,
            budgets: Budgets::new(plans.resources.len()),
            graph: &mut self.graph,
            pairs: &mut self.pairs,
        }
    }

    fn edges_at(&self, resource: Id, direction: Direction) -> impl Iterator<Item = Edge<'_>> {
        self.graph.edges_directed(NodeIndex::new(resource), direction).map(edge)
    }

    pub fn children(&self, parent: Id) -> impl Iterator<Item = Edge<'_>> {
        self.edges_at(parent, Direction::Outgoing)
    }

    pub fn parents(&self, child: Id) -> impl Iterator<Item = Edge<'_>> {
        self.edges_at(child, Direction::Incoming)
    }

    pub fn between(&self, parent: Id, child: Id) -> Option<Edge<'_>> {
        let index = self.pairs.get(&(parent as u32, child as u32))?;
        Some(Edge { parent, child, link: &self.graph[*index] })
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge<'_>> {
        self.graph.edge_references().map(edge)
    }

    /// What its name is unique in, such as its region: numbers for each scope and its value.
    pub fn scopes(&self, id: Id) -> impl Iterator<Item = (u32, u32)> {
        self.places.of(id).within(&ScopeSet::All)
    }

    /// Whether the plan deletes or renames it, and gives its name to nothing else of its type.
    pub fn is_retired(&self, id: Id) -> bool {
        self.retired.contains(&id)
    }

    pub fn size(&self) -> usize {
        self.graph.node_count() + self.graph.edge_count()
    }
}

fn edge(reference: petgraph::graph::EdgeReference<'_, Link>) -> Edge<'_> {
    Edge { parent: reference.source().index(), child: reference.target().index(), link: reference.weight() }
}

struct Builder<'c, 'a> {
    plans: &'c Plans<'a>,
    catalog: &'c Catalog,
    types: &'c Types,
    places: &'c Places,
    referenced: &'c OnceCell<Referenced>,
    retired: &'c HashSet<Id>,
    budgets: Budgets,
    graph: &'c mut DiGraph<(), Link>,
    pairs: &'c mut HashMap<(u32, u32), EdgeIndex>,
}

impl Builder<'_, '_> {
    fn link_indirectly(&mut self, parent: Id, child: Id, how: Indirect) {
        if !self.pairs.contains_key(&(parent as u32, child as u32)) {
            self.link(parent, child).indirect = Some(Box::new(how));
        }
    }

    fn link(&mut self, parent: Id, child: Id) -> &mut Link {
        let add = || self.graph.add_edge(NodeIndex::new(parent), NodeIndex::new(child), Link::default());
        let index = *self.pairs.entry((parent as u32, child as u32)).or_insert_with(add);
        &mut self.graph[index]
    }
}
