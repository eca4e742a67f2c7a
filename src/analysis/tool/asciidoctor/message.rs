//! A message of Asciidoctor or Antora, apart from the layout in which it was logged.

use crate::analysis::model::warning::Origin;

#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Message {
    /// In lower case.
    pub(super) level: String,
    pub(super) text: String,
    /// The file that it arose in, then those that included that one.
    pub(super) places: Vec<Origin>,
}
