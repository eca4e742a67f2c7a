//! Something in a source file that a reference can point at.

use std::ops::Range;

use super::noun::Noun;
use crate::analysis::model::warning::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Definition {
    pub(crate) kind: Kind,
    pub(crate) noun: Noun,
    /// What a reference has to say. For an object: qualified within the file, without parameters, parts joined by `.`.
    pub(crate) name: String,
    /// The types that tell overloads apart, as a reference writes them between its parentheses.
    pub(crate) parameters: Option<String>,
    /// The offset of an object's own name. For anything else, it is that of any byte on the line that gives the name.
    pub(crate) at: usize,
    /// The bytes of an object's documentation, from where a tool counts its lines. Empty for anything else.
    pub(crate) docs: Range<usize>,
    /// The bytes that declare an object, without its body or value. Empty for anything else.
    pub(crate) signature: Range<usize>,
    /// Which members an API entry puts into the docs with its object.
    pub(crate) members: Members,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Members {
    None,
    /// The public ones that have documentation.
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
