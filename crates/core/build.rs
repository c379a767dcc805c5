//! Lists the catalog's files, so that adding one needs no change in Rust.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn sorted_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<Vec<_>, _>>()?;
    paths.sort();
    Ok(paths)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=catalog");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("catalog");
    let mut list = String::from("&[\n");
    for folder in sorted_entries(&root)?.iter().filter(|path| path.is_dir()) {
        for file in sorted_entries(folder)?.iter().filter(|path| path.extension().is_some_and(|end| end == "toml")) {
            let name = file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
            writeln!(list, "({name:?}, include_str!({file:?})),")?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("catalog_files.rs"), list + "]")?;
    Ok(())
}
