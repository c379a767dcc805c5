//! Whether a module's code is what the plan was made from. The plan lacks locals and `lifecycle`, so an edit to
//! those alone goes unseen.

use foldhash::HashSet;

use super::written::references_in;
use super::{Argument, Body, Config, Declaration, Expression, ModuleId, Reference, Referent};
use crate::plan::ID;
use crate::source::code::{Code, is_local};
use crate::source::syntax::{self, Expr, Kind, Span};
use crate::source::{SourceFile, path};
use crate::value::Value;

/// What the language itself reads, and a plan does not list among the arguments.
pub const META_ARGUMENTS: [&str; 10] = [
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "providers",
    "provisioner",
    "source",
    "version",
];

/// The first thing that differs, by its address in the module.
pub enum Difference {
    OnlyPlanned(String),
    OnlyWritten(String, Span),
    Argument(String, String, Span),
}

pub struct Comparison<'c> {
    pub config: &'c Config<'c>,
    pub files: &'c [SourceFile],
    /// Some reference reads an `id` where the plan's reads a name, as after our own fix.
    pub is_relinked: bool,
}

/// Whether a resource's attribute or block of this name is a meta-argument. `source` and `version` are so only in a call.
pub fn is_meta(name: &str) -> bool {
    META_ARGUMENTS[..8].contains(&name)
}

/// What a reference leads to, unless that is only a name of the expression's own.
fn subject<'r>(reference: &'r Reference, code: &Code) -> Option<Referent<'r>> {
    match reference.referent() {
        Referent::Module { call, .. } => Some(Referent::Module { call, output: None }),
        Referent::Block { address, .. } => {
            code.blocks.contains_key(address).then_some(Referent::Block { address, key: "", attribute: "" })
        }
        Referent::EachValue | Referent::Other => None,
        named => Some(named),
    }
}

impl Comparison<'_> {
    pub fn module(&mut self, id: ModuleId, code: &Code) -> Result<(), Difference> {
        let (config, mut planned) = (self.config, HashSet::default());
        let module = &config.modules[id];
        let mut find = |address: String| {
            let found = code.blocks.get(&address).ok_or_else(|| Difference::OnlyPlanned(address.clone()));
            planned.insert(address.clone());
            found.map(|block| (address, block))
        };
        for block in &config.blocks[module.blocks.clone()] {
            let (address, written) = find(block.address.to_string())?;
            self.declaration(&block.declaration, written, code)
                .map_err(|(name, span)| Difference::Argument(address, name, span))?;
        }
        for call in module.calls.iter().map(|&id| &config.modules[id]) {
            let (address, written) = find(format!("module.{}", call.name))?;
            let sources = written.body.value("source").and_then(Expr::scalar).zip(call.source.as_deref());
            if sources.is_some_and(|(ours, theirs)| {
                (is_local(ours) || is_local(theirs)) && path::join("", ours) != path::join("", theirs)
            }) {
                return Err(Difference::Argument(address, "source".to_owned(), written.span));
            }
            self.declaration(&call.call, written, code)
                .map_err(|(name, span)| Difference::Argument(address, name, span))?;
        }
        for output in &module.outputs {
            let (address, written) = find(format!("output.{}", output.name))?;
            if let Some(value) = written.body.value("value").filter(|value| !self.agree(&output.value, value, code)) {
                return Err(Difference::Argument(address, "value".to_owned(), value.span));
            }
        }
        for variable in &module.variables {
            let (address, written) = find(format!("var.{}", variable.name))?;
            // A type can convert a default, reorder a list or fill an object in.
            let is_kept = |(value, default): &(&Expr, &Value)| match (&value.kind, default) {
                (Kind::Text(_), Value::Text(_))
                | (Kind::Number(_), Value::Number(_))
                | (Kind::Bool(_), Value::Bool(_)) => true,
                _ => value.is_constant && written.body.value("type").is_none(),
            };
            let both = written.body.value("default").zip(variable.default.as_ref()).filter(is_kept);
            if let Some((value, _)) = both.filter(|(value, default)| !value.gives(default)) {
                return Err(Difference::Argument(address, "default".to_owned(), value.span));
            }
        }
        let is_listed =
            |block: &syntax::Block| matches!(block.kind.as_str(), "resource" | "module" | "variable" | "output");
        let extra = code.blocks.iter().filter(|(address, block)| is_listed(block) && !planned.contains(*address));
        extra
            .min_by_key(|(_, block)| block.span)
            .map_or(Ok(()), |(address, block)| Err(Difference::OnlyWritten(address.clone(), block.span)))
    }

    fn declaration(
        &mut self,
        planned: &Declaration,
        written: &syntax::Block,
        code: &Code,
    ) -> Result<(), (String, Span)> {
        for (name, expression) in [("count", &planned.count), ("for_each", &planned.for_each)] {
            // A plan leaves out an expression that has neither a constant value nor references.
            let agrees = match (expression, written.body.value(name)) {
                (Some(planned), Some(value)) => self.agree(planned, value, code),
                (None, Some(value)) => self.agree(&Expression::default(), value, code) && !value.is_constant,
                (planned, None) => planned.is_none(),
            };
            agrees.then_some(()).ok_or_else(|| (name.to_owned(), written.span))?;
        }
        if planned.depends_on.len() != written.body.value("depends_on").map_or(0, |list| list.items().len()) {
            return Err(("depends_on".to_owned(), written.span));
        }
        let is_own =
            |name: &str| if written.kind == "module" { !META_ARGUMENTS.contains(&name) } else { !is_meta(name) };
        self.body(&planned.arguments, written, &is_own, code)
    }

    fn body(
        &mut self,
        planned: &Body,
        written: &syntax::Block,
        is_own: &dyn Fn(&str) -> bool,
        code: &Code,
    ) -> Result<(), (String, Span)> {
        // In JSON, what looks like an attribute may be an empty list of blocks.
        let is_json = self.files[written.span.file].is_json();
        let is_plain = |value: &Expr| !(is_json && matches!(value.kind, Kind::List(_) | Kind::Object(_) | Kind::Null));
        let mut values = foldhash::HashMap::default();
        for attribute in written.body.attributes.iter().filter(|attribute| is_own(&attribute.name)) {
            if planned.get(&attribute.name).is_none() && is_plain(&attribute.value) {
                return Err((attribute.name.clone(), attribute.span));
            }
            values.insert(attribute.name.as_str(), &attribute.value);
        }
        for (name, argument) in planned.arguments().filter(|(name, _)| is_own(name)) {
            let blocks = || written.body.blocks.iter().filter(|block| block.name() == name);
            let agrees = match (argument, values.get(name)) {
                (Argument::Expression(planned), Some(value)) => self.agree(planned, value, code),
                // A call without references looks like an empty block.
                (Argument::Blocks(_), Some(value)) => is_json || value.scalar().is_none(),
                (Argument::Blocks(bodies), None)
                    if blocks().all(|block| block.kind == name && block.labels.is_empty()) =>
                {
                    bodies
                        .iter()
                        .zip(blocks())
                        .try_for_each(|(planned, block)| self.body(planned, block, &|_| true, code))?;
                    bodies.len() == blocks().count()
                }
                (_, None) => blocks().next().is_some(),
            };
            agrees
                .then_some(())
                .ok_or_else(|| (name.to_owned(), values.get(name).map_or(written.span, |value| value.span)))?;
        }
        Ok(())
    }

    fn agree(&mut self, planned: &Expression, written: &Expr, code: &Code) -> bool {
        if let Some(constant) = planned.constant.as_ref().filter(|_| written.is_constant) {
            // A plan gives blocks that stand for an attribute in the shape of the schema.
            let is_shaped = matches!((&written.kind, constant), (Kind::Object(_), Value::List(_)));
            return is_shaped || written.gives(constant);
        }
        if planned.constant.is_some() && matches!(written.kind, Kind::Call(..)) {
            return false;
        }
        let references = references_in(written);
        let [theirs, ours] = [&planned.references, &references]
            .map(|all| HashSet::from_iter(all.iter().filter_map(|reference| subject(reference, code))));
        // Older plans keep only the start of a reference.
        let starts = references
            .iter()
            .map(Reference::as_str)
            .flat_map(|text| text.match_indices(['.', '[']).map(|(end, _)| &text[..end]).chain([text]));
        let starts = HashSet::from_iter(starts);
        let by_id = references.iter().filter_map(|reference| reference.as_str().rsplit_once('.'));
        let by_id =
            HashSet::from_iter(by_id.filter(|(_, read)| read.rsplit('_').next() == Some(ID)).map(|(start, _)| start));
        // Releases differ on how they escape a key.
        let is_comparable = |text: &&str| {
            text.is_ascii()
                && !text.contains(['\\', '$', '%'])
                && text.matches('"').count() <= 2 * text.matches('[').count()
        };
        let listed =
            planned.references.iter().filter(|reference| subject(reference, code).is_some()).map(Reference::as_str);
        let mut changed = listed.filter(is_comparable).filter(|text| !starts.contains(text)).peekable();
        self.is_relinked |= changed.peek().is_some();
        theirs == ours && changed.all(|text| text.rsplit_once('.').is_some_and(|(start, _)| by_id.contains(start)))
    }
}
