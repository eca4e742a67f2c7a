//! Where in a pull request's diff an inline comment stands.

use serde::{Deserialize, Serialize};

/// Where in a file's diff a comment stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DiffPosition {
    Line(DiffSide, u32),
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum DiffSide {
    /// Counts the merge base's lines.
    Left,
    /// Counts the head's lines.
    Right,
}
