//! Follows a value through the source, back to where it is written.
//!
//! Nothing is evaluated. A walk carries the part of the value that is wanted, such as `["api"].path`, and takes it
//! into each list, object and call that only hands values on. Of any other expression it follows every piece.

use std::rc::Rc;

use foldhash::HashSet;

use super::compare::is_meta;
use super::trace::{Input, MAX_REFERENCES, Target, Trace};
use super::{BlockId, Config, ModuleId, ROOT_MODULE};
use crate::plan::address;
use crate::source::syntax::{Access, Block, Body, Expr, Kind, indices};
use crate::text::hcl_string;

const MAX_STEPS: usize = 4 * MAX_REFERENCES;
const MAX_WANTED: usize = 32;

/// One step into a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Pick<'c> {
    Key(&'c str),
    Index(usize),
    Any,
}

/// An expression that the value comes from.
#[derive(Debug, Clone, Copy)]
pub struct Stop<'c> {
    pub expression: &'c Expr,
    pub module: ModuleId,
    /// Its value arrives as it is.
    pub is_whole: bool,
    pub origin: StopKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopKind {
    Constant,
    /// A variable's default, which nobody chose.
    Default,
    /// An index into the trace's targets.
    Target(usize),
    /// An output of this module, which the walk goes on from.
    Output(ModuleId),
}

#[derive(Debug, Default)]
pub struct Way<'c> {
    pub trace: Trace,
    pub stops: Vec<Stop<'c>>,
}

/// A name that a `for`, a `dynamic` block or `for_each` gives to each item of a collection.
struct Binding<'c> {
    name: &'c str,
    /// `None` for a key.
    collection: Option<&'c Expr>,
    /// The item is its `value`, as with `each`.
    is_pair: bool,
    item: Pick<'c>,
    outer: Option<Rc<Binding<'c>>>,
}

#[derive(Clone)]
struct Task<'c> {
    expression: &'c Expr,
    module: ModuleId,
    names: Option<Rc<Binding<'c>>>,
    wanted: Vec<Pick<'c>>,
    is_whole: bool,
    is_default: bool,
}

struct Walk<'c> {
    config: &'c Config<'c>,
    /// The keys of the module instances around the resource, where one instance is asked about.
    keys: Vec<(ModuleId, Pick<'c>)>,
    way: Way<'c>,
    pending: Vec<Task<'c>>,
}

/// An instance key with its brackets. One with escapes picks any.
fn pick_of(key: &str) -> Pick<'_> {
    let inner = key.trim_start_matches('[').trim_end_matches(']');
    let text =
        inner.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|text| !text.contains(['\\', '$', '%']));
    text.map(Pick::Key).or(inner.parse().ok().map(Pick::Index)).unwrap_or(Pick::Any)
}

/// What `each` or `count` means in a block.
fn repetition<'c>(block: &'c Block, item: Pick<'c>) -> Option<Rc<Binding<'c>>> {
    let collection = block.body.value("for_each");
    Some(Rc::new(Binding {
        name: if collection.is_some() { "each" } else { "count" },
        collection,
        is_pair: true,
        item,
        outer: None,
    }))
}

impl<'c> Task<'c> {
    fn new(expression: &'c Expr, module: ModuleId, names: Option<Rc<Binding<'c>>>, wanted: &[Pick<'c>]) -> Self {
        Self { expression, module, names, wanted: wanted.to_vec(), is_whole: true, is_default: false }
    }

    fn on(&self, expression: &'c Expr, wanted: &[Pick<'c>]) -> Self {
        Self { expression, wanted: wanted.to_vec(), names: self.names.clone(), ..*self }
    }

    /// For what only goes into the value, or decides on it.
    fn piece(&self, expression: &'c Expr) -> Self {
        Self { is_whole: false, ..self.on(expression, &[]) }
    }

    fn binding(&self, name: &str) -> Option<&Binding<'c>> {
        std::iter::successors(self.names.as_deref(), |binding| binding.outer.as_deref())
            .find(|binding| binding.name == name)
    }

    fn pick(&self, index: &'c Expr) -> Pick<'c> {
        match &index.kind {
            Kind::Text(text) => Pick::Key(text),
            Kind::Number(digits) => digits.parse().map_or(Pick::Any, Pick::Index),
            Kind::Name(name, accesses) if matches!(accesses.as_slice(), [Access::Key(key)] if key == "key" || key == "index") => {
                self.binding(name).filter(|binding| binding.is_pair).map_or(Pick::Any, |binding| binding.item)
            }
            _ => Pick::Any,
        }
    }

    /// The accesses, and then what is wanted of their result. A splat keeps the list, so it takes the next pick.
    fn picks(&self, accesses: &'c [Access]) -> Vec<Pick<'c>> {
        let mut wanted = self.wanted.iter().copied().peekable();
        let mut picks = Vec::from_iter(accesses.iter().map(|access| match access {
            Access::Key(key) => Pick::Key(key),
            Access::Index(index) => self.pick(index),
            Access::Splat => wanted.next_if(|pick| !matches!(pick, Pick::Key(_))).unwrap_or(Pick::Any),
        }));
        picks.extend(wanted);
        picks
    }
}

impl<'a> Config<'a> {
    /// Where the block's attribute at this path comes from; with an empty path, all its attributes. `instance` is the
    /// address of the one that is meant, or empty. `None` without source, or if the walk would be too long.
    pub fn way<'c>(&'c self, block: BlockId, path: &'c [String], instance: &'c str) -> Option<Way<'c>> {
        let (written, (module, local)) = (self.written(block)?, address::split_module(instance));
        let keys =
            self.modules_to(module).zip(address::calls(module)).map(|(id, call)| (id, pick_of(call.key))).collect();
        let mut walk = Walk { config: self, keys, way: Way::default(), pending: Vec::new() };
        let own = repetition(written, pick_of(local.find('[').map_or("", |at| &local[at..])));
        walk.enter(&written.body, self.blocks[block].module, own, path, true);
        walk.finish()
    }

    /// The same for any expression that stands in a module's block.
    pub fn way_from<'c>(&'c self, module: ModuleId, block: &'c Block, expression: &'c Expr) -> Option<Way<'c>> {
        let pending = vec![Task::new(expression, module, repetition(block, Pick::Any), &[])];
        Walk { config: self, keys: Vec::new(), way: Way::default(), pending }.finish()
    }
}

impl<'c> Walk<'c> {
    fn enter(
        &mut self,
        body: &'c Body,
        module: ModuleId,
        names: Option<Rc<Binding<'c>>>,
        path: &'c [String],
        is_top: bool,
    ) {
        let is_meant = |name: &str| path.first().map_or(!(is_top && is_meta(name)), |wanted| wanted == name);
        let rest = path.get(1..).unwrap_or_default();
        let wanted = Vec::from_iter(rest.iter().map(|key| Pick::Key(key)));
        for attribute in body.attributes.iter().filter(|attribute| is_meant(&attribute.name)) {
            self.pending.push(Task::new(&attribute.value, module, names.clone(), &wanted));
        }
        for block in body.blocks.iter().filter(|block| is_meant(block.name())) {
            let Some(content) = block.body.block("content").filter(|_| block.kind == "dynamic") else {
                self.enter(&block.body, module, names.clone(), rest, false);
                continue;
            };
            let collection = block.body.value("for_each");
            let name = match block.body.value("iterator").map(|name| &name.kind) {
                Some(Kind::Name(name, _)) => name,
                _ => block.name(),
            };
            // The collection decides how many blocks there are.
            let whole =
                collection.filter(|_| rest.is_empty()).map(|all| Task::new(all, module, names.clone(), &[]).piece(all));
            self.pending.extend(whole);
            let binding = Binding { name, collection, is_pair: true, item: Pick::Any, outer: names.clone() };
            self.enter(&content.body, module, Some(Rc::new(binding)), rest, false);
        }
    }

    fn finish(mut self) -> Option<Way<'c>> {
        let mut seen = HashSet::default();
        self.pending.reverse();
        while let Some(task) = self.pending.pop() {
            if seen.len() + self.pending.len() > MAX_STEPS || task.wanted.len() > MAX_WANTED {
                return None;
            }
            if seen.insert((std::ptr::from_ref(task.expression), task.module, task.wanted.clone(), task.is_whole)) {
                // What is written first is found first.
                let waiting = self.pending.len();
                self.step(&task);
                self.pending[waiting..].reverse();
            }
        }
        Some(Way { trace: self.way.trace.indexed(), stops: self.way.stops })
    }

    fn stop(&mut self, task: &Task<'c>, origin: StopKind) {
        let is_whole =
            task.is_whole && (origin != StopKind::Constant && origin != StopKind::Default || task.wanted.is_empty());
        self.way.stops.push(Stop { expression: task.expression, module: task.module, is_whole, origin });
    }

    fn step(&mut self, task: &Task<'c>) {
        let (first, rest) = task.wanted.split_first().map_or((None, &[][..]), |(first, rest)| (Some(*first), rest));
        let pending = &mut self.pending;
        match (&task.expression.kind, first) {
            (Kind::List(items), Some(Pick::Index(at))) => pending.extend(items.get(at).map(|item| task.on(item, rest))),
            (Kind::Object(entries), Some(Pick::Key(key))) => {
                let may_be = entries.iter().filter(|[own, _]| own.scalar().is_none_or(|own| own == key));
                pending.extend(may_be.map(|[_, value]| task.on(value, rest)));
            }
            // A path names no index in a list of blocks or objects.
            (Kind::List(items), Some(Pick::Key(_))) => {
                pending.extend(items.iter().map(|item| task.on(item, &task.wanted)))
            }
            _ if task.expression.is_constant
                && (task.expression.scalar().is_some()
                    || !task.wanted.iter().any(|pick| matches!(pick, Pick::Key(_)))) =>
            {
                self.stop(task, if task.is_default { StopKind::Default } else { StopKind::Constant })
            }
            (Kind::List(items), _) => pending.extend(items.iter().map(|item| task.on(item, rest))),
            (Kind::Object(entries), _) => {
                for [key, value] in entries {
                    pending.extend((first.is_none() && !key.is_constant).then(|| task.piece(key)));
                    pending.push(task.on(value, rest));
                }
            }
            (Kind::Name(name, accesses), _) => {
                self.name(task, name, &task.picks(accesses));
                self.pending
                    .extend(indices(accesses).filter(|index| !index.is_constant).map(|index| task.piece(index)));
            }
            (Kind::Part(whole, accesses), _) => {
                pending.push(task.on(whole, &task.picks(accesses)));
                pending.extend(indices(accesses).filter(|index| !index.is_constant).map(|index| task.piece(index)));
            }
            (Kind::Conditional(all), _) => {
                pending.extend([task.on(&all[1], &task.wanted), task.on(&all[2], &task.wanted), task.piece(&all[0])]);
            }
            (Kind::For(each), _) => {
                let bind = |name, collection, outer| {
                    Some(Rc::new(Binding { name, collection, is_pair: false, item: Pick::Any, outer }))
                };
                let outer =
                    each.key_name.as_deref().map_or(task.names.clone(), |name| bind(name, None, task.names.clone()));
                let inner = Task { names: bind(&each.value_name, Some(&each.collection), outer), ..task.clone() };
                pending.push(inner.on(&each.value, rest));
                pending.extend(each.others.iter().filter(|_| first.is_none()).map(|other| inner.piece(other)));
            }
            (Kind::Template(pieces), _) if pieces.len() == 1 => pending.push(task.on(&pieces[0], &task.wanted)),
            (Kind::Call(name, arguments), _) => pending.extend(call(task, name, arguments)),
            _ => pending.extend(task.expression.parts().into_iter().map(|part| task.piece(part))),
        }
    }

    fn name(&mut self, task: &Task<'c>, name: &'c str, picks: &[Pick<'c>]) {
        if let Some(binding) = task.binding(name) {
            let picks = match picks {
                [Pick::Key("value"), rest @ ..] if binding.is_pair => rest,
                [_, ..] if binding.is_pair => return,
                _ => picks,
            };
            let item = |all| Task { names: binding.outer.clone(), ..task.on(all, &[&[binding.item], picks].concat()) };
            return self.pending.extend(binding.collection.map(item));
        }
        let (Some(code), [Pick::Key(second), rest @ ..]) = (self.config.code(task.module), picks) else { return };
        match (name, rest) {
            ("var", _) => self.variable(task, second, rest),
            ("local", _) => {
                self.pending
                    .extend(code.locals.get(*second).map(|local| Task { names: None, ..task.on(&local.value, rest) }));
            }
            ("module", _) => self.output(task, second, rest),
            ("data", [Pick::Key(third), rest @ ..]) => self.resource(task, format!("data.{second}.{third}"), rest),
            _ => self.resource(task, format!("{name}.{second}"), rest),
        }
    }

    fn variable(&mut self, task: &Task<'c>, name: &str, wanted: &[Pick<'c>]) {
        let (config, module) = (self.config, task.module);
        let (call, caller) = (config.written_call(module), config.modules[module].parent.unwrap_or(ROOT_MODULE));
        let from_file =
            || config.source.as_ref()?.values.get(name).filter(|_| module == ROOT_MODULE).map(|entry| &entry.value);
        let given = call.and_then(|call| call.body.value(name)).or_else(from_file);
        let is_set = module == ROOT_MODULE || (given.is_some() && config.is_own_code(caller));
        self.way.trace.inputs.push(Input { module: config.address_of(module), name: name.to_owned(), is_set });
        let key = self.keys.iter().find(|(id, _)| *id == module).map_or(Pick::Any, |(_, key)| *key);
        let default = || config.code(module)?.blocks.get(&format!("var.{name}"))?.body.value("default");
        self.pending.extend(match given {
            Some(value) => Some(Task {
                module: caller,
                names: call.and_then(|call| repetition(call, key)),
                ..task.on(value, wanted)
            }),
            None => default().map(|value| Task { is_default: module != ROOT_MODULE, ..task.on(value, wanted) }),
        });
    }

    fn output(&mut self, task: &Task<'c>, call: &str, picks: &[Pick<'c>]) {
        let Some(inner) = self.config.called(task.module, call) else { return };
        let picks =
            picks.get(usize::from(self.config.written_call(inner).is_some_and(is_repeated))..).unwrap_or_default();
        let (module, code) = (&self.config.modules[inner], self.config.code(inner));
        let (used, rest) = match picks {
            [Pick::Key(name), rest @ ..] => (module.output(name).map_or(&[][..], std::slice::from_ref), rest),
            _ => (module.outputs.as_slice(), &[][..]),
        };
        self.way.trace.dead_end |= used.len() > 1;
        self.stop(task, StopKind::Output(inner));
        for output in used {
            match code.and_then(|code| code.blocks.get(&format!("output.{}", output.name))?.body.value("value")) {
                Some(value) => self.pending.push(Task { module: inner, names: None, ..task.on(value, rest) }),
                // The plan still tells of a module that was not downloaded.
                None => self.way.trace.extend(self.config.trace_references(inner, &output.value.references)),
            }
        }
    }

    fn resource(&mut self, task: &Task<'c>, local: String, picks: &[Pick<'c>]) {
        let block = self.config.block_in(task.module, &local).and_then(|block| self.config.written(block));
        let Some(block) = block else { return };
        let (key, rest) = picks.split_at(picks.len().min(usize::from(is_repeated(block))));
        let key = match key {
            [Pick::Key(text)] => format!("[{}]", hcl_string(text)),
            [Pick::Index(index)] => format!("[{index}]"),
            _ => String::new(),
        };
        let attribute =
            rest.iter().filter_map(|pick| if let Pick::Key(name) = pick { Some((*name).to_owned()) } else { None });
        self.stop(task, StopKind::Target(self.way.trace.targets.len()));
        let block = address::join(&self.config.address_of(task.module), &local);
        self.way.trace.targets.push(Target { block, key, attribute: attribute.collect() });
    }
}

fn is_repeated(block: &Block) -> bool {
    ["count", "for_each"].iter().any(|name| block.body.value(name).is_some())
}

fn call<'c>(task: &Task<'c>, name: &str, arguments: &'c [Expr]) -> Vec<Task<'c>> {
    let wanted = task.wanted.as_slice();
    let each = |wanted: &[Pick<'c>]| arguments.iter().map(|argument| task.on(argument, wanted)).collect();
    let within = |first: Pick<'c>| [&[first], wanted].concat();
    match (name, arguments) {
        ("try" | "coalesce" | "coalescelist" | "tomap" | "tostring" | "sensitive" | "nonsensitive", _) => each(wanted),
        // The last one wins.
        ("merge", _) => arguments.iter().rev().map(|argument| task.on(argument, wanted)).collect(),
        // These keep the items, and not their places.
        ("toset" | "tolist" | "concat" | "compact" | "distinct" | "values" | "sort" | "reverse" | "setunion", _) => {
            each(&wanted.get(1..).map_or(Vec::new(), |rest| [&[Pick::Any], rest].concat()))
        }
        ("one", [_]) => each(&within(Pick::Any)),
        ("lookup" | "element", [all, key, default @ ..]) => {
            // `element` wraps around.
            let pick = task.pick(key);
            let pick = if matches!((pick, &all.kind), (Pick::Index(at), Kind::List(items)) if at >= items.len()) {
                Pick::Any
            } else {
                pick
            };
            let key = (!key.is_constant).then(|| task.piece(key));
            [task.on(all, &within(pick))]
                .into_iter()
                .chain(default.iter().map(|value| task.on(value, wanted)))
                .chain(key)
                .collect()
        }
        _ => arguments.iter().map(|argument| task.piece(argument)).collect(),
    }
}
