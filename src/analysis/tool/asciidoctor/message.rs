//! A message of Asciidoctor or Antora, apart from the layout in which it was logged.

use crate::analysis::model::warning::Origin;

#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct AsciidoctorMessage {
    /// The level, in lower case.
    pub(super) level: String,
    pub(super) text: String,
    /// The place where the message arose, followed by the places that included that file.
    pub(super) places: Vec<Origin>,
}
