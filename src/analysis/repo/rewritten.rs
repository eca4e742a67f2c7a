//! The renames that git does not see, because too much of the file changed with its name.

use std::collections::HashMap;

use super::file_change::FileChange;
use crate::analysis::language::Language;
use crate::analysis::text::{paths, regex};

/// Maps the position of each deleted file to that of the added file which replaces it, judging by their paths.
pub(super) fn rewritten(files: &[FileChange]) -> HashMap<usize, usize> {
    let mut pairs = HashMap::new();
    // The later rule is the surer, and overwrites the earlier.
    for rule in [own_name, outline] {
        let mut alike: HashMap<String, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for (position, change) in files.iter().enumerate().filter(|(_, change)| change.is_whole_file()) {
            let Some(key) = change.old_path.as_deref().or(change.new_path.as_deref()).and_then(rule) else { continue };
            let (deleted, added) = alike.entry(key).or_default();
            if change.new_path.is_none() { deleted } else { added }.push(position);
        }
        for (deleted, added) in alike.into_values() {
            if let (&[deleted], &[added]) = (deleted.as_slice(), added.as_slice()) {
                pairs.insert(deleted, added);
            }
        }
    }
    pairs
}

/// The file's name, unless every folder may have such a file.
fn own_name(path: &str) -> Option<String> {
    let name = paths::file_name(path);
    (!regex!(r"(?i)^(?:index|readme|__init__|mod|lib|main)\.").is_match(name)).then(|| name.to_owned())
}

/// A key that is equal for `docs/Tool_List.rst`, `docs/tool-list.md` and `docs/tool-list/index.md`. Code keeps its
/// extension.
fn outline(path: &str) -> Option<String> {
    let language = Language::of(path);
    let stem =
        if language.is_some_and(|it| !it.is_page) { path } else { paths::without_extension(path) }.to_lowercase();
    let bare = regex!(r"[-_ ]|/(?:index|readme)$").replace_all(&stem, "");
    Some(format!("{}{bare}", if language.is_some() { "text:" } else { "" }))
}
