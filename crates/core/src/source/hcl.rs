//! HCL's own syntax, as `hcl-edit` parses it.

use hcl_edit::Span as _;
use hcl_edit::expr::{Expression, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::structure::{self, Structure};
use hcl_edit::template::{Directive, Element};
use hcl_edit::{Decorated, Ident, parser};

use super::syntax::{Access, Attribute, Block, Body, Expr, For, Kind, Span};

/// The error is an offset.
pub fn body(text: &str, file: usize) -> Result<Body, usize> {
    let parsed = parser::parse_body(text).map_err(|error| error.location().offset())?;
    Ok(Reader { around: Span { file, start: 0, end: text.len() }, has_offsets: true }.body(&parsed))
}

/// The inside of a JSON string. Its escapes shift every offset, so all its parts get the string's own span.
pub fn template(text: &str, span: Span) -> Option<Expr> {
    let reader = Reader { around: span, has_offsets: false };
    Some(Expr::new(span, reader.template(parser::parse_template(text).ok()?.iter())))
}

/// The same for a JSON string that holds a bare reference.
pub fn expression(text: &str, span: Span) -> Option<Expr> {
    Some(Reader { around: span, has_offsets: false }.expression(&parser::parse_expr(text).ok()?))
}

#[derive(Clone, Copy)]
struct Reader {
    /// What has no span of its own gets this one.
    around: Span,
    has_offsets: bool,
}

impl Reader {
    fn within(self, range: Option<std::ops::Range<usize>>) -> Self {
        let own =
            range.filter(|_| self.has_offsets).map(|range| Span { start: range.start, end: range.end, ..self.around });
        Self { around: own.unwrap_or(self.around), ..self }
    }

    fn body(self, parsed: &structure::Body) -> Body {
        let mut body = Body::default();
        for structure in parsed {
            let inner = self.within(structure.span());
            match structure {
                Structure::Attribute(attribute) => {
                    let value = inner.expression(&attribute.value);
                    let span = Span { start: inner.within(attribute.key.span()).around.start, ..value.span };
                    body.attributes.push(Attribute { name: attribute.key.as_str().to_owned(), span, value });
                }
                Structure::Block(block) => body.blocks.push(Block {
                    kind: block.ident.as_str().to_owned(),
                    labels: block.labels.iter().map(|label| label.as_str().to_owned()).collect(),
                    span: inner.around,
                    body: inner.body(&block.body),
                }),
            }
        }
        body
    }

    fn expression(self, parsed: &Expression) -> Expr {
        let reader = self.within(parsed.span());
        let read = |inner| reader.expression(inner);
        let kind = match parsed {
            Expression::Null(_) => Kind::Null,
            Expression::Bool(flag) => Kind::Bool(*flag.value()),
            Expression::Number(number) => Kind::Number(number.value().to_string()),
            Expression::String(text) => Kind::Text(text.value().clone()),
            Expression::Array(items) => Kind::List(items.iter().map(read).collect()),
            Expression::Object(entries) => {
                Kind::Object(entries.iter().map(|(key, value)| [reader.key(key), read(value.expr())]).collect())
            }
            Expression::StringTemplate(elements) => reader.template(elements.iter()),
            Expression::HeredocTemplate(heredoc) => reader.template(heredoc.template.iter()),
            Expression::Parenthesis(inner) => read(inner.inner()).kind,
            Expression::Variable(name) => Kind::Name(name.as_str().to_owned(), Vec::new()),
            Expression::Conditional(all) => {
                Kind::Conditional(Box::new([&all.cond_expr, &all.true_expr, &all.false_expr].map(read)))
            }
            Expression::FuncCall(call) => {
                Kind::Call(call.name.name.as_str().to_owned(), call.args.iter().map(read).collect())
            }
            Expression::Traversal(traversal) => {
                let accesses = traversal.operators.iter().map(|operator| reader.access(operator));
                match read(&traversal.expr) {
                    // `resource.a.b` is a longer way to write `a.b`.
                    Expr { kind: Kind::Name(name, first), .. } if name == "resource" && first.is_empty() => {
                        let mut all = Vec::from_iter(accesses);
                        match all.as_slice() {
                            [Access::Key(type_name), Access::Key(_), ..] if type_name.contains('_') => {
                                Kind::Name(type_name.clone(), all.split_off(1))
                            }
                            _ => Kind::Name(name, all),
                        }
                    }
                    Expr { kind: Kind::Name(name, first), .. } => {
                        Kind::Name(name, first.into_iter().chain(accesses).collect())
                    }
                    whole => Kind::Part(Box::new(whole), accesses.collect()),
                }
            }
            Expression::UnaryOp(operation) if *operation.operator == UnaryOperator::Not => {
                Kind::Not(Box::new(read(&operation.expr)))
            }
            Expression::UnaryOp(operation) => Kind::Operation(vec![read(&operation.expr)]),
            Expression::BinaryOp(operation) => {
                Kind::Operation(vec![read(&operation.lhs_expr), read(&operation.rhs_expr)])
            }
            Expression::ForExpr(each) => {
                let (intro, others) =
                    (&each.intro, each.key_expr.iter().chain(each.cond.iter().map(|cond| &cond.expr)));
                let parts = [read(&intro.collection_expr), read(&each.value_expr)];
                for_each(&intro.key_var, &intro.value_var, parts, others.map(read).collect())
            }
        };
        Expr::new(reader.around, kind)
    }

    fn key(self, key: &ObjectKey) -> Expr {
        match key {
            ObjectKey::Ident(name) => Expr::new(self.within(key.span()).around, Kind::Text(name.as_str().to_owned())),
            ObjectKey::Expression(inner) => self.expression(inner),
        }
    }

    fn access(self, operator: &Decorated<TraversalOperator>) -> Access {
        match operator.value() {
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => Access::Splat,
            TraversalOperator::GetAttr(name) => Access::Key(name.as_str().to_owned()),
            TraversalOperator::Index(index) => Access::Index(self.expression(index)),
            TraversalOperator::LegacyIndex(index) => {
                Access::Index(Expr::new(self.within(operator.span()).around, Kind::Number(index.value().to_string())))
            }
        }
    }

    fn template<'e>(self, elements: impl Iterator<Item = &'e Element>) -> Kind {
        let mut pieces = Vec::from_iter(elements.map(|element| self.within(element.span()).piece(element)));
        match pieces.as_slice() {
            [] => Kind::Text(String::new()),
            [Expr { kind: Kind::Text(_), .. }] => pieces.remove(0).kind,
            _ => Kind::Template(pieces),
        }
    }

    fn piece(self, element: &Element) -> Expr {
        let inside = |template: &hcl_edit::template::Template| {
            Expr::new(
                self.around,
                Kind::Template(template.iter().map(|element| self.within(element.span()).piece(element)).collect()),
            )
        };
        let kind = match element {
            Element::Literal(text) => Kind::Text(text.value().clone()),
            Element::Interpolation(inner) => return self.expression(&inner.expr),
            Element::Directive(directive) => match &**directive {
                Directive::If(branches) => {
                    let first = [self.expression(&branches.if_expr.cond_expr), inside(&branches.if_expr.template)];
                    Kind::Operation(
                        first
                            .into_iter()
                            .chain(branches.else_expr.iter().map(|other| inside(&other.template)))
                            .collect(),
                    )
                }
                Directive::For(each) => {
                    let each = &each.for_expr;
                    for_each(
                        &each.key_var,
                        &each.value_var,
                        [self.expression(&each.collection_expr), inside(&each.template)],
                        Vec::new(),
                    )
                }
            },
        };
        Expr::new(self.around, kind)
    }
}

fn for_each(key: &Option<Decorated<Ident>>, name: &Ident, [collection, value]: [Expr; 2], others: Vec<Expr>) -> Kind {
    let key_name = key.as_ref().map(|name| name.as_str().to_owned());
    Kind::For(Box::new(For { key_name, value_name: name.as_str().to_owned(), collection, value, others }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts<'t>(text: &'t str, expression: &Expr, found: &mut Vec<&'t str>) {
        found.extend(
            matches!(expression.kind, Kind::Name(..) | Kind::Text(_) | Kind::Number(_))
                .then(|| &text[expression.span.range()]),
        );
        expression.parts().into_iter().for_each(|part| texts(text, part, found));
    }

    /// Edits and redaction go by these spans.
    #[test]
    fn every_name_and_literal_has_its_own_span() {
        for (written, expected) in [
            (r#"a.b[c.d].e # x"#, &["a.b[c.d].e", "c.d"][..]),
            (r#"a.b == "x" ? c.d : -1"#, &["a.b", "\"x\"", "c.d", "-1"]),
            (r#"!a.b && 1 + 2 * c.d > 3"#, &["a.b", "1", "2", "c.d", "3"]),
            (r#"f( a.b , { k = "v", "é" : [ 1 ] } )[0]"#, &["a.b", "k", "\"v\"", "\"é\"", "1", "0"]),
            (r#""x-${ a.b }%{ if c.d }y%{ endif }""#, &["x-", "a.b", "c.d", "y"]),
            (r#"[for v in a.b : v.c if "x" != v]"#, &["a.b", "v.c", "\"x\"", "v"]),
            ("<<-T\n  x ${a.b}\n  T", &["  x ", "a.b", "\n"]),
        ] {
            for text in [format!("x = {written}\n"), format!("b {{\r\n  x = {written}\r\n}}")] {
                let (parsed, mut found) = (body(&text, 0).unwrap(), Vec::new());
                parsed.each_attribute(&mut |attribute| texts(&text, &attribute.value, &mut found));
                assert_eq!(found, expected, "{text}");
            }
        }
    }
}
