//! What is hidden in a file of source.
//!
//! Source has more than its plan: pieces of secrets, unused values and comments. So a literal is shown only if it goes
//! into an argument that the plan shows in the open, or looks like an everyday word. Secret names hide it either way.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;

use super::looks::{is_everyday_text, looks_generated};
use super::{Redacted, Redactor, SENSITIVE};
use crate::plan::config::StopKind;
use crate::plan::{Plans, Resource};
use crate::sort::SmallSort;
use crate::source::syntax::{Body, Expr, Kind, Span};
use crate::source::{SourceFile, comments, is_values};
use crate::text::printable;

/// The constants that go into the plans' arguments, and the names of the variables that are marked sensitive.
#[derive(Default)]
pub(super) struct Flows {
    secret: HashSet<Span>,
    open: HashSet<Span>,
    sensitive_variables: HashSet<String>,
}

/// Sorted ranges of one file.
#[derive(Debug, Default)]
pub struct Veil {
    hidden: Vec<Range<usize>>,
    /// Everyday words that the plan does not show. Like comments, they stand in a patch only where it needs them.
    unplanned: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Default)]
struct Context {
    is_secret: bool,
    is_open: bool,
}

struct Scan<'s> {
    redactor: &'s Redactor,
    flows: &'s Flows,
    hidden: Vec<Range<usize>>,
    unplanned: Vec<Range<usize>>,
}

fn within<'r>(ranges: &'r [Range<usize>], line: &Range<usize>) -> &'r [Range<usize>] {
    let rest = &ranges[ranges.partition_point(|range| range.end <= line.start)..];
    &rest[..rest.partition_point(|range| range.start < line.end)]
}

/// Sorted, and with none inside another.
fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.order_by_key(|range| range.start);
    ranges.dedup_by(|later, first| (later.start < first.end).then(|| first.end = first.end.max(later.end)).is_some());
    ranges
}

impl Veil {
    /// Whether it can stand in a patch just as it is: as a line that the patch needs, or as mere context.
    pub fn shows_line(&self, file: &SourceFile, line: usize, is_needed: bool) -> bool {
        let text = file.line(line).trim_end_matches(['\r', '\n']).replace('\t', " ");
        let lacks =
            |ranges: &[Range<usize>]| within(ranges, &(file.start_of(line)..file.start_of(line + 1))).is_empty();
        lacks(&self.hidden)
            && printable(&text) == text
            && (is_needed || (lacks(&self.unplanned) && lacks(&self.comments)))
    }

    /// A comment can hold anything, so only its place is shown.
    pub fn line(&self, file: &SourceFile, line: usize) -> Redacted {
        let range = file.start_of(line)..file.start_of(line) + file.line(line).trim_end().len();
        let (mut out, mut copied) = (String::new(), range.start);
        let comments = within(&self.comments, &range);
        for hidden in merged([within(&self.hidden, &range), comments].concat()) {
            out.extend([
                &file.text[copied..hidden.start.max(copied)],
                if comments.contains(&hidden) { "# …" } else { SENSITIVE },
            ]);
            copied = hidden.end.min(range.end);
        }
        out += &file.text[copied..range.end];
        Redacted(printable(&out.trim_start_matches('\u{feff}').replace('\t', "  ")).into_owned())
    }
}

impl Redactor {
    pub fn veil(&self, plans: &Plans, files: &[SourceFile], id: usize) -> Rc<Veil> {
        let work_out = || {
            let (file, flows) = (&files[id], self.flows.get_or_init(|| self.find_flows(plans)));
            let Some(body) = file.parse(id).ok().filter(|_| !file.is_json()) else {
                return Rc::new(Veil { hidden: Vec::from_iter(Some(0..file.text.len())), ..Veil::default() });
            };
            let (mut scan, comments) = (
                Scan { redactor: self, flows, hidden: Vec::new(), unplanned: Vec::new() },
                comments(&file.text, &body),
            );
            for attribute in body.attributes.iter().filter(|_| is_values(&file.path)) {
                let is_secret =
                    flows.sensitive_variables.contains(&attribute.name) || self.names.is_secret(&attribute.name);
                scan.expression(&attribute.value, Context { is_secret, is_open: false });
            }
            body.blocks.iter().for_each(|block| scan.block(block, Context::default()));
            let is_risky = |text: &str| {
                self.names.occur_in(text) || self.holds_secret(text) || text.split_whitespace().any(looks_generated)
            };
            let mut hidden = scan.hidden;
            hidden.extend(comments.iter().filter(|comment| is_risky(&file.text[(*comment).clone()])).cloned());
            Rc::new(Veil { hidden: merged(hidden), unplanned: merged(scan.unplanned), comments })
        };
        let known = self.veils.borrow().get(&id).cloned();
        known.unwrap_or_else(|| Rc::clone(self.veils.borrow_mut().entry(id).or_insert(work_out())))
    }

    fn find_flows(&self, plans: &Plans) -> Flows {
        let mut flows = Flows::default();
        for (number, workspace) in
            plans.workspaces.iter().enumerate().filter(|(_, found)| found.config.source.is_some())
        {
            let config = &workspace.config;
            let mut instances = vec![Vec::<&Resource>::new(); config.blocks.len()];
            for resource in plans.resources[plans.starting_with(number, "")].iter().chain(&workspace.data_sources) {
                workspace.block_id(resource).inspect(|&block| instances[block].push(resource));
            }
            let mut add = |stops: Vec<crate::plan::config::Stop>, is_secret: bool| {
                let constants =
                    stops.into_iter().filter(|stop| matches!(stop.origin, StopKind::Constant | StopKind::Default));
                if is_secret { &mut flows.secret } else { &mut flows.open }
                    .extend(constants.map(|stop| stop.expression.span));
            };
            for (block, written) in (0..config.blocks.len()).filter_map(|block| Some((block, config.written(block)?))) {
                let names = written
                    .body
                    .attributes
                    .iter()
                    .map(|attribute| attribute.name.as_str())
                    .chain(written.body.blocks.iter().map(|block| block.name()));
                for name in HashSet::from_iter(names) {
                    let spots = || instances[block].iter().map(|resource| self.sides(resource).1.key(name));
                    let is_secret = self.names.is_secret(name) || spots().any(|spot| self.hides_part_of(spot));
                    if is_secret || spots().any(|spot| !spot.value.is_null()) {
                        config.way(block, &[name.to_owned()], "").into_iter().for_each(|way| add(way.stops, is_secret));
                    }
                }
            }
            // Providers, modules and outputs take secrets too, of which the plan shows no value.
            for (id, module) in config.modules.iter().enumerate() {
                for block in config.code(id).iter().flat_map(|code| code.blocks.values()) {
                    let called = block
                        .labels
                        .first()
                        .filter(|_| block.kind == "module")
                        .and_then(|name| config.called(id, name));
                    let is_marked = |name: &str| {
                        called
                            .and_then(|inner| config.modules[inner].variable(name))
                            .is_some_and(|input| input.is_sensitive)
                    };
                    block.body.each_attribute(&mut |attribute| {
                        if self.names.is_secret(&attribute.name)
                            || is_marked(&attribute.name)
                            || (attribute.name == "value" && block.body.is_on("sensitive"))
                        {
                            config
                                .way_from(id, block, &attribute.value)
                                .into_iter()
                                .for_each(|way| add(way.stops, true));
                        }
                    });
                }
                let sensitive = module.variables.iter().filter(|variable| variable.is_sensitive);
                flows.sensitive_variables.extend(sensitive.map(|variable| variable.name.to_string()));
            }
        }
        flows
    }
}

impl Scan<'_> {
    fn block(&mut self, block: &crate::source::syntax::Block, around: Context) {
        let names = &self.redactor.names;
        let is_marked = block.body.is_on("sensitive") || block.body.is_on("ephemeral");
        let is_value = matches!(block.kind.as_str(), "variable" | "output");
        let is_secret = if is_value {
            is_marked || block.labels.iter().any(|label| names.is_secret(label))
        } else {
            names.is_secret(block.name()) || ["provisioner", "connection"].contains(&block.name())
        };
        self.body(&block.body, Context { is_secret: around.is_secret || is_secret, ..around });
    }

    fn body(&mut self, body: &Body, around: Context) {
        let is_pair = body.attributes.iter().any(|attribute| self.names_secret(&attribute.value));
        for attribute in &body.attributes {
            // An address is no secret, whatever its key.
            let is_open = around.is_open
                || ["from", "to", "replace_triggered_by", "ignore_changes", "depends_on"]
                    .contains(&attribute.name.as_str())
                    && attribute.value.scalar().is_none();
            self.expression(
                &attribute.value,
                Context { is_secret: around.is_secret || self.is_secret_key(&attribute.name, is_pair), is_open },
            );
        }
        body.blocks.iter().for_each(|block| self.block(block, around));
    }

    fn names_secret(&self, value: &Expr) -> bool {
        value.scalar().is_some_and(|text| self.redactor.names.is_secret(text))
    }

    /// `is_pair` for an object such as `{ name = "DB_PASSWORD", value = "…" }`.
    fn is_secret_key(&self, key: &str, is_pair: bool) -> bool {
        self.redactor.names.is_secret(key) || (is_pair && key.eq_ignore_ascii_case(self.redactor.names.pair_value()))
    }

    fn expression(&mut self, expression: &Expr, around: Context) {
        let is_secret = around.is_secret
            || self.flows.secret.contains(&expression.span)
            || matches!(&expression.kind, Kind::Call(name, _) if name == "sensitive");
        let context = Context { is_secret, is_open: around.is_open || self.flows.open.contains(&expression.span) };
        let is_hidden = match &expression.kind {
            Kind::Number(digits) => (is_secret && digits.len() > 3) || self.redactor.holds_secret(digits),
            Kind::Text(text) => {
                self.unplanned.extend((!context.is_open).then(|| expression.span.range()));
                (is_secret && !text.is_empty())
                    || self.redactor.holds_secret(text)
                    || !(context.is_open || is_everyday_text(text))
            }
            Kind::Object(entries) => {
                let is_pair = entries.iter().any(|[_, value]| self.names_secret(value));
                for [key, value] in entries {
                    let is_name = key.scalar().is_some_and(super::looks::is_attribute_name);
                    self.expression(
                        key,
                        Context { is_secret: is_secret && !is_name, is_open: context.is_open || is_name },
                    );
                    let is_secret = is_secret || key.scalar().is_some_and(|key| self.is_secret_key(key, is_pair));
                    self.expression(value, Context { is_secret, ..context });
                }
                false
            }
            _ => {
                // One piece of a script may name the secret that the next one is.
                let pieces = expression.parts();
                let text = String::from_iter(pieces.iter().map(|piece| piece.scalar().unwrap_or("x")));
                let is_spelled = matches!(expression.kind, Kind::Template(_)) && self.redactor.holds_secret(&text);
                let mut is_after_flag = false;
                for piece in pieces {
                    self.expression(piece, Context { is_secret: is_secret || is_spelled || is_after_flag, ..context });
                    is_after_flag = piece.scalar().is_some_and(|text| self.redactor.names.is_secret_flag(text));
                }
                false
            }
        };
        self.hidden.extend(is_hidden.then(|| expression.span.range()));
    }
}
