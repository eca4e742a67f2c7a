//! The addresses at which a site is published.

mod linked;
mod metadata;
#[cfg(test)]
mod tests;

use url::Url;

use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::site::repository::RepositoryUrls;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::addresses::DocsProject;

/// Read the Docs serves a project under each of these.
const READ_THE_DOCS: [&str; 4] = [".readthedocs.io", ".rtfd.io", ".readthedocs.org", ".rtfd.org"];

const HOST_SETTINGS: [&str; 2] = [".readthedocs.yaml", ".readthedocs.yml"];

/// Every URL that leads to the root of one site.
pub(crate) struct Location {
    roots: Vec<Root>,
    is_on_read_the_docs: bool,
    /// The host does not serve `a.html` at the address `a`.
    pub(crate) lacks_clean_urls: bool,
}

struct Root {
    url: SiteUrl,
    /// This version shows a change only after the next release.
    follows_releases: bool,
}

/// The main site's address. `given` is the user's setting, and `hosted` is what the service that builds the docs says.
pub(crate) fn main_url(
    project: Option<&DocsProject>,
    given: Option<&SiteUrl>,
    hosted: Option<&SiteUrl>,
) -> Option<SiteUrl> {
    // A generator's configuration may give only the domain, below which the host serves each version.
    let is_above_hosted = |own: &SiteUrl| hosted.is_some_and(|hosted| own.address_of(hosted.url()).is_some());
    let own = project.and_then(|project| project.url.as_ref()).filter(|own| !is_above_hosted(own));
    given.or(own).map(current_version).or(hosted.cloned())
}

/// The address that the repository states outside the generator's configuration.
pub(crate) fn stated_url(project: Option<&DocsProject>, files: &dyn Files) -> Option<SiteUrl> {
    metadata::url(project, files).as_ref().map(current_version)
}

/// The address that the project's own links show. `files` and `has_file` are the base's, whose links are the older ones.
pub(crate) fn linked_url(repository: &str, files: &dyn Files, has_file: &dyn Fn(&str) -> bool) -> Option<SiteUrl> {
    linked::urls(repository, files, has_file, &|_| true).first().map(current_version)
}

/// The further addresses at which the project's own links find the site. Each is a version whose name says which
/// commit it shows, such as `latest` or the name of the base branch. Any other copy may be older, and is another site.
pub(crate) fn linked_aliases(
    repository: &RepositoryUrls,
    files: &dyn Files,
    has_file: &dyn Fn(&str) -> bool,
    url: &SiteUrl,
) -> Vec<SiteUrl> {
    let Some(name) = repository.name().filter(|_| !is_of_one_version(url.url().path())) else { return Vec::new() };
    let may_be_alias = |root: &str| {
        let mut versions = repository.branches.iter().map(String::as_str).chain(["latest", "stable", "dev"]);
        // Another language is another site, and so is the old home of docs that have left Read the Docs.
        let is_other_site = regex!(r"/[a-z]{2}(?:[-_][A-Za-z]+)?/\w+/$").is_match(root)
            && !(root.contains("/en/") && is_on_read_the_docs(Some(url), files));
        versions.any(|version| root.ends_with(&format!("/{version}/")))
            && !is_other_site
            && linked::holds_name(root, paths::file_name(name))
    };
    linked::urls(name, files, has_file, &may_be_alias).iter().map(current_version).collect()
}

/// `kiln` for `kiln.readthedocs.io`.
fn name_on_read_the_docs(url: &SiteUrl) -> Option<&str> {
    let host = url.url().host_str()?;
    READ_THE_DOCS.iter().find_map(|domain| host.strip_suffix(domain))
}

fn is_on_read_the_docs(url: Option<&SiteUrl>, files: &dyn Files) -> bool {
    url.and_then(name_on_read_the_docs).is_some() || HOST_SETTINGS.iter().any(|name| files.has(name))
}

/// Read the Docs may build each page as a folder, or build only the previews of a site that is published elsewhere.
fn may_have_clean_urls(url: Option<&SiteUrl>, files: &dyn Files) -> bool {
    let mut settings = HOST_SETTINGS.iter().filter_map(|name| files.text(name));
    let is_elsewhere = |url: &SiteUrl| name_on_read_the_docs(url).is_none() && !url.url().path().ends_with("/latest/");
    url.is_some_and(is_elsewhere) || settings.any(|text| text.contains("dirhtml") || text.contains("htmldir"))
}

/// The origins under which a host serves the same site.
fn origins(url: &SiteUrl) -> Vec<String> {
    if let Some(name) = name_on_read_the_docs(url) {
        return READ_THE_DOCS.map(|domain| format!("https://{name}{domain}")).to_vec();
    }
    let bare = url.url().origin().ascii_serialization().replacen("://www.", "://", 1);
    vec![bare.replacen("://", "://www.", 1), bare]
}

/// A project may name its released version as its address, but a change is published in the current one.
fn current_version(url: &SiteUrl) -> SiteUrl {
    let current = url.url().as_str().strip_suffix("/stable/").and_then(|front| format!("{front}/latest/").parse().ok());
    current.unwrap_or_else(|| url.clone())
}

impl Location {
    pub(crate) fn new(url: Option<&SiteUrl>, project: Option<&DocsProject>, files: &dyn Files) -> Self {
        let is_on_read_the_docs = is_on_read_the_docs(url, files);
        let lacks_clean_urls = is_on_read_the_docs && !may_have_clean_urls(url, files);
        let Some(url) = url else { return Self { roots: Vec::new(), is_on_read_the_docs, lacks_clean_urls } };
        let latest_is_release = project.is_some_and(|project| project.conventions.latest_is_release());
        let mut paths = versions(url.url().path(), is_on_read_the_docs, latest_is_release);
        // A folder of the site itself may be named like a version.
        let is_own_folder = |path: &str| {
            let folder = path.strip_prefix(url.url().path()).filter(|folder| !folder.is_empty());
            folder.zip(project).is_some_and(|(folder, it)| it.pages.iter().any(|page| page.address.starts_with(folder)))
        };
        paths.retain(|(path, _)| !is_own_folder(path));

        let origins = origins(url);
        let mut roots = Vec::new();
        for (path, follows_releases) in paths {
            let urls = origins.iter().filter_map(|origin| format!("{origin}{path}").parse().ok());
            roots.extend(urls.map(|url| Root { url, follows_releases }));
        }
        Self { roots, is_on_read_the_docs, lacks_clean_urls }
    }

    /// Lets a further address lead to the site.
    pub(crate) fn add_alias(&mut self, alias: &SiteUrl, project: Option<&DocsProject>, files: &dyn Files) {
        let mut roots = Self::new(Some(alias), project, files).roots;
        roots.retain(|root| self.roots.iter().all(|known| known.url != root.url));
        self.roots.extend(roots);
    }

    /// Whether a URL names no version, and reaches the front page only because Read the Docs redirects it.
    pub(crate) fn may_be_redirected_front_page(&self, url: &str) -> bool {
        self.is_on_read_the_docs && Url::parse(url).is_ok_and(|url| url.path() == "/")
    }

    pub(crate) fn hosts(&self) -> impl Iterator<Item = &str> {
        self.roots.iter().filter_map(|root| root.url.url().host_str())
    }

    /// `None` for a URL of another site.
    pub(crate) fn address_of(&self, url: &Url) -> Option<Address> {
        self.nearest_root(url).map(|(_, address)| address)
    }

    /// The address in a URL that leaves out `/en/latest/`. Read the Docs adds that only for the front page.
    pub(crate) fn address_without_version(&self, url: &Url) -> Option<Address> {
        let roots = self.roots.iter().filter(|_| self.is_on_read_the_docs);
        let mut hosts = roots.filter_map(|root| root.url.url().as_str().strip_suffix("/en/latest/"));
        hosts.find_map(|host| host.parse::<SiteUrl>().ok()?.address_of(url))
    }

    /// Whether a URL is that of a version which shows a change only after the next release.
    pub(crate) fn follows_releases(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| self.nearest_root(&url).is_some_and(|(root, _)| root.follows_releases))
    }

    fn nearest_root(&self, url: &Url) -> Option<(&Root, Address)> {
        let found = self.roots.iter().filter_map(|root| Some((root, root.url.address_of(url)?)));
        found.min_by_key(|(_, address)| address.page.len())
    }
}

/// The paths of a site's unnumbered versions, each with whether it follows releases. `path` is among them.
fn versions(path: &str, is_on_read_the_docs: bool, latest_is_release: bool) -> Vec<(String, bool)> {
    let named = |front: &str| {
        let current = if latest_is_release { "dev" } else { "latest" };
        let names = ["latest", "stable", current];
        names.map(|name| (format!("{front}{name}/"), name != current)).to_vec()
    };
    let mut paths = match regex!(r"^(?<front>.*/)(?:latest|dev)/$").captures(path) {
        Some(found) => named(group(&found, "front")),
        None if is_of_one_version(path) => Vec::new(),
        None if latest_is_release => named(path),
        None if is_on_read_the_docs => [named(&format!("{path}en/")), named(path)].concat(),
        None => Vec::new(),
    };
    if is_on_read_the_docs {
        // `/page/` leads to the default version, which may be the released one.
        paths.push(("/page/".to_owned(), true));
    }
    // mike publishes no page outside a version's folder, so no change reaches the pages that may still be there.
    let is_above_versions = latest_is_release && paths.iter().any(|(version, _)| *version == format!("{path}dev/"));
    paths.push((path.to_owned(), is_above_versions));
    paths
}

/// Whether a site's path shows that the change is for the branch of one version.
fn is_of_one_version(path: &str) -> bool {
    regex!(r"/(?:stable|main|master|v?[0-9][\w.]*)/$").is_match(path)
}

/// A site whose configured address leaves the version out has other sites below it: `en/stable/`, `v2.1/`.
pub(crate) fn is_other_version(address: &Address) -> bool {
    let version = regex!(
        r"^(?:projects/|page/|(?:[a-z]{2}(?:[-_][A-Za-z]+)?/)?(?:latest|stable|dev|main|master|next|v?[0-9][\w.]*)(?:/|$))"
    );
    version.is_match(&address.page)
}
