//! Plans from other projects' test suites. Their licences differ, so they lie beside the checkout.

use orphanmap_core::{Analysis, Problem};

use crate::support::fixture;
use crate::written::{diff_text, inputs_from};

#[test]
fn public_plans_open_unless_their_json_is_broken() {
    let Ok(folder) = std::fs::read_dir(fixture("../../shared/public-plans")) else {
        return eprintln!("skipped: there is no ../shared/public-plans beside the checkout");
    };
    let mut opened = 0;
    for path in
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "json"))
    {
        let bytes = std::fs::read(&path).unwrap();
        match Analysis::new(&inputs_from(bytes.clone())) {
            Ok(mut analysis) => {
                assert_eq!(analysis.errors(), [], "{path:?}");
                let resources = analysis.complete().resources.len();
                assert!((0..resources).all(|id| !diff_text(&analysis, id, true).contains('\u{1b}')), "{path:?}");
                opened += 1;
            }
            Err(errors) => {
                assert!(matches!(errors[0].problem, Problem::Malformed(_)), "{path:?}: {}", errors[0]);
                assert!(serde_json::from_slice::<serde_json::Value>(&bytes).is_err(), "{path:?}");
            }
        }
    }
    assert!(opened >= 92, "only {opened} opened");
}
