//! The reasons for which a link may work although the repository lacks the file or the heading that the link names.

use super::destination::{Answer, Destination};
use super::doubts::{Doubts, UNKNOWN_GENERATOR};
use super::link::Link;
use super::resolver::WrittenLink;
use crate::analysis::language::has_front_matter;
use crate::analysis::model::address::stem;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::repo::patch::Edit;
use crate::analysis::site::audience::top_folder;
use crate::analysis::site::repository::address_from;
use crate::analysis::site::role::{FileRole, is_in_docs_folder};
use crate::analysis::text::{paths, regex};

const SHOWN_ELSEWHERE: &str =
    "This file may be shown in the docs too, where the link may work. On GitHub it leads nowhere.";

impl<'a> Doubts<'_, 'a> {
    /// Why a path in a page of an unknown generator may still work as an address, although its file has moved.
    pub(super) fn about_document(&self, link: &Link<'a>, address: &Address) -> Option<String> {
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
    pub(super) fn about_move_into_included_file(&self, link: &Link<'a>) -> Option<String> {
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
            !includers.is_empty() && (may_be_name() || self.head.is_label(url) || folders.any(works_from))
        };
        let works_as_address =
            may_be_address && self.has_page(stem(&address.page)) && !self.habits().must_be_path(link);
        // A script may copy the file into the site, for which a link from the site's own path is written.
        let mut site_paths = self.head.sites.iter().filter_map(|site| Some(site.url.as_ref()?.url().path()));
        let is_for_site = site_paths.any(|path| path != "/" && url.starts_with(path));
        let works_in_docs = is_for_site || works_as_address || works_where_included();
        works_in_docs.then(|| SHOWN_ELSEWHERE.to_owned())
    }
}
