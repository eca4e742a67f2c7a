//! The owners that a repository had before it was transferred. GitHub redirects their URLs, so authors keep them.

use std::collections::{BTreeMap, BTreeSet};

use super::urls::{RepositoryUrls, has_file_or_folder};
use crate::analysis::language::written::Markup;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, regex};

/// Two repositories of one name may both have a `docs/index.md`, but hardly so many such files.
const MIN_PATHS: usize = 3;

impl RepositoryUrls {
    /// Adds each owner under whom the project's own links mostly lead to files that this repository has.
    /// `files` are the base's, whose links are the older ones.
    pub(crate) fn with_former_owners(mut self, files: &dyn Files) -> Self {
        let Some((own, name)) = self.name().and_then(|name| name.split_once('/')) else { return self };
        let mut linked: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        let url = regex!(r"(?-u)github\.com/([\w-]+)/([\w.-]+)/(?:blob|tree)/([\w.-]+)/([\w.-]+/[\w./-]*\w)");
        let pages = files.paths().iter().filter(|path| Markup::of(path).is_some()).filter_map(|path| files.text(path));
        for found in pages.flat_map(|text| url.captures_iter(text)) {
            let [owner, repository, branch, path] = found.extract().1;
            let is_namesake = repository.eq_ignore_ascii_case(name) && !owner.eq_ignore_ascii_case(own);
            if is_namesake && self.branches.iter().any(|known| known == branch) {
                linked.entry(paths::join(owner, name)).or_default().insert(path);
            }
        }
        for (former_name, paths) in linked {
            let found = paths.iter().filter(|path| has_file_or_folder(files, path)).count();
            if found >= MIN_PATHS && found > 2 * (paths.len() - found) {
                self.add_name(&former_name);
            }
        }
        self
    }
}
