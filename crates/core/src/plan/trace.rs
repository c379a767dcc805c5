//! Follows an expression's references through variables, outputs and `each` to the resources behind it.

use foldhash::HashSet;

use super::Resource;
use super::address::{self, Segment};
use super::config::{Config, expressions_at, is_expression};
use crate::value::Value;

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

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Input {
    /// The module's address without instance keys; empty for a variable of the root module.
    pub module: String,
    pub name: String,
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

impl Trace {
    pub fn to<'t>(&'t self, block: &'t str) -> impl Iterator<Item = &'t Target> {
        let first = self.by_block.partition_point(|&at| self.targets[at].block.as_str() < block);
        self.by_block[first..].iter().map(|&at| &self.targets[at]).take_while(move |target| target.block == block)
    }

    fn indexed(mut self) -> Self {
        self.by_block = (0..self.targets.len()).collect();
        self.by_block.sort_by_key(|&at| &self.targets[at].block);
        self
    }
}

/// The expression's full references, without the shorter forms that follow each.
pub fn references<'v>(expression: &'v Value, out: &mut Vec<&'v str>) {
    if !is_expression(expression) {
        expression.items().iter().for_each(|block| references(block, out));
        return expression.entries().iter().for_each(|(_, inner)| references(inner, out));
    }
    let mut previous = "";
    for reference in expression.get("references").items().iter().filter_map(Value::as_str) {
        if !previous.strip_prefix(reference).is_some_and(|rest| rest.starts_with(['.', '['])) {
            out.push(reference);
        }
        previous = reference;
    }
}

/// An expression, the module calls that lead to it, and the block or call that it stands in.
struct Site<'v, 'a> {
    calls: Vec<&'v str>,
    owner: &'v Value<'a>,
    expression: &'v Value<'a>,
}

fn module_address(calls: &[&str]) -> String {
    calls.iter().map(|name| format!("module.{name}")).collect::<Vec<_>>().join(".")
}

impl<'a> Config<'a> {
    /// What the resource's attribute at this path refers to; with an empty path, all its attributes.
    pub fn trace(&self, resource: &Resource, path: &[String]) -> Trace {
        let owner = self.block(resource);
        let calls: Vec<&str> = address::calls(resource.module()).map(|call| call.name).collect();
        let expressions = expressions_at(owner.get("expressions"), path);
        self.follow(
            expressions.into_iter().map(|expression| Site { calls: calls.clone(), owner, expression }).collect(),
        )
    }

    /// What a provider block refers to.
    pub fn trace_provider(&self, owner: &Value<'a>) -> Trace {
        let module = owner.get("module_address").as_str().unwrap_or_default();
        let calls = address::calls(module).map(|call| call.name).collect();
        self.follow(vec![Site { calls, owner, expression: owner.get("expressions") }])
    }

    fn follow<'v>(&'v self, mut pending: Vec<Site<'v, 'a>>) -> Trace {
        let mut trace = Trace::default();
        let mut seen = HashSet::default();
        let mut budget = MAX_REFERENCES;
        while let Some(site) = pending.pop() {
            let mut found = Vec::new();
            if seen.insert(std::ptr::from_ref(site.expression)) {
                references(site.expression, &mut found);
            }
            for reference in found {
                let Some(left) = budget.checked_sub(1) else {
                    return Trace { dead_end: true, is_cut: true, ..trace }.indexed();
                };
                budget = left;
                self.step(&site, &address::segments(reference).collect::<Vec<_>>(), &mut trace, &mut pending);
            }
        }
        trace.indexed()
    }

    fn step<'v>(
        &'v self,
        site: &Site<'v, 'a>,
        reference: &[Segment<'v>],
        trace: &mut Trace,
        pending: &mut Vec<Site<'v, 'a>>,
    ) {
        let [first, second, rest @ ..] = reference else { return };
        let calls = &site.calls;
        match first.name {
            "local" => trace.dead_end = true,
            "count" | "path" | "terraform" | "self" | "ephemeral" => {}
            "each" if second.name == "key" => {}
            "each" => pending.push(Site {
                calls: calls.clone(),
                owner: site.owner,
                expression: site.owner.get("for_each_expression"),
            }),
            "var" => {
                trace.inputs.push(Input { module: module_address(calls), name: second.name.to_owned() });
                if let Some((call, outer)) = calls.split_last() {
                    let owner = self.module(outer.iter().copied()).get("module_calls").get(call);
                    pending.push(Site {
                        calls: outer.to_vec(),
                        owner,
                        expression: owner.get("expressions").get(second.name),
                    });
                }
            }
            "module" => {
                let calls = [calls.as_slice(), &[second.name]].concat();
                let outputs = self.module(calls.iter().copied()).get("outputs");
                let used: Vec<&Value> = match rest.first() {
                    Some(output) => vec![outputs.get(output.name)],
                    None => outputs.entries().iter().map(|(_, output)| output).collect(),
                };
                trace.dead_end |= used.len() > 1;
                pending.extend(used.into_iter().map(|owner| Site {
                    calls: calls.clone(),
                    owner,
                    expression: owner.get("expression"),
                }));
            }
            _ => {
                let (names, attribute) =
                    reference.split_at(reference.len().min(if first.name == "data" { 3 } else { 2 }));
                let local = names.iter().map(|segment| segment.name).collect::<Vec<_>>().join(".");
                trace.targets.push(Target {
                    block: address::join(&module_address(calls), &local),
                    key: names.last().map(|segment| segment.key.to_owned()).unwrap_or_default(),
                    attribute: attribute.iter().map(|segment| segment.name.to_owned()).collect(),
                });
            }
        }
    }
}
