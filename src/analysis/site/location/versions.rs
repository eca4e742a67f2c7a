//! The versions of a site that are published side by side, such as `latest`, `stable` and `2.1`.

use crate::analysis::model::address::Address;
use crate::analysis::text::{group, regex};

/// The paths of a site's unnumbered versions, each with whether it follows releases. `path` is among them.
pub(super) fn unnumbered(path: &str, is_on_read_the_docs: bool, latest_is_release: bool) -> Vec<(String, bool)> {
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
pub(super) fn is_of_one_version(path: &str) -> bool {
    regex!(r"/(?:stable|main|master|v?[0-9][\w.]*)/$").is_match(path)
}

/// A site whose configured address leaves the version out has other sites below it: `en/stable/`, `v2.1/`.
pub(crate) fn is_other_version(address: &Address) -> bool {
    let version = regex!(
        r"^(?:projects/|page/|(?:[a-z]{2}(?:[-_][A-Za-z]+)?/)?(?:latest|stable|dev|main|master|next|v?[0-9][\w.]*)(?:/|$))"
    );
    version.is_match(&address.page)
}
