//! Finds the links that the sources of one revision hold, and what each file is for.

use std::collections::{HashMap, HashSet};

use super::answerer::Answerer;
use super::destination::Destination;
use crate::analysis::language::written::{self, Markup, Syntax, other_formats};
use crate::analysis::parallel;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::repo::{Revision, SourceFile};
use crate::analysis::site::audience::Audience;
use crate::analysis::site::repository::RepositoryUrls;
use crate::analysis::site::role::{FileRole, is_asciidoc, is_notebook, is_readme};
use crate::analysis::text::paths;
use crate::analysis::tool::addresses::OwnLink;

/// A link as its author wrote it.
#[derive(Clone)]
pub(super) struct WrittenLink<'a> {
    pub(super) place: Occurrence<'a>,
    /// Without the escapes of its markup.
    pub(super) url: String,
    pub(super) syntax: Syntax,
    pub(super) role: FileRole,
    /// `None` for a link that leads to another site, or whose destination the sources cannot tell.
    pub(super) destination: Option<Destination>,
}

impl WrittenLink<'_> {
    pub(super) fn is_full_url(&self) -> bool {
        is_full_url(&self.url)
    }

    pub(super) fn holder(&self) -> &str {
        self.place.source.path
    }
}

pub(super) struct Resolver<'a, V> {
    pub(super) answerer: Answerer<'a, V>,
    pub(super) urls: &'a RepositoryUrls,
    audience: &'a Audience<'a>,
    /// The index of the site that each partial belongs to.
    partials: HashMap<String, usize>,
    /// By the file that holds them, each with the index of its site.
    own_links: HashMap<String, Vec<(usize, OwnLink)>>,
}

impl<'a, V: Revision> Resolver<'a, V> {
    pub(super) fn new(answerer: Answerer<'a, V>, urls: &'a RepositoryUrls, audience: &'a Audience<'a>) -> Self {
        let (mut partials, mut own_links) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (index, site) in answerer.sites.iter().enumerate() {
            let Some(project) = &site.project else { continue };
            partials.extend(project.partials.iter().map(|path| (path.clone(), index)));
            for link in &project.own_links {
                own_links.entry(link.holder.clone()).or_default().push((index, link.clone()));
            }
        }
        Self { answerer, urls, audience, partials, own_links }
    }

    /// The index of the site that has a file as a page, or as a part of pages.
    pub(super) fn site_with(&self, path: &str) -> Option<usize> {
        let site = self.answerer.sites.iter().position(|site| site.page_of(path).is_some());
        site.or_else(|| self.partials.get(path).copied())
    }

    /// `None` for a file whose links are not the project's to keep.
    fn role(&self, path: &str) -> Option<FileRole> {
        if let Some(index) = self.site_with(path) {
            return Some(FileRole::Page(index));
        }
        Some(match FileRole::of(path)? {
            // A site may show a notebook from any folder, so a notebook is never taken to be read on GitHub alone.
            FileRole::Document if is_notebook(path) => FileRole::Document,
            FileRole::Document if is_readme(path) && self.is_displaced_by_index(path) => FileRole::OnGitHub,
            // The generator checks the relative links of an included file or a translation.
            FileRole::Document if !is_readme(path) && self.may_be_part_of_page(path) => FileRole::Text,
            FileRole::Document if !self.audience.may_be_published(path) => FileRole::OnGitHub,
            FileRole::OnGitHub if self.audience.has_front_matter(path) => FileRole::Document,
            role => role,
        })
    }

    /// Whether a site takes the `index.md` beside a README as the folder's page, and so leaves the README out.
    fn is_displaced_by_index(&self, readme: &str) -> bool {
        self.site_with(&paths::join(paths::folder(readme), "index.md")).is_some()
    }

    /// Whether a file that is no page stands among pages of its own markup, and is not merely copied into the site.
    fn may_be_part_of_page(&self, path: &str) -> bool {
        self.answerer.sites.iter().any(|site| {
            let mut folders = site.project.iter().flat_map(|project| &project.folders);
            folders.any(|folder| !folder.is_empty() && paths::is_below(path, folder))
                && site.address_of(path).is_none()
                && site.pages().iter().any(|page| Markup::of(&page.source) == Markup::of(path))
        })
    }

    /// The links in some files. Links to other sites are left out, except where `keeps_all` says so for a file.
    pub(super) fn links_in(
        &self,
        paths: impl Iterator<Item = &'a str>,
        keeps_all: impl Fn(&str) -> bool,
    ) -> Vec<WrittenLink<'a>> {
        let tree = self.answerer.tree;
        if !tree.is_whole() {
            return Vec::new();
        }
        let site_hosts = self.answerer.sites.iter().flat_map(|site| site.location.hosts());
        let hosts: HashSet<_> = site_hosts.chain(self.urls.hosts()).collect();
        let files: Vec<_> = paths.filter_map(|path| Some((path, self.role(path)?))).collect();
        let scanned = parallel::map(&files, |&(path, role)| {
            let source = tree.source(path).filter(|source| !source.is_fragment())?;
            Some((source, role, scan(source, role, &hosts)))
        });

        let mut links = Vec::new();
        for (source, role, mut in_markup) in scanned.into_iter().flatten() {
            if let FileRole::Page(index) = role {
                in_markup
                    .extend(self.answerer.conventions(index).into_iter().flat_map(|it| it.abbreviated_urls(source)));
            }
            let own = self.own_links.get(source.path).map_or(&[][..], Vec::as_slice);
            let own_starts: HashSet<_> = own.iter().map(|(_, link)| link.span.start).collect();
            let own = own.iter().map(|(index, link)| {
                let url = source.slice(link.span.clone()).to_owned();
                (
                    FileRole::Page(*index),
                    written::ScannedLink { span: link.span.clone(), url, syntax: Syntax::Own(link.noun) },
                )
            });
            let in_markup = in_markup.into_iter().filter(|link| !own_starts.contains(&link.span.start));
            let keeps_all = keeps_all(source.path);
            for (role, written::ScannedLink { span, url, syntax }) in in_markup.map(|link| (role, link)).chain(own) {
                let destination = self.destination(source.path, role, syntax, &url);
                if destination.is_some() || keeps_all {
                    links.push(WrittenLink { place: Occurrence { source, span }, url, syntax, role, destination });
                }
            }
        }
        links
    }

    /// A link of the other side, whose text this side has too.
    pub(super) fn reread(&self, link: &WrittenLink<'a>) -> WrittenLink<'a> {
        let role = match link.syntax {
            Syntax::Own(_) => link.role,
            _ => self.role(link.holder()).unwrap_or(link.role),
        };
        let destination = self.destination(link.holder(), role, link.syntax, &link.url);
        WrittenLink { role, destination: destination.or_else(|| link.destination.clone()), ..link.clone() }
    }
}

fn scan(source: &SourceFile<'_>, role: FileRole, own_hosts: &HashSet<&str>) -> Vec<written::ScannedLink> {
    let (path, text) = (source.path, source.text());
    if role == FileRole::Text && !own_hosts.iter().any(|host| text.contains(host)) {
        return Vec::new();
    }
    if role != FileRole::Form
        && let Some(markup) = source.markup()
    {
        return markup.links.clone();
    }
    if role == FileRole::Document && is_notebook(path) {
        return other_formats::links_in_notebook(text);
    }
    if role == FileRole::OnGitHub && is_asciidoc(path) {
        return other_formats::links_in_asciidoc(text);
    }
    // A site's pages may be reST under another name.
    let markup = Markup::of(path).or((role != FileRole::Text && path.ends_with(".txt")).then_some(Markup::Rst));
    written::links(path, text, markup, role == FileRole::Form)
}

pub(super) fn is_full_url(url: &str) -> bool {
    ["http://", "https://"]
        .iter()
        .any(|scheme| url.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme)))
}
