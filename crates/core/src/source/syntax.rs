//! Blocks and expressions with their places, alike for HCL and for JSON.

use std::ops::Range;

use crate::text::hcl_string;
use crate::value::Value;

/// Bytes in a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone)]
pub struct Attribute {
    pub name: String,
    /// From its name to the end of its value.
    pub span: Span,
    pub value: Expr,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    /// From its first word to its closing brace.
    pub span: Span,
    pub body: Body,
}

#[derive(Debug, Clone)]
pub struct Expr {
    pub span: Span,
    pub kind: Kind,
    /// It is a literal, or a list or an object of such.
    pub is_constant: bool,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    List(Vec<Expr>),
    /// Keys and values. A bare key is a `Text`.
    Object(Vec<[Expr; 2]>),
    /// `var.names[0]`.
    Name(String, Vec<Access>),
    /// `split(",", x)[0]`.
    Part(Box<Expr>, Vec<Access>),
    Call(String, Vec<Expr>),
    Not(Box<Expr>),
    /// The condition and the two results.
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
    /// A string with `${…}` in it, as its pieces.
    Template(Vec<Expr>),
    Operation(Vec<Expr>),
}

#[derive(Debug, Clone)]
pub enum Access {
    Key(String),
    Index(Expr),
    Splat,
}

#[derive(Debug, Clone)]
pub struct For {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expr,
    pub value: Expr,
    /// The key of each result, and the condition.
    pub others: Vec<Expr>,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn value(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    pub fn block(&self, kind: &str) -> Option<&Block> {
        self.blocks.iter().find(|block| block.kind == kind)
    }

    /// JSON may write `"true"`.
    pub fn is_on(&self, name: &str) -> bool {
        self.value(name).and_then(Expr::scalar) == Some("true")
    }

    /// Calls `found` with each attribute at any depth.
    pub fn each_attribute<'s>(&'s self, found: &mut dyn FnMut(&'s Attribute)) {
        self.attributes.iter().for_each(&mut *found);
        self.blocks.iter().for_each(|block| block.body.each_attribute(found));
    }
}

impl Block {
    /// The name of the blocks that it stands for: a `dynamic` block has that as its label.
    pub fn name(&self) -> &str {
        self.labels.first().filter(|_| self.kind == "dynamic").unwrap_or(&self.kind)
    }
}

impl Expr {
    pub fn new(span: Span, kind: Kind) -> Self {
        let is_constant = match &kind {
            Kind::Null | Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) => true,
            Kind::List(items) => items.iter().all(|item| item.is_constant),
            Kind::Object(entries) => entries.as_flattened().iter().all(|part| part.is_constant),
            _ => false,
        };
        Self { span, kind, is_constant }
    }

    pub fn scalar(&self) -> Option<&str> {
        match &self.kind {
            Kind::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            Kind::Number(text) | Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Expr] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    /// The expressions right inside it.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Null | Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) => Vec::new(),
            Kind::List(all) | Kind::Call(_, all) | Kind::Template(all) | Kind::Operation(all) => all.iter().collect(),
            Kind::Object(entries) => entries.as_flattened().iter().collect(),
            Kind::Name(_, accesses) => indices(accesses).collect(),
            Kind::Part(whole, accesses) => [&**whole].into_iter().chain(indices(accesses)).collect(),
            Kind::Not(inner) => vec![inner],
            Kind::Conditional(all) => all.iter().collect(),
            Kind::For(each) => [&each.collection, &each.value].into_iter().chain(&each.others).collect(),
        }
    }

    /// For a constant index: the instance key that it gives, with its brackets.
    pub fn key(&self) -> Option<String> {
        match &self.kind {
            Kind::Number(digits) => Some(format!("[{digits}]")),
            Kind::Text(text) => Some(format!("[{}]", hcl_string(text))),
            _ => None,
        }
    }

    /// For a name: what Terraform takes it to refer to, which ends before the first index that is not a constant.
    pub fn reference(&self) -> Option<String> {
        let Kind::Name(name, accesses) = &self.kind else { return None };
        let written = accesses.iter().map_while(|access| match access {
            Access::Key(key) => Some(format!(".{key}")),
            Access::Index(index) => index.key(),
            Access::Splat => None,
        });
        Some(name.clone() + &String::from_iter(written))
    }

    pub fn add_references(&self, found: &mut Vec<String>) {
        found.extend(self.reference());
        if let Kind::For(each) = &self.kind {
            let mut inner = Vec::new();
            [&each.value].into_iter().chain(&each.others).for_each(|part| part.add_references(&mut inner));
            let is_bound = |text: &String| {
                each.key_name.iter().chain([&each.value_name]).any(|name| text.split(['.', '[']).next() == Some(name))
            };
            found.extend(inner.into_iter().filter(|text| !is_bound(text)));
            each.collection.add_references(found);
        } else if !self.is_constant {
            self.parts().iter().for_each(|part| part.add_references(found));
        }
    }

    /// Whether this constant gives the value. Terraform converts between texts, numbers and flags, and fills in
    /// optional attributes, so those differences do not count.
    pub fn gives(&self, value: &Value) -> bool {
        match (&self.kind, value) {
            (Kind::Null, _) => value.is_null(),
            (Kind::Text(ours), Value::Text(theirs)) => is_same_scalar(ours, theirs),
            (Kind::List(items), Value::List(values)) => {
                items.len() == values.len() && items.iter().zip(values).all(|(item, value)| item.gives(value))
            }
            (Kind::Object(entries), Value::Map(_)) => {
                let mut seen = foldhash::HashSet::default();
                // Of two equal keys, the last counts.
                let mut last = entries.iter().rev().filter(|[key, _]| seen.insert(key.scalar()));
                last.all(|[key, inner]| key.scalar().is_none_or(|key| !key.is_ascii() || inner.gives(value.get(key))))
            }
            _ => self.scalar().zip(value.scalar()).is_some_and(|(ours, theirs)| is_same_scalar(ours, &theirs)),
        }
    }
}

pub fn indices(accesses: &[Access]) -> impl Iterator<Item = &Expr> {
    accesses.iter().filter_map(|access| if let Access::Index(index) = access { Some(index) } else { None })
}

/// The words that no normal form of Unicode changes.
fn around_accents(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()).filter(|word| word.is_ascii())
}

/// A checkout may have changed the line breaks of a heredoc, and parsers differ on its margin. Terraform also
/// normalises Unicode, writes numbers its own way, and leaves the escapes of a JSON string in.
fn is_same_scalar(a: &str, b: &str) -> bool {
    let plain = |text: &str| String::from_iter(text.split_whitespace());
    let is_loose = [a, b].iter().any(|text| text.contains('\n'));
    a == b
        || (is_loose && plain(a) == plain(b))
        || (!a.is_ascii() && !b.is_ascii() && around_accents(a).eq(around_accents(b)))
        || a == b.replace("$${", "${").replace("%%{", "%{")
        || a.parse::<serde_json::Number>()
            .ok()
            .zip(b.parse::<serde_json::Number>().ok())
            .is_some_and(|(a, b)| a.as_f64() == b.as_f64())
}
