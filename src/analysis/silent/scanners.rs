//! Runs on each file of one side the scanners that suit the file.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::api::Objects;
use super::dialects::{Dialects, SideWithSite};
use super::fault::{Fault, Lack};
use super::labels::Definitions;
use super::markdown::{MarkdownFaults, links_in_html};
use super::placed::PlacedFault;
use super::targets::misshapen_targets;
use super::{includes, rst};
use crate::analysis::language::written::{Markup, ScannedMarkup};
use crate::analysis::parallel;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::repo::{Revision, SourceFile};
use crate::analysis::site::Site;
use crate::analysis::site::role::is_readme;
use crate::analysis::text::paths;

/// So many files are scanned together. That keeps all cores busy, and holds little of their text in memory.
const FILES_AT_ONCE: usize = 512;

const MAX_MISSING_ROLES: usize = 10;

/// What a page shows by itself, so that many pages can be scanned at once.
struct ScannedPage {
    running: String,
    /// `None` for a page in reST.
    in_markdown: Option<MarkdownFaults>,
}

impl ScannedPage {
    /// `None` for a file of code.
    fn of(source: &SourceFile<'_>) -> Option<Self> {
        let running = source.markup()?.running_text(source.text());
        let is_markdown = Markup::of(source.path) == Some(Markup::Markdown);
        let in_markdown = is_markdown.then(|| MarkdownFaults::find(source, &running));
        Some(Self { running, in_markdown })
    }
}

/// The scanners of one side.
pub(super) struct Scanners<'d, 'a, V> {
    pub(super) dialects: &'d Dialects<'a, V>,
    pub(super) definitions: Definitions<'d, 'a, V>,
    site: Option<&'a Site>,
    /// Tells which docstrings the docs show.
    objects: OnceCell<Option<Objects<'d, 'a, V>>>,
    /// The labels that the pages define for `:ref:`, in lower case.
    labels: OnceCell<HashSet<String>>,
    /// The labels that the change may part from their definitions.
    pub(super) removed_labels: &'d HashSet<String>,
    pub(super) files_by_lost_line: OnceCell<HashMap<&'a str, Vec<&'a str>>>,
}

impl<'d, 'a, V: Revision> Scanners<'d, 'a, V> {
    pub(super) fn new((dialects, site): SideWithSite<'d, 'a, V>, removed_labels: &'d HashSet<String>) -> Self {
        let definitions = Definitions::new(dialects);
        Self {
            dialects,
            definitions,
            site,
            objects: OnceCell::new(),
            labels: OnceCell::new(),
            removed_labels,
            files_by_lost_line: OnceCell::new(),
        }
    }

    pub(super) fn faults_in(&self, paths: impl Iterator<Item = &'a str>) -> Vec<PlacedFault<'a>> {
        let mut all = Vec::new();
        let paths = paths.filter(|path| Markup::of(path).is_some() || self.may_show_docstrings(path));
        let sources: Vec<_> = paths.filter_map(|path| self.dialects.tree.source(path)).collect();
        let pages =
            sources.chunks(FILES_AT_ONCE).flat_map(|chunk| parallel::map(chunk, |source| ScannedPage::of(source)));
        for (&source, page) in sources.iter().zip(pages) {
            let mut faults = match page {
                Some(page) => self.faults(source, page),
                None => self.faults_in_docstrings(source),
            };
            if faults.is_empty() || !self.dialects.is_for_readers(source.path) {
                continue;
            }
            faults.sort_by_key(|fault| fault.span.start);
            faults.dedup_by(|later, earlier| later.span.start < earlier.span.end);
            all.extend(
                faults
                    .into_iter()
                    .map(|fault| PlacedFault { place: Occurrence { source, span: fault.span.clone() }, fault }),
            );
        }
        // Nobody makes the same slip so often. The project has a default role that its settings do not show.
        let lacks_role = |placed: &PlacedFault<'_>| placed.fault.lack == Lack::Role;
        if all.iter().filter(|placed| lacks_role(placed)).count() > MAX_MISSING_ROLES {
            all.retain(|placed| !lacks_role(placed));
        }
        all
    }

    fn objects(&self) -> Option<&Objects<'d, 'a, V>> {
        self.objects.get_or_init(|| Objects::of(self.dialects, self.site)).as_ref()
    }

    fn names_own_package(&self, name: &str) -> bool {
        self.objects().is_some_and(|objects| objects.starts_with_own_package(name))
    }

    fn faults_in_targets(&self, source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
        let mut faults = misshapen_targets(source, running, |name| self.names_own_package(name));
        faults.retain(|_| self.dialects.any_has(source.path, |dialect| dialect.objects.is_some()));
        faults
    }

    fn titles_without_role(&self, source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
        rst::titles_without_role(source, running, |name| self.is_label(name), |name| self.names_own_package(name))
    }

    fn is_label(&self, name: &str) -> bool {
        let labels = self.labels.get_or_init(|| {
            let tree = self.dialects.tree;
            let pages = self.dialects.all.iter().flat_map(|(_, dialect)| &dialect.pages);
            pages.filter_map(|page| tree.source(page)).flat_map(SourceFile::labels).collect()
        });
        labels.contains(&name.to_lowercase())
    }

    /// There can be far more code than pages, so a comparison reads only the code that the change edits.
    fn may_show_docstrings(&self, path: &str) -> bool {
        let tree = self.dialects.tree;
        let is_of_interest = path.ends_with(".py") && (tree.patch().is_none() || tree.change(path).is_some());
        is_of_interest && self.dialects.all.iter().any(|(_, dialect)| dialect.objects.is_some())
    }

    fn faults_in_docstrings(&self, source: &SourceFile<'_>) -> Vec<Fault> {
        if !source.text().contains('`') {
            return Vec::new();
        }
        let running = ScannedMarkup::of(source.path, source.text(), Markup::Rst).running_text(source.text());
        let mut faults = rst::faults_in_roles(source, &running);
        faults.extend(misshapen_targets(source, &running, |name| self.names_own_package(name)));
        if self.dialects.all.iter().all(|(_, dialect)| !dialect.has_default_role) {
            faults.extend(rst::objects_without_role(&running));
            faults.extend(self.titles_without_role(source, &running));
        }
        faults.retain(|fault| {
            // A project that writes its docstrings in MyST means such a role.
            let is_myst = source.slice(fault.span.clone()).starts_with('{');
            !is_myst
                && self.objects().is_some_and(|objects| objects.docstring_around(source, fault.span.start).is_some())
        });
        faults
    }

    fn faults(&self, source: &SourceFile<'_>, ScannedPage { running, in_markdown }: ScannedPage) -> Vec<Fault> {
        let mut faults = includes::faults(source, self.dialects);
        if let Some(found) = in_markdown {
            faults.extend(found.in_dialects(source.path, self.dialects));
            faults.extend(self.definitions.faults(source, &running, self.removed_labels));
            if self.dialects.follows_commonmark(source) {
                faults.extend(links_in_html(source));
            }
            faults.extend(self.faults_in_targets(source, &running));
            return faults;
        }
        faults.extend(rst::faults(source, &running));
        faults.extend(rst::misshapen_directives(source, &running));
        faults.extend(self.faults_in_targets(source, &running));
        let mut names = rst::names_without_underscore(source, &running);
        if self.dialects.of_page(source.path).next().is_some() {
            names.extend(rst::objects_without_role(&running));
            names.extend(self.titles_without_role(source, &running));
        }
        // Under a default role, such a name may be a link or code as it is.
        if !names.is_empty() && !self.dialects.any_has(source.path, |dialect| dialect.has_default_role) {
            faults.extend(names);
        }
        // Any other file may get its targets from a page that includes it. These two must work by themselves.
        let stands_alone = is_readme(source.path) || paths::file_name(source.path).starts_with("CONTRIBUTING");
        if stands_alone && self.dialects.of_page(source.path).next().is_none() {
            faults.extend(rst::undefined_names(source, &running));
        }
        faults
    }
}
