//! A change as other repositories see it: the addresses that it takes away, and the URLs that led to them.

use std::collections::BTreeSet;

use super::cause::Causes;
use super::change::Change;
use super::destination::{Answer, Destination, MAIN_SITE};
use super::doubts::{Doubts, RELEASED};
use super::inputs::LinkEvidence;
use super::link::Link;
use super::message::describe;
use super::resolver::{WrittenLink, is_full_url};
use super::respell::Respeller;
use super::sides::with_sides;
use super::successor::{RenamedDefinitions, Successors};
use crate::analysis::language::written::{self, Markup, Syntax};
use crate::analysis::model::address::{Address, Missing, stem};
use crate::analysis::model::finding::{AddedText, Finding, KeepAlive, RemovedKind, Suggestion};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::redirects::lists_redirects;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::repo::patch::Edit;
use crate::analysis::repo::{SourceFile, Tree};
use crate::analysis::site::lookup::Lookup;
use crate::analysis::site::predicted::PredictedSite;
use crate::analysis::site::repository::RepositoryUrls;
use crate::analysis::site::role::FileRole;
use crate::analysis::text::{paths, quote};

pub(crate) struct PublishedChange<'c, 'a> {
    change: Change<'c, 'a>,
    successors: Successors<'c, 'a>,
    doubts: Doubts<'c, 'a>,
}

/// One site before and after the change.
pub(crate) struct SiteSides<'c, 'a> {
    pub(crate) index: usize,
    pub(crate) base: &'c PredictedSite<'a, MergeBase>,
    pub(crate) head: &'c PredictedSite<'a, Head>,
}

/// What a text has to contain if one of its URLs led to something that the change takes away.
#[derive(Default)]
pub(crate) struct LostAddresses {
    /// One of these: a site's host, or the repository's name.
    pub(crate) roots: BTreeSet<String>,
    /// And one of these. Each is a part of a name that every spelling of its URL has.
    pub(crate) words: BTreeSet<String>,
    /// The main site loses addresses too, but nothing says where that site is published.
    pub(crate) lacks_site_url: bool,
}

pub(crate) fn with_published_change<T>(
    evidence: &LinkEvidence<'_>,
    renamed: &dyn Fn() -> RenamedDefinitions,
    work: impl FnOnce(&PublishedChange<'_, '_>) -> T,
) -> T {
    with_sides(evidence, |sides| {
        let change = sides.change;
        let (successors, doubts) = (Successors::new(change, renamed), Doubts::new(&change.head.answerer, &[]));
        work(&PublishedChange { change, successors, doubts })
    })
}

impl SiteSides<'_, '_> {
    /// Whether the logs, the built sites and the repository's name are those of this site.
    pub(crate) fn is_main(&self) -> bool {
        self.index == MAIN_SITE
    }
}

impl<'c, 'a> PublishedChange<'c, 'a> {
    pub(crate) fn trees(&self) -> (&'a Tree<'a, MergeBase>, &'a Tree<'a, Head>) {
        (self.change.base.answerer.tree, self.change.head.answerer.tree)
    }

    pub(crate) fn sites(&self) -> Vec<SiteSides<'c, 'a>> {
        let sites = self.change.base.answerer.sites.iter().zip(&self.change.head.answerer.sites);
        sites.enumerate().map(|(index, (base, head))| SiteSides { index, base, head }).collect()
    }

    pub(crate) fn repository_urls(&self) -> &RepositoryUrls {
        self.change.head.urls
    }

    /// Whether a URL leads into one of the repository's sites, or to its files.
    pub(crate) fn is_own(&self, url: &str) -> bool {
        self.change.head.destination("", FileRole::Document, Syntax::Bare, url).is_some()
    }

    /// Why the page that a file was may still be built, although the head lacks the file.
    pub(crate) fn doubt_about_page(&self, path: &str) -> Option<String> {
        self.doubts.about_ignored_file(path)
    }

    pub(crate) fn lost_addresses(&self) -> LostAddresses {
        let mut lost = LostAddresses::default();
        if let Some(name) = self.repository_urls().name() {
            lost.add([name], self.lost_in_repository());
        }
        for site in self.sites() {
            let words = self.lost_in_site(&site);
            if site.base.url.is_some() {
                lost.add(site.base.location.hosts(), words);
            } else if site.is_main() {
                lost.lacks_site_url = !words.is_empty();
            }
        }
        lost
    }

    fn is_lost(&self, destination: &Destination) -> bool {
        self.change.head.answerer.ask(destination).missing().is_some()
            && self.change.base.answerer.ask(destination) == Answer::Works
    }

    fn lost_in_repository(&self) -> Vec<String> {
        let base = &self.change.base.answerer;
        let mut words = Vec::new();
        for path in base.tree.changed_paths() {
            let with_folders = paths::with_named_folders(path);
            let lost = with_folders.filter(|path| self.is_lost(&Destination::File(Address::new(*path, None))));
            words.extend(lost.map(|path| search_word(paths::file_name(path))));
            if Markup::of(path).is_some() && self.change.head.answerer.tree.has(path) {
                words.extend(self.lost_anchors(&Destination::File(Address::new(path, None))));
            }
        }
        words
    }

    fn lost_in_site(&self, site: &SiteSides<'_, 'a>) -> Vec<String> {
        let tree = self.change.base.answerer.tree;
        let at = |page: &str| Destination::Site(site.index, Address::new(page, None));
        let word_of = |page: &str| search_word(paths::file_name(stem(page)));
        let mut words = Vec::new();
        if let Some(project) = &site.base.project {
            let outputs = project.pages.iter().chain(&project.assets).map(|output| &output.address);
            words.extend(outputs.filter(|page| self.is_lost(&at(page))).map(|page| word_of(page)));
            let redirected = project.redirects.iter().map(|forward| forward.from.trim_end_matches('*'));
            let is_missing = |page: &&str| self.change.head.answerer.ask(&at(page)).missing().is_some();
            let worked = |page: &&str| self.change.base.answerer.ask(&at(page)).missing().is_none();
            words.extend(redirected.filter(is_missing).filter(worked).map(word_of));

            // An included file or a setting may take an anchor from any page.
            let may_change_any = |path: &str| {
                path == project.configuration || Markup::of(path).is_some() && site.base.page_of(path).is_none()
            };
            let is_any_affected = tree.changed_paths().any(may_change_any);
            for page in project.pages.iter().filter(|page| is_any_affected || tree.change(&page.source).is_some()) {
                words.extend(self.lost_anchors(&at(&page.address)));
            }
        }
        if let (true, Some(sites)) = (site.is_main(), self.change.sites) {
            let addresses = sites.removed().into_iter().filter(|removed| removed.kind != RemovedKind::Name);
            words.extend(addresses.map(|removed| match removed.target.split_once('#') {
                Some((_, anchor)) => search_word(anchor),
                None => word_of(&removed.target),
            }));
        }
        // A host's rule is a pattern, so any URL of the site may have needed it.
        let drops_rule = |path: &str| {
            lists_redirects(path)
                && tree.change(path).is_some_and(|it| it.rows.iter().any(|row| row.edit == Edit::Removed))
        };
        if tree.changed_paths().any(drops_rule) {
            words.push(String::new());
        }
        words
    }

    /// The words of the anchors that a page loses. There are none if the whole page is lost.
    fn lost_anchors(&self, page: &Destination) -> Vec<String> {
        if self.is_lost(page) {
            return Vec::new();
        }
        let words = self.change.base.answerer.with_anchors(page, |anchors| {
            Some(anchors.names().filter(|id| self.is_lost(&page.with_anchor(Some(id)))).map(search_word).collect())
        });
        words.unwrap_or_default()
    }

    /// The URLs in another repository's file that worked before the change and do not after it.
    pub(crate) fn broken_urls(&self, source: &SourceFile<'_>) -> Vec<Finding<Head>> {
        let Some(role) = FileRole::of(source.path) else { return Vec::new() };
        let links = written::links(source.path, source.text(), Markup::of(source.path), role == FileRole::Form);
        let broken = links.into_iter().filter(|link| is_full_url(&link.url)).filter_map(|link| {
            let written::ScannedLink { span, url, syntax } = link;
            let destination = self.change.base.destination(source.path, role, syntax, &url)?;
            let answer = self.answer_if_lost(&destination)?;
            let place = Occurrence { source, span };
            let written =
                WrittenLink { place: place.clone(), url, syntax, role, destination: Some(destination.clone()) };
            let (place, written) = (Some(place), Some(written));
            Some(self.explained(&Link {
                place,
                written,
                rendered: None,
                logged: None,
                destination,
                answer,
                mistake: None,
            }))
        });
        broken.collect()
    }

    /// The head's answer, if the base had what the head lacks. Of a lost page, the anchor need not have been known.
    fn answer_if_lost(&self, destination: &Destination) -> Option<Answer> {
        let answer = self.change.head.answerer.ask(destination);
        let needed = match answer.missing()? {
            Missing::Page => destination.with_anchor(None),
            Missing::Anchor => destination.clone(),
        };
        let is_address = matches!(destination, Destination::File(_) | Destination::Site(..));
        (is_address && self.change.base.answerer.ask(&needed) == Answer::Works).then_some(answer)
    }

    fn explained(&self, link: &Link<'_>) -> Finding<Head> {
        let successor = self.successors.of(&link.destination);
        let causes = Causes { change: self.change, successors: &self.successors };
        let respelled =
            successor.as_ref().and_then(|meant| Respeller::new(self.change.head, link, false).respell(meant));
        Finding {
            cause: link
                .answer
                .missing()
                .and_then(|missing| causes.of_loss(&link.destination, missing, successor.as_ref())),
            suggestion: respelled.map(|target| Suggestion { target, replacement: None }),
            reason: self.doubt(link),
            keep_alive: self.keep_alive(link, successor.as_ref()),
            ..describe(link, 1)
        }
    }

    fn doubt(&self, link: &Link<'_>) -> Option<String> {
        if self.change.base.answerer.follows_releases(link.text()) {
            return Some(RELEASED.to_owned());
        }
        match &link.answer {
            Answer::Doubtful(reason) => Some(reason.clone()),
            Answer::NotShown(missing) => {
                let gone = self.change.base.answerer.lookup_lost(&link.destination, *missing)?;
                self.doubts.about_removal(&link.destination, *missing, &gone)
            }
            _ => None,
        }
    }

    fn keep_alive(&self, link: &Link<'_>, successor: Option<&Destination>) -> Option<KeepAlive> {
        let (old, new) = (link.destination.address()?, successor.and_then(Destination::address));
        if link.answer.missing()? == Missing::Anchor {
            let id = old.required_id()?;
            let renamed = successor.filter(|new| new.anchor() != Some(id) && self.is_in_page_of(new, link));
            let place = if renamed.is_some() { "beside the new one" } else { "in its page" };
            let advice = format!("Keep the anchor {} {place}.", quote(id));
            return Some(KeepAlive { advice, edit: renamed.and_then(|new| self.second_anchor(new, id)) });
        }
        let in_site = |address: &Address| quote(&format!("/{}", Address::new(&*address.page, None)));
        let advice = match (link.destination.is_path(), new) {
            (true, _) => format!("Leave a file at {} that says where its content is now.", quote(&old.page)),
            (false, Some(new)) => format!("Add a redirect from {} to {}.", in_site(old), in_site(new)),
            (false, None) => format!("Add a redirect from {} to the page that replaces it.", in_site(old)),
        };
        Some(KeepAlive { advice, edit: None })
    }

    fn is_in_page_of(&self, destination: &Destination, link: &Link<'_>) -> bool {
        Respeller::new(self.change.head, link, false).is_same_page(destination, &link.destination)
    }

    fn second_anchor(&self, beside: &Destination, id: &str) -> Option<AddedText> {
        let head = &self.change.head.answerer;
        let Lookup::Found(target) = head.lookup(beside) else { return None };
        head.tree.source(&target.path)?.second_anchor(target.line?, id)
    }
}

impl LostAddresses {
    fn add<'r>(&mut self, roots: impl IntoIterator<Item = &'r str>, words: Vec<String>) {
        if !words.is_empty() {
            self.roots.extend(roots.into_iter().map(String::from));
            self.words.extend(words);
        }
    }
}

/// The longest stretch of a name that no URL escapes. It is empty if the name has none.
fn search_word(name: &str) -> String {
    let stretches = name.split(|sign: char| !sign.is_ascii_alphanumeric() && !"-_.".contains(sign));
    stretches.max_by_key(|stretch| stretch.len()).unwrap_or_default().to_owned()
}
