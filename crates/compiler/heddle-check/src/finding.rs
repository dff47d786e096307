//! What is reported. These types are also the format of `heddle check --json`.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub kernel: String,
    pub message: String,
    /// The operation at fault, and the one that it clashes with, if any.
    pub sides: Vec<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    OutOfRange,
    UseAfterFree,
    DataRace,
    UninitializedRead,
    DivergentBarrier,
    AbsentLane,
    ImageMisuse,
}

/// What one work-item did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub action: String,
    /// Both leave out trailing dimensions in which the launch has size one.
    pub local_id: Vec<u64>,
    pub group_id: Vec<u64>,
    pub file: Option<String>,
    pub line: u32,
    pub column: u32,
    /// The text of the line, if it could be found.
    pub source: Option<String>,
}

impl Finding {
    /// Equal for findings that are about the same places in the source.
    pub fn identity(&self) -> impl std::hash::Hash + Eq + use<> {
        let place = |side: &Side| (side.file.clone(), side.line, side.column);
        let mut places: Vec<_> = self.sides.iter().map(place).collect();
        places.sort();
        (self.kind, self.kernel.clone(), places)
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            FindingKind::OutOfRange => "access out of range",
            FindingKind::UseAfterFree => "use after free",
            FindingKind::DataRace => "data race",
            FindingKind::UninitializedRead => "read of uninitialized memory",
            FindingKind::DivergentBarrier => "divergent barrier",
            FindingKind::AbsentLane => "absent lane",
            FindingKind::ImageMisuse => "misuse of an image",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "error: {} in kernel `{}`: {}", self.kind, self.kernel, self.message)?;
        self.sides.iter().try_for_each(|side| side.fmt(f))
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let id = |numbers: &[u64]| match numbers {
            [only] => only.to_string(),
            _ => format!("({})", numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(", ")),
        };
        f.write_str("  ")?;
        if let Some(file) = &self.file {
            write!(f, "{file}:{}:{}: ", self.line, self.column)?;
        }
        writeln!(
            f,
            "{} by work-item {} of group {}",
            self.action,
            id(&self.local_id),
            id(&self.group_id)
        )?;
        self.source.iter().try_for_each(|source| writeln!(f, "  {:>5} | {source}", self.line))
    }
}
