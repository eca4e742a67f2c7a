//! The links to other sites that a change writes. They are listed for a link checker, and never requested.

use super::inputs::LinkEvidence;
use super::published::with_published_change;
use super::resolver::is_full_url;
use super::successor::RenamedDefinitions;
use crate::analysis::language::Language;
use crate::analysis::language::written::{self, Markup};
use crate::analysis::model::finding::AddedUrl;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::pairing::{Occurrence, partners};
use crate::analysis::repo::patch::{Edit, FileChange, Patch};
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::site::role::FileRole;
use crate::analysis::text::regex;

/// Whether the patch adds a URL to a page. Only the page's whole text shows whether that URL is in a code sample.
pub(crate) fn adds_url_to_page(patch: &Patch) -> bool {
    let is_page = |change: &&FileChange| change.new_path.as_deref().is_some_and(is_for_readers);
    patch.files().iter().filter(is_page).any(|change| has_url(change, Edit::Added))
}

/// Sorted by place.
pub(crate) fn added_urls(evidence: &LinkEvidence<'_>) -> Vec<AddedUrl> {
    let base = Tree::<MergeBase>::new(evidence.sources, evidence.patch);
    let head = Tree::<Head>::new(evidence.sources, evidence.patch);
    let new = touched_urls(&head);
    if new.is_empty() {
        return Vec::new();
    }
    let old = touched_urls(&base);
    let old_places: Vec<_> = old.iter().map(|(place, _)| place).collect();
    let new_places: Vec<_> = new.iter().map(|(place, _)| place).collect();
    let mut added = Vec::new();
    for ((place, url), partner) in new.iter().zip(partners((&base, &old_places), (&head, &new_places))) {
        if partner.is_none_or(|position| old[position].1 != *url) {
            let line = place.line::<Head>().get();
            added.push(AddedUrl { url: url.clone(), path: place.source.path.to_owned(), line });
        }
    }
    if !added.is_empty() {
        let without_sites = LinkEvidence { base_site: None, head_site: None, ..evidence.clone() };
        with_published_change(&without_sites, &RenamedDefinitions::new, |own| added.retain(|it| !own.is_own(&it.url)));
    }
    added.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    added
}

/// The URLs on the lines that only this side has, each without the escapes of its markup.
fn touched_urls<'a, V: Revision>(tree: &'a Tree<'a, V>) -> Vec<(Occurrence<'a>, String)> {
    let mut urls = Vec::new();
    for path in tree.changed_paths().filter(|path| FileRole::of(path).is_some()) {
        if !tree.change(path).is_some_and(|change| has_url(change, V::OWN_EDIT)) {
            continue;
        }
        let Some(source) = tree.source(path) else { continue };
        for link in written::links(path, source.text(), Markup::of(path), false) {
            let place = Occurrence { source, span: link.span };
            // A link checker reads one URL a line.
            let is_plain = is_full_url(&link.url) && !link.url.contains(char::is_control);
            let is_link = is_for_readers(path) || is_in_comment(source, place.span.start);
            if is_plain && is_link && place.is_touched(tree) {
                urls.push((place, link.url.replace(' ', "%20")));
            }
        }
    }
    urls
}

fn has_url(change: &FileChange, edit: Edit) -> bool {
    change.rows.iter().any(|row| row.edit == edit && row.text.contains("://"))
}

fn is_for_readers(path: &str) -> bool {
    let is_prose = Language::of(path).is_some_and(|language| !language.is_code && !language.is_data);
    let is_page = is_prose || Markup::of(path).is_some() || path.ends_with(".html");
    is_page && !regex!(r"(?:requirements|constraints|CMakeLists)[^/]*\.txt$").is_match(path)
}

/// Elsewhere in code, a URL is an endpoint, a namespace or test data, and nobody follows it.
fn is_in_comment(source: &SourceFile<'_>, offset: usize) -> bool {
    if !source.is_code() {
        return false;
    }
    let front = source.slice(source.line_around(offset).start..offset);
    let mut near = source.definitions_before(offset).next().into_iter().chain(source.definitions_after(offset).first());
    regex!(r"^\s*\*|(?:^|\s)(?://|#[ :]|/\*)").is_match(front) || near.any(|it| it.docs.contains(&offset))
}
