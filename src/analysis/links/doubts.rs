//! The reasons for which a link that looks broken may work all the same.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::answerer::Answerer;
use super::destination::{Answer, Destination};
use super::habits::Habits;
use super::link::{Link, RenderedLink};
use super::neighbours::NeighbourFolders;
use super::resolver::is_full_url;
use super::signs::Signs;
use crate::analysis::language::Noun;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::lines::Head;
use crate::analysis::site::broken::LinkFault;
use crate::analysis::site::lookup::LinkTarget;
use crate::analysis::site::role::FileRole;
use crate::analysis::text::{paths, quote, regex};

pub(super) const NOT_SHOWN: &str =
    "The sources do not show this address, but the build may generate it. Only the built site can tell.";
pub(super) const UNKNOWN_GENERATOR: &str = "If a site generator publishes this file, the link may work there.";
pub(super) const OTHER_GENERATOR: &str = "The change removes the configuration of this page's generator. \
                                          If another generator publishes the page now, the link may work there.";
pub(super) const FORMER_GENERATOR: &str =
    "The change gives this page to a new generator. The link may have been broken under the former one too.";
pub(super) const OTHER_SITE: &str = "Another site on the same server may have this address.";
pub(super) const UNEXPLAINED: &str = "The base's site lacks the target too, and the change did not write the link. \
                                      The theme may make the link, or the link's page is newly published.";
pub(crate) const STAND_IN: &str =
    "The base's site is that of an earlier commit, and the change neither wrote the link nor removed its target.";
pub(super) const BASE_MAY_HAVE_IT: &str = "The base branch may have gained this target since the change began.";
pub(crate) const RELEASED: &str =
    "This address is of the released version. If the target is there now, the link breaks at the next release.";
pub(super) const NEW_OWNER: &str =
    "The change only edits the owner in this URL. If the repository has moved, the link was already broken.";
const REPEAT: &str =
    "The link works on its own page. It breaks only where another page repeats the link, as a summary does.";

/// Each folder of static files is tried against every link, so their number is limited.
const MAX_STATIC_FOLDERS: usize = 20;

pub(super) struct Doubts<'c, 'a> {
    pub(super) head: &'c Answerer<'a, Head>,
    /// All links of the head. The older links show how the project's links are meant to be read.
    links: &'c [Link<'a>],
    pub(super) signs: Signs<'a>,
    /// The folders that generators copy to the site's root.
    static_folders: OnceCell<Vec<&'a str>>,
    habits: OnceCell<Habits<'a>>,
    neighbours: OnceCell<NeighbourFolders>,
    has_urls_without_version: OnceCell<bool>,
    /// How many older URLs of the repository work, and how many are dead.
    pub(super) repository_urls: OnceCell<(usize, usize)>,
}

impl<'c, 'a> Doubts<'c, 'a> {
    pub(super) fn new(head: &'c Answerer<'a, Head>, links: &'c [Link<'a>]) -> Self {
        Self {
            head,
            links,
            signs: Signs::new(head.tree),
            static_folders: OnceCell::new(),
            habits: OnceCell::new(),
            neighbours: OnceCell::new(),
            has_urls_without_version: OnceCell::new(),
            repository_urls: OnceCell::new(),
        }
    }

    /// Why a link may still work although what it led to in the base is gone. `gone` is what the base's sources had.
    pub(super) fn about_loss(
        &self,
        link: &Link<'a>,
        gone: Option<&LinkTarget>,
        is_same_address: bool,
    ) -> Option<String> {
        if let Some(rendered) = &link.rendered {
            if rendered.is_repeat && !is_same_address {
                return Some(REPEAT.to_owned());
            }
            return self.about_address_above_site(link, rendered);
        }
        match (&link.destination, &link.answer) {
            (Destination::File(address), _) => {
                self.about_document(link, address).or_else(|| self.about_move_into_included_file(link))
            }
            (Destination::Source(..), answer) if answer.missing() == Some(Missing::Page) => {
                self.about_ignored_source(link)
            }
            (_, Answer::NotShown(missing)) => self.about_removal(&link.destination, *missing, gone?),
            _ => None,
        }
    }

    /// Why a site may still have an address whose source the change removed.
    pub(super) fn about_removal(&self, address: &Destination, missing: Missing, gone: &LinkTarget) -> Option<String> {
        if missing == Missing::Page {
            let project = self.head.project(address.site()?)?;
            if project.computes_redirects && self.head.tree.change(&project.configuration).is_some() {
                let configuration = quote(&project.configuration);
                return Some(format!("Code in {configuration} makes redirects, and may make one for this page."));
            }
            return self.about_ignored_file(&gone.path);
        }
        if matches!(gone.noun, Noun::Entry | Noun::ModuleEntry) {
            return Some("Another directive in the page may still document this object.".to_owned());
        }
        let page = self.head.file_behind(address)?;
        let may_have_anchor = self.signs.gains_unseen_text(&page) || self.signs.gains_macro_for(&page, &gone.name);
        may_have_anchor.then(|| {
            "The change also brings generated or included text into the page, which may have this anchor.".to_owned()
        })
    }

    /// Why a link to a source file may work although the repository lacks that file.
    pub(super) fn about_ignored_source(&self, link: &Link<'a>) -> Option<String> {
        let Destination::Source(_, address) = &link.destination else { return None };
        self.about_ignored_file(&address.page)
    }

    pub(super) fn about_ignored_file(&self, path: &str) -> Option<String> {
        let may_be_generated = !self.head.tree.has(path) && self.head.repository.marks.is_ignored(path);
        may_be_generated.then(|| format!("Git ignores {}, so the build may generate that file.", quote(path)))
    }

    /// A released version keeps what the change removes.
    pub(super) fn about_release(&self, link: &Link<'a>) -> Option<String> {
        self.head.follows_releases(link.text()).then(|| RELEASED.to_owned())
    }

    /// Why the author of a change need not answer for a link, whatever became of its target.
    pub(super) fn about_holder(&self, link: &Link<'a>) -> Option<String> {
        let is_page = link.rendered.is_some() || matches!(link.role()?, FileRole::Page(_));
        let is_copy = !is_page && self.head.repository.marks.is_copy(link.holder()?);
        let reason = "`.gitattributes` marks this file as generated or vendored, so its links are kept elsewhere.";
        is_copy.then(|| reason.to_owned())
    }

    /// Why a link that the change wrote may be right, although the built site lacks its target.
    pub(super) fn about_written_in_site(&self, link: &Link<'a>, rendered: &RenderedLink<'a>) -> Option<String> {
        if rendered.is_repeat {
            return Some(REPEAT.to_owned());
        }
        let (marks, target) = (&self.head.repository.marks, &rendered.first.target.page);
        // A pattern for any depth, such as `build`, says nothing about the site.
        let is_ignored = |folder: &&str| marks.is_ignored(&paths::join(folder, target)) && !marks.is_ignored(target);
        if rendered.first.fault == LinkFault::NoPage && self.static_folders().iter().any(is_ignored) {
            return Some(
                "Git ignores this path among the site's static files, so the file may be added on publishing.".into(),
            );
        }
        self.about_address_above_site(link, rendered)
    }

    pub(super) fn about_neighbour_folder(&self, link: &Link<'a>) -> Option<String> {
        link.destination.site()?;
        let folders = self.neighbours.get_or_init(|| NeighbourFolders::of(self.older_links(), self.head));
        let reason =
            "Older links lead into this folder too, and the site lacks it. Another tool may publish the folder.";
        folders.hold(link).then(|| reason.to_owned())
    }

    /// The author may have moved the page to another site on the same server, and the link with it.
    fn about_address_above_site(&self, link: &Link<'a>, rendered: &RenderedLink<'a>) -> Option<String> {
        let may_be_written = link.place.is_none() || link.is_touched(self.head.tree);
        (rendered.first.fault == LinkFault::NoPageAboveRoot && may_be_written).then(|| OTHER_SITE.to_owned())
    }

    fn static_folders(&self) -> &[&'a str] {
        self.static_folders.get_or_init(|| {
            let is_output = |path: &&str| self.head.built.is_some_and(|site| site.origins.is_built(path));
            let sources = self.head.tree.all_paths().filter(|path| !is_output(path));
            let folders = sources.filter_map(|path| Some(regex!(r"^(?:.*?/)?(?:static|public)/").find(path)?.as_str()));
            let folders = folders.collect::<BTreeSet<_>>().into_iter().take(MAX_STATIC_FOLDERS);
            folders.filter(|folder| !self.head.repository.marks.is_ignored(folder)).collect()
        })
    }

    pub(super) fn older_links(&self) -> impl Iterator<Item = &'c Link<'a>> {
        self.links.iter().filter(|link| !link.is_touched(self.head.tree))
    }

    /// Why a page's link may work, although it leads out of the site and names a file of the repository.
    pub(super) fn about_unreached_file(&self, file: &Address, repository: Option<&str>) -> Option<String> {
        if self.head.built.is_none() {
            return Some(
                "A plugin may turn this link into a URL of the repository. Only the built site can tell.".into(),
            );
        }
        self.head.may_be_served_beside(file, repository).then(|| OTHER_SITE.to_owned())
    }

    /// A project can have Read the Docs redirect every URL that lacks its version. Its older URLs then lack it too.
    pub(super) fn about_missing_version(&self) -> Option<String> {
        let lacks_version =
            |link: &Link<'a>| matches!(link.destination, Destination::AboveSite(..)) && is_full_url(link.text());
        let has_older = *self.has_urls_without_version.get_or_init(|| self.older_links().any(lacks_version));
        has_older.then(|| "Older URLs leave out the version too, so the host may redirect them.".to_owned())
    }

    pub(super) fn habits(&self) -> &Habits<'a> {
        self.habits.get_or_init(|| Habits::of(self.links, self.head.tree))
    }
}
