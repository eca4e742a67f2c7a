//! Links in a page that cannot be meant as an address, although the sources cannot show all that a site has.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::destination::{Destination, ResolvedLink};
use super::resolver::Resolver;
use crate::analysis::language::Noun;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::Missing;
use crate::analysis::repo::Revision;
use crate::analysis::site::role::{FileRole, is_readme};
use crate::analysis::text::{paths, percent_decoded};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mistake {
    /// `` `text <a-label>`_ ``
    Label,
    /// `<a href="setup.md">`
    SourceFile,
}

pub(super) struct Mistakes<'v, 'a, V> {
    resolver: &'v Resolver<'a, V>,
    /// The labels of all pages, in lower case and without spaces, like a URL.
    names: OnceCell<HashSet<String>>,
}

impl<'v, 'a, V: Revision> Mistakes<'v, 'a, V> {
    pub(super) fn new(resolver: &'v Resolver<'a, V>) -> Self {
        Self { resolver, names: OnceCell::new() }
    }

    pub(super) fn in_link(&self, link: &ResolvedLink<'_>) -> Option<Mistake> {
        let (FileRole::Page(index), Destination::Site(..)) = (link.role, &link.destination) else { return None };
        self.resolver.status(&link.destination).missing().filter(|missing| *missing == Missing::Page)?;
        let (site, url, holder) = (self.resolver.sites.get(index)?, &link.link.url, link.source.path);
        let start = if url.starts_with('/') { site.project.as_ref()?.folders.first()? } else { paths::folder(holder) };
        let file = paths::join(start, &percent_decoded(paths::without_fragment(url)));
        // A README among the pages is written for GitHub too, where a source file is a good address.
        if site.page_of(&file).is_some() && !is_readme(holder) {
            return Some(Mistake::SourceFile);
        }
        (link.link.syntax == Syntax::Rst && !url.ends_with(".html") && self.is_name(url)).then_some(Mistake::Label)
    }

    fn is_name(&self, name: &str) -> bool {
        let names = self.names.get_or_init(|| {
            let pages = self.resolver.sites.iter().flat_map(|site| site.pages());
            let definitions =
                pages.filter_map(|page| self.resolver.tree.source(&page.source)).flat_map(|page| page.definitions());
            definitions
                .filter(|found| found.noun == Noun::Label)
                .map(|found| found.name.to_lowercase().replace(' ', ""))
                .collect()
        });
        names.contains(&name.to_lowercase())
    }
}
