//! Every type and attribute that the catalog names, so that they can be checked against providers' schemas.

use super::Catalog;
use super::condition::Condition;
use super::pattern::TypePattern;
use super::rule::{Inline, Rule};
use super::template::Path;

/// One type or glob, with the attributes that an entry expects of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Usage {
    pub file: String,
    pub pattern: String,
    pub attributes: Vec<Vec<String>>,
    /// A `[[type]]` lists attributes for its types together, so each need only exist on one.
    pub siblings: Vec<String>,
}

fn sides(rule: &Rule) -> (Vec<&Path>, Vec<&Path>) {
    let mut parent: Vec<&Path> =
        rule.link.values().flat_map(|templates| &templates.0).flat_map(|t| t.paths()).collect();
    let mut child: Vec<&Path> = rule.link.keys().map(|selector| &selector.path).collect();
    parent.extend(rule.inline.iter().flat_map(Inline::paths));
    if let Some(Inline::Keyed(fields)) = &rule.inline {
        child.extend(fields.iter().map(|(_, selector)| &selector.path));
    }
    for condition in rule.when.0.iter().chain(&rule.unless.0) {
        match condition {
            Condition::Parent(path, _) => parent.push(path),
            Condition::Uncovers(ranges, addresses) => {
                parent.push(ranges);
                child.push(addresses);
            }
            Condition::Child(path, _) => child.push(path),
            Condition::Changed(paths) | Condition::Configured(paths) | Condition::Has(paths) => parent.extend(paths),
            Condition::Provider(..) | Condition::Version(_) | Condition::Updates(_) => {}
        }
    }
    (parent, child)
}

impl Catalog {
    pub fn usages(&self) -> Vec<Usage> {
        let mut all = Vec::new();
        let mut add = |file: &str, types: &TypePattern, attributes: Vec<Vec<String>>, shared: bool| {
            let patterns: Vec<String> = types.included.iter().map(|glob| glob.as_str().to_owned()).collect();
            let siblings = if shared { patterns.clone() } else { Vec::new() };
            let usage = |pattern| Usage {
                file: file.to_owned(),
                pattern,
                attributes: attributes.clone(),
                siblings: siblings.clone(),
            };
            all.extend(patterns.into_iter().map(usage));
        };
        let steps = |paths: Vec<&Path>| paths.into_iter().map(|path| path.0.clone()).collect();
        for rule in &self.rules {
            let (parent, child) = sides(rule);
            add(&rule.file, &rule.parent, steps(parent), false);
            add(&rule.file, &rule.child, steps(child), false);
            for condition in rule.when.0.iter().chain(&rule.unless.0) {
                if let Condition::Updates(types) = condition {
                    add(&rule.file, types, Vec::new(), false);
                }
            }
        }
        for facts in &self.types {
            let named = facts.known.iter().chain(&facts.secret).map(|name| vec![name.clone()]);
            add("[[type]]", &facts.name, facts.keeps.keys().map(|path| path.0.clone()).chain(named).collect(), true);
        }
        all
    }

    /// The files of rules that lack a `why` or an https `source`.
    pub fn uncited(&self) -> Vec<&str> {
        let is_cited =
            |rule: &Rule| rule.why.is_some() && rule.source.as_ref().is_some_and(|url| url.starts_with("https://"));
        self.rules.iter().filter(|rule| !is_cited(rule)).map(|rule| rule.file.as_str()).collect()
    }
}
