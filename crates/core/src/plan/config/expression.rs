//! What a plan keeps of an expression: its constant value, or what it refers to.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::plan::address;
use crate::value::Value;

/// Expressions with the names of their arguments.
type Named<'v, 'a> = SmallVec<[(&'v str, &'v Expression<'a>); 8]>;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Reference<'a>(pub(super) Cow<'a, str>);

/// What a reference names, within the module that it stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Referent<'r> {
    Variable(&'r str),
    /// The plan does not define locals.
    Local(&'r str),
    EachValue,
    Module {
        call: &'r str,
        output: Option<&'r str>,
    },
    /// A resource or a data source. `key` is there only if it is a constant, and `attribute` only after such a key.
    Block {
        address: &'r str,
        key: &'r str,
        attribute: &'r str,
    },
    /// `count.index`, `path.module` and the like.
    Other,
}

impl Reference<'_> {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn referent(&self) -> Referent<'_> {
        let mut segments = address::segments(&self.0);
        let (Some(first), Some(second)) = (segments.next(), segments.next()) else { return Referent::Other };
        match first.name {
            "var" => Referent::Variable(second.name),
            "local" => Referent::Local(second.name),
            "each" if second.name == "value" => Referent::EachValue,
            "each" | "count" | "path" | "terraform" | "self" | "ephemeral" => Referent::Other,
            "module" => Referent::Module { call: second.name, output: segments.next().map(|output| output.name) },
            mode => {
                let third = (mode == "data").then(|| segments.next()).flatten();
                let names = [first, second].into_iter().chain(third);
                let end = names.map(|segment| segment.name.len() + segment.key.len() + 1).sum::<usize>() - 1;
                let key = third.unwrap_or(second).key;
                Referent::Block {
                    address: &self.0[..end - key.len()],
                    key,
                    attribute: self.0.get(end + 1..).unwrap_or(""),
                }
            }
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Expression<'a> {
    pub constant: Option<Value<'a>>,
    pub references: Vec<Reference<'a>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Argument<'a> {
    Expression(Expression<'a>),
    Blocks(Vec<Body<'a>>),
}

/// The arguments of a block, sorted by name. `dynamic` blocks are not among them.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Body<'a>(pub(super) Vec<(Cow<'a, str>, Argument<'a>)>);

impl<'a> Argument<'a> {
    pub fn constant(&self) -> Option<&Value<'a>> {
        if let Argument::Expression(expression) = self { expression.constant.as_ref() } else { None }
    }

    /// Each expression in it, with the name of its own argument.
    fn gather<'v>(&'v self, name: &'v str, found: &mut Named<'v, 'a>) {
        match self {
            Argument::Expression(expression) => found.push((name, expression)),
            Argument::Blocks(blocks) => {
                blocks.iter().flat_map(Body::arguments).for_each(|(name, inner)| inner.gather(name, found))
            }
        }
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference<'a>> {
        let mut found = Named::new();
        self.gather("", &mut found);
        found.into_iter().flat_map(|(_, expression)| &expression.references)
    }
}

impl<'a> Body<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn arguments(&self) -> impl Iterator<Item = (&str, &Argument<'a>)> {
        self.0.iter().map(|(name, argument)| (name.as_ref(), argument))
    }

    pub fn get(&self, name: &str) -> Option<&Argument<'a>> {
        self.0.binary_search_by(|(own, _)| own.as_ref().cmp(name)).ok().map(|at| &self.0[at].1)
    }

    /// Every expression at any depth, with the name of its argument.
    pub fn expressions(&self) -> Named<'_, 'a> {
        let mut found = Named::new();
        self.arguments().for_each(|(name, argument)| argument.gather(name, &mut found));
        found
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference<'a>> {
        self.expressions().into_iter().flat_map(|(_, expression)| &expression.references)
    }

    /// What is written at the path, or above it. With an empty path, every argument.
    pub fn at(&self, path: &[String]) -> Vec<&Argument<'a>> {
        let Some((name, rest)) = path.split_first() else {
            return self.arguments().map(|(_, argument)| argument).collect();
        };
        match self.get(name) {
            Some(Argument::Blocks(blocks)) if !rest.is_empty() || blocks.is_empty() => {
                blocks.iter().flat_map(|block| block.at(rest)).collect()
            }
            found => found.into_iter().filter(|argument| !argument.constant().is_some_and(Value::is_null)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_what_a_reference_names() {
        let block = |address, key, attribute| Referent::Block { address, key, attribute };
        for (text, referent) in [
            (r#"aws_vpc.main["a.b"].tags.Name"#, block("aws_vpc.main", r#"["a.b"]"#, "tags.Name")),
            ("data.aws_vpc.main", block("data.aws_vpc.main", "", "")),
            ("module.net[0].id", Referent::Module { call: "net", output: Some("id") }),
            ("var.names[0]", Referent::Variable("names")),
            ("each.key", Referent::Other),
            ("é", Referent::Other),
        ] {
            assert_eq!(Reference(text.into()).referent(), referent);
        }
    }
}
