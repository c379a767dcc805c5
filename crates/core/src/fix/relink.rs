//! The place in the source where a child's link reads its parent's name, and could read its `id`.

use foldhash::{HashMap, HashSet};

use super::Fixer;
use super::edit::Edit;
use crate::plan::config::{Config, ModuleId, Stop, StopKind, Way};
use crate::plan::{ID, Plans, Resource, address};
use crate::prose;
use crate::prose::Prose;
use crate::source::syntax::{Access, Kind, Span};

/// For each reference, the blocks whose values come through it from something that is created or replaced.
/// `None` if some could not be followed to the end.
pub type Readers = Option<HashMap<Span, HashSet<String>>>;

pub struct Relink {
    pub module: ModuleId,
    /// The whole reference, before and after.
    pub span: Span,
    pub text: String,
    pub edits: Vec<Edit>,
    pub doubt: Option<Prose>,
}

/// The one reference to a resource that the whole value comes from.
fn only_target<'c>(way: &Way<'c>, block: &str) -> Option<(Stop<'c>, String)> {
    let mut targets = way.stops.iter().filter_map(|stop| match stop.origin {
        StopKind::Target(at) if stop.is_whole => Some((*stop, &way.trace.targets[at])),
        _ => None,
    });
    let (stop, target) = targets.next().filter(|(_, target)| target.block == block && targets.next().is_none())?;
    let [attribute] = target.attribute.as_slice() else { return None };
    Some((stop, attribute.clone()))
}

/// The module's output that gives the block's `id`.
fn id_output<'c>(config: &'c Config, module: ModuleId, block: &str) -> Option<&'c str> {
    let named = config.modules[module].outputs.iter().filter(|output| output.name.rsplit('_').next() == Some(ID));
    named.map(|output| output.name.as_ref()).find(|name| {
        let written = config.code(module).and_then(|code| code.blocks.get(&format!("output.{name}")));
        let way = written.and_then(|output| config.way_from(module, output, output.body.value("value")?));
        way.and_then(|way| only_target(&way, block)).is_some_and(|(_, attribute)| attribute == ID)
    })
}

fn readers(plans: &Plans, workspace: usize) -> Readers {
    let config = &plans.workspaces[workspace].config;
    let replaced =
        plans.resources[plans.starting_with(workspace, "")].iter().filter(|resource| resource.action.creates());
    let replaced: HashSet<String> = replaced.map(Resource::block).collect();
    let mut readers = HashMap::<Span, HashSet<String>>::default();
    for (module, code) in (0..config.modules.len()).filter_map(|module| Some((module, config.code(module)?))) {
        for (local, block) in code.blocks.iter().filter(|(_, block)| block.kind != "output" && block.kind != "variable")
        {
            let mut values = Vec::new();
            block.body.each_attribute(&mut |attribute| values.push(attribute));
            for attribute in values {
                let is_repetition = attribute.name == "for_each" || attribute.name == "count";
                // An input counts where the module uses it, unless its code is missing.
                let is_seen = || {
                    block
                        .labels
                        .first()
                        .and_then(|name| config.called(module, name))
                        .and_then(|id| config.code(id))
                        .is_some()
                };
                if attribute.name == "depends_on" || (block.kind == "module" && !is_repetition && is_seen()) {
                    continue;
                }
                let way = config.way_from(module, block, &attribute.value)?;
                // The keys of another block's instances are known, whatever is in them.
                let is_keyed_alike = is_repetition
                    && attribute
                        .value
                        .reference()
                        .is_some_and(|text| text.starts_with("module.") && address::segments(&text).count() == 2);
                // Where the parent stays, its `id` is known, and equals its name.
                let is_reached = way.trace.targets.iter().any(|target| replaced.contains(&target.block));
                for stop in way.stops.iter().filter(|_| is_reached && !is_keyed_alike) {
                    readers
                        .entry(stop.expression.span)
                        .or_default()
                        .insert(address::join(&config.address_of(module), local));
                }
            }
        }
    }
    Some(readers)
}

impl Fixer<'_> {
    /// An output that already gives the `id` touches the fewest readers. Otherwise the reference itself changes.
    pub(super) fn relink(&self, parent: &Resource, child: &Resource, path: &[String]) -> Option<Relink> {
        let (config, block) = (self.world.plans.config_of(child), parent.block());
        let (source, way) = (config.source.as_ref()?, self.world.plans.way(child, path)?);
        let (target, attribute) = only_target(&way, &block).filter(|_| parent.workspace == child.workspace)?;
        let by_output = way.stops.iter().filter_map(|stop| match stop.origin {
            StopKind::Output(module) if stop.is_whole => Some((*stop, id_output(config, module, &block)?)),
            _ => None,
        });
        let candidates = by_output.chain([(target, ID)]).filter(|(stop, _)| config.is_own_code(stop.module));
        let mut relinks = Vec::from_iter(candidates.filter_map(|(Stop { expression, module, origin, .. }, read)| {
            let Kind::Name(_, accesses) = &expression.kind else { return None };
            let Some(Access::Key(last)) = accesses.last().filter(|_| accesses.len() > 1) else { return None };
            let is_read = match origin {
                StopKind::Output(inner) => config.modules[inner].output(last).is_some() && accesses.len() <= 3,
                _ => *last == attribute,
            };
            let start = source
                .text(expression.span)
                .strip_suffix(last.as_str())
                .filter(|start| is_read && start.ends_with('.'))?;
            let (span, text) = (expression.span, format!("{start}{read}"));
            let edits = vec![Edit::Replace { module, span, text: text.clone() }];
            Some(Relink { module, span, text, edits, doubt: self.other_reader(parent, child, span) })
        }));
        let best = relinks.iter().position(|relink| relink.doubt.is_none()).unwrap_or(0);
        (best < relinks.len()).then(|| relinks.swap_remove(best))
    }

    /// The `id` is unknown while the parent is replaced, which could replace whatever else reads it there.
    fn other_reader(&self, parent: &Resource, child: &Resource, span: Span) -> Option<Prose> {
        if !parent.action.replaces() {
            return Some("A what-if does not show what else would be replaced with the `id`.".into());
        }
        let mut known = self.blocks.readers.borrow_mut();
        let Some(readers) = known.entry(child.workspace).or_insert_with(|| readers(self.world.plans, child.workspace))
        else {
            return Some("The source is too tangled to tell what else reads the name there.".into());
        };
        let others = readers
            .get(&span)
            .into_iter()
            .flatten()
            .filter(|block| !self.harmed().blocks.contains(&(child.workspace, (*block).clone())));
        others.min().map(|block| prose!("`{}` reads the name there too, and might be replaced.", block))
    }
}
