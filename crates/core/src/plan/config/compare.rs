//! Whether a module's code is what the plan was made from. The plan lacks locals and `lifecycle`, so an edit to
//! those alone goes unseen.

use foldhash::HashSet;

use super::written::references_in;
use super::{Argument, Body, Config, Declaration, Expression, ModuleId, Reference, Referent};
use crate::plan::ID;
use crate::source::code::Code;
use crate::source::syntax::{self, Expr, Kind, Span};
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
    /// Some reference reads an `id` where the plan's reads a name, as after our own fix.
    pub is_relinked: bool,
}

/// Whether a resource's attribute or block of this name is a meta-argument. `source` and `version` are so only in a call.
pub fn is_meta(name: &str) -> bool {
    META_ARGUMENTS[..8].contains(&name)
}

/// What a reference leads to, and the attribute or output that it reads there.
fn subject<'r>(reference: &'r Reference, code: &Code) -> Option<((u8, &'r str), &'r str)> {
    match reference.referent() {
        Referent::Variable(name) => Some(((0, name), "")),
        Referent::Local(name) => Some(((1, name), "")),
        Referent::Module { call, output } => Some(((2, call), output.unwrap_or_default())),
        Referent::Block { address, attribute, .. } if code.blocks.contains_key(address) => {
            Some(((3, address), attribute.split(['.', '[']).next().unwrap_or_default()))
        }
        _ => None,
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
            // A type can reorder a list or fill an object in, so only a plain default is compared.
            let both =
                written.body.value("default").filter(|value| value.scalar().is_some()).zip(variable.default.as_ref());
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
        let is_plain = |value: &Expr| !matches!(value.kind, Kind::List(_) | Kind::Object(_) | Kind::Null);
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
                (Argument::Blocks(_), Some(_)) => true,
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
        let references = references_in(written);
        let [theirs, ours] = [&planned.references, &references]
            .map(|all| HashSet::from_iter(all.iter().filter_map(|reference| subject(reference, code))));
        let subjects = [&theirs, &ours].map(|all| HashSet::from_iter(all.iter().map(|(subject, _)| *subject)));
        let by_id = HashSet::from_iter(
            ours.iter().filter(|(_, read)| read.rsplit('_').next() == Some(ID)).map(|(subject, _)| *subject),
        );
        let mut changed = theirs.iter().filter(|read| !read.1.is_empty() && !ours.contains(read)).peekable();
        self.is_relinked |= changed.peek().is_some();
        subjects[0] == subjects[1] && changed.all(|(subject, _)| by_id.contains(subject))
    }
}
