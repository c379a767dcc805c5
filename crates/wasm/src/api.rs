//! What `analyze` in JavaScript calls.

use js_sys::Uint8Array;
use orphanmap_core::source::{self, Flaw};
use orphanmap_core::{Analysis, InputError, Inputs, Origin, Problem, Unanswered};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Question {
    inputs: Inputs,
    baseline: Option<Inputs>,
}

#[wasm_bindgen]
impl Question {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: &str, content: &Uint8Array, is_rules: bool) {
        add(&mut self.inputs, name, content, if is_rules { Origin::Rules } else { Origin::Named });
    }

    #[wasm_bindgen(js_name = addBaseline)]
    pub fn add_baseline(&mut self, name: &str, content: &Uint8Array) {
        add(self.baseline.get_or_insert_default(), name, content, Origin::Named);
    }

    /// A file of source by its path, or else a saved plan.
    #[wasm_bindgen(js_name = addSource)]
    pub fn add_source(&mut self, name: &str, content: &Uint8Array) {
        match (source::is_source(name), content.length() as usize > self.inputs.room()) {
            (_, true) => self.inputs.add_source(name, Err(Flaw::TooLarge), false),
            (true, _) => self.inputs.add_source(name, Ok(content.to_vec()), false),
            (false, _) => self.inputs.add_saved_plan(name, &content.to_vec(), Origin::Named),
        }
    }

    /// The JSON report. As in the CLI, any bad file is an error.
    pub fn answer(mut self, what_if: Vec<String>, with_diffs: bool) -> Result<String, JsError> {
        self.inputs.set_today(&crate::now());
        let mut analysis = Analysis::answer(&self.inputs, &what_if).map_err(|reason| match reason {
            Unanswered::Inputs(errors) => refusal(errors),
            Unanswered::WhatIf(error) => error.into(),
        })?;
        if with_diffs && !analysis.add_diffs() {
            return Err(JsError::new("This stored report was made without diffs. Give its plans instead."));
        }
        self.baseline.iter().try_for_each(|baseline| analysis.compare_with(baseline)).map_err(refusal)?;
        Ok(analysis.complete().to_json())
    }
}

fn add(inputs: &mut Inputs, name: &str, content: &Uint8Array, origin: Origin) {
    if content.length() as usize > inputs.room() {
        inputs.refuse(name, Problem::TooLarge);
    } else {
        inputs.add(name, content.to_vec(), origin);
    }
}

fn refusal(errors: Vec<InputError>) -> JsError {
    JsError::new(&errors.iter().map(InputError::to_string).collect::<Vec<_>>().join("\n"))
}
