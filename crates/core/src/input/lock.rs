//! The exact provider versions in a `.terraform.lock.hcl`, which Terraform writes one item to a line.

pub const FILE_NAME: &str = ".terraform.lock.hcl";

#[derive(Debug, Default, Clone)]
pub struct Lock {
    /// Each provider's short name and version.
    versions: Vec<(String, String)>,
}

impl Lock {
    pub fn parse(text: &str) -> Self {
        let mut versions = Vec::new();
        let mut provider = None;
        for line in text.lines() {
            let mut parts = line.split('"');
            match (parts.next().map(|start| start.trim_matches([' ', '\t', '='])), parts.next()) {
                (Some("provider"), Some(source)) => provider = source.rsplit('/').next(),
                (Some("version"), Some(version)) => {
                    versions.extend(provider.take().map(|p| (p.to_owned(), version.to_owned())))
                }
                _ => {}
            }
        }
        Self { versions }
    }

    pub fn version(&self, provider: &str) -> Option<&str> {
        self.versions.iter().find(|(name, _)| name == provider).map(|(_, version)| version.as_str())
    }
}
