//! What `analyze` in JavaScript calls.

use js_sys::Uint8Array;
use orphanmap_core::{Analysis, InputError, Inputs, Origin, Problem, Unanswered};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Question {
    inputs: Inputs,
}

#[wasm_bindgen]
impl Question {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: &str, content: &Uint8Array, is_rules: bool) {
        if content.length() as usize > self.inputs.room() {
            self.inputs.refuse(name, Problem::TooLarge);
        } else {
            self.inputs.add(name, content.to_vec(), if is_rules { Origin::Rules } else { Origin::Named });
        }
    }

    /// The JSON report. As in the CLI, any bad file is an error.
    pub fn answer(self, what_if: Vec<String>) -> Result<String, JsError> {
        let mut analysis = Analysis::answer(&self.inputs, &what_if).map_err(|reason| match reason {
            Unanswered::Inputs(errors) => {
                JsError::new(&errors.iter().map(InputError::to_string).collect::<Vec<_>>().join("\n"))
            }
            Unanswered::WhatIf(error) => error.into(),
        })?;
        Ok(analysis.complete().to_json())
    }
}
