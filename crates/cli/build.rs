//! Embeds the single-file viewer that `ORPHANMAP_VIEWER` names, if it names one. It never builds the viewer,
//! so that `cargo install` needs only Rust.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=ORPHANMAP_VIEWER");
    let viewer = match env::var("ORPHANMAP_VIEWER") {
        Ok(path) if !path.is_empty() => {
            println!("cargo::rerun-if-changed={path}");
            fs::read_to_string(&path).map_err(|error| format!("ORPHANMAP_VIEWER: {path}: {error}"))?
        }
        _ => String::new(),
    };
    fs::write(Path::new(&env::var("OUT_DIR")?).join("viewer.html"), viewer)?;
    Ok(())
}
