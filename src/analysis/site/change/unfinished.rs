//! A build that dies leaves no pages, or plausible ones. Without its log, the patch must explain what is missing.

use std::collections::HashSet;

use super::moves::Moves;
use super::removed::is_gone;
use super::sides::BuiltSites;
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::site::broken::LinkFault;
use crate::analysis::site::place::route;
use crate::analysis::site::served::ServedSite;
use crate::analysis::text::{count, paths, quote, regex, words};

pub(crate) fn without_pages(side: &str, site: &ServedSite<'_>) -> Option<String> {
    // A site that a server renders on request still has files for its error pages.
    let is_error_page = |path: &str| regex!(r"^(?:200|404|500|_not-found)(?:/index)?\.html$").is_match(path);
    site.pages.iter().all(|(path, _)| is_error_page(path)).then(|| {
        format!(
            "The {side} has no HTML pages, so the links could not all be checked. \
             See that its build finishes and writes static pages, and that the folder is the one that it writes."
        )
    })
}

/// A site whose text appears only in a browser has no links in its files, so finding none broken proves nothing.
pub(crate) fn without_text(site: &ServedSite<'_>) -> Option<String> {
    let mut pages = site.pages.iter().filter(|(_, page)| page.refresh.is_none()).peekable();
    let has_only_scripts = pages.peek().is_some() && pages.all(|(_, page)| page.is_drawn_by_script);
    has_only_scripts.then(|| {
        "Every page of the site is drawn by a script, so its links could not be checked. \
         Build the site as static HTML, or check the source files alone (`source: none`, `check --no-build`)."
            .to_owned()
    })
}

pub(super) fn missing_pages(sites: BuiltSites<'_>, moves: &Moves<'_>) -> Option<String> {
    let (base, head) = (sites.base, sites.head);
    let gone = base.served.pages.iter().filter(|(file, page)| page.refresh.is_none() && is_gone(head.served, file));
    let gone: Vec<_> = gone.map(|(file, _)| *file).filter(|file| moves.file_in_head(file).is_none()).collect();
    if gone.is_empty() {
        return None;
    }
    let named = sites.patch.map(named_by).unwrap_or_default();
    let is_explained = |file: &&str| {
        let source = base.origins.source_of(file);
        let is_named =
            |path: &str| route::parts(path).last().is_some_and(|name| words(name).all(|it| named.contains(it)));
        // A section's settings apply to the pages below it.
        let folders = source.into_iter().flat_map(paths::with_named_folders);
        let has_changed = |path: &str| base.tree.change(path).is_some();
        let mut sections = folders.skip(1).map(|folder| paths::join(folder, "_index.md"));
        source.is_some_and(has_changed) || is_named(source.unwrap_or(file)) || sections.any(|it| has_changed(&it))
    };
    let unexplained: Vec<_> = gone.into_iter().filter(|file| !is_explained(file)).collect();
    let missed = head.broken.iter().filter(|link| link.fault == LinkFault::NoPage);
    let linked: HashSet<_> = missed.filter_map(|link| base.served.site.file_for(&link.target)).collect();
    let is_owed =
        |file: &&&str| sites.patch.is_some() && linked.contains(**file) && base.origins.source_of(file).is_some();
    let is_most = unexplained.len() * 2 > base.served.pages.len();
    let example = match unexplained.iter().find(is_owed) {
        Some(owed) => owed,
        None if is_most => unexplained.first()?,
        None => return None,
    };
    Some(format!(
        "The head's site lacks {} that the change does not account for, such as {}, so its build may have died. \
         Fix the build, or give its log too.",
        count(unexplained.len(), "page"),
        quote(example)
    ))
}

/// The words of the changed lines, and of the names of the changed files.
fn named_by(patch: &Patch) -> HashSet<String> {
    let mut named = HashSet::new();
    for change in patch.files() {
        let names = change.old_path.iter().chain(&change.new_path);
        let rows = change.rows.iter().filter(|row| row.edit != Edit::Kept).map(|row| &row.text);
        named.extend(names.chain(rows).flat_map(|text| words(text)).map(str::to_lowercase));
    }
    named
}
