//! The address at which a site is published.

use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::text::regex;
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
    given.or(own).or(hosted).cloned()
}

/// A site whose configured address leaves the version out has other sites below it: `en/stable/`, `v2.1/`.
pub(crate) fn is_other_version(address: &Address) -> bool {
    let version = regex!(
        r"^(?:projects/|page/|(?:[a-z]{2}(?:[-_][A-Za-z]+)?/)?(?:latest|stable|dev|main|master|next|v?[0-9][\w.]*)(?:/|$))"
    );
    version.is_match(&address.page)
}
