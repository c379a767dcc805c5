//! The links and the fragile resources. The first picture needs neither, so they are written on request.

use super::{Fragile, Link};
use crate::catalog::Confidence;
use crate::links::{Edge, Facts, linking_paths};
use crate::plan::ID;
use crate::redact::{Redacted, Redactor};
use crate::review;
use crate::simulation::fragile::Fragility;
use crate::sort::SmallSort;

/// `metadata.name`.
pub(super) fn dotted(redactor: &Redactor, path: &[String]) -> String {
    Redacted::join(path.iter().map(|step| redactor.key(step)), ".").into()
}

/// The child's attribute that best names the link.
pub(super) fn attribute(facts: Facts, redactor: &Redactor, edge: Edge, rule: Option<usize>) -> String {
    linking_paths(facts.plans, facts.catalog, edge, rule)
        .first()
        .map_or_else(|| ID.to_owned(), |path| dotted(redactor, path))
}

pub fn links(facts: Facts, redactor: &Redactor) -> Vec<Link> {
    let is_shown =
        |edge: &Edge| edge.link.inferred.as_ref().is_none_or(|signs| signs.confidence() != Confidence::Possible);
    let link = |edge: Edge| Link {
        parent: edge.parent,
        child: edge.child,
        attribute: attribute(facts, redactor, edge, None),
        effect: edge.link.matches.first().map(|found| facts.catalog.rules[found.rule].effect),
    };
    let mut links: Vec<Link> = facts.links.edges().filter(is_shown).map(link).collect();
    links.order_by_key(|link| (link.parent, link.child));
    links
}

pub fn references(facts: Facts, redactor: &Redactor, links: &[Link]) -> Vec<Link> {
    let found = review::references::references(facts.plans, links.iter().map(|link| (link.parent, link.child)));
    let link = |(parent, child, name): (_, _, String)| Link {
        parent,
        child,
        attribute: redactor.key(&name).into(),
        effect: None,
    };
    found.into_iter().map(link).collect()
}

pub fn fragile(Fragility { resource, orphaned, blocked, may_be_more }: Fragility) -> Fragile {
    Fragile { resource, orphaned, blocked, may_be_more }
}
