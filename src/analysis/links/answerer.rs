//! Asks whoever knows best whether a destination exists: the repository, the built site, the preview or the sources.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::destination::{Answer, Destination, MAIN_SITE};
use crate::analysis::language::Noun;
use crate::analysis::model::address::{Address, Existence, Missing};
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::site::anchors::Anchors;
use crate::analysis::site::built::BuiltSite;
use crate::analysis::site::lookup::{LinkTarget, Lookup};
use crate::analysis::site::predicted::PredictedSite;
use crate::analysis::site::repository::Repository;
use crate::analysis::tool::addresses::{Conventions, DocsProject};

/// Everything that one revision publishes.
pub(super) struct Answerer<'a, V> {
    pub(super) tree: &'a Tree<'a, V>,
    pub(super) repository: Repository<'a, V>,
    /// The main site comes first. A site has the same index on both sides.
    pub(super) sites: Vec<PredictedSite<'a, V>>,
    /// The main site, as it was built.
    pub(super) built: Option<&'a BuiltSite<'a, V>>,
    /// What a server that has the main site said about a few addresses.
    pub(super) preview: Option<&'a HashMap<Address, Existence>>,
    /// The labels of all pages, in lower case and without spaces, as a URL would have them.
    pub(super) labels: OnceCell<HashSet<String>>,
}

impl<'a, V: Revision> Answerer<'a, V> {
    pub(super) fn project(&self, index: usize) -> Option<&DocsProject> {
        self.sites.get(index)?.project.as_ref()
    }

    pub(super) fn conventions(&self, index: usize) -> Option<&dyn Conventions> {
        Some(&*self.project(index)?.conventions)
    }

    /// Whether a URL names a version of a site that shows the change only after the next release.
    pub(super) fn follows_releases(&self, url: &str) -> bool {
        self.sites.iter().any(|site| site.location.follows_releases(url))
    }

    pub(super) fn is_label(&self, name: &str) -> bool {
        let labels = self.labels.get_or_init(|| {
            let pages = self.sites.iter().flat_map(|site| site.pages());
            let sources = pages.filter_map(|page| self.tree.source(&page.source));
            sources.flat_map(|source| source.labels()).map(|label| label.replace(' ', "")).collect()
        });
        labels.contains(&name.to_lowercase())
    }

    /// The folders that hold the pages of any site.
    pub(super) fn docs_folders(&self) -> impl Iterator<Item = &str> {
        let projects = self.sites.iter().filter_map(|site| site.project.as_ref());
        projects.flat_map(|project| &project.folders).map(String::as_str)
    }

    pub(super) fn ask(&self, destination: &Destination) -> Answer {
        if let Some(answer) = self.ask_built_site(destination) {
            return answer;
        }
        match self.lookup(destination) {
            Lookup::Found(_) | Lookup::Given => Answer::Works,
            Lookup::Missing(missing) if self.sources_show(destination) => Answer::Dead(missing),
            Lookup::Missing(missing) => Answer::NotShown(missing),
            Lookup::Doubtful(reason) => Answer::Doubtful(reason),
            Lookup::Unknown => Answer::Unknown,
        }
    }

    /// The answer of the built site or of the preview. `None` if neither is at hand, or neither can tell.
    pub(super) fn ask_built_site(&self, destination: &Destination) -> Option<Answer> {
        let address = self.address_in_main_site(destination)?;
        let existence = match self.built.map(|built| built.existence(&address)) {
            Some((_, Some(doubt))) => return Some(Answer::Doubtful(doubt)),
            Some((existence, None)) => existence,
            None => self.ask_preview(&address)?,
        };
        match existence {
            Existence::Yes => Some(Answer::Works),
            Existence::No(missing) => Some(Answer::Dead(missing)),
            Existence::Unknown => None,
        }
    }

    fn ask_preview(&self, address: &Address) -> Option<Existence> {
        let existence = *self.preview?.get(address)?;
        // A preview does not apply the host's redirects.
        let site = self.sites.get(MAIN_SITE)?;
        if existence == Existence::No(Missing::Page) && site.host_answers(&address.page) {
            return None;
        }
        Some(existence)
    }

    /// What the sources show at a destination.
    pub(super) fn lookup(&self, destination: &Destination) -> Lookup {
        match destination {
            Destination::File(address) => self.repository.lookup(address),
            Destination::Site(index, address) => {
                self.sites.get(*index).map_or(Lookup::Unknown, |site| site.lookup(address))
            }
            Destination::Source(index, address) => match self.published(destination) {
                Some(published) => self.lookup(&published),
                // The file exists and is no page, so the generator decides what becomes of the link.
                None if self.repository.lookup(&Address::new(&*address.page, None)).missing().is_none() => {
                    Lookup::Unknown
                }
                None => match self.conventions(*index).and_then(|it| it.doubt_about_source(&address.page)) {
                    Some(doubt) => Lookup::Doubtful(doubt),
                    None => Lookup::Missing(Missing::Page),
                },
            },
            Destination::AboveSite(..) | Destination::Unreached(_) | Destination::Misspelt(_) | Destination::Empty => {
                Lookup::Missing(Missing::Page)
            }
        }
    }

    /// What these sources have at a destination whose page or anchor the other side lacks.
    pub(super) fn lookup_lost(&self, destination: &Destination, missing: Missing) -> Option<LinkTarget> {
        let lookup = match missing {
            Missing::Page => self.lookup(&destination.with_anchor(None)),
            Missing::Anchor => self.lookup(destination),
        };
        lookup.target().cloned()
    }

    /// Whether the sources would show the destination if it existed.
    fn sources_show(&self, destination: &Destination) -> bool {
        match destination {
            Destination::File(_) | Destination::Unreached(_) | Destination::Misspelt(_) | Destination::Empty => true,
            Destination::AboveSite(..) => false,
            // A host may forgive a path that climbs above the top, as a browser does.
            Destination::Source(_, address) if address.page.starts_with("../") => false,
            Destination::Source(index, address) | Destination::Site(index, address) => {
                self.conventions(*index).is_some_and(|conventions| conventions.sources_show(&address.page))
            }
        }
    }

    /// The same destination as an address of its site. `None` for a file that no site publishes.
    pub(super) fn published(&self, destination: &Destination) -> Option<Destination> {
        match destination {
            Destination::Site(..) => Some(destination.clone()),
            Destination::Source(index, address) => {
                let page = self.address_of_file(*index, &address.page)?;
                Some(Destination::Site(*index, Address::new(page, address.anchor.as_deref())))
            }
            _ => None,
        }
    }

    pub(super) fn address_in_main_site(&self, destination: &Destination) -> Option<Address> {
        if self.built.is_none() && self.preview.is_none() {
            return None;
        }
        match self.published(destination)? {
            Destination::Site(MAIN_SITE, address) => Some(address),
            _ => None,
        }
    }

    /// The address at which a site publishes a file of the repository.
    pub(super) fn address_of_file(&self, index: usize, path: &str) -> Option<String> {
        if let Some(address) = self.sites.get(index)?.address_of(path) {
            return Some(address.to_owned());
        }
        Some(Address::of_file(self.built_site(index)?.origins.page_of(path)?).page)
    }

    /// The file of the repository that stands behind the page of a destination.
    pub(super) fn file_behind(&self, destination: &Destination) -> Option<String> {
        let address = destination.address()?;
        if destination.is_path() {
            return Some(address.page.clone());
        }
        if let Some(target) = self.lookup(&destination.with_anchor(None)).target() {
            return Some(target.path.clone());
        }
        let built = self.built_site(destination.site()?)?;
        Some(built.source_of(built.file_at(address)?)?.to_owned())
    }

    pub(super) fn built_site(&self, index: usize) -> Option<&'a BuiltSite<'a, V>> {
        if index == MAIN_SITE { self.built } else { None }
    }

    /// Reads the anchors that the sources give the page of a destination.
    pub(super) fn with_anchors<T>(&self, page: &Destination, read: impl FnOnce(&Anchors) -> Option<T>) -> Option<T> {
        if let Some(Destination::Site(index, address)) = self.published(page) {
            return read(self.sites.get(index)?.anchors(&address.page)?);
        }
        let Destination::File(address) = page else { return None };
        read(&self.repository.headings(&self.repository.page_at(&address.page)?)?.anchors)
    }

    /// The ids that an author may have meant in the page of a destination.
    pub(super) fn ids_in(&self, page: &Destination) -> Vec<String> {
        if let Some((built, address)) = self.built.zip(self.address_in_main_site(page)) {
            return built.ids_at(&address).into_iter().map(String::from).collect();
        }
        let ids = self.with_anchors(page, |anchors| {
            let targets = anchors.certain().filter(|target| target.noun != Noun::Entry);
            Some(targets.map(|target| target.name.clone()).collect())
        });
        ids.unwrap_or_default()
    }
}
