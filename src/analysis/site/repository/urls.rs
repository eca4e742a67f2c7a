//! The links that lead to the repository's own files.

use std::collections::HashSet;

use crate::analysis::language::written::Markup;
use crate::analysis::model::address::Address;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::addresses::files_below;

/// The paths below a repository's front page at which GitHub has pages of its own, and which a folder may be named too.
pub(super) const OWN_PAGES: &str = "actions activity archive assets attestations blame blob branches codespaces commit commits \
    community compare contribute contributors deployments discussions edit files find fork forks generate graphs info \
    issues labels milestone milestones models network new packages pkgs projects pull pulls pulse raw releases rules \
    runs search security settings stargazers subscription suites tags tarball tree upload watchers wiki workflows zipball";

/// The other hosts that show a file of a repository on GitHub. `NAME` stands for `OWNER/NAME`, and the branch follows.
const FILE_SERVICES: [&str; 7] = [
    "raw.githubusercontent.com/NAME",
    "raw.github.com/NAME",
    "colab.research.google.com/github/NAME/blob",
    "nbviewer.org/github/NAME/blob",
    "nbviewer.org/github/NAME/tree",
    "nbviewer.jupyter.org/github/NAME/blob",
    "nbviewer.jupyter.org/github/NAME/tree",
];

/// The URLs under which the base branch's files are shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct RepositoryUrls {
    /// The front page without its scheme, such as `github.com/acme/kiln`. Empty if the repository is not known.
    home: String,
    /// Each without its scheme and without a last slash.
    prefixes: Vec<String>,
    /// The names that the base branch may have.
    pub(crate) branches: Vec<String>,
    /// Tags and branches that are known to exist. There may be more.
    pub(crate) revisions: HashSet<String>,
    pub(crate) known_from: KnownFrom,
}

/// Who says which repository this is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum KnownFrom {
    #[default]
    GitHub,
    /// A git remote, which may be a fork.
    Remote,
    /// A manifest, which may name another repository than its own.
    Manifest,
}

/// Where a repository has no branch of this name, GitHub leads its URLs to the default branch.
pub(crate) const FORMER_DEFAULT_BRANCH: &str = "master";

/// The names by which a URL reaches the default branch.
pub(crate) fn names_of_default_branch(name: &str, has_former_default: bool) -> Vec<&str> {
    let mut names = vec![name, "HEAD"];
    if name != FORMER_DEFAULT_BRANCH && !has_former_default {
        names.push(FORMER_DEFAULT_BRANCH);
    }
    names
}

impl RepositoryUrls {
    /// `url` is the repository's own page, such as `https://github.com/acme/kiln`.
    pub(crate) fn new(url: &str, branches: &[&str]) -> Self {
        let home = url.split_once("://").map_or(url, |(_, rest)| rest).trim_end_matches('/');
        Self {
            home: home.to_owned(),
            prefixes: prefixes(home, branches),
            branches: branches.iter().map(|branch| (*branch).to_owned()).collect(),
            revisions: HashSet::new(),
            known_from: KnownFrom::GitHub,
        }
    }

    /// `remote` is an address that git clones, such as `git@github.com:acme/kiln.git`. A password in it is left out.
    pub(crate) fn of_remote(remote: &str, branches: &[&str]) -> Option<Self> {
        let address = regex!(r"^(?:\w+://)?(?:[^/]*@)?(?:www\.)?github\.com[:/](?<name>[\w.-]+/[\w.-]+?)(?:\.git)?/?$");
        let url = format!("https://github.com/{}", group(&address.captures(remote)?, "name"));
        Some(Self { known_from: KnownFrom::Remote, ..Self::new(&url, branches) })
    }

    /// The URLs that the project's authors write. `known` is what GitHub or a git remote says, and `guess` is what a
    /// manifest says. A fork keeps the name of its parent, and its manifest still names that parent.
    pub(crate) fn in_use(known: Option<&Self>, guess: impl FnOnce() -> Self) -> Self {
        let Some(known) = known else { return guess() };
        if known.known_from != KnownFrom::Remote {
            return known.clone();
        }
        let parent = guess().home;
        if !paths::file_name(&parent).eq_ignore_ascii_case(paths::file_name(&known.home)) {
            return known.clone();
        }
        let branches: Vec<_> = known.branches.iter().map(String::as_str).collect();
        Self { known_from: KnownFrom::Remote, revisions: known.revisions.clone(), ..Self::new(&parent, &branches) }
    }

    /// Lets the URLs of the same repository under another name lead to its files. `name` is `OWNER/NAME`.
    pub(super) fn add_name(&mut self, name: &str) {
        self.prefixes.extend(prefixes(&format!("github.com/{name}"), &self.branches));
    }

    pub(crate) fn is_guess(&self) -> bool {
        self.known_from == KnownFrom::Manifest
    }

    /// Whether a text holds a URL of this repository that names the former default branch.
    pub(crate) fn has_former_default_in(&self, text: &str) -> bool {
        let with_branch =
            regex!(r"/(?<name>[\w.-]+/[\w.-]+)/(?:(?:blob|tree|raw|edit|blame)/)?(?:refs/heads/)?master\b");
        let is_own = |name: &str| self.name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        text.contains(FORMER_DEFAULT_BRANCH)
            && with_branch.captures_iter(text).any(|found| is_own(group(&found, "name")))
    }

    /// Where nobody says which repository this is, its manifests may: `repository = "https://github.com/acme/kiln"`.
    pub(crate) fn guess<'a>(files: &dyn Files, configurations: impl Iterator<Item = &'a str>) -> Self {
        let full = regex!(
            r#"(?i-u)\b(?:repo_url|repository(?:_url)?|source(?:[ _]code)?|homepage|github|url)["']?\s*[:=]\s*["']?(?:git\+)?https://github\.com/(?<name>[\w.-]+/[\w.-]+?)(?:\.git)?/?["'\s]"#
        );
        // `"repository": "github:acme/kiln"` in `package.json`, `module github.com/acme/kiln/v2` in `go.mod`
        let short = regex!(r#"(?m-u)(?:"repository":\s*"(?:github:)?|^module github\.com/)(?<name>[\w-]+/[\w.-]+)"#);
        let manifests = ["pyproject.toml", "Cargo.toml", "package.json", "setup.cfg", "setup.py", "go.mod"];
        let mut texts = manifests.into_iter().chain(configurations).filter_map(|path| files.text(path));
        let found = texts.find_map(|text| short.captures(text).or_else(|| full.captures(text)));
        let url = found.map(|found| format!("https://github.com/{}", group(&found, "name")));
        let urls = url.map(|url| Self::new(&url, &names_of_default_branch("main", false)));
        Self { known_from: KnownFrom::Manifest, ..urls.unwrap_or_default() }
    }

    /// The file or folder of the base branch that a URL shows. The front page shows the top folder.
    pub(crate) fn address_of(&self, url: &str) -> Option<Address> {
        if let Some(path) = self.prefixes.iter().find_map(|prefix| after_prefix(url, prefix)) {
            return address_from("", path);
        }
        let address = address_from("", after_prefix(url, &self.home)?)?;
        // A package manager reads `#egg=kiln`, `#semver:1` and `#v1.2`.
        let is_for_installer =
            |id: &str| regex!(r"[=:]|^v?[0-9]").is_match(id) || self.branches.iter().any(|it| it == id);
        let names_heading = address.anchor.as_deref().is_some_and(|id| !is_for_installer(id));
        (address.page.is_empty() && names_heading).then_some(address)
    }

    /// The path in a URL that leaves out `blob/main`, or only the branch, and so leads to no page of GitHub.
    pub(crate) fn path_without_branch(&self, url: &str, files: &dyn Files) -> Option<Address> {
        let exists = |path: &str| has_file_or_folder(files, path);
        let address = address_from("", after_prefix(url, &self.home)?)?;
        let (first, rest) = address.page.split_once('/').unwrap_or((&address.page, ""));
        if ["blob", "tree"].contains(&first) {
            // A folder's name may be a branch's name too, and then the rest is the path.
            let is_path = match rest.split_once('/') {
                Some((_, below_branch)) => exists(rest) && !exists(below_branch),
                None => files.has(rest) && paths::extension(rest).is_some(),
            };
            return is_path.then(|| Address::new(rest, address.anchor.as_deref()));
        }
        let is_own_page = first.is_empty() || OWN_PAGES.split(' ').any(|page| page == first);
        // `blog/main/a.md` has a typo in `blob`, and `main/a.md` lacks that word.
        let is_branch = |name: &str| self.branches.iter().any(|branch| branch == name);
        let after_branch = match rest.split_once('/') {
            _ if is_branch(first) => Some(rest),
            Some((second, path)) if is_branch(second) => Some(path),
            _ => None,
        };
        if let Some(path) = after_branch.filter(|path| !is_own_page && !path.is_empty() && exists(path)) {
            return Some(Address::new(path, address.anchor.as_deref()));
        }
        // No page of GitHub's own is named like a document at the top, so that URL is dead with or without the file.
        let is_document = rest.is_empty() && Markup::of(first).is_some();
        (!is_own_page && (is_document || exists(first))).then_some(address)
    }

    /// The file or folder that a path from the front page shows, such as `blob/main/a.md`.
    pub(crate) fn address_below_home(&self, path: &str) -> Option<Address> {
        self.address_of(&format!("https://{}/{path}", self.home))
    }

    pub(crate) fn is_below_home(&self, url: &str) -> bool {
        after_prefix(url, &self.home).is_some()
    }

    /// What follows the front page and its slash in a URL: `issues/7`.
    pub(super) fn path_below_home<'u>(&self, url: &'u str) -> Option<&'u str> {
        after_prefix(url, &self.home)?.strip_prefix('/')
    }

    /// The front of a URL that shows a file or a folder of the base branch, with a last slash.
    pub(crate) fn prefix_for(&self, is_folder: bool, branch: &str) -> String {
        format!("https://{}/{}/{branch}/", self.home, if is_folder { "tree" } else { "blob" })
    }

    /// `acme/kiln`, which each of the repository's URLs holds.
    pub(crate) fn name(&self) -> Option<&str> {
        Some(self.home.split_once('/')?.1)
    }

    pub(crate) fn hosts(&self) -> impl Iterator<Item = &str> {
        self.prefixes.iter().filter_map(|prefix| prefix.split('/').next())
    }
}

pub(super) fn has_file_or_folder(files: &dyn Files, path: &str) -> bool {
    files.has(path) || files_below(files, path).next().is_some()
}

/// The fronts of the URLs that show the files of some branches.
fn prefixes(home: &str, branches: &[impl AsRef<str>]) -> Vec<String> {
    let mut views = ["blob", "tree", "raw", "edit", "blame"].map(|view| format!("{home}/{view}")).to_vec();
    if let Some(name) = home.strip_prefix("github.com/") {
        views.extend(FILE_SERVICES.map(|service| service.replace("NAME", name)));
    }
    let of_view = |view: String| {
        let names = branches.iter().map(AsRef::as_ref);
        names.flat_map(move |branch| [format!("{view}/{branch}"), format!("{view}/refs/heads/{branch}")])
    };
    views.into_iter().flat_map(of_view).collect()
}

/// Where a link in the file `holder` leads. `None` above the top, where GitHub has pages such as `../../issues`.
pub(crate) fn address_from(holder: &str, url: &str) -> Option<Address> {
    Some(Address::in_repository(holder, url)).filter(|address| address.page != ".." && !address.page.starts_with("../"))
}

/// What follows a host and the front of a path in a URL. GitHub ignores case in the names of owners and repositories.
fn after_prefix<'u>(url: &'u str, prefix: &str) -> Option<&'u str> {
    let rest = url.split_once(':')?.1.strip_prefix("//")?;
    let (front, rest) = rest.strip_prefix("www.").unwrap_or(rest).split_at_checked(prefix.len())?;
    let is_whole_part = rest.is_empty() || rest.starts_with(['/', '#', '?']);
    (!prefix.is_empty() && front.eq_ignore_ascii_case(prefix) && is_whole_part).then_some(rest)
}
