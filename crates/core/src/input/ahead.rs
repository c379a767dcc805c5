//! The part of parsing that is done while a plan is still being read.
//!
//! Values borrow from the whole text, so none can be made yet. But a plan starts with a copy of every resource, a
//! quarter of its text, of which only the end is wanted.

use std::ops::Range;

use memchr::memmem;

use crate::json::scan::Lookahead;

/// What leads to that copy. A false lead costs only time: the reader asks for a value by its offset.
const LEADS: &[&str] = &["\"planned_values\"", "\"root_module\"", "{"];

#[derive(Default)]
pub struct Ahead {
    leads_found: usize,
    searched: usize,
    copy: Option<Lookahead>,
}

impl Ahead {
    /// `arrived` is all of the text so far.
    pub fn go_on(&mut self, arrived: &[u8]) {
        while let Some(lead) = LEADS.get(self.leads_found) {
            let Some(at) = memmem::find(&arrived[self.searched..], lead.as_bytes()) else {
                self.searched = self.searched.max(arrived.len().saturating_sub(lead.len()));
                return;
            };
            (self.searched, self.leads_found) = (self.searched + at, self.leads_found + 1);
        }
        self.copy.get_or_insert_with(|| Lookahead::new(self.searched)).go_on(arrived);
    }

    /// The copy, if it has been passed.
    pub fn passed(&self) -> Option<Range<usize>> {
        self.copy.as_ref()?.span()
    }
}

#[cfg(test)]
mod tests {
    use super::Ahead;
    use crate::json::{Cursor, Fault};

    fn passed(text: &str, chunk: usize) -> Option<std::ops::Range<usize>> {
        let mut ahead = Ahead::default();
        (0..text.len() + chunk).step_by(chunk).for_each(|end| ahead.go_on(&text.as_bytes()[..end.min(text.len())]));
        ahead.passed()
    }

    fn plan(copy: &str) -> String {
        let rest = " ".repeat(64);
        format!(
            r#"{{"configuration":{{"root_module":{{}}}},"planned_values":{{"root_module": {copy}}},"rest":"{rest}"}}"#
        )
    }

    #[test]
    fn the_copy_is_passed_wherever_the_chunks_end() {
        let copy = format!(r#"{{"resources":[{}{{}}]}}"#, r#"{"é":"\\","b":"\"}]"},"#.repeat(20));
        let text = plan(&copy);
        for chunk in 1..text.len() {
            assert_eq!(&text[passed(&text, chunk).unwrap()], copy, "in chunks of {chunk}");
        }
    }

    #[test]
    fn a_faulty_or_deep_copy_is_left_to_the_reader() {
        let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(60), "]".repeat(60));
        for copy in [r#"{"a":[}]"#, r#"{"a":"}"#, &deep] {
            assert_eq!(passed(&plan(copy), 7), None, "{copy}");
        }
    }

    #[test]
    fn the_reader_trusts_what_was_passed_unless_it_lies_deep() {
        fn skip_inside(json: &mut Cursor, lists: usize) -> Result<(), Fault> {
            if lists == 0 { json.skip().map(drop) } else { json.list(|json| skip_inside(json, lists - 1)) }
        }
        // No scan would pass these brackets, which shows whether there was one.
        let is_passed = |lists: usize| {
            let text = format!("{}{{]{}", "[".repeat(lists), "]".repeat(lists));
            skip_inside(&mut Cursor::new(&text, 0).knowing(Some(lists..lists + 2)), lists).is_ok()
        };
        assert_eq!([is_passed(2), is_passed(50), is_passed(51)], [true, true, false]);
    }
}
