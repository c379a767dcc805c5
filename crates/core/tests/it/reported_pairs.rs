//! Pairs of resources, as public bug reports describe them, must meet the catalog's rules.
//!
//! A rule can name real attributes and still never match, because the provider stores an id where the rule expects a
//! name. Each pair in `tests/pairs/` has values in the provider's own format, and no references to infer from.

use orphanmap_core::{Confidence, Inputs, Kind, Origin};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::support::{fixture, report_of};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    pair: Vec<Pair>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pair {
    about: String,
    /// What must be claimed of the child. `None` for a harmless look-alike.
    harm: Option<Kind>,
    /// The constraint on the parent's provider.
    version: Option<String>,
    /// Replaced, unless it has `changes` or is `deleted`.
    parent: Side,
    /// Unchanged, unless it has `changes` or `unknown`.
    child: Side,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Side {
    r#type: String,
    values: Map<String, Value>,
    #[serde(default)]
    changes: Map<String, Value>,
    /// A top-level attribute that is known only after the apply.
    unknown: Option<String>,
    #[serde(default)]
    deleted: bool,
    /// It is replaced, with these new values.
    #[serde(default)]
    becomes: Map<String, Value>,
    /// The state says that it depends on the parent.
    #[serde(default)]
    depends: bool,
    /// With this, the plan has its configuration, which sets every value but this one.
    computed: Option<String>,
}

impl Side {
    fn change(&self, name: &str, otherwise: &[&str]) -> Value {
        let is_updated = !self.changes.is_empty() || self.unknown.is_some();
        let actions: &[&str] = match () {
            () if self.deleted => &["delete"],
            () if is_updated => &["update"],
            () => otherwise,
        };
        let mut after = self.values.clone();
        after.extend(self.changes.clone().into_iter().chain(self.becomes.clone()));
        let mut unknown = Map::new();
        for attribute in self.unknown.as_deref().into_iter().chain(actions.contains(&"create").then_some("id")) {
            after.remove(attribute);
            unknown.insert(attribute.to_owned(), true.into());
        }
        let after = (!self.deleted).then_some(after);
        let change = json!({ "actions": actions, "before": self.values, "after": after, "after_unknown": unknown });
        self.entry(name, "change", change)
    }

    fn configuration(&self, name: &str) -> Option<Value> {
        let computed = self.computed.as_ref()?;
        let written = self.values.iter().filter(|(key, _)| *key != computed && *key != "id");
        let expressions = written.map(|(key, value)| (key.clone(), json!({ "constant_value": value })));
        Some(self.entry(name, "expressions", expressions.collect()))
    }

    fn entry(&self, name: &str, key: &str, value: Value) -> Value {
        let address = format!("{}.{name}", self.r#type);
        json!({ "address": address, "mode": "managed", "type": self.r#type, "name": name, key: value })
    }
}

impl Pair {
    fn claims(&self) -> Vec<Kind> {
        let provider = self.parent.r#type.split('_').next().unwrap();
        let mut child = self.child.entry("child", "values", self.child.values.clone().into());
        child["depends_on"] = json!([format!("{}.parent", self.parent.r#type)]);
        let state = self.child.depends.then(|| json!({ "values": { "root_module": { "resources": [child] } } }));
        let plan = json!({
            "format_version": "1.2",
            "terraform_version": "1.15.5",
            "planned_values": {},
            "resource_changes": [
                self.parent.change("parent", &["delete", "create"]),
                self.child.change("child", &["no-op"]),
            ],
            "prior_state": state,
            "configuration": {
                "root_module": { "resources": Vec::from_iter(self.child.configuration("child")) },
                "provider_config": { provider: { "name": provider, "version_constraint": self.version } },
            },
        });
        let mut inputs = Inputs::default();
        inputs.add("plan.json", plan.to_string().into_bytes(), Origin::Named);
        let findings = report_of(&inputs).findings.into_iter();
        findings.filter(|finding| finding.confidence != Confidence::Possible).map(|finding| finding.kind).collect()
    }
}

#[test]
fn each_pair_is_judged_as_reported() {
    let mut wrong = Vec::new();
    let mut count = 0;
    for entry in std::fs::read_dir(fixture("pairs")).unwrap() {
        let file: File = toml::from_str(&std::fs::read_to_string(entry.unwrap().path()).unwrap()).unwrap();
        count += file.pair.len();
        for pair in file.pair {
            let claims = pair.claims();
            if claims != pair.harm.as_slice() {
                wrong.push(format!("{}: expected {:?}, found {claims:?}", pair.about, pair.harm));
            }
        }
    }
    assert!(count > 0);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
