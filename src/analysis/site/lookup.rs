//! What the sources show at an address.

use crate::analysis::language::Noun;
use crate::analysis::model::address::Missing;

#[derive(Clone, Debug)]
pub(crate) enum Lookup {
    Found(LinkTarget),
    /// It exists, and has no source of its own: the repository's top, a site's index.
    Given,
    Missing(Missing),
    /// The address has no page, but a redirect that cannot be judged may answer it. The sentence says which.
    Doubtful(String),
    Unknown,
}

/// A file, a folder, or a place in a file.
#[derive(Clone, Debug)]
pub(crate) struct LinkTarget {
    /// For a folder, its first file.
    pub(crate) path: String,
    pub(crate) line: Option<u32>,
    pub(crate) noun: Noun,
    /// The path or the id.
    pub(crate) name: String,
    /// The id is written in raw HTML. Such an id reaches the site even if the generator's own check overlooks it.
    pub(crate) is_raw_html: bool,
}

impl Lookup {
    pub(crate) fn file(path: &str) -> Self {
        Self::Found(LinkTarget {
            path: path.to_owned(),
            line: None,
            noun: Noun::File,
            name: path.to_owned(),
            is_raw_html: false,
        })
    }

    pub(crate) fn target(&self) -> Option<&LinkTarget> {
        match self {
            Self::Found(target) => Some(target),
            _ => None,
        }
    }

    pub(crate) fn missing(&self) -> Option<Missing> {
        match self {
            Self::Missing(missing) => Some(*missing),
            _ => None,
        }
    }

    pub(crate) fn exists(&self) -> bool {
        matches!(self, Self::Found(_) | Self::Given)
    }
}
