//! Any bytes as a plan, a state or a stored report.
#![no_main]

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use orphanmap_core::{Analysis, Inputs, Origin, Report};
use orphanmap_fuzz::{exercise, mutate_json};

fuzz_target!(|bytes: &[u8]| {
    let mut inputs = Inputs::default();
    inputs.add("plan.json", bytes.to_vec(), Origin::Named);
    exercise(&inputs);
    assert_eq!(outcome(&in_chunks(bytes)), outcome(&inputs));
});

/// As the page reads a file. The size of a chunk varies with the input.
fn in_chunks(bytes: &[u8]) -> Inputs {
    let mut inputs = Inputs::default();
    let mut file = inputs.expect("plan.json", bytes.len());
    bytes.chunks(1 + bytes.len() % 300).for_each(|chunk| file.push(chunk));
    inputs.add_arrived("plan.json", file, Origin::Named, Inputs::add);
    inputs
}

fn outcome(inputs: &Inputs) -> Result<Report, Vec<String>> {
    let analysis = Analysis::new(inputs).map_err(|errors| Vec::from_iter(errors.iter().map(ToString::to_string)))?;
    Ok(analysis.report().clone())
}

fn mutate_bytes(bytes: &mut Vec<u8>) {
    let (size, room) = (bytes.len(), bytes.len() + 32);
    bytes.resize(room, 0);
    let size = fuzzer_mutate(bytes, size, room);
    bytes.truncate(size);
}

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    let as_json = rng.bool().then(|| mutate_json(&data[..size], &mut rng, mutate_bytes)).flatten();
    match as_json.filter(|json| json.len() <= room) {
        Some(json) => {
            data[..json.len()].copy_from_slice(&json);
            json.len()
        }
        None => fuzzer_mutate(data, size, room),
    }
});
