//! Which files a verdict rests on, for a caller that has to fetch them one by one.

use std::collections::HashSet;

use super::evidence::Evidence;
use crate::analysis::coverage::prose;
use crate::analysis::links::may_affect_links;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::{Edit, FileChange, Patch};
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::site::role::FileRole;
use crate::analysis::text::{paths, regex, words};

/// The changed files in which the change can have written or removed a reference or a target.
pub(crate) fn changed_files(evidence: &Evidence) -> Vec<String> {
    let may_write_link = |path: &str, change: &FileChange| {
        let adds_url = change.rows.iter().any(|row| row.edit == Edit::Added && row.text.contains("://"));
        evidence.config.links && (prose::is_page(path) || adds_url)
    };
    let needed = changes(evidence).iter().filter_map(|change| {
        let path = change.new_path.as_ref()?;
        (evidence.config.docs_read(path) || may_write_link(path, change)).then(|| path.clone())
    });
    needed.collect()
}

/// The pages that a link which the change writes may lead to. Only their text shows which anchors they have.
pub(crate) fn linked_pages(evidence: &Evidence, sources: &Snapshot) -> Vec<String> {
    if !evidence.config.links {
        return Vec::new();
    }
    let added = changes(evidence).iter().flat_map(|change| &change.rows).filter(|row| row.edit == Edit::Added);
    let links = added.flat_map(|row| regex!(r"\S*#\S").find_iter(&row.text));
    let named: HashSet<_> = links.flat_map(|link| words(link.as_str())).collect();
    let is_named = |path: &&str| {
        let name = match paths::without_extension(paths::file_name(path)) {
            "README" | "index" | "_index" => paths::file_name(paths::folder(path)),
            name => name,
        };
        !named.is_empty() && prose::is_page(path) && words(name).all(|word| named.contains(word))
    };
    sources.paths().filter(is_named).map(String::from).collect()
}

/// The files that may link to something which the change removes. There are none if it removes nothing.
pub(crate) fn linking_files(evidence: &Evidence, sources: &Snapshot) -> Vec<String> {
    let (patch, sources_at_hand) = (evidence.patch.as_ref(), Some(sources));
    let (base, head) = (Tree::<MergeBase>::new(sources_at_hand, patch), Tree::<Head>::new(sources_at_hand, patch));
    let removes_target = |change: &FileChange| {
        let Some(path) = &change.old_path else { return false };
        if prose::is_page(path) {
            return !prose::edits_only_prose(change, &base, &head);
        }
        let mut removals = change.clone();
        removals.rows.retain(|row| row.edit != Edit::Added);
        may_affect_links(&Patch::new(vec![removals]), &evidence.hosting)
    };
    if !evidence.config.links || !changes(evidence).iter().any(removes_target) {
        return Vec::new();
    }
    sources.paths().filter(|path| may_hold_links(path)).map(String::from).collect()
}

fn changes(evidence: &Evidence) -> &[FileChange] {
    evidence.patch.as_ref().map_or(&[], Patch::files)
}

/// No reader follows a URL in the code of a test, and many repositories keep hundreds of tests out of their archive.
fn may_hold_links(path: &str) -> bool {
    let is_test_code = regex!(r"(?i)(?:^|/)_*tests?_*/").is_match(path) && !prose::is_page(path);
    FileRole::of(path).is_some() && !is_test_code
}
