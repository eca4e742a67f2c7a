//! The reasons for which a link that looks broken may work all the same.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::answerer::Answerer;
use super::destination::{Answer, Destination};
use super::habits::Habits;
use super::link::{Link, RenderedLink};
use super::neighbours::NeighbourFolders;
use super::resolver::{WrittenLink, is_full_url};
use super::signs::Signs;
use crate::analysis::language::Noun;
use crate::analysis::language::has_front_matter;
use crate::analysis::model::address::stem;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::lines::Head;
use crate::analysis::repo::patch::Edit;
use crate::analysis::site::audience::top_folder;
use crate::analysis::site::broken::LinkFault;
use crate::analysis::site::lookup::LinkTarget;
use crate::analysis::site::repository::address_from;
use crate::analysis::site::role::{FileRole, is_in_docs_folder};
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
const SHOWN_ELSEWHERE: &str =
    "This file may be shown in the docs too, where the link may work. On GitHub it leads nowhere.";
const REPEAT: &str =
    "The link works on its own page. It breaks only where another page repeats the link, as a summary does.";

/// Each folder of static files is tried against every link, so their number is limited.
const MAX_STATIC_FOLDERS: usize = 20;

pub(super) struct Doubts<'c, 'a> {
    head: &'c Answerer<'a, Head>,
    /// All links of the head. The older links show how the project's links are meant to be read.
    links: &'c [Link<'a>],
    signs: Signs<'a>,
    /// The folders that generators copy to the site's root.
    static_folders: OnceCell<Vec<&'a str>>,
    habits: OnceCell<Habits<'a>>,
    neighbours: OnceCell<NeighbourFolders>,
    has_urls_without_version: OnceCell<bool>,
    /// How many older URLs of the repository work, and how many are dead.
    repository_urls: OnceCell<(usize, usize)>,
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

    /// Why a path in a page of an unknown generator may still work as an address, although its file has moved.
    fn about_document(&self, link: &Link<'a>, address: &Address) -> Option<String> {
        let written = link.written.as_ref().filter(|it| it.role == FileRole::Document && !it.is_full_url())?;
        // Front matter can keep a page's address when its file moves.
        let text = written.place.source.text();
        let has_moved = self.head.tree.change(written.holder()).is_some_and(|it| it.old_path != it.new_path);
        let may_work = has_moved && has_front_matter(text)
            || self.has_page(stem(&address.page))
            || address.page.strip_suffix(".md").is_some_and(|stem| self.head.tree.has(&format!("{stem}.mdx")))
            || self.signs.may_be_redirected(address)
            || self.signs.gains_unseen_text(&address.page)
            || self.may_have_anchor_elsewhere(link);
        may_work.then(|| UNKNOWN_GENERATOR.to_owned())
    }

    /// Text that moves into an included file keeps the links that start from the page which includes that file.
    fn about_move_into_included_file(&self, link: &Link<'a>) -> Option<String> {
        let written = link.written.as_ref().filter(|written| !written.is_full_url())?;
        let change = self.head.tree.change(written.holder())?;
        let works_in = |includer: &&str| {
            address_from(includer, &written.url)
                .is_some_and(|there| self.head.repository.lookup(&there).missing().is_none())
        };
        let may_work =
            change.old_path != change.new_path && self.signs.includers(written.holder()).iter().any(works_in);
        may_work.then(|| SHOWN_ELSEWHERE.to_owned())
    }

    /// Whether a path names a file if it starts at a folder above its own file, as some generators read it.
    pub(super) fn works_from_above(&self, link: &WrittenLink<'a>) -> bool {
        let path = paths::without_fragment(&link.url);
        paths::with_folders_above(paths::folder(link.holder())).any(|it| self.head.tree.has(&paths::join(it, path)))
    }

    fn has_page(&self, stem: &str) -> bool {
        ["md", "mdx", "rst"].iter().any(|extension| self.head.tree.has(&format!("{stem}.{extension}")))
    }

    /// Whether another renderer may give a heading the link's anchor: `kiln-fire` where GitHub makes `kilnfire`.
    pub(super) fn may_have_anchor_elsewhere(&self, link: &Link<'a>) -> bool {
        let Some(address) = link.destination.address() else { return false };
        let page = self.head.repository.headings(&address.page).zip(address.required_id());
        page.is_some_and(|(headings, id)| headings.may_have(id))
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

    fn older_links(&self) -> impl Iterator<Item = &'c Link<'a>> {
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

    /// Whether the change takes the same URL with another owner out of the link's file.
    pub(super) fn has_only_new_owner(&self, link: &Link<'a>) -> bool {
        let Some(change) = link.holder().and_then(|holder| self.head.tree.change(holder)) else { return false };
        // The parts are the scheme, nothing, the host, the owner, and the rest.
        let Some(after_owner) = link.text().splitn(5, '/').nth(4) else { return false };
        let mut removed = change.rows.iter().filter(|row| row.edit == Edit::Removed);
        removed.any(|row| row.text.contains(&format!("/{after_owner}")) && !row.text.contains(link.text()))
    }

    /// Judges a new, dead URL of a repository whose name was only read from a manifest.
    ///
    /// A repository of docs may name the repository of the code there. The older URLs of that repository are then
    /// dead here too, and the result is `None`: the link leads to another site.
    pub(super) fn about_guessed_repository(&self, link: &Link<'a>) -> Option<Option<String>> {
        let &(working, dead) = self.repository_urls.get_or_init(|| {
            let names_file = |link: &&Link<'a>| {
                let has_path = matches!(&link.destination, Destination::File(address) if address.page.contains('/'));
                has_path && link.written.as_ref().is_some_and(|written| written.is_full_url())
            };
            let is_dead = |link: &&Link<'a>| link.answer == Answer::Dead(Missing::Page);
            let (dead, working): (Vec<_>, Vec<_>) = self.older_links().filter(names_file).partition(is_dead);
            (working.len(), dead.len())
        });
        let page = &link.destination.address()?.page;
        let has_folder = self.head.repository.lookup(&Address::new(top_folder(page), None)).exists();
        if dead > working || working == 0 && !has_folder {
            return None;
        }
        // A checkout does not show a file that git tracks although `.gitignore` names it.
        Some(self.about_ignored_file(page))
    }

    pub(super) fn habits(&self) -> &Habits<'a> {
        self.habits.get_or_init(|| Habits::of(self.links, self.head.tree))
    }

    /// Why a path in a file that is read on GitHub may be right, although it leads nowhere among the files at hand.
    pub(super) fn about_path_on_github(&self, link: &Link<'a>) -> Option<String> {
        let (Destination::File(address), Some(written)) = (&link.destination, &link.written) else { return None };
        let lacks_page = link.answer.missing()? == Missing::Page;
        let (tree, url, holder) = (self.head.tree, &written.url, written.holder());
        if lacks_page && self.head.repository.marks.is_ignored(&address.page) {
            return Some(
                "`.gitignore` names this path, so the file may exist although xref-guard does not see it.".to_owned(),
            );
        }
        if self.habits().has_anchors_for_elsewhere(link) {
            return Some("Many anchors in this folder are dead on GitHub, so its files may be shown elsewhere.".into());
        }
        if written.role == FileRole::Form && address_from("", url).is_some_and(|from_top| tree.has(&from_top.page)) {
            return Some(
                "The file is at the top, but a form's relative link starts at the issue's own URL.".to_owned(),
            );
        }
        let works_from = |folder: &str| {
            let there = address_from(&paths::join(folder, "index"), url);
            lacks_page && there.is_some_and(|there| tree.has(&there.page) || self.has_page(stem(&there.page)))
        };
        // A label or an API object: `#a-label`, `Kiln`, `kiln.Kiln.fire`, `struct.Kiln.html`.
        let may_be_name = || regex!(r"^(?:#.*|[\w-]+|[\w.]+\.(?:html|\w*[A-Z_]\w*|\w{5,})(?:#.*)?)$").is_match(url);
        // An unknown generator may publish the file: `setup.html`, or further down the tree `../setup/`.
        let is_nested = !["", ".github"].contains(&paths::folder(holder));
        let is_among_pages = is_in_docs_folder(holder) || top_folder(holder) == top_folder(&address.page);
        let may_be_address = lacks_page && (is_nested && is_among_pages || address.page.ends_with(".html"));
        let works_where_included = || {
            let includers = self.signs.includers(holder);
            let mut folders =
                self.head.docs_folders().chain([""]).chain(includers.iter().map(|path| paths::folder(path)));
            !includers.is_empty() && (may_be_name() || folders.any(works_from))
        };
        let works_as_address =
            may_be_address && self.has_page(stem(&address.page)) && !self.habits().must_be_path(link);
        let works_in_docs = works_as_address || works_where_included();
        works_in_docs.then(|| SHOWN_ELSEWHERE.to_owned())
    }
}
