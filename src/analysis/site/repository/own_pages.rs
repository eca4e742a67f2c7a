//! Slips in the URLs of the pages that GitHub keeps for a repository: its issues, its releases and its comparisons.

use super::urls::{OWN_PAGES, RepositoryUrls};
use crate::analysis::choice::near_miss;
use crate::analysis::text::{group, regex};

impl RepositoryUrls {
    /// The URL that is meant, where a URL has a slip: `issue/7`, `pull/7]`, or `releases/tag/1.2.0` for the tag `v1.2.0`.
    pub(crate) fn meant_page(&self, url: &str) -> Option<String> {
        let path = self.path_below_home(url)?;
        let meant =
            without_stray_sign(path).or_else(|| with_usual_page(path)).or_else(|| self.with_known_tags(path))?;
        Some(format!("{}{meant}", url.strip_suffix(path)?))
    }

    /// The URL that is meant, where the repository's name is incomplete, or stands before a word that does not belong.
    pub(crate) fn with_whole_name(&self, url: &str) -> Option<String> {
        let name = self.name()?;
        let (owner, repository) = name.split_once('/')?;
        let shapes = regex!(
            r"(?x) ^https://(?: raw\.githubusercontent\.com/(?<raw>[^/]+/[^/]+)/blob/
            | github\.com/(?<front>[^/]+(?:/[^/]+\.git)?)/(?<page>(?:blob|tree)/[^/]+/|(?:issues|pull)/[0-9]) )"
        );
        let found = shapes.captures(url)?;
        if let Some(raw) = found.name("raw").filter(|raw| raw.as_str().eq_ignore_ascii_case(name)) {
            return Some(format!("{}/{}", url.get(..raw.end())?, url.get(found.get_match().end()..)?));
        }
        let is_meant = [owner, repository, &format!("{name}.git")].contains(&group(&found, "front"));
        let rest = url.get(found.name("page")?.start()..)?;
        is_meant.then(|| format!("https://github.com/{name}/{rest}"))
    }

    /// The revisions in a URL that are named like a version: both ends of `compare/v1.1.0...v1.2.0`.
    pub(crate) fn versions_in<'u>(&self, url: &'u str) -> Vec<&'u str> {
        let revisions = self.path_below_home(url).and_then(split_at_revisions).map_or("", |(_, names, _)| names);
        revisions.split("...").filter(|name| is_version(name)).collect()
    }

    /// A tag that is not known may be made later, as for a release. So only a tag's other spelling proves a slip.
    fn with_known_tags(&self, path: &str) -> Option<String> {
        let (front, revisions, rest) = split_at_revisions(path)?;
        let is_unknown = |name: &str| is_version(name) && !self.revisions.contains(name);
        let slip =
            revisions.split("...").find(|name| is_unknown(name) && self.revisions.contains(&other_spelling(name)))?;
        let respelled = revisions.split("...").map(|name| {
            let has_same_slip = is_unknown(name) && name.starts_with('v') == slip.starts_with('v');
            if has_same_slip { other_spelling(name) } else { name.to_owned() }
        });
        Some(format!("{front}{}{rest}", respelled.collect::<Vec<_>>().join("...")))
    }
}

/// `v1.2.0` for `1.2.0`, and the other way round.
pub(crate) fn other_spelling(version: &str) -> String {
    version.strip_prefix('v').map_or_else(|| format!("v{version}"), String::from)
}

/// A shorter name, such as `1.2`, is often a branch.
fn is_version(name: &str) -> bool {
    regex!(r"^v?[0-9]+\.[0-9]+\.[0-9][\w.-]*$").is_match(name)
}

/// The text before the part of a path that names one revision or two, that part, and the text after it.
fn split_at_revisions(path: &str) -> Option<(&str, &str, &str)> {
    let shape = regex!(r"^((?:compare|releases/tag|releases/download|tree|blob|commits)/)([^/?#]+)(.*)$");
    let [front, revisions, rest] = shape.captures(path)?.extract().1;
    Some((front, revisions, rest))
}

fn without_stray_sign(path: &str) -> Option<String> {
    let found = regex!(r"^(?<page>(?:issues|pull|discussions)/[0-9]+)[\]>,;]+$").captures(path)?;
    Some(group(&found, "page").to_owned())
}

fn with_usual_page(path: &str) -> Option<String> {
    let (first, rest) = path.split_at(path.find(['/', '#', '?']).unwrap_or(path.len()));
    if OWN_PAGES.split(' ').any(|page| page.eq_ignore_ascii_case(first)) {
        return None;
    }
    // GitHub leads the URL of an issue to the pull request with that number, if there is one.
    if rest.is_empty() && first.parse::<u32>().is_ok() {
        return Some(format!("issues/{first}"));
    }
    let usual = ["issues", "pull", "discussions", "releases", "commit", "compare", "actions", "milestone"];
    let meant = if first == "pr" { "pull" } else { near_miss(first, usual.into_iter())? };
    Some(format!("{meant}{rest}"))
}
