//! Which tools read each file of one side, and so which markup works there.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use crate::analysis::language::{has_front_matter, included_names};
use crate::analysis::model::run::Run;
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::site::Site;
use crate::analysis::site::git_marks::GitMarks;
use crate::analysis::site::role::{FileRole, is_sample};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::TOOLS;
use crate::analysis::tool::dialect::MarkupDialect;

pub(super) type SideWithSite<'d, 'a, V> = (&'d Dialects<'a, V>, Option<&'a Site>);

pub(super) struct Dialects<'a, V> {
    pub(super) tree: &'a Tree<'a, V>,
    pub(super) marks: GitMarks<'a>,
    /// Each with the name of its tool.
    pub(super) all: Vec<(&'static str, MarkupDialect)>,
    /// The positions in `all` of the dialects that have a file as a page.
    by_page: HashMap<String, Vec<usize>>,
    /// For each dialect, the names of the files that its pages include.
    included: Vec<OnceCell<HashSet<&'a str>>>,
}

impl<'a, V: Revision> Dialects<'a, V> {
    pub(super) fn of(tree: &'a Tree<'a, V>, runs: &[&Run]) -> Self {
        let mut all = Vec::new();
        for (name, read) in TOOLS.iter().filter_map(|tool| Some((tool.name, tool.dialects?))) {
            let own: Vec<_> = runs.iter().copied().filter(|run| *run.tool == *name).collect();
            all.extend(read(tree, &own).into_iter().map(|dialect| (name, dialect)));
        }
        let mut by_page: HashMap<_, Vec<_>> = HashMap::new();
        for (position, (_, dialect)) in all.iter().enumerate() {
            for page in &dialect.pages {
                by_page.entry(page.clone()).or_default().push(position);
            }
        }
        let included = all.iter().map(|_| OnceCell::new()).collect();
        Self { tree, marks: GitMarks::new(tree), all, by_page, included }
    }

    /// Whether the project writes this file for readers. Test data, copies and forms hold odd markup on purpose.
    pub(super) fn is_for_readers(&self, path: &str) -> bool {
        let is_aside = regex!(
            r"(?i)(?:^|/)(?:_*tests?_*|specs?|bench(?:es|mark(?:s|ing)?)?(?:[-_]\w+)?|corpus|_?templates?)/|(?:issue|pull_request|discussion)_template"
        );
        let is_page_of_site = self.by_page.contains_key(path) && !path.starts_with("test");
        !is_sample(path) && (is_page_of_site || !is_aside.is_match(path)) && !self.marks.is_copy(path)
    }

    /// Whether GitHub or a tool with the same rules surely shows the file. MDX and Pandoc have other rules for HTML.
    pub(super) fn follows_commonmark(&self, source: &SourceFile<'_>) -> bool {
        if paths::extension(source.path) != Some("md") {
            return false;
        }
        if self.by_page.contains_key(source.path) {
            return self.of_page(source.path).all(|(_, dialect)| !dialect.is_lenient);
        }
        FileRole::of(source.path) == Some(FileRole::OnGitHub) && !has_front_matter(source.text())
    }

    /// The dialects that have the file as a page.
    pub(super) fn of_page(&self, path: &str) -> impl Iterator<Item = &(&'static str, MarkupDialect)> {
        self.by_page.get(path).into_iter().flatten().filter_map(|&position| self.all.get(position))
    }

    /// Whether some tool that may show the file, as a page or inside one, has a feature.
    pub(super) fn any_has(&self, path: &str, feature: fn(&MarkupDialect) -> bool) -> bool {
        if self.of_page(path).any(|(_, dialect)| feature(dialect)) {
            return true;
        }
        let mut with_feature = self.all.iter().zip(&self.included).filter(|((_, dialect), _)| feature(dialect));
        with_feature.any(|((_, dialect), names)| {
            let names = names.get_or_init(|| self.names_included_by(dialect));
            names.contains(paths::file_name(path)) || names.contains(ANY_FILE) && !path.contains('/')
        })
    }

    fn names_included_by(&self, dialect: &MarkupDialect) -> HashSet<&'a str> {
        let mut names = HashSet::new();
        for page in &dialect.pages {
            match self.tree.source(page) {
                Some(source) => names.extend(included_names(source.text())),
                None => names.extend([ANY_FILE]),
            }
        }
        names
    }
}

/// A page without text is a symbolic link, mostly to the README or another file at the top.
const ANY_FILE: &str = "*";
