//! Inputs that do not belong together. Lines and causes are then off or missing, and the reader should know why.

use super::evidence::Evidence;
use crate::analysis::build::Build;
use crate::analysis::normalize;
use crate::analysis::repo::mismatch;
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::text::{paths, quote};

/// A few files show a shifted root as well as all of them do.
const SAMPLE: usize = 20;

pub(super) fn notes(sources: Option<&Snapshot>, evidence: &Evidence) -> Option<String> {
    let patch = evidence.patch.as_ref();
    wrong_folder(sources, &evidence.head, patch).or_else(|| {
        Some(format!(
            "The patch does not lead to the checkout's {}, so lines and causes may be off. \
             Give the head's checkout, and the diff from the merge base to it.",
            quote(mismatch(sources?, patch?)?)
        ))
    })
}

/// The checkout starts in another folder than the patch does, or than the build's own checkout did.
pub(super) fn wrong_folder(sources: Option<&Snapshot>, builds: &[Build], patch: Option<&Patch>) -> Option<String> {
    let sources = sources?;
    let changed = patch.into_iter().flat_map(Patch::files).filter_map(|change| change.new_path.clone());
    let changed: Vec<_> = changed.take(SAMPLE).collect();
    let remedy = "Give the top of the repository as the checkout";
    if let Some((named, found)) = shifted(sources, &changed) {
        let (named, found) = (quote(named), found.map_or("no such file".to_owned(), quote));
        return Some(format!(
            "The patch and the checkout start in different folders: the patch has {named}, and the checkout {found}. \
             Paths, lines and causes may be off. {remedy}, and make the patch there."
        ));
    }
    let logged: Vec<_> = builds.iter().flat_map(normalize::files_in_stated_checkout).take(SAMPLE).collect();
    let (named, found) = shifted(sources, &logged)?;
    Some(format!(
        "The checkout starts in another folder than the build's did: the log has {}, and the checkout {}. \
         Paths may be off. {remedy}.",
        quote(named),
        quote(found?)
    ))
}

/// If the sources have none of the paths: one of them, and the same file under a longer or shorter path, if any.
fn shifted<'s, 'p>(sources: &'s Snapshot, named: &'p [String]) -> Option<(&'p str, Option<&'s str>)> {
    if named.is_empty() || sources.paths().any(|path| named.iter().any(|named| named == path)) {
        return None;
    }
    let is_same = |named: &str, path: &str| paths::ends_with(path, named) || paths::ends_with(named, path);
    let pair =
        named.iter().find_map(|named| Some((&**named, Some(sources.paths().find(|path| is_same(named, path))?))));
    pair.or(Some((named.first()?, None)))
}
