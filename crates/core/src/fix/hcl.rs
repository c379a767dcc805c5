//! Pieces of HCL in which text from a plan stays text.

use crate::plan::address::{self, Segment};
use crate::text::hcl_string;

pub const ROOT: &str = "the root module";

pub fn block(header: &str, body: &str) -> String {
    let lines: Vec<String> = body.lines().map(|line| format!("  {line}").trim_end().to_owned()).collect();
    format!("{header} {{\n{}\n}}", lines.join("\n"))
}

pub fn lifecycle(argument: &str) -> String {
    block("lifecycle", argument)
}

pub fn moved([from, to]: &[String; 2]) -> String {
    block("moved", &format!("from = {from}\nto   = {to}"))
}

/// The place for an edit outside any resource.
pub fn module_place(module: &str) -> String {
    if module.is_empty() { ROOT.to_owned() } else { address::block(module) }
}

/// An address as an expression. Any part that Terraform could not have written becomes a string, which does nothing.
pub fn reference(address: &str) -> String {
    let part = |Segment { name, key }| {
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
        format!("{}{}", if is_name { name.to_owned() } else { hcl_string(name) }, index(key))
    };
    address::segments(address).map(part).collect::<Vec<_>>().join(".")
}

/// An instance key with its brackets, as an index.
pub fn index(key: &str) -> String {
    let inner = key.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(key);
    if inner.bytes().all(|byte| byte.is_ascii_digit()) {
        return key.to_owned();
    }
    let quoted = inner.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    format!("[{}]", quoted.and_then(without_templates).unwrap_or_else(|| hcl_string(inner)))
}

/// The string with this escaped content, or `None` if that would end it early. Older releases leave `${` unescaped.
fn without_templates(content: &str) -> Option<String> {
    let mut out = String::new();
    let mut is_escaped = false;
    for c in content.chars() {
        if c == '"' && !is_escaped {
            return None;
        }
        let marker = out.chars().next_back().filter(|last| c == '{' && matches!(last, '$' | '%'));
        out.extend(marker.filter(|marker| !out[..out.len() - 1].ends_with(*marker)));
        out.push(c);
        is_escaped = c == '\\' && !is_escaped;
    }
    (!is_escaped).then(|| format!("\"{out}\""))
}

#[cfg(test)]
mod tests {
    use super::reference;

    #[test]
    fn an_address_that_terraform_wrote_is_kept() {
        for address in [r#"module.a["x.\"]y\\"].b_c.größe[0]"#, r#"a.b["$${x} %%{y} $ {"]"#] {
            assert_eq!(reference(address), address);
        }
    }

    #[test]
    fn a_key_holds_no_template() {
        assert_eq!(reference(r#"a.b["${x} %{y}"]"#), r#"a.b["$${x} %%{y}"]"#);
    }

    #[test]
    fn what_is_not_an_address_becomes_a_string() {
        assert_eq!(reference(r#"a.b[file("x")]"#), r#"a.b["file(\"x\")"]"#);
        assert_eq!(reference(r#"a.b["x"] } c { d = ["y"]"#), r#"a.b["\"x\"] } c { d = [\"y\""]"#);
        assert_eq!(reference("a.b } c"), r#"a."b } c""#);
    }
}
