//! One reference to an API object, and where the docs tool looks for that object.

use std::ops::Range;

use super::rendering::{Appearance, Rendering};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::site::roles::RoleLink;

pub(super) struct ObjectReference<'a> {
    pub(super) place: Occurrence<'a>,
    /// The bytes of the role's name and of its backquotes.
    pub(super) markup: Range<usize>,
    /// The text between the backquotes.
    pub(super) body: &'a str,
    /// As written, with its parts joined by dots.
    pub(super) name: String,
    pub(super) search: NameSearch,
    /// The modules and classes from which a short name may start.
    pub(super) scopes: Vec<String>,
    /// The object whose docstring holds the reference.
    pub(super) owner: Option<String>,
    /// Such as `class`, without its domain. Without a role, the backquotes may only be meant to set a word off.
    pub(super) role: Option<&'a str>,
    pub(super) rendering: Rendering,
}

/// Where the tool looks for a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameSearch {
    InScopes,
    /// The name has a leading dot, so it may be the end of any Python object's name.
    Everywhere,
    /// C, C++ and JavaScript have rules of their own, so any name that ends so is taken to fit.
    OtherLanguage,
    /// The name must be that of an entry for this very role, as with `envvar`.
    Exactly,
    /// An extension defines the role, so only the built site tells where the role leads.
    ByExtension,
}

/// A project may be careful with one sort of reference, and not with another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ReferenceSort<'a> {
    PythonInPage,
    PythonInCode,
    Role(Option<&'a str>),
}

impl<'a> ObjectReference<'a> {
    pub(super) fn kind(&self) -> Kind {
        if self.search == NameSearch::Exactly { Kind::Setting } else { Kind::Object }
    }

    pub(super) fn appearance(&self) -> Appearance {
        Appearance::of(self.place.source, self.markup.clone(), self.body)
    }

    pub(super) fn is_shown_without_link(&self) -> bool {
        self.rendering.link == Some(RoleLink::None)
    }

    pub(super) fn sort(&self) -> ReferenceSort<'a> {
        match self.search {
            NameSearch::InScopes | NameSearch::Everywhere if self.place.source.is_code() => ReferenceSort::PythonInCode,
            NameSearch::InScopes | NameSearch::Everywhere => ReferenceSort::PythonInPage,
            _ => ReferenceSort::Role(self.role),
        }
    }
}
