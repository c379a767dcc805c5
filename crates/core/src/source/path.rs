//! Paths with `/`, worked out from their text alone, as Terraform does for a module's source.

/// Without `.`, and with `..` only at its start. The current folder is empty.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in [folder, path].into_iter().flat_map(|text| text.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let is_absolute = if folder.is_empty() { path } else { folder }.starts_with('/');
    format!("{}{}", if is_absolute { "/" } else { "" }, parts.join("/"))
}

/// The way from a folder to a path. Both come from [`join`].
pub fn relative(folder: &str, path: &str) -> String {
    let [from, to] = [folder, path].map(|text| Vec::from_iter(text.split('/').filter(|part| !part.is_empty())));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    [&vec![".."; from.len() - shared], &to[shared..]].concat().join("/")
}

/// The folder and the file's name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').map_or(("", path), |(folder, name)| (if folder.is_empty() { "/" } else { folder }, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_leads_out_of_its_folder_and_back() {
        for (folder, path, joined) in [
            ("app", "../lib/a", "lib/a"),
            ("", "../lib", "../lib"),
            ("../app", "../../x", "../../x"),
            ("/a/b", "c", "/a/b/c"),
        ] {
            assert_eq!(join(folder, path), joined);
            assert_eq!(relative(folder, joined), path);
        }
        assert_eq!(join("./app/", r".\modules\a"), "app/modules/a");
    }
}
