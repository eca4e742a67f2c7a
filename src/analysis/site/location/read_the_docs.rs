//! What the address of a site and the repository's files say about Read the Docs.

use crate::analysis::model::address::SiteUrl;
use crate::analysis::repo::snapshot::Files;

/// Read the Docs serves a project under each of these.
const DOMAINS: [&str; 4] = [".readthedocs.io", ".rtfd.io", ".readthedocs.org", ".rtfd.org"];

const SETTINGS: [&str; 2] = [".readthedocs.yaml", ".readthedocs.yml"];

/// `kiln` for `kiln.readthedocs.io`.
fn project_name(url: &SiteUrl) -> Option<&str> {
    let host = url.url().host_str()?;
    DOMAINS.iter().find_map(|domain| host.strip_suffix(domain))
}

pub(super) fn builds(url: Option<&SiteUrl>, files: &dyn Files) -> bool {
    url.and_then(project_name).is_some() || SETTINGS.iter().any(|name| files.has(name))
}

/// Read the Docs may build each page as a folder, or build only the previews of a site that is published elsewhere.
pub(super) fn may_have_clean_urls(url: Option<&SiteUrl>, files: &dyn Files) -> bool {
    let mut settings = SETTINGS.iter().filter_map(|name| files.text(name));
    let is_elsewhere = |url: &SiteUrl| project_name(url).is_none() && !url.url().path().ends_with("/latest/");
    url.is_some_and(is_elsewhere) || settings.any(|text| text.contains("dirhtml") || text.contains("htmldir"))
}

/// `None` for a site with a domain of its own.
pub(super) fn origins(url: &SiteUrl) -> Option<Vec<String>> {
    let name = project_name(url)?;
    Some(DOMAINS.map(|domain| format!("https://{name}{domain}")).to_vec())
}
