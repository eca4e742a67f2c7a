//! Finds the address of a site in its settings, in the package's metadata and in the project's own links.

use super::versions::is_of_one_version;
use super::{linked, metadata, read_the_docs};
use crate::analysis::model::address::SiteUrl;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::site::repository::RepositoryUrls;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::DocsProject;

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
            && !(root.contains("/en/") && read_the_docs::builds(Some(url), files));
        versions.any(|version| root.ends_with(&format!("/{version}/")))
            && !is_other_site
            && linked::holds_name(root, paths::file_name(name))
    };
    linked::urls(name, files, has_file, &may_be_alias).iter().map(current_version).collect()
}

/// A project may name its released version as its address, but a change is published in the current one.
fn current_version(url: &SiteUrl) -> SiteUrl {
    let current = url.url().as_str().strip_suffix("/stable/").and_then(|front| format!("{front}/latest/").parse().ok());
    current.unwrap_or_else(|| url.clone())
}
