//! Something in a source file that a reference can point at.

use std::ops::Range;

use super::noun::Noun;
use crate::analysis::model::warning::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Definition {
    pub(crate) kind: Kind,
    pub(crate) noun: Noun,
    /// The name that a reference must write. An object's name is qualified within the file, has no parameters, and has
    /// its parts joined by `.`.
    pub(crate) name: String,
    /// The types that tell overloads apart, as a reference writes them between its parentheses.
    pub(crate) parameters: Option<String>,
    /// For an object, the offset of its name. For any other definition, an offset on the line that gives the name.
    pub(crate) at: usize,
    /// The span of an object's documentation. A tool counts lines from its start. Empty for any other definition.
    pub(crate) docs: Range<usize>,
    /// The bytes that declare an object, without its body or value. Empty for anything else.
    pub(crate) signature: Range<usize>,
    /// Which members an API entry puts into the docs with its object.
    pub(crate) members: Members,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Members {
    None,
    /// The public members that have documentation.
    Described,
    Public,
}

impl Definition {
    pub(crate) fn new(kind: Kind, noun: Noun, name: impl Into<String>, at: usize) -> Self {
        Self {
            kind,
            noun,
            name: name.into(),
            parameters: None,
            at,
            docs: at..at,
            signature: at..at,
            members: Members::None,
        }
    }

    /// The documentation and the signature together, in whichever order the language has them.
    pub(crate) fn extent(&self) -> Range<usize> {
        self.docs.start.min(self.signature.start)..self.docs.end.max(self.signature.end)
    }
}
