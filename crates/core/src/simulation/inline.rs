//! The entries of a parent's argument, compared with a child by their key fields.

use foldhash::{HashMap, HashSet};

use crate::catalog::entries::Provider;
use crate::catalog::template::{ENTRY_SEPARATOR, Selector};
use crate::limit::combinations;
use crate::plan::Resource;
use crate::sort::SmallSort;
use crate::value::{Texts, Value};

/// For each key field, the values that an entry or a child has in it.
pub type Fields = Vec<Vec<String>>;
/// One value for each field that is in use.
pub type Tuple = Vec<String>;

/// The value as text that ignores layout, key order and empty members.
pub fn canonical(value: &Value) -> String {
    match (value, value.embedded()) {
        (_, Some(inner)) => canonical(&inner),
        (Value::List(items), _) => {
            let mut parts: Vec<String> = items.iter().map(canonical).collect();
            parts.order();
            // Policies write a list of one as its only member.
            if parts.len() == 1 { parts.concat() } else { format!("[{}]", parts.join(",")) }
        }
        (Value::Map(entries), _) => {
            let parts = entries
                .iter()
                .filter(|(_, inner)| !inner.is_empty())
                .map(|(key, inner)| format!("{key}:{}", canonical(inner)));
            format!("{{{}}}", parts.collect::<Vec<_>>().join(","))
        }
        _ => value.scalar().unwrap_or_default().into_owned(),
    }
}

/// The selector's values beneath `object`, which lies `skip` steps along its path.
pub fn field(object: &Value, selector: &Selector, skip: usize, provider: &Provider) -> Vec<String> {
    let mut texts = Texts::new();
    object.visit(&selector.path.0[skip..], &mut |leaf| match leaf {
        Value::Map(entries) => {
            let set = entries.iter().filter(|(_, value)| !value.is_null());
            texts.extend(set.map(|(key, value)| format!("{key}{ENTRY_SEPARATOR}{}", canonical(value)).into()));
        }
        _ => texts.extend((!leaf.is_empty()).then(|| canonical(leaf).into())),
    });
    let normal = |text: &str| {
        let mut out = String::new();
        provider.push_normal(provider.synonyms.get(text).map_or(text, String::as_str), &mut out);
        out
    };
    selector.filter(texts, object).iter().filter(|text| !text.is_empty()).map(|text| normal(text)).collect()
}

/// Which fields have a value.
pub fn used(fields: &Fields) -> Vec<bool> {
    fields.iter().map(|values| !values.is_empty()).collect()
}

/// Whether [`tuples`] leaves some out.
pub fn is_too_wide(fields: &Fields) -> bool {
    !combinations(fields.iter().map(|values| values.len().max(1))).1
}

pub fn tuples(fields: &Fields, used: &[bool]) -> Vec<Tuple> {
    let chosen = fields.iter().zip(used).filter(|(_, used)| **used).map(|(values, _)| values);
    let (most, _) = combinations(chosen.clone().map(Vec::len));
    let start = if used.contains(&true) { vec![Tuple::new()] } else { Vec::new() };
    chosen.fold(start, |starts, values| {
        starts
            .iter()
            .flat_map(|start| values.iter().map(move |value| [start.as_slice(), std::slice::from_ref(value)].concat()))
            .take(most)
            .collect()
    })
}

/// One side of a parent's argument.
pub struct Entries {
    pub all: Vec<Fields>,
    /// The entries' tuples, for each choice of fields that a child has asked about.
    by_choice: HashMap<Vec<bool>, HashSet<Tuple>>,
}

/// How many steps all the paths share before they part into an entry's fields.
pub fn shared_steps(selectors: &[&Selector]) -> usize {
    let Some(first) = selectors.first() else { return 0 };
    let shared = |other: &&Selector| {
        first.path.0.iter().zip(&other.path.0[..other.path.0.len() - 1]).take_while(|(a, b)| a == b).count()
    };
    selectors.iter().map(shared).min().unwrap_or(0)
}

impl Entries {
    pub fn new(object: &Value, selectors: &[&Selector], provider: &Provider) -> Self {
        let skip = shared_steps(selectors);
        let mut all = Vec::new();
        if let Some(first) = selectors.first() {
            object.visit(&first.path.0[..skip], &mut |entry| {
                all.push(selectors.iter().map(|s| field(entry, s, skip, provider)).collect())
            });
        }
        Self { all, by_choice: HashMap::default() }
    }

    /// Of the entries after the update, those that it leaves exactly as they were.
    pub fn untouched(mut self, parent: &Resource, selectors: &[&Selector]) -> Self {
        let Some(first) = selectors.first() else { return self };
        let path = &first.path.0[..shared_steps(selectors)];
        let (mut old, mut stays) = (HashSet::default(), Vec::new());
        parent.before.visit(path, &mut |entry| _ = old.insert(canonical(entry)));
        parent.after().visit(path, &mut |entry| stays.push(old.contains(&canonical(entry))));
        let mut stays = stays.into_iter();
        self.all.retain(|_| stays.next() == Some(true));
        self
    }

    pub fn hold(&mut self, used: &[bool], tuple: &Tuple) -> bool {
        let all = &self.all;
        self.by_choice
            .entry(used.to_vec())
            .or_insert_with(|| all.iter().flat_map(|fields| tuples(fields, used)).collect())
            .contains(tuple)
    }
}

pub fn parent_selectors(fields: &[(Selector, Selector)]) -> Vec<&Selector> {
    fields.iter().map(|(parent, _)| parent).collect()
}
