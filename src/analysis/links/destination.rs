//! Where a link leads, and what is known of that address.

use crate::analysis::language::written::Link;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::{Address, Existence, Missing};
use crate::analysis::model::lines::Line;
use crate::analysis::repo::SourceFile;
use crate::analysis::site::lookup::Lookup;
use crate::analysis::site::role::FileRole;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Destination {
    File(Address),
    /// With the site's index. The main site's is 0.
    Site(usize, Address),
    /// A page of the site, but written from the server's root, above the site's own.
    AboveSite,
    /// `[text]()`
    Empty,
}

/// A link that this step judges.
#[derive(Clone)]
pub(super) struct ResolvedLink<'a> {
    pub(super) source: &'a SourceFile<'a>,
    pub(super) role: FileRole,
    pub(super) link: Link,
    pub(super) destination: Destination,
}

pub(super) struct AddressStatus {
    pub(super) sources: Lookup,
    /// What is known for certain: from the repository for a file, from the built site for a page.
    pub(super) certain: Existence,
}

impl ResolvedLink<'_> {
    pub(super) fn is_full_url(&self) -> bool {
        ["http://", "https://"].iter().any(|scheme| self.link.url.starts_with(scheme))
    }

    pub(super) fn is_in_menu(&self) -> bool {
        matches!(self.link.syntax, Syntax::Own(_))
    }

    pub(super) fn written(&self) -> &str {
        self.source.slice(self.link.span.clone())
    }

    pub(super) fn line<V>(&self) -> Line<V> {
        Line::new(self.source.line_of(self.link.span.start))
    }
}

impl AddressStatus {
    pub(super) fn works(&self) -> bool {
        self.certain == Existence::Yes || self.certain == Existence::Unknown && self.sources.exists()
    }

    /// What is missing, or at least not shown.
    pub(super) fn missing(&self) -> Option<Missing> {
        match self.certain {
            Existence::Yes => None,
            Existence::No(missing) => Some(missing),
            Existence::Unknown => self.sources.missing(),
        }
    }

    pub(super) fn is_broken(&self) -> bool {
        matches!(self.certain, Existence::No(_))
    }
}

impl Destination {
    pub(super) fn address(&self) -> Option<&Address> {
        match self {
            Self::File(address) | Self::Site(_, address) => Some(address),
            Self::AboveSite | Self::Empty => None,
        }
    }

    /// Another address in the same repository or site.
    pub(super) fn at(&self, address: Address) -> Self {
        match self {
            Self::Site(index, _) => Self::Site(*index, address),
            _ => Self::File(address),
        }
    }

    pub(super) fn without_anchor(&self) -> Self {
        self.address().map_or_else(|| self.clone(), |address| self.at(Address::new(&*address.page, None)))
    }
}
