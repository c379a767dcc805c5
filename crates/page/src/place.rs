//! Where the reader is, and how a URL's fragment says it. Searches and plan values never go there.

use orphanmap_core::Kind;
use orphanmap_layout::{Change, Filter, Lens, View};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// `None` picks the first view that has something to show.
    pub view: Option<View>,
    /// As `Report::located` writes it, like each of `what_if`.
    pub selection: Option<String>,
    pub what_if: Vec<String>,
    pub filter: Filter,
    /// How far the reader has stepped through the apply.
    pub wave: Option<usize>,
}

impl Place {
    pub fn from_fragment(fragment: &str) -> Self {
        let mut place = Self::default();
        for (name, value) in form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes()) {
            let text = Some(value.to_string()).filter(|text| !text.is_empty());
            match &*name {
                "view" => place.view = View::from_word(&value),
                "selection" => place.selection = text,
                "wave" => place.wave = value.parse().ok(),
                "what-if" => place.what_if.extend(text),
                "kind" => place.filter.kind = Kind::ALL.into_iter().find(|kind| kind.word() == value),
                "action" => place.filter.change = Change::ALL.into_iter().find(|change| change.word() == value),
                // The empty one is the root module.
                "module" => place.filter.module = Some(value.into_owned()),
                "type" => place.filter.type_name = text,
                _ => {}
            }
        }
        place
    }

    pub fn fragment(&self) -> String {
        let Filter { kind, change, module, type_name, search: _ } = &self.filter;
        let wave = self.wave.map(|wave| wave.to_string());
        let single = [
            ("view", self.view.map(View::word)),
            ("wave", wave.as_deref()),
            ("selection", self.selection.as_deref()),
            ("kind", kind.map(Kind::word)),
            ("action", change.map(Change::word)),
            ("module", module.as_deref()),
            ("type", type_name.as_deref()),
        ];
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(single.into_iter().filter_map(|(name, value)| Some((name, value?))))
            .extend_pairs(self.what_if.iter().map(|key| ("what-if", key)))
            .finish()
    }

    pub fn lens(&self, width: i32) -> Lens {
        Lens {
            view: self.view,
            selection: self.selection.clone(),
            filter: self.filter.clone(),
            width,
            wave: self.wave,
            ..Lens::default()
        }
    }

    /// The same place in the one plan that is open, said so that it still means that plan among several.
    pub(crate) fn within(mut self, plan: &str) -> Self {
        let suffix = format!(" in {plan}");
        // An instance key may hold " in " too.
        let names_plan =
            |key: &str| key.ends_with(&suffix) || key.rsplit(']').next().is_some_and(|end| end.contains(" in "));
        self.selection
            .iter_mut()
            .chain(&mut self.what_if)
            .filter(|key| !names_plan(key))
            .for_each(|key| *key += &suffix);
        self
    }
}
