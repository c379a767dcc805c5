//! Provider versions and Terraform's constraints on them, which are not semver's (`~>`, no caret default).

use crate::sort::SmallSort;
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version([u32; 3]);

impl Version {
    const LOWEST: Self = Self([0; 3]);
    const HIGHEST: Self = Self([u32::MAX; 3]);

    /// The version, and how many of its parts were written.
    fn parse(text: &str) -> Option<(Self, usize)> {
        let release = text.trim().trim_start_matches('v').split(['-', '+']).next()?;
        let mut parts = [0; 3];
        let mut written = 0;
        for part in release.split('.') {
            *parts.get_mut(written)? = part.parse().ok()?;
            written += 1;
        }
        Some((Self(parts), written))
    }

    fn bump(mut self, part: usize) -> Self {
        self.0[part] = self.0[part].saturating_add(1);
        self.0[part + 1..].fill(0);
        self
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0[0], self.0[1], self.0[2])
    }
}

/// The versions from `from` up to, but without, `below`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Range {
    from: Version,
    below: Version,
    /// Sorted. Each lies inside, and neither at the start nor at the end.
    except: Vec<Version>,
}

impl Range {
    pub const ANY: Self = Self { from: Version::LOWEST, below: Version::HIGHEST, except: Vec::new() };

    /// Reads a constraint such as `~> 2.20, < 3`.
    pub fn parse(constraint: &str) -> Option<Self> {
        let mut range = Self::ANY;
        for clause in constraint.split(',') {
            let digits = clause.find(|c: char| c.is_ascii_digit() || c == 'v')?;
            let (version, written) = Version::parse(&clause[digits..])?;
            let (from, below) = match clause[..digits].trim() {
                "" | "=" => (version, version.bump(2)),
                ">=" => (version, Version::HIGHEST),
                ">" => (version.bump(2), Version::HIGHEST),
                "<" => (Version::LOWEST, version),
                "<=" => (Version::LOWEST, version.bump(2)),
                "~>" => (version, version.bump(written.saturating_sub(2))),
                "!=" => {
                    range.except.push(version);
                    continue;
                }
                _ => return None,
            };
            (range.from, range.below) = (range.from.max(from), range.below.min(below));
        }
        Some(range.intersect(&Self::ANY))
    }

    pub fn intersect(&self, other: &Self) -> Self {
        let (mut from, mut below) = (self.from.max(other.from), self.below.min(other.below));
        let mut except = [self.except.as_slice(), &other.except].concat();
        except.order();
        except.dedup();
        from = except.iter().fold(from, |from, &version| if version == from { version.bump(2) } else { from });
        below = except.iter().rfold(below, |below, &version| if version.bump(2) == below { version } else { below });
        except.retain(|version| (from..below).contains(version));
        Self { from, below, except }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let both = self.intersect(other);
        both.from < both.below
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.intersect(other) == *other
    }

    pub fn covers_newest_of(&self, other: &Self) -> bool {
        self.overlaps(other) && self.intersect(other).below == other.below
    }

    /// The first version after the range.
    pub fn end(&self) -> Option<Version> {
        (self.below != Version::HIGHEST).then_some(self.below)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.from == Version::LOWEST, self.end()) {
            (true, None) => f.write_str("of any version"),
            (true, Some(end)) => write!(f, "before {end}"),
            (false, None) => write!(f, "{} or later", self.from),
            (false, Some(end)) => write!(f, "from {} and before {end}", self.from),
        }?;
        let except = Vec::from_iter(self.except.iter().map(Version::to_string));
        if except.is_empty() { Ok(()) } else { write!(f, " (except {})", crate::text::list(&except)) }
    }
}

#[cfg(test)]
impl Range {
    /// Its first version, and the first after it.
    pub fn bounds(&self) -> [Version; 2] {
        [self.from, self.below]
    }
}

#[cfg(test)]
mod tests {
    use super::Range;

    fn range(text: &str) -> Range {
        Range::parse(text).unwrap()
    }

    #[test]
    fn the_pessimistic_operator_frees_only_the_last_part() {
        assert!(range("<2.23").covers(&range("~> 2.20.0")));
        assert!(!range("<2.23").covers(&range("~> 2.20")));
        assert!(range("<2.23").overlaps(&range("~> 2.20")));
        assert!(!range("<2.23").overlaps(&range(">= 2.0, > 2.22.9, 2.23.0")));
        assert_eq!(Range::parse("about 2"), None);
    }

    #[test]
    fn an_excluded_version_is_not_in_the_range() {
        assert!(!range("!= 2.5.0").overlaps(&range("2.5.0")) && range("!= 2.5.0").covers(&range("2.5.1")));
        assert!(!range("= 2.5.0").overlaps(&range("~> 2.1, != 2.5.0")));
        assert!(!range("< 3, != 2.5.0").covers(&range("~> 2.1")));
        assert!(range("< 3, != 2.5.0").covers(&range("~> 2.1, != 2.5.0")));
        assert!(range("< 2.23").covers(&range("<= 2.23.0, != 2.23.0")));
        assert!(!range("!= 2.5.1").covers_newest_of(&range("<= 2.5.1")));
        assert_eq!(range(">= 2, != 2.0.0, != 2.5.0").to_string(), "2.0.1 or later (except 2.5.0)");
    }
}
