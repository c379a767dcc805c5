//! The JSON of the `configuration` section becomes its types. Whatever is missing or of another shape reads as unset.

use std::borrow::Cow;

use foldhash::HashMap;

use super::expression::{Argument, Body, Expression, Reference};
use super::{Block, Config, Declaration, Module, ModuleId, Output, ProviderBlock, Variable};
use crate::json::scan::same_bytes;
use crate::plan::address::short_name;
use crate::sort::SmallSort;
use crate::value::Value;
use crate::version::Range;

fn is_expression(json: &Value) -> bool {
    json.entry("constant_value").is_some() || matches!(json.get("references"), Value::List(_))
}

fn texts(json: Value<'_>) -> impl Iterator<Item = Cow<'_, str>> {
    json.into_items().filter_map(Value::into_text)
}

fn expression(mut json: Value<'_>) -> Expression<'_> {
    let (mut references, mut last) = (Vec::new(), Cow::Borrowed(""));
    for text in texts(json.take("references")) {
        // Terraform follows each reference with its shorter forms.
        let is_repeat = matches!(last.as_bytes().split_at_checked(text.len()),
            Some((start, [b'.' | b'[', ..])) if same_bytes(start, text.as_bytes()));
        last = text;
        references.extend((!is_repeat).then(|| Reference(last.clone())));
    }
    Expression { constant: json.entry("constant_value").is_some().then(|| json.take("constant_value")), references }
}

fn body(json: Value<'_>) -> Body<'_> {
    let argument = |json| match json {
        Value::Map(_) if is_expression(&json) => Argument::Expression(expression(json)),
        // A call without references, such as `timestamp()`, looks like an empty block.
        Value::Map(_) => Argument::Blocks(vec![body(json)]),
        _ => Argument::Blocks(json.into_items().map(body).collect()),
    };
    Body(json.into_entries().map(|(name, json)| (name, argument(json))).collect())
}

fn declaration<'a>(json: &mut Value<'a>) -> Declaration<'a> {
    let mut repetition = |key| Some(json.take(key)).filter(|json| !json.is_null()).map(expression);
    Declaration {
        count: repetition("count_expression"),
        for_each: repetition("for_each_expression"),
        arguments: body(json.take("expressions")),
        depends_on: texts(json.take("depends_on")).map(Reference).collect(),
    }
}

impl<'a> Config<'a> {
    pub fn new(mut section: Value<'a>) -> Self {
        let mut config = Self { is_missing: section.get("root_module").is_null(), ..Self::without_modules() };
        config.add_module(Module::default(), section.take("root_module"));
        let mut callers = HashMap::<_, usize>::default();
        config.modules.iter().for_each(|module| *callers.entry(module.code()).or_default() += 1);
        config.modules.iter_mut().for_each(|module| module.has_twin = callers[&module.code()] > 1);
        for (key, mut json) in section.take("provider_config").into_entries() {
            let range = json.get("version_constraint").as_str().and_then(Range::parse);
            let name = json.get("full_name").as_str().map(short_name).or(json.get("name").as_str());
            if let Some((name, range)) = name.zip(range) {
                config
                    .admitted
                    .entry(name.to_owned())
                    .and_modify(|known| *known = known.intersect(&range))
                    .or_insert(range);
            }
            let module = config.module_at(json.get("module_address").as_str().unwrap_or_default());
            config.providers.push(ProviderBlock { key, module, arguments: body(json.take("expressions")) });
        }
        config
    }

    fn add_module(&mut self, mut module: Module<'a>, mut json: Value<'a>) -> ModuleId {
        let (id, first) = (self.modules.len(), self.blocks.len());
        self.blocks.extend(json.take("resources").into_items().map(|mut json| Block {
            module: id,
            address: json.take("address").into_text().unwrap_or_default(),
            provider_key: json.take("provider_config_key").into_text(),
            provisioners:
                json.take("provisioners").into_items().map(|mut json| body(json.take("expressions"))).collect(),
            declaration: declaration(&mut json),
            lifecycle: None,
            unlisted: Vec::new(),
        }));
        self.blocks[first..].order_by(|a, b| a.address.cmp(&b.address));
        module.blocks = first..self.blocks.len();
        module.variables.extend(json.take("variables").into_entries().map(|(name, mut json)| Variable {
            name,
            is_sensitive: json.get("sensitive").marks_any(),
            default: json.entry("default").is_some().then(|| json.take("default")),
        }));
        module.outputs.extend(json.take("outputs").into_entries().map(|(name, mut json)| Output {
            name,
            is_sensitive: json.get("sensitive").marks_any(),
            value: expression(json.take("expression")),
            depends_on: texts(json.take("depends_on")).map(Reference).collect(),
        }));
        self.modules.push(module);
        for (name, mut json) in json.take("module_calls").into_entries() {
            let (source, call) = (json.take("source").into_text(), declaration(&mut json));
            let inner = self
                .add_module(Module { parent: Some(id), name, source, call, ..Module::default() }, json.take("module"));
            self.modules[id].calls.push(inner);
        }
        id
    }
}
