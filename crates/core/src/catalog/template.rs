//! Paths with filters, and the templates that are made of them.

use std::borrow::Cow;

use serde::Deserialize;
use smallvec::SmallVec;

use crate::limit::combinations;
use crate::value::{Texts, Value};

/// Joins a map entry's key and value.
pub const ENTRY_SEPARATOR: char = '\0';

/// Attribute names, outermost first.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Path(pub Vec<String>);

impl TryFrom<String> for Path {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mistake =
            || format!("`{text}` is not a path; expected attribute names joined by dots, such as `metadata.name`");
        let mut steps = Vec::new();
        let mut rest = text.as_str();
        loop {
            let (step, tail) = match rest.strip_prefix('[') {
                Some(inner) => inner.split_once(']').ok_or_else(mistake)?,
                None => rest.split_at(
                    rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-').unwrap_or(rest.len()),
                ),
            };
            if step.is_empty() || step.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(mistake());
            }
            steps.push(step.to_owned());
            if tail.is_empty() {
                return Ok(Self(steps));
            }
            rest = tail.strip_prefix('.').or(tail.starts_with('[').then_some(tail)).ok_or_else(mistake)?;
        }
    }
}

crate::prose::plain_pieces!(Path);

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.join("."))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Filter {
    Last,
    Key,
    Before(String),
    After(String),
    Field(usize),
    Upto(Path),
    Words,
    Lower,
    Or(String),
}

impl Filter {
    fn parse(text: &str) -> Result<Self, String> {
        match text.split_once(':').unwrap_or((text, "")) {
            ("last", "") => Ok(Filter::Last),
            ("key", "") => Ok(Filter::Key),
            ("words", "") => Ok(Filter::Words),
            ("lower", "") => Ok(Filter::Lower),
            ("before", mark) if !mark.is_empty() => Ok(Filter::Before(mark.to_owned())),
            ("after", mark) if !mark.is_empty() => Ok(Filter::After(mark.to_owned())),
            ("field", number) => {
                number.parse().map(Filter::Field).map_err(|_| "expected a number after `field:`".to_owned())
            }
            ("upto", path) => Path::try_from(path.to_owned()).map(Filter::Upto),
            ("or", default) if text.contains(':') => Ok(Filter::Or(default.to_owned())),
            _ => Err(format!(
                "unknown filter `{text}`; expected last, key, before:TEXT, after:TEXT, field:N, upto:PATH, words, lower or or:TEXT"
            )),
        }
    }

    /// The part of the text that a cutting filter leaves.
    fn cut<'t>(&self, text: &'t str, object: &Value) -> Option<&'t str> {
        // Clouds are careless about the case of the fixed parts of an id.
        let find = |mark: &str| {
            text.as_bytes().windows(mark.len()).position(|part| part.eq_ignore_ascii_case(mark.as_bytes()))
        };
        match self {
            Filter::Last => text.trim_end_matches('/').rsplit('/').next(),
            Filter::Key => text.split(ENTRY_SEPARATOR).next(),
            Filter::Before(mark) => text.get(..find(mark).unwrap_or(text.len())),
            Filter::After(mark) => text.get(find(mark)? + mark.len()..),
            Filter::Field(number) => text.split(':').nth(*number),
            Filter::Upto(path) => {
                let mut own = Texts::new();
                object.texts(&path.0, &mut own);
                let end = own.first().and_then(|own| text.find(own.as_ref()));
                Some(end.map_or(text, |end| text[..end].trim_end_matches('/')))
            }
            Filter::Words | Filter::Lower | Filter::Or(_) => Some(text),
        }
    }

    fn apply<'v>(&self, mut texts: Texts<'v>, object: &Value) -> Texts<'v> {
        match self {
            Filter::Or(default) if texts.is_empty() => texts.push(Cow::Owned(default.clone())),
            Filter::Or(_) => {}
            Filter::Lower => texts.iter_mut().for_each(|text| *text = Cow::Owned(text.to_lowercase())),
            Filter::Words => {
                return texts.iter().flat_map(|text| words(text)).map(|word| Cow::Owned(word.to_owned())).collect();
            }
            _ => {
                let cut = |text: Cow<'v, str>| match text {
                    Cow::Borrowed(text) => self.cut(text, object).map(Cow::Borrowed),
                    Cow::Owned(text) => self.cut(&text, object).map(|part| Cow::Owned(part.to_owned())),
                };
                return texts.into_iter().filter_map(cut).filter(|part| !part.is_empty()).collect();
            }
        }
        texts
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').filter(|word| !word.is_empty())
}

/// A path and its filters: `cluster|last`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Selector {
    pub path: Path,
    filters: Vec<Filter>,
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut parts = text.split('|');
        let path = Path::try_from(parts.next().unwrap_or_default().to_owned())?;
        Ok(Self { path, filters: parts.map(Filter::parse).collect::<Result<_, _>>()? })
    }
}

impl Selector {
    /// One top-level attribute, which may be empty if `is_optional`.
    pub fn of_attribute(name: &str, is_optional: bool) -> Self {
        Self {
            path: Path(vec![name.to_owned()]),
            filters: Vec::from_iter(is_optional.then(|| Filter::Or(String::new()))),
        }
    }

    pub fn select<'v>(&self, object: &'v Value) -> Texts<'v> {
        let mut texts = Texts::new();
        object.texts(&self.path.0, &mut texts);
        self.filter(texts, object)
    }

    pub fn filter<'v>(&self, texts: Texts<'v>, object: &Value) -> Texts<'v> {
        self.filters.iter().fold(texts, |texts, filter| filter.apply(texts, object))
    }

    /// The top-level attributes that it reads.
    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        let others =
            self.filters.iter().filter_map(|filter| if let Filter::Upto(path) = filter { Some(path) } else { None });
        others.chain([&self.path]).map(|path| path.0[0].as_str())
    }

    /// Whether it also holds where the attribute is empty, and so only narrows a link.
    pub fn is_optional(&self) -> bool {
        self.filters.iter().any(|filter| matches!(filter, Filter::Or(_)))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Part {
    Text(String),
    Value(Selector),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Template {
    parts: Vec<Part>,
    /// It ends in `/**`, and matches what lies beneath it.
    pub nests: bool,
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let body = text.strip_suffix("/**");
        let mut rest = body.unwrap_or(&text);
        let mut parts = Vec::new();
        while !rest.is_empty() {
            if let Some(inner) = rest.strip_prefix('{') {
                let (selector, tail) =
                    inner.split_once('}').ok_or_else(|| format!("expected a closing `}}` in `{text}`"))?;
                parts.push(Part::Value(selector.to_owned().try_into()?));
                rest = tail;
            } else {
                let (literal, tail) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
                parts.push(Part::Text(literal.to_owned()));
                rest = tail;
            }
        }
        if parts.is_empty() {
            return Err("expected a template such as `{name}`".to_owned());
        }
        Ok(Self { parts, nests: body.is_some() })
    }
}

impl From<Selector> for Template {
    fn from(selector: Selector) -> Self {
        Self { parts: vec![Part::Value(selector)], nests: false }
    }
}

impl Template {
    /// One text for each combination of the placeholders' values.
    pub fn fill<'v>(&self, object: &'v Value) -> Texts<'v> {
        self.fill_checked(object).0
    }

    /// With whether these are all the combinations.
    pub fn fill_checked<'v>(&self, object: &'v Value) -> (Texts<'v>, bool) {
        let (mut texts, is_whole) = self.combine(object);
        // `/**` brings its own slash.
        for text in texts.iter_mut().filter(|text| self.nests && text.ends_with('/')) {
            text.to_mut().pop();
        }
        (texts, is_whole)
    }

    fn combine<'v>(&self, object: &'v Value) -> (Texts<'v>, bool) {
        if let [Part::Value(only)] = self.parts.as_slice() {
            return (only.select(object), true);
        }
        let choices: SmallVec<[Texts; 4]> = (self.parts.iter())
            .map(|part| match part {
                Part::Text(text) => Texts::from_iter([Cow::Borrowed(text.as_str())]),
                Part::Value(selector) => selector.select(object),
            })
            .collect();
        let (most, is_whole) = combinations(choices.iter().map(Texts::len));
        let texts = choices.iter().fold(Texts::from_iter([Cow::Borrowed("")]), |starts, ends| {
            let joined =
                starts.iter().flat_map(|start| ends.iter().map(move |end| Cow::Owned(format!("{start}{end}"))));
            joined.take(most).collect()
        });
        (texts, is_whole)
    }

    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        self.parts.iter().filter_map(|part| if let Part::Value(selector) = part { Some(selector) } else { None })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.selectors().map(|selector| &selector.path)
    }
}

#[cfg(test)]
impl Selector {
    /// A value from which the filters select this text.
    pub fn hiding(&self, text: &str) -> String {
        self.filters.iter().rfold(text.to_owned(), |text, filter| match filter {
            Filter::After(mark) => format!("x{mark}{text}"),
            Filter::Field(number) => "x:".repeat(*number) + &text,
            Filter::Words => format!("from ({text})"),
            Filter::Before(mark) => format!("{text}{mark}x"),
            Filter::Last | Filter::Key | Filter::Upto(_) | Filter::Lower | Filter::Or(_) => text,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(template: &str, json: &str) -> Vec<String> {
        let object = Value::parse(json).unwrap();
        Template::try_from(template.to_owned()).unwrap().fill(&object).into_iter().map(Cow::into_owned).collect()
    }

    #[test]
    fn templates_pass_through_lists_and_filters() {
        assert_eq!(
            fill("service/{cluster|last}/{name}", r#"{"cluster":"arn:cluster/shop","name":"api"}"#),
            ["service/shop/api"]
        );
        assert_eq!(fill("{a.b}", r#"{"a":[{"b":"x"},{"b":""},{"b":["y",7]}]}"#), ["x", "y", "7"]);
        assert_eq!(fill("{m[a.b/c]}", r#"{"m":{"a.b/c":"x"}}"#), ["x"]);
        assert_eq!(fill("{id|upto:role|last}", r#"{"id":"t/orders/roles/x/user:a","role":"roles/x"}"#), ["orders"]);
        assert_eq!(fill("{policy.bindings.role}", r#"{"policy":"{\"bindings\":[{\"role\":\"r\"}]}"}"#), ["r"]);
        assert_eq!(fill("{bus|or:default}", "{}"), ["default"]);
        assert!(fill("x/{missing}", "{}").is_empty());
    }
}
