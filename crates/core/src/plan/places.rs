//! Where in the source an attribute's new value is written.

use super::config::{ModuleId, Stop, StopKind};
use super::{Plans, Resource};
use crate::source::syntax::{Expr, Span};
use crate::value::{Step, Value};

pub struct Place {
    pub span: Span,
    /// The module that it stands in, if it is a constant that is the whole value.
    pub constant_in: Option<ModuleId>,
}

/// The first part of a constant that passes the test.
fn part_of<'e>(constant: &'e Expr, test: &dyn Fn(&Expr) -> bool) -> Option<&'e Expr> {
    if test(constant) { Some(constant) } else { constant.parts().into_iter().find_map(|part| part_of(part, test)) }
}

impl Plans<'_> {
    /// The constant that has the new value or its new piece, or else the reference that it comes by. Failing both,
    /// the argument, or the block that no longer has it.
    pub fn place_of(&self, resource: &Resource, path: &[Step]) -> Option<Place> {
        let keys = Vec::from_iter(path.iter().filter_map(Step::key).map(str::to_owned));
        let (_, block) = self.written(resource)?;
        let (old, new) = (resource.before.at_path(path), resource.after().at_path(path));
        let stops = self.way(resource, &keys).map(|way| way.stops).unwrap_or_default();
        let of_kind = |kinds: &'static [StopKind]| {
            kinds.iter().flat_map(|kind| stops.iter().filter(move |stop| stop.origin == *kind))
        };
        let constants = || of_kind(&[StopKind::Constant, StopKind::Default]);
        // Both values are written, so the edit is in what chooses between them.
        let has_old = |stop: &Stop| stop.is_whole && stop.expression.gives(old);
        let chooser = constants().find(|stop| !stop.is_whole).filter(|_| !old.is_null() && constants().any(has_old));
        if let Some(stop) = chooser {
            return Some(Place { span: stop.expression.span, constant_in: None });
        }
        let whole = constants().filter(|_| !new.is_null()).find_map(|stop| {
            let found = part_of(stop.expression, &|part| part.gives(new))?;
            Some(Place { span: found.span, constant_in: (stop.origin == StopKind::Constant).then_some(stop.module) })
        });
        let holds = |value: &Value, piece: &str| {
            let mut is_held = false;
            value.strings(&mut |text| is_held |= text.contains(piece));
            is_held
        };
        let is_new_piece = |part: &Expr| part.scalar().is_some_and(|piece| holds(new, piece) && !holds(old, piece));
        let piece = || constants().find_map(|stop| part_of(stop.expression, &is_new_piece));
        let reference =
            || stops.iter().find(|stop| matches!(stop.origin, StopKind::Target(_))).map(|stop| stop.expression);
        // Of a value that is worked out, such as a range from `cidrsubnet`, only one input can have been edited.
        let input =
            || Some(of_kind(&[StopKind::Constant]).find(|stop| !block.span.contains(stop.expression.span))?.expression);
        let mut written = block.span;
        let mut body = Some(&block.body);
        for key in &keys {
            let inner = body.and_then(|body| body.blocks.iter().find(|inner| inner.name() == key));
            written = body
                .and_then(|body| body.attribute(key))
                .map(|attribute| attribute.span)
                .or(inner.map(|inner| inner.span))
                .unwrap_or(written);
            body = inner
                .map(|inner| &inner.body.block("content").filter(|_| inner.kind == "dynamic").unwrap_or(inner).body);
        }
        let is_one_input =
            of_kind(&[StopKind::Constant]).filter(|stop| !block.span.contains(stop.expression.span)).count() == 1;
        let other = piece().or_else(reference).or_else(|| input().filter(|_| is_one_input));
        whole.or(Some(Place { span: other.map_or(written, |found| found.span), constant_in: None }))
    }
}
