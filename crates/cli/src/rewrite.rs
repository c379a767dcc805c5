//! Writes all files or none.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use orphanmap_core::Rewrite;
use tempfile::{Builder, NamedTempFile};

/// A file beside the one that it will become, with its permissions.
fn draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let open = |draft: &Path| std::fs::File::create_new(draft);
    let mut file = Builder::new().prefix(".orphanmap-").make_in(path.parent().unwrap_or(Path::new(".")), open)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn check_unchanged(path: &Path, old: Option<&str>) -> io::Result<()> {
    let fault = match (path.symlink_metadata(), old) {
        (Err(_), None) => return Ok(()),
        (Ok(found), Some(_)) if found.permissions().readonly() => "it is read-only",
        (Ok(found), Some(old)) if found.is_file() && std::fs::read(path)? == old.as_bytes() => return Ok(()),
        (Ok(_), None) => "something of that name is in the way",
        _ => "it has changed since it was read",
    };
    Err(io::Error::other(fault))
}

/// Every file is drafted before the first is replaced, and so is its way back.
pub fn write_all(rewrites: &[(PathBuf, &Rewrite)]) -> Result<(), String> {
    let failure = |path: &Path, error: io::Error| format!("{}: {error}. No file was changed.", path.display());
    let mut drafts = Vec::new();
    for (path, Rewrite { old, new, .. }) in rewrites {
        let prepare = || {
            check_unchanged(path, old.as_deref())?;
            Ok((
                path,
                draft(path, new)?.into_temp_path(),
                old.as_deref().map(|old| draft(path, old)).transpose()?.map(NamedTempFile::into_temp_path),
            ))
        };
        drafts.push(prepare().map_err(|error| failure(path, error))?);
    }
    let mut done = Vec::new();
    for (path, new, old) in drafts {
        let Err(error) = new.persist(path) else {
            done.push((path, old));
            continue;
        };
        let undo = |(path, old): (&PathBuf, Option<tempfile::TempPath>)| {
            let is_undone = old.map_or_else(|| std::fs::remove_file(path).is_ok(), |old| old.persist(path).is_ok());
            (!is_undone).then(|| path.display().to_string())
        };
        let stuck = Vec::from_iter(done.into_iter().filter_map(undo));
        return Err(match stuck.is_empty() {
            true => failure(path, error.error),
            false => format!(
                "{}: {}. These were changed, and could not be restored: {}.",
                path.display(),
                error.error,
                stuck.join(", ")
            ),
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_that_has_changed_stops_them_all() {
        let folder = tempfile::tempdir().unwrap();
        let rewrite =
            |old: Option<&str>| Rewrite { path: String::new(), old: old.map(str::to_owned), new: "new".into() };
        let [first, second, third] = ["a.tf", "b.tf", "c.tf"].map(|name| folder.path().join(name));
        [&first, &third].iter().for_each(|path| std::fs::write(path, "old").unwrap());
        let write = |last| {
            write_all(&[
                (first.clone(), &rewrite(Some("old"))),
                (second.clone(), &rewrite(None)),
                (third.clone(), &rewrite(last)),
            ])
        };
        for last in [Some("older"), None] {
            assert!(write(last).unwrap_err().contains("No file was changed"));
            assert_eq!(
                (std::fs::read_to_string(&first).unwrap().as_str(), folder.path().read_dir().unwrap().count()),
                ("old", 2)
            );
        }
        write(Some("old")).unwrap();
        assert_eq!([&first, &second, &third].map(|path| std::fs::read_to_string(path).unwrap()), ["new"; 3]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }
}
