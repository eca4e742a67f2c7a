//! What a tool says about the site that it builds: the address of each page, the ids of headings, and the redirects.

use std::ops::Range;

use crate::analysis::language::ids::{Certainty, PageIds, github_ids};
use crate::analysis::language::written::{ScannedLink, Syntax};
use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::Insertion;
use crate::analysis::text::{paths, quote};

#[derive(Debug)]
pub(crate) struct Addressing {
    pub(crate) is_configuration: fn(path: &str) -> bool,
    pub(crate) read: ReadProject,
}

/// Reads a project from its configuration and the tool's own runs. Returns `None` if the file is not this tool's
/// configuration.
type ReadProject = fn(configuration: &str, files: &dyn Files, runs: &[&Run]) -> Option<DocsProject>;

/// One site's sources. The configuration is often a program, so all of this is what its literal values show.
pub(crate) struct DocsProject {
    pub(crate) configuration: String,
    /// The folders that hold the site's pages.
    pub(crate) folders: Vec<String>,
    pub(crate) url: Option<SiteUrl>,
    /// The file and line of each setting that decides the addresses of pages, such as the folder that holds them.
    pub(crate) address_settings: Vec<(String, u32)>,
    pub(crate) pages: Vec<Output>,
    /// Files that are shown inside other pages, such as a snippet or a sidebar. Their links are read like a page's.
    pub(crate) partials: Vec<String>,
    /// Files that are copied as they are.
    pub(crate) assets: Vec<Output>,
    /// The addresses of pages that have no source, such as the index.
    pub(crate) generated: Vec<String>,
    /// The links that the scanners of the markup languages do not find.
    pub(crate) own_links: Vec<OwnLink>,
    pub(crate) redirects: Vec<Forward>,
    /// Code makes further redirects.
    pub(crate) computes_redirects: bool,
    pub(crate) conventions: Box<dyn Conventions>,
}

impl DocsProject {
    /// A site with no pages, for `DocsProject { pages, ..DocsProject::new(…) }`.
    pub(super) fn new(configuration: &str, folders: Vec<String>, conventions: impl Conventions + 'static) -> Self {
        Self {
            configuration: configuration.to_owned(),
            folders,
            url: None,
            address_settings: Vec::new(),
            pages: Vec::new(),
            partials: Vec::new(),
            assets: Vec::new(),
            generated: Vec::new(),
            own_links: Vec::new(),
            redirects: Vec::new(),
            computes_redirects: false,
            conventions: Box::new(conventions),
        }
    }
}

/// A source file, and its address from the site's root: `guide/setup.html`, `guide/setup/`, `img/logo.svg`.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub(crate) source: String,
    pub(crate) address: String,
}

/// A redirect that a project or its host has.
#[derive(Clone, Debug)]
pub(crate) struct Forward {
    /// The old address. If it ends in `*`, it stands for every address with that beginning.
    pub(crate) from: String,
    /// `None` where it leads to another site, or cannot be told.
    pub(crate) to: Option<String>,
}

/// A link in a form that only its generator knows: an entry of a menu, a redirect's destination, a component's path.
#[derive(Clone, Debug)]
pub(crate) struct OwnLink {
    /// The file that holds the link.
    pub(crate) holder: String,
    pub(crate) span: Range<usize>,
    /// What the link is, in a word for people. The generator gets it back as [`Syntax::Own`].
    pub(crate) noun: &'static str,
}

/// What a generator makes of a link that is no full URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// The link is published as it is written, so a browser resolves it from the page's address.
    AsWritten,
    /// The link becomes this address, which counts from the site's root.
    Address(Address),
    /// The link names a source file. The address holds that file's path from the top of the repository.
    Source(Address),
    /// The sources cannot tell where the link leads, or the link is a name rather than an address.
    Unknown,
}

pub(crate) trait Conventions {
    /// Where a link in the file `holder` leads. A fix is read in the same way, to prove that the fix works.
    fn read(&self, holder: &str, syntax: Syntax, url: &str, files: &dyn Files) -> Reading;

    /// Whether the generator's log reports such a link when its page is missing.
    fn reports_missing_page(&self, syntax: Syntax, url: &str) -> bool;

    /// Whether the generator's log reports a link to an anchor that its page lacks.
    fn reports_missing_anchor(&self) -> bool {
        true
    }

    /// The URLs of a repository's files that a page writes in short, and that a setting completes.
    fn abbreviated_urls(&self, _page: &SourceFile<'_>) -> Vec<ScannedLink> {
        Vec::new()
    }

    /// Whether a plugin that the project uses may write this page, although no source shows it.
    fn may_generate(&self, _page: &str) -> bool {
        false
    }

    /// Why the site may have a page although the sources show none at that address, as a sentence.
    fn doubt_about_missing(&self, _page: &str) -> Option<String> {
        None
    }

    /// Whether the site's version `latest` is the newest release, and not the newest commit.
    fn latest_is_release(&self) -> bool {
        false
    }

    /// The file that an include in `holder` names, where the generator has its own way to name files.
    fn included_file(&self, _holder: &str, _name: &str) -> Option<String> {
        None
    }

    /// Whether the site would have this page only if the sources showed it. A link to such a page is certainly dead
    /// when the sources lack the page. This is never so for a generator whose plugins can add any page.
    fn sources_show(&self, _page: &str) -> bool {
        false
    }

    /// Why a link to a file that the repository lacks may work all the same, as a sentence.
    fn doubt_about_source(&self, _path: &str) -> Option<String> {
        None
    }

    /// The ids that a page's file gives the built page. By default they are only thought to be GitHub's.
    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        github_ids(page.path, page.text()).at_best(Certainty::Likely)
    }

    /// What may follow the `#` in a link that names the page's file, where the generator translates that into an id.
    fn ids_in_source_links(&self, page: &SourceFile<'_>) -> PageIds {
        self.ids(page)
    }

    /// How to link to a label, for an author who wrote its name as an address.
    fn link_to_label(&self, _text: &str, _label: &str) -> Option<String> {
        None
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect;

    /// The same redirect as an edit, if the project has a list for it that is built.
    fn insert_redirect(&self, _old: &Output, _new: &Output, _files: &dyn Files) -> Option<Insertion> {
        None
    }
}

/// How a generator names pages, if not by their paths. Each function returns `None` or `false` for input that is not
/// this generator's.
#[derive(Debug)]
pub(crate) struct PageNames {
    /// The path that a source would have if the folders of the repository were those of the site.
    pub(crate) published_path: fn(source: &str, files: &dyn Files) -> Option<String>,
    /// Whether a name in this file starts elsewhere than in the file's folder.
    pub(crate) starts_elsewhere: fn(holder: &str) -> bool,
    /// The part of a name that is a path.
    pub(crate) path_in_name: fn(name: &str) -> Option<&str>,
    /// The name that an author wrote, if a built page's link shows that the generator could not resolve it.
    pub(crate) unresolved_name: fn(href: &str) -> Option<&str>,
}

/// The sentence that explains why a page that seems to be missing may exist: a setting cannot be read.
pub(super) fn unreadable_setting(setting: &str, configuration: &str) -> String {
    format!(
        "Only the build can tell the value of `{setting}` in {}, which decides the addresses of pages.",
        quote(configuration)
    )
}

/// Each file below a folder: its path from the top of the repository, and from that folder.
pub(crate) fn files_below<'a>(
    files: &'a dyn Files,
    folder: &str,
) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let from_first = &files.paths()[files.paths().partition_point(|path| *path < prefix.as_str())..];
    from_first.iter().map_while(move |path| Some((*path, path.strip_prefix(&prefix)?)))
}

/// The files below a folder, as copies below an address.
pub(super) fn copies(files: &dyn Files, folder: &str, address: &str) -> Vec<Output> {
    let copy = |(path, name): (&str, &str)| Output { source: path.to_owned(), address: paths::join(address, name) };
    files_below(files, folder).map(copy).collect()
}

/// The address of the page `guide/setup`: `guide/setup.html`, or `guide/setup/` where every page is a folder.
pub(super) fn page_address(name: &str, as_folder: bool) -> String {
    match name.strip_suffix("index").filter(|folder| folder.is_empty() || folder.ends_with('/')) {
        Some(folder) => folder.to_owned(),
        None if as_folder => format!("{name}/"),
        None => format!("{name}.html"),
    }
}

/// Tests paths against patterns in the style of `.gitignore`. A pattern that is not valid matches nothing.
pub(crate) fn matcher(patterns: &[&str]) -> impl Fn(&str) -> bool + use<> {
    const MAX_PATTERNS: usize = 2000;
    let mut builder = ignore::gitignore::GitignoreBuilder::new(".");
    for pattern in patterns.iter().take(MAX_PATTERNS) {
        builder.add_line(None, pattern.trim()).ok();
    }
    let patterns = builder.build().ok();
    move |path| {
        let mut with_folders = paths::with_named_folders(path);
        let matches = |part: &str| patterns.as_ref().is_some_and(|all| all.matched(part, part != path).is_ignore());
        with_folders.any(matches)
    }
}
