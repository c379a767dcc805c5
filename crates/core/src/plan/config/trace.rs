//! Follows an expression's references through variables, outputs and `each` to the resources behind it.

use foldhash::HashSet;

use super::expression::{Argument, Reference, Referent};
use super::{BlockId, Config, Expression, ModuleId, ProviderBlock};
use crate::plan::address;
use crate::sort::SmallSort;

/// Keeps a trace cheap however tangled the modules are.
pub const MAX_REFERENCES: usize = 4096;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    /// The full address without instance keys.
    pub block: String,
    /// The instance key, where it is written as a constant.
    pub key: String,
    /// Empty where the plan lost it, as after `[each.key]`.
    pub attribute: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Input {
    /// The module's address without instance keys; empty for a variable of the root module.
    pub module: String,
    pub name: String,
    /// A call in the user's own code gives it a value.
    pub is_set: bool,
}

#[derive(Debug, Default)]
pub struct Trace {
    pub targets: Vec<Target>,
    /// Indices into `targets`.
    by_block: Vec<usize>,
    /// The variables passed on the way, innermost first.
    pub inputs: Vec<Input>,
    /// It ran into a local, which the plan does not define.
    pub dead_end: bool,
    /// It has more references than were followed.
    pub is_cut: bool,
}

impl Target {
    pub fn is_data_source(&self) -> bool {
        address::split_module(&self.block).1.starts_with("data.")
    }
}

impl Trace {
    pub fn to<'t>(&'t self, block: &'t str) -> impl Iterator<Item = &'t Target> {
        let first = self.by_block.partition_point(|&at| self.targets[at].block.as_str() < block);
        self.by_block[first..].iter().map(|&at| &self.targets[at]).take_while(move |target| target.block == block)
    }

    pub(super) fn extend(&mut self, other: Trace) {
        self.targets.extend(other.targets);
        self.inputs.extend(other.inputs);
        self.dead_end |= other.dead_end;
        self.is_cut |= other.is_cut;
    }

    pub(super) fn indexed(mut self) -> Self {
        self.by_block = (0..self.targets.len()).collect();
        self.by_block.order_by_key(|&at| &self.targets[at].block);
        self
    }
}

/// References, the module that they stand in, and the `for_each` of their block or call.
struct Site<'c, 'a> {
    references: Vec<&'c Reference<'a>>,
    module: ModuleId,
    for_each: Option<&'c Expression<'a>>,
}

/// An expression that a reference leads to. Each is followed once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source<'c> {
    /// The `for_each` of a site, which is known by the budget that was left at its start.
    Each(usize),
    Input(ModuleId, &'c str),
    Output(ModuleId, &'c str),
}

struct Tracer<'c, 'a> {
    config: &'c Config<'a>,
    trace: Trace,
    pending: Vec<Site<'c, 'a>>,
    seen: HashSet<Source<'c>>,
}

impl<'a> Config<'a> {
    /// What the block's attribute at this path refers to; with an empty path, all its attributes.
    pub fn trace(&self, block: BlockId, path: &[String]) -> Trace {
        if let Some(way) = self.way(block, path, "") {
            return way.trace;
        }
        let (module, declared) = (self.blocks[block].module, &self.blocks[block].declaration);
        let references = declared.arguments.at(path).into_iter().flat_map(Argument::references).collect();
        self.follow(Site { references, module, for_each: declared.for_each.as_ref() })
    }

    pub fn trace_provider(&self, provider: &ProviderBlock<'a>) -> Trace {
        let site = |module| Site { references: provider.arguments.references().collect(), module, for_each: None };
        provider.module.map(|module| self.follow(site(module))).unwrap_or_default()
    }

    pub(super) fn trace_references(&self, module: ModuleId, references: &[Reference<'a>]) -> Trace {
        self.follow(Site { references: references.iter().collect(), module, for_each: None })
    }

    fn follow<'c>(&'c self, start: Site<'c, 'a>) -> Trace {
        let mut tracer =
            Tracer { config: self, trace: Trace::default(), pending: vec![start], seen: HashSet::default() };
        let mut budget = MAX_REFERENCES;
        while let Some(site) = tracer.pending.pop() {
            let number = budget;
            for reference in &site.references {
                let Some(left) = budget.checked_sub(1) else {
                    return Trace { dead_end: true, is_cut: true, ..tracer.trace }.indexed();
                };
                budget = left;
                tracer.step(&site, number, reference.referent());
            }
        }
        tracer.trace.indexed()
    }
}

impl<'c, 'a> Tracer<'c, 'a> {
    fn visit(
        &mut self,
        source: Source<'c>,
        references: impl Iterator<Item = &'c Reference<'a>>,
        module: ModuleId,
        for_each: Option<&'c Expression<'a>>,
    ) {
        if self.seen.insert(source) {
            self.pending.push(Site { references: references.collect(), module, for_each });
        }
    }

    fn step(&mut self, site: &Site<'c, 'a>, number: usize, referent: Referent<'c>) {
        let config = self.config;
        let module = &config.modules[site.module];
        match referent {
            Referent::Other => {}
            Referent::Local(_) => self.trace.dead_end = true,
            Referent::EachValue => self.visit(
                Source::Each(number),
                site.for_each.iter().flat_map(|each| &each.references),
                site.module,
                None,
            ),
            Referent::Variable(name) => {
                let is_set = module
                    .parent
                    .is_none_or(|caller| module.call.arguments.get(name).is_some() && config.is_own_code(caller));
                self.trace.inputs.push(Input { module: config.address_of(site.module), name: name.to_owned(), is_set });
                if let Some((caller, given)) = module.parent.zip(module.call.arguments.get(name)) {
                    self.visit(
                        Source::Input(site.module, name),
                        given.references(),
                        caller,
                        module.call.for_each.as_ref(),
                    );
                }
            }
            Referent::Module { call, output } => {
                let Some(inner) = config.called(site.module, call) else { return };
                let used = match output {
                    Some(name) => config.modules[inner].output(name).map_or(&[][..], std::slice::from_ref),
                    None => &config.modules[inner].outputs,
                };
                self.trace.dead_end |= used.len() > 1;
                for output in used {
                    self.visit(Source::Output(inner, &output.name), output.value.references.iter(), inner, None);
                }
            }
            Referent::Block { address: local, key, attribute } => self.trace.targets.push(Target {
                block: address::join(&config.address_of(site.module), local),
                key: key.to_owned(),
                attribute: address::segments(attribute).map(|segment| segment.name.to_owned()).collect(),
            }),
        }
    }
}
