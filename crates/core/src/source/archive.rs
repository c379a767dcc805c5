//! A saved plan: a zip archive with the configuration and the state. It is unpacked only into memory.

use std::io::Read;

use flate2::bufread::DeflateDecoder;
use foldhash::{HashMap, HashSet};
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

use super::{Flaw, MANIFEST, MAX_FILE_BYTES, SourceFile, installed_modules, is_configuration, path};

const MAX_ENTRIES: usize = 20_000;
const MODULES: &str = "tfconfig/modules.json";

pub struct Unpacked {
    /// Named as they were beside the root module.
    pub files: Vec<SourceFile>,
    pub state: String,
}

pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// OpenTofu wraps an encrypted plan in JSON.
pub fn is_encrypted(bytes: &[u8]) -> bool {
    let has = |key: &str| memchr::memmem::find(bytes, key.as_bytes()).is_some();
    bytes.starts_with(b"{") && has("\"encrypted_data\"") && has("\"encryption_version\"")
}

/// The configuration may take `room` bytes, and the state `room_for_state`.
pub fn unpack(bytes: &[u8], mut room: usize, room_for_state: usize) -> Result<Unpacked, Flaw> {
    if !is_archive(bytes) {
        return Err(if is_encrypted(bytes) { Flaw::Encrypted } else { Flaw::NotSaved });
    }
    let archive = ZipArchive::from_slice(bytes).map_err(|_| Flaw::Damaged)?;
    let (mut entries, mut all) = (archive.entries(), Vec::new());
    while let Some(entry) = entries.next_entry().map_err(|_| Flaw::Damaged)? {
        if all.len() == MAX_ENTRIES {
            return Err(Flaw::TooManyEntries);
        }
        all.push((String::from_utf8_lossy(entry.file_path().as_ref()).into_owned(), entry));
    }
    let text = |name: &str, room: usize| {
        let (_, entry) = all.iter().find(|(own, _)| own == name).ok_or(Flaw::NotSaved)?;
        String::from_utf8(inflate(&archive, entry, room)?).map_err(|_| Flaw::Damaged)
    };
    let manifest = text(MODULES, MAX_FILE_BYTES)?;
    let folders: HashMap<String, String> = installed_modules(&manifest).into_iter().collect();
    let (mut files, mut seen) = (vec![SourceFile::new(MANIFEST, Ok(manifest.into_bytes()))], HashSet::default());
    for (name, entry) in &all {
        let place = name.strip_prefix("tfconfig/m-").and_then(|rest| rest.split_once('/'));
        let Some((folder, name)) = place.and_then(|(key, name)| Some((folders.get(key)?, name))) else { continue };
        // Each call of a module has a copy of its files.
        let path = path::join(folder, name);
        if is_configuration(name) && !name.contains(['/', '\\']) && seen.insert(path.clone()) {
            let bytes = inflate(&archive, entry, room.min(MAX_FILE_BYTES))?;
            room -= bytes.len();
            files.push(SourceFile::new(&path, Ok(bytes)));
        }
    }
    Ok(Unpacked { files, state: text("tfstate", room_for_state)? })
}

/// The size that an entry states may be a lie, so the reading itself stops at `room`.
fn inflate(archive: &ZipSliceArchive<&[u8]>, record: &ZipFileHeaderRecord, room: usize) -> Result<Vec<u8>, Flaw> {
    if record.flags().is_encrypted() {
        return Err(Flaw::Encrypted);
    }
    if record.uncompressed_size_hint() > room as u64 {
        return Err(Flaw::TooLarge);
    }
    let entry = archive.get_entry(record.wayfinder()).map_err(|_| Flaw::Damaged)?;
    let is_stored = record.compression_method() == CompressionMethod::STORE;
    let reader: Box<dyn Read> =
        if is_stored { Box::new(entry.data()) } else { Box::new(DeflateDecoder::new(entry.data())) };
    let mut bytes = Vec::new();
    entry.verifying_reader(reader).take(room as u64 + 1).read_to_end(&mut bytes).map_err(|_| Flaw::Damaged)?;
    if bytes.len() > room { Err(Flaw::TooLarge) } else { Ok(bytes) }
}
