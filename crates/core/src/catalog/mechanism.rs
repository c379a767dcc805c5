//! The ways in which an apply does harm.

use serde::{Deserialize, Serialize};

use super::Kind;

/// What exactly happens. It is the word that people see; programs may go by its [`Kind`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mechanism {
    Orphaned,
    /// The plan promises an object, and a delete of the same object removes it.
    Erased,
    Stripped,
    /// Two addresses write different values to one object.
    Overwritten,
    Blocked,
    /// A create fails, since its name or range is still held.
    Collides,
    /// The resource's own settings fail the step.
    Refused,
}

impl Mechanism {
    pub fn kind(self) -> Kind {
        match self {
            Mechanism::Orphaned | Mechanism::Erased => Kind::Orphaned,
            Mechanism::Stripped | Mechanism::Overwritten => Kind::Stripped,
            Mechanism::Blocked | Mechanism::Collides | Mechanism::Refused => Kind::Blocked,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Mechanism::Orphaned => "orphaned",
            Mechanism::Erased => "erased",
            Mechanism::Stripped => "stripped",
            Mechanism::Overwritten => "overwritten",
            Mechanism::Blocked => "blocked",
            Mechanism::Collides => "collides",
            Mechanism::Refused => "refused",
        }
    }

    /// Follows a number of findings: "3 blocking".
    pub fn counted(self) -> &'static str {
        match self {
            Mechanism::Blocked => "blocking",
            Mechanism::Collides => "colliding",
            other => other.word(),
        }
    }
}

impl From<Kind> for Mechanism {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Orphaned => Mechanism::Orphaned,
            Kind::Stripped => Mechanism::Stripped,
            Kind::Blocked => Mechanism::Blocked,
        }
    }
}
