//! Where a link leads, and what is known about that place.

use crate::analysis::model::address::{Address, Missing};

/// The index of the site that the logs, the built site and the preview are of.
pub(super) const MAIN_SITE: usize = 0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Destination {
    /// A file or a folder, as GitHub shows it.
    File(Address),
    /// The page that the site with this index makes from a file. The address holds the file's path.
    Source(usize, Address),
    /// An address of the site with this index.
    Site(usize, Address),
    /// An address of the site with this index, in a link that leaves out the site's path on its server.
    AboveSite(usize, Address),
    /// A file or a folder that the link names and does not reach. The link is a URL that leaves out `blob/main`, or a
    /// path that works on GitHub and leads out of the site.
    Unreached(Address),
    /// A URL with a slip in its scheme or its host, or in a word such as `issues`. This is the URL that is meant.
    Misspelt(String),
    /// `[text]()`
    Empty,
}

/// What the best-informed answerer says about a destination.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Works,
    /// The repository, a built site or a preview lacks the page or the anchor.
    Dead(Missing),
    /// A site's sources lack the page or the anchor, but a build can generate more than the sources show.
    NotShown(Missing),
    /// The page is missing, but a redirect rule that is not understood may answer. The sentence says which rule.
    Doubtful(String),
    Unknown,
}

impl Answer {
    pub(super) fn missing(&self) -> Option<Missing> {
        match self {
            Self::Dead(missing) | Self::NotShown(missing) => Some(*missing),
            Self::Doubtful(_) => Some(Missing::Page),
            Self::Works | Self::Unknown => None,
        }
    }

    pub(super) fn is_dead(&self) -> bool {
        matches!(self, Self::Dead(_))
    }
}

impl Destination {
    pub(super) fn address(&self) -> Option<&Address> {
        match self {
            Self::File(address)
            | Self::Source(_, address)
            | Self::Site(_, address)
            | Self::AboveSite(_, address)
            | Self::Unreached(address) => Some(address),
            Self::Misspelt(_) | Self::Empty => None,
        }
    }

    pub(super) fn anchor(&self) -> Option<&str> {
        self.address()?.anchor.as_deref()
    }

    /// The index of the site that the link leads into.
    pub(super) fn site(&self) -> Option<usize> {
        match self {
            Self::Source(index, _) | Self::Site(index, _) | Self::AboveSite(index, _) => Some(*index),
            Self::File(_) | Self::Unreached(_) | Self::Misspelt(_) | Self::Empty => None,
        }
    }

    /// Whether the address holds a path of the repository rather than an address of a site.
    pub(super) fn is_path(&self) -> bool {
        matches!(self, Self::File(_) | Self::Source(..) | Self::Unreached(_))
    }

    /// Another address in the same repository or site.
    pub(super) fn at(&self, address: Address) -> Self {
        match self {
            Self::Source(index, _) => Self::Source(*index, address),
            Self::Site(index, _) | Self::AboveSite(index, _) => Self::Site(*index, address),
            Self::File(_) | Self::Unreached(_) | Self::Misspelt(_) | Self::Empty => Self::File(address),
        }
    }

    /// The same page, with another anchor or none.
    pub(super) fn with_anchor(&self, anchor: Option<&str>) -> Self {
        self.address().map_or(Self::Empty, |address| self.at(Address::new(&*address.page, anchor)))
    }
}
