//! Terraform's JSON syntax. Without a schema, a nested block looks like an object, and is read as one.

use super::hcl;
use super::syntax::{Attribute, Block, Body, Expr, Kind, Span};
use crate::json::{Cursor, Fault, Read};
use crate::value::Value;

/// The error is an offset. A file of values has no blocks and no templates.
pub fn body(text: &str, file: usize, is_values: bool) -> Result<Body, usize> {
    let mut json = Cursor::new(text, 0);
    let root = literal(&mut json, text, file).map_err(|fault| match fault {
        Fault::Malformed(at) | Fault::TooDeep(at) | Fault::WrongShape(at) => at,
        Fault::OutOfMemory => 0,
    })?;
    if json.peek().is_some() || !matches!(root.kind, Kind::Object(_) | Kind::List(_)) {
        return Err(json.offset());
    }
    Ok(contents(root, if is_values { "variable" } else { "" }))
}

fn literal(json: &mut Cursor, text: &str, file: usize) -> Read<Expr> {
    let (next, start) = (json.peek(), json.offset());
    let kind = match next {
        Some(b'{') => {
            let (mut entries, mut end) = (Vec::new(), start);
            json.object(|json, name| {
                let start = end + text[end..].find('"').unwrap_or(0);
                let key = Expr::new(Span { file, start, end: json.offset() - 1 }, Kind::Text(name.into_owned()));
                entries.push([key, literal(json, text, file)?]);
                end = json.offset();
                Ok(())
            })?;
            Kind::Object(entries)
        }
        Some(b'[') => {
            let mut items = Vec::new();
            json.list(|json| literal(json, text, file).map(|item| items.push(item)))?;
            Kind::List(items)
        }
        _ => match json.value()? {
            Value::Bool(flag) => Kind::Bool(flag),
            Value::Number(digits) => Kind::Number(digits.to_owned()),
            Value::Text(text) => Kind::Text(text.into_owned()),
            _ => Kind::Null,
        },
    };
    Ok(Expr::new(Span { file, start, end: json.offset() }, kind))
}

/// How many labels the blocks of this name have, if the language itself defines them inside `parent`.
fn label_count(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        ("variable" | "locals", _) => None,
        ("", "resource" | "data" | "ephemeral" | "action") | ("check", "data") => Some(2),
        ("", "module" | "variable" | "output" | "provider" | "check") | ("resource", "provisioner") => Some(1),
        ("", _) | ("resource" | "data", "lifecycle") | ("dynamic", "content") => Some(0),
        ("resource" | "data" | "content", "dynamic") => Some(1),
        _ => None,
    }
}

/// A list of objects stands for the members of them all.
fn members(value: Expr) -> Vec<[Expr; 2]> {
    match value.kind {
        Kind::Object(entries) => entries,
        Kind::List(items) => items.into_iter().flat_map(members).collect(),
        _ => Vec::new(),
    }
}

fn contents(value: Expr, parent: &str) -> Body {
    let mut body = Body::default();
    for [key, value] in members(value).into_iter().filter(|[key, _]| key.scalar() != Some("//")) {
        let (name, span) = (key.scalar().unwrap_or_default().to_owned(), Span { end: value.span.end, ..key.span });
        if let Some(count) = label_count(parent, &name) {
            add_blocks(Block { kind: name, labels: Vec::new(), span, body: Body::default() }, count, value, &mut body);
            continue;
        }
        let value = match (parent, name.as_str()) {
            ("variable", _) => value,
            ("lifecycle", "replace_triggered_by" | "ignore_changes") | (_, "depends_on" | "iterator") => {
                with_strings(value, hcl::expression)
            }
            _ => with_strings(value, hcl::template),
        };
        body.attributes.push(Attribute { name, span, value });
    }
    body
}

fn add_blocks(start: Block, label_count: usize, value: Expr, body: &mut Body) {
    if start.labels.len() < label_count {
        for [label, inner] in members(value) {
            let mut block = Block { span: Span { end: inner.span.end, ..label.span }, ..start.clone() };
            block.labels.push(label.scalar().unwrap_or_default().to_owned());
            add_blocks(block, label_count, inner, body);
        }
        return;
    }
    match value.kind {
        Kind::List(items) => {
            let own = |item: &Expr| Block { span: item.span, ..start.clone() };
            items.into_iter().for_each(|item| add_blocks(own(&item), label_count, item, body));
        }
        Kind::Object(_) => body.blocks.push(Block { body: contents(value, &start.kind), ..start }),
        _ => {}
    }
}

fn with_strings(value: Expr, read: fn(&str, Span) -> Option<Expr>) -> Expr {
    let kind = match value.kind {
        Kind::Text(text) => read(&text, value.span).map_or(Kind::Text(text), |parsed| parsed.kind),
        Kind::List(items) => Kind::List(items.into_iter().map(|item| with_strings(item, read)).collect()),
        Kind::Object(entries) => {
            let entries = entries.into_iter().filter(|[key, _]| key.scalar() != Some("//"));
            Kind::Object(entries.map(|entry| entry.map(|part| with_strings(part, read))).collect())
        }
        other => other,
    };
    Expr::new(value.span, kind)
}
