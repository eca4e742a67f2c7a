//! Which files a build can have read. The same words in any other file are neither blamed nor rewritten.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use crate::analysis::model::warning::Kind;
use crate::analysis::normalize::Entry;
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::text::name::Name;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::TOOLS;

pub(super) struct Reach<'a, V> {
    tree: &'a Tree<'a, V>,
    /// By tool: the packages that its API entries name, and those that these import.
    packages: RefCell<HashMap<&'static str, HashSet<String>>>,
    /// Each tool's name with the folder of one of its configurations.
    projects: OnceCell<HashSet<(&'static str, &'a str)>>,
}

impl<'a, V: Revision> Reach<'a, V> {
    pub(super) fn new(tree: &'a Tree<'a, V>) -> Self {
        Self { tree, packages: RefCell::default(), projects: OnceCell::new() }
    }

    /// Whether the build that reported the entry can have read a file other than the one that the tool names.
    pub(super) fn includes(&self, entry: &Entry<'_>, source: &SourceFile<'_>) -> bool {
        if !self.tree.is_whole() || entry.file.as_deref() == Some(source.path) {
            return true;
        }
        if source.is_code() {
            return self.is_in_documented_package(entry, source.path);
        }
        !self.is_in_another_project(entry, source.path)
    }

    fn is_in_documented_package(&self, entry: &Entry<'_>, path: &str) -> bool {
        let tool = entry.tool();
        if tool.entry_members.is_none() {
            return true;
        }
        let mut by_tool = self.packages.borrow_mut();
        let packages = by_tool.entry(tool.name).or_insert_with(|| self.documented_packages(tool.sources));
        // The pages need not name the package if all API entries are generated, or if the warning itself names the
        // package.
        let is_named = |part: &str| entry.warning.origin.owner.as_deref().and_then(first_part) == Some(part);
        let is_in_path = |part: &str| entry.file.as_deref().is_some_and(|file| self.is_generated_from(file, part));
        packages.is_empty()
            || self.packages_around(path).any(|part| packages.contains(part) || is_named(part) || is_in_path(part))
    }

    /// The file's top package, and the folders above that, any of which may be a namespace package.
    fn packages_around<'p>(&self, path: &'p str) -> impl Iterator<Item = &'p str> {
        self.tree.top_package(path).split('/')
    }

    /// A generated page is named after the code that it shows: `docs/api/kiln/index.rst`, `docs/kiln.racks.rst`.
    fn is_generated_from(&self, page: &str, package: &str) -> bool {
        !self.tree.has(page) && page.split(['/', '.']).any(|part| part == package)
    }

    fn documented_packages(&self, extensions: &[&str]) -> HashSet<String> {
        let sources = self.tree.with_extensions(extensions).filter_map(|path| self.tree.source(path));
        let (code, pages): (Vec<_>, Vec<_>) = sources.partition(|source| source.is_code());
        let entries = pages.iter().flat_map(|page| page.definitions()).filter(|it| it.kind == Kind::Documented);
        let mut packages: HashSet<_> =
            entries.filter_map(|it| Name::object(&it.name).parts().first().cloned()).collect();
        // A documented class also shows the members that it inherits, so the packages that its package imports count
        // too.
        let mut unread = code;
        let mut has_read_any = false;
        loop {
            let is_read =
                |source: &mut &SourceFile<'_>| self.packages_around(source.path).any(|part| packages.contains(part));
            let read: Vec<_> = unread.extract_if(.., is_read).collect();
            if read.is_empty() {
                return if has_read_any { packages } else { HashSet::new() };
            }
            has_read_any = true;
            let import = regex!(r"(?m)^(?:from|import) +(?<package>\w+)");
            let imports = read.iter().flat_map(|source| import.captures_iter(source.text()));
            packages.extend(imports.map(|found| group(&found, "package").to_owned()));
        }
    }

    /// Whether the file belongs to another docs project than the page that the tool names. Nested projects count as
    /// one.
    fn is_in_another_project(&self, entry: &Entry<'_>, path: &str) -> bool {
        let projects = self.projects.get_or_init(|| {
            let tools = TOOLS.iter().filter_map(|tool| Some((tool.name, tool.addressing?)));
            let folders = tools.flat_map(|(name, addressing)| {
                let configurations = self.tree.all_paths().filter(|path| (addressing.is_configuration)(path));
                configurations.map(move |path| (name, paths::folder(path)))
            });
            folders.collect()
        });
        let project_of = |path: &str| {
            let mut folders = std::iter::successors(Some(paths::folder(path)), |it| it.rsplit_once('/').map(|it| it.0));
            folders.find(|folder| projects.contains(&(entry.tool().name, folder))).map(|folder| format!("{folder}/"))
        };
        let (Some(own), Some(other)) = (entry.file.as_deref().and_then(project_of), project_of(path)) else {
            return false;
        };
        own != "/" && other != "/" && !own.starts_with(&other) && !other.starts_with(&own)
    }
}

fn first_part(name: &str) -> Option<&str> {
    name.split('.').next()
}
